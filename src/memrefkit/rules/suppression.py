"""`// memref: ignore[rule, ...]`, on the line of a finding or in the comments just above it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.source import Span

_COMMENT = r'(?:[^"/]|"(?:[^"\\]|\\.)*+"|/(?!/))*+(//.*)'
_DIRECTIVE = r"//\s*memref\s*:\s*ignore\s*\[([^\]]*)\]"


def unsuppressed(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Those that no comment silences. A syntax error cannot be silenced."""
    ignored: dict[tuple[object, int], set[str]] = {}

    def ignored_at(span: Span) -> set[str]:
        key = span.source, span.location.line
        if key not in ignored:
            ignored[key] = _ignored_at(span)
        return ignored[key]

    def is_silenced(diagnostic: Diagnostic) -> bool:
        spans = diagnostic.span, diagnostic.op.span if diagnostic.op else None
        return any(diagnostic.rule in ignored_at(span) for span in spans if span)

    return [one for one in diagnostics if one.rule == "syntax" or not is_silenced(one)]


def _ignored_at(span: Span) -> set[str]:
    source, number = span.source, span.location.line
    if number >= len(source.line_starts):
        return set()
    rules = set(_named_in(source.line(number)))
    # A comment after code belongs to that code alone.
    while number > 1 and (line := source.line(number - 1)).lstrip().startswith("//"):
        rules.update(_named_in(line))
        number -= 1
    return rules


def _named_in(line: str) -> list[str]:
    comment = re.match(_COMMENT, line) if "ignore" in line else None
    lists = re.findall(_DIRECTIVE, comment[1]) if comment else []
    return [name.strip() for names in lists for name in names.split(",")]
