"""Finding a chunk's functions without reading them, so that some can be checked apart.

The outline is a guess from the indentation of printed IR. Whoever reads a function finds out if
the guess for it was right.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from memrefkit.ir.core import Operation
from memrefkit.syntax.tokens import ALIAS, GENERIC_SYMBOL_NAME

_KEYWORD = "func.func"
_ALIAS_LINE = rf"^({ALIAS}) = (.*[^\s,=(\[{{<])\r?\n(?={ALIAS} = )"
_function_name = re.compile(rf"[^@\n]*?(?:func (?:\w+ )?@([\w$.]+)|{GENERIC_SYMBOL_NAME})").match


class FunctionText(NamedTuple):
    #: The start of its first line, and the end of its last.
    start: int
    end: int
    #: The offset of its body's `{`, and the offset after its `}`.
    opening: int
    closing: int


def outline(text: str, start: int, end: int) -> list[FunctionText]:
    """The functions whose name begins a line and whose `}` begins one with the same indentation."""
    find_opening = re.compile(r"\{[ \t\r]*\n").search
    found = []
    following = text.find(_KEYWORD, start, end)
    while (keyword := following) >= 0:
        first = text.rfind("\n", max(keyword - 200, 0), keyword) + 1
        indent = text[first:keyword].removesuffix('"') if first or keyword < 200 else "?"
        start = keyword + len(_KEYWORD)
        following = text.find(_KEYWORD, start, end)
        if indent.strip(" \t"):
            continue
        limit = end if following < 0 else following
        opening = find_opening(text, start, limit)
        closing = _after_closing(text, indent, opening.start(), limit) if opening else -1
        if opening and closing >= 0:
            last = text.find("\n", closing, end)
            found.append(FunctionText(first, end if last < 0 else last, opening.start(), closing))
    return found


def _after_closing(text: str, indent: str, start: int, end: int) -> int:
    """The offset after the first `}` that begins a line with this indentation, or -1."""
    # Searching for one character is much quicker than for several, most of which are spaces.
    while (brace := text.find("}", start, end)) >= 0:
        line = brace - len(indent)
        if line > start and ord(text[line - 1]) == ord("\n") and text[line:brace] == indent:
            return brace + 1
        start = brace + 1
    return -1


def function_at(functions: Sequence[FunctionText], offset: int) -> FunctionText | None:
    index = bisect_right(functions, offset, key=lambda one: one.start) - 1
    return functions[index] if index >= 0 and offset <= functions[index].end else None


def unneeded(
    text: str,
    start: int,
    end: int,
    functions: Sequence[FunctionText],
    chosen: Collection[FunctionText],
    with_frame: bool,
) -> tuple[list[tuple[int, int]], list[FunctionText]]:
    """The ranges that need not be read to check the `chosen` functions, and the functions left.

    Those are the chosen ones, and the heads of those whose name is mentioned or defined again.
    The frame is all that lies outside the functions.
    """
    edges = [start, *(edge for one in functions for edge in (one.start, one.end)), end]
    gaps = list(zip(edges[::2], edges[1::2], strict=True))
    checked = [(one.start, one.end) for one in chosen] + (gaps if with_frame else [])
    wanted = {None, *_found(r'@"?([\w$.]+)', text, checked)}
    names = [name_of(text, one) for one in functions]
    if with_frame:
        wanted.update(name for name, count in Counter(names).items() if count > 1)
        wanted.update(_found(GENERIC_SYMBOL_NAME, text, gaps))
        # In the generic form, a module with no op would have no block.
        wanted.update(n for n, gap in zip(names, gaps, strict=False) if text.find("({", *gap) >= 0)
    ranges, left = [], []
    for one, name in zip(functions, names, strict=True):
        if one not in chosen and name not in wanted:
            ranges.append((one.start, one.end))
            continue
        left.append(one)
        if one not in chosen:
            ranges.append((one.opening + 1, one.closing - 1))
    if not with_frame:
        for one in left:
            if one not in chosen:
                checked += [(one.start, one.opening), (one.closing, one.end)]
        ranges += _unused_aliases(text, gaps[0], checked + gaps[1:])
    return sorted(ranges), left


def name_of(text: str, function: FunctionText) -> str | None:
    """A function's name, if it is plain."""
    match = _function_name(text, function.start, function.opening)
    return match and (match[1] or match[2])


def _unused_aliases(
    text: str, head: tuple[int, int], rest: list[tuple[int, int]]
) -> list[tuple[int, int]]:
    """The one-line definitions at the head of a chunk that nothing leads to."""
    start, end = head
    definitions = list(re.compile(_ALIAS_LINE, re.MULTILINE).finditer(text, start, end))
    if not definitions:
        return []
    edges = [start, *(edge for match in definitions for edge in match.span()), end]
    used = _aliases_in(text, rest + list(zip(edges[::2], edges[1::2], strict=True)))
    unused = []
    for match in reversed(definitions):
        if match[1] in used:
            used |= _aliases_in(text, [match.span(2)])
        else:
            unused.append(match.span())
    return unused


def _aliases_in(text: str, ranges: list[tuple[int, int]]) -> set[str]:
    # Two searches that each start with a literal are faster than one that starts with a choice.
    return _found(r"#[\w$.-]+", text, ranges) | _found(r"![\w$.-]+", text, ranges)


def _found(pattern: str, text: str, ranges: list[tuple[int, int]]) -> set[str]:
    find_all = re.compile(pattern).findall
    found: set[str] = set()
    for start, end in ranges:
        # Each pattern begins with a literal character, which `find` gets to much sooner.
        if (first := text.find(pattern[0], start, end)) >= 0:
            found.update(find_all(text, first, end))
    return found


def functions_in(op: Operation) -> Iterator[Operation]:
    """The outermost functions in an op, without a look into them."""
    for region in op.regions:
        for block in region.blocks:
            for inner in block:
                if inner.name == _KEYWORD:
                    yield inner
                elif inner.regions:
                    yield from functions_in(inner)
