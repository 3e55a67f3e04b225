"""Running the rules on a module."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any, Final, TypeAlias

from memrefkit.analysis.events import Access, EarlyEnd, Event, Pass, Release, View
from memrefkit.analysis.state import Listener, State
from memrefkit.analysis.walk import walk
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.rules.catalog import DEPENDS_ON_CALLERS, RULE_NAMES, STATISTICS, WOKEN_BY, load_rule
from memrefkit.rules.context import Context
from memrefkit.rules.reports import Outcome, Results, covered_by, outcome_of

PROVED: Final = "accesses proved in bounds"
UNDECIDED: Final = "undecided"
#: These come first, since what they find makes the bounds of a buffer meaningless.
_FIRST: Final = ("shape-mismatch", "size-overflow", "dropped-offset")
_ORDER: Final = tuple(dict.fromkeys(_FIRST + RULE_NAMES))


_Check: TypeAlias = Callable[[Context, Any], None]


class Judge:
    """Some rules, and what they have made of the walks that they listened to."""

    def __init__(self, selected: Collection[str]) -> None:
        self.rules = frozenset(selected).intersection(RULE_NAMES)
        self.walks: list[Results] = []
        self._wants_reasons = STATISTICS in selected or "unproven-bounds" in selected
        self._awake: set[str] = set()
        #: For each class of event or transform that has been met since a rule was woken.
        self._checks: dict[type, list[_Check]] = {}

    def listen(self, state: State) -> Listener:
        self.walks.append(Results(state.unit, state.calls))
        context = Context(state, self.rules, self.walks[-1], self._wants_reasons)

        def emit(event: Event | EarlyEnd) -> None:
            if isinstance(event, EarlyEnd):
                context.withdraw_unreached(event)
            # A later trip tells more only about what has been freed.
            elif not state.is_replay or isinstance(event, (Access, Pass, Release)):
                kind = type(event.transform if isinstance(event, View) else event)
                checks = self._checks.get(kind)
                for check in self._meet(kind) if checks is None else checks:
                    check(context, event)

        return emit

    def _meet(self, kind: type) -> list[_Check]:
        """Wake the rules that wait for a kind of event. Gives its checks, in the rules' order."""
        names = {base.__name__ for base in kind.__mro__}
        for rule in self.rules - self._awake:
            if not names.isdisjoint(WOKEN_BY[rule].split()):
                self._awake.add(rule)
                self._checks.clear()
        pairs = [pair for n in _ORDER if n in self._awake for pair in load_rule(n).checks.items()]
        self._checks[kind] = list({check: None for key, check in pairs if issubclass(kind, key)})
        return self._checks[kind]


def judge_groups(
    groups: Sequence[Sequence[Operation]], faulty: Collection[Operation], selected: Collection[str]
) -> list[Outcome]:
    """For groups of ops that no call links. A function that holds a `faulty` op is left out."""
    judge = Judge(selected)
    numbers = {root: number for number, group in enumerate(groups) for root in group}
    if judge.rules:
        walk(list(numbers), faulty, judge.listen)
    by_group: list[list[Results]] = [[] for _ in groups]
    number = 0
    for results in judge.walks:
        number = numbers.get(results.unit, number)  # what a root holds is walked straight after it
        by_group[number].append(results)
    covered = covered_by(judge.walks)
    return [outcome_of(walks, covered) for walks in by_group]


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
    roots = [module] if isinstance(module, Operation) else module
    (outcome,) = judge_groups([roots], faulty, selected)
    return outcome.findings, counts_of(outcome)
