"""Quick fixes and fix-all. As with `--fix`, each is offered only if a new check bears it out."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy

from memrefkit.checking import check_source
from memrefkit.fixes.repair import repair
from memrefkit.ir.diagnostics import Diagnostic, Edit, Fix
from memrefkit.ir.source import Source
from memrefkit.lsp.changes import differences
from memrefkit.lsp.incremental import Snapshot, checked_at

_MOST_FIXES = 8


def quick_fixes(snapshot: Snapshot, first: int, last: int) -> Iterator[tuple[Diagnostic, Fix]]:
    """For the findings on these lines, which count from 1."""
    fresh: dict[object, Diagnostic] = {}
    for finding in [one for one in snapshot.diagnostics if _is_on(one, first, last)][:_MOST_FIXES]:
        if finding.span is not None and _key(finding) not in fresh:
            checked = checked_at(snapshot.source, finding.span.start, snapshot.rules)
            fresh.update((_key(one), one) for one in checked.findings.diagnostics)
        fix = fresh.get(_key(finding), finding).fix
        if fix is not None and _is_better(snapshot, finding, fix):
            yield finding, fix


def _key(finding: Diagnostic) -> object:
    return finding.span, finding.rule, finding.message


def _is_on(finding: Diagnostic, first: int, last: int) -> bool:
    spans = list(filter(None, [finding.span, finding.label and finding.label.span]))
    lines = [span.source.locate(edge).line for span in spans for edge in span[1:]]
    return bool(lines) and min(lines) <= last and first <= max(lines)


def _is_better(snapshot: Snapshot, finding: Diagnostic, fix: Fix) -> bool:
    trial = copy(finding)
    trial.fix, trial.help = fix, []

    def check(source: Source) -> list[Diagnostic]:
        if source is snapshot.source:
            return [trial if one is finding else one for one in snapshot.diagnostics]
        return snapshot.updated(source, snapshot.rules).diagnostics

    return repair(snapshot.source, check).text != snapshot.source.text


def fix_all(snapshot: Snapshot) -> list[Edit]:
    """What `memref check --fix` would do."""
    if not snapshot.diagnostics:
        return []
    repaired = repair(snapshot.source, lambda text: check_source(text, snapshot.rules).diagnostics)
    return differences(snapshot.source.text, repaired.text)
