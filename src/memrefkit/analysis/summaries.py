"""Which of its arguments a function touches, read from the log of its effects."""

from __future__ import annotations

from typing import NamedTuple

from memrefkit.analysis.atoms import Trip
from memrefkit.analysis.conditions import Unknown, all_of, at_most
from memrefkit.analysis.events import Access, Entry, Pass, Release
from memrefkit.analysis.path import steps_to
from memrefkit.analysis.ranges import Prover
from memrefkit.analysis.state import State
from memrefkit.analysis.walk import walk_unit
from memrefkit.ir.interfaces.symbols import FunctionLike


class Parameter(NamedTuple):
    function: FunctionLike
    position: int


def is_touched(parameter: Parameter, caller: State) -> bool:
    """Whether each call touches the buffer, or hands it to a function that we cannot look into."""
    known, seen = caller.callees.touches, {parameter}
    if _leads_to_touch(seen, caller):
        known[parameter] = True
    else:
        known.update(dict.fromkeys(seen, False))
    return known[parameter]


def _leads_to_touch(seen: set[Parameter], caller: State) -> bool:
    pending, known = list(seen), caller.callees.touches
    while pending:
        function, position = current = pending.pop()
        if known.get(current) or function.is_declaration or function in caller.skipped:
            return True
        if current in known:
            continue
        state = walk_unit(function, caller.symbols, caller.callees, caller.skipped)
        allocation = state.buffer(function.arguments[position]).places[0].allocation
        for kind in Access, Release, Pass:
            for entry in state.log.on(allocation, kind):
                if entry.buffer.lies_in(allocation) is not True or not _is_always_reached(entry):
                    continue
                if not isinstance(entry, Pass):
                    return True
                if (callee := caller.callees.of(entry.op)) is not None:
                    following = Parameter(callee, entry.position)
                    pending += [following] * (following not in seen)
                    seen.add(following)
    return False


def _is_always_reached(entry: Entry) -> bool:
    """Unless a buffer is empty."""
    for step in steps_to(entry.path):
        if not isinstance(step, Trip):
            return False
        atoms = () if isinstance(step.span, int) else step.span.parts
        filled = [at_most(1, one) for one in atoms if isinstance(one, Unknown) and one.is_size]
        if not Prover({}).refutes(all_of(at_most(step.span, 0), *filled)):
            return False
    return True
