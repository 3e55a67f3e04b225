"""Whether an op, and all inside it, stays in bounds."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from memrefkit.analysis.buffers import BUFFER_TYPES
from memrefkit.analysis.calls.callees import is_unit
from memrefkit.analysis.events import Access, Pass, is_exposure
from memrefkit.facts.aliasing import agreed
from memrefkit.facts.ranges import has_unknown_effects
from memrefkit.facts.survey import Survey
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.symbols import CallLike
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.rules.reports import Verdict


def in_bounds(survey: Survey, op: Operation) -> bool | None:
    return agreed(_answers(survey, op), decisive=False)


def _answers(outer: Survey, op: Operation) -> Iterator[bool | None]:
    units = dict.fromkeys(filter(is_unit, op.walk()))
    parts = [(outer, op), *[(outer.nested[one], one) for one in units if one is not outer.unit]]
    for survey, root in parts:
        if survey.is_valid:
            yield from (_of_op(survey, one, units) for one in root.walk() if not is_unit(one))
        else:
            yield None


def _of_op(survey: Survey, op: Operation, judged: Collection[Operation]) -> bool | None:
    """The `judged` functions answer for any arguments, so calls of them need not be followed."""
    if (verdict := survey.verdicts.get(op)) is Verdict.FAULTY:
        return False
    if verdict is Verdict.UNDECIDED or op in survey.around.skipped:
        return None
    if op not in survey.reached:
        return True
    if not all(_is_accounted_for(survey, one, judged) for one in survey.unfollowed.get(op, ())):
        return None
    buffers = []
    for entry in survey.entries_of(op):
        is_passed_on = isinstance(entry, Pass) and _callee(survey, entry.op) in judged
        if is_exposure(entry) and not is_passed_on:
            return None
        if isinstance(entry, Access) or is_exposure(entry):
            buffers.append(entry.buffer)
    is_seen = op in survey.state.calls.covered or _callee(survey, op) in judged
    if not is_seen and has_unknown_effects(op):
        return None
    if isinstance(op, ViewLike) and op.results and isinstance(op.results[0].type, BUFFER_TYPES):
        buffers += [one.buffer for one in survey.sightings(op.results[0])]
    return None if any(one.rests_on or one.is_suspect for one in buffers) else True


def _is_accounted_for(survey: Survey, op: Operation, judged: Collection[Operation]) -> bool:
    """For an op that the walk has passed over, perhaps since it has followed a like call."""
    if not isinstance(op, CallLike):
        return not has_unknown_effects(op)
    calls, callee = survey.state.calls, _callee(survey, op)
    return callee in judged or (op in calls.covered and callee not in calls.missed)


def _callee(survey: Survey, op: Operation) -> Operation | None:
    return survey.around.callees.followable(op) if isinstance(op, CallLike) else None
