"""The constraints on types and attributes that several dialects have."""

from __future__ import annotations

from memrefkit.ir.builtin.attributes import IntegerAttr
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.builtin.types import (
    I8,
    BaseTensorType,
    DialectType,
    IndexType,
    IntegerType,
    VectorType,
)
from memrefkit.ir.constraints import I64_ATTR, Constraint, array_of
from memrefkit.ir.element import Type


def is_signless_or_index(type: Type) -> bool:
    return isinstance(type, (IntegerType, IndexType)) and not type.signedness


def non_negative(integer: Constraint[IntegerAttr]) -> Constraint[IntegerAttr]:
    return Constraint(
        f"{integer.summary} whose minimum value is 0",
        IntegerAttr,
        lambda number: integer.holds(number) and number.value >= 0,
        integer.type,
    )


#: Another dialect's type may have a shape.
SHAPED = Constraint(
    "shaped of any type values",
    Type,
    lambda type: isinstance(type, (BaseMemRefType, BaseTensorType, VectorType, DialectType)),
)
STATIC_MEMREF = Constraint(
    "statically shaped memref of any type values", MemRefType, lambda type: type.has_static_shape
)
BYTES = Constraint(
    "1D memref of 8-bit signless integer values",
    MemRefType,
    lambda type: type.rank == 1 and type.element_type == I8,
)
I64_LIST_ATTR = array_of(I64_ATTR, "64-bit integer array attribute")
