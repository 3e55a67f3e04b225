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
from memrefkit.rules.catalog import RULE_NAMES, load_rule
from memrefkit.rules.context import Context, Verdict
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


def run_rules(
    module: Operation | Sequence[Operation],
    faulty: Collection[Operation],
    selected: Collection[str],
) -> tuple[list[Diagnostic], Counter[str]]:
    """The findings of the selected rules, and the counts for the summary.

    `module` may also be some functions of one. A function that is or holds one of the `faulty`
    ops is left out.
    """
    found: dict[Diagnostic, None] = {}
    verdicts: dict[Operation, Verdict] = {}
    names = sorted((name for name in RULE_NAMES if name in selected), key=lambda n: n not in _FIRST)
    rules = {name: load_rule(name) for name in names}
    checks = _Checks(rules.values())

    def listen(state: State) -> Listener:
        context = Context(state, rules, found, verdicts)

        def emit(event: Event | EarlyEnd) -> None:
            if state.is_replay and not isinstance(event, Access | Pass | Release | EarlyEnd):
                return  # a later trip tells more only about what has been freed
            for check in checks[type(event.transform if type(event) is View else event)]:
                check(context, event)

        return emit

    if rules:
        walk([module] if isinstance(module, Operation) else module, faulty, listen)
    return list(found), _counts(verdicts, found)


def _counts(verdicts: dict[Operation, Verdict], findings: Collection[Diagnostic]) -> Counter[str]:
    """An op with a finding is neither proved nor undecided."""
    counts = Counter({PROVED: 0} if verdicts else {})
    verdicts.update(
        {one.op: Verdict.FAULTY for one in findings if one.op and one.severity == "error"}
    )
    warned = {one.op for one in findings}
    for op, verdict in verdicts.items():
        if verdict is not Verdict.FAULTY:
            counts[PROVED if verdict is Verdict.PROVED and op not in warned else UNDECIDED] += 1
    return counts
