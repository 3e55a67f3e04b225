"""Running the ops of the affine dialect."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from memrefkit.dialects import affine
from memrefkit.dialects.affine import Application
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.element import Type
from memrefkit.ir.types import INDEX, FloatType, IntegerType, VectorType
from memrefkit.layout.affine import AffineDim, AffineMap
from memrefkit.layout.affine_expr import ARITHMETIC
from memrefkit.layout.dynamic import INT64_MAX, INT64_MIN, wrap64
from memrefkit.layout.strided import Layout
from memrefkit.runtime.interpreter import accesses
from memrefkit.runtime.interpreter.compiler import Compiler, Frame, Reader, Step, runs
from memrefkit.runtime.interpreter.control import conditional, counting, points, sequential_loop
from memrefkit.runtime.interpreter.elementwise import combiner
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.numbers import wrapper

_Term = Callable[[Frame], int]


def _combine(kind: str, left: _Term, right: _Term) -> _Term:
    function = ARITHMETIC[kind]

    def compute(frame: Frame) -> int:
        value: int = function(left(frame), right(frame))
        return value if INT64_MIN <= value <= INT64_MAX else wrap64(value)

    def divide(frame: Frame) -> int:
        dividend, divisor = left(frame), right(frame)
        if divisor <= 0:
            message = f"computes {dividend} {kind} {divisor}, but a divisor must be positive"
            raise Fault("undefined-behavior", message)
        return int(function(dividend, divisor))

    return compute if kind in ("+", "*") else divide


def _results(compiler: Compiler, application: Application) -> Reader:
    map, operands = application
    dims = [result.position for result in map.results if isinstance(result, AffineDim)]
    if len(dims) == len(map.results):
        return compiler.reader(operands[dim] for dim in dims)

    def getter(value: Any) -> _Term:
        return itemgetter(compiler.slot(value))

    leaves = [getter(operand) for operand in operands]
    terms = [
        result.fold(leaves[: map.num_dims], leaves[map.num_dims :], getter, _combine)
        for result in map.results
    ]
    return lambda frame: [term(frame) for term in terms]


@runs("affine.apply", "affine.min", "affine.max")
def _apply(compiler: Compiler, op: affine.MapOp) -> Step:
    read, result = _results(compiler, op.application), compiler.slot(op.result)
    pick = max if isinstance(op, affine.MaxOp) else min

    def step(frame: Frame) -> None:
        frame[result] = pick(read(frame))

    return step


def _inner_sizes(op: Operation, basis: Sequence[int], count: int) -> Sequence[int]:
    """The sizes of all indices but the outermost, which has no limit."""
    sizes = basis[len(basis) - count + 1 :]
    if isinstance(op, affine.DelinearizeIndexOp) and min(sizes, default=1) <= 0:
        raise Fault("undefined-behavior", f"has a size that is not positive in {list(basis)}")
    return sizes


def _check_scalar_indices(op: Operation) -> None:
    if op.results and op.results[0].type != INDEX:
        raise Unsupported("vectors of indices are not supported")


@runs("affine.delinearize_index")
def _delinearize(compiler: Compiler, op: affine.DelinearizeIndexOp) -> Step:
    _check_scalar_indices(op)
    linear, basis = compiler.slot(op.linear_index), compiler.reader(op.basis)

    def split(frame: Frame) -> list[int]:
        rest, indices = frame[linear], []
        for size in reversed(_inner_sizes(op, basis(frame), len(op.results))):
            rest, index = divmod(rest, size)
            indices.append(index)
        return [rest, *reversed(indices)]

    return compiler.step(op, split)


@runs("affine.linearize_index")
def _linearize(compiler: Compiler, op: affine.LinearizeIndexOp) -> Step:
    def join(indices: Sequence[int], basis: Sequence[int]) -> int:
        sizes = (1, *_inner_sizes(op, basis, len(indices)))
        return wrap64(Layout.row_major(sizes).address(indices))

    _check_scalar_indices(op)
    return compiler.apply(op, join, op.multi_index, op.basis)


@runs("affine.for")
def _for(compiler: Compiler, op: affine.ForOp) -> Step:
    lower, upper = _results(compiler, op.lower_bound), _results(compiler, op.upper_bound)
    step = op.step
    return sequential_loop(
        compiler, op, lambda frame: counting(max(lower(frame)), min(upper(frame)), step)
    )


@runs("affine.if")
def _if(compiler: Compiler, op: affine.IfOp) -> Step:
    condition = op.condition
    map = AffineMap(condition.num_dims, condition.num_symbols, condition.constraints)
    read = _results(compiler, Application(map, op.operands))

    def holds(frame: Frame) -> bool:
        pairs = zip(read(frame), condition.is_equality, strict=True)
        return all(value == 0 if is_equality else value >= 0 for value, is_equality in pairs)

    return conditional(compiler, op, holds)


def _neutral(kind: str, type: Type) -> Any:
    """What a reduction gives for no values."""
    if isinstance(type, FloatType):
        numbers = {"mulf": 1.0, "maximumf": -math.inf, "minimumf": math.inf}
        return math.nan if kind.endswith("numf") else numbers.get(kind, 0.0)
    if not isinstance(type, IntegerType):
        raise Unsupported(f"reductions of '{type}' are not supported")
    half = 1 << type.width - 1
    return wrapper(type)(
        {"muli": 1, "andi": -1, "minu": -1, "maxs": -half, "mins": half - 1}.get(kind, 0)
    )


@runs("affine.parallel")
def _parallel(compiler: Compiler, op: affine.ParallelOp) -> Step:
    lower = [_results(compiler, bound) for bound in op.lower_bounds]
    upper = [_results(compiler, bound) for bound in op.upper_bounds]
    steps, run = op.steps, compiler.in_scope(op, compiler.region(op.region))
    types = [result.type for result in op.results]
    neutral = list(map(_neutral, op.reductions, types))
    combiners = list(map(combiner, op.reductions, types))

    def loop(frame: Frame) -> list[Any]:
        totals = neutral.copy()
        starts, ends = [max(read(frame)) for read in lower], [min(read(frame)) for read in upper]
        for point in points(starts, ends, steps):
            for number, value in enumerate(run(frame, point)):
                totals[number] = combiners[number](totals[number], value)
        return totals

    return compiler.step(op, loop)


@runs("affine.load")
def _load(compiler: Compiler, op: affine.LoadOp) -> Step:
    return accesses.load(compiler, op.memref, _results(compiler, op.subscripts), op.result)


@runs("affine.store")
def _store(compiler: Compiler, op: affine.StoreOp) -> Step:
    return accesses.store(compiler, op.memref, _results(compiler, op.subscripts), op.value)


def _lanes(compiler: Compiler, op: affine.Access, vector: Any) -> Reader:
    """The indices of each element of a vector, which spans the memref's last dims."""
    assert isinstance(vector, VectorType)
    outer = op.memref_type.rank - vector.rank
    if outer < 0:
        raise Unsupported("the vector has more dims than the memref")
    first, shape = _results(compiler, op.subscripts), (*[1] * outer, *vector.shape)

    def read(frame: Frame) -> list[tuple[int, ...]]:
        starts = first(frame)
        ends = [start + size for start, size in zip(starts, shape, strict=True)]
        return list(points(starts, ends, [1] * len(shape)))

    return read


