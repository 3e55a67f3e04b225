"""Running the ops that take a slice of a tensor, or put tensors together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from memrefkit.dialects import tensor
from memrefkit.dialects.tensor.base import ranked_type
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.dialects.tensor.creation import yielded_at
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.interfaces.quantities import sequence
from memrefkit.runtime.interpreter.values import arrays
from memrefkit.runtime.interpreter.values.numbers import Ints
from memrefkit.runtime.interpreter.values.quota import check_byte_count
from memrefkit.runtime.interpreter.values.tensors import Tensor, check_shape, empty_tensor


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
    dropped = op.dropped_dims

    def extract(source: Tensor, offsets: Ints, sizes: Ints, steps: Ints) -> Tensor:
        if sizes and min(sizes) <= 0:
            return empty_tensor(_without(sizes, dropped), op.result_type)
        part = Tensor(*source.part(_window_key(source.shape, offsets, sizes, steps)))
        return part.rearranged(lambda array: array.squeeze(dropped)) if dropped else part

    compiler.apply(op, extract, compiler.name(op.source), *_lists(compiler, op))


def check_fits(source: Tensor, sizes: Ints) -> None:
    if source.shape != tuple(sizes):
        message = f"puts a tensor of sizes {list(source.shape)} into a slice of sizes {list(sizes)}"
        raise Fault("shape-mismatch", message)


@runs(tensor.InsertingOp, alone=True)
def _insert_slice(compiler: Compiler, op: tensor.InsertingOp) -> None:
    """In a parallel loop, the shared tensor's own variable gets the update."""
    dropped = op.dropped_dims
    races = None if op.results or compiler.mode == "serial" else compiler.program.races

    def insert(source: Tensor, dest: Tensor, offsets: Ints, sizes: Ints, steps: Ints) -> Tensor:
        check_fits(source, _without(sizes, dropped))
        if 0 in sizes:
            return dest
        if dropped:
            source = source.rearranged(lambda array: array.reshape(sizes))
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
            return source if source.shape == tuple(sizes) else empty_tensor(sizes, type)
        padding = arrays.array_of(scalars, type.element_type)
        values = arrays.filled(sizes, padding[:1].reshape(()))
        if not is_uniform:
            values = values.copy()
            values[_border(source, low, high)] = padding
        return Tensor(values).updated(_inner_key(source, low), *source.arrays())

    arguments = compiler.name(op.source), sequence(compiler, op.low), sequence(compiler, op.high)
    scalars = yielded_at(compiler, op, compiler.code.call(points, *arguments))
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
        check_byte_count([sum(values.nbytes for values, _ in parts)], 1)
        values = np.concatenate([values for values, _ in parts], dim)
        check_shape(values.shape, op.result_type, "makes")
        if all(unwritten is None for _, unwritten in parts):
            return Tensor(values)
        masks = [np.zeros(v.shape, bool) if mask is None else mask for v, mask in parts]
        return Tensor(values, np.concatenate(masks, dim))

    compiler.apply(op, concat, *compiler.names(op.inputs))
