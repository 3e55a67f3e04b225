"""Running the tensor dialect."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from math import prod
from typing import Any

import numpy as np

from memrefkit.dialects import tensor
from memrefkit.dialects.tensor.base import ranked_type, tensor_type
from memrefkit.dialects.tensor.creation import ElementRegionOp
from memrefkit.dialects.tensor.reshapes import TensorViewOp
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.transforms import Factors
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.interpreter import arrays, numbers
from memrefkit.runtime.interpreter.compiler import Compiler, runs
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.memory import check_byte_count, check_sizes
from memrefkit.runtime.interpreter.python_code import listed
from memrefkit.runtime.interpreter.quantities import sequence
from memrefkit.runtime.interpreter.tensors import Tensor, check_shape, empty_tensor, written_values

Ints = Sequence[int]


def _rearranged(source: Tensor, move: Callable[[Array], Array]) -> Tensor:
    values, unwritten = source.arrays()
    return Tensor(move(values), None if unwritten is None else move(unwritten))


# Making tensors


@runs(tensor.EmptyOp, alone=True)
def _empty(compiler: Compiler, op: tensor.EmptyOp) -> None:
    element = compiler.code.constant(op.result_type.element_type)
    compiler.apply(op, empty_tensor, sequence(compiler, op.sizes), element)


@runs(tensor.SplatOp, alone=True)
def _splat(compiler: Compiler, op: tensor.SplatOp) -> None:
    def splat(sizes: Ints, scalar: Any) -> Tensor:
        return Tensor(arrays.filled(sizes, arrays.scalar_array(scalar, op.value.type)))

    compiler.apply(op, splat, sequence(compiler, op.sizes), compiler.name(op.value))


def _from_scalars(scalars: Sequence[Any], sizes: Ints, element: Type) -> Tensor:
    return Tensor(arrays.array_of(scalars, element).reshape(sizes))


@runs(tensor.FromElementsOp, alone=True)
def _from_elements(compiler: Compiler, op: tensor.FromElementsOp) -> None:
    type, constant = op.result_type, compiler.code.constant
    scalars = listed(compiler.names(op.elements))
    compiler.apply(op, _from_scalars, scalars, constant(type.shape), constant(type.element_type))


def _yielded_at(compiler: Compiler, op: ElementRegionOp, points: str) -> str:
    """A list of what the region yields for each of the points."""
    code, region = compiler.code, op.regions[0]
    scalars, scalar = code.named("[]"), code.new_name()
    with compiler.loop(f"for {listed(compiler.names(region.blocks[0].arguments))} in {points}"):
        compiler.region(region, [scalar])
        code.line(f"{scalars}.append({scalar})")
    return scalars


@runs(tensor.GenerateOp, alone=True)
def _generate(compiler: Compiler, op: tensor.GenerateOp) -> None:
    def points(sizes: Ints) -> Any:
        check_byte_count(sizes, 64)  # for a number of Python's, and its place in the list
        return product(*map(range, sizes))

    code = compiler.code
    sizes = code.named(sequence(compiler, op.sizes))
    scalars = _yielded_at(compiler, op, code.call(points, sizes))
    compiler.apply(op, _from_scalars, scalars, sizes, code.constant(op.result_type.element_type))


# Elements


def _check_indices(source: Tensor, indices: Ints, verb: str) -> None:
    for dim, size in enumerate(source.shape):
        if not 0 <= indices[dim] < size:
            raise Fault(
                "out-of-bounds",
                f"{verb} element {list(indices)} of a tensor of sizes {list(source.shape)}: "
                f"index {indices[dim]} is out of bounds for dim {dim}",
            )


@runs(tensor.ExtractOp, alone=True)
def _extract(compiler: Compiler, op: tensor.ExtractOp) -> None:
    element = op.result.type

    def extract(source: Tensor, indices: Ints) -> Any:
        _check_indices(source, indices, "reads")
        value, unwritten = source.part(indices)
        if unwritten is not None:
            message = f"reads element {list(indices)}, which has never been written"
            raise Fault("uninitialized-read", message)
        return arrays.scalar_of(value, element)

    compiler.apply(op, extract, compiler.name(op.tensor), listed(compiler.names(op.indices)))


@runs(tensor.InsertOp, alone=True)
def _insert(compiler: Compiler, op: tensor.InsertOp) -> None:
    element = op.value.type

    def insert(scalar: Any, dest: Tensor, indices: Ints) -> Tensor:
        _check_indices(dest, indices, "writes")
        return dest.updated(indices, arrays.scalar_array(scalar, element))

    operands = compiler.names([op.value, op.dest])
    compiler.apply(op, insert, *operands, listed(compiler.names(op.indices)))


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
        return _rearranged(slices, lambda array: array.reshape(shape))

    _check_index_type(op)
    compiler.apply(op, gather, *compiler.names(op.operands))


@runs(tensor.ScatterOp, alone=True)
def _scatter(compiler: Compiler, op: tensor.ScatterOp) -> None:
    def scatter(source: Tensor, dest: Tensor, indices: Tensor) -> Tensor:
        key = _points_key(dest, indices, op.dims, "writes")
        _check_fits(source, _slices_shape(dest, indices, op.dims, len(source.shape)))
        points = indices.arrays()[0].reshape(-1, len(op.dims))
        if len(np.unique(points, axis=0)) < len(points):
            raise Fault("undefined-behavior", "has the same indices twice, although `unique`")
        shape = np.broadcast_shapes(*[one.shape for one in key])
        return dest.updated(key, *_rearranged(source, lambda array: array.reshape(shape)).arrays())

    _check_index_type(op)
    if op.result.type != op.dest.type:
        raise Unsupported("its result and its destination differ in type")
    compiler.apply(op, scatter, *compiler.names(op.operands))


# Windows


def _window_key(shape: Ints, offsets: Ints, sizes: Ints, steps: Ints) -> tuple[Any, ...]:
    """The NumPy index of a window that is not empty."""
    key, has_zero_step = [], False
    for dim, extent in enumerate(shape):
        first, size = offsets[dim], sizes[dim]
        step = steps[dim] if size > 1 else 1
        last = first + (size - 1) * step
        if not (0 <= first < extent and 0 <= last < extent):
            raise Fault(
                "out-of-bounds",
                f"takes the indices {first} to {last} of dim {dim}, which is out of bounds for a "
                f"tensor of sizes {list(shape)}",
            )
        key.append(slice(first, last + 1 if step > 0 else last - 1 if last else None, step))
        has_zero_step |= not step
    if has_zero_step:
        check_byte_count(sizes, 16)
        return np.ix_(
            *[one.start + one.step * np.arange(n) for one, n in zip(key, sizes, strict=True)]
        )
    return tuple(key)


def _without(sizes: Ints, dropped: Ints) -> Ints:
    return tuple([n for dim, n in enumerate(sizes) if dim not in dropped]) if dropped else sizes


def _lists(compiler: Compiler, op: tensor.WindowOp) -> list[str]:
    return [sequence(compiler, entries) for entries in op.mixed_lists]


@runs(tensor.ExtractSliceOp, alone=True)
def _extract_slice(compiler: Compiler, op: tensor.ExtractSliceOp) -> None:
    dropped, element = op.dropped_dims, op.result_type.element_type

    def extract(source: Tensor, offsets: Ints, sizes: Ints, steps: Ints) -> Tensor:
        if sizes and min(sizes) <= 0:
            return empty_tensor(_without(sizes, dropped), element)
        part = Tensor(*source.part(_window_key(source.shape, offsets, sizes, steps)))
        return _rearranged(part, lambda array: array.squeeze(dropped)) if dropped else part

    compiler.apply(op, extract, compiler.name(op.source), *_lists(compiler, op))


def _check_fits(source: Tensor, sizes: Ints) -> None:
    if source.shape != tuple(sizes):
        message = f"puts a tensor of sizes {list(source.shape)} into a slice of sizes {list(sizes)}"
        raise Fault("shape-mismatch", message)


@runs(tensor.InsertingOp, alone=True)
def _insert_slice(compiler: Compiler, op: tensor.InsertingOp) -> None:
    """In a parallel loop, the shared tensor's own variable gets the update."""
    dropped = op.dropped_dims
    races = None if op.results or compiler.mode == "serial" else compiler.program.races

    def insert(source: Tensor, dest: Tensor, offsets: Ints, sizes: Ints, steps: Ints) -> Tensor:
        _check_fits(source, _without(sizes, dropped))
        if 0 in sizes:
            return dest
        if dropped:
            source = _rearranged(source, lambda array: array.reshape(sizes))
        key = _window_key(dest.shape, offsets, sizes, steps)
        if races is not None:
            races.site = races.site_of(op)
            races.write_tile(op.dest, dest.shape, dest.part(key)[0], source.arrays()[0], key)
        return dest.updated(key, *source.arrays())

    call = compiler.code.call(insert, *compiler.names([op.source, op.dest]), *_lists(compiler, op))
    compiler.define(op.results[0] if op.results else op.dest, call)


