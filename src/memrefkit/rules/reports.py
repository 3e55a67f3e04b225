"""What the rules make of each walk, and which of that stands once all functions are walked.

An op is judged in the walk of its own function, for any arguments, and again in each call of it.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from enum import IntEnum
from typing import Final, NamedTuple

from memrefkit.analysis.calls.callees import CallRecord
from memrefkit.analysis.events import Call
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.rules.rule import Rule
from memrefkit.rules.wording import on_line

_OTHER: Final = "it may overrun, in a trip that an assertion may prevent"


class Verdict(IntEnum):
    """Of the bounds of an access or a view. An op with several has the worst."""

    PROVED = 0
    UNDECIDED = 1
    FAULTY = 2


class Reason(NamedTuple):
    """Why an access is undecided: what would settle it, and what else stands in the way."""

    promises: Sequence[str] = ()
    #: The promises are all about the function's inputs.
    is_for_caller: bool = True
    obstacle: str | None = None

    def __or__(self, other: Reason) -> Reason:
        promises = list(dict.fromkeys([*self.promises, *other.promises]))
        is_for_caller = self.is_for_caller and other.is_for_caller
        return Reason(promises, is_for_caller, self.obstacle or other.obstacle)

    def __str__(self) -> str:
        lead = "the caller must promise that" if self.is_for_caller else "nothing shows that"
        wanted = f"{lead} {', and that '.join(self.promises)}" if self.promises else None
        return "; ".join(filter(None, [wanted, self.obstacle])) or _OTHER


#: The walked function's own op that leads to an op, or None for its own; and the op.
_Place = tuple[Operation | None, Operation]


class Report(NamedTuple):
    rule: Rule
    op: Operation
    #: The calls that lead to the op, from the walked function's own.
    calls: Sequence[Operation]
    #: None if it is silenced, or only follows from another.
    diagnostic: Diagnostic | None

    @property
    def key(self) -> Hashable:
        return self.rule.name, self.op, self.calls[0] if self.calls else None

    @property
    def keys_in_callees(self) -> list[Hashable]:
        """Those of the same fault, as the walks of the functions on the way would report it."""
        return [(self.rule.name, self.op, one) for one in (*self.calls, None)[1:]]


class Results:
    """Those of one walk."""

    def __init__(self, unit: Operation, calls: CallRecord) -> None:
        self.unit, self.calls = unit, calls
        self.reports: list[Report] = []
        self.verdicts: dict[_Place, Verdict] = {}
        self.reasons: dict[_Place, Reason] = {}

    def verdict(self, op: Operation, call: Call | None) -> Verdict | None:
        return self.verdicts.get((call.site if call else None, op))


class Outcome(NamedTuple):
    findings: list[Diagnostic]
    #: An op with an error is in neither, nor is one with a warning that is in bounds.
    proved: list[Operation]
    #: With the reasons, if those were asked for.
    undecided: dict[Operation, str]
    #: How many functions might have other findings if they had other callers.
    dependent: int
    has_accesses: bool


def _have_calls(walks: Sequence[Results]) -> bool:
    return any(walk.calls.covered or walk.calls.missed for walk in walks)


def covered_by(walks: Sequence[Results]) -> set[Operation]:
    """The functions that are judged by their calls."""
    if not _have_calls(walks):
        return set()
    from memrefkit.analysis.calls.callers import covered_functions

    return covered_functions({walk.unit: walk.calls for walk in walks})


def outcome_of(walks: Sequence[Results], covered: set[Operation]) -> Outcome:
    dependent = 0
    if _have_calls(walks):
        from memrefkit.analysis.calls.callers import is_private

        called = {callee for walk in walks for callee in walk.calls.own.values()}
        doubtful = {w.unit for w in walks if not all(one.rule.is_certain for one in w.reports)}
        dependent = sum(is_private(one) for one in called if one in doubtful)
        dependent += sum(one.calls.is_limited for one in walks)
    reports = list(_standing(walks, covered))
    findings = {
        (one.rule.name, diagnostic.op): diagnostic
        for one in reports[::-1]
        if (diagnostic := one.diagnostic)
    }
    verdicts, reasons = _verdicts(walks, covered), _reasons(walks, covered)
    for one in reports:
        if one.op in verdicts and one.diagnostic:
            is_open = verdicts[one.op] is Verdict.UNDECIDED and one.rule.severity != "error"
            verdicts[one.op] = Verdict.UNDECIDED if is_open else Verdict.FAULTY
    return Outcome(
        list(findings.values())[::-1],
        [op for op, verdict in verdicts.items() if verdict is Verdict.PROVED],
        {op: reasons.get(op, _OTHER) for op, one in verdicts.items() if one is Verdict.UNDECIDED},
        dependent,
        bool(verdicts),
    )


def _standing(walks: Sequence[Results], covered: set[Operation]) -> Iterator[Report]:
    """Each fault in the innermost function that has it; but not for inputs that no caller gives."""
    outermost = [one for walk in walks if walk.unit not in covered for one in walk.reports]
    confirmed = {key for one in outermost for key in one.keys_in_callees}
    true = [
        one
        for walk in walks
        for one in walk.reports
        if walk.unit not in covered
        or one.rule.is_certain
        or (one.diagnostic and one.key in confirmed)
    ]
    known = {one.key for one in true}
    return (one for one in true if known.isdisjoint(one.keys_in_callees))


def _verdicts(walks: Sequence[Results], covered: set[Operation]) -> dict[Operation, Verdict]:
    unproved = {
        op
        for walk in (walks if covered else ())
        if walk.unit not in covered
        for (_, op), verdict in walk.verdicts.items()
        if verdict is not Verdict.PROVED
    }
    verdicts = {}
    for walk in walks:
        is_covered = walk.unit in covered
        for (site, op), verdict in walk.verdicts.items():
            if site is None:
                is_excused = is_covered and verdict is Verdict.UNDECIDED and op not in unproved
                verdicts[op] = Verdict.PROVED if is_excused else verdict
    return verdicts


def _reasons(walks: Sequence[Results], covered: set[Operation]) -> dict[Operation, str]:
    """In a function that is judged by its calls, those of the first call that leaves it open."""
    in_calls: dict[Operation, str] = {}
    for walk in (one for one in walks if one.unit not in covered):
        for (site, op), reason in walk.reasons.items():
            if site is not None and op not in in_calls:
                in_calls[op] = f"as @{walk.unit.symbol_name} calls it{on_line(site)}, {reason}"
    return {
        op: (walk.unit in covered and in_calls.get(op)) or str(reason)
        for walk in walks
        for (site, op), reason in walk.reasons.items()
        if site is None
    }
