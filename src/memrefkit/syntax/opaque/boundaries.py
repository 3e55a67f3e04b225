"""Where an opaque op ends, and which of its braces are regions. Both are guesses.

Line breaks mean nothing in MLIR, so tokens decide wherever they can. The start of a line only
breaks a tie: between a clause and an unknown op, and between a clause and a broken op.
"""

from __future__ import annotations

import re
from typing import Final

from memrefkit.ir import registry
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.draft import SyntaxFault
from memrefkit.syntax import kinds as kind
from memrefkit.syntax.cache.fragments import Fragments
from memrefkit.syntax.cache.plans import BracesAreDictionary
from memrefkit.syntax.custom_forms import custom_form
from memrefkit.syntax.hints import Unexpected
from memrefkit.syntax.scanner import Braces, Piece, indentation
from memrefkit.syntax.spellings import BARE_NAMES, FULL_NAMES, SHORT_NAMES
from memrefkit.syntax.tokens import BARE_NAME, GAP, STRING

_CONNECTIVES: Final = frozenset([",", "=", ":", "->", "+", "-", "*", "<"])
#: How many words may lie between the head of an op and its region, each on a line of its own.
_MOST_CLAUSES: Final = 16


def _open_brackets(tokens: list[str]) -> int:
    return tokens.count("(") + tokens.count("[") - tokens.count(")") - tokens.count("]")


def name_position(tokens: list[str]) -> int:
    """Where the op's name is, after any results; past the end if the tokens stop before it."""
    if tokens[0][0] != "%":
        return 0
    for position, token in enumerate(tokens):
        if token == "=":
            return position + 1
    return len(tokens)


def _up_to_name(pieces: list[Piece], index: int) -> list[str]:
    """The tokens of a piece, and of those after it while its results go on."""
    tokens = pieces[index].tokens
    for following in range(index + 1, len(pieces)):
        if tokens[-1] not in (",", "=") or name_position(tokens) < len(tokens):
            break
        tokens = tokens + pieces[following].tokens
    return tokens


def is_certain_start(tokens: list[str]) -> bool:
    """Whether a piece that begins a line begins a statement, even after a broken one."""
    first = tokens[0]
    if first[0] == "%":
        position = name_position(tokens)
        return position >= len(tokens) or "." in tokens[position] or tokens[position][0] == '"'
    if first[0] == "^":
        return tokens[-1] == ":"
    if first == "module":
        return len(tokens) > 1 and tokens[1][0] in "@{a"
    return first == "return" or first[0] in "#!{" or registry.lookup(first) is not None


