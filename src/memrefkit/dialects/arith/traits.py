"""What MLIR asks of the types of ops that work on scalars, vectors and tensors alike."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from memrefkit.dialects.common import types_of
from memrefkit.dialects.constraints import is_signless_or_index
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.builtin.types import (
    I1,
    DialectType,
    FloatType,
    IntegerType,
    TensorType,
    UnrankedTensorType,
    VectorType,
)
from memrefkit.ir.constraints import Constraint
from memrefkit.ir.core import Operation
from memrefkit.ir.element import Type
from memrefkit.layout.dynamic import DYNAMIC

CONTAINERS = VectorType, TensorType, UnrankedTensorType
SHAPED = (*CONTAINERS, BaseMemRefType)


def element_of(type: Type) -> Type:
    return type.element_type if isinstance(type, SHAPED) else type


def shape_of(type: Type) -> Any:
    """The sizes of a ranked type; otherwise None."""
    return getattr(type, "shape", None)


def with_element(type: Type, element: Type) -> Type:
    """A type of the same shape, such as the `i1` result of a comparison."""
    if isinstance(type, VectorType):
        return VectorType(type.shape, element, type.scalable)
    if isinstance(type, TensorType):
        return TensorType(type.shape, element, type.encoding)
    return UnrankedTensorType(element) if isinstance(type, UnrankedTensorType) else element


def is_undecidable(type: Type) -> bool:
    """Another dialect's type may be a float or a container of numbers. LLVM's are neither."""
    element = element_of(type)
    return isinstance(element, DialectType) and not element.name.startswith("llvm.")


def is_signless(type: Type) -> bool:
    return isinstance(type, IntegerType) and not type.signedness


def is_float(type: Type) -> bool:
    return isinstance(type, FloatType)


def like(summary: str, test: Callable[[Type], bool], *, memrefs: bool = False) -> Constraint[Type]:
    """Types that pass `test`, and vectors and tensors of them."""
    containers = (*CONTAINERS, MemRefType) if memrefs else CONTAINERS

    def holds(type: Any) -> bool:
        scalar = type.element_type if isinstance(type, containers) else type
        return test(scalar) or (not isinstance(scalar, SHAPED) and is_undecidable(scalar))

    return Constraint(summary, Type, holds)


INTEGER_LIKE = like("signless-integer-like", is_signless_or_index)
FIXED_INTEGER_LIKE = like("signless-fixed-width-integer-like", is_signless)
FLOAT_LIKE = like("floating-point-like", is_float)
BOOL_LIKE = like("bool-like", lambda type: type == I1)


def verify_all_match(op: Operation, *fields: str) -> None:
    if len({getattr(op, field).type for field in fields}) > 1:
        raise op.error(f"failed to verify that all of {{{', '.join(fields)}}} have same type")


def verify_bool_result(op: Operation) -> None:
    operand = op.operands[0].type
    if op.results[0].type != with_element(operand, I1) and not isinstance(operand, DialectType):
        raise op.error(
            "failed to verify that result type has i1 element type and same shape as operands"
        )


def verify_same_type(op: Operation) -> None:
    """As in MLIR, the sizes of tensors need only be compatible."""
    result = op.results[0].type
    if all(operand.type == result for operand in op.operands):
        return
    for type in types_of(op.operands):
        if element_of(type) != element_of(result) or not _are_compatible([type, result]):
            raise op.error("requires the same type for all operands and results")
        encoding = getattr(result, "encoding", None)
        if encoding and isinstance(type, TensorType) and type.encoding != encoding:
            raise op.error("requires the same encoding for all operands and results")


def verify_same_shape(op: Operation) -> None:
    if not _have_one_shape(types_of(op.operands + op.results)):
        raise op.error("requires the same shape for all operands and results")


def verify_elementwise(op: Operation) -> None:
    operands = [type for type in types_of(op.operands) if isinstance(type, CONTAINERS)]
    results = [type for type in types_of(op.results) if isinstance(type, CONTAINERS)]
    if results and not operands:
        raise op.error("if a result is non-scalar, then at least one operand must be non-scalar")
    if operands and not results:
        raise op.error(
            "if an operand is non-scalar, then there must be at least one non-scalar result"
        )
    if operands and len(results) < len(op.results):
        raise op.error("if an operand is non-scalar, then all results must be non-scalar")
    kinds = {type.__class__ for type in operands + results}
    if len(kinds) > 1 or not _have_one_shape(operands + results):
        raise op.error("all non-scalar operands/results must have the same shape and base type")


def _are_compatible(types: Sequence[Type]) -> bool:
    if len({isinstance(type, SHAPED) for type in types}) > 1:
        return False
    shapes = [shape for shape in map(shape_of, types) if shape is not None]
    return len(set(map(len, shapes))) <= 1 and all(
        len(set(sizes) - {DYNAMIC}) <= 1 for sizes in zip(*shapes, strict=True)
    )


def _have_one_shape(types: Sequence[Type]) -> bool:
    scalable = {bool(getattr(type, "scalable", ())) for type in types}
    return len(scalable) <= 1 and _are_compatible(types)
