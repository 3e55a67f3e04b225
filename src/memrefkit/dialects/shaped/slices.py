"""The base of ops with lists of offsets, sizes and strides."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple, Self

from memrefkit.dialects.shaped.causes import CountMismatch, OutOfBounds
from memrefkit.dialects.shaped.mixed import (
    Mixed,
    join_lists,
    join_mixed,
    literals_of,
    split_mixed,
    static_array,
)
from memrefkit.dialects.shaped.refusals import Refusal
from memrefkit.ir.builtin import view_rules as rules
from memrefkit.ir.builtin.attributes import ArrayAttr, DenseArrayAttr, IntegerAttr
from memrefkit.ir.builtin.types import I64
from memrefkit.ir.constraints import I64_ARRAY_ATTR, INDEX_TYPE
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.draft import Draft
from memrefkit.ir.element import Type
from memrefkit.ir.schema import SEGMENT_SIZES, Attr, VariadicOperand, segment_sizes
from memrefkit.layout.dynamic import DYNAMIC, DYNAMIC_SENTINEL, Size, wrap64
from memrefkit.layout.strided import Number

STATIC_LISTS = ("static_offsets", "static_sizes", "static_strides")
LISTS_FORMAT = """
    `` custom<DynamicIndexList>($dynamic_offsets, $static_offsets)
    custom<DynamicIndexList>($dynamic_sizes, $static_sizes)
    custom<DynamicIndexList>($dynamic_strides, $static_strides)
"""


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


def refuse_bounds(shape: rules.Sizes, slices: Slices) -> Refusal | None:
    """It has a `help` only if the slice is sound."""
    message = _bounds_message(shape, slices)
    if message is None:
        return None
    entries: list[tuple[Number, ...]] = list(zip(shape, *slices, strict=True))
    outside = dims_outside(shape, slices)
    extent, offset, size, step = entries[outside[0]]
    index = offset if offset >= extent else wrap64(offset + (size - 1) * step)
    is_sound = all(entries[dim][2] == 0 and entries[dim][1] <= entries[dim][0] for dim in outside)
    help = (
        "an empty slice addresses nothing, so this is sound, but MLIR 22 refuses it; it takes the "
        f"offset of {name_dims(outside)} as a value (`arith.constant {offset} : index`)"
    )
    cause = OutOfBounds(outside[0], index, extent, is_sound)
    return Refusal(message, cause, help=help if is_sound else None)


def dims_outside(shape: rules.Sizes, slices: Slices) -> list[int]:
    return [
        dim
        for dim, (extent, offset, size, step) in enumerate(zip(shape, *slices, strict=True))
        if _bounds_message((extent,), Slices((offset,), (size,), (step,)))
    ]


def _bounds_message(shape: rules.Sizes, slices: Slices) -> str | None:
    try:
        rules.check_slice_bounds(shape, *slices)
    except VerifyError as error:
        return error.diagnostic.message
    return None


def name_dims(dims: Sequence[int]) -> str:
    return f"dim{'s' * (len(dims) > 1)} {', '.join(map(str, dims))}"


class SliceLists(Operation):
    """An op whose last operands are those of its three lists."""

    #: How many operands come before them.
    leading_operands: ClassVar[int] = 1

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
    def mixed_lists(self) -> list[tuple[Mixed, ...]]:
        """The offsets, the sizes and the strides."""
        return join_lists(self, STATIC_LISTS, self.leading_operands)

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
        cls,
        leading: Sequence[Value],
        slices: Slices,
        values: Sequence[tuple[Value, ...]],
        *results: Type,
    ) -> Self:
        attributes = dict(zip(STATIC_LISTS, map(static_array, slices), strict=True))
        attributes[SEGMENT_SIZES] = segment_sizes(*[1] * len(leading), *map(len, values))
        return cls([*leading, *values[0], *values[1], *values[2]], results, attributes)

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
