"""What `use-after-free` and `double-free` share."""

from __future__ import annotations

from memrefkit.analysis.conditions import all_of, any_of, holds_at, inequalities
from memrefkit.analysis.events import Event
from memrefkit.rules.context import Context, history, name_of, note

_MOST_FREES = 8


def report_if_freed(context: Context, event: Event, rule: str, deed: str) -> None:
    """`deed` is what the op does to the buffer, such as `reads`."""
    candidates = [
        (free, all_of(condition, free.condition))
        for condition, allocation in event.buffer.places
        if not any(
            context.is_reported(one, allocation) for one in ("use-after-free", "double-free")
        )
        for free in allocation.frees[-_MOST_FREES:]
        if free.condition is not False
    ]
    # One free may be certain alone; or each input may have met another.
    for some in [[one] for one in candidates] + [candidates] * (len(candidates) > 1):
        faults = [fault for _, fault in some]
        shown = [term for fault in faults for term in inequalities(fault)]
        if witness := context.certain(any_of(*faults), *shown):
            free = next((one for one, fault in some if holds_at(fault, witness.point)), some[0][0])
            place = f" on line {free.op.location.line}" if free.op.location else ""
            when = " in an earlier trip of the loop" if context.state.is_replay else ""
            context.report(
                rule,
                event.op,
                witness,
                f"this {deed} {name_of(event.buffer)}, whose memory was freed{place}{when}",
                note("freed here", free.op),
                *history(event.buffer),
                cause=free.allocation,
            )
            return
