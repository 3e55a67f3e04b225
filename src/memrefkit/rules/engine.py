"""Running the rules on a module."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from memrefkit.analysis.events import Access, EarlyEnd, Event, Pass, Release, View
from memrefkit.analysis.state import State
from memrefkit.analysis.walk import Listener, walk
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.rules.catalog import DEPENDS_ON_CALLERS, RULE_NAMES, STATISTICS, load_rule
from memrefkit.rules.context import Context
from memrefkit.rules.reports import Outcome, Results, outcome_of
from memrefkit.rules.rule import Rule

PROVED, UNDECIDED = "accesses proved in bounds", "undecided"
#: These come first, since what they find makes the bounds of a buffer meaningless.
_FIRST = ("shape-mismatch", "size-overflow", "dropped-offset")


class _Checks(dict[type, list[Callable[[Context, Any], None]]]):
    """Those for each class of event or transform, in the order of the rules."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._all = [pair for rule in rules for pair in rule.checks.items()]
        self[EarlyEnd] = [Context.withdraw_unreached]

    def __missing__(self, kind: type) -> list[Callable[[Context, Any], None]]:
        self[kind] = list(dict.fromkeys(check for key, check in self._all if issubclass(kind, key)))
        return self[kind]


class Judge:
    """Some rules, and what they have made of the walks that they listened to."""

    def __init__(self, selected: Collection[str]) -> None:
        names = sorted((n for n in RULE_NAMES if n in selected), key=lambda n: n not in _FIRST)
        self.rules = {name: load_rule(name) for name in names}
        self.walks: list[Results] = []
        self._wants_reasons = STATISTICS in selected or "unproven-bounds" in selected
        self._checks = _Checks(self.rules.values())

    def listen(self, state: State) -> Listener:
        self.walks.append(Results(state.unit, state.calls))
        context, checks = (
            Context(state, self.rules, self.walks[-1], self._wants_reasons),
            self._checks,
        )

        def emit(event: Event | EarlyEnd) -> None:
            if state.is_replay and not isinstance(event, Access | Pass | Release | EarlyEnd):
                return  # a later trip tells more only about what has been freed
            for check in checks[type(event.transform if type(event) is View else event)]:
                check(context, event)

        return emit


def judge_module(
    roots: Sequence[Operation], faulty: Collection[Operation], selected: Collection[str]
) -> Outcome:
    """A function that is or holds one of the `faulty` ops is left out."""
    judge = Judge(selected)
    if judge.rules:
        walk(roots, faulty, judge.listen)
    return outcome_of(judge.walks)


def counts_of(outcome: Outcome) -> Counter[str]:
    counts = +Counter({UNDECIDED: len(outcome.undecided), DEPENDS_ON_CALLERS: outcome.dependent})
    if outcome.has_accesses:
        counts[PROVED] = len(outcome.proved)
    return counts


def run_rules(
    module: Operation | Sequence[Operation],
    faulty: Collection[Operation],
    selected: Collection[str],
) -> tuple[list[Diagnostic], Counter[str]]:
    """The findings of the selected rules in a module or some functions, and the counts."""
    outcome = judge_module([module] if isinstance(module, Operation) else module, faulty, selected)
    return outcome.findings, counts_of(outcome)
