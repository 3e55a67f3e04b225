"""The ranges of integers, and of the indices that ops touch."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias, cast

from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.events import Access, Entry, is_exposure
from memrefkit.analysis.integers.atoms import choice
from memrefkit.analysis.integers.conditions import Condition, conjuncts
from memrefkit.analysis.integers.terms import Term, highest
from memrefkit.analysis.memory.footprints import (
    Footprint,
    Frame,
    Steps,
    indices_in_source,
    lanes_of,
    tests_input,
)
from memrefkit.analysis.state import width_of
from memrefkit.facts.aliasing import as_access, may_be_same, shared_allocations
from memrefkit.facts.survey import Sighting, Survey, joined
from memrefkit.ir.builtin.types import BaseTensorType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.effects import Signal, UnknownEffect
from memrefkit.layout.dynamic import DYNAMIC, Size

#: The lowest and the highest, inclusive. None is an open end.
Range: TypeAlias = "tuple[int | None, int | None]"
OPEN: Range = None, None

#: A bound of a 64-bit input that lies this far out says only that the input fits its type.
_FAR = 2**32


def union(ranges: Iterable[Range | None]) -> Range | None:
    known = [one for one in ranges if one is not None]
    if not known:
        return None
    lows, highs = zip(*known, strict=True)
    return None if None in lows else min(lows), None if None in highs else max(highs)


def _range_on(survey: Survey, steps: Steps, term: Term, width: int = 64) -> Range | None:
    """None if the path is never taken."""
    with survey.asking(steps) as questions:
        found = questions.extremes(term)
    if found is None or found[0] == found[1] or width == 1 or not tests_input(term, 0):
        return found
    low, high = found
    limit = _FAR if width >= 64 else (1 << (width - 1)) - 1
    return None if low < -limit else low, None if high >= limit else high


def range_of(survey: Survey, value: Value) -> Range:
    width, ranges = width_of(value.type), []
    for one in survey.sightings(value):
        with survey.asking():
            term = choice(cast("Condition", one.meaning), 1, 0) if width == 1 else one.meaning
        ranges.append(_range_on(survey, one.steps, cast("Term", term), width))
    return union(ranges) or OPEN


def largest_shape(survey: Survey, value: Value, shape: Sequence[Size]) -> tuple[Size, ...]:
    def largest(dim: int) -> Size:
        found = union(
            _range_on(survey, one.steps, one.buffer.sizes[dim]) if one.buffer.sizes else OPEN
            for one in survey.sightings(value)
        )
        return DYNAMIC if found is None or found[1] is None else max(found[1], 0)

    return tuple([largest(dim) if size is DYNAMIC else size for dim, size in enumerate(shape)])


def footprint(survey: Survey, op: Operation, value: Value) -> list[Range] | None:
    ops, targets = [one for one in op.walk() if one in survey.reached], survey.sightings(value)
    entries = [one for inner in ops for one in survey.entries_of(inner) if _touches(one)]
    with survey.asking():
        boxes = [box for one in targets for entry in entries for box in _boxes(survey, entry, one)]
    if unknown := list(filter(has_unknown_effects, ops)):
        boxes += [
            _whole(one.buffer) for one in targets if _is_reachable(survey, one.buffer, unknown)
        ]
    dims = [union(ranges) or OPEN for ranges in zip(*boxes, strict=False)]
    return dims if boxes else None


def has_unknown_effects(op: Operation) -> bool:
    return any(isinstance(effect, UnknownEffect) for effect in op.effects())


def _is_reachable(survey: Survey, buffer: Buffer, ops: Sequence[Operation]) -> bool:
    """Whether ops with unknown effects can get at a buffer in ways that they leave no entry of."""
    if buffer.is_tensor:
        return any(isinstance(one.type, BaseTensorType) for op in ops for one in op.operands)
    return any(
        allocation.kind in ("global", "constant", "unknown")
        or any(
            not isinstance(one, Access) and _touches(one)
            for one in survey.state.log.live_on(allocation)
        )
        for _, allocation in buffer.places
    )


def _touches(entry: Entry) -> bool:
    if isinstance(entry, Access):
        return not isinstance(entry.effect, Signal)
    return is_exposure(entry)


def _boxes(survey: Survey, entry: Entry, target: Sighting) -> Iterator[list[Range]]:
    """The ranges of the target's indices that an entry touches."""
    buffer = target.buffer
    if isinstance(entry, Access) and not entry.may_spill and (lanes := lanes_of(entry)):
        indices = _indices_in(buffer, entry.buffer, lanes.indices)
        if indices is not None:
            yield from _box(survey, Footprint(entry, lanes, indices).steps, indices)
            return
    if buffer.is_tensor or entry.buffer.is_tensor:
        yield from [_whole(buffer)] * bool(shared_allocations(entry.buffer, buffer))
        return
    if _may_be_lost(entry.buffer, buffer) or _may_be_lost(buffer, entry.buffer):
        yield _whole(buffer)
        return
    for allocation in shared_allocations(entry.buffer, buffer):
        all_of_it = as_access(target)
        frame = Frame(allocation, [all_of_it, entry]) if isinstance(entry, Access) else None
        ours = frame and frame.footprint(all_of_it)
        theirs = frame and frame.footprint(cast("Access", entry))
        if not (ours and theirs):
            yield _whole(buffer)
        elif (meet := ours.is_at(theirs.coordinates)) is not False:
            steps = [*joined(ours.steps, theirs.steps), *conjuncts(meet)]
            yield from _box(survey, steps, ours.lanes.indices)


def _may_be_lost(view: Buffer, source: Buffer) -> bool:
    """Whether the function itself may have made the view from the source, in ways not followed."""
    is_own = view.rests_on is not None or any(one.is_local for _, one in source.places)
    return view.is_untraced and is_own and may_be_same(view, source, False)


def _box(survey: Survey, steps: Steps, indices: Sequence[Term]) -> Iterator[list[Range]]:
    """One, unless there are no elements."""
    with survey.asking(steps) as questions:
        if questions.is_never_reached():
            return
    ranges = [_range_on(survey, steps, index) for index in indices]
    if None not in ranges:
        yield cast("list[Range]", ranges)


def _indices_in(target: Buffer, view: Buffer, indices: Sequence[Term]) -> Sequence[Term] | None:
    """None unless the view is a window of the target."""
    while view is not target and (window := view.window) is not None:
        if window is target.window:
            return indices
        indices, view = indices_in_source(window.transform, window.lists, indices), window.source
    return indices if view is target else None


def _whole(buffer: Buffer) -> list[Range]:
    tops = [highest(size) - 1 for size in buffer.sizes or ()]
    return [(0, top if top < _FAR else None) for top in tops]
