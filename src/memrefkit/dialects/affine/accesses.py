"""Loads, stores and prefetches with affine subscripts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, ClassVar, Self, cast

from memrefkit.dialects.affine.application import Application
from memrefkit.dialects.affine.validity import first_invalid, verify_dims_and_symbols
from memrefkit.dialects.common import Attributes
from memrefkit.dialects.memref.access import PREFETCH_HINTS, PrefetchHints, prefetch_hints
from memrefkit.dialects.memref.base import ranked_type
from memrefkit.ir.builtin.attributes import AffineMapAttr
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import INDEX, VectorType
from memrefkit.ir.constraints import (
    AFFINE_MAP_ATTR,
    INDEX_TYPE,
    RANKED_MEMREF,
    Constraint,
)
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.directives import Directive, element_type_of
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.accesses import IndexedAccess, Redirection
from memrefkit.ir.interfaces.effects import Access as MemoryAccess
from memrefkit.ir.interfaces.effects import Effect, Elements, Read, Write
from memrefkit.ir.interfaces.lanes import extents_of
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, Result, VariadicOperand
from memrefkit.layout.affine import AffineMap
from memrefkit.syntax.affine_actions import Written, bind_values

#: `%memref[%i + 1, symbol(%n)]`
Subscripted = tuple[str, Sequence[Written]]

_VECTOR = Constraint("vector of any type values", VectorType, lambda type: type.rank)


@lru_cache(maxsize=4096)
def _bind(subscripts: tuple[Written, ...]) -> tuple[list[str], AffineMapAttr]:
    map, names = bind_values(subscripts)
    return names, AffineMapAttr(map)


def parse_subscripted(
    written: Subscripted, type: Type
) -> tuple[list[str], list[Type], AffineMapAttr]:
    """The names and types of the memref and the map's operands, and the map."""
    names, attribute = _bind(tuple(written[1]))
    return [written[0], *names], [type, *[INDEX] * len(names)], attribute


def show_subscripted(printer: OpPrinter, memref: Value, subscripts: Application) -> str:
    return f"{printer.value(memref)}[{subscripts.show_results(printer)}]"


def _show_subscripts(printer: OpPrinter, operands: Sequence[Value], map: AffineMapAttr) -> str:
    return f"[{Application(map.map, operands).show_results(printer)}]"


_ELEMENT = "$memref `` custom<affine_list>($map_operands, $map_attr)"


class Access(IndexedAccess):
    """An op on the element of `memref` at the results of `map`."""

    map_attr = Attr(AFFINE_MAP_ATTR, "map")
    #: Which operand the memref is. The map's operands follow it.
    memref_position: ClassVar[int] = 0
    affine_list = Directive("square_affine_list", _bind, _show_subscripts, ["[%v]"])

    @property
    def memref_type(self) -> MemRefType:
        return cast("MemRefType", self.operands[self.memref_position].type)

    @property
    def map(self) -> AffineMap:
        return self.map_attr.map

    @property
    def subscripts(self) -> Application:
        return Application(self.map_attr.map, self.operands[self.memref_position + 1 :])

    def _verify_map(self) -> None:
        map, operands = self.subscripts
        if len(map.results) != self.memref_type.rank:
            raise self.error("affine map num results must equal memref rank")
        if map.num_inputs != len(operands):
            raise self.error("expects as many subscripts as affine map inputs")

    def elements(self, vector: Value | None = None) -> Elements:
        shape = extents_of(cast("VectorType", vector.type)) if vector else ()
        return Elements(self.subscripts.results, shape)

    def redirect(self, buffer: Value, indices: Sequence[object], to: Redirection) -> None:
        self.set_operands([*self.operands[: self.memref_position], to.buffer, *to.indices])
        self.set_attribute("map", AffineMapAttr(AffineMap.identity(len(to.indices))))

    def verify_context(self) -> None:
        attribute: Any = self.attributes["map"]
        operands = self.operands[self.memref_position + 1 :]
        verify_dims_and_symbols(self, operands, attribute.map.num_dims)

    def _verify_vector(self, vector: Type) -> None:
        self._verify_map()
        if cast("VectorType", vector).element_type != self.memref_type.element_type:
            raise self.error("requires memref and vector types of the same elemental type")


def _map_for(memref: Value, map: AffineMap | None) -> Attributes:
    return {"map": AffineMapAttr(map or AffineMap.identity(ranked_type(memref).rank))}


