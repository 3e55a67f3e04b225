"""Conditions on the types and attributes of ops, each with the words that MLIR has for it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from memrefkit.ir.builtin import attributes, types
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.element import Attribute, Element, Type

E_co = TypeVar("E_co", bound=Element, covariant=True)


class Constraint(Generic[E_co]):
    """An instance of `kind` for which `condition`, if there is one, holds."""

    __slots__ = ("condition", "kind", "summary")

    def __init__(
        self, summary: str, kind: type[E_co], condition: Callable[[Any], object] | None = None
    ) -> None:
        self.summary = summary
        self.kind = kind
        self.condition = condition

    def holds(self, element: Element) -> bool:
        return isinstance(element, self.kind) and (
            self.condition is None or bool(self.condition(element))
        )


def _dense_array(element_type: Type) -> Constraint[attributes.DenseArrayAttr]:
    return Constraint(
        f"{element_type} dense array attribute",
        attributes.DenseArrayAttr,
        lambda array: array.element_type == element_type,
    )


def _signless_integer(type: types.IntegerType) -> Constraint[attributes.IntegerAttr]:
    return Constraint(
        f"{type.width}-bit signless integer attribute",
        attributes.IntegerAttr,
        lambda integer: integer.type == type,
    )


ANY_TYPE = Constraint("any type", Type)
INDEX_TYPE = Constraint("index", types.IndexType)
I1_TYPE = Constraint("1-bit signless integer", types.IntegerType, lambda type: type == types.I1)
RANKED_MEMREF = Constraint("memref of any type values", MemRefType)
ANY_MEMREF = Constraint("ranked or unranked memref of any type values", BaseMemRefType)

ANY_ATTR = Constraint("any attribute", Attribute)
UNIT_ATTR = Constraint("unit attribute", attributes.UnitAttr)
BOOL_ATTR = Constraint("bool attribute", attributes.IntegerAttr, lambda bit: bit.type == types.I1)
I32_ATTR = _signless_integer(types.I32)
I64_ATTR = _signless_integer(types.I64)
STRING_ATTR = Constraint("string attribute", attributes.StringAttr)
AFFINE_MAP_ATTR = Constraint("AffineMap attribute", attributes.AffineMapAttr)
I32_ARRAY_ATTR = _dense_array(types.I32)
I64_ARRAY_ATTR = _dense_array(types.I64)
FLAT_SYMBOL_ATTR = Constraint(
    "flat symbol reference attribute", attributes.SymbolRefAttr, lambda symbol: not symbol.nested
)
