"""Cutting text into pieces of statements, and regions.

The scanner knows brackets, strings, comments and what can begin a statement, and no op's syntax.
It cuts wherever a statement could begin; `statements.py` joins the pieces that belong together.
Most lines are one whole piece, and a line that was seen before costs one lookup.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Final

from memrefkit import limits
from memrefkit.syntax import kinds as kind
from memrefkit.syntax.kinds import Kinds
from memrefkit.syntax.spellings import BARE_NAMES
from memrefkit.syntax.tokens import ANGLED, GAP, PastLimit, quick_tokens, tokens_at

if TYPE_CHECKING:
    from memrefkit.syntax.forms import Form

# What a line is: nothing, a piece, a piece that opens braces, a closing brace, or anything else.
_BLANK: Final = 0
_WHOLE: Final = 1
_OPENING: Final = 2
_CLOSING: Final = 3
_MIXED: Final = 4

_LONGEST_WHOLE_LINE: Final = 20_000

_RESULT = rf"%[\w$.-]++{GAP}(?::{GAP}\d++{GAP})?"
_results_and_name = re.compile(
    rf'{_RESULT}(?:,{GAP}{_RESULT})*={GAP}(?!(?:affine_map|max|min)\b)[A-Za-z_"]'
).match
#: The end of a skeleton where only the next line can tell whether a statement begins.
_may_begin_at_end = re.compile(
    r' (?:%v(?: :(?: 0)?)?(?: [,=])?|"s")$|(?<![:,>=o]) (?:f32|#a)$'  # `o` as in `to` and `into`
).search
_gap = re.compile(GAP).match
_lone_value = re.compile(r"\s*+%[\w$.#-]++\s*+,[^=]*+\Z").match


class Phrase:
    """The tokens of a piece. Equal lines share one, and with it the `form` that it was read as."""

    __slots__ = ("column", "form", "role", "skeleton", "tokens")

    def __init__(self, tokens: list[str], skeleton: str, role: int) -> None:
        self.tokens = tokens
        #: Empty if the phrase was put together token by token.
        self.skeleton = skeleton
        self.role = role
        #: Where the brace is, in a line that opens or closes one.
        self.column = 0
        self.form: Form | None = None


class Braces:
    """What stands between two braces: mostly a region, but maybe a dictionary of several lines."""

    __slots__ = ("end", "pieces", "start", "statement")

    def __init__(self, start: int, statement: int) -> None:
        self.start = start
        #: The offset of the piece that they belong to.
        self.statement = statement
        self.end = 0
        self.pieces: list[Piece] = []


#: A phrase, an offset with only space between it and the first token, and the phrase's braces.
Piece = tuple[Phrase, int, Sequence[Braces]]


def cut_piece(piece: Piece, position: int, offset: int) -> list[Piece]:
    """The two pieces before and from the token at `position`, which is at `offset`."""
    phrase, start, braces = piece
    before, after = phrase.tokens[:position], phrase.tokens[position:]
    count = before.count(kind.BRACES)
    return [
        (Phrase(before, "", _MIXED), start, braces[:count]),
        (Phrase(after, "", _MIXED), offset, braces[count:]),
    ]


def indentation(text: str, offset: int) -> int | None:
    """The column of the token at or after `offset`, if it is the first of its line."""
    gap = _gap(text, offset)
    assert gap is not None
    start = position = gap.end()
    while position and text[position - 1] in " \t":
        position -= 1
    return start - position if not position or text[position - 1] in "\n\ufeff" else None


def _begins_statement(token: str, skeleton: str, text: str, offset: int, previous: str) -> bool:
    """Whether a statement may begin with this token. `previous` is empty at the start of a line."""
    first = token[0]
    if first == "%":
        return previous != "," and _results_and_name(text, offset) is not None
    if first == "^":
        return previous not in (",", ":", "[") and not previous.endswith("br")
    if skeleton == kind.METADATA:
        return True
    is_name = first.isalpha() and "." in skeleton
    if previous == "=" or not (is_name or first in '"#!' or skeleton in BARE_NAMES):
        return not previous and skeleton == kind.WORD
    gap = _gap(text, offset + len(token))
    following = text[gap.end() : gap.end() + 1] if gap else ""
    if first == '"':
        return following == "("
    if first in "#!":
        return following == "=" and previous != ":" and "<" not in token
    return following != "="


@lru_cache(maxsize=20_000)
def _role(skeleton: str) -> int:
    """What a line is, by its skeleton."""
    if skeleton in ("", "}"):
        return _CLOSING if skeleton else _BLANK
    words = skeleton.split(" ")
    opens = words[-1] == "{" and len(words) > 1
    offset, previous = 0, ""
    for word in words[:-1] if opens else words:
        is_plain = word not in ("{", "}") and word[0] != "~" and word not in ANGLED
        if not is_plain or _begins_statement(word, word, skeleton, offset, previous) != (
            not offset
        ):
            return _MIXED
        offset, previous = offset + len(word) + 1, word
    if opens:
        return _OPENING
    return _MIXED if _may_begin_at_end(skeleton) else _WHOLE


def _phrase(line: str, kinds: Kinds) -> Phrase:
    if len(line) > _LONGEST_WHOLE_LINE:  # a large constant, which should be gone over only once
        return Phrase([], "", _MIXED)
    # What comes before the types is the same in many lines, and so are the types.
    head, colon, tail = line.rpartition(" : ")
    if colon and not tail.endswith(">)"):  # as in `outs(%c : memref<4xf32>)`
        first, second = kinds.quick_tokenize(head), kinds.quick_tokenize(tail)
        skeleton = f"{first.skeleton} : {second.skeleton}"
        if first.is_whole and second.is_whole and _role(skeleton) == _WHOLE:
            return Phrase([*first.tokens, ":", *second.tokens], skeleton, _WHOLE)
    code = line.rstrip()
    tokens = quick_tokens(code)
    if tokens and tokens[-1].startswith("//"):
        code = code[: -len(tokens.pop())].rstrip()
    skeleton = kinds.skeleton(tokens)
    phrase = Phrase(tokens, skeleton, _role(skeleton))
    phrase.column = len(code) - 1
    if phrase.role == _OPENING:
        tokens[-1] = kind.BRACES
        phrase.skeleton += "}"
    return phrase


class Scanner:
    """Scans part of a text. Afterwards `unclosed` and `unopened` hold the unmatched braces."""

    def __init__(self, text: str, start: int, end: int, kinds: Kinds) -> None:
        self._text, self._start, self._end, self._kinds = text, start, end, kinds
        self._open = [Braces(start, start)]
        self._closed: list[Braces] = []
        self.unclosed: list[int] = []
        self.unopened: list[int] = []
        self.unclosed_strings: list[int] = []

    def scan(self, skipped: Sequence[tuple[int, int]] = ()) -> list[Piece]:
        """The pieces outside any braces. The `skipped` ranges of the text count as space."""
        phrases: dict[str, Phrase] = {}
        start, end = self._start, self._end
        for stop, resumed in (*skipped, (end, end)):
            self._end = stop
            self._scan_lines(start, phrases)
            start = resumed
        for braces in self._open[1:]:
            self.unclosed.append(braces.start)
            braces.end = end
        return self._open[0].pieces

    def likeliest_unclosed(self) -> int:
        """The first `{` that took a `}` with less indentation than the statement it belongs to."""
        text, innermost = self._text, self.unclosed[-1]
        for braces in self._closed:
            closer = indentation(text, braces.end - 1)
            opener = indentation(text, braces.statement)
            is_outdented = closer is not None and opener is not None and closer < opener
            if is_outdented and braces.start > innermost:
                return braces.start
        return innermost

    def _scan_lines(self, start: int, phrases: dict[str, Phrase]) -> None:
        stack = self._open
        pieces = stack[-1].pieces
        lines = iter(self._text[start : self._end].split("\n"))
        for line in lines:
            phrase = phrases.get(line)
            if phrase is None:
                phrase = phrases[line] = _phrase(line, self._kinds)
            role = phrase.role
            if role == _WHOLE:
                pieces.append((phrase, start, ()))
            elif role == _OPENING:
                braces = self._open_braces(start + phrase.column, start)
                pieces.append((phrase, start, (braces,)))
                pieces = braces.pieces
            elif role == _CLOSING:
                self._close_braces(start + phrase.column)
                pieces = stack[-1].pieces
            elif role == _MIXED:
                reached = self._scan_tokens(start, start + len(line))
                while start + len(line) < reached:
                    start += len(line) + 1
                    line = next(lines)
                pieces = stack[-1].pieces
            start += len(line) + 1

    def _open_braces(self, offset: int, statement: int) -> Braces:
        if len(self._open) > limits.REGION_DEPTH:
            raise PastLimit(limits.exceeded("the nesting of regions", limits.REGION_DEPTH), offset)
        braces = Braces(offset, statement)
        self._open.append(braces)
        return braces

    def _close_braces(self, offset: int) -> None:
        if len(self._open) > 1:
            braces = self._open.pop()
            braces.end = offset + 1
            self._closed.append(braces)
        else:
            self.unopened.append(offset)

    def _scan_tokens(self, start: int, stop: int) -> int:
        """Scan a line, and the further lines that its tokens run into. Returns where they end."""
        text, kinds = self._text, self._kinds
        pieces = self._open[-1].pieces
        # Without this, each line of a long list of values would look ahead to the list's end.
        is_in_list = bool(pieces) and pieces[-1][0].tokens[-1] == ","
        previous = "," if is_in_list and _lone_value(text, start, stop) else ""
        while start < stop:
            position, start = start, stop
            for token, offset in tokens_at(text, position, stop, self._end):
                if token == "{-#":
                    closed = text.find("#-}", offset, self._end)
                    token = text[offset : closed + 3 if closed >= 0 else self._end]
                start = offset + len(token)
                if kinds.of(token) == kind.UNCLOSED_STRING:
                    self.unclosed_strings.append(offset)
                if token == "}":
                    self._close_braces(offset)
                else:
                    begins = _begins_statement(token, kinds.of(token), text, offset, previous)
                    self._add(token, offset, begins)
                previous = "" if token == "{" else token
                if token.startswith("{-#"):
                    break
            else:
                start = max(start, stop)
            if start > stop:
                newline = text.find("\n", start, self._end)
                stop = newline if newline >= 0 else self._end
        return stop

    def _add(self, token: str, offset: int, begins: bool) -> None:
        pieces = self._open[-1].pieces
        if begins or not pieces:
            pieces.append((Phrase([], "", _MIXED), offset, []))
        phrase, start, braces = pieces[-1]
        if phrase.role != _MIXED or not isinstance(braces, list):
            phrase, braces = Phrase(list(phrase.tokens), "", _MIXED), list(braces)
            pieces[-1] = phrase, start, braces
        if token == "{":
            phrase.tokens.append(kind.BRACES)
            braces.append(self._open_braces(offset, start))
        else:
            phrase.tokens.append(token)
