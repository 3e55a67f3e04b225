"""Texts that differ only in their digits are cut into tokens at the same places.

Few lines or types of a large file are equal, but most are like an earlier one in that way. Slicing
such a text is much quicker than matching its tokens.
"""

from __future__ import annotations

from typing import Final

from memrefkit.syntax.kinds import Kinds

_ZEROS: Final = bytes.maketrans(b"123456789", b"000000000")
#: A longer text is a constant, which should be gone over only once.
LONGEST_KEPT_TEXT: Final = 20_000


class _Numbered:
    """A token that has digits. Only a bare word's may change its kind, as `f32` and `f31` show."""

    __slots__ = ("index", "kind", "start", "stop")

    def __init__(self, index: int, start: int, stop: int, kind: str) -> None:
        self.index, self.start, self.stop, self.kind = index, start, stop, kind


class _Cut:
    __slots__ = ("numbered", "skeleton", "text", "tokens")

    def __init__(self, text: str, tokens: list[str], skeleton: str) -> None:
        self.text, self.tokens, self.skeleton = text, tokens, skeleton
        #: Worked out when a second text needs them.
        self.numbered: list[_Numbered] | None = None


class Cuts:
    """The texts that were cut in one way, such as lines or the insides of types."""

    def __init__(self, kinds: Kinds) -> None:
        self._kinds = kinds
        self._cuts: dict[bytes, _Cut] = {}

    def note(self, text: str, tokens: list[str], skeleton: str) -> None:
        """The `tokens` must be all that the text has but for space, and must not be changed."""
        if len(text) <= LONGEST_KEPT_TEXT and "//" not in text:
            self._cuts[_without_digits(text)] = _Cut(text, tokens, skeleton)

    def recall(self, text: str) -> tuple[list[str], str]:
        """The tokens of a text and their skeleton, which is empty if no such text was noted."""
        cut = self._cuts.get(_without_digits(text)) if len(text) <= LONGEST_KEPT_TEXT else None
        if cut is None:
            return [], ""
        if cut.numbered is None:
            cut.numbered = self._numbered(cut)
        tokens = cut.tokens[:]
        for one in cut.numbered:
            token = text[one.start : one.stop]
            if token != tokens[one.index]:
                if one.kind and self._kinds.of(token) != one.kind:
                    return [], ""
                tokens[one.index] = token
        return tokens, cut.skeleton

    def _numbered(self, cut: _Cut) -> list[_Numbered]:
        text, found, stop = cut.text, [], 0
        words = cut.skeleton.split(" ")
        for index, token in enumerate(cut.tokens):
            start = text.find(token, stop)
            stop = start + len(token)
            if b"0" in _without_digits(token):
                is_word = (token[0].isalpha() or token[0] == "_") and token[-1] not in ">)"
                found.append(
                    _Numbered(index, start, stop, self._kinds.of(token) if is_word else "")
                )
            if words[index] == "0" and "x" in text[start : stop + 1]:
                cut.skeleton = ""  # `0x4` is one token, but `1x4` is two
        return found


def _without_digits(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass").translate(_ZEROS)
