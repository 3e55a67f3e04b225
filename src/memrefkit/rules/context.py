"""What a rule works with inside one function: questions to ask, and a way to report."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable

from memrefkit.analysis.buffers import Allocation, Buffer
from memrefkit.analysis.events import Access, Call, EarlyEnd, Entry
from memrefkit.analysis.integers.atoms import Trip
from memrefkit.analysis.integers.conditions import (
    INPUT,
    Condition,
    Unknown,
    all_of,
    any_of,
    are_positive,
    below,
    holds_at,
    inequalities,
    negation,
)
from memrefkit.analysis.integers.path import Step
from memrefkit.analysis.integers.terms import Symbolic, Term, factors_of, highest, lowest
from memrefkit.analysis.solving.questions import Witness
from memrefkit.analysis.state import State
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, Note
from memrefkit.rules.catalog import load_rule
from memrefkit.rules.reports import Reason, Report, Results, Verdict
from memrefkit.rules.suppression import unsuppressed
from memrefkit.rules.wording import describe_witness, moved_to_call


class Context:
    def __init__(
        self, state: State, rules: frozenset[str], results: Results, wants_reasons: bool
    ) -> None:
        self.state = state
        self.path = state.path
        self.rules = rules
        self._results = results
        self.wants_reasons = wants_reasons
        #: Why nothing can be proved through the results of some ops.
        self.reasons_of_views: dict[Operation, Reason] = {}
        self.questions = state.questions
        #: Views that may overhang their allocation, each with the check for an access through it.
        self.overhanging: dict[Buffer, Callable[[Access], None]] = {}
        #: What has been proved on the path up to `_step`. The ops of one body ask much the same.
        self._fitting: set[object] = set()
        self._step: Step | None = None
        self._causes: set[Hashable] = set()
        self._reported_ops: set[tuple[Operation, Call | None]] = set()
        #: The findings that need more than a loop's first trip, each with the trip that it needs.
        self._later: dict[Trip, list[tuple[Report, int]]] = {}

    def plainly_fits(self, start: Term, length: Term, limit: Term) -> bool:
        """Whether ranges alone show that `0 <= start` and `start + length <= limit`."""
        if lowest(start) < 0:
            return False
        if highest(start) + highest(length) <= lowest(limit):
            return True
        if isinstance(start, Trip) and start.span is limit and length == 1:
            return True
        if (step := self.path.last_step()) is not self._step:
            self._step, self._fitting = step, set()
        key: object = start, length, limit
        if key not in self._fitting:
            if not self.path.quick.proves_sum_fits(start, length, limit):
                return False
            self._fitting.add(key)
        return True

    def record(self, op: Operation, verdict: Verdict, reason: Reason | None = None) -> None:
        # The first walk of a loop covers all its trips, so a single trip can only add a fault.
        is_news = not self.state.unrolled or verdict is Verdict.FAULTY
        call, verdicts = self.state.log.call, self._results.verdicts
        if is_news and verdict >= verdicts.get(key := (call.site if call else None, op), 0):
            verdicts[key] = verdict
            if reason is not None:
                reasons = self._results.reasons
                reasons[key] = reasons[key] | reason if key in reasons else reason

    def certain(self, fault: Condition, *shown: Term, assumed: Condition = True) -> Witness | None:
        """A witness, if the fault is certain. It can give the values of the terms in `shown`."""
        return None if fault is False else self.questions.ask(fault, shown, assumed).witness

    def certainly_in(
        self, buffer: Buffer, allocations: Iterable[Allocation]
    ) -> tuple[Witness, Allocation] | None:
        """A witness that a buffer lies in one of some allocations, and which that is."""
        wanted = list(allocations)
        places = [place for place in buffer.places if place.allocation in wanted]
        conditions = [place.condition for place in places]
        shown = [term for condition in conditions for term in inequalities(condition)]
        if witness := self.certain(any_of(*conditions), *shown):
            for condition, allocation in places:
                if holds_at(condition, witness.point):
                    return witness, allocation
        return None

    def is_faulty(self, entry: Entry) -> bool:
        """Whether any finding about it would only follow from one that has been made."""
        return (
            entry.buffer.is_suspect
            or (entry.op, entry.call) in self._reported_ops
            or self._results.verdict(entry.op, entry.call) is Verdict.FAULTY
        )

    def is_reported(self, rule: str, cause: Hashable) -> bool:
        return self._key(rule, cause) in self._causes

    def _key(self, rule: str, cause: Hashable) -> Hashable:
        """An op is another cause in each call."""
        return rule, cause, self.state.log.call if isinstance(cause, Operation) else None

    def report(
        self,
        rule: str,
        op: Operation,
        witness: Witness,
        message: str,
        *notes: Note,
        cause: Hashable = None,
        wider_cause: Hashable = None,
        help: str | None = None,
        right_type: MemRefType | None = None,
    ) -> None:
        """Findings of a rule with an equal `cause`, or at the same op, give just the first.

        So do those with an equal `wider_cause`, unless a comment silences the first.
        `right_type` is the type that `--fix` should give the op's result. To report an earlier
        entry of the log, first get `state.inside` its call.
        """
        call, wider = self.state.log.call, self._key(rule, wider_cause)
        causes = {self._key(rule, op), self._key(rule, op if cause is None else cause)}
        is_new = self._causes.isdisjoint([*causes, wider])
        self._causes |= causes
        self._reported_ops.add((op, call))
        calls = [*call.chain()][::-1] if call else []
        diagnostic: Diagnostic | None = None
        if is_new:
            values, loops = describe_witness(witness, self._unrolled_values())
            pause = "," * message.startswith(("%", "dim "))  # or it would run into the last value
            diagnostic = Diagnostic(
                f"when {values}{pause} {message}" if values else message,
                op.span,
                rule=rule,
                severity=load_rule(rule).severity,
                op=op,
                notes=[one for one in (*notes, *loops) if one.span],
                cause=right_type,
            )
            diagnostic.help += [help] if help else []
            if calls:
                diagnostic = (
                    moved_to_call(diagnostic, calls) if unsuppressed([diagnostic]) else None
                )
            if wider_cause is not None and diagnostic and unsuppressed([diagnostic]):
                self._causes.add(wider)
        report = Report(load_rule(rule), op, [one.op for one in calls], diagnostic)
        self._results.reports.append(report)
        for atom, value in witness.point.items():
            if isinstance(atom, Trip) and value:
                self._later.setdefault(atom, []).append((report, value))

    def advise(self, op: Operation, help: str) -> None:
        """Add to the finding that has just been made at an op, if one has."""
        for report in self._results.reports[-1:]:
            if report.op is op and report.diagnostic and help not in report.diagnostic.help:
                report.diagnostic.help.insert(0, help)

    def _unrolled_values(self) -> list[str]:
        state, shown = self.state, []
        for block in state.unrolled:
            calls = state.log.call.chain() if state.log.call else ()
            with state.inside(next((one for one in calls if block in one.depths), None)):
                numbers = [(value.name, state.meanings.get(value)) for value in block.arguments]
            shown += [f"{name} = {n}" for name, n in numbers if name and type(n) is int]
        return shown

    def withdraw_unreached(self, end: EarlyEnd) -> None:
        """Take back the findings whose trip an assertion in an earlier trip may prevent."""
        results = self._results
        for trip in end.trips:
            for report, needed in self._later.pop(trip, ()):
                if not self.path.refutes(all_of(negation(end.asserted), below(trip, needed))):
                    results.reports = [one for one in results.reports if one is not report]
                    key = report.calls[0] if report.calls else None, report.op
                    if report.diagnostic and results.verdicts.get(key) is Verdict.FAULTY:
                        results.verdicts[key] = Verdict.UNDECIDED


def unless_empty(*sizes: Term) -> Condition:
    """That the sizes are above 0, if each is just a multiple of inputs; else `True`.

    An op that is right only when the caller passes empty buffers is at fault.
    """
    if all(map(_is_multiple_of_inputs, sizes)):
        return are_positive(sizes)
    return True


def dims_are_filled(term: Term) -> Condition:
    """That no dim of an argument which the term counts is 0."""
    atoms = () if isinstance(term, int) else term.parts
    dims = [one for one in atoms if isinstance(one, Unknown) and one.is_size]
    return all_of(*map(unless_empty, dims))


def _is_multiple_of_inputs(size: Term) -> bool:
    if not isinstance(size, Symbolic) or size.constant or len(size.parts) != 1:
        return False
    ((atom, factor),) = size.parts.items()
    factors = factors_of(atom)
    return factor > 0 and all(isinstance(one, Unknown) and one.origin is INPUT for one in factors)
