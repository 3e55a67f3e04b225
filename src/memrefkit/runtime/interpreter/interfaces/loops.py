"""Running loops. Parallel ones run in row-major order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from memrefkit.ir.interfaces.control import LoopLike, WhileLike, passed_by
from memrefkit.runtime.interpreter.compiler import Compiler, touches_memory
from memrefkit.runtime.interpreter.endless_loops import watch_of_while
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.interfaces.elementwise import accumulate
from memrefkit.runtime.interpreter.interfaces.quantities import numbers
from memrefkit.runtime.interpreter.loop_nests.running import attempt_on_arrays
from memrefkit.runtime.interpreter.operators.scalar import neutral
from memrefkit.runtime.interpreter.python_code import tuple_of
from memrefkit.runtime.interpreter.values.numbers import wrapper


@runs(WhileLike)
def _while(compiler: Compiler, op: WhileLike) -> None:
    code, (before, after) = compiler.code, op.regions
    carried, results = compiler.names(op.before_block.arguments), compiler.names(op.results)
    code.assign(carried, compiler.names(op.operands))
    watch = watch_of_while(compiler, op)
    watch.write_entry()
    with compiler.loop("while True"):
        compiler.region(before, [goes_on := code.new_name(), *results])
        code.line(f"if not {goes_on}: break")
        code.assign(compiler.names(op.after_block.arguments), results)
        compiler.region(after, carried)
        watch.write_trip()


@runs(LoopLike)
def _loop(compiler: Compiler, op: LoopLike) -> None:
    code, results, carried = compiler.code, compiler.names(op.results), compiler.names(op.iter_args)
    reductions = op.result_reductions()
    yielded = [code.new_name() for _ in reductions]
    code.assign(carried, compiler.names(op.initial_values))
    for result, reduction in zip(op.results, reductions, strict=False):
        if reduction.initial is None:
            compiler.define(result, code.constant(neutral(reduction.combiner, result.type)))
        else:
            compiler.define(result, compiler.name(reduction.initial))
    with ExitStack() as loops:
        headers, is_watched = _headers(compiler, op), op.is_parallel and _may_race(op)
        if on_arrays := attempt_on_arrays(compiler, op):
            loops.enter_context(code.block(f"if not {on_arrays}"))
        if is_watched:
            loops.enter_context(_in_parallel(compiler, op))
        for header in headers:
            loops.enter_context(compiler.loop(header))
        if is_watched:
            code.line(code.call(compiler.program.races.next_iteration))
        compiler.region(op.regions[0], yielded or carried if passed_by(op.body) else ())
        for result, value, reduction in zip(op.results, yielded, reductions, strict=False):
            accumulate(compiler, reduction.combiner, result, value)
    if len(carried) == len(results):
        code.assign(results, carried)
    elif results and not reductions:
        raise Unsupported


def _may_race(op: LoopLike) -> bool:
    return bool(op.initial_values) or any(map(touches_memory, op.walk()))


@contextmanager
def _in_parallel(compiler: Compiler, op: LoopLike) -> Iterator[None]:
    code, races, mode = compiler.code, compiler.program.races, compiler.mode
    bounds = [tuple_of(numbers(compiler, (one.lower, one.upper, one.step))) for one in op.ranges()]
    name = code.call(partial, code.constant(_iteration), code.constant(op), tuple_of(bounds))
    code.line(code.call(races.enter, code.constant(op), name))
    compiler.mode = "parallel" if mode == "serial" else mode
    yield
    compiler.mode = mode
    code.line(code.call(races.leave))


def _iteration(op: LoopLike, bounds: Sequence[Sequence[int]], number: int, time: int) -> str:
    words = []
    for variable, (lower, upper, step) in zip(
        op.induction_variables[::-1], bounds[::-1], strict=True
    ):
        number, trip = divmod(number, -((lower - upper) // step))
        words.append(f"{variable.name or '?'} = {lower + trip * step}")
    return f"the iteration {', '.join(reversed(words))}"


def _headers(compiler: Compiler, op: LoopLike) -> list[str]:
    """A `for` over the innermost range, inside one over the points of all the others."""
    code, variables = compiler.code, compiler.names(op.induction_variables)
    bounds = [numbers(compiler, (one.lower, one.upper, one.step)) for one in op.ranges()]
    if len(bounds) == 1:
        counter = _counter(op.induction_variables[0].type, op.is_unsigned)
        return [f"for {variables[0]} in {code.call(counter, *bounds[0])}"]
    ranges = [code.named(code.call(_counting, *one)) for one in bounds]
    return [
        f"for {tuple_of(variables[:-1])} in {code.call(_outer_points, *ranges)}",
        *[f"for {variable} in {ranges[-1]}" for variable in variables[-1:]],
    ]


def _counting(lower: int, upper: int, step: int) -> range:
    if step <= 0:
        message = f"counts from {lower} to {upper} by the step {step}, which is not positive"
        raise Fault("undefined-behavior", message)
    return range(lower, upper, step)


def _counter(type: Any, is_unsigned: bool) -> Callable[[int, int, int], Iterable[int]]:
    """A counter that passes the end of its type wraps around and goes on, as in compiled code."""
    modulus, wrap = 1 << type.width, wrapper(type)
    end = modulus if is_unsigned else modulus // 2

    def laps(lap: range) -> Iterator[int]:
        while lap:
            yield from lap
            following = lap[-1] + lap.step
            lap = range(following - modulus if following >= end else following, lap.stop, lap.step)

    def count(lower: int, upper: int, step: int) -> Iterable[int]:
        first = _counting(lower, upper, step)
        return first if upper + step <= end else laps(first)

    if is_unsigned:
        return lambda *bounds: map(wrap, count(*[bound % modulus for bound in bounds]))
    return count


def _outer_points(*ranges: range) -> Iterator[Sequence[int]]:
    """Of all ranges but the last. Unlike `itertools.product`, it makes no list of a range."""
    point = [one.start for one in ranges[:-1]]
    while all(ranges):
        yield point
        for dim in reversed(range(len(point))):
            point[dim] += ranges[dim].step
            if point[dim] < ranges[dim].stop:
                break
            point[dim] = ranges[dim].start
        else:
            return
