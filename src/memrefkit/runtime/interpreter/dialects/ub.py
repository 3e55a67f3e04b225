"""Running `ub.poison`."""

from __future__ import annotations

from memrefkit.dialects import ub
from memrefkit.ir.builtin.types import FloatType, IndexType, IntegerType, TensorType, VectorType
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.values import numbers
from memrefkit.runtime.interpreter.values.tensors import empty_tensor


@runs(ub.PoisonOp, alone=True)
def _poison(compiler: Compiler, op: ub.PoisonOp) -> None:
    """A number cannot be unwritten, so it is 0."""
    type = compiler.sized(op.result.type)
    if isinstance(type, FloatType | IntegerType | IndexType):
        compiler.define_constant(op.result, numbers.decoder(type)(0))
    elif isinstance(type, TensorType) and type.has_static_shape:
        sizes = [size for size in type.shape if isinstance(size, int)]
        compiler.define_constant(op.result, empty_tensor(sizes, type))
    elif isinstance(type, VectorType):
        compiler.define_constant(op.result, empty_tensor(type.shape, type).arrays())
    else:
        raise Unsupported(f"there is no poison of type '{type}'")
