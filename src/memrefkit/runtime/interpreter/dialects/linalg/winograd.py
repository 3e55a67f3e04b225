"""Winograd's transforms, with the matrices that MLIR lowers them to."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from memrefkit.dialects import linalg
from memrefkit.dialects.linalg.indexing import element_of
from memrefkit.ir.builtin.types import F64, FloatType
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.operators.array import array_function
from memrefkit.runtime.interpreter.operators.scalar import TypedOperator
from memrefkit.runtime.interpreter.values.tensors import Tensor, written_values


class _Matrices(NamedTuple):
    """G, the transpose of B and that of A, with `;` between rows. A is to be scaled."""

    filter: str
    input: str
    output: str
    scale: int


_MATRICES = {
    (2, 3): _Matrices(
        "-1 0 0; 1/2 -1/2 1/2; 1/2 1/2 1/2; 0 0 1",
        "-1 0 1 0; 0 -1 1 0; 0 1 1 0; 0 -1 0 1",
        "1 1 1 0; 0 -1 1 1",
        1,
    ),
    (4, 3): _Matrices(
        "1 0 0; -1/3 1/3 -1/3; -1/3 -1/3 -1/3; 1/12 -1/6 1/3; 1/12 1/6 1/3; 0 0 1",
        "1/4 0 -5/16 0 1/16 0; 0 1/4 -1/4 -1/16 1/16 0; 0 -1/4 -1/4 1/16 1/16 0;"
        "0 1/4 -1/8 -1/4 1/8 0; 0 -1/4 -1/8 1/4 1/8 0; 0 1/4 0 -5/16 0 1/16",
        "1/8 1/4 1/4 1/8 1/8 0; 0 -1/4 1/4 -1/4 1/4 0; 0 1/4 1/4 1/2 1/2 0; 0 -1/4 1/4 -1 1 1/2",
        32,
    ),
    (2, 5): _Matrices(
        "1 0 0 0 0; 1/6 -1/6 1/6 -1/6 1/6; -1/6 -1/6 -1/6 -1/6 -1/6;"
        "-4/15 2/15 -1/15 1/30 -1/60; 1/60 1/30 1/15 2/15 4/15; 0 0 0 0 1",
        "1/8 3/16 -1/4 -3/16 1/8 0; 0 1/8 1/16 -5/16 1/8 0; 0 -1/8 -5/16 -1/16 1/8 0;"
        "0 1/4 -1/8 -1/4 1/8 0; 0 -1/8 -1/4 1/8 1/4 0; 0 1/8 3/16 -1/4 -3/16 1/8",
        "1/2 1 1 2 1 0; 0 -1 1 -1 2 1/2",
        16,
    ),
}


def _matrix(rows: str, is_used: bool, scale: int = 1) -> Array:
    """A dim along which the filter has one element is left as it is."""
    entries = [[float(Fraction(one) * scale) for one in row.split()] for row in rows.split(";")]
    return np.array(entries if is_used else [[1.0]])


def _filter(matrices: _Matrices, m: int, source: Array, shape: tuple[int, ...]) -> Array:
    left, right = (_matrix(matrices.filter, size > 1) for size in source.shape[1:3])
    return np.asarray(np.einsum("ah,bw,fhwc->abcf", left, right, source, optimize=True))


def _input(matrices: _Matrices, m: int, source: Array, shape: tuple[int, ...]) -> Array:
    left, right = (_matrix(matrices.input, size > 1) for size in shape[:2])
    down, across = (m if size > 1 else 1 for size in shape[:2])
    tiles = sliding_window_view(source, shape[:2], axis=(1, 2))[:, ::down, ::across]
    return np.asarray(np.einsum("ah,bw,nyxchw->abyxnc", left, right, tiles, optimize=True))


def _output(matrices: _Matrices, m: int, source: Array, shape: tuple[int, ...]) -> Array:
    left, right = (_matrix(matrices.output, size > 1, matrices.scale) for size in source.shape[:2])
    tiles = np.einsum("ha,wb,abyxnf->nyhxwf", left, right, source, optimize=True)
    return np.asarray(tiles.reshape(shape))


_TRANSFORMS: dict[type, Callable[..., Array]] = {
    linalg.WinogradFilterTransformOp: _filter,
    linalg.WinogradInputTransformOp: _input,
    linalg.WinogradOutputTransformOp: _output,
}


@runs(linalg.WinogradOp, alone=True)
def _winograd(compiler: Compiler, op: linalg.WinogradOp) -> None:
    """It computes in `f64`, and rounds once."""
    type, transform = element_of(op.input.type), _TRANSFORMS[op.__class__]
    if not isinstance(type, FloatType):
        raise Unsupported(f"it cannot transform elements of type '{type}'")
    widen = array_function(TypedOperator("castf", (type,), (F64,)))
    narrow = array_function(TypedOperator("castf", (F64,), (type,)))

    def run(source: Tensor, output: Tensor) -> Tensor:
        try:
            shape = op.output_shape(source.shape, output.shape)
        except VerifyError:
            raise Fault("shape-mismatch", f"cannot take the sizes {list(source.shape)}") from None
        if shape != output.shape:
            message = f"has an output of the sizes {list(output.shape)}, but gives {list(shape)}"
            raise Fault("shape-mismatch", message)
        if 0 in shape:
            return output
        values = widen(written_values(source))
        result = transform(_MATRICES[op.m_and_r], op.m_and_r[0], values, shape)
        if not op.accumulates:
            return Tensor(narrow(result))
        old, unwritten = output.arrays()
        return Tensor(narrow(result + widen(old)), unwritten)

    compiler.apply(op, run, *compiler.names(op.operands))
