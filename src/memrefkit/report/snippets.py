"""Source lines with a span underlined."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from memrefkit.ir.source import Source, Span
from memrefkit.report.text_safety import printable

_CUT = "..."
_TAB = "    "
_MOST_LINES = 5
#: How much of the line after the span is kept before more of the line ahead of it.
_TRAILING_CONTEXT = 24


class SnippetLine(NamedTuple):
    """One source line as shown. The `length` columns from `column` on are to be underlined."""

    number: int
    text: str
    column: int = 0
    length: int = 0


def snippet(span: Span, width: int, anchor: Span | None = None) -> Iterator[SnippetLine | None]:
    """The lines of a span, each at most `width` columns; None stands for lines left out.

    The line of `anchor`, such as the name of an op that spans lines, is shown as well.
    """
    source = span.source
    start = min(span.start, len(source.text))
    if start == len(source.text):  # the end of the file is shown after its last word
        start = _end_of_words(source.text, start)
    end = max(min(span.end, len(source.text)), start)
    first, last = source.locate(start).line, source.locate(max(end - 1, start)).line
    wanted = {first, last, anchor.location.line if anchor else first}
    if max(wanted) - min(wanted) < _MOST_LINES:
        wanted.update(range(min(wanted), max(wanted)))
    previous = min(wanted)
    for number in sorted(wanted):
        if number > previous + 1:
            yield None
        previous = number
        left, right = _line_bounds(source, number)
        if first <= number <= last:
            low = min(max(start, left), right)
            if number > first:
                head = source.text[low : min(right, low + width)]
                low += len(head) - len(head.lstrip())
            line = _trimmed(source.text, left, low, max(min(end, right), low), right, width)
            yield SnippetLine(number, *line)
        else:
            at = min(max(anchor.start, left), right) if anchor and anchor.start <= right else left
            yield SnippetLine(number, _trimmed(source.text, left, at, right, right, width)[0])


def _end_of_words(text: str, offset: int) -> int:
    while offset and text[offset - 1].isspace():
        offset -= 1
    return offset


def _line_bounds(source: Source, number: int) -> tuple[int, int]:
    left, right = source.line_starts[number - 1], source.line_starts[number] - 1
    return left, right - (right > left and source.text[right - 1] == "\r")


def _trimmed(
    text: str, left: int, start: int, end: int, right: int, width: int
) -> tuple[str, int, int]:
    """The line `left:right` as shown, and the column and length of `start:end` in it."""
    # A line may be megabytes long, so only what can be shown is looked at.
    ahead = _shown(text[max(left, start - width - 1) : start])
    marked = _shown(text[start : min(end, start + width + 1)])
    behind = _shown(text[end : min(right, end + width + 1)])
    if columns(ahead + marked + behind) > width or right - left > 2 * width:
        reserved = min(columns(behind), len(_CUT)) + min(columns(ahead), _TRAILING_CONTEXT)
        marked = _fitted(marked, width - reserved)
        room = width - columns(marked)
        kept_behind = min(columns(behind), max(min(_TRAILING_CONTEXT, room // 3), len(_CUT)))
        ahead = _fitted(ahead[::-1], room - kept_behind)[::-1]
        behind = _fitted(behind, room - columns(ahead))
    return (ahead + marked + behind).rstrip(), columns(ahead), max(columns(marked), 1)


def _shown(text: str) -> str:
    return printable(text.replace("\t", _TAB))


def _fitted(text: str, width: int) -> str:
    if columns(text) <= width:
        return text
    room = max(width - len(_CUT), 0)
    text = text[:room]
    while columns(text) > room:
        text = text[:-1]
    return text + _CUT


def columns(text: str) -> int:
    """How wide printable text is on a terminal."""
    if text.isascii():
        return len(text)
    from unicodedata import category, east_asian_width

    return sum(
        0
        if category(character) in ("Mn", "Me")
        else 1 + (east_asian_width(character) in ("W", "F"))
        for character in text
    )
