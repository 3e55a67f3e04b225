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
from memrefkit.syntax.cuts import LONGEST_KEPT_TEXT, Cuts
from memrefkit.syntax.kinds import Kinds
from memrefkit.syntax.spellings import BARE_NAMES
from memrefkit.syntax.tokens import ANGLED, GAP, PastLimit, quick_tokens, tokens_at

if TYPE_CHECKING:
    from memrefkit.syntax.forms import Form

# What a line is: nothing, a piece, a piece that opens braces, a closing brace, a piece with
# another in its braces, any other run of plain tokens, or tokens that may run on into the next.
_BLANK: Final = 0
_WHOLE: Final = 1
_OPENING: Final = 2
_CLOSING: Final = 3
_ENCLOSING: Final = 4
_MIXED: Final = 5
_ODD: Final = 6
#: A phrase that is no line, but was put together token by token.
_JOINED: Final = 7

_RESULT: Final = rf"%[\w$.-]++{GAP}(?::{GAP}\d++{GAP})?"
_results_and_name: Final = re.compile(
    rf'{_RESULT}(?:,{GAP}{_RESULT})*={GAP}(?!(?:affine_map|max|min)\b)[A-Za-z_"]'
).match
#: The end of a skeleton where only the next line can tell whether a statement begins.
_may_begin_at_end: Final = re.compile(
    r' (?:%v(?: :(?: 0)?)?(?: [,=])?|"s")$|(?<![:,>=o]) (?:f32|#a)$'  # `o` as in `to` and `into`
).search
_gap: Final = re.compile(GAP).match
_lone_value: Final = re.compile(r"\s*+%[\w$.#-]++\s*+,[^=]*+\Z").match


class Phrase:
    """The tokens of a piece. Equal lines share one, and with it the `form` that it was read as."""

    __slots__ = ("column", "form", "inner", "role", "skeleton", "tokens")

    def __init__(self, tokens: list[str], skeleton: str, role: int) -> None:
        self.tokens = tokens
        #: Empty if the phrase was put together token by token.
        self.skeleton = skeleton
        self.role = role
        #: Where the brace is, in a line that opens or closes one.
        self.column = 0
        #: What a line has between its two braces. Its `column` is that of the closing one.
        self.inner: Phrase | None = None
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


class Piece:
    """A phrase, an offset with only space between it and the first token, and its braces."""

    __slots__ = ("braces", "offset", "phrase")

    def __init__(self, phrase: Phrase, offset: int, braces: Sequence[Braces]) -> None:
        self.phrase = phrase
        self.offset = offset
        self.braces = braces

    @property
    def tokens(self) -> list[str]:
        return self.phrase.tokens


def cut_piece(piece: Piece, position: int, offset: int) -> list[Piece]:
    """The two pieces before and from the token at `position`, which is at `offset`."""
    before, after = piece.tokens[:position], piece.tokens[position:]
    count = before.count(kind.BRACES)
    return [
        Piece(Phrase(before, "", _JOINED), piece.offset, piece.braces[:count]),
        Piece(Phrase(after, "", _JOINED), offset, piece.braces[count:]),
    ]


def indent_before(text: str, offset: int) -> str | None:
    """The indentation of a line, if nothing else stands before `offset` on it."""
    start = offset
    while start and text[start - 1] in " \t":
        start -= 1
    return text[start:offset] if not start or text[start - 1] in "\n\ufeff" else None


def indentation(text: str, offset: int) -> int | None:
    """The column of the token at or after `offset`, if it is the first of its line."""
    gap = _gap(text, offset)
    assert gap is not None
    indent = indent_before(text, gap.end())
    return None if indent is None else len(indent)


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


def _apart(tokens: list[str]) -> tuple[list[str], list[str]]:
    """The tokens between the only two braces, and those around them."""
    first, last = tokens.index("{"), tokens.index("}")
    return tokens[first + 1 : last], [*tokens[:first], kind.BRACES, *tokens[last + 1 :]]


@lru_cache(maxsize=20_000)
def _role(skeleton: str) -> int:
    """What a line is, by its skeleton."""
    if skeleton in ("", "}"):
        return _CLOSING if skeleton else _BLANK
    words = skeleton.split(" ")
    if any(word[0] == "~" or word in ANGLED for word in words):
        return _ODD
    opens = words[-1] == "{" and len(words) > 1
    if words.count("{") == words.count("}") == 1:
        inner, outer = _apart(words)
        if inner and _role(" ".join(inner)) == _role(" ".join(outer)) == _WHOLE:
            return _ENCLOSING
    offset, previous = 0, ""
    for word in words[:-1] if opens else words:
        if word in ("{", "}") or _begins_statement(word, word, skeleton, offset, previous) != (
            not offset
        ):
            return _MIXED
        offset, previous = offset + len(word) + 1, word
    if opens:
        return _OPENING
    return _MIXED if _may_begin_at_end(skeleton) else _WHOLE


def _enclosing(line: str, tokens: list[str], skeleton: str) -> Phrase:
    """The phrase of a line such as `vector.mask %m { vector.transfer_write ... } : ...`."""
    (inside, around), words = _apart(tokens), _apart(skeleton.split(" "))
    inner = Phrase(inside, " ".join(words[0]), _WHOLE)
    outer = Phrase(around, " ".join(words[1]), _ENCLOSING)
    outer.inner, end = inner, 0
    for token in tokens:
        end = line.find(token, end) + len(token)
        if token in ("{", "}"):
            (outer if token == "{" else inner).column = end - 1
    return outer


