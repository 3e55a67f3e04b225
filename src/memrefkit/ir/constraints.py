"""Conditions on the types and attributes of ops, each with the words that MLIR has for it."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from memrefkit.ir.builtin import attributes, types
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.element import Attribute, Element, Type

E_co = TypeVar("E_co", bound=Element, covariant=True)


class Constraint(Generic[E_co]):
    """An instance of `kind` for which `condition`, if there is one, holds.

    `type` is the only type that it allows a value, a number or the elements of an array. An
    assembly format need not write that. With `is_class`, MLIR has a class for just the attributes
    that it holds for, and refuses any other among an op's properties as it reads them.
    """

    __slots__ = ("condition", "is_class", "kind", "summary", "type")

    def __init__(
        self,
        summary: str,
        kind: builtins.type[E_co],
        condition: Callable[[Any], object] | None = None,
        type: Type | None = None,
        is_class: bool = False,
    ) -> None:
        self.is_class = is_class
        self.type = type
        self.summary = summary
        self.kind = kind
        self.condition = condition

    def holds(self, element: Element) -> bool:
        return (type(element) is self.kind or isinstance(element, self.kind)) and (
            self.condition is None or bool(self.condition(element))
        )


def _dense_array(element_type: Type) -> Constraint[attributes.DenseArrayAttr]:
    def has_elements(array: attributes.DenseArrayAttr) -> bool:
        return array.element_type is element_type or array.element_type == element_type

    summary = f"{element_type} dense array attribute"
    return Constraint(summary, attributes.DenseArrayAttr, has_elements, element_type, is_class=True)


def _integer(type: Type, summary: str) -> Constraint[attributes.IntegerAttr]:
    is_bool = type == types.I1
    return Constraint(summary, attributes.IntegerAttr, lambda one: one.type == type, type, is_bool)


def array_of(item: Constraint[Any], summary: str) -> Constraint[attributes.ArrayAttr]:
    return Constraint(summary, attributes.ArrayAttr, lambda one: all(map(item.holds, one.items)))


def exactly(wanted: Type, summary: str) -> Constraint[Type]:
    return Constraint(summary, type(wanted), lambda type: type == wanted, wanted)


ANY_TYPE = Constraint("any type", Type)
INDEX_TYPE = Constraint("index", types.IndexType, None, types.INDEX)
I1_TYPE = exactly(types.I1, "1-bit signless integer")
I32_TYPE = exactly(types.I32, "32-bit signless integer")
RANKED_MEMREF = Constraint("memref of any type values", MemRefType)
ANY_MEMREF = Constraint("ranked or unranked memref of any type values", BaseMemRefType)
RANKED_TENSOR = Constraint("ranked tensor of any type values", types.TensorType)
ANY_TENSOR = Constraint("tensor of any type values", types.BaseTensorType)

ANY_ATTR = Constraint("any attribute", Attribute)
UNIT_ATTR = Constraint("unit attribute", attributes.UnitAttr)
BOOL_ATTR = _integer(types.I1, "bool attribute")
I32_ATTR = _integer(types.I32, "32-bit signless integer attribute")
I64_ATTR = _integer(types.I64, "64-bit signless integer attribute")
INDEX_ATTR = _integer(types.INDEX, "index attribute")
STRING_ATTR = Constraint("string attribute", attributes.StringAttr)
AFFINE_MAP_ATTR = Constraint("AffineMap attribute", attributes.AffineMapAttr)
I32_ARRAY_ATTR = _dense_array(types.I32)
I64_ARRAY_ATTR = _dense_array(types.I64)
FLAT_SYMBOL_ATTR = Constraint(
    "flat symbol reference attribute",
    attributes.SymbolRefAttr,
    lambda symbol: not symbol.nested,
    is_class=True,
)
