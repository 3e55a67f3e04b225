"""Which of its arguments a function touches."""

from __future__ import annotations

from typing import NamedTuple

from memrefkit.analysis.atoms import Trip
from memrefkit.analysis.callees import is_declaration
from memrefkit.analysis.conditions import Unknown, all_of, at_most
from memrefkit.analysis.events import Access, EarlyEnd, Event, Pass, Release
from memrefkit.analysis.ranges import Prover
from memrefkit.analysis.state import State
from memrefkit.analysis.walk import Listener, walk
from memrefkit.ir.core import Operation
from memrefkit.ir.verification.verifier import verify


class Parameter(NamedTuple):
    function: Operation
    position: int


def is_touched(parameter: Parameter, caller: State) -> bool:
    """Whether each call touches the buffer, or hands it to a function that we cannot look into."""
    pending, seen = [parameter], {parameter}
    while pending:
        function, position = pending.pop()
        if is_declaration(function) or function in caller.skipped:
            return True
        for event in _sure_events(function, position):
            if not isinstance(event, Pass):
                return True
            if (callee := caller.callees.of(event.op)) is not None:
                following = Parameter(callee, event.position)
                pending += [following] * (following not in seen)
                seen.add(following)
    return False


def _sure_events(function: Operation, position: int) -> list[Event]:
    """What each call does with an argument."""
    found: list[Event] = []
    if verify(function).diagnostics:
        return found
    argument = function.regions[0].blocks[0].arguments[position]

    def listen(state: State) -> Listener:
        def collect(event: Event | EarlyEnd) -> None:
            if isinstance(event, Access | Release | Pass) and argument in state.meanings:
                is_ours = event.buffer.places == state.buffer(argument).places
                if is_ours and _is_always_reached(state):
                    found.append(event)

        return collect

    walk([function], (), listen)
    return found


def _is_always_reached(state: State) -> bool:
    """Unless a buffer is empty."""
    prover = Prover({})
    for step in state.path.steps:
        if not isinstance(step, Trip):
            return False
        atoms = () if isinstance(step.span, int) else step.span.parts
        filled = [at_most(1, one) for one in atoms if isinstance(one, Unknown) and one.is_size]
        if not prover.refutes(all_of(at_most(step.span, 0), *filled)):
            return False
    return True
