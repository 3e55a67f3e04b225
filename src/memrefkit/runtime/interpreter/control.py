"""Running the ops of cf and scf. Parallel loops run in row-major order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, cast

from memrefkit.dialects import cf, scf
from memrefkit.dialects.structured import Conditional, SequentialLoop
from memrefkit.ir.attributes import quote
from memrefkit.ir.core import Block
from memrefkit.runtime.interpreter.compiler import Compiler, Frame, Step, runs
from memrefkit.runtime.interpreter.faults import Fault
from memrefkit.runtime.interpreter.numbers import wrapper


def counting(lower: int, upper: int, step: int) -> range:
    if step <= 0:
        message = f"counts from {lower} to {upper} by the step {step}, which is not positive"
        raise Fault("undefined-behavior", message)
    return range(lower, upper, step)


def wrapping_count(lower: int, upper: int, step: int, end: int, modulus: int) -> Iterable[int]:
    """A counter that reaches `end` wraps around and goes on, as it does in compiled code."""

    def laps(lap: range) -> Iterator[int]:
        while lap:
            yield from lap
            following = lap[-1] + step
            lap = range(following - modulus if following >= end else following, upper, step)

    first = counting(lower, upper, step)
    return first if upper + step <= end else laps(first)


def points(
    lower: Iterable[int], upper: Iterable[int], steps: Iterable[int]
) -> Iterator[tuple[int, ...]]:
    """Unlike `itertools.product`, it does not first make a list of each range."""

    def extended(start: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        if len(start) == len(ranges):
            yield start
        else:
            for index in ranges[len(start)]:
                yield from extended((*start, index))

    ranges = list(map(counting, lower, upper, steps))
    return extended(()) if all(ranges) else iter(())


def sequential_loop(
    compiler: Compiler, op: SequentialLoop, indices: Callable[[Frame], Iterable[int]]
) -> Step:
    arguments, body, yielded = compiler.body(op.body)
    scoped = compiler.in_scope(op, lambda frame, values: body(frame))
    run = (lambda frame: scoped(frame, ())) if op in compiler.scopes else body
    variable, carried = arguments.start, slice(arguments.start + 1, arguments.stop)
    initial = compiler.reader(op.initial_values)

    def loop(frame: Frame) -> None:
        for index in indices(frame):
            frame[variable] = index
            run(frame)

    def carrying_loop(frame: Frame) -> Sequence[Any]:
        frame[carried] = initial(frame)
        for index in indices(frame):
            frame[variable] = index
            run(frame)
            frame[carried] = yielded(frame)
        return frame[carried]

    return compiler.step(op, carrying_loop) if op.results else loop


def conditional(compiler: Compiler, op: Conditional, holds: Callable[[Frame], object]) -> Step:
    then = compiler.region(op.then_region)
    otherwise = compiler.region(op.else_region) if op.else_block else lambda frame, values: ()
    return compiler.step(op, lambda frame: (then if holds(frame) else otherwise)(frame, ()))


@runs("scf.for")
def _for(compiler: Compiler, op: scf.ForOp) -> Step:
    bounds, type = compiler.reader(op.operands[:3]), cast("Any", op.step.type)
    wrap, modulus = wrapper(type), 1 << type.width

    def signed(frame: Frame) -> Iterable[int]:
        lower, upper, step = bounds(frame)
        return wrapping_count(lower, upper, step, modulus // 2, modulus)

    def unsigned(frame: Frame) -> Iterable[int]:
        lower, upper, step = (bound % modulus for bound in bounds(frame))
        return map(wrap, wrapping_count(lower, upper, step, modulus, modulus))

    return sequential_loop(compiler, op, unsigned if op.is_unsigned else signed)


@runs("scf.if")
def _if(compiler: Compiler, op: scf.IfOp) -> Step:
    condition = compiler.slot(op.condition)
    return conditional(compiler, op, lambda frame: frame[condition])


@runs("scf.while")
def _while(compiler: Compiler, op: scf.WhileOp) -> Step:
    before, after = compiler.region(op.before), compiler.region(op.after)
    initial = compiler.reader(op.inits)

    def loop(frame: Frame) -> Sequence[Any]:
        condition, *values = before(frame, initial(frame))
        while condition:
            condition, *values = before(frame, after(frame, values))
        return values

    return compiler.step(op, loop)


@runs("scf.index_switch")
def _index_switch(compiler: Compiler, op: scf.IndexSwitchOp) -> Step:
    flag, default = compiler.slot(op.flag), compiler.region(op.default_region)
    cases = dict(zip(op.cases, map(compiler.region, op.case_regions), strict=True))
    return compiler.step(op, lambda frame: cases.get(frame[flag], default)(frame, ()))


@runs("scf.execute_region")
def _execute_region(compiler: Compiler, op: scf.ExecuteRegionOp) -> Step:
    run = compiler.region(op.region)
    return compiler.step(op, lambda frame: run(frame, ()))


@runs("scf.parallel")
def _parallel(compiler: Compiler, op: scf.ParallelOp) -> Step:
    bounds = list(map(compiler.reader, (op.lower_bounds, op.upper_bounds, op.steps)))
    run, initial = compiler.in_scope(op, compiler.region(op.region)), compiler.reader(op.inits)
    reduce = op.terminator
    reductions = list(map(compiler.region, reduce.regions if reduce.is_terminator else ()))

    def loop(frame: Frame) -> Sequence[Any]:
        totals = list(initial(frame))
        for point in points(*[read(frame) for read in bounds]):
            for number, value in enumerate(run(frame, point)):
                (totals[number],) = reductions[number](frame, (totals[number], value))
        return totals

    return compiler.step(op, loop)


@runs("scf.forall")
def _forall(compiler: Compiler, op: scf.ForallOp) -> Step:
    bounds = list(map(compiler.reader, (op.lower_bounds, op.upper_bounds, op.steps)))
    run = compiler.in_scope(op, compiler.region(op.region))
    shared = compiler.reader(op.shared_outs)

    def loop(frame: Frame) -> Sequence[Any]:
        for point in points(*[read(frame) for read in bounds]):
            run(frame, (*point, *shared(frame)))
        return shared(frame)

    return compiler.step(op, loop)


@runs("scf.forall.in_parallel")
def _in_parallel(compiler: Compiler, op: scf.InParallelOp) -> Step:
    return compiler.body(op.region.blocks[0]).run


@runs("cf.assert")
def _assert(compiler: Compiler, op: cf.AssertOp) -> Step:
    def check(condition: int) -> None:
        if not condition:
            raise Fault("assertion", f"fails: {quote(op.msg.value)}")

    return compiler.apply(op, check)


def _jump(compiler: Compiler, edge: cf.Edge) -> Callable[[Frame], Block]:
    arguments, read = compiler.arguments(edge.block), compiler.reader(edge.values)

    def jump(frame: Frame) -> Block:
        frame[arguments] = read(frame)
        return edge.block

    return jump


@runs("cf.br")
def _branch(compiler: Compiler, op: cf.BranchOp) -> Step:
    return _jump(compiler, op.edges[0])


@runs("cf.cond_br")
def _conditional_branch(compiler: Compiler, op: cf.CondBranchOp) -> Step:
    condition = compiler.slot(op.condition)
    on_true, on_false = (_jump(compiler, edge) for edge in op.edges)
    return lambda frame: (on_true if frame[condition] else on_false)(frame)


@runs("cf.switch")
def _switch(compiler: Compiler, op: cf.SwitchOp) -> Step:
    flag, wrap = compiler.slot(op.flag), wrapper(cast("Any", op.flag.type))
    default, *jumps = (_jump(compiler, edge) for edge in op.edges)
    cases = dict(reversed(list(zip(map(wrap, op.cases), jumps, strict=True))))
    return lambda frame: cases.get(frame[flag], default)(frame)
