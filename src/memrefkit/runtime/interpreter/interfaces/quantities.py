"""Working out the quantities that ops declare."""

from __future__ import annotations

from collections.abc import Iterable

from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.builtin.types import INDEX, BaseTensorType
from memrefkit.ir.core import Value
from memrefkit.ir.interfaces.quantities import (
    AddressOf,
    AffineResult,
    Contents,
    DimMetadata,
    Extreme,
    Metadata,
    OffsetOf,
    Quantities,
    Quantity,
    RankOf,
    SizeOf,
    Smallest,
    StrideOf,
    VectorScale,
)
from memrefkit.ir.interfaces.values import Computation
from memrefkit.layout.affine_expr import ARITHMETIC
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.interfaces.elementwise import assign_fitted
from memrefkit.runtime.interpreter.python_code import tuple_of
from memrefkit.runtime.interpreter.values.memrefs import MemRef, checked_dim
from memrefkit.runtime.interpreter.values.numbers import lane_type
from memrefkit.runtime.interpreter.values.tensors import Tensor, written_scalars

#: Python's parser takes only so many brackets inside each other.
_LONGEST_EXPRESSION = 200
_METADATA = {
    RankOf: "{0}.layout.rank",
    OffsetOf: "{0}.layout.offset",
    AddressOf: "{0}.address",
    SizeOf: "{0}.layout.sizes[{0}.checked_dim({1})]",
    StrideOf: "{0}.layout.strides[{0}.checked_dim({1})]",
}


def number(compiler: Compiler, quantity: Quantity) -> str:
    """A variable or a literal that holds the quantity."""
    code = compiler.code
    if isinstance(quantity, Value):
        return compiler.name(quantity)
    if isinstance(quantity, int):
        return code.constant(quantity)
    if isinstance(quantity, VectorScale):
        return code.constant(compiler.program.vscale())
    if isinstance(quantity, AffineResult):
        return _affine(compiler, quantity)
    if isinstance(quantity, Extreme):
        choices = numbers(compiler, quantity.choices)
        pick = min if isinstance(quantity, Smallest) else max
        return choices[0] if len(choices) == 1 else code.named(code.call(pick, *choices))
    if isinstance(quantity, Metadata) and isinstance(quantity.value.type, BaseMemRefType):
        dim = number(compiler, quantity.dim) if isinstance(quantity, DimMetadata) else ""
        return code.named(_METADATA[type(quantity)].format(compiler.name(quantity.value), dim))
    if isinstance(quantity, RankOf) and isinstance(quantity.value.type, BaseTensorType):
        return code.named(code.call(len, f"{compiler.name(quantity.value)}.shape"))
    if isinstance(quantity, SizeOf) and isinstance(quantity.value.type, BaseTensorType):
        dim = number(compiler, quantity.dim)
        return code.named(code.call(_tensor_size, compiler.name(quantity.value), dim))
    raise Unsupported


def _tensor_size(tensor: Tensor, dim: int) -> int:
    return tensor.shape[checked_dim(dim, len(tensor.shape))]


def numbers(compiler: Compiler, quantities: Iterable[Quantity]) -> list[str]:
    return [number(compiler, quantity) for quantity in quantities]


def sequence(compiler: Compiler, quantities: Quantities) -> str:
    """An expression for all of them."""
    if not isinstance(quantities, Contents):
        return tuple_of(numbers(compiler, quantities))
    name, type = compiler.name(quantities.value), quantities.value.type
    if isinstance(type, BaseTensorType):
        return compiler.code.call(written_scalars, name, compiler.code.constant(type.element_type))
    return compiler.code.call(_contents, name) if isinstance(type, BaseMemRefType) else name


def _contents(memref: MemRef) -> list[int]:
    return [memref.load([index]) for index in range(memref.layout.sizes[0])]


def _affine(compiler: Compiler, result: AffineResult) -> str:
    """Sums and products wrap to 64 bits only where that shows: in a division, or at the end."""
    code, expression = compiler.code, result.map.results[result.position]

    def wrapped(term: str) -> str:
        if term.startswith("("):
            assign_fitted(code, name := code.new_name(), term, INDEX)
            return name
        return term

    def combined(kind: str, left: str, right: str) -> str:
        if kind in ("+", "*"):
            term = code.call(ARITHMETIC[kind], left, right)
            return term if len(term) < _LONGEST_EXPRESSION else wrapped(term)
        left, right = wrapped(left), wrapped(right)
        if not right.isdigit() or right == "0":
            refusal = code.call(_refuse_divisor, left, code.constant(kind), right)
            code.line(f"if {right} <= 0: {refusal}")
        return code.named(code.call(ARITHMETIC[kind], left, right))

    inputs, count = numbers(compiler, result.operands), result.map.num_dims
    return wrapped(expression.fold(inputs[:count], inputs[count:], code.constant, combined))


def _refuse_divisor(dividend: int, kind: str, divisor: int) -> None:
    message = f"computes {dividend} {kind} {divisor}, but a divisor must be positive"
    raise Fault("undefined-behavior", message)


@runs(Computation)
def _computation(compiler: Compiler, op: Computation) -> None:
    for result, quantity in op.formulas().items():
        if lane_type(result.type) is not result.type:
            raise Unsupported("vectors of indices are not supported")
        compiler.define(result, number(compiler, quantity))
