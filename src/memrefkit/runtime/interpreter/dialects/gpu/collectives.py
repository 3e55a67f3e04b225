"""Running the ops at which threads meet."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial

from memrefkit.dialects import gpu
from memrefkit.dialects.gpu.collectives import SHUFFLE_MODE, ReductionOp
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.device import Values, meet
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.interfaces.elementwise import accumulate
from memrefkit.runtime.interpreter.python_code import tuple_of

#: The lane that a lane reads from, given the op's offset.
_SHUFFLES: dict[str, Callable[[int, int], int]] = {
    "xor": operator.xor,
    "up": operator.sub,
    "down": operator.add,
    "idx": lambda lane, offset: offset,
}


def _clusters(size: int, stride: int, values: Values) -> list[list[int]]:
    clusters: dict[tuple[int, int], list[int]] = {}
    for place in values:
        clusters.setdefault((place // (size * stride), place % stride), []).append(place)
    return list(clusters.values())


def _gather(size: int, stride: int, values: Values) -> Values:
    """The first of each cluster gets the values of the rest."""
    answers: Values = dict.fromkeys(values, ())
    for first, *rest in _clusters(size, stride, values):
        answers[first] = [values[place] for place in rest]
    return answers


def _spread(size: int, stride: int, values: Values) -> Values:
    return {place: values[one[0]] for one in _clusters(size, stride, values) for place in one}


@runs(ReductionOp, alone=True)
def _reduce(compiler: Compiler, op: ReductionOp) -> None:
    code, total, is_of_block = compiler.code, compiler.name(op.result), bool(op.regions)
    shape = 2**32, 1
    if isinstance(op, gpu.SubgroupReduceOp) and op.cluster_size is not None:
        shape = op.cluster_size.value % 2**32, op.cluster_stride.value % 2**32
    compiler.define(op.result, compiler.name(op.value))
    others = code.named(meet(compiler, op, partial(_gather, *shape), total, is_of_block))
    with compiler.loop(f"for {(other := code.new_name())} in {others}"):
        accumulate(compiler, op.operator or op.regions[0], op.result, other)
    compiler.define(op.result, meet(compiler, op, partial(_spread, *shape), total, is_of_block))


def _exchange(source_of: Callable[[int, int], int], values: Values) -> Values:
    """Where the result is poison, a lane keeps its own value."""
    answers = {}
    for lane, (own, offset, width) in values.items():
        source = source_of(lane, offset)
        is_valid = lane < width and 0 <= source < width
        answers[lane] = values[source][0] if is_valid and source in values else own, -is_valid
    return answers


@runs(gpu.ShuffleOp, alone=True)
def _shuffle(compiler: Compiler, op: gpu.ShuffleOp) -> None:
    answer = partial(_exchange, _SHUFFLES[SHUFFLE_MODE.word(op.mode)])
    waiting = meet(compiler, op, answer, tuple_of(compiler.names(op.operands)))
    compiler.code.assign(compiler.names(op.results), [waiting])


@runs(gpu.RotateOp, alone=True)
def _rotate(compiler: Compiler, op: gpu.RotateOp) -> None:
    width = op.width.value % 2**32
    answer = partial(_exchange, lambda lane, offset: (lane + offset) % width)
    given = tuple_of([compiler.name(op.value), str(op.distance.value), str(width)])
    compiler.code.assign(compiler.names(op.results), [meet(compiler, op, answer, given)])


def _broadcast(values: Values) -> Values:
    first = next(iter(values))
    return {
        lane: values.get(first if source is None else source, (own,))[0]
        for lane, (own, source) in values.items()
    }


@runs(gpu.SubgroupBroadcastOp, alone=True)
def _subgroup_broadcast(compiler: Compiler, op: gpu.SubgroupBroadcastOp) -> None:
    given = tuple_of([compiler.name(op.src), compiler.name(op.lane) if op.lane else "None"])
    compiler.define(op.result, meet(compiler, op, _broadcast, given))
