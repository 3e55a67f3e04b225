"""Running `linalg.softmax`."""

from __future__ import annotations

import numpy as np

from memrefkit.dialects import linalg
from memrefkit.dialects.linalg.indexing import element_of
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.operators.array import array_function, folded
from memrefkit.runtime.interpreter.operators.scalar import TypedOperator
from memrefkit.runtime.interpreter.structured.handler import write_size_checks
from memrefkit.runtime.interpreter.values.arrays import read_array, write_array
from memrefkit.runtime.interpreter.values.memrefs import MemRef
from memrefkit.runtime.interpreter.values.tensors import Tensor


@runs(linalg.SoftmaxOp, alone=True)
def _softmax(compiler: Compiler, op: linalg.SoftmaxOp) -> None:
    write_size_checks(compiler, op)
    type, dim = element_of(op.input.type), op.dimension.value
    subtract, divide = (array_function(TypedOperator.on(one, type)) for one in ("subf", "divf"))
    exp = array_function(TypedOperator.on("exp", type, 1))

    def softmax(source: Tensor | MemRef, output: Tensor | MemRef) -> Tensor:
        values, unwritten = read_array(source) if isinstance(source, MemRef) else source.arrays()
        if values.size:
            rows = np.moveaxis(values, dim, 0)
            powers = exp(subtract(rows, folded("maxnumf", type, rows)))
            values = np.moveaxis(divide(powers, folded("addf", type, powers)), 0, dim)
        if unwritten is not None:
            unwritten = np.broadcast_to(unwritten.any(axis=dim, keepdims=True), values.shape)
        if isinstance(output, MemRef):
            write_array(output, values, unwritten)
        return Tensor(values, unwritten)

    compiler.apply(op, softmax, *compiler.names(op.operands))
