"""Finding the IR in a compiler's log, among all else that went to its standard error."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from io import StringIO
from itertools import pairwise
from typing import Any, NamedTuple

from memrefkit.ir.diagnostics import Diagnostic, ParseError
from memrefkit.ir.source import Location, Source, Span
from memrefkit.syntax.tokens import ALIAS, STRING

_COLOUR = r"\x1b\[[0-9;?]*+[A-Za-z]"
#: From release 13 on, and before.
_HEADER = r"(?://[ ]?-----//|(?:// )?\*\*\*) IR Dump ((?:After|Before) .*)"
_HEADER_END = r" (?://-+ ?//|\*\*\*)"
_DATE_WORDS = "Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|AM|PM"
_LONGEST_PREFIX, _MOST_PREFIXES = 300, 16
_PRETTY_LOCATION = r"\n(?:#loc\d* = (?!loc\()|\} (?!.*loc\().*(?::\d+:\d+\)?|\[unknown\])\r?$)"

_BLANK = r"(?:\s*+//.*+)*+\s*+"
_DEFINITION = rf"{ALIAS} *+=.*+"
_MODULE = r'(?:(?:builtin\.)?module\s++(?:[{@]|attributes)|"(?:builtin\.)?module"\()'
#: A driver's line may begin with a dotted name too, but does not go on as an op does.
_OP = (
    r'%[\w$.:, %-]++= |"[\w.]++"\(|\}\s*+$|'
    r'(?:func|\w++\.[\w.]++)[ \t]++(?:\w++ )*+(?:"\w++" (?:\w++ )*+)?@'
)
_DIAGNOSTIC = r"^(?:\S.*?:\d+(?::\d+)?: (?:error|warning|remark|note): |===-{20})"


class Dump(NamedTuple):
    start: int
    end: int
    #: The words of its header, such as `After CSE (cse)`. The compiler's output has none.
    header: str | None


class _Cleaned(Source):
    """A text less some parts of its lines, whose columns are still those of the whole."""

    def __init__(self, text: str, path: str, cuts: array[int], totals: array[int]) -> None:
        super().__init__(text, path)
        #: Where each part was, and how much was removed before each and in all.
        self._cuts, self._totals = cuts, totals

    def __reduce__(self) -> tuple[Any, Any]:
        return _Cleaned, (self.text, self.path, self._cuts, self._totals)

    def locate(self, offset: int) -> Location:
        path, line, column = super().locate(offset)
        first, last = bisect_left(self._cuts, offset - column + 1), bisect_right(self._cuts, offset)
        return Location(path, line, column + self._totals[last] - self._totals[first])


def as_log(source: Source) -> Source | None:
    """The source less colour codes and what a CI job puts before each line; None if it has no dump.

    Raises `ParseError` for dumps that are not meant to be read.
    """
    if _ends_lines_with_cr(source.text):
        source = Source(re.sub(r"\r(?!\n)", "\n", source.text), source.path)
    prefixes = dict.fromkeys(prefix for _, _, prefix, _ in _headers(source.text))
    if not prefixes:
        return None
    patterns = sorted({_like(prefix) for prefix in prefixes if prefix}, key=len, reverse=True)
    unwanted = [rf"(?<![^\n\ufeff]){pattern}" for pattern in patterns[:_MOST_PREFIXES]]
    if "\x1b" in source.text:
        unwanted.append(_COLOUR)
    log = _without("|".join(unwanted), source) if unwanted else source
    if found := re.search(_PRETTY_LOCATION, log.text, re.MULTILINE):
        message = (
            "the locations of --mlir-pretty-debuginfo are not MLIR's syntax; "
            "make the log without that flag"
        )
        span = Span(log, found.start() + 1, found.end())
        raise ParseError(Diagnostic(message, span, rule="syntax"))
    return log


def _ends_lines_with_cr(text: str) -> bool:
    """A header tells, since a progress bar puts a lone CR in any log."""
    return any(found[1] for found in re.finditer(r"IR Dump [^\r\n]*+(\r++(?!\n))?", text))


def _headers(text: str) -> Iterator[tuple[int, int, str, str]]:
    """The start and the end of each header's line, what stands before the header, and its words."""
    for found in re.finditer("IR Dump .*", text):
        start = text.rfind("\n", 0, found.start()) + 1
        line = re.sub(_COLOUR, "", text[start : found.end()]).removeprefix("\ufeff").rstrip()
        if not (header := re.search(_HEADER, line)):
            continue
        prefix, (words, ends) = line[: header.start()], re.subn(_HEADER_END, "", header[1])
        # A test may quote a header in a comment or a string, and LLVM's own dumps are comments.
        is_quoted = prefix.lstrip().startswith(("//", "; ", "# ")) or '"' in prefix
        if not prefix or (ends and not is_quoted and len(prefix) <= _LONGEST_PREFIX):
            yield start, found.end(), prefix, words


