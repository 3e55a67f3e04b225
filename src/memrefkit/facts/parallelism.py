"""Whether the iterations of a loop depend on each other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from memrefkit.analysis.events import Access, Allocate, Entry, Escape, Pass, Release
from memrefkit.analysis.integers.conditions import all_of, at_most
from memrefkit.analysis.log import Scope
from memrefkit.analysis.memory.conflicts import Conflict, conflicts, shared_accesses
from memrefkit.analysis.memory.stored_values import values_differ
from memrefkit.facts.aliasing import agreed, may_coincide
from memrefkit.facts.survey import Survey
from memrefkit.ir.builtin.types import BaseTensorType
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.control import LoopLike

_MOST_QUESTIONS = 256


def is_parallel(survey: Survey, op: Operation, distinct_arguments: bool) -> bool | None:
    walks = survey.loops.get(op)
    if not walks or not isinstance(op, LoopLike):
        return None
    with survey.asking():
        found = (one for loop in walks for one in _answers(survey, op, loop, distinct_arguments))
        return agreed(found, decisive=False)


def _answers(
    survey: Survey, op: LoopLike, loop: Scope, distinct_arguments: bool
) -> Iterator[bool | None]:
    """One for each reason to doubt it."""
    log = survey.state.log
    if all(trip.high <= 0 for trip in loop.trips):
        return
    if not op.is_parallel:
        yield from _carried(survey, op, loop)
    if loop.is_repeat or log.barriers_in(loop):
        yield None
    entries = log.live_in(loop)
    if not all(_is_followed(one, loop) for one in entries):
        yield None
    groups = shared_accesses(loop, entries)
    for (allocation, _), accesses in groups.items():
        for conflict in _some(conflicts(survey.state.path, loop, allocation, accesses, None)):
            yield conflict and _judged(survey, loop, conflict)
    for first, second in combinations([key for key in groups if key[1] is None], 2):
        if may_coincide(first[0], second[0], distinct_arguments):
            both = sorted([*groups[first], *groups[second]], key=lambda one: one.number)
            if _may_clash(survey, loop, both):
                yield None


def _carried(survey: Survey, op: LoopLike, loop: Scope) -> Iterator[bool | None]:
    for argument, passed, result in zip(op.iter_args, op.yielded_values, op.results, strict=False):
        if passed is not argument and (argument.is_used or result.is_used):
            trip = loop.trips[0]
            steps = survey.sightings(op.induction_variables[0])
            with survey.asking(steps[0].steps if steps else ()) as questions:
                has_second = questions.ask(at_most(1, trip), for_any_input=True)
            if not has_second.is_safe:
                is_sure = has_second.witness and not isinstance(argument.type, BaseTensorType)
                yield False if is_sure else None


def _is_followed(entry: Entry, loop: Scope) -> bool:
    """Whether the conflicts say all that it means for other trips."""
    places = [one for _, one in entry.buffer.places]
    inner = [one for one in places if one.depth >= loop.trips[0].depth]
    is_own = all(one.is_local for one in inner)
    if isinstance(entry, Access):
        return entry.buffer.is_tensor or is_own
    if isinstance(entry, Release):
        return inner == places and is_own
    return isinstance(entry, Allocate | Escape) or (isinstance(entry, Pass) and entry.is_followed)


def _some(found: Iterator[Conflict | None]) -> Iterator[Conflict | None]:
    yield from islice(found, _MOST_QUESTIONS)
    yield from (None for _ in islice(found, 1))


def _judged(survey: Survey, loop: Scope, conflict: Conflict) -> bool | None:
    """None also for what is no race, and yet has an order: atomics, and stores of one value."""
    entries = conflict.first.entry, conflict.second.entry
    with survey.asking(conflict.steps) as questions:
        answer = questions.ask(conflict.fault, for_any_input=True)
        if answer.is_safe or not answer.is_settled:
            return answer.is_safe or questions.is_never_reached() or None
        if all(one.effect.is_atomic for one in entries):
            return None
        if all(one.is_write and not one.buffer.is_tensor for one in entries):
            differ = values_differ(survey.state, loop, conflict)
            return False if questions.ask(all_of(conflict.fault, differ)).witness else None
    return False


def _may_clash(survey: Survey, loop: Scope, accesses: Sequence[Access]) -> bool:
    """For accesses to two allocations that may be one. Two arguments then have one base pointer."""
    if not any(one.is_write for one in accesses):
        return False
    kinds = {allocation.kind for one in accesses for _, allocation in one.buffer.places}
    if not kinds <= {"argument", "global", "constant"}:
        return True
    found = _some(conflicts(survey.state.path, loop, None, accesses, None))
    return not all(one and _judged(survey, loop, one) for one in found)
