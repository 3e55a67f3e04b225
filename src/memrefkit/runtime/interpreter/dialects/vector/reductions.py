"""Running the ops that combine lanes: reductions, contractions, outer products and scans."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from memrefkit.dialects.vector import ScanOp
from memrefkit.ir.builtin.types import FloatType
from memrefkit.ir.interfaces.lanes import Contraction, Factor
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.dialects.vector.scalars import (
    define_from_lanes,
    lanes_of,
    shape_of,
    written,
)
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.operators.array import array_function, folded, lanes_function
from memrefkit.runtime.interpreter.operators.scalar import TypedOperator, neutral
from memrefkit.runtime.interpreter.operators.scalar_floats import Function
from memrefkit.runtime.interpreter.values.arrays import Lanes, either, scalar_array
from memrefkit.runtime.interpreter.values.numbers import lane_type
from memrefkit.runtime.interpreter.values.quota import check_byte_count


@runs(Contraction)
def _contraction(compiler: Compiler, op: Contraction) -> None:
    mask, start, *factors = [
        "None" if one is None else lanes_of(compiler, one)
        for one in (op.enclosing_mask, op.accumulator, *[one.value for one in op.factors()])
    ]
    result = compiler.code.call(_Contraction(compiler, op).compute, mask, start, *factors)
    define_from_lanes(compiler, op.results[0], result)


def _converter(source: Any, target: Any) -> Function | None:
    if source == target:
        return None
    if isinstance(source, FloatType) != isinstance(target, FloatType):
        raise Unsupported(f"it does not say how '{source}' becomes '{target}'")
    cast: Any = "castf" if isinstance(source, FloatType) else "casts"
    return array_function(TypedOperator(cast, (source,), (target,)))


def _check_scalable_loops(vectors: Sequence[Factor]) -> None:
    scalable, fixed = set[int](), set[int]()
    for value, loops in vectors:
        for dim, loop in enumerate(loops):
            (scalable if dim in getattr(value.type, "scalable", ()) else fixed).add(loop)
    if scalable & fixed:
        raise Unsupported("one of its loops runs along a scalable dim and a fixed one")


class _Contraction:
    """Works on arrays with a dim for each loop: first those that it reduces, then the result's."""

    def __init__(self, compiler: Compiler, op: Contraction) -> None:
        factors, kept = op.factors(), list(op.result_loops())
        _check_scalable_loops([*factors, Factor(op.results[0], kept)])
        sizes = {
            loop: size
            for value, loops in factors
            for loop, size in zip(loops, shape_of(compiler, value), strict=True)
        }
        self._order = order = [*sorted({*sizes} - {*kept}), *kept]
        self._sizes = tuple([sizes[loop] for loop in order])
        self._result_shape = self._sizes[len(order) - len(kept) :]
        self._count = prod(self._sizes) // prod(self._result_shape)
        self._type = type = lane_type(op.results[0].type)
        check_byte_count(self._sizes, 8)
        self._layouts = [
            (
                sorted(range(len(loops)), key=lambda dim: order.index(loops[dim])),
                [sizes[loop] if loop in loops else 1 for loop in order],
                _converter(lane_type(value.type), type),
            )
            for value, loops in factors
        ]
        self._combiner = op.combiner
        multiply = "mulf" if isinstance(type, FloatType) else "muli"
        self._multiply = lanes_function(TypedOperator.on(multiply, type))
        self._start = scalar_array(neutral(op.combiner, type), type)
        # Unlike 0, this changes no sum, not even one that is -0.
        self._nothing = scalar_array(-0.0, type) if op.combiner == "addf" else self._start
        #: As in compiled code, an outer product is added to its accumulator with one rounding.
        self._fuse = None
        if op.combiner == "addf" and op.accumulator and factors[1:] and order == kept:
            self._fuse = lanes_function(TypedOperator.on("fma", type, 3))

    def _spread(self, factors: Sequence[Lanes]) -> list[Lanes]:
        spread = []
        for (values, unwritten), (dims, shape, convert) in zip(factors, self._layouts, strict=True):
            values = values.transpose(dims).reshape(shape)
            unwritten = None if unwritten is None else unwritten.transpose(dims).reshape(shape)
            spread.append((convert(values) if convert else values, unwritten))
        return spread

    def compute(self, mask: Lanes | None, start: Lanes | None, *factors: Lanes) -> Lanes:
        spread = self._spread(factors)
        if self._fuse and mask is None:
            fused: Lanes = self._fuse(*spread, start)
            return fused
        values, unwritten = self._multiply(*spread) if spread[1:] else spread[0]
        if mask is not None:
            on = written(mask).transpose(self._order)
            values = np.where(on, values, self._nothing)
            unwritten = None if unwritten is None else unwritten & on
        shape = self._count, *self._result_shape
        terms = np.empty((1 + self._count, *self._result_shape), values.dtype)
        terms[0], terms[1:] = self._start if start is None else start[0], values.reshape(shape)
        if unwritten is not None:
            unwritten = np.asarray(unwritten.reshape(shape).any(axis=0))
        return folded(self._combiner, self._type, terms), either(unwritten, start and start[1])


@runs(ScanOp)
def _scan(compiler: Compiler, op: ScanOp) -> None:
    combine = array_function(TypedOperator.on(op.combiner, lane_type(op.source.type)))
    dim, is_inclusive = op.reduction_dim.value, bool(op.inclusive.value)

    def running(function: Function, source: Array, first: Array) -> tuple[Array, Array]:
        rows = [*np.moveaxis(source, dim, 0)[:, None]]
        totals, *rest = [[rows[0]], *rows[1:]] if is_inclusive else [[first[None]], *rows[:-1]]
        totals = list(totals)
        for row in rest:
            totals.append(function(totals[-1], row))
        return np.moveaxis(np.concatenate(totals), 0, dim), totals[-1][0, ...]

    def scan(source: Lanes, initial: Lanes) -> list[Lanes]:
        """As in compiled code, an inclusive scan does not use the initial value."""
        flags = [np.zeros(one.shape, bool) if f is None else f for one, f in (source, initial)]
        results = running(combine, source[0], np.asarray(initial[0]))
        unwritten = running(np.logical_or, flags[0], np.asarray(flags[1]))
        return list(zip(results, map(either, unwritten), strict=True))

    if lane_type(op.initial.type) != lane_type(op.source.type):
        raise Unsupported("its initial value has other elements than its source")
    compiler.apply(op, scan, *compiler.names(op.operands))