@runs("affine.vector_load")
def _vector_load(compiler: Compiler, op: affine.VectorLoadOp) -> Step:
    memref, lanes = compiler.slot(op.memref), _lanes(compiler, op, op.result.type)
    return compiler.step(op, lambda frame: [tuple(map(frame[memref].load, lanes(frame)))])


@runs("affine.vector_store")
def _vector_store(compiler: Compiler, op: affine.VectorStoreOp) -> Step:
    memref, vector = compiler.slots([op.memref, op.value])
    lanes = _lanes(compiler, op, op.value.type)
    return lambda frame: list(map(frame[memref].store, lanes(frame), frame[vector]))


def _place(compiler: Compiler, place: affine.dma.Place) -> tuple[Value, Reader]:
    if len(place.subscripts.map.results) != getattr(place.memref.type, "rank", None):
        raise Unsupported("it does not have a subscript for each dim")
    return place.memref, _results(compiler, place.subscripts)


@runs("affine.dma_start")
def _dma_start(compiler: Compiler, op: affine.DmaStartOp) -> Step:
    source, target, tag = (_place(compiler, one) for one in (op.source, op.target, op.tag))
    return accesses.transfer(compiler, source, target, tag, [op.num_elements, *op.striding])


@runs("affine.dma_wait")
def _dma_wait(compiler: Compiler, op: affine.DmaWaitOp) -> Step:
    return accesses.check_tag(compiler, *_place(compiler, op.tag))


@runs("affine.prefetch")
def _nothing(compiler: Compiler, op: Operation) -> None:
    return None