@register_op
class LoadOp(Access):
    name = "affine.load"

    memref = Operand(RANKED_MEMREF)
    map_operands = VariadicOperand(INDEX_TYPE)
    result = Result(type=element_type_of("memref"))
    assembly_format = f"{_ELEMENT} attr-dict `:` type($memref)"

    @classmethod
    def build(
        cls, memref: Value, operands: Sequence[Value] = (), map: AffineMap | None = None
    ) -> LoadOp:
        """Without a map, the operands are the indices."""
        attributes = _map_for(memref, map)
        return cls([memref, *operands], [ranked_type(memref).element_type], attributes)

    def effects(self) -> Iterable[Effect]:
        return (Read(self.memref, self.elements(), self.result),)

    def verify_types(self) -> None:
        if self.result.type != self.memref_type.element_type:
            raise self.error("result type must match element type of memref")
        self._verify_map()


class Storing(Access):
    memref_position = 1

    @classmethod
    def build(
        cls,
        value: Value,
        memref: Value,
        operands: Sequence[Value] = (),
        map: AffineMap | None = None,
    ) -> Self:
        """Without a map, the operands are the indices."""
        return cls([value, memref, *operands], (), _map_for(memref, map))


@register_op
class StoreOp(Storing):
    name = "affine.store"

    value = Operand(type=element_type_of("memref"))
    memref = Operand(RANKED_MEMREF)
    map_operands = VariadicOperand(INDEX_TYPE)
    assembly_format = f"$value `,` {_ELEMENT} attr-dict `:` type($memref)"

    def effects(self) -> Iterable[Effect]:
        return (Write(self.memref, self.elements(), self.value),)

    def verify_types(self) -> None:
        if self.value.type != self.memref_type.element_type:
            raise self.error("value to store must have the same type as memref element type")
        self._verify_map()


@register_op
class VectorLoadOp(Access):
    name = "affine.vector_load"

    memref = Operand(RANKED_MEMREF)
    map_operands = VariadicOperand(INDEX_TYPE)
    result = Result(_VECTOR)
    assembly_format = f"{_ELEMENT} attr-dict `:` type($memref) `,` type($result)"

    @classmethod
    def build(
        cls,
        memref: Value,
        operands: Sequence[Value],
        type: VectorType,
        map: AffineMap | None = None,
    ) -> Self:
        return cls([memref, *operands], [type], _map_for(memref, map))

    def effects(self) -> Iterable[Effect]:
        return (Read(self.memref, self.elements(self.result), self.result),)

    def verify_types(self) -> None:
        self._verify_vector(self.result.type)


@register_op
class VectorStoreOp(Storing):
    name = "affine.vector_store"

    value = Operand(_VECTOR)
    memref = Operand(RANKED_MEMREF)
    map_operands = VariadicOperand(INDEX_TYPE)
    assembly_format = f"$value `,` {_ELEMENT} attr-dict `:` type($memref) `,` type($value)"

    def effects(self) -> Iterable[Effect]:
        return (Write(self.memref, self.elements(self.value), self.value),)

    def verify_types(self) -> None:
        self._verify_vector(self.value.type)


@register_op
class PrefetchOp(Access, PrefetchHints):
    name = "affine.prefetch"
    is_hint = True

    memref = Operand(RANKED_MEMREF)
    map_operands = VariadicOperand(INDEX_TYPE)
    assembly_format = f"{_ELEMENT} {PREFETCH_HINTS} attr-dict `:` type($memref)"

    @classmethod
    def build(
        cls,
        memref: Value,
        operands: Sequence[Value] = (),
        map: AffineMap | None = None,
        *,
        is_write: bool = False,
        locality: int = 3,
        is_data_cache: bool = True,
    ) -> Self:
        hints = prefetch_hints(is_write, locality, is_data_cache)
        return cls([memref, *operands], (), {**_map_for(memref, map), **hints})

    def effects(self) -> Iterable[Effect]:
        return ()

    def accesses(self) -> Sequence[MemoryAccess]:
        return (Read(self.memref, self.elements()),)

    def verify_types(self) -> None:
        if len(self.map.results) != self.memref_type.rank:
            raise self.error("affine.prefetch affine map num results must equal memref rank")
        if self.map.num_inputs != len(self.map_operands):
            raise self.error("too few operands")

    def verify_context(self) -> None:
        verify_indices(self, self.map_operands, "index")


def verify_indices(op: Operation, values: Sequence[Value], noun: str) -> None:
    """The looser rule of prefetches and DMAs: a value that may be a dim may be a symbol too."""
    if first_invalid(op, values, len(values)) is not None:
        raise op.error(f"{noun} must be a valid dimension or symbol identifier")