def _like(prefix: str) -> str:
    """A pattern for the same prefix at another time, in any colours."""
    words = prefix.removesuffix(" ")
    parts = [
        r" *+\d++" if number else f"(?:{_DATE_WORDS})" if date else re.escape(other)
        for number, date, other in re.findall(rf"( *\d+)|\b({_DATE_WORDS})\b|(.)", words)
    ]
    ending = [r"(?: |(?=\r?\n))"] * (words != prefix)  # an empty line may have lost its space
    return "".join(f"(?:{_COLOUR})*+{part}" for part in parts + ending)


def _without(pattern: str, source: Source) -> Source:
    text, kept, end = source.text, StringIO(), 0
    cuts, totals = array("I"), array("I", [0])
    for found in re.finditer(pattern, text):
        kept.write(text[end : found.start()])
        start, end = found.span()
        cuts.append(start - totals[-1])
        totals.append(totals[-1] + end - start)
    kept.write(text[end:])
    return _Cleaned(kept.getvalue(), source.path, cuts, totals)


def dumps_in(text: str) -> list[Dump]:
    """Each text of IR in a log, in order; nothing if it has no header."""
    headers = [(start, end, words) for start, end, prefix, words in _headers(text) if not prefix]
    if not headers:
        return []
    dumps = []
    edges = [(0, int(text.startswith("\ufeff")), None), *headers, (len(text), 0, None)]
    for (_, start, words), (limit, _, _) in pairwise(edges):
        end = _end_of_ir(text, start, limit, words is not None)
        if end > start:
            dumps.append(Dump(start, end, words))
        while (start := _next_module(text, end, limit)) < limit:
            end = _end_of_ir(text, start, limit, True)
            dumps.append(Dump(start, end, None))
    return dumps or [Dump(0, 0, None)]


def _end_of_ir(text: str, start: int, limit: int, is_announced: bool) -> int:
    """Past the aliases, ops and resources that begin at `start`, up to the next module."""
    skip_aliases = re.compile(rf"(?:{_BLANK}{_DEFINITION})*+{_BLANK}").match
    is_module, is_op = (re.compile(one, re.MULTILINE).match for one in (_MODULE, _OP))
    is_any_op = re.compile(r"\w++\.[\w.]++[ (]").match
    end, is_first = start, True
    while True:
        aliases = skip_aliases(text, end, limit)
        at = aliases.end() if aliases else end
        if text.startswith("{-#", at, limit):
            closing = text.find("#-}", at, limit)
            return limit if closing < 0 else closing + 3
        if is_module(text, at, limit):
            if not is_first:
                break
        elif not (is_op(text, at, limit) or (is_first and is_announced and is_any_op(text, at))):
            break
        end, is_first = _end_of_op(text, at, limit), False
    # The aliases of locations come straight after the op; after an empty line they are another's.
    gap = r"\s*+" if not is_module(text, at, limit) else r"\r?\n"
    trailing = re.compile(rf"(?:{gap}{_DEFINITION})*+").match(text, end, limit)
    return trailing.end() if trailing else end


def _end_of_op(text: str, start: int, limit: int) -> int:
    """The end of the line on which its braces are closed."""
    head = re.compile(r"[^\n{]*+(?:\n[ \t]++(?=\S)[^\n{]*+)*+").match(text, start, limit)
    depth, end = 0, head.end() if head else start
    if not text.startswith("{", end, limit):
        return end
    marks = re.compile(rf"[{{}}]|{STRING}|//.*+").finditer(text, end, limit)
    for mark in marks:
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth <= 0 and mark[0] == "}":
            end = text.find("\n", mark.end(), limit)
            if end < 0 or text.find("{", mark.end(), end) < 0:
                return limit if end < 0 else end
    # It was cut short, as by a crash.
    noise = re.compile(_DIAGNOSTIC, re.MULTILINE).search(text, start, limit)
    return max(noise.start(), end) if noise else limit


def _next_module(text: str, start: int, limit: int) -> int:
    """Where a module without a header begins, unless a diagnostic only quotes it; or `limit`."""
    find = re.compile(rf"^(?:{_DEFINITION}\n)++|^{_MODULE}", re.MULTILINE).finditer
    first = last = -1
    for found in find(text, start, limit):
        if found[0][0] in "#!":
            first, last = found.span()
            continue
        begin = first if last == found.start() else found.start()
        is_quoted = "see current operation" in text[max(begin - 30, start) : begin]
        if not is_quoted and not re.compile(r".*+\n *\^\s").match(text, found.start(), limit):
            return begin
    return limit
