"""The base of ops with lists of offsets, sizes and strides."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self, cast

from memrefkit.dialects.memref.base import (
    Mixed,
    Refusal,
    ViewLikeOp,
    join_mixed,
    literals_of,
    split_mixed,
    static_array,
)
from memrefkit.dialects.memref.causes import CountMismatch
from memrefkit.ir.builtin import view_rules as rules
from memrefkit.ir.builtin.attributes import ArrayAttr, DenseArrayAttr, IntegerAttr
from memrefkit.ir.builtin.types import I64
from memrefkit.ir.constraints import I64_ARRAY_ATTR, INDEX_TYPE
from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.draft import Draft
from memrefkit.ir.element import Type
from memrefkit.ir.schema import SEGMENT_SIZES, Attr, VariadicOperand, segment_sizes
from memrefkit.layout.dynamic import DYNAMIC, DYNAMIC_SENTINEL, Size

STATIC_LISTS = ("static_offsets", "static_sizes", "static_strides")


class Slices(NamedTuple):
    """An op's three lists, with `?` in the place of each value."""

    offsets: tuple[Size, ...]
    sizes: tuple[Size, ...]
    strides: tuple[Size, ...]


def refuse_lists(
    slices: Slices, value_counts: Sequence[int], num_offsets: int, rank: int
) -> Refusal | None:
    """Check the lengths of the lists, and that no offset or size is negative."""
    for position in 1, 2, 0:
        if (marked := slices[position].count(DYNAMIC)) != value_counts[position]:
            name = Slices._fields[position]
            return Refusal(
                f"expected the number of '{name}' to match the number of dynamic entries in "
                f"'static_{name}' ({value_counts[position]} vs {marked})"
            )
    offsets, sizes, strides = slices
    if len(offsets) != num_offsets or not rank == len(sizes) == len(strides):
        return _refuse_lengths(slices, num_offsets, rank)
    try:
        rules.check_non_negative("offsets", offsets)
        rules.check_non_negative("sizes", sizes)
    except VerifyError as error:
        return Refusal(error.diagnostic.message)
    return None


def _refuse_lengths(slices: Slices, num_offsets: int, rank: int) -> Refusal | None:
    lengths = list(map(len, slices))
    for first in (1,) if lengths[0] == num_offsets == 1 else (0, 1):
        if lengths[first] != lengths[first + 1]:
            return Refusal(
                f"expected mixed {Slices._fields[first]} rank to match mixed "
                f"{Slices._fields[first + 1]} rank ({lengths[first]} vs {lengths[first + 1]}) so "
                "the rank of the result type is well-formed."
            )
    for name, expected, length in zip(
        Slices._fields, (num_offsets, rank, rank), lengths, strict=True
    ):
        if length != expected:
            message = f"expected {expected} {name[:-1]} values, got {length}"
            return Refusal(message, CountMismatch(name, expected, length))
    return None


class SlicingOp(ViewLikeOp):
    """A subview or a reinterpret_cast."""

    dynamic_offsets = VariadicOperand(INDEX_TYPE)
    dynamic_sizes = VariadicOperand(INDEX_TYPE)
    dynamic_strides = VariadicOperand(INDEX_TYPE)
    static_offsets = Attr(I64_ARRAY_ATTR)
    static_sizes = Attr(I64_ARRAY_ATTR)
    static_strides = Attr(I64_ARRAY_ATTR)

    @property
    def offsets(self) -> tuple[Mixed, ...]:
        return join_mixed(self.static_offsets, self.dynamic_offsets)

    @property
    def sizes(self) -> tuple[Mixed, ...]:
        return join_mixed(self.static_sizes, self.dynamic_sizes)

    @property
    def strides(self) -> tuple[Mixed, ...]:
        return join_mixed(self.static_strides, self.dynamic_strides)

    @property
    def mixed_lists(self) -> list[list[Mixed]]:
        """The offsets, the sizes and the strides, in one pass over the operands."""
        values, attributes = iter(self.operands[1:]), cast("Any", self.attributes)
        return [
            [next(values, n) if n == DYNAMIC_SENTINEL else n for n in attributes[name].values]
            for name in STATIC_LISTS
        ]

    @property
    def literals(self) -> Slices:
        lists = self.static_offsets, self.static_sizes, self.static_strides
        return Slices(*[literals_of(static.values) for static in lists])

    @staticmethod
    def split(*lists: Iterable[Mixed]) -> tuple[Slices, Sequence[tuple[Value, ...]]]:
        literals, values = zip(*map(split_mixed, lists), strict=True)
        return Slices(*literals), values

    @classmethod
    def assemble(
        cls, source: Value, slices: Slices, values: Sequence[tuple[Value, ...]], result: Type
    ) -> Self:
        attributes = dict(zip(STATIC_LISTS, map(static_array, slices), strict=True))
        attributes[SEGMENT_SIZES] = segment_sizes(1, *map(len, values))
        return cls([source, *values[0], *values[1], *values[2]], [result], attributes)

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        """Before release 16 the lists were plain arrays, in which a dynamic size was -1."""
        attributes = dict(draft.attributes)
        for name in STATIC_LISTS:
            old = attributes.get(name)
            if isinstance(old, ArrayAttr):
                numbers = [
                    n.value for n in old.items if isinstance(n, IntegerAttr) and n.type == I64
                ]
                if name == "static_sizes":
                    numbers = [DYNAMIC_SENTINEL if size == -1 else size for size in numbers]
                if len(numbers) == len(old.items):
                    attributes[name] = DenseArrayAttr(I64, numbers)
        return draft.replace(attributes=attributes)
