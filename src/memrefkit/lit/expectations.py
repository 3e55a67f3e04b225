"""Reading the `expected-error` comments of a file, as `mlir-opt --verify-diagnostics` does."""

from __future__ import annotations

import re
from typing import NamedTuple

from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.source import Source, Span

_EXPECTATION = (
    r"expected-(?P<severity>error|note|remark|warning)(?P<re>-re)? *"
    r"(?P<place>@(?:[+-][0-9]+|above|below|unknown))? *\{\{(?P<text>.*)\}\}(?=[ \t\v\f\r]*+$)"
)


class Expectation(NamedTuple):
    severity: str
    #: The line that it is about; None for `@unknown`.
    line: int | None
    text: str
    is_pattern: bool
    #: The comment, from `expected-` on.
    span: Span

    def part(self, name: str) -> Span | None:
        """Where its `re`, its `place` or its `text` is written."""
        source, start, end = self.span
        match = re.compile(_EXPECTATION).match(source.text, start, end)
        return Span(source, *match.span(name)) if match and match[name] is not None else None


def expectations_in(source: Source) -> list[Expectation]:
    """Those of the whole file, since one may be about a line beyond a split."""
    if "expected-" not in source.text:
        return []
    matches = list(re.finditer(_EXPECTATION, source.text, re.MULTILINE))
    lines = [source.locate(match.start()).line for match in matches]
    # `@above` and `@below` pass over other expectations, but not over blank lines or comments.
    above: dict[int, int] = {}
    below: dict[int, int] = {}
    for line in lines:
        above[line] = above.get(line - 1, max(line - 1, 1))
    for line in reversed(lines):
        below[line] = below.get(line + 1, min(line + 1, len(source.line_starts) - 1))
    found = []
    for match, line in zip(matches, lines, strict=True):
        severity, is_pattern, place, text = match.groups()
        named = {None: line, "@above": above[line], "@below": below[line], "@unknown": None}
        target = named[place] if place in named else line + _distance(place[1:20])
        span = Span(source, match.start(), match.end())
        found.append(Expectation(severity, target, text, bool(is_pattern), span))
    return found


def _distance(number: str) -> int:
    """As in C, a leading zero makes it octal; MLIR takes a malformed one for 0."""
    if number[1] != "0":
        return int(number)
    return 0 if "8" in number or "9" in number else int(number, 8)


def is_expected(diagnostic: Diagnostic) -> bool:
    """Whether an `expected-error` is about its line. Releases differ in wording, so that is all."""
    return is_error_expected_at(diagnostic.span) or is_error_expected_at(
        diagnostic.op.span if diagnostic.op else None
    )


def is_error_expected_at(span: Span | None) -> bool:
    lines = span.source.derived(_lines_with_errors) if span else None
    return bool(span and lines and span.location.line in lines)


def _lines_with_errors(source: Source) -> set[int | None]:
    return {one.line for one in expectations_in(source) if one.severity == "error"}
