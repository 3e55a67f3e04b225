"""Running the ops that give a token."""

from __future__ import annotations

from functools import partial

from memrefkit.dialects import gpu
from memrefkit.dialects.gpu.asynchronous import AsyncOp
from memrefkit.dialects.memref.base import ranked_type
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.values.arrays import scalar_array, write_array


@runs(AsyncOp)
def define_token(compiler: Compiler, op: AsyncOp) -> None:
    """Each op is done at once, which is one of the orders that tokens allow."""
    for result in op.results[-1:]:
        if result.type == gpu.ASYNC_TOKEN:
            compiler.define_constant(result, None)


@runs(gpu.MemsetOp, alone=True)
def _fill(compiler: Compiler, op: gpu.MemsetOp) -> None:
    element = ranked_type(op.target).element_type
    if op.source.type != element:
        raise Unsupported("its value is no element of its memref")
    value = compiler.code.call(partial(scalar_array, element=element), compiler.name(op.source))
    compiler.code.line(compiler.code.call(write_array, compiler.name(op.target), value))
    define_token(compiler, op)
