"""The work of `data-race`, which is loaded only for a function that has a parallel loop."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, takewhile

from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.events import Access, Entry
from memrefkit.analysis.integers.atoms import Trip
from memrefkit.analysis.integers.conditions import all_of
from memrefkit.analysis.integers.path import steps_to
from memrefkit.analysis.integers.terms import Term
from memrefkit.analysis.log import Scope
from memrefkit.analysis.memory.barriers import Barriers
from memrefkit.analysis.memory.conflicts import Conflict, conflicts, shared_accesses
from memrefkit.analysis.memory.footprints import (
    Footprint,
    atoms_of,
    indices_in_source,
    may_be_skipped,
)
from memrefkit.analysis.memory.stored_values import values_differ
from memrefkit.analysis.solving.questions import Witness
from memrefkit.ir.builtin.types import VectorType
from memrefkit.ir.interfaces.threads import ThreadBody
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.rules.context import Context
from memrefkit.rules.wording import history, name_of, note

_NAME = "data-race"
#: For one allocation in one loop.
_MOST_QUESTIONS = 48


def report_race(context: Context, loop: Scope) -> None:
    outermost = [one for one in loop.chain() if one.trips and one.order != "sequential"][-1]
    nest = outermost.op, outermost.call
    if not loop.is_live or context.is_reported(_NAME, nest):
        return
    around = loop.op.ancestors() if loop.op else ()
    if any(isinstance(one, OpaqueOp) and not one.symbol_name for one in around):
        return  # it may give each iteration its own copy of a buffer, as OpenACC's ops do
    barriers = Barriers(context.state.log, loop)
    entries = takewhile(lambda one: not _may_lock(one), context.state.log.live_in(loop))
    sound = [one for one in entries if not context.is_faulty(one)]
    for (allocation, _), accesses in shared_accesses(loop, sound).items():
        found = filter(None, conflicts(context.path, loop, allocation, accesses, barriers))
        for conflict in islice(filter(_may_race, found), _MOST_QUESTIONS):
            witness = None if _is_of_a_warp(loop, conflict) else _witness(context, loop, conflict)
            if witness and not _may_be_single(context, loop, conflict.trip):
                _report(context, loop, conflict, witness, nest)
                if context.is_reported(_NAME, nest):
                    return
                break


def _may_lock(entry: Entry) -> bool:
    """A thread that looks at what an atomic update gives may wait for another."""
    if not isinstance(entry, Access) or not entry.effect.is_atomic or entry.is_write:
        return False
    return entry.effect.data is not None and bool(entry.effect.data.users)


def _may_race(conflict: Conflict) -> bool:
    pair = conflict.first, conflict.second
    return not (all(one.entry.effect.is_atomic for one in pair) or any(map(may_be_skipped, pair)))


def _is_of_a_warp(loop: Scope, conflict: Conflict) -> bool:
    """Before they become matrix ops, a warp's tiles are vectors that each of its threads has."""
    if loop.order != "parallel" or not isinstance(loop.op, ThreadBody):
        return False
    for footprint in conflict.first, conflict.second:
        type = getattr(footprint.entry.effect.data, "type", None)
        terms = [one for one in footprint.coordinates if not isinstance(one, int)]
        is_matrix = isinstance(type, VectorType) and sum(size > 1 for size in type.shape) > 1
        if not is_matrix or any(loop.trips[0] in one.parts for one in terms):
            return False
    return conflict.trip is loop.trips[0]


def _may_be_single(context: Context, loop: Scope, trip: Trip) -> bool:
    """A launch must name all six sizes. A dynamic one whose id bears on no access may well be 1."""
    if isinstance(trip.span, int) or not isinstance(loop.op, ThreadBody):
        return False
    for entry in context.state.log.live_in(loop):
        if isinstance(entry, Access):
            tests = [one for one in steps_to(entry.path) if one is not trip]
            atoms = atoms_of(tests, *(entry.indices or ()), entry.buffer.byte_position() or 0)
            if atoms is None or trip in atoms:
                return False
    return True


def _witness(context: Context, loop: Scope, conflict: Conflict) -> Witness | None:
    first, second, other, _, steps, fault = conflict
    variables = [term for _, term in _variables(loop, conflict)]
    ours, theirs = ([*_element(one)[1], *variables] for one in (first, second))
    shown = [*ours, *other.terms(theirs)]
    with context.path.extended(steps):
        witness = context.certain(fault, *shown)
        are_stores = first.entry.is_write and second.entry.is_write
        if witness and are_stores:
            differ = values_differ(context.state, loop, conflict)
            if differ is not True:
                witness = context.certain(all_of(fault, differ), *shown)
    return witness


def _variables(loop: Scope, conflict: Conflict) -> Iterator[tuple[Trip, Term]]:
    """Those of the loop that have several values, and then those of the loops around both ops."""
    inner = [
        one for one in conflict.first.entry.scope.chain(loop) if one.holds(conflict.second.entry)
    ]
    for scope in loop, *reversed(inner):
        yield from ((one, one.start + one.step * one) for one in scope.trips if one.high > 0)


def _element(footprint: Footprint) -> tuple[Buffer, Sequence[Term]]:
    buffer, indices = footprint.entry.buffer, footprint.lanes.indices
    if buffer.value.op is footprint.entry.op and (window := buffer.window):  # it has no name
        return window.source, indices_in_source(window.transform, window.lists, indices)
    return buffer, indices


def _spelt(footprint: Footprint, value: Callable[[Term], int]) -> str:
    buffer, indices = _element(footprint)
    return f"{name_of(buffer)}{list(map(value, indices))}"


def _report(
    context: Context, loop: Scope, conflict: Conflict, witness: Witness, nest: object
) -> None:
    def in_other(term: Term) -> int:
        return witness.value(conflict.other.term(term))

    variables = [
        ((trip.variable and trip.variable.name) or "its index", term)
        for trip, term in _variables(loop, conflict)
        if trip in loop.trips or witness.value(term) != in_other(term)
    ]
    deeds = [
        (
            footprint.entry,
            ", ".join(f"{name} = {value(term)}" for name, term in variables),
            _spelt(footprint, value),
        )
        for footprint, value in ((conflict.first, witness.value), (conflict.second, in_other))
    ]
    (earlier, theirs, there), (later, ours, here) = sorted(deeds, key=lambda one: one[0].number)
    also = "" if here == there else f" as {there}"
    is_launch = isinstance(loop.op, ThreadBody)
    who = (
        ("thread" if loop.order == "parallel" else "block") + " with" if is_launch else "iteration"
    )
    message = (
        f"the {who} {ours} {later.verb} {here}, "
        f"which the {who} {theirs} {earlier.verb}{also} in parallel"
    )
    notes = [
        note("what each thread runs" if is_launch else "the parallel loop", loop.op),
        *history(later.buffer),
    ]
    if earlier.op is not later.op:
        notes.insert(0, note(f"the {who} {theirs} {earlier.verb} it here", earlier.op))
    inputs = [one for one in witness.named if getattr(one, "depth", 0) < conflict.trip.depth]
    with context.state.inside(later.call):
        witness = Witness(witness.point, witness.is_certain, inputs)
        context.report(_NAME, later.op, witness, message, *notes, wider_cause=nest)
