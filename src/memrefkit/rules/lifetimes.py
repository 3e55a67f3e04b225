"""What `use-after-free` and `double-free` share."""

from __future__ import annotations

from memrefkit.analysis.conditions import all_of, any_of, holds_at, inequalities
from memrefkit.analysis.events import Event, Pass, Release
from memrefkit.analysis.summaries import Parameter, is_touched
from memrefkit.rules.context import Context, history, name_of, note

_MOST_FREES = 8
_RULES = ("use-after-free", "double-free")


def _is_touched(context: Context, event: Pass) -> bool:
    callee = context.state.callees.of(event.op)
    return callee is None or is_touched(Parameter(callee, event.position), context.state)


def report_if_freed(context: Context, event: Event, rule: str, deed: str) -> None:
    """`deed` is what the op does to the buffer, such as `reads`."""
    log = context.state.log
    if not log.has_frees:
        return
    candidates = [
        (free.op, allocation, all_of(condition, is_freed))
        for condition, allocation in event.buffer.places
        if allocation.can_be_freed
        and not any(context.is_reported(one, allocation) for one in _RULES)
        for free in log.on(allocation, Release)[-_MOST_FREES:]
        if (is_freed := log.has_happened(free, allocation)) is not False
    ]
    # One free may be certain alone; or each input may have met another.
    for some in [[one] for one in candidates] + [candidates] * (len(candidates) > 1):
        faults = [fault for *_, fault in some]
        shown = [term for fault in faults for term in inequalities(fault)]
        if witness := context.certain(any_of(*faults), *shown):
            met = (one for one in some if holds_at(one[2], witness.point))
            free, allocation, _ = next(met, some[0])
            if isinstance(event, Pass) and not _is_touched(context, event):
                return
            place = f" on line {free.location.line}" if free.location else ""
            when = " in an earlier trip of the loop" if context.state.is_replay else ""
            context.report(
                rule,
                event.op,
                witness,
                f"this {deed} {name_of(event.buffer)}, whose memory was freed{place}{when}",
                note("freed here", free),
                *history(event.buffer),
                cause=allocation,
            )
            return
