"""Asking whether bounds hold, and recording or reporting the answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.events import Event, View
from memrefkit.analysis.integers.conditions import Condition, all_of, any_of, below
from memrefkit.analysis.integers.terms import Term
from memrefkit.analysis.solving.questions import UNDECIDED, Answer, Witness
from memrefkit.ir.diagnostics import Note
from memrefkit.ir.element import Foreign
from memrefkit.ir.interfaces.values import DestinationStyle
from memrefkit.phrasing import counted
from memrefkit.rules.bounds.tiles import PartialTile, ask_of_last_tile, report_tile
from memrefkit.rules.context import Context, unless_empty
from memrefkit.rules.reports import Reason, Verdict

#: In these memory spaces the hardware checks the bounds, and compilers rely on that.
_CHECKED_SPACES: Final = (
    "#amdgpu.address_space<fat_raw_buffer>",
    "#amdgpu.address_space<fat_structured_buffer>",
)


def ask(
    context: Context,
    fault: Condition,
    shown: Sequence[Term],
    assumed: Condition = True,
    extent: Term = 0,
) -> Answer:
    """`extent` is the size of the dim that the fault is to overrun."""
    answer = context.questions.ask(fault, shown, assumed, "unproven-bounds" in context.rules)
    if isinstance(extent, int) or answer.is_settled or "partial-tile" not in context.rules:
        return answer
    of_tile = ask_of_last_tile(context, fault, shown, assumed, extent)
    return Answer(of_tile.is_safe, of_tile.witness, fault) if of_tile else answer


def ask_unless_empty(
    context: Context, fault: Condition, shown: Sequence[Term], assumed: Condition, extent: Term
) -> Answer:
    """It is no excuse that all is well where the caller makes `extent` 0."""
    answer = ask(context, fault, shown, assumed, extent)
    if not answer.is_settled and (is_filled := unless_empty(extent)) is not True:
        witness = context.certain(fault, *shown, assumed=all_of(assumed, is_filled))
        return Answer(False, witness, fault) if witness else answer
    return answer


def report(
    context: Context,
    event: Event,
    witness: Witness,
    message: str,
    notes: Sequence[Note],
    cause: tuple[object, ...] | None = None,
    help: str | None = None,
) -> None:
    """`cause` is an allocation, a dim, and the terms that do not fit."""
    rule = "out-of-bounds" if witness.is_certain else "unproven-bounds"
    if isinstance(witness, PartialTile):
        report_tile(context, event, witness, message, notes)
    elif rule in context.rules:
        # A loop that runs too far overruns each buffer of that size; two constants are two slips.
        terms = cause[2:] if cause else ()
        is_computed = terms and (context.state.unrolled or not isinstance(terms[0], int))
        wider = terms if is_computed else None
        context.report(
            rule, event.op, witness, message, *notes, cause=cause, wider_cause=wider, help=help
        )


def settle(
    context: Context,
    event: Event,
    answers: Sequence[Answer] = (),
    explain: Callable[[int, Witness], None] | None = None,
    obstacle: str | None = None,
) -> None:
    """Record the verdict of an access or a view, and explain its worst answer.

    `obstacle` is why an answer may be undecided with no question asked.
    """
    buffer = event.buffer
    if not answers and buffer.rests_on is None:
        context.record(event.op, Verdict.PROVED)
        return
    is_proved = buffer.rests_on is None and all(answer.is_safe for answer in answers)
    verdict = Verdict.PROVED if is_proved else Verdict.UNDECIDED
    witnesses = [(n, answer.witness) for n, answer in enumerate(answers) if answer.witness]
    reason = None
    if context.wants_reasons and not is_proved and not any(w.is_certain for _, w in witnesses):
        reason = _reason(context, buffer, answers, obstacle)
    if witnesses and explain and not _is_checked_by_hardware(buffer):
        position, witness = max(
            witnesses, key=lambda pair: (pair[1].is_certain, isinstance(pair[1], PartialTile))
        )
        explain(position, witness)
        if reason and reason.promises and not isinstance(witness, PartialTile):
            context.advise(event.op, str(reason))
        verdict = Verdict.FAULTY if witness.is_certain else verdict
    context.record(event.op, verdict, reason)
    if not is_proved and isinstance(event, View):
        buffer.rests_on = event.op
        if reason is not None:
            context.reasons_of_views[event.op] = reason
        buffer.is_suspect |= verdict is Verdict.FAULTY


def _reason(
    context: Context, buffer: Buffer, answers: Sequence[Answer], obstacle: str | None
) -> Reason:
    from memrefkit.rules.bounds.reasons import reason_against, reason_of_buffer

    reason = reason_of_buffer(context, buffer) if buffer.rests_on or buffer.is_suspect else Reason()
    for answer in (one for one in answers if not one.is_safe):
        is_asked = answer.fault is not False
        reason |= reason_against(context, answer.fault) if is_asked else Reason(obstacle=obstacle)
    return reason


def doubt(context: Context, event: View, faults: Sequence[Condition] | None) -> None:
    """Nothing can be proved through a view that may have these faults, or unknown ones."""
    event.buffer.rests_on = event.op
    if context.wants_reasons and faults is not None:
        from memrefkit.rules.bounds.reasons import reason_against

        context.reasons_of_views[event.op] = reason_against(context, any_of(*faults))


def _is_checked_by_hardware(buffer: Buffer) -> bool:
    space = getattr(buffer.value.type, "memory_space", None)
    return isinstance(space, Foreign) and space.key in _CHECKED_SPACES


def is_skipped(context: Context, event: Event) -> bool:
    if context.state.is_replay:
        return True
    if isinstance(event.op, DestinationStyle) and context.is_reported("shape-mismatch", event.op):
        return True
    if event.buffer.is_suspect:
        settle(context, event, [UNDECIDED])
    return event.buffer.is_suspect


def extent_of(witness: Witness, dim: int, extent: Term) -> str:
    return f"dim {dim} has {counted(witness.value(extent), 'element')}"


def are_filled(context: Context, sizes: Sequence[Term]) -> Condition:
    return all_of(*[context.path.proves_non_negative(n - 1) or below(0, n) for n in sizes])
