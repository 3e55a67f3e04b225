"""Transfers between memory spaces that run in the background."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memrefkit.dialects.common import Attributes
from memrefkit.dialects.memref.base import (
    MemRefOp,
    memref_type,
    ranked_type,
    show_indexed,
)
from memrefkit.dialects.shaped.causes import CountMismatch
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import INDEX
from memrefkit.ir.constraints import INDEX_TYPE, RANKED_MEMREF
from memrefkit.ir.core import NO_ATTRIBUTES, Value
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.accesses import IndexedAccess
from memrefkit.ir.interfaces.effects import Burst, Effect, Elements, Read, Signal, Write
from memrefkit.ir.interfaces.quantities import Quantity
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Operand, VariadicOperand

_FEWEST_OPERANDS = 4


class Place(NamedTuple):
    """`memref[indices]`"""

    memref: Value
    indices: Sequence[Value] = ()


def transfer_effects(
    ends: Sequence[tuple[Value, Sequence[Quantity]]], count: Value, striding: Sequence[Value]
) -> Iterable[Effect]:
    """For the source, the target and the tag. The stride applies in the slower, lower space."""
    (source, read_at), (target, written_at), (tag, tag_at) = ends
    near, far = (getattr(memref_type(end).memory_space, "value", 0) for end in (source, target))
    strides_target = isinstance(near, int) and isinstance(far, int) and far < near
    yield Read(source, Burst(read_at, count, () if strides_target else striding))
    yield Write(target, Burst(written_at, count, striding if strides_target else ()), source)
    yield Signal(tag, Elements(tag_at))


@register_op
class DmaStartOp(MemRefOp, IndexedAccess):
    """Starts to copy `num_elements` from `source` to `target`; `tag` signals the end."""

    name = "memref.dma_start"

    # The ranks of the memrefs tell where each part begins.
    all_operands = VariadicOperand()

    @classmethod
    def build(
        cls,
        source: Place,
        target: Place,
        num_elements: Value,
        tag: Place,
        striding: tuple[Value, Value] | None = None,
    ) -> DmaStartOp:
        start = [source[0], *source[1], target[0], *target[1]]
        return cls([*start, num_elements, tag[0], *tag[1], *(striding or ())])

    def _place(self, start: int) -> Place:
        memref = self.operands[start]
        return Place(memref, self.operands[start + 1 : start + 1 + ranked_type(memref).rank])

    @property
    def source(self) -> Place:
        return self._place(0)

    @property
    def target(self) -> Place:
        return self._place(1 + len(self.source.indices))

    @property
    def _count_position(self) -> int:
        return 2 + len(self.source.indices) + len(self.target.indices)

    @property
    def num_elements(self) -> Value:
        return self.operands[self._count_position]

    @property
    def tag(self) -> Place:
        return self._place(self._count_position + 1)

    @property
    def striding(self) -> tuple[Value, ...]:
        """The stride and the number of elements in each stride, or nothing."""
        return self.operands[self._count_position + 2 + len(self.tag.indices) :]

    def effects(self) -> Iterable[Effect]:
        ends = [(end.memref, end.indices) for end in (self.source, self.target, self.tag)]
        return transfer_effects(ends, self.num_elements, self.striding)

    @classmethod
    def parse(
        cls,
        source: str,
        source_indices: Sequence[str],
        target: str,
        target_indices: Sequence[str],
        count: str,
        tag: str,
        tag_indices: Sequence[str],
        striding: Sequence[str] | None,
        written: Attributes | None,
        types: Sequence[Type],
    ) -> Draft:
        if striding and len(striding) != 2:
            raise SyntaxFault("expected two stride related operands", in_op=True)
        if len(types) != 3:
            raise SyntaxFault("fewer/more types expected", in_op=True)
        parts = (
            (source, *source_indices),
            (target, *target_indices, count),
            (tag, *tag_indices, *(striding or ())),
        )
        names: list[str] = []
        operand_types: list[Type] = []
        for part, type in zip(parts, types, strict=True):
            names += part
            operand_types += [type, *[INDEX] * (len(part) - 1)]
        return Draft(names, operand_types, (), written or NO_ATTRIBUTES)

    def verify_types(self) -> None:
        count = len(self.operands)
        needed = _FEWEST_OPERANDS
        if count < needed:
            raise self.error(f"expected at least {needed} operands")
        position = 0
        for role in "source", "destination", "tag":
            if role == "tag":
                self._check_indices(position, 1, "num elements to be of index type")
                position += 1
            type = self.operands[position].type
            if not isinstance(type, MemRefType):
                raise self.error(f"expected {role} to be of memref type")
            needed += type.rank
            if count < needed:
                raise self.error(f"expected at least {needed} operands")
            self._check_indices(position + 1, type.rank, f"{role} indices to be of index type")
            position += 1 + type.rank
        if count not in (needed, needed + 2):
            raise self.error("incorrect number of operands")
        self._check_indices(position, 2, "stride and num elements per stride to be of type index")

    def _check_indices(self, start: int, count: int, expectation: str) -> None:
        if any(value.type != INDEX for value in self.operands[start : start + count]):
            raise self.error(f"expected {expectation}")

    def print(self, printer: OpPrinter) -> None:
        places = self.source, self.target, self.tag
        source, target, tag = (show_indexed(printer, *place) for place in places)
        striding = f", {printer.values(self.striding)}" if self.striding else ""
        printer.write(
            f" {source}, {target}, {printer.value(self.num_elements)}, {tag}{striding}"
            f"{printer.attributes(self)} : {printer.types(place.memref for place in places)}"
        )


@register_op
class DmaWaitOp(MemRefOp):
    name = "memref.dma_wait"

    tag_memref = Operand(RANKED_MEMREF)
    tag_indices = VariadicOperand(INDEX_TYPE)
    num_elements = Operand(INDEX_TYPE)
    assembly_format = """
        $tag_memref `[` $tag_indices `]` `,` $num_elements attr-dict `:` type($tag_memref)
    """

    @classmethod
    def build(cls, tag: Value, indices: Iterable[Value], num_elements: Value) -> DmaWaitOp:
        return cls([tag, *indices, num_elements])

    @property
    def tag(self) -> Place:
        return Place(self.tag_memref, self.tag_indices)

    def effects(self) -> Iterable[Effect]:
        return (Signal(self.tag_memref, Elements(self.tag_indices)),)

    def verify_types(self) -> None:
        rank, count = ranked_type(self.tag_memref).rank, len(self.tag_indices)
        if count != rank:
            raise self.error(
                "expected tagIndices to have the same number of elements as the tagMemRef rank, "
                f"expected {rank}, but got {count}",
                cause=CountMismatch("indices", rank, count),
            )