def _padded_sizes(source: Tensor, low: Ints, high: Ints) -> list[int]:
    if min([0, *low, *high]) < 0:
        message = f"has the padding {list(low)} and {list(high)}, but none may be negative"
        raise Fault("out-of-bounds", message)
    sizes = list(map(sum, zip(low, source.shape, high, strict=True)))
    check_byte_count(sizes, 16)
    return sizes


def _inner_key(source: Tensor, low: Ints) -> tuple[slice, ...]:
    return tuple([slice(start, start + n) for start, n in zip(low, source.shape, strict=True)])


def _border(source: Tensor, low: Ints, high: Ints) -> Array:
    is_border = np.ones(_padded_sizes(source, low, high), bool)
    is_border[_inner_key(source, low)] = False
    return is_border


@runs(tensor.PadOp, alone=True)
def _pad(compiler: Compiler, op: tensor.PadOp) -> None:
    type, body = op.result_type, op.region.blocks[0]
    if type.element_type != ranked_type(op.source).element_type:
        raise Unsupported("its source and its result differ in element type")
    is_uniform = not any(index.is_used for index in body.arguments) and all(
        one.is_pure for one in body
    )

    def points(source: Tensor, low: Ints, high: Ints) -> Any:
        if is_uniform:
            return [low] if any(low) or any(high) else []
        return np.argwhere(_border(source, low, high)).tolist()

    def pad(source: Tensor, low: Ints, high: Ints, scalars: Sequence[Any]) -> Tensor:
        check_shape(sizes := _padded_sizes(source, low, high), type, "pads to")
        if not scalars:
            return (
                source if source.shape == tuple(sizes) else empty_tensor(sizes, type.element_type)
            )
        padding = arrays.array_of(scalars, type.element_type)
        values = arrays.filled(sizes, padding[:1].reshape(()))
        if not is_uniform:
            values = values.copy()
            values[_border(source, low, high)] = padding
        return Tensor(values).updated(_inner_key(source, low), *source.arrays())

    arguments = compiler.name(op.source), sequence(compiler, op.low), sequence(compiler, op.high)
    scalars = _yielded_at(compiler, op, compiler.code.call(points, *arguments))
    compiler.apply(op, pad, *arguments, scalars)


@runs(tensor.ConcatOp, alone=True)
def _concat(compiler: Compiler, op: tensor.ConcatOp) -> None:
    dim = op.dim

    def concat(*inputs: Tensor) -> Tensor:
        for one in inputs:
            if _without(one.shape, [dim]) != _without(inputs[0].shape, [dim]):
                sizes = f"{list(inputs[0].shape)} and {list(one.shape)}"
                raise Fault("shape-mismatch", f"joins the sizes {sizes} along dim {dim}")
        parts = [one.arrays() for one in inputs]
        values = np.concatenate([values for values, _ in parts], dim)
        check_shape(values.shape, op.result_type, "makes")
        if all(unwritten is None for _, unwritten in parts):
            return Tensor(values)
        masks = [np.zeros(v.shape, bool) if mask is None else mask for v, mask in parts]
        return Tensor(values, np.concatenate(masks, dim))

    compiler.apply(op, concat, *compiler.names(op.inputs))


# Other shapes and types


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
        return source if is_cast else _rearranged(source, lambda array: array.reshape(sizes))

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
