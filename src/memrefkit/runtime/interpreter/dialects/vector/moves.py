"""Running the ops that only move lanes, or make them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from math import prod
from typing import Any

import numpy as np

from memrefkit.dialects.vector import BitCastOp
from memrefkit.dialects.vector.base import vector_type
from memrefkit.ir.core import Value
from memrefkit.ir.interfaces.lanes import LaneNumbers, LaneSource, PrefixMask, Rearrangement
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.dialects.vector.scalars import (
    define_from_lanes,
    lanes_of,
    shape_of,
)
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.interfaces.quantities import numbers
from memrefkit.runtime.interpreter.python_code import tuple_of
from memrefkit.runtime.interpreter.values.arrays import Lanes, either
from memrefkit.runtime.interpreter.values.vector_bytes import VectorBytes

#: What the tables that one op keeps may hold together.
_MOST_CACHED_LANES = 2**16
#: No vector has as many lanes.
_FAR = 2**32


def _cached(function: Callable[..., Any], shape: Sequence[int]) -> Callable[..., Any]:
    return lru_cache(max(_MOST_CACHED_LANES // max(prod(shape), 256), 1))(function)


@runs(Rearrangement)
def _rearrange(compiler: Compiler, op: Rearrangement) -> None:
    symbols = tuple_of(compiler.names(op.lane_symbols))
    for position, result in enumerate(op.results):
        mover = _Mover(compiler, list(op.lane_sources(position)), result)
        operands = [lanes_of(compiler, one) for one in mover.starts or op.operands[:1]]
        move = mover.of_one if len(operands) == 1 else mover.of_several
        define_from_lanes(compiler, result, compiler.code.call(move, symbols, *operands))


class _Mover:
    """Takes each lane of a result from its place in the operands, laid end to end."""

    def __init__(self, compiler: Compiler, sources: Sequence[LaneSource], result: Value) -> None:
        self._sources, self._shape = sources, shape_of(compiler, result)
        self._shapes = {source.value: shape_of(compiler, source.value) for source in sources}
        self._vscale = compiler.program.options.vscale
        self.starts: dict[Any, int] = {}
        count = 0
        for source in sources:
            if self.starts.setdefault(source.value, count) == count:
                count += prod(self._shapes[source.value])
        self._table = _cached(self._places, self._shape)

    def _places(self, positions: tuple[int, ...]) -> tuple[Array, Array | None]:
        """Where each lane comes from, and which are poison."""
        lane: Any = np.indices(self._shape, sparse=True)
        symbols = self._vscale, *[max(-1, min(one, _FAR)) for one in positions]
        places = np.full(self._shape, -1)
        for source in reversed(self._sources):
            applies, is_inside, place = np.True_, np.True_, 0
            for test in source.where:
                applies = applies & (test.evaluate(lane, symbols) >= 0)
            for expression, size in zip(source.lane, self._shapes[source.value], strict=True):
                index = expression.evaluate(lane, symbols)
                is_inside, place = is_inside & (index >= 0) & (index < size), place * size + index
            found = np.where(is_inside, place + self.starts[source.value], -1)
            np.copyto(places, found, where=applies)
        return np.maximum(places, 0), either(places < 0)

    def of_one(self, positions: tuple[int, ...], operand: Lanes) -> Lanes:
        (places, poison), (values, unwritten) = self._table(positions), operand
        if unwritten is not None:
            poison = either(poison, unwritten.take(places))
        return values.take(places), poison

    def of_several(self, positions: tuple[int, ...], *operands: Lanes) -> Lanes:
        values, unwritten = np.concatenate([one for one, _ in operands], axis=None), None
        if any([flags is not None for _, flags in operands]):  # noqa: C419 - a list is faster
            parts = [
                np.zeros(one.size, bool) if flags is None else flags for one, flags in operands
            ]
            unwritten = np.concatenate(parts, axis=None)
        return self.of_one(positions, (values, unwritten))


@runs(PrefixMask)
def _prefix_mask(compiler: Compiler, op: PrefixMask) -> None:
    shape = shape_of(compiler, op.results[0])
    make = _cached(partial(_prefix, shape), shape)
    compiler.apply(op, make, *numbers(compiler, op.mask_bounds()))


def _prefix(shape: tuple[int, ...], *bounds: int) -> Lanes:
    mask = np.zeros(shape or (1,), bool)
    mask[tuple([slice(max(bound, 0)) for bound in bounds])] = True
    return mask.reshape(shape), None


@runs(LaneNumbers)
def _lane_numbers(compiler: Compiler, op: LaneNumbers) -> None:
    (count,) = shape_of(compiler, op.results[0])
    compiler.define_constant(op.results[0], (np.arange(count, dtype=np.int64), None))


@runs(BitCastOp)
def _bitcast(compiler: Compiler, op: BitCastOp) -> None:
    if vector_type(op.source).scalable != vector_type(op.result).scalable:
        raise Unsupported("its source and its result are scalable in different dims")
    source, result = (VectorBytes(compiler.sized(vector_type(v))) for v in (op.source, op.result))

    def bitcast(vector: Lanes) -> Lanes:
        values, unwritten = vector
        if unwritten is not None:
            unwritten = either(result.unwritten(source.marks(unwritten)))
        return result.lanes(source.raw(values)), unwritten

    compiler.apply(op, bitcast, compiler.name(op.source))
