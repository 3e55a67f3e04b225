"""What `use-after-free` and `double-free` share."""

from __future__ import annotations

from memrefkit.analysis.events import Call, Entry, Escape, Event, Release
from memrefkit.analysis.integers.conditions import all_of, any_of, holds_at, inequalities
from memrefkit.rules.context import Context
from memrefkit.rules.wording import history, name_of, note, on_line

_MOST_FREES = 8
_RULES = ("use-after-free", "double-free")


def _is_within(entry: Entry, call: Call) -> bool:
    return entry.call is not None and call in entry.call.chain()


def report_if_freed(context: Context, event: Event, rule: str, deed: str) -> None:
    """`deed` is what the op does to the buffer, such as `reads`."""
    log = context.state.log
    if not log.frees:
        return
    candidates = [
        (free, allocation, all_of(condition, is_freed))
        for condition, allocation in event.buffer.places
        if allocation.can_be_freed
        and not any(context.is_reported(one, allocation) for one in _RULES)
        for free in log.on(allocation, Release)[-_MOST_FREES:]
        if (is_freed := log.has_happened(free, allocation)) is not False
        # To hand back what the caller had freed is no use of it.
        and not (isinstance(event, Escape) and log.call and not _is_within(free, log.call))
    ]
    # One free may be certain alone; or each input may have met another.
    for some in [[one] for one in candidates] + [candidates] * (len(candidates) > 1):
        faults = [fault for *_, fault in some]
        shown = [term for fault in faults for term in inequalities(fault)]
        if witness := context.certain(any_of(*faults), *shown):
            met = (one for one in some if holds_at(one[2], witness.point))
            free, allocation, _ = next(met, some[0])
            place = on_line(free.site)
            when = " in an earlier trip of the loop" if context.state.is_replay else ""
            context.report(
                rule,
                event.op,
                witness,
                f"this {deed} {name_of(event.buffer)}, whose memory was freed{place}{when}",
                note("freed here", free.op),
                *[note("in this call", free.site)] * (free.call is not None),
                *history(event.buffer),
                cause=allocation,
            )
            return
