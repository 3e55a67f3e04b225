"""Finding a chunk's functions without reading them, so that some can be checked apart.

The outline is a guess from the indentation of printed IR. Whoever reads a function finds out if
the guess for it was right.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from memrefkit.ir.core import Operation

_KEYWORD = "func.func"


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
    while (keyword := text.find(_KEYWORD, start, end)) >= 0:
        first = text.rfind("\n", max(keyword - 200, 0), keyword) + 1
        indent = text[first:keyword].removesuffix('"') if first or keyword < 200 else "?"
        start = keyword + len(_KEYWORD)
        if indent.strip(" \t"):
            continue
        following = text.find(_KEYWORD, start, end)
        limit = end if following < 0 else following
        opening = find_opening(text, start, limit)
        closing = text.find(f"\n{indent}}}", opening.start(), limit) if opening else -1
        if opening and closing >= 0:
            closing += len(indent) + 2
            last = text.find("\n", closing, end)
            start = end if last < 0 else last
            found.append(FunctionText(first, start, opening.start(), closing))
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
