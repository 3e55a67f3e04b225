"""Bringing the `expected-error` and `expected-note` comments of a lit test up to date."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memrefkit.ir.diagnostics import Diagnostic, Edit
from memrefkit.ir.source import Source, Span
from memrefkit.lit.expectations import Expectation, expectations_in
from memrefkit.lit.matching import Matcher
from memrefkit.lit.messages import Message
from memrefkit.lit.unchecked import unchecked_spans
from memrefkit.syntax import places
from memrefkit.syntax.chunks import Chunk
from memrefkit.syntax.edits import Shift, apply_edits, line_end_at, removal
from memrefkit.syntax.reader import Reading

#: An expectation holds one line, must not split the file, and has none of the words that we add
#: to MLIR's.
_UNWANTED = r"[\r\n]|// -----|; did you mean '|: this '[{}]' "


class Case(NamedTuple):
    """One part of a test, and what we report for it."""

    chunk: Chunk
    reading: Reading
    messages: Sequence[Message]


class Update(NamedTuple):
    text: str
    #: What is left as it was, and why.
    warnings: list[Diagnostic]


def updated_expectations(source: Source, cases: Sequence[Case], ran_all_passes: bool) -> Update:
    """The text in which each message is expected, and no error or note that cannot come.

    An expectation that is met stays as it is, but for a count of lines that has to change.
    """
    matcher = Matcher(source)
    unexpected = [[one for one in case.messages if matcher.take(one)] for case in cases]
    unmet: list[list[Expectation]] = [[] for _ in cases]
    for one in matcher.unmet:
        if one.span.source is source:
            number = bisect_right(cases, _target(one).end, key=lambda case: case.chunk.start)
            unmet[number - 1].append(one)
    editor = _Editor(source, ran_all_passes)
    for case, expectations, messages in zip(cases, unmet, unexpected, strict=True):
        if expectations or messages:
            editor.update(case, expectations, messages)
    return Update(editor.text(), editor.warnings)


def _target(expectation: Expectation) -> Span:
    """The line that it is about; or, if there is no such line, the comment."""
    source, line = expectation.span.source, expectation.line
    if line is None or not 0 < line < len(source.line_starts):
        return expectation.span
    return Span(source, source.line_starts[line - 1], source.line_starts[line] - 1)


class _Editor:
    def __init__(self, source: Source, ran_all_passes: bool) -> None:
        self._source, self._ran_all_passes = source, ran_all_passes
        self.warnings: list[Diagnostic] = []
        self._edits: list[Edit] = []
        self._removed: set[Expectation] = set()

    def _warn(self, message: str, span: Span | None) -> None:
        self.warnings.append(Diagnostic(message, span, severity="warning"))

    def update(self, case: Case, unmet: list[Expectation], unexpected: list[Message]) -> None:
        source, start = self._source, case.chunk.start
        first = case.messages[0].span if case.messages else None
        if start and first and first.location.line == source.locate(start).line:
            self._warn("the file is split within this comment, so this part is left", first)
            return
        kept = self._beyond_us(case, unmet)
        for one in kept:
            self._warn(f"this expected-{one.severity} cannot be checked, so it is left", one.span)
        stale: dict[tuple[str, int | None], list[Expectation]] = defaultdict(list)
        for one in unmet:
            if one not in kept and one.severity in ("error", "note"):
                stale[one.severity, one.line].append(one)
        missing: dict[int, list[Message]] = defaultdict(list)
        for message in _distinct(_reached(case, kept, unexpected)):
            line = (
                message.span.location.line if message.span else source.locate(case.chunk.end).line
            )
            if message.place not in (None, (source.path, line)):
                self._warn("the op's loc(...) sends its error elsewhere", message.span)
            elif outdated := stale.get((message.severity, line if message.place else None)):
                self._edits += _refreshing(outdated.pop(0), message)
            else:
                missing[line].append(message)
        for some in stale.values():
            self._removed.update(some)
            self._edits += map(_removing, some)
        self._edits += (_announcing(source, line, some) for line, some in missing.items())

    def _beyond_us(self, case: Case, unmet: list[Expectation]) -> list[Expectation]:
        """Those that an op, a type or a pass of another tool may meet."""
        if not (case.messages or self._ran_all_passes):
            return unmet
        unchecked = (
            unchecked_spans(case.reading, Span(self._source, *case.chunk[:2])) if unmet else []
        )
        reported = {one.place[1] for one in case.messages if one.place}

        def is_beyond_us(one: Expectation) -> bool:
            _, start, end = _target(one)
            if one.line in reported:  # an op may blame those in its regions, unless we do
                return any(start <= span.start <= end for span in unchecked)
            return any(one.line is None or (start < b and a <= end) for _, a, b in unchecked)

        errors = {one for one in unmet if one.severity != "note" and is_beyond_us(one)}
        notes = {one for one in unmet if one.severity == "note" and (errors or is_beyond_us(one))}
        return [one for one in unmet if one in errors or one in notes]

    def text(self) -> str:
        """Apply the edits, and point each old expectation at its line again."""
        source, shift = self._source, Shift(self._edits)
        updated = Source(apply_edits(source.text, self._edits))
        staying = (one for one in expectations_in(source) if one not in self._removed)
        old = {shift.moved(one.span.start): one for one in staying}
        corrections = []
        for one in expectations_in(updated):
            before, place = old.get(one.span.start), one.part("place")
            if before and place and _target(before) != before.span:
                line = updated.locate(shift.moved(_target(before).start)).line
                if line != one.line:
                    distance = line - one.span.location.line
                    corrections.append(Edit(place.start, place.end, f"@{distance:+}"))
        return apply_edits(updated.text, corrections)


def _reached(case: Case, kept: list[Expectation], messages: list[Message]) -> Iterator[Message]:
    """MLIR reports just the first error of a function, which may be one that we cannot see."""
    hidden = []
    for target in (_target(one) for one in kept if one.severity == "error"):
        op = places.op_at(case.reading.module, target.end)
        function = next((one for one in op.ancestors() if one.is_isolated), None) if op else None
        statement = places.of(function) if function and not case.reading.diagnostics else None
        hidden.append(range(target.start, (statement.span if statement else case.chunk).end))
    is_hidden = False
    for message in messages:
        if message.severity != "note":
            is_hidden = any(message.span and message.span.start in one for one in hidden)
        if not is_hidden:
            yield message


def _distinct(messages: Iterator[Message]) -> list[Message]:
    """One expectation serves equal messages on a line, and a second would never be met."""
    return list({(one.severity, one.place, _quoted(one)): one for one in messages}.values())


def _quoted(message: Message) -> str:
    return re.split(_UNWANTED, message.text.strip())[0]


def _refreshing(expectation: Expectation, message: Message) -> Iterator[Edit]:
    for name, text in ("re", ""), ("text", _quoted(message)):
        if part := expectation.part(name):
            yield Edit(part.start, part.end, text)


def _removing(expectation: Expectation) -> Edit:
    source, start, end = span = expectation.span
    line_start = source.line_starts[span.location.line - 1]
    before = source.text[line_start:start].rstrip(" \t")
    if before.endswith("//"):
        before = before.rstrip("/")
    if before.strip():
        return Edit(line_start + len(before.rstrip(" \t")), end, "")
    return removal(Span(source, line_start + len(before), end))


def _announcing(source: Source, line: int, messages: list[Message]) -> Edit:
    """New lines above the line."""
    start, written = source.line_starts[line - 1], source.line(line)
    indent = written[: len(written) - len(written.lstrip(" \t"))]
    lines = []
    for number, message in enumerate(messages):
        place = f"+{len(messages) - number}" if message.place else "unknown"
        lines.append(f"{indent}// expected-{message.severity}@{place} {{{{{_quoted(message)}}}}}")
    line_end = line_end_at(source.text, start)
    return Edit(start, start, line_end.join(lines) + line_end)
