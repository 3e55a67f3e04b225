"""The shape of a statement: its text with each token replaced by the simplest one of its kind.

A shape is still MLIR, so the grammar parses it, and statements of one shape share that parse.
"""

from __future__ import annotations

import re
from typing import Final

from memrefkit.syntax.tokens import CLOSED_STRING, TYPE_KEYWORDS, quick_tokens, tokens_at

TYPE = "f32"
ATTRIBUTE = "#a"
LOCATION = "loc(unknown)"
WORD = "w"
DOTTED_WORD = "w.w"
DICTIONARY = "{w}"
#: Stands for braces that the scanner has emptied. It is both the token and its kind.
BRACES = "{}"
#: The token for `{}` where it is a dictionary.
EMPTY_DICTIONARY = "{ }"
UNCLOSED_BODY = "~<"
UNCLOSED_STRING = '~"'
COMMENT = "~/"
METADATA = "~#"
STRAY = "~"

FOLDED = ("()", "[]", DICTIONARY, LOCATION)

#: A longer text is a constant, of which we want no further copy.
_LONGEST_KEPT_TEXT: Final = 100_000
_SIGILS = {"%": "%v", "@": "@s", "^": "^b", "(": "()", "[": "[]", "/": COMMENT, "-": "->"}
_PUNCTUATION = frozenset("=,:()[]{}<>+-*?")
_is_scalar_type = re.compile(
    r"(?:[su]?i\d+|index|none|token|[bt]?f\d+|f\dE\d\w+)\Z",
    re.ASCII,
).match


class Cut:
    """The tokens of a text, and their shape."""

    __slots__ = ("is_whole", "shape", "tokens")

    def __init__(self, tokens: list[str], shape: str) -> None:
        self.tokens = tokens
        self.shape = shape
        #: It is not empty, and has no part of a list.
        self.is_whole = bool(tokens) and "(" not in tokens and "[" not in tokens


class Kinds:
    """The kinds of tokens, and the shapes of texts. A keyword is a kind of its own."""

    def __init__(self, keywords: frozenset[str]) -> None:
        self._keywords = keywords
        self._kinds: dict[str, str] = {}
        self._cuts: dict[str, Cut] = {}

    def of(self, token: str) -> str:
        return self._kinds.get(token) or self._find_kind(token)

    def shape(self, tokens: list[str]) -> str:
        known = self._kinds
        return " ".join([known.get(token) or self._find_kind(token) for token in tokens])

    def quick_cut(self, text: str) -> Cut:
        """As `quick_tokens` cuts it. Equal texts share the result, so it must not be changed."""
        cut = self._cuts.get(text)
        if cut is None:
            tokens = quick_tokens(text.rstrip())
            cut = Cut(tokens, self.shape(tokens))
            if len(text) <= _LONGEST_KEPT_TEXT:
                self._cuts[text] = cut
        return cut

    def cut(self, text: str) -> tuple[list[str], str]:
        """The tokens of a part of a statement, and their shape."""
        cut = self.quick_cut(text)
        if "~" not in cut.shape:
            return cut.tokens, cut.shape
        tokens = [token for token, _ in tokens_at(text, 0, len(text), len(text))]
        return tokens, self.shape(tokens)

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
