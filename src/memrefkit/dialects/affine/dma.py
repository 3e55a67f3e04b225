"""Asynchronous copies with affine subscripts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple, Self, cast

from memrefkit.dialects.affine.accesses import (
    Subscripted,
    parse_subscripted,
    show_subscripted,
    verify_indices,
)
from memrefkit.dialects.affine.application import Application
from memrefkit.dialects.memref.dma import transfer_effects
from memrefkit.ir.builtin.attributes import AffineMapAttr
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import INDEX
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.interfaces.effects import Effect, Elements, Signal
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import VariadicOperand
from memrefkit.layout.affine import AffineMap


class Place(NamedTuple):
    """An element of a memref."""

    memref: Value
    subscripts: Application


#: A memref, with its indices or with a map that gives them.
Subscripts = tuple[Value, Application | Sequence[Value]]


class _Dma(Operation):
    """Its operands are a memref and a map's operands for each place, and then some counts."""

    #: The attribute with each place's map. The generic form has these in `{}`, not in `<{}>`.
    map_names: ClassVar[tuple[str, ...]]

    values = VariadicOperand()

    def _split(self) -> tuple[list[Place], Sequence[Value]]:
        places, rest = [], self.operands
        for name in self.map_names:
            map = cast("AffineMapAttr", self.attributes[name]).map
            places.append(Place(rest[0], Application(map, rest[1 : map.num_inputs + 1])))
            rest = rest[map.num_inputs + 1 :]
        return places, rest

    @property
    def tag(self) -> Place:
        return self._split()[0][-1]

    @property
    def num_elements(self) -> Value:
        return self._split()[1][0]

    @classmethod
    def _built(cls, places: Sequence[Subscripts], counts: Sequence[Value]) -> Self:
        operands: list[Value] = []
        attributes = {}
        for name, (memref, given) in zip(cls.map_names, places, strict=True):
            if not isinstance(given, Application):
                given = Application(AffineMap.identity(len(given)), given)
            operands += memref, *given.operands
            attributes[name] = AffineMapAttr(given.map)
        return cls([*operands, *counts], (), attributes)

    @classmethod
    def _draft(
        cls, places: Sequence[Subscripted], counts: Sequence[str], memref_types: Sequence[Type]
    ) -> Draft:
        names: list[str] = []
        types: list[Type] = []
        attributes: dict[str, Attribute] = {}
        for name, place, type in zip(cls.map_names, places, memref_types, strict=True):
            own_names, own_types, attributes[name] = parse_subscripted(place, type)
            names += own_names
            types += own_types
        return Draft((*names, *counts), (*types, *[INDEX] * len(counts)), (), attributes)

    def _verify_operand_count(self, *counts: int) -> None:
        rest = len(self.operands)
        for name in self.map_names:
            attribute = self.attributes.get(name)
            if not isinstance(attribute, AffineMapAttr):
                raise self.error(f"requires attribute '{name}'")
            rest -= 1 + attribute.map.num_inputs
        if rest not in counts:
            raise self.error("incorrect number of operands")

    def _verify_subscripts(self, place: Place, noun: str) -> None:
        if any(value.type != INDEX for value in place.subscripts.operands):
            raise self.error(f"{noun} to {self.name.partition('.')[2]} must have 'index' type")
        verify_indices(self, place.subscripts.operands, noun)

    def print(self, printer: OpPrinter) -> None:
        places, counts = self._split()
        shown = ", ".join(show_subscripted(printer, *place) for place in places)
        types = printer.types(place.memref for place in places)
        printer.write(f" {shown}, {printer.values(counts)} : {types}")


@register_op
class DmaStartOp(_Dma):
    name = "affine.dma_start"
    map_names = ("src_map", "dst_map", "tag_map")

    @classmethod
    def build(
        cls,
        source: Subscripts,
        target: Subscripts,
        num_elements: Value,
        tag: Subscripts,
        striding: tuple[Value, Value] | None = None,
    ) -> Self:
        return cls._built([source, target, tag], [num_elements, *(striding or ())])

    @property
    def source(self) -> Place:
        return self._split()[0][0]

    @property
    def target(self) -> Place:
        return self._split()[0][1]

    @property
    def striding(self) -> Sequence[Value]:
        """The stride and the number of elements in each; empty if the transfer is contiguous."""
        return self._split()[1][1:]

    def effects(self) -> Iterable[Effect]:
        ends = [(end.memref, end.subscripts.results) for end in self._split()[0]]
        return transfer_effects(ends, self.num_elements, self.striding)

    @classmethod
    def parse(
        cls,
        source: Subscripted,
        target: Subscripted,
        tag: Subscripted,
        counts: Sequence[str],
        types: Sequence[Type],
    ) -> Draft:
        if len(counts) not in (1, 3):
            raise SyntaxFault("expected two stride related operands", in_op=True)
        if len(types) != 3:
            raise SyntaxFault("expected three types", in_op=True)
        return cls._draft((source, target, tag), counts, types)

    def verify_types(self) -> None:
        self._verify_operand_count(1, 3)
        for noun, place in zip(("source", "destination", "tag"), self._split()[0], strict=True):
            if not isinstance(place.memref.type, MemRefType):
                raise self.error(f"expected DMA {noun} to be of memref type")

    def verify_context(self) -> None:
        for noun, place in zip(("src", "dst", "tag"), self._split()[0], strict=True):
            self._verify_subscripts(place, f"{noun} index")


@register_op
class DmaWaitOp(_Dma):
    name = "affine.dma_wait"
    map_names = ("tag_map",)

    @classmethod
    def build(cls, tag: Subscripts, num_elements: Value) -> Self:
        return cls._built([tag], [num_elements])

    def effects(self) -> Iterable[Effect]:
        return (Signal(self.tag.memref, Elements(self.tag.subscripts.results)),)

    @classmethod
    def parse(cls, tag: Subscripted, count: str, type: Type) -> Draft:
        if not isinstance(type, MemRefType):
            raise SyntaxFault("expected tag to be of memref type", in_op=True)
        return cls._draft((tag,), (count,), (type,))

    def verify_types(self) -> None:
        self._verify_operand_count(1)
        if not isinstance(self.tag.memref.type, MemRefType):
            raise self.error("expected DMA tag to be of memref type")

    def verify_context(self) -> None:
        self._verify_subscripts(self.tag, "index")
