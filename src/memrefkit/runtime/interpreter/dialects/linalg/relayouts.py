"""Running `linalg.pack` and `linalg.unpack`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from memrefkit.dialects import linalg
from memrefkit.dialects.linalg.indexing import element_of
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.structured.handler import write_size_checks
from memrefkit.runtime.interpreter.values.arrays import either, scalar_array
from memrefkit.runtime.interpreter.values.tensors import Tensor


def _tile_order(op: linalg.RelayoutOp) -> list[int]:
    """Which dim of the packed tensor is next, if each count of tiles is followed by its tile."""
    outer, order = list(op.outer_order), []
    for dim in range(len(outer)):
        order.append(outer.index(dim))
        if dim in op.tiled_dims:
            order.append(len(outer) + op.tiled_dims.index(dim))
    return order


def _padded_shape(op: linalg.RelayoutOp, packed: Sequence[int]) -> list[int]:
    rank = len(op.outer_order)
    tiles = dict(zip(op.tiled_dims, packed[rank:], strict=True))
    counts = dict(zip(op.outer_order, packed, strict=False))
    return [counts[dim] * tiles.get(dim, 1) for dim in range(rank)]


def _check_relayout(compiler: Compiler, op: linalg.RelayoutOp) -> None:
    if element_of(op.source.type) != element_of(op.dest.type):
        raise Unsupported("the element types of its source and its result differ")
    write_size_checks(compiler, op)


@runs(linalg.PackOp, alone=True)
def _pack(compiler: Compiler, op: linalg.PackOp) -> None:
    order, element = _tile_order(op), element_of(op.source.type)

    def packed(array: Array, shape: Sequence[int], padding: Any) -> Array:
        padded = np.empty(_padded_shape(op, shape), array.dtype)
        if padding is not None:
            padded[...] = padding
        padded[tuple(map(slice, array.shape))] = array
        return padded.reshape([shape[dim] for dim in order]).transpose(np.argsort(order))

    def pack(source: Tensor, dest: Tensor, *padding: Any) -> Tensor:
        values, unwritten = source.arrays()
        return Tensor(
            packed(values, dest.shape, scalar_array(padding[0], element) if padding else None),
            None if unwritten is None else packed(unwritten, dest.shape, False),
        )

    _check_relayout(compiler, op)
    operands = op.operands[: 2 if op.padding_value is None else 3]
    compiler.apply(op, pack, *compiler.names(operands))


@runs(linalg.UnPackOp, alone=True)
def _unpack(compiler: Compiler, op: linalg.UnPackOp) -> None:
    order = _tile_order(op)

    def plain(array: Array, shape: Sequence[int]) -> Array:
        padded = array.transpose(order).reshape(_padded_shape(op, array.shape))
        return np.asarray(padded[tuple(map(slice, shape))])

    def unpack(source: Tensor, dest: Tensor) -> Tensor:
        values, unwritten = source.rearranged(lambda array: plain(array, dest.shape)).arrays()
        return Tensor(values, either(unwritten))

    _check_relayout(compiler, op)
    compiler.apply(op, unpack, *compiler.names(op.operands[:2]))
