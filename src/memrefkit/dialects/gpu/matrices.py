"""Ops on matrices that the lanes of a subgroup hold together."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self, cast

from memrefkit.dialects.common import Attributes, with_inherent
from memrefkit.dialects.gpu.collectives import NUMBER
from memrefkit.dialects.gpu.types import MMAMatrixType
from memrefkit.dialects.memref.base import has_unknown_layout
from memrefkit.ir.builtin.attributes import UNIT, IntegerAttr
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import INDEX, VectorType
from memrefkit.ir.constraints import INDEX_ATTR, INDEX_TYPE, UNIT_ATTR, Constraint
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.directives import Derived, same_as
from memrefkit.ir.draft import SyntaxFault
from memrefkit.ir.element import Type
from memrefkit.ir.enums import DialectEnum
from memrefkit.ir.interfaces.accesses import IndexedAccess
from memrefkit.ir.interfaces.effects import Access, Burst, Effect, Read, UnknownEffect, Write
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, OptionalAttr, Result, VariadicOperand

_WORDS = {
    "i8": "8-bit signless integer",
    "si8": "8-bit signed integer",
    "ui8": "8-bit unsigned integer",
    "i32": "32-bit signless integer",
    "f16": "16-bit float",
    "f32": "32-bit float",
    "f64": "64-bit float",
}
ELEMENTWISE = DialectEnum(
    "gpu.mma_element_wise",
    "addf mulf subf maxf minf divf addi muli subi divs divu negatef negates extf".split(),  # noqa: SIM905
    "elementwise operation to apply to mma matrix",
    "::mlir::gpu::MMAElementwiseOp",
    is_bare=True,
)


def _one_of(*names: str) -> Constraint[Type]:
    return Constraint(
        " or ".join(map(_WORDS.__getitem__, names)), Type, lambda it: str(it) in names
    )


def _matrix_of(*names: str) -> Constraint[Type]:
    element = _one_of(*names)
    summary = f"gpu.mma_matrix of {element.summary} values"
    return Constraint(summary, MMAMatrixType, lambda type: element.holds(type.element_type))


def _holds_matrices(type: MemRefType) -> bool:
    element = type.element_type
    is_row = isinstance(element, VectorType) and len(element.shape) == 1
    return _STORED.holds(cast("VectorType", element).element_type if is_row else element)


def _element_of(field: str) -> Derived:
    def element_type(type: Type) -> Type:
        if not isinstance(type, MMAMatrixType):
            raise SyntaxFault(f"'{field}' must be MMAMatrix type, but got '{type}'", in_op=True)
        return type.element_type

    return Derived(element_type, field, check="value type matches element type of mma_matrix")


def matrix_type(value: Value) -> MMAMatrixType:
    return cast("MMAMatrixType", value.type)


_STORED = _one_of("i8", "i32", "f16", "f32", "f64")
_MEMORY = Constraint(
    f"memref of {_STORED.summary} or vector of {_STORED.summary} values of ranks 1 values",
    MemRefType,
    _holds_matrices,
)
_MATRIX = Constraint("MMAMatrix type", MMAMatrixType)
_FACTOR = _matrix_of("si8", "ui8", "f16", "f32", "f64")


class MatrixAccessOp(IndexedAccess):
    """The rows of the matrix, or its columns if it is transposed, are `lead` elements apart."""

    kind: ClassVar[type[Access]]
    role: ClassVar[str]
    matrix: Value
    memref: Value
    indices: tuple[Value, ...]

    lead = Attr(INDEX_ATTR, "leadDimension")
    transpose = OptionalAttr(UNIT_ATTR)

    @staticmethod
    def _attributes(lead: int, transpose: bool) -> Attributes:
        flag = UNIT if transpose else None
        return with_inherent(None, leadDimension=IntegerAttr(lead, INDEX), transpose=flag)

    def effects(self) -> Iterable[Effect]:
        memory, matrix = cast("MemRefType", self.memref.type), matrix_type(self.matrix)
        is_alike = str(memory.element_type) == str(matrix.element_type).lstrip("su")
        if not (is_alike and all(matrix.shape) and len(self.indices) == memory.rank):
            return (UnknownEffect(),)
        return self.accesses()

    def accesses(self) -> Sequence[Access]:
        rows, columns = matrix_type(self.matrix).shape
        striding = self.lead.value, rows if self.transpose else columns
        # The lanes do it as one, so that it is no race among them.
        burst = Burst(self.indices, rows * columns, striding)
        return (self.kind(self.memref, burst, is_atomic=True),)

    def verify_types(self) -> None:
        type = cast("MemRefType", self.memref.type)
        if not any(map(has_unknown_layout, type.readings())) and (
            not type.is_strided or type.strides[-1:] not in ((), (1,))
        ):
            message = f"expected {self.role} memref most minor dim must have unit stride"
            raise self.error(message, prefixed=False)


@register_op
class SubgroupMmaLoadMatrixOp(MatrixAccessOp):
    name = "gpu.subgroup_mma_load_matrix"
    kind, role = Read, "source"

    memref = Operand(_MEMORY)
    indices = VariadicOperand(INDEX_TYPE)
    matrix = Result(_MATRIX)
    assembly_format = "$memref `[` $indices `]` attr-dict `:` type($memref) `->` type($matrix)"

    @classmethod
    def build(
        cls, type: Type, memref: Value, indices: Sequence[Value], lead: int, transpose: bool = False
    ) -> Self:
        return cls([memref, *indices], [type], cls._attributes(lead, transpose))


@register_op
class SubgroupMmaStoreMatrixOp(MatrixAccessOp):
    name = "gpu.subgroup_mma_store_matrix"
    kind, role = Write, "destination"

    matrix = Operand(_matrix_of("si8", "ui8", "i32", "f16", "f32", "f64"))
    memref = Operand(_MEMORY)
    indices = VariadicOperand(INDEX_TYPE)
    assembly_format = """
        $matrix `,` $memref `[` $indices `]` attr-dict `:` type($matrix) `,` type($memref)
    """

    @classmethod
    def build(
        cls,
        matrix: Value,
        memref: Value,
        indices: Sequence[Value],
        lead: int,
        transpose: bool = False,
    ) -> Self:
        return cls([matrix, memref, *indices], (), cls._attributes(lead, transpose))

    def verify_types(self) -> None:
        super().verify_types()
        if matrix_type(self.matrix).operand != "COp":
            message = "expected the operand matrix being stored to have 'COp' operand type"
            raise self.error(message, prefixed=False)


@register_op
class SubgroupMmaComputeOp(Operation):
    """`a * b + c`"""

    name = "gpu.subgroup_mma_compute"
    is_pure = True

    a = Operand(_FACTOR)
    b = Operand(_FACTOR)
    c = Operand(_matrix_of("i32", "f16", "f32", "f64"), same_as("result"))
    a_transpose = OptionalAttr(UNIT_ATTR)
    b_transpose = OptionalAttr(UNIT_ATTR)
    result = Result(_MATRIX)
    assembly_format = "$a `,` $b `,` $c attr-dict `:` type($a) `,` type($b) `->` type($result)"

    @classmethod
    def build(cls, a: Value, b: Value, c: Value) -> Self:
        return cls([a, b, c], [c.type])

    def verify_types(self) -> None:
        a, b, c = map(matrix_type, self.operands)
        if c != self.result.type:
            raise self.error("failed to verify that all of {opC, res} have same type")
        if (a.operand, b.operand, c.operand) != ("AOp", "BOp", "COp"):
            raise self.error("operands must be in the order AOp, BOp, COp", prefixed=False)
        for first, dim, second, other in (a, 1, b, 0), (a, 0, c, 0), (b, 1, c, 1):
            if first.shape[dim] != second.shape[other]:
                error = self.error(
                    "operand shapes do not satisfy matmul constraints", prefixed=False
                )
                error.diagnostic.explanation.append(
                    f"dim {dim} of {first.operand[0]} is {first.shape[dim]}, but dim {other} of "
                    f"{second.operand[0]} is {second.shape[other]}"
                )
                raise error


@register_op
class SubgroupMmaConstantMatrixOp(Operation):
    name = "gpu.subgroup_mma_constant_matrix"
    is_pure = True

    value = Operand(_one_of("si8", "ui8", "i32", "f16", "f32"), _element_of("res"))
    res = Result(_MATRIX)
    assembly_format = "$value attr-dict `:` type($res)"

    @classmethod
    def build(cls, type: Type, value: Value) -> Self:
        return cls([value], [type])


@register_op
class SubgroupMmaExtractThreadLocalOp(Operation):
    name = "gpu.subgroup_mma_extract_thread_local"
    is_pure = True

    matrix = Operand(_MATRIX)
    indices = VariadicOperand(INDEX_TYPE)
    result = Result(NUMBER, _element_of("matrix"))
    assembly_format = "$matrix `[` $indices `]` attr-dict `:` type($matrix) `->` type($result)"

    @classmethod
    def build(cls, matrix: Value, indices: Sequence[Value]) -> Self:
        return cls([matrix, *indices], [matrix_type(matrix).element_type])


@register_op
class SubgroupMmaInsertThreadLocalOp(Operation):
    name = "gpu.subgroup_mma_insert_thread_local"
    is_pure = True

    value = Operand(NUMBER, _element_of("matrix"))
    matrix = Operand(_MATRIX)
    indices = VariadicOperand(INDEX_TYPE)
    result = Result(_MATRIX)
    assembly_format = """
        $value `,` $matrix `[` $indices `]` attr-dict
        `:` type($value) `,` type($matrix) `->` type($result)
    """

    @classmethod
    def build(cls, value: Value, matrix: Value, indices: Sequence[Value]) -> Self:
        return cls([value, matrix, *indices], [matrix.type])


@register_op
class SubgroupMmaElementwiseOp(Operation):
    name = "gpu.subgroup_mma_elementwise"
    is_pure = True

    args = VariadicOperand(_MATRIX)
    operation = Attr(ELEMENTWISE, "opType")
    result = Result(_MATRIX)
    assembly_format = "$operation $args attr-dict `:` functional-type($args, results)"

    @classmethod
    def build(cls, operation: str, args: Sequence[Value], type: Type | None = None) -> Self:
        return cls(args, [type or args[0].type], {"opType": ELEMENTWISE.attribute(operation)})
