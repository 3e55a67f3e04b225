"""Wording a syntax error as MLIR does."""

from __future__ import annotations

from collections.abc import Collection

from memrefkit.ir.draft import SyntaxFault
from memrefkit.syntax import kinds as kind

# Of the things that could have come, MLIR names the one that is not optional. That is the first
# of these that is among them.
_WANTED = (
    ("$END", "expected operation name in quotes"),
    ("'unit'", "expected attribute value"),
    ("':'", "expected ':'"),
    ("SCALAR_TYPE", "expected non-function type"),
    ("VALUE", "expected SSA operand"),
    ("SYMBOL", "expected valid '@'-identifier for symbol name"),
    ("BLOCK", "expected block name"),
    ("'?'", "expected a 64-bit signed integer or '?'"),
    ("INTEGER", "expected integer value"),
    ("NAME", "expected bare identifier"),
    *((f"'{mark}'", f"expected '{mark}'") for mark in (")", "]", ">", "}")),
)
_LAST_RESORT = ("'='", "'->'", "'('", "'['", "'<'", "','", "'{'")

_BY_KIND = {
    kind.UNCLOSED_STRING: "expected '\"' in string literal",
    kind.UNCLOSED_BODY: "expected '>' to close this '<'",
    kind.STRAY: "unexpected character",
}


class Unexpected(SyntaxFault):
    """The grammar has no place for the token at `position`, or the tokens end too soon."""

    def __init__(self, position: int, shape: str, expected: Collection[str]) -> None:
        words = shape.split(" ") if shape else []
        self.position = position
        self.is_incomplete = position >= len(words)
        #: MLIR points just after the last good token, unless it misses a keyword.
        self.follows_previous = False
        found = "" if self.is_incomplete else words[position]
        keywords = [word for word in expected if word[0] == "'" and word[1].isalpha()]
        if found in _BY_KIND:
            super().__init__(_BY_KIND[found])
        elif wanted := next((text for name, text in _WANTED if name in expected), None):
            super().__init__(wanted)
            self.follows_previous = "$END" not in expected
        elif keywords:
            super().__init__(f"expected {' or '.join(keywords)}", in_op=True)
        else:
            mark = next((mark for mark in _LAST_RESORT if mark in expected), None)
            super().__init__(f"expected {mark or ' or '.join(expected).lower()}")
            self.follows_previous = True
