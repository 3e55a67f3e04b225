"""What a pass must not do besides breaking the IR: bring a bug, or change a result."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from memrefkit.checking import check
from memrefkit.comparing import compare
from memrefkit.comparing.outcome import Outcome
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.rewriting.cloning import clone


class NewBugs:
    """A pass may copy or reword a bug of its input, so bugs go by their function and rule."""

    def __init__(self, module: Operation, rules: bool | str | Iterable[str]) -> None:
        self._rules = None if isinstance(rules, bool) else rules
        self._known = set(map(_kind, self._findings(module)))
        self._functions = _function_names(module)

    def after_pass(self, module: Operation) -> list[Diagnostic]:
        found, functions = self._findings(module), _function_names(module)
        # Inlining, outlining and renaming move a bug, from a function that goes or to a new one.
        gone, come = self._functions - functions, functions - self._functions
        moved = {rule for name, rule in self._known if name in gone}
        anywhere = {rule for _, rule in self._known}
        new = [
            one
            for one in found
            if _kind(one) not in self._known
            and one.rule not in (anywhere if _kind(one)[0] in come else moved)
        ]
        self._known.update(map(_kind, found))
        self._functions = functions
        return new

    def _findings(self, module: Operation) -> list[Diagnostic]:
        """A warning counts only if its rule was asked for by name."""
        found = check(module, self._rules, ignore="verify")
        return [one for one in found if one.severity == "error" or self._rules is not None]


def _function_names(module: Operation) -> set[str | None]:
    return {op.symbol_name for op in module.walk() if op.regions and op.is_isolated}


def _kind(finding: Diagnostic) -> tuple[str | None, str]:
    around = [finding.op, *finding.op.ancestors()] if finding.op else []
    return next((op.symbol_name for op in around if op.symbol_name), None), finding.rule


class SameResults:
    """Each stage is held to the latest one that could be run."""

    def __init__(self, module: Operation, settings: bool | Mapping[str, Any]) -> None:
        self._settings = {} if isinstance(settings, bool) else settings
        self._before = clone(module)

    def after_pass(self, module: Operation) -> Outcome:
        outcome = compare(self._before, module, **self._settings)
        if not any(one.stage == "after" for one in outcome.skipped):
            self._before = clone(module)
        return outcome
