"""The skeleton of a statement: its text with each token replaced by the simplest one of its kind.

A skeleton is still MLIR, so the grammar parses it, and statements of one skeleton share that parse.
"""

from __future__ import annotations

import re
from typing import Final

from memrefkit.syntax.tokens import (
    CLOSED_STRING,
    SCALAR_TYPE,
    TYPE_KEYWORDS,
    quick_tokens,
    tokens_at,
)

TYPE: Final = "f32"
ATTRIBUTE: Final = "#a"
LOCATION: Final = "loc(unknown)"
WORD: Final = "w"
DOTTED_WORD: Final = "w.w"
DICTIONARY: Final = "{w}"
#: Stands for braces that the scanner has emptied. It is both the token and its kind.
BRACES: Final = "{}"
#: The token for `{}` where it is a dictionary.
EMPTY_DICTIONARY: Final = "{ }"
UNCLOSED_BODY: Final = "~<"
UNCLOSED_STRING: Final = '~"'
COMMENT: Final = "~/"
METADATA: Final = "~#"
STRAY: Final = "~"

FOLDED: Final = ("()", "[]", DICTIONARY, LOCATION)

_SIGILS: Final = {"%": "%v", "@": "@s", "^": "^b", "(": "()", "[": "[]", "/": COMMENT, "-": "->"}
_PUNCTUATION: Final = frozenset("=,:()[]{}<>+-*?")
_is_scalar_type: Final = re.compile(SCALAR_TYPE, re.ASCII).fullmatch


class Kinds:
    """The kinds of tokens, and the skeletons of texts. A keyword is a kind of its own."""

    def __init__(self, keywords: frozenset[str]) -> None:
        self._keywords = keywords
        self._kinds: dict[str, str] = {}

    def of(self, token: str) -> str:
        return self._kinds.get(token) or self._find_kind(token)

    def skeleton(self, tokens: list[str]) -> str:
        known = self._kinds
        return " ".join([known.get(token) or self._find_kind(token) for token in tokens])

    def tokenize(self, text: str) -> tuple[list[str], str]:
        """The tokens of a part of a statement, and their skeleton."""
        tokens = quick_tokens(text.rstrip())
        skeleton = self.skeleton(tokens)
        if "~" not in skeleton:
            return tokens, skeleton
        tokens = [token for token, _ in tokens_at(text, 0, len(text), len(text))]
        return tokens, self.skeleton(tokens)

    def _find_kind(self, token: str) -> str:
        first, last = token[0], token[-1]
        if first in _SIGILS and len(token) > 1:
            kind = _SIGILS[first]
        elif first == '"':
            kind = '"s"' if re.fullmatch(CLOSED_STRING, token) else UNCLOSED_STRING
        elif token in _PUNCTUATION or token == BRACES:
            kind = token
        elif first == "{":
            kind = METADATA if token.startswith("{-#") else DICTIONARY
        elif last == "<":
            kind = UNCLOSED_BODY
        elif last == ">":
            kind = TYPE if first == "!" or token.startswith(TYPE_KEYWORDS) else ATTRIBUTE
        elif first in "#!" and len(token) > 1:
            kind = TYPE if first == "!" else ATTRIBUTE
        elif not token.isascii() and len(token) == 1:
            kind = STRAY
        elif first.isdigit():
            kind = "0.0" if "." in token else "0"
        elif token.startswith("loc("):
            kind = LOCATION
        elif not (first.isalpha() or first == "_"):
            kind = STRAY
        elif _is_scalar_type(token):
            kind = TYPE
        elif token in self._keywords:
            kind = token
        else:
            kind = DOTTED_WORD if "." in token else WORD
        self._kinds[token] = kind
        return kind
