"""Running the ops on matrices of a subgroup. Each lane holds the whole matrix, as an array."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from memrefkit.dialects import gpu
from memrefkit.dialects.gpu.matrices import ELEMENTWISE, MatrixAccessOp, matrix_type
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.effects import Access, Burst
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.device import Values, meet
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.interfaces.copies import burst_of
from memrefkit.runtime.interpreter.python_code import tuple_of
from memrefkit.runtime.interpreter.values.arrays import element_dtype, read_array, write_array
from memrefkit.runtime.interpreter.values.memrefs import MemRef


def _divide(kind: str, left: Array, right: Array) -> Any:
    if not right.all():
        raise ZeroDivisionError
    a, b = [one.view(f"{kind}{one.itemsize}").astype(np.int64) for one in (left, right)]
    return (a - np.fmod(a, b)) // b


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(["addf", "addi"], np.add),
    **dict.fromkeys(["subf", "subi"], np.subtract),
    **dict.fromkeys(["mulf", "muli"], np.multiply),
    **dict.fromkeys(["negatef", "negates"], np.negative),
    "maxf": np.maximum,
    "minf": np.minimum,
    "divf": np.true_divide,
    "divs": partial(_divide, "i"),
    "divu": partial(_divide, "u"),
    "extf": np.positive,
}


def _together(compiler: Compiler, op: Operation, function: Callable[..., Any], *given: str) -> None:
    """The subgroup does it once, with the operands of its first lane."""

    def answer(values: Values) -> Values:
        return dict.fromkeys(values, function(*next(iter(values.values()))))

    waiting = meet(compiler, op, answer, tuple_of(given))
    compiler.code.line(f"{compiler.name(op.results[0])} = {waiting}" if op.results else waiting)


@runs(MatrixAccessOp, alone=True)
def _access(compiler: Compiler, op: MatrixAccessOp) -> None:
    (effect,) = op.effects()
    if not (isinstance(effect, Access) and isinstance(effect.elements, Burst)):
        raise Unsupported("its memref does not have an element for each of the matrix")
    type, is_transposed = matrix_type(op.matrix), op.transpose is not None
    rows, columns = type.shape[::-1] if is_transposed else type.shape

    def load(memref: MemRef, indices: Sequence[int]) -> Array:
        values, unwritten = read_array(burst_of(memref, indices, rows, columns, op.lead.value))
        if unwritten is not None:
            message = f"reads a matrix at {list(indices)}, some of which has never been written"
            raise Fault("uninitialized-read", message, *memref.window.allocation.history)
        return (values.T if is_transposed else values).astype(element_dtype(type.element_type))

    def store(memref: MemRef, indices: Sequence[int], matrix: Array) -> None:
        target = burst_of(memref, indices, rows, columns, op.lead.value, is_write=True)
        write_array(target, matrix.T if is_transposed else matrix)

    place = compiler.name(op.memref), tuple_of(compiler.names(op.indices))
    if op.results:
        _together(compiler, op, load, *place)
    else:
        _together(compiler, op, store, *place, compiler.name(op.matrix))


def _multiply(a: Array, b: Array, c: Array) -> Array:
    """The `transpose` attributes only repeat how the factors were loaded."""
    wide = np.float64 if c.dtype.kind == "f" else np.int64
    return (a.astype(wide) @ b.astype(wide) + c).astype(c.dtype)


@runs(gpu.SubgroupMmaComputeOp, alone=True)
def _compute(compiler: Compiler, op: gpu.SubgroupMmaComputeOp) -> None:
    _together(compiler, op, _multiply, *compiler.names(op.operands))


@runs(gpu.SubgroupMmaConstantMatrixOp, alone=True)
def _constant(compiler: Compiler, op: gpu.SubgroupMmaConstantMatrixOp) -> None:
    type = matrix_type(op.res)
    full = partial(np.full, type.shape, dtype=element_dtype(type.element_type))
    _together(compiler, op, full, compiler.name(op.value))


@runs(gpu.SubgroupMmaElementwiseOp, alone=True)
def _elementwise(compiler: Compiler, op: gpu.SubgroupMmaElementwiseOp) -> None:
    word, type = ELEMENTWISE.word(op.operation), matrix_type(op.result)
    function, dtype = _OPERATIONS[word], element_dtype(type.element_type)
    if len(op.args) != getattr(function, "nin", 2) or any(
        one.shape != type.shape or str(one.element_type).startswith("f") != word.endswith("f")
        for one in map(matrix_type, op.args)
    ):
        raise Unsupported(f"its operands are not those of '{word}'")
    _together(compiler, op, lambda *args: function(*args).astype(dtype), *compiler.names(op.args))
