"""The `expected-error` comments of a lit test, and matching diagnostics against them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.source import Source, Span

_EXPECTATION = (
    r"expected-(error|note|remark|warning)(-re)? *(@(?:[+-][0-9]+|above|below|unknown))? *"
    r"\{\{(.*)\}\}(?=[^\S\n]*+$)"
)


class Expectation(NamedTuple):
    severity: str
    #: The line that it is about; 0 for `@unknown`, and -1 if there is no line above or below.
    line: int
    text: str
    is_pattern: bool
    #: The comment, from `expected-` on.
    span: Span

    def matches(self, message: str) -> bool:
        if not self.is_pattern:
            return self.text in message
        parts = re.split(r"\{\{(.*?)\}\}", self.text)
        pattern = "".join(
            f"(?:{_from_posix(part)})" if position % 2 else re.escape(part)
            for position, part in enumerate(parts)
        )
        return re.search(pattern, message, re.DOTALL) is not None


def _from_posix(pattern: str) -> str:
    classes = {"alpha": "A-Za-z", "digit": r"\d", "alnum": r"A-Za-z\d", "space": r"\s"}
    classes |= {"upper": "A-Z", "lower": "a-z", "xdigit": r"A-Fa-f\d"}
    return re.sub(r"\[:(\w+):\]", lambda match: classes.get(match[1], match[0]), pattern)


def expectations_in(source: Source, start: int, end: int) -> list[Expectation]:
    if source.text.find("expected-", start, end) < 0:
        return []
    matches = list(re.compile(_EXPECTATION, re.MULTILINE).finditer(source.text, start, end))
    lines = [source.locate(match.start()).line for match in matches]
    # `@above` and `@below` pass over other expectations, but not over blank lines or comments.
    above: dict[int, int] = {}
    below: dict[int, int] = {}
    for line in lines:
        above[line] = above.get(line - 1, line - 1)
    for line in reversed(lines):
        below[line] = below.get(line + 1, line + 1)
    found = []
    for match, line in zip(matches, lines, strict=True):
        severity, is_pattern, where, text = match.groups()
        named = {None: line, "@above": above[line] or -1, "@below": below[line], "@unknown": 0}
        target = named[where] if where in named else line + int(where[1:20])
        span = Span(source, match.start(), match.end())
        found.append(Expectation(severity, target, text, bool(is_pattern), span))
    return found


class Mismatches(NamedTuple):
    #: Each as the error that MLIR reports for it.
    unexpected: list[Diagnostic]
    missing: list[Diagnostic]


def match_expectations(
    expectations: Iterable[Expectation], diagnostics: Iterable[Diagnostic]
) -> Mismatches:
    """One diagnostic satisfies one expectation, and its notes must be expected too."""
    by_line: dict[int, list[Expectation]] = {}
    unmet: dict[Expectation, None] = {}
    for expectation in expectations:
        by_line.setdefault(expectation.line, []).append(expectation)
        unmet[expectation] = None
    unexpected = []
    for severity, message, span in _messages(diagnostics):
        try:
            alike = [
                e for e in by_line.get(span.location.line if span else 0, ()) if e.matches(message)
            ]
        except re.error as error:
            unexpected.append(Diagnostic(f"invalid regex: {error}", span))
            continue
        fitting = [one for one in alike if one.severity == severity]
        if fitting:
            unmet.pop(next((one for one in fitting if one in unmet), fitting[0]), None)
        elif alike:
            problem = f"'{severity}' diagnostic emitted when expecting a '{alike[-1].severity}'"
            unexpected.append(Diagnostic(problem, alike[-1].span))
        else:
            unexpected.append(Diagnostic(f"unexpected {severity}: {message}", span))
    missing = [
        Diagnostic(f'expected {one.severity} "{one.text}" was not produced', one.span)
        for one in unmet
    ]
    return Mismatches(unexpected, missing)


def _messages(diagnostics: Iterable[Diagnostic]) -> Iterator[tuple[str, str, Span | None]]:
    for diagnostic in diagnostics:
        yield diagnostic.severity, diagnostic.message, diagnostic.span
        for note in diagnostic.notes:
            yield "note", note.message, note.span or diagnostic.span
