"""Running the ops that read and write the elements of a tensor at given indices."""

from __future__ import annotations

from typing import Any

import numpy as np

from memrefkit.dialects import tensor
from memrefkit.dialects.tensor.base import ranked_type
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.dialects.tensor.slices import check_fits
from memrefkit.runtime.interpreter.faults import Fault, Unsupported, check_indices
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.python_code import tuple_of
from memrefkit.runtime.interpreter.values import arrays
from memrefkit.runtime.interpreter.values.numbers import Ints
from memrefkit.runtime.interpreter.values.tensors import Tensor, written_values


@runs(tensor.ExtractOp, alone=True)
def _extract(compiler: Compiler, op: tensor.ExtractOp) -> None:
    element = op.result.type

    def extract(source: Tensor, indices: Ints) -> Any:
        check_indices(indices, "tensor", source.shape, is_write=False)
        value, unwritten = source.part(indices)
        if unwritten is not None:
            message = f"reads element {list(indices)}, which has never been written"
            raise Fault("uninitialized-read", message)
        return arrays.scalar_of(value, element)

    compiler.apply(op, extract, compiler.name(op.tensor), tuple_of(compiler.names(op.indices)))


@runs(tensor.InsertOp, alone=True)
def _insert(compiler: Compiler, op: tensor.InsertOp) -> None:
    element = op.value.type

    def insert(scalar: Any, dest: Tensor, indices: Ints) -> Tensor:
        check_indices(indices, "tensor", dest.shape, is_write=True)
        return dest.updated(indices, arrays.scalar_array(scalar, element))

    operands = compiler.names([op.value, op.dest])
    compiler.apply(op, insert, *operands, tuple_of(compiler.names(op.indices)))


def _points_key(whole: Tensor, indices: Tensor, dims: Ints, verb: str) -> tuple[Array, ...]:
    """A NumPy index whose dims are those of the points, and then those that no point names."""
    points = written_values(indices)
    others = [dim for dim in range(len(whole.shape)) if dim not in dims]
    key = dict(zip(others, np.ix_(*[range(whole.shape[dim]) for dim in others]), strict=True))
    for position, dim in enumerate(dims):
        column = points[..., position].astype(np.int64)
        if (outside := (column < 0) | (column >= whole.shape[dim])).any():
            raise Fault(
                "out-of-bounds",
                f"{verb} a tensor of sizes {list(whole.shape)}: index {column[outside][0]} is "
                f"out of bounds for dim {dim}",
            )
        key[dim] = column.reshape(column.shape + (1,) * len(others))
    return tuple([key[dim] for dim in sorted(key)])


def _slices_shape(whole: Tensor, indices: Tensor, dims: Ints, rank: int) -> list[int]:
    """That of what is gathered or scattered, which has the `dims` only if its rank is full."""
    is_full = rank == len(indices.shape) - 1 + len(whole.shape)
    kept = [(dim, size) for dim, size in enumerate(whole.shape) if is_full or dim not in dims]
    return [*indices.shape[:-1], *(1 if dim in dims else size for dim, size in kept)]


def _check_index_type(op: tensor.GatherOp | tensor.ScatterOp) -> None:
    if arrays.element_dtype(element := ranked_type(op.indices).element_type).kind != "i":
        raise Unsupported(f"indices of type '{element}' are not supported")


@runs(tensor.GatherOp, alone=True)
def _gather(compiler: Compiler, op: tensor.GatherOp) -> None:
    def gather(source: Tensor, indices: Tensor) -> Tensor:
        shape = _slices_shape(source, indices, op.dims, op.result_type.rank)
        slices = Tensor(*source.part(_points_key(source, indices, op.dims, "reads")))
        return slices.rearranged(lambda array: array.reshape(shape))

    _check_index_type(op)
    compiler.apply(op, gather, *compiler.names(op.operands))


@runs(tensor.ScatterOp, alone=True)
def _scatter(compiler: Compiler, op: tensor.ScatterOp) -> None:
    def scatter(source: Tensor, dest: Tensor, indices: Tensor) -> Tensor:
        key = _points_key(dest, indices, op.dims, "writes")
        check_fits(source, _slices_shape(dest, indices, op.dims, len(source.shape)))
        points = indices.arrays()[0].reshape(-1, len(op.dims))
        if len(np.unique(points, axis=0)) < len(points):
            raise Fault("undefined-behavior", "has the same indices twice, although `unique`")
        shape = np.broadcast_shapes(*[one.shape for one in key])
        return dest.updated(key, *source.rearranged(lambda array: array.reshape(shape)).arrays())

    _check_index_type(op)
    if op.result.type != op.dest.type:
        raise Unsupported("its result and its destination differ in type")
    compiler.apply(op, scatter, *compiler.names(op.operands))
