"""Warnings that a report gives once for each file."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy

from memrefkit.ir.diagnostics import Diagnostic, Fix
from memrefkit.phrasing import counted


def once_for_each_name(found: Iterable[Diagnostic]) -> list[Diagnostic]:
    """A file's findings for a report. The first warning about a name gets the others' fixes."""
    groups: dict[object, list[Diagnostic]] = {}
    for one in found:
        groups.setdefault(one.once_for or one, []).append(one)
    return [_for_all(group) if group[1:] else group[0] for group in groups.values()]


def _for_all(group: list[Diagnostic]) -> Diagnostic:
    first = copy(group[0])
    if others := len({one.span.location.line for one in group if one.span}) - 1:
        first.explanation = [*first.explanation, f"also on {counted(others, 'later line')}"]
    if fixes := [one.fix for one in group if one.fix]:
        first.fix = Fix(fixes[0].title, tuple(sorted(edit for fix in fixes for edit in fix.edits)))
    return first
