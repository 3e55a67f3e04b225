"""Running branches, and ops that only hand values on."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from memrefkit.ir.builtin.types import INDEX
from memrefkit.ir.core import Value
from memrefkit.ir.interfaces.control import (
    BranchLike,
    Comparison,
    Forwarding,
    Guard,
    RegionChoice,
)
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.interfaces.quantities import number
from memrefkit.runtime.interpreter.values.numbers import wrapper


@runs(Forwarding)
def _forward(compiler: Compiler, op: Forwarding) -> None:
    """For an op that has nothing to choose."""
    for flow in () if op.regions or op.successors else op.flows():
        for received in flow.received if len(flow.passed) == 1 else ():
            compiler.code.assign(compiler.names(received), compiler.names(flow.passed[0]))


@runs(RegionChoice)
def _region_choice(compiler: Compiler, op: RegionChoice) -> None:
    results = compiler.names(op.results)
    _choose(compiler, op.guards(), lambda way: compiler.region(op.regions[way], results))


@runs(BranchLike)
def _branch(compiler: Compiler, op: BranchLike) -> None:
    source, edges = op.parent, op.edges
    assert source is not None
    _choose(compiler, op.guards(), lambda way: compiler.go_to(source, *edges[way]))


def _choose(compiler: Compiler, guards: Sequence[Guard], take: Callable[[int], None]) -> None:
    code = compiler.code
    ways = {way: guard for way, guard in enumerate(guards) if guard is not None}
    default = next((way for way in range(len(guards)) if way not in ways), len(guards))

    def take_if_any(way: int) -> None:
        if way < len(guards):
            take(way)

    if len(guards) == 1 and not guards[0]:
        take(0)
    elif len(ways) == 1:
        ((way, guard),) = ways.items()
        with code.block(f"if {_condition(compiler, guard)}"):
            take(way)
        with code.block("else"):
            take_if_any(default)
    else:
        code.switch(_first_way(compiler, ways, default), range(len(guards) + 1), take_if_any)


def _first_way(
    compiler: Compiler, ways: dict[int, Value | Sequence[Comparison]], default: int
) -> str:
    code = compiler.code
    cases = {
        way: guard[0]
        for way, guard in reversed(ways.items())
        if not isinstance(guard, Value) and len(guard) == 1 and guard[0].is_equality
    }
    if len(cases) == len(ways) and len(flags := {one.quantity for one in cases.values()}) == 1:
        table = code.constant({_bound(case): way for way, case in cases.items()})
        return code.named(f"{table}.get({number(compiler, *flags)}, {default})")
    chosen = code.named(str(default))
    for way, guard in reversed(ways.items()):
        code.line(f"if {_condition(compiler, guard)}: {chosen} = {way}")
    return chosen


def _condition(compiler: Compiler, guard: Value | Sequence[Comparison]) -> str:
    if isinstance(guard, Value):
        return compiler.name(guard)
    tests = [
        f"{number(compiler, test.quantity)} {'==' if test.is_equality else '>='} "
        + compiler.code.constant(_bound(test))
        for test in guard
    ]
    return " and ".join(tests) or "True"


def _bound(test: Comparison) -> int:
    return wrapper(getattr(test.quantity, "type", INDEX))(test.bound)