class OpEnds:
    """Finds the ends of the opaque ops among the pieces of one region.

    `bare_ops` says that ops may be written without their dialect there.
    """

    def __init__(
        self, text: str, fragments: Fragments, pieces: list[Piece], bare_ops: bool
    ) -> None:
        self._text, self._fragments = text, fragments
        self._pieces, self._bare_ops = pieces, bare_ops

    def end(self, index: int, stop: int) -> int:
        """The index after the last piece of the op that has the pieces `index` up to `stop`."""
        pieces = self._pieces
        head = [token for piece in pieces[index:stop] for token in piece.tokens]
        depth = _open_brackets(head)
        while stop < len(pieces):
            if depth <= 0 and self._begins(stop, index, head):
                break
            following = stop + 1 if depth <= 0 else self._after_brackets(stop, depth)
            if following is None:
                return self._after_broken_op(stop)
            taken = [token for piece in pieces[stop:following] for token in piece.tokens]
            head += taken
            depth += _open_brackets(taken)
            stop = following
        return stop

    def _after_brackets(self, start: int, depth: int) -> int | None:
        """The index after the piece that closes the open brackets; None if none does."""
        for index in range(start, len(self._pieces)):
            tokens = self._pieces[index].tokens
            if tokens[0][0] == "%" and is_certain_start(_up_to_name(self._pieces, index)):
                break
            if (depth := depth + _open_brackets(tokens)) <= 0:
                return index + 1
        return None

    def _after_broken_op(self, start: int) -> int:
        for index in range(start, len(self._pieces)):
            phrase, offset = self._pieces[index].phrase, self._pieces[index].offset
            may_begin = phrase.tokens[0][0] == "%" or indentation(self._text, offset) is not None
            if may_begin and is_certain_start(phrase.tokens):
                return index
        return len(self._pieces)

    def _begins(self, index: int, start: int, head: list[str]) -> bool:
        """Whether a piece begins a statement, after the op `head` that begins at piece `start`."""
        tokens = _up_to_name(self._pieces, index)
        offset, braces = self._pieces[index].offset, self._pieces[index].braces
        first, indent = tokens[0], indentation(self._text, offset)
        if first[0] in "%^{" and is_certain_start(tokens):
            return True
        name = tokens[name_position(tokens)]
        if (definition := self._definition(name)) is not None:
            return self._begins_modelled(definition, index, tokens, head[-1], indent is not None)
        if head[-1] in _CONNECTIVES or first[0] == "^":
            return False
        follows_word = is_word(self._fragments, head[-1])
        if first[0] == "%":  # an op with no prefix, or a clause such as `%i = lower`
            return indent is not None or (self._bare_ops and not (follows_word or braces))
        if first[0] == '"':
            if _has_typed_operands(tokens):
                return False
            if indent is not None:
                return True
            # As in `emitc.call_opaque "f"(%a) : (i32) -> i32`.
            is_callee = follows_word and ("." not in name or _same_dialect(name, head))
            may_be_callee = follows_word or head[-1][0] in "%@"
            return (
                not is_callee
                and (not may_be_callee or tokens[-2:] == ["->", "()"])
                and self._parses(index, tokens)
            )
        if first[0] in "#!":
            return True
        if "." in first:
            if indent is not None or not follows_word:
                return True
            return len(tokens) > 1 and not (braces and _may_bind(head))
        if indent is None or not self._bare_ops or _is_clause(tokens):
            return False
        is_outdented = indent <= (indentation(self._text, self._pieces[start].offset) or 0)
        return is_outdented and not (self._leads_to_region(index) and _may_bind(head))

    def _definition(self, written: str) -> type[Operation] | None:
        name = written.strip('"')
        if "." not in name and written not in (BARE_NAMES if self._bare_ops else SHORT_NAMES):
            return None
        return registry.lookup(FULL_NAMES.get(name, name))

    def _begins_modelled(
        self,
        definition: type[Operation],
        index: int,
        tokens: list[str],
        previous: str,
        begins_line: bool,
    ) -> bool:
        """The name may also be a word of the opaque op, as in `x.reduce arith.addf %a`."""
        first = tokens[0]
        follows_word = is_word(self._fragments, previous)
        may_be_mention = follows_word and first[0] != "%" and _is_elementwise(definition)
        if not begins_line:
            is_keyword = follows_word and first in BARE_NAMES and first not in SHORT_NAMES
            return not (may_be_mention or is_keyword) and self._parses(index, tokens)
        is_doubtful = (
            may_be_mention
            or previous in _CONNECTIVES
            or (follows_word and len(tokens) == 1)
            or (first in BARE_NAMES and _is_clause(tokens))
            or (first[0] == '"' and _has_typed_operands(tokens))
        )
        return not is_doubtful or self._parses(index, tokens)

    def _parses(self, index: int, tokens: list[str]) -> bool:
        """Whether the grammar reads an op from a piece on, be it a valid one or not."""
        pieces, fragments = self._pieces, self._fragments
        name, *rest = tokens[name_position(tokens) :]
        definition = None if name[0] == '"' else self._definition(name)
        custom = None if definition is None else custom_form(definition)
        count = 0
        for following in range(index, len(pieces)):
            more = pieces[following].tokens
            if (count := count + len(more)) < len(tokens):
                continue
            rest += more if count > len(tokens) else ()
            try:
                if custom is None:
                    fragments.parse("operation", [name, *rest])
                else:
                    written = [custom.name, *rest]
                    custom.plans.run(
                        fragments.skeleton_like(written, custom.grammar), fragments, written
                    )
            except Unexpected as fault:
                if fault.is_incomplete:
                    continue
                return False
            except (SyntaxFault, VerifyError, BracesAreDictionary):
                pass
            return True
        return False

    def _leads_to_region(self, index: int) -> bool:
        for piece in self._pieces[index : index + _MOST_CLAUSES]:
            first = piece.tokens[0]
            if not first[0].isalpha() or "." in first or first in SHORT_NAMES:
                break
            if piece.braces:
                return True
        return False


