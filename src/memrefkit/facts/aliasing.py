"""Whether two memrefs share an allocation or an element, and how long one is in use."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product

from memrefkit.analysis.buffers import Allocation, Buffer
from memrefkit.analysis.events import Access, Escape, Expose, Pass, Release, is_exposure
from memrefkit.analysis.integers.conditions import all_of
from memrefkit.analysis.memory.footprints import Frame
from memrefkit.analysis.memory.uses import stays_in_sight
from memrefkit.facts.survey import LiveRange, Sighting, Survey, joined
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.interfaces import effects
from memrefkit.ir.interfaces.symbols import GlobalLike


def agreed(answers: Iterable[bool | None], decisive: bool) -> bool | None:
    """The answer for a whole, where one `decisive` answer for a part settles it."""
    is_sure = True
    for answer in answers:
        if answer is decisive:
            return decisive
        is_sure &= answer is not None
    return not decisive if is_sure else None


def shared_allocations(first: Buffer, second: Buffer) -> list[Allocation]:
    return [one for _, one in first.places if second.lies_in(one) is not False]


def may_be_same(first: Buffer, second: Buffer, distinct_arguments: bool) -> bool:
    pairs = product(first.places, second.places)
    return any(may_coincide(a.allocation, b.allocation, distinct_arguments) for a, b in pairs)


def may_coincide(first: Allocation, second: Allocation, distinct_arguments: bool) -> bool:
    if first is second or _is_renewed(first) or _is_renewed(second):
        return True
    if second.is_local:
        first, second = second, first
    if first.is_local:
        return second.kind == "unknown" and not stays_in_sight(first)
    kinds = {first.kind, second.kind}
    if "unknown" in kinds or "argument" in kinds:
        return "unknown" in kinds or not distinct_arguments
    return not (isinstance(first.op, GlobalLike) and isinstance(second.op, GlobalLike))


def _is_renewed(allocation: Allocation) -> bool:
    """An op that frees as it allocates may give the same memory back."""
    declared = allocation.op.effects() if allocation.op and allocation.is_local else ()
    return any(isinstance(one, effects.Free) for one in declared)


def as_access(sighting: Sighting) -> Access:
    """A read of all of a buffer, where it is defined."""
    value = sighting.buffer.value
    owner = value.owner if isinstance(value.owner, Operation) else value.owner.parent_op
    assert owner is not None
    entry = Access(owner, sighting.buffer, effects.Read(value))
    entry.path, entry.scope = sighting.path, sighting.scope
    return entry


def overlap(
    survey: Survey, first: Sighting, second: Sighting, distinct_arguments: bool
) -> bool | None:
    ours, theirs = first.buffer, second.buffer
    if ours.is_suspect or theirs.is_suspect:
        return None
    answers = [
        _overlap_in(survey, a.allocation, first, second)
        if a.allocation is b.allocation
        else (None if may_coincide(a.allocation, b.allocation, distinct_arguments) else False)
        for a, b in product(ours.places, theirs.places)
    ]
    return agreed(answers, decisive=True)


def _overlap_in(
    survey: Survey, allocation: Allocation, first: Sighting, second: Sighting
) -> bool | None:
    with survey.asking():
        accesses = as_access(first), as_access(second)
        ours, theirs = map(Frame(allocation, accesses).footprint, accesses)
        if ours is None or theirs is None:
            return None
        there = first.buffer.lies_in(allocation), second.buffer.lies_in(allocation)
        fault = all_of(ours.is_at(theirs.coordinates), *there)
        with survey.asking(joined(first.steps, second.steps)) as questions:
            if questions.is_never_reached():
                return None  # they are made in different branches
        with survey.asking(joined(ours.steps, theirs.steps)) as questions:
            answer = questions.ask(fault, for_any_input=True)
    return not answer.is_safe if answer.is_settled else None


def live_range(survey: Survey, value: Value) -> LiveRange | None:
    allocations = frozenset(
        one for seen in survey.sightings(value) for _, one in seen.buffer.places
    )
    if allocations not in survey.live_ranges:
        survey.live_ranges[allocations] = _live_range(survey, allocations)
    return survey.live_ranges[allocations]


def _live_range(survey: Survey, allocations: frozenset[Allocation]) -> LiveRange | None:
    makers = {one.op if one.is_local else None for one in allocations}
    maker = makers.pop() if len(makers) == 1 else None
    if maker is None or maker.regions or (block := maker.parent) is None or block.last is None:
        return None
    log = survey.state.log
    kinds = Access, Pass, Expose, Escape
    uses = [one for made in allocations for kind in kinds for one in log.on(made, kind)]
    is_kept = any(map(is_exposure, uses))
    if not all(map(stays_in_sight, allocations)):
        uses += survey.untraced
        # An op may get it by a way that the log does not have, such as a branch.
        is_kept |= bool(block.last.successors)
    ops = {_within(block, one.site) for one in uses if one.scope.is_live}
    if is_kept:
        frees = [one.site for made in allocations for one in log.on(made, Release)]
        ops.add(next((one for one in frees if one.parent is block), block.last))
    if None in ops or (is_kept and block.last in ops and block.last.successors):
        return None
    order = survey.positions
    used = sorted((op for op in ops if op and order[op] >= order[maker]), key=order.__getitem__)
    return LiveRange(used[0], used[-1]) if used else LiveRange(maker, maker)


def _within(block: Block, op: Operation) -> Operation | None:
    return next((one for one in (op, *op.ancestors()) if one.parent is block), None)
