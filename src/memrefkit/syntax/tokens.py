"""Cutting text into tokens.

A token is as large as it can be without knowing any op: a whole type, attribute, location or
bracketed list. Folding a list is only a short cut. One that is too deep or spans lines comes out
as its brackets and items, and the grammar reads it all the same.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from memrefkit import limits
from memrefkit.syntax.grammar import terminals, words_with_body

CLOSED_STRING, COMMENT, BARE_NAME, VALUE, BLOCK, DIMENSIONS, SCALAR_TYPE = (
    terminals()[name]
    for name in ("STRING", "COMMENT", "NAME", "VALUE", "BLOCK", "DIMENSIONS", "SCALAR_TYPE")
)
#: For searching: a search that failed on an unclosed string would try again at each `\"` in it.
STRING = f"{CLOSED_STRING}?"
GAP = rf"[ \t-\r]*+(?:{COMMENT}[ \t-\r]*+)*"
SYMBOL = rf"@(?:{BARE_NAME}|{CLOSED_STRING})"
ALIAS = "[#!]" + terminals()["TYPE_NAME"].removeprefix("!")
_NUMBER = f"{terminals()['FLOAT']}|{terminals()['INTEGER']}"
GENERIC_SYMBOL_NAME = r'sym_name"?\s*=\s*"([\w$.]+)"'

#: The words that a body in `<>` follows.
ANGLED = words_with_body()
TYPE_KEYWORDS = tuple(word for word, is_type in ANGLED.items() if is_type)
TOO_MANY_BRACKETS = limits.exceeded("the nesting of brackets", limits.BRACKET_DEPTH)
CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}


def _balanced(depth: int) -> str:
    # It gives up on comments, and on `<=` and `>=`, which are no brackets. The last, failing
    # branch is for Python before 3.11.5, where a possessive repeat could end mid-item without it.
    nested = rf"|[<(\[{{](?!\s*=){_balanced(depth - 1)}(?:[)\]}}]|>(?!\s*=))" if depth else ""
    return rf'(?:[^<>()\[\]{{}}"/-]++|->?+|{CLOSED_STRING}{nested}|(?!))*+'


_TOKEN = re.compile(
    rf"""\s*+({VALUE}|[=,:]"""
    # Hex data may be huge, and a run of all but one character is the quickest to match.
    rf"""|dense<"0x[^"]*+(?<!\\)">"""
    rf"""|(?:(?:{"|".join(sorted(ANGLED))})\s*+|{ALIAS})<(?:{_balanced(3)}>)?"""
    rf"""|(?:\[|\((?!\s*\{{)|loc\(|\{{(?=\s*+(?:{BARE_NAME}|{STRING})\s*+[=,]))"""
    rf"""{_balanced(4)}[)\]}}]"""
    rf"""|{BARE_NAME}|{_NUMBER}"""
    rf"""|{STRING}|{COMMENT}|{ALIAS}|{BLOCK}|{SYMBOL}|->|\{{-#|\S)""",
    re.ASCII,
)
_BRACKET = rf"{STRING}|{COMMENT}|->|<\s*+=|[<>()\[\]{{}}]|%[\w$.-]++\s*+="

#: The tokens of text with no space at its end. Comments are among them, and a body in `<>` that is
#: not simple leaves just its opening, such as `affine_set<`.
quick_tokens = _TOKEN.findall


class PastLimit(Exception):
    """Input past a limit. Nothing after it is read."""

    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.message = message
        self.offset = offset


def tokens_at(text: str, start: int, stop: int, end: int) -> Iterator[tuple[str, int]]:
    """Each token that begins before `stop`, with its offset. The last may run on up to `end`."""
    while start < stop and (match := _TOKEN.match(text, start, stop)):
        token, offset, start = match[1], match.start(1), match.end()
        if token.startswith("//"):
            continue
        opening = None
        if token[-1] == "<" and len(token) > 1 and token[0] != '"':
            opening = start - 1
        elif token in ANGLED and (gap := re.compile(f"{GAP}<").match(text, start, end)):
            opening = gap.end() - 1
        if opening is not None and (closed := closing(text, opening, end)):
            token, start = text[offset:closed], closed
        yield token, offset


def closing(text: str, opening: int, end: int) -> int | None:
    """The offset just after the bracket that closes the one at `opening`; None if none does."""
    wanted: list[str] = []
    for match in re.compile(_BRACKET).finditer(text, opening, end):
        mark = match[0]
        if mark in CLOSERS:
            wanted.append(CLOSERS[mark])
            if len(wanted) > limits.BRACKET_DEPTH:
                raise PastLimit(TOO_MANY_BRACKETS, match.start())
        elif wanted and mark == wanted[-1]:
            wanted.pop()
            if not wanted:
                return match.end()
        elif not wanted or mark in (")", "]", "}") or mark[0] == "%":
            return None
    return None


def is_too_deep(tokens: Sequence[str]) -> bool:
    """Whether the brackets that stand as tokens of their own nest past the limit."""
    if len(tokens) <= limits.BRACKET_DEPTH:
        return False
    steps = ((token in ("(", "[", "{")) - (token in (")", "]", "}")) for token in tokens)
    return max(accumulate(steps)) > limits.BRACKET_DEPTH


def unfold(token: str) -> list[tuple[str, int]]:
    """The brackets and the items of a folded list or location, each with its offset."""
    inside = 4 if token.startswith("loc(") else 1
    opening = [("loc", 0), ("(", 3)] if inside == 4 else [(token[0], 0)]
    last = len(token) - 1
    return [*opening, *tokens_at(token, inside, last, last), (token[last], last)]
