"""Running the ops that give a tensor another shape or type."""

from __future__ import annotations

from math import prod

from memrefkit.dialects import tensor
from memrefkit.dialects.tensor.base import tensor_type
from memrefkit.dialects.tensor.reshapes import TensorViewOp
from memrefkit.ir.interfaces.transforms import Factors
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Fault
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.interfaces.quantities import sequence
from memrefkit.runtime.interpreter.values import arrays, numbers
from memrefkit.runtime.interpreter.values.numbers import Ints
from memrefkit.runtime.interpreter.values.quota import check_byte_count, check_sizes
from memrefkit.runtime.interpreter.values.tensors import Tensor, check_shape


@runs(TensorViewOp, alone=True)
def _reshape(compiler: Compiler, op: TensorViewOp) -> None:
    transform, type = op.transform(), tensor_type(op.result)
    is_cast = isinstance(op, tensor.CastOp)

    def reshape(source: Tensor, *lists: Ints) -> Tensor:
        check_sizes(sizes := transform.result_sizes(source.shape, *lists))
        check_shape(sizes, type, "casts" if is_cast else "reshapes to", is_cast)
        for one in transform.conditions(source.shape, *lists):
            if isinstance(one, Factors) and one.dim is not None and prod(one.parts) != one.size:
                message = (
                    f"splits dim {one.dim} of size {one.size} into the sizes {list(one.parts)}"
                )
                raise Fault("shape-mismatch", message)
        if prod(sizes) != prod(source.shape):
            message = f"reshapes a tensor of sizes {list(source.shape)} to the sizes {list(sizes)}"
            raise Fault("shape-mismatch", message)
        check_byte_count(sizes, 1)
        return source if is_cast else source.rearranged(lambda array: array.reshape(sizes))

    lists = [sequence(compiler, entries) for entries in transform.lists]
    compiler.apply(op, reshape, compiler.name(op.source), *lists)


@runs(tensor.BitcastOp, alone=True)
def _bitcast(compiler: Compiler, op: tensor.BitcastOp) -> None:
    before, type = tensor_type(op.source).element_type, tensor_type(op.result)
    encode, decode = numbers.encoder(before), numbers.decoder(type.element_type)
    dtype = arrays.element_dtype(type.element_type)
    fills_bytes = getattr(before, "width", 0) == 8 * dtype.itemsize

    def bitcast(source: Tensor) -> Tensor:
        check_shape(source.shape, type, "casts", is_cast=True)
        values, unwritten = source.arrays()
        if fills_bytes:
            return Tensor(values.view(dtype), unwritten)
        scalars = [decode(encode(one)) for one in arrays.scalars_of(values, before)]
        return Tensor(arrays.array_of(scalars, type.element_type).reshape(source.shape), unwritten)

    compiler.apply(op, bitcast, compiler.name(op.source))
