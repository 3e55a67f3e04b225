"""Checking a text again after an edit, with the findings of a full check.

Findings are kept for each function. They are kept without their op, which would hold on to the IR,
and without their fix, whose edits may lie anywhere: `checked_at` gives both afresh.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from memrefkit.checking import Checked, check_chunk, check_part, links_of
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.source import Source
from memrefkit.lsp.changes import difference
from memrefkit.lsp.damage import findings_around
from memrefkit.lsp.moves import Move, shifted
from memrefkit.lsp.reach import Outlined, Unbounded, changed_names, mentioning
from memrefkit.pass_logs.dumps import CheckedDump, check_dump
from memrefkit.pass_logs.history import first_sightings
from memrefkit.rechecking import Rechecker
from memrefkit.rules.catalog import DEPENDS_ON_CALLERS
from memrefkit.syntax.chunks import Chunk, split_for_checking
from memrefkit.syntax.outline import FunctionText, function_at, outline

#: A shorter chunk is checked whole in less time than a key takes.
_LONG_CHUNK = 50_000


class _Parts(NamedTuple):
    """The findings of a chunk by function, at the last time that it could be taken apart."""

    source: Source
    chunk: Chunk
    by_function: dict[FunctionText, list[Diagnostic]]
    frame: list[Diagnostic]
    #: Then an edit to any function may bear on any other.
    depends_on_callers: bool


class _ChunkState(NamedTuple):
    chunk: Chunk
    findings: list[Diagnostic]
    parts: _Parts | None
    dump: CheckedDump | None = None


class Snapshot(NamedTuple):
    """One version of a text, checked."""

    source: Source
    rules: frozenset[str]
    chunks: Sequence[_ChunkState] = ()

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return [one for state in self.chunks for one in state.findings]

    @property
    def reported(self) -> list[Diagnostic]:
        """In a log, a bug is reported only at the first dump that has it."""
        dumps = [state.dump for state in self.chunks if state.dump is not None]
        return first_sightings(dumps) if dumps else self.diagnostics

    def updated(self, source: Source, rules: frozenset[str]) -> Snapshot:
        chunks, states = split_for_checking(source.text), []
        rechecker = Rechecker(rules) if any(one.dump for one in chunks) else None
        is_alike = rules == self.rules and any(s.dump for s in self.chunks) == bool(rechecker)
        earlier = self.chunks if is_alike else ()
        by_text = {_key(self.source, state.chunk): state for state in earlier}
        for number, chunk in enumerate(chunks):
            same = by_text.get(_key(source, chunk))
            if same is not None and not (same.parts and same.parts.source is self.source):
                move = Move(self.source, same.chunk, source, chunk)
                if (findings := move.findings(same.findings)) is not None:
                    dump = same.dump and same.dump.with_findings(findings)
                    states.append(_ChunkState(chunk, findings, same.parts, dump))
                    continue
            if rechecker is not None:
                dump, _ = check_dump(source, chunk, rechecker, can_fix=False)
                states.append(_ChunkState(chunk, dump.findings, None, dump))
                continue
            before = same or (earlier[number] if number < len(earlier) else None)
            states.append(_check(source, chunk, rules, before and before.parts))
        return Snapshot(source, rules, states)


def checked_at(source: Source, offset: int, rules: Collection[str] = ()) -> Checked:
    """The IR and the findings of the function around the offset, or else of its whole chunk."""
    chunks = split_for_checking(source.text)
    chunk = chunks[max(bisect_right(chunks, offset, key=lambda one: one.start) - 1, 0)]
    functions = outline(source.text, chunk.start, chunk.end)
    needed = links_of(source, chunk, rules, functions).with_callees(
        [function_at(functions, offset)]
    )
    part = check_part(source, chunk, rules, functions, set(filter(None, needed)), None in needed)
    return part or check_chunk(source, chunk, rules)


def _key(source: Source, chunk: Chunk) -> tuple[str, str | None]:
    return source.text[chunk.start : chunk.end], chunk.dump


def _check(source: Source, chunk: Chunk, rules: Collection[str], old: _Parts | None) -> _ChunkState:
    functions = outline(source.text, chunk.start, chunk.end)
    if_damaged = cache(lambda: old and _check_damaged(source, chunk, rules, old))
    findings = None
    # An expectation can be about a line of another function.
    if len(functions) > 1 and source.text.find("expected-", chunk.start, chunk.end) < 0:
        kept, frame = _still_true(old, source, chunk, functions) if old else ({}, None)
        is_far_reaching = 2 * len(kept) < len(functions)
        if not (is_far_reaching and if_damaged()) and (
            parts := _check_parts(source, chunk, rules, functions, kept, frame)
        ):
            findings = [one for some in parts.by_function.values() for one in some] + parts.frame
            return _ChunkState(chunk, sorted(findings, key=lambda one: one.offset), parts)
        findings = if_damaged()
    # The old parts are of use again once a half-typed brace is closed.
    return _ChunkState(
        chunk, findings or _bare(check_chunk(source, chunk, rules).findings.diagnostics), old
    )


def _check_damaged(
    source: Source, chunk: Chunk, rules: Collection[str], old: _Parts
) -> list[Diagnostic] | None:
    """If the edits since `old` have broken the syntax, the functions that they leave alone keep
    their findings, and only the rest is read.
    """
    if chunk.end - chunk.start < _LONG_CHUNK:
        return None
    edit = difference(_key(old.source, old.chunk)[0], _key(source, chunk)[0])
    move = Move(old.source, old.chunk, source, chunk, edit)
    intact = {}
    for one, findings in old.by_function.items():
        if (moved := move.function(one)) and (kept := move.findings(findings)) is not None:
            intact[moved] = kept
    if not intact or (found := findings_around(source, chunk, rules, list(intact))) is None:
        return None
    found = Move(source, chunk, source, chunk).findings(_bare(found))
    return found and sorted(
        found + [one for some in intact.values() for one in some], key=lambda one: one.offset
    )


def _check_parts(
    source: Source,
    chunk: Chunk,
    rules: Collection[str],
    functions: Sequence[FunctionText],
    kept: dict[FunctionText, list[Diagnostic]],
    frame: list[Diagnostic] | None,
) -> _Parts | None:
    stale: list[FunctionText | None] = [one for one in functions if one not in kept]
    links = links_of(source, chunk, rules, functions)
    stale = links.with_callees(links.with_callers(stale + [None] * (frame is None)))
    chosen, with_frame = set(filter(None, stale)), None in stale
    by_function = {one: [] if one in chosen else kept[one] for one in functions}
    frame, depends = [] if with_frame or frame is None else frame, False
    if stale:
        if (checked := check_part(source, chunk, rules, functions, chosen, with_frame)) is None:
            return None
        depends = DEPENDS_ON_CALLERS in checked.findings.counts
        if depends and len(stale) <= len(functions):
            return _check_parts(source, chunk, rules, functions, {}, None)
        for finding in _bare(checked.findings.diagnostics):
            function = function_at(functions, finding.offset)
            if function is None and with_frame:
                frame.append(finding)
                continue
            if function is None or function not in chosen:
                return None
            # A bracket that is left open in a head takes in the functions after it.
            if (
                finding.rule == "syntax"
                and not function.opening < finding.offset < function.closing
            ):
                return None
            by_function[function].append(finding)
    return _Parts(source, chunk, by_function, frame, depends)


def _still_true(
    old: _Parts, source: Source, chunk: Chunk, functions: Sequence[FunctionText]
) -> tuple[dict[FunctionText, list[Diagnostic]], list[Diagnostic] | None]:
    """The findings of the functions that the edit leaves alone, and of the frame if it does."""
    before = _outlined(old.source, old.chunk, old.by_function)
    after = _outlined(source, chunk, functions)
    edit = difference(before.text, after.text)
    move = Move(old.source, old.chunk, source, chunk, edit)
    is_edited = before.text != after.text
    if is_edited and old.depends_on_callers:
        return {}, None
    new_end = edit.start + len(edit.text)
    try:
        names = changed_names(before, after, edit.start, edit.end, new_end) if is_edited else set()
    except Unbounded:
        return {}, None
    untouched = {}
    for one, findings in old.by_function.items():
        if (moved := move.function(one)) is not None:
            untouched[moved] = findings
    away = [
        one
        for one in functions
        if not is_edited or one.end < chunk.start + edit.start or one.start > chunk.start + new_end
    ]
    if away != list(untouched):
        return {}, None
    mentions = mentioning(names).search
    kept = {}
    for one, findings in untouched.items():
        is_reached = bool(names) and mentions(source.text, one.start, one.end)
        if not is_reached and (moved_findings := move.findings(findings)) is not None:
            kept[one] = moved_findings
    is_in_a_body = all(
        next(side.lines_outside_bodies(edit.start, end), None) is None
        for side, end in ((before, edit.end), (after, new_end))
    )
    if is_in_a_body or not is_edited:
        return kept, move.findings(old.frame)
    # The comments above a function can silence a finding in its head.
    for one in [one for one in away if one.start > chunk.start + new_end][:1]:
        kept.pop(one, None)
    return kept, None


def _outlined(source: Source, chunk: Chunk, functions: Iterable[FunctionText]) -> Outlined:
    text = source.text[chunk.start : chunk.end]
    return Outlined(text, [shifted(one, -chunk.start) for one in functions])


def _bare(findings: list[Diagnostic]) -> list[Diagnostic]:
    for finding in findings:
        finding.op = finding.cause = finding.fix = None
    return findings
