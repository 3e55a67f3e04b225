"""The shape of a statement: its text with each token replaced by the simplest one of its kind.

A shape is still MLIR, so the grammar parses it, and statements of one shape share that parse.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterable

from memrefkit.syntax.tokens import STRING, TYPE_KEYWORDS, quick_tokens, tokens_at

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

_SIGILS = {"%": "%v", "@": "@s", "^": "^b", "(": "()", "[": "[]", "/": COMMENT, "-": "->"}
_PUNCTUATION = frozenset("=,:()[]{}<>+-*?")
_is_scalar_type = re.compile(
    r"(?:[su]?i\d+|index|none|token|[bt]?f\d+|f\dE\d\w+)\Z",
    re.ASCII,
).match


class Kinds(dict[str, str]):
    """The kind of each token met so far. A keyword is a kind of its own."""

    def __init__(self, keywords: Container[str]) -> None:
        self.keywords = keywords
        self._kind = self.__getitem__

    def shape(self, tokens: Iterable[str]) -> str:
        return " ".join(map(self._kind, tokens))

    def cut(self, text: str) -> tuple[list[str], str]:
        """The tokens of a piece of a statement, and their shape."""
        tokens = quick_tokens(text.rstrip())
        shape = " ".join(map(self._kind, tokens))
        if "~" in shape:
            tokens = [token for token, _ in tokens_at(text, 0, len(text), len(text))]
            shape = self.shape(tokens)
        return tokens, shape

    def __missing__(self, token: str) -> str:
        first, last = token[0], token[-1]
        if first in _SIGILS and len(token) > 1:
            kind = _SIGILS[first]
        elif first == '"':
            kind = '"s"' if re.fullmatch(STRING, token) else UNCLOSED_STRING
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
        elif token in self.keywords:
            kind = token
        else:
            kind = DOTTED_WORD if "." in token else WORD
        self[token] = kind
        return kind
