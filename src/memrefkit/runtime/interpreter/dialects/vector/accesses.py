"""Running the vector ops that access a memref or a tensor."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import prod
from typing import Any

import numpy as np

from memrefkit.dialects.vector import MaskOp, TransferReadOp
from memrefkit.dialects.vector.accesses import IndexedAccessOp, MaskedAccessOp
from memrefkit.dialects.vector.base import vector_type
from memrefkit.dialects.vector.transfers import TransferOp
from memrefkit.ir.builtin.types import I1, INDEX, VectorType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.effects import Access, Elements
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.dialects.vector.blocks import Block, may_spill
from memrefkit.runtime.interpreter.dialects.vector.scalars import lanes_of, shape_of, written
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.operators.array import array_function, lanes_function
from memrefkit.runtime.interpreter.operators.scalar import TypedOperator
from memrefkit.runtime.interpreter.python_code import tuple_of
from memrefkit.runtime.interpreter.values.arrays import Lanes
from memrefkit.runtime.interpreter.values.memrefs import MemRef
from memrefkit.runtime.interpreter.values.numbers import lane_type


def _declared(op: Operation) -> tuple[Access, Elements]:
    (effect,) = op.effects()
    if not (isinstance(effect, Access) and isinstance(effect.elements, Elements)):
        raise Unsupported("its vector and its source have elements of different widths")
    return effect, effect.elements


def _lanes_on(compiler: Compiler, masks: Sequence[Value]) -> str:
    return " & ".join([compiler.code.call(written, compiler.name(one)) for one in masks]) or "None"


def _access(compiler: Compiler, op: Any, block: Block, others: Value | None, *rest: str) -> None:
    """A read has `others` for the lanes that it leaves out. The `rest` say which those are."""
    on, *offsets = rest
    place = compiler.name(op.base), tuple_of(compiler.names(op.indices))
    if others is not None:
        compiler.apply(op, block.read, *place, on, lanes_of(compiler, others), *offsets)
    else:
        compiler.apply(op, block.write, *place, compiler.name(op.vector), on, *offsets)


def _in_vector_order(compiler: Compiler, op: TransferOp) -> Callable[[Array], Array] | None:
    """From a mask, whose dims are in the order of memory. None if it is the same."""
    along, shape = [dim for dim in op.base_dims if dim is not None], shape_of(compiler, op.vector)
    if along == sorted(along) and len(along) == len(shape) > 0:
        return None
    mask_shape = compiler.sized(op.mask_type()).shape
    lanes = np.arange(prod(mask_shape)).reshape(mask_shape)
    moved = lanes.transpose([sorted(along).index(dim) for dim in along] or [0])
    kept = [1 if dim is None else size for dim, size in zip(op.base_dims, shape, strict=False)]
    table = np.broadcast_to(moved.reshape(kept), shape[: len(kept)])
    return lambda mask: np.asarray(mask.take(table))


@runs(TransferOp, alone=True)
def _transfer(compiler: Compiler, op: TransferOp) -> None:
    elements = _declared(op)[1]
    on = _lanes_on(compiler, elements.masks)
    if elements.masks and (reorder := _in_vector_order(compiler, op)):
        on = compiler.code.call(reorder, on)
    block = Block(compiler, op.base.type, vector_type(op.vector), op.base_dims, elements.clipped)
    _access(compiler, op, block, op.padding if isinstance(op, TransferReadOp) else None, on)


@runs(MaskedAccessOp, alone=True)
def _masked_access(compiler: Compiler, op: MaskedAccessOp) -> None:
    code, (effect, elements), vector = compiler.code, _declared(op), vector_type(op.vector)
    if not _has_lanes_of(op.mask, vector):
        raise Unsupported("its mask has another shape than its vector")
    if isinstance(op, IndexedAccessOp) and not _has_lanes_of(op.offsets, vector):
        raise Unsupported("its offsets have another shape than its vector")
    if not op.indices:
        raise Unsupported("there is no dim for its lanes")
    on, offsets = code.named(_lanes_on(compiler, elements.masks)), []
    if isinstance(op, IndexedAccessOp):
        widen = array_function(TypedOperator("casts", (lane_type(op.offsets.type),), (INDEX,)))
        offsets = [code.call(partial(_offsets, widen), compiler.name(op.offsets), on)]
    elif op.is_packed:
        offsets = [code.call(_lanes_before, on)]
    if effect.alignment and not isinstance(op, IndexedAccessOp):
        check = partial(_check_alignment, effect.alignment)
        code.line(
            code.call(check, compiler.name(op.base), tuple_of(compiler.names(op.indices)), on)
        )
    if offsets:
        spills = not op.is_packed or may_spill(effect)
        block = Block(compiler, op.base.type, vector, [None] * vector.rank, spills=spills)
    else:
        block = Block.along_last_dims(compiler, effect, op.vector)
    _access(compiler, op, block, None if op.is_write else op.operands[-1], on, *offsets)


def _has_lanes_of(value: Value, vector: VectorType) -> bool:
    type = vector_type(value)
    return (type.shape, type.scalable) == (vector.shape, vector.scalable)


def _offsets(widen: Callable[[Array], Array], offsets: Lanes, on: Array) -> Array:
    values, unwritten = offsets
    return widen(written((values, None if unwritten is None else unwritten & on)))


def _lanes_before(on: Array) -> Array:
    return on.cumsum().reshape(on.shape) - 1


def _check_alignment(alignment: int, memref: MemRef, indices: Sequence[int], on: Array) -> None:
    if on.any():
        position = memref.layout.address(indices)
        memref.window.check_alignment(alignment, position, f"element {list(indices)}")


@runs(MaskOp)
def _passthru(compiler: Compiler, op: MaskOp) -> None:
    """The op in the region has heeded the mask."""
    if op.passthru is None or op.masked is None:
        return
    code, result = compiler.code, op.results[0]
    on = _lanes_on(compiler, [op.mask])
    if isinstance(op.masked, TransferOp) and (reorder := _in_vector_order(compiler, op.masked)):
        on = code.call(reorder, on)
    element = lane_type(result.type)
    select = lanes_function(TypedOperator("select", (I1, element, element), (element,)))
    compiler.apply(op, select, f"({on}, None)", *compiler.names([result, op.passthru]))
