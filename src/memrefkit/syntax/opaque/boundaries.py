"""Where an opaque op ends, and which of its braces are regions. Both are guesses."""

from __future__ import annotations

import re
from collections.abc import Sequence

from memrefkit.ir import registry
from memrefkit.syntax.scanner import Braces, Piece, indentation
from memrefkit.syntax.spellings import BARE_NAMES, SHORT_NAMES
from memrefkit.syntax.tokens import BARE_NAME, GAP, STRING

_CONNECTIVES = frozenset([",", "=", ":", "->", "+", "-", "*", "<"])


def open_brackets(tokens: Sequence[str]) -> int:
    return tokens.count("(") + tokens.count("[") - tokens.count(")") - tokens.count("]")


def name_position(tokens: Sequence[str]) -> int:
    """Where the op's name is, after any results; past the end if the tokens stop before it."""
    if tokens[0][0] != "%":
        return 0
    return tokens.index("=") + 1 if "=" in tokens else len(tokens)


def is_certain_start(tokens: Sequence[str]) -> bool:
    """Whether a piece begins a statement, whatever came before it."""
    first = tokens[0]
    if first[0] == "%":
        position = name_position(tokens)
        return position >= len(tokens) or "." in tokens[position] or tokens[position][0] == '"'
    if first[0] == "^":
        return tokens[-1] == ":"
    if first[0] in "#!":
        return True
    if first == "module":
        return len(tokens) > 1 and tokens[1][0] in "@{a"
    return first == "return" or first[0] == "{" or registry.lookup(first) is not None


def end_of_opaque(text: str, pieces: Sequence[Piece], index: int, stop: int, bare_ops: bool) -> int:
    """The index after the last piece of the opaque op that has the pieces `index` up to `stop`.

    `bare_ops` says that ops may be written without their dialect here.
    """
    depth = sum(open_brackets(piece[0].tokens) for piece in pieces[index:stop])
    while stop < len(pieces):
        phrase, offset, _ = pieces[stop]
        tokens = phrase.tokens
        if is_certain_start(tokens) and (
            tokens[0][0] == "%"
            or indentation(text, offset) is not None
            or (depth <= 0 and not _may_be_mention(tokens))
        ):
            break
        if depth <= 0 and pieces[stop - 1][0].tokens[-1] not in _CONNECTIVES:
            first = tokens[0]
            indent = indentation(text, offset)
            is_clause = len(tokens) > 1 and tokens[1][0] in "(["
            is_op = first[0] in '%"' or "." in first or (first in SHORT_NAMES and not is_clause)
            if indent is not None and first[0] != "^":
                if is_op or (bare_ops and first in BARE_NAMES):
                    break
                if (
                    bare_ops
                    and not is_clause
                    and indent <= (indentation(text, pieces[index][1]) or 0)
                ):
                    break
        depth += open_brackets(tokens)
        stop += 1
    return stop


def _may_be_mention(tokens: Sequence[str]) -> bool:
    """Whether an op's name within a line may only name the op, as in `x.reduce arith.addf %a`."""
    definition = registry.lookup(tokens[0])
    if definition is None or definition.is_terminator:
        return False
    has_result = any(not field.is_variadic for field in definition.schema.fields["results"])
    return has_result or len(tokens) == 1


def is_region(text: str, braces: Braces) -> bool:
    """Whether an opaque op's braces hold ops, rather than attributes or a list of values."""
    if not braces.pieces:
        return True
    tokens = braces.pieces[0][0].tokens
    if re.compile(rf"\{{{GAP}(?:{BARE_NAME}|{STRING}){GAP}[=,]").match(text, braces.start):
        return False
    if tokens[0][0] == '"' and tokens[1:] and tokens[1][0] != "(":
        return False  # the name of a generic op has its operands after it
    if tokens[0][0] == "%":
        position = name_position(tokens)
        if position == len(tokens):
            return tokens[-1] == "=" and len(braces.pieces) > 1
        return tokens[position][0].isalpha() or tokens[position][0] == '"'
    if len(braces.pieces) == 1 and all(token[0] == "{" for token in tokens[1:]):
        # A lone word is an attribute, or names an op, as in `linalg.map { arith.addf }`.
        if (definition := registry.lookup(tokens[0])) is not None:
            return definition.is_terminator or bool(definition.schema.fields["regions"])
        return len(tokens) > 1 or text.find("\n", braces.start, braces.end) >= 0
    return tokens[0][0].isalpha() or tokens[0][0] in '"^_'
