"""Asking whether bounds hold, and recording or reporting the answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.conditions import Condition, all_of, below
from memrefkit.analysis.events import Event, View
from memrefkit.analysis.questions import UNDECIDED, Answer, Witness
from memrefkit.analysis.terms import Term
from memrefkit.ir.diagnostics import Note
from memrefkit.ir.element import Foreign
from memrefkit.rules.bounds.tiles import PartialTile, ask_of_last_tile, report_tile
from memrefkit.rules.context import Context, counted, unless_empty
from memrefkit.rules.reports import Verdict

#: In these memory spaces the hardware checks the bounds, and compilers rely on that.
_CHECKED_SPACES = (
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
    answer = context.ask(fault, shown, assumed, "unproven-bounds" in context.rules)
    if isinstance(extent, int) or answer.is_settled or "partial-tile" not in context.rules:
        return answer
    return ask_of_last_tile(context, fault, shown, assumed, extent) or answer


def ask_unless_empty(
    context: Context, fault: Condition, shown: Sequence[Term], assumed: Condition, extent: Term
) -> Answer:
    """It is no excuse that all is well where the caller makes `extent` 0."""
    answer = ask(context, fault, shown, assumed, extent)
    if not answer.is_settled and (is_filled := unless_empty(extent)) is not True:
        witness = context.certain(fault, *shown, assumed=all_of(assumed, is_filled))
        return Answer(False, witness) if witness else answer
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
) -> None:
    """Record the verdict of an access or a view, and explain its worst answer."""
    buffer = event.buffer
    if not answers and buffer.rests_on is None:
        context.record(event.op, Verdict.PROVED)
        return
    is_proved = buffer.rests_on is None and all(answer.is_safe for answer in answers)
    verdict = Verdict.PROVED if is_proved else Verdict.UNDECIDED
    witnesses = [(n, answer.witness) for n, answer in enumerate(answers) if answer.witness]
    if witnesses and explain and not _is_checked_by_hardware(buffer):
        position, witness = max(
            witnesses, key=lambda pair: (pair[1].is_certain, isinstance(pair[1], PartialTile))
        )
        explain(position, witness)
        verdict = Verdict.FAULTY if witness.is_certain else verdict
    context.record(event.op, verdict)
    if not is_proved and isinstance(event, View):
        buffer.rests_on = buffer.rests_on or event.op
        buffer.is_suspect |= verdict is Verdict.FAULTY


def _is_checked_by_hardware(buffer: Buffer) -> bool:
    space = getattr(buffer.value.type, "memory_space", None)
    return isinstance(space, Foreign) and space.key in _CHECKED_SPACES


def is_skipped(context: Context, event: Event) -> bool:
    if context.state.is_replay:
        return True
    if event.buffer.is_suspect:
        settle(context, event, [UNDECIDED])
    return event.buffer.is_suspect


def extent_of(witness: Witness, dim: int, extent: Term) -> str:
    return f"dim {dim} has {counted(witness.value(extent), 'element')}"


def are_filled(context: Context, sizes: Sequence[Term]) -> Condition:
    return all_of(*[context.path.proves_non_negative(n - 1) or below(0, n) for n in sizes])
