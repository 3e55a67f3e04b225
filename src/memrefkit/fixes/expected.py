"""Bringing the `expected-error` and `expected-note` comments of a lit test up to date."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memrefkit.fixes.edits import Shift, apply_edits, line_end_at
from memrefkit.fixes.statement_text import removal
from memrefkit.ir.diagnostics import Diagnostic, Edit
from memrefkit.ir.source import Source, Span
from memrefkit.syntax.chunks import Chunk
from memrefkit.syntax.expected import Expectation, expectations_in

_OURS = ("error", "note")
#: An expectation holds one line, must not split the file, and has none of the words that we add
#: to MLIR's.
_UNWANTED = r"[\r\n]|// -----|; did you mean '|: this '[{}]' "
_PLACE = r"@(?:[+-][0-9]+|above|below)"


class _Message(NamedTuple):
    severity: str
    #: 0 for one with no place.
    line: int
    text: str

    @property
    def quoted(self) -> str:
        return re.split(_UNWANTED, self.text.strip())[0]


def updated_expectations(
    source: Source, chunks_with_diagnostics: Iterable[tuple[Chunk, Sequence[Diagnostic]]]
) -> str:
    """The text in which each diagnostic is expected, and no other error or note.

    An expectation that is met stays as it is, but for a count of lines that has to change.
    """
    edits: list[Edit] = []
    #: The line that each expectation that stays is about, by where it starts.
    targets: dict[int, int] = {}
    for chunk, diagnostics in chunks_with_diagnostics:
        expectations = expectations_in(source, chunk.start, chunk.end)
        stale, unexpected = _compare(expectations, _messages(diagnostics))
        missing: dict[int, list[_Message]] = defaultdict(list)
        for message in unexpected:
            if outdated := stale.get((message.severity, message.line)):
                edits += _refreshing(outdated.pop(0), message)
            else:
                missing[message.line].append(message)
        removed = {one for some in stale.values() for one in some}
        edits += (_removing(one) for one in removed)
        edits += (_announcing(source, chunk, line, some) for line, some in missing.items())
        targets.update((one.span.start, one.line) for one in expectations if one not in removed)
    if not edits:
        return source.text
    return _realigned(source, edits, targets)


def _messages(diagnostics: Iterable[Diagnostic]) -> Iterator[_Message]:
    for one in diagnostics:
        notes = [("note", note.message, note.span or one.span) for note in one.notes]
        for severity, text, span in (one.severity, one.message, one.span), *notes:
            yield _Message(severity, span.location.line if span else 0, text)


def _compare(
    expectations: Sequence[Expectation], messages: Iterable[_Message]
) -> tuple[dict[tuple[str, int], list[Expectation]], list[_Message]]:
    """The errors and notes that are expected in vain, by kind and line; and what is unexpected."""
    unmet: dict[tuple[str, int], list[Expectation]] = defaultdict(list)
    met: dict[tuple[str, int], list[Expectation]] = defaultdict(list)
    for one in expectations:
        unmet[one.severity, one.line].append(one)
    unexpected = []
    for message in messages:
        key = message.severity, message.line
        if found := next((one for one in unmet[key] if _matches(one, message)), None):
            unmet[key].remove(found)
            met[key].append(found)
        elif not any(_matches(one, message) for one in met[key]):
            unexpected.append(message)
    return {key: some for key, some in unmet.items() if key[0] in _OURS}, unexpected


def _matches(expectation: Expectation, message: _Message) -> bool:
    try:
        return expectation.matches(message.text)
    except re.error:
        return False


def _refreshing(expectation: Expectation, message: _Message) -> Iterator[Edit]:
    _, start, _ = span = expectation.span
    if expectation.is_pattern:
        suffix = start + span.text.index("-re")
        yield Edit(suffix, suffix + len("-re"), "")
    yield Edit(start + span.text.index("{{") + 2, start + span.text.rindex("}}"), message.quoted)


def _removing(expectation: Expectation) -> Edit:
    source, start, _ = span = expectation.span
    end = start + len(span.text.rstrip())
    line_start = source.line_starts[span.location.line - 1]
    before = source.text[line_start:start].rstrip(" \t")
    if before.endswith("//"):
        before = before.rstrip("/")
    if before.strip():
        return Edit(line_start + len(before.rstrip(" \t")), end, "")
    return removal(Span(source, line_start + len(before), end))


def _announcing(source: Source, chunk: Chunk, line: int, messages: list[_Message]) -> Edit:
    """New lines above the line; or below it, if it is the marker that begins the chunk."""
    text, starts = source.text, source.line_starts
    start = starts[line - 1] if line else -1
    is_above = start >= chunk.start
    if not is_above:
        start = min(starts[source.locate(chunk.start).line], len(text))
    written = source.line(line) if line else ""
    indent, line_end = (
        written[: len(written) - len(written.lstrip(" \t"))],
        line_end_at(text, start),
    )
    lines = [] if is_above or text[start - 1 : start] == "\n" else [line_end]
    for number, message in enumerate(messages):
        place = f"+{len(messages) - number}" if is_above else f"-{number + 1}"
        expectation = f"expected-{message.severity}@{place if line else 'unknown'}"
        lines.append(f"{indent}// {expectation} {{{{{message.quoted}}}}}{line_end}")
    return Edit(start, start, "".join(lines))


def _realigned(source: Source, edits: list[Edit], targets: dict[int, int]) -> str:
    """Apply the edits, and point each old expectation at its line again."""
    updated, shift = Source(apply_edits(source.text, edits)), Shift(edits)
    corrections = []
    for one in expectations_in(updated, 0, len(updated.text)):
        target = targets.get(shift.original(one.span.start), 0)
        place = re.search(_PLACE, one.span.text.partition("{{")[0])
        if place is None or not 0 < target < len(source.line_starts):
            continue
        line = updated.locate(shift.moved(source.line_starts[target - 1])).line
        if line != one.line:
            start, distance = one.span.start, line - one.span.location.line
            corrections.append(Edit(start + place.start(), start + place.end(), f"@{distance:+}"))
    return apply_edits(updated.text, corrections)