def is_word(fragments: Fragments, token: str) -> bool:
    others = kind.TYPE, kind.ATTRIBUTE, kind.LOCATION
    return token[0].isalpha() and fragments.kinds.of(token) not in others


def _is_clause(tokens: list[str]) -> bool:
    return len(tokens) > 1 and tokens[1][0] in "([="


def _has_typed_operands(tokens: list[str]) -> bool:
    """As in `pdl.operation "x.y"(%a : !pdl.value)`, which no generic op has."""
    is_unfolded = tokens[1:2] == ["("] and ")" in tokens
    return ":" in "".join(tokens[1 : tokens.index(")") if is_unfolded else 2])


def _same_dialect(string: str, head: list[str]) -> bool:
    position = name_position(head)
    name = head[position] if position < len(head) else ""
    return string[1:].partition(".")[0] == name.partition(".")[0]


def _may_bind(head: list[str]) -> bool:
    """Whether an op's text may introduce names, so that a region after it must be its own."""
    body = "".join(head[name_position(head) + 1 :])
    return "%" in body and any(mark in body for mark in "([=")


def _is_elementwise(definition: type[Operation]) -> bool:
    fields = definition.schema.fields
    takes_memref = any(issubclass(f.constraint.kind, BaseMemRefType) for f in fields["operands"])
    has_result = any(not field.is_variadic for field in fields["results"])
    return definition.is_pure and has_result and not takes_memref


def is_header(tokens: list[str]) -> bool:
    """Whether the first piece of an opaque op's region names its arguments, as `(%a: f32):`."""
    first = tokens[0]
    if first[0] == "%":
        return name_position(tokens) == len(tokens) and tokens[-1] in (":", "->")
    return first[0] in "([<|" or (tokens[-1] == ":" and first.isidentifier() and _is_clause(tokens))


def is_region(text: str, braces: Braces) -> bool:
    """Whether an opaque op's braces hold ops, rather than attributes or a list of values."""
    pieces = braces.pieces
    if not pieces:
        return True
    if re.compile(rf"\{{{GAP}(?:{BARE_NAME}|{STRING}){GAP}[=,]").match(text, braces.start):
        return False
    tokens = _up_to_name(pieces, 0)
    if is_header(tokens):
        return any(is_certain_start(piece.tokens) for piece in pieces[1:])
    if tokens[0][0] == '"' and tokens[1:] and tokens[1][0] != "(":
        return False  # the name of a generic op has its operands after it
    if tokens[0][0] == "%":
        position = name_position(tokens)
        return position < len(tokens) and (
            tokens[position][0].isalpha() or tokens[position][0] == '"'
        )
    if len(pieces) == 1 and all(token[0] == "{" for token in tokens[1:]):
        # A lone word is an attribute, or names an op, as in `linalg.map { arith.addf }`.
        if (definition := registry.lookup(tokens[0])) is not None:
            return definition.is_terminator or bool(definition.schema.fields["regions"])
        return len(tokens) > 1 or text.find("\n", braces.start, braces.end) >= 0
    return tokens[0][0].isalpha() or tokens[0][0] in '"^_'
