"""The bounds of reads and writes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.events import Access, Lanes
from memrefkit.analysis.integers.conditions import Condition, all_of, any_of, at_most, below
from memrefkit.analysis.integers.terms import Term, highest, lowest
from memrefkit.analysis.solving.questions import SAFE, UNDECIDED, Answer, Witness
from memrefkit.ir.builtin.types import VectorType
from memrefkit.ir.interfaces import effects
from memrefkit.layout.strided import Layout, row_major_strides
from memrefkit.rules.bounds.verdicts import (
    are_filled,
    ask,
    ask_unless_empty,
    extent_of,
    is_skipped,
    report,
    settle,
)
from memrefkit.rules.context import Context
from memrefkit.rules.wording import history, name_of

_RUNS_ON: Final = "it may run on from one row into the next"


def check_access(context: Context, event: Access) -> None:
    indices, buffer = event.indices, event.buffer
    if buffer in context.overhanging:
        context.overhanging[buffer](event)
    if indices is None or buffer.sizes is None or is_skipped(context, event):
        return
    if event.lanes is not None:
        with context.path.extended(event.lanes.trips):
            _check_lanes(context, event, event.lanes, buffer.sizes)
        return
    if event.lengths is None and event.reach is None:
        for dim, extent in enumerate(buffer.sizes):
            if not context.plainly_fits(indices[dim], 1, extent):
                break
        else:
            settle(context, event)
            return
    _check_each_index(context, event, indices, buffer.sizes)


def _check_lanes(context: Context, event: Access, lanes: Lanes, extents: Sequence[Term]) -> None:
    buffer, block = event.buffer, event.effect.elements
    assert isinstance(block, effects.Elements)
    answers = []
    for dim, (index, extent) in enumerate(zip(lanes.indices, extents, strict=True)):
        if context.plainly_fits(index, 1, extent):
            answers.append(SAFE)
            continue
        overrun = dim not in block.clipped and at_most(extent, index)
        fault, shown = any_of(below(index, 0), overrun), (index, extent, *lanes.trips)
        answer = ask_unless_empty(context, all_of(lanes.is_on, fault), shown, True, extent)
        if not answer.is_safe and event.may_spill and dim == len(extents) - 1:
            fault = all_of(lanes.is_on, fault, _runs_off_rows(buffer, lanes.indices, 1))
            answer = ask_unless_empty(context, fault, shown, True, extent)
            answer = UNDECIDED if answer.is_safe else answer
        answers.append(answer)

    def explain(dim: int, witness: Witness) -> None:
        index, extent, lane = lanes.indices[dim], extents[dim], "this"
        if isinstance(getattr(event.effect.data, "type", 0), VectorType):
            lane = f"lane {', '.join(str(witness.value(one)) for one in lanes.trips) or 0}"
            lane += " is on and" * bool(block.masks)
        message = (
            f"{lane} {event.verb} index {witness.value(index)} of {name_of(buffer)}, "
            f"but {extent_of(witness, dim, extent)}"
        )
        start = (event.indices or ())[dim]
        cause = buffer.places[0].allocation, dim, start, extent
        report(context, event, witness, message, history(buffer), cause)

    settle(context, event, answers, explain, _RUNS_ON)


def _check_each_index(
    context: Context, event: Access, indices: Sequence[Term], extents: Sequence[Term]
) -> None:
    buffer = event.buffer
    lengths = event.lengths or [1] * len(indices)
    is_moving = True if event.reach is None else are_filled(context, [event.reach])
    answers = []
    for index, length, extent in zip(indices, lengths, extents, strict=True):
        if index == 0 and length == extent:  # all of the dim, as most linalg ops take it
            answers.append(SAFE)
            continue
        if _is_callers_choice(context, index, length, extent):
            answers.append(UNDECIDED)
            continue
        overrun = below(extent, index + length)
        may_spill = overrun is True and event.is_row
        if may_spill:
            overrun = any_of(at_most(extent, index), _runs_off_rows(buffer, indices, length))
        fault = any_of(below(index, 0), overrun)
        answer = ask(context, fault, (index, extent, length), is_moving, extent)
        answers.append(UNDECIDED if may_spill and answer.is_safe else answer)
    if event.reach is not None:
        whole = Layout.row_major(extents)
        start, run = whole.address(indices), event.reach
        answers.append(_ask_of_run(context, buffer, start, run, whole.num_elements))

    def explain(dim: int, witness: Witness) -> None:
        verb = event.verb
        if dim == len(indices):
            first, count = witness.value(start), witness.value(run)
            message = (
                f"this {verb} as far as element {first + count - 1} of {name_of(buffer)}, "
                f"which has {witness.value(whole.num_elements)}"
            )
            report(context, event, witness, message, history(buffer))
            return
        first, length = witness.value(indices[dim]), witness.value(lengths[dim])
        place = f"index {first}" if length == 1 else f"{first}..{first + length - 1}"
        message = f"this {verb} {place}, but {extent_of(witness, dim, extents[dim])}"
        cause = buffer.places[0].allocation, dim, indices[dim], extents[dim]
        report(context, event, witness, message, history(buffer), cause)

    settle(context, event, answers, explain, _RUNS_ON)


def _ask_of_run(context: Context, buffer: Buffer, start: Term, run: Term, total: Term) -> Answer:
    """A transfer goes on through memory, which we can follow only where that has no gaps."""
    layout = buffer.layout
    if run != 1 and (layout is None or not layout.is_contiguous):
        return UNDECIDED
    answer = ask(context, below(total, start + run), (start, run, total))
    return answer if answer.witness or context.path.proves_non_negative(run) else UNDECIDED


def _is_callers_choice(context: Context, index: Term, length: Term, extent: Term) -> bool:
    """The commonest open question needs no search: the index may be 0, and it may be -1."""
    path = context.path
    return (
        lowest(index) < 0 <= highest(index)
        and not context.wants_reasons
        and path.leaves_open(index)
        and (
            lowest(extent) >= highest(length) or (extent is not index and path.leaves_open(extent))
        )
    )


def _runs_off_rows(buffer: Buffer, indices: Sequence[Term], length: Term) -> Condition:
    """A vector at a fixed column may run on into the next rows, as far as those touch."""
    layout = buffer.layout
    if layout is None:
        return True
    dense, first = row_major_strides(layout.sizes), layout.rank - 1
    while first and layout.strides[first - 1] == dense[first - 1]:
        first -= 1
    rows = Layout.row_major(layout.sizes[first:])
    position = rows.address(indices[first:])
    return any_of(below(position, 0), below(rows.num_elements, position + length))