class Scanner:
    """Scans part of a text. Afterwards `unclosed` and `unopened` hold the unmatched braces."""

    def __init__(self, text: str, start: int, end: int, kinds: Kinds) -> None:
        self._text, self._start, self._end, self._kinds = text, start, end, kinds
        self._cuts = Cuts(kinds)
        self._roles: dict[str, int] = {}
        self._open = [Braces(start, start)]
        self._closed: list[Braces] = []
        self.unclosed: list[int] = []
        self.unopened: list[int] = []
        self.unclosed_strings: list[int] = []

    def scan(
        self, phrases: dict[str, Phrase], skipped: Sequence[tuple[int, int]] = ()
    ) -> list[Piece]:
        """The pieces outside any braces. The `skipped` ranges of the text count as space.

        `phrases` has the lines that were seen before, and gets the new ones.
        """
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
        text, end, stack = self._text, self._end, self._open
        pieces = stack[-1].pieces
        while start < end:
            stop = text.find("\n", start, end)
            stop = end if stop < 0 else stop
            phrase = None
            if stop - start <= LONGEST_KEPT_TEXT:
                line = text[start:stop]
                phrase = phrases.get(line)
                if phrase is None:
                    phrase = phrases[line] = self._phrase(line)
            if phrase is None or phrase.role == _ODD:
                stop = self._scan_tokens(start, stop)
                pieces = stack[-1].pieces
            elif phrase.role == _WHOLE:
                pieces.append(Piece(phrase, start, ()))
            elif phrase.role == _OPENING:
                braces = self._open_braces(start + phrase.column, start)
                pieces.append(Piece(phrase, start, (braces,)))
                pieces = braces.pieces
            elif phrase.role == _CLOSING:
                self._close_braces(start + phrase.column)
                pieces = stack[-1].pieces
            elif phrase.inner is not None:
                braces = self._open_braces(start + phrase.column, start)
                braces.pieces.append(Piece(phrase.inner, braces.start + 1, ()))
                self._close_braces(start + phrase.inner.column)
                pieces.append(Piece(phrase, start, (braces,)))
            elif phrase.role == _MIXED:
                self._scan_phrase(phrase, start, stop)
                pieces = stack[-1].pieces
            start = stop + 1

    def _phrase(self, line: str) -> Phrase:
        code = line.rstrip()
        tokens, skeleton = self._cuts.recall(code)
        if not skeleton:
            tokens = quick_tokens(code)
            if tokens and tokens[-1].startswith("//"):
                code = code[: -len(tokens.pop())].rstrip()
            skeleton = self._kinds.skeleton(tokens)
            self._cuts.note(code, tokens[:], skeleton)
        role = self._roles.get(skeleton)
        if role is None:
            role = self._roles[skeleton] = _role(skeleton)
        if role == _ENCLOSING:
            return _enclosing(code, tokens, skeleton)
        phrase = Phrase(tokens, skeleton, role)
        phrase.column = len(code) - 1
        if phrase.role == _OPENING:
            tokens[-1] = kind.BRACES
            phrase.skeleton += "}"
        return phrase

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

    def _before_line(self, start: int, stop: int) -> str:
        """Without this, each line of a long list of values would look ahead to the list's end."""
        pieces = self._open[-1].pieces
        is_in_list = bool(pieces) and pieces[-1].tokens[-1] == ","
        return "," if is_in_list and _lone_value(self._text, start, stop) else ""

    def _scan_phrase(self, phrase: Phrase, start: int, stop: int) -> None:
        """Scan a line whose tokens are known."""
        previous = self._before_line(start, stop)
        words = phrase.skeleton.split(" ")
        for position, token in enumerate(phrase.tokens):
            start = self._text.find(token, start)
            previous = self._scan_token(token, words[position], start, previous)
            start += len(token)

    def _scan_tokens(self, start: int, stop: int) -> int:
        """Scan a line, and the further lines that its tokens run into. Returns where they end."""
        text, kinds = self._text, self._kinds
        previous = self._before_line(start, stop)
        while start < stop:
            position, start = start, stop
            for token, offset in tokens_at(text, position, stop, self._end):
                if token == "{-#":
                    closed = text.find("#-}", offset, self._end)
                    token = text[offset : closed + 3 if closed >= 0 else self._end]
                start = offset + len(token)
                word = kinds.of(token)
                if word == kind.UNCLOSED_STRING:
                    self.unclosed_strings.append(offset)
                previous = self._scan_token(token, word, offset, previous)
                if token.startswith("{-#"):
                    break
            else:
                start = max(start, stop)
            if start > stop:
                newline = text.find("\n", start, self._end)
                stop = newline if newline >= 0 else self._end
        return stop

    def _scan_token(self, token: str, word: str, offset: int, previous: str) -> str:
        """Add a token of the kind `word` to the pieces. Returns the next one's `previous`."""
        if token == "}":
            self._close_braces(offset)
            return token
        pieces = self._open[-1].pieces
        if _begins_statement(token, word, self._text, offset, previous) or not pieces:
            pieces.append(Piece(Phrase([], "", _JOINED), offset, ()))
        piece = pieces[-1]
        if piece.phrase.role != _JOINED:
            piece.phrase = Phrase(piece.tokens[:], "", _JOINED)
        if token != "{":
            piece.tokens.append(token)
            return token
        piece.tokens.append(kind.BRACES)
        braces = piece.braces if isinstance(piece.braces, list) else list(piece.braces)
        braces.append(self._open_braces(offset, piece.offset))
        piece.braces = braces
        return ""
