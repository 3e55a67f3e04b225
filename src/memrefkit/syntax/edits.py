"""Applying edits to text, and following places through them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from memrefkit.ir.diagnostics import Edit
from memrefkit.ir.source import Span
from memrefkit.syntax.scanner import indent_before


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """The edits may come in any order, and must not overlap."""
    parts: list[str] = []
    done = 0
    for start, end, new in sorted(edits):
        parts += text[done:start], new
        done = end
    return "".join([*parts, text[done:]])


def insertion(offset: int, text: str) -> Edit:
    return Edit(offset, offset, text)


def replacement(span: Span, text: str) -> Edit:
    return Edit(span.start, span.end, text)


def line_end_at(text: str, offset: int) -> str:
    """The line end to write near `offset`: that of its line, or of the one before the last."""
    found = text.find("\n", offset)
    if found < 0:
        found = text.rfind("\n")
    return "\r\n" if found > 0 and text[found - 1] == "\r" else "\n"


def removal(span: Span) -> Edit:
    """Take the text out, and its lines too if they hold nothing else."""
    source, start, end = span
    text, after = source.text, end
    while text[after : after + 1] in (" ", "\t", "\r"):
        after += 1
    indent = indent_before(text, start)
    if indent is not None and text[after : after + 1] in ("\n", ""):
        return Edit(start - len(indent), min(after + 1, len(text)), "")
    return Edit(start, end, "")


class Shift:
    """Where the places of a text lie after some edits."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self._edits = sorted(edits)
        self._starts = [edit.start for edit in self._edits]
        growths = (len(edit.text) - (edit.end - edit.start) for edit in self._edits)
        self._growth = list(accumulate(growths, initial=0))
        self._new_starts = [start + self._growth[n] for n, start in enumerate(self._starts)]

    def moved(self, offset: int) -> int:
        """The place after the edits, behind any text that is inserted there."""
        count = bisect_right(self._edits, offset, key=lambda edit: edit.end)
        return offset + self._growth[count]

    def original(self, offset: int) -> int:
        """The place before the edits. All of an edit's text stands for the edit's start."""
        count = bisect_right(self._new_starts, offset)
        if count and offset < self._new_starts[count - 1] + len(self._edits[count - 1].text):
            return self._starts[count - 1]
        return offset - self._growth[count]
