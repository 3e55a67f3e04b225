"""Statements that the grammar does not read: ops that we do not model, and broken ones."""

from __future__ import annotations

import re
from collections.abc import Sequence

from memrefkit import limits
from memrefkit.ir.builtin.types import UNKNOWN
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.draft import Argument, SyntaxFault
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.source import Source
from memrefkit.syntax import kinds as kind
from memrefkit.syntax.cache.fragments import Fragments
from memrefkit.syntax.fault_places import fault_diagnostic, fault_span
from memrefkit.syntax.forms import Form, Label, find_tokens, type_tokens
from memrefkit.syntax.hints import Unexpected
from memrefkit.syntax.op_names import BareNames
from memrefkit.syntax.opaque import boundaries
from memrefkit.syntax.opaque.mentions import OpaqueForm
from memrefkit.syntax.scanner import Braces, Piece, cut_piece
from memrefkit.syntax.spellings import FULL_NAMES
from memrefkit.syntax.tokens import (
    COMMENT,
    STRING,
    TOO_MANY_BRACKETS,
    PastLimit,
    is_too_deep,
    unfold,
)


class OpaqueStatements:
    def __init__(
        self,
        source: Source,
        fragments: Fragments,
        bare_names: BareNames,
        diagnostics: list[Diagnostic],
    ) -> None:
        self.source = source
        self.fragments = fragments
        self._bare_names = bare_names
        self._diagnostics = diagnostics
        self._forms: dict[tuple[str, ...], Form] = {}
        self._faults = 0

    def read(
        self,
        pieces: list[Piece],
        index: int,
        stop: int,
        parent: Operation | None,
        reported: SyntaxFault | None,
    ) -> tuple[Form, Sequence[Braces], int]:
        """The op that has at least the pieces `index` up to `stop`; as for `Statements.read`."""
        text = self.source.text
        if not index and (header := self._header(pieces, parent)):
            return header, (), 1
        if stop < len(pieces) and not _surely_ends(pieces, stop):
            bare_ops = self._bare_names.are_allowed(parent)
            stop = boundaries.OpEnds(text, self.fragments, pieces, bare_ops).end(index, stop)
        tokens = [token for piece in pieces[index:stop] for token in piece.tokens]
        braces = [one for piece in pieces[index:stop] for one in piece.braces]
        may_bind = bool(braces or reported)
        if texts := [one for one in braces if not boundaries.is_region(text, one)]:
            tokens, braces = spell_out(self.source.text, tokens, braces, texts)
        key = ("binds" if may_bind else "", *tokens)
        form = None if reported else self._forms.get(key)
        if form is None:
            position = min(boundaries.name_position(tokens), len(tokens) - 1)
            names = [token for token in tokens[:position] if token[0] == "%"]
            try:
                if position > 2:
                    names = self.fragments.parse("results", tokens[:position])
                self._check(tokens)
            except SyntaxFault as fault:
                if reported is None:
                    self._report(fault, pieces[index].offset, tokens, braces)
                reported, may_bind = fault, True
            name = FULL_NAMES.get(tokens[position], "") if reported else ""
            name = name or tokens[position].strip('"')
            form = OpaqueForm(self.source, self.fragments, tokens, position, names, name, may_bind)
            form.is_broken = reported is not None
            if reported is None:
                self._forms[key] = form
        return form, braces, stop

    def _header(self, pieces: list[Piece], parent: Operation | None) -> Form | None:
        """What an opaque op writes first in its region to name the arguments, as a nameless op."""
        if not isinstance(parent, OpaqueOp) or parent.template is None:
            return None
        phrase, braces = pieces[0].phrase, pieces[0].braces
        if not boundaries.is_header(phrase.tokens):
            return None
        tokens, _ = spell_out(self.source.text, phrase.tokens, braces, braces)
        return OpaqueForm(self.source, self.fragments, tokens, 0, (), "", True)

    def _check(self, tokens: list[str]) -> None:
        """Raise for what is wrong in any dialect: open brackets or strings, invalid memrefs."""
        fragments = self.fragments
        skeleton = fragments.kinds.skeleton(tokens)
        if "~" in skeleton:
            for position, token in enumerate(tokens):
                if fragments.kinds.of(token) in (kind.UNCLOSED_BODY, kind.UNCLOSED_STRING):
                    raise Unexpected(position, skeleton, ())
        if is_too_deep(tokens):
            raise SyntaxFault(TOO_MANY_BRACKETS)
        for opener, closer in "()", "[]":
            excess = tokens.count(opener) - tokens.count(closer)
            # Which brackets fold into one token depends on line breaks, and `[0, 1)` is one.
            if excess and _are_balanced(tokens, opener, closer):
                continue
            if excess > 0:
                raise SyntaxFault(f"expected '{closer}' to close this '{opener}'", opener)
            if excess < 0:
                raise SyntaxFault(f"unexpected '{closer}'", closer)
        for token in tokens:
            for text, _ in type_tokens(fragments, token) if "memref<" in token else ():
                try:
                    fragments.read("type", text)
                except SyntaxFault as fault:
                    if fault.rule == "verify" or "exceeds the limit" in fault.message:
                        raise

    def recover(
        self,
        fault: SyntaxFault,
        pieces: list[Piece],
        index: int,
        stop: int,
        tokens: list[str],
        braces: Sequence[Braces],
        parent: Operation | None,
    ) -> tuple[Form | Label | None, Sequence[Braces], int]:
        """Report a statement that cannot be parsed, and keep of it what later ones may need."""
        if not index and (header := self._header(pieces, parent)):
            return header, (), 1
        if self._cut_before_bare_op(fault, pieces, index, stop, tokens, parent):
            return None, (), index
        self._report(fault, pieces[index].offset, tokens, braces)
        last = pieces[stop - 1].tokens
        has_name = last[0][0] in "%^" or boundaries.name_position(tokens) < len(tokens) - len(last)
        if stop - 1 > index and has_name and boundaries.is_certain_start(last):
            stop -= 1
        if tokens[0][0] == "^":
            parts = [part for token in tokens if token[0] == "(" for part, _ in unfold(token)]
            names = [token for token in parts + tokens if token[0] == "%"]
            return Label(tokens[0], [Argument(name, UNKNOWN) for name in names], True), (), stop
        if tokens[0][0] in "#!":
            self.fragments.broken_aliases.add(tokens[0])
            return None, (), stop
        return self.read(pieces, index, stop, parent, fault)

    def _cut_before_bare_op(
        self,
        fault: SyntaxFault,
        pieces: list[Piece],
        index: int,
        stop: int,
        tokens: list[str],
        parent: Operation | None,
    ) -> bool:
        """Cut a piece where a whole statement is followed by a word, if that may name an op."""
        if not (isinstance(fault, Unexpected) and fault.is_surplus and not fault.is_incomplete):
            return False
        piece = pieces[stop - 1]
        phrase, offset, braces = piece.phrase, piece.offset, piece.braces
        position = fault.position - len(tokens) + len(phrase.tokens)
        is_word = position > 0 and boundaries.is_word(self.fragments, phrase.tokens[position])
        if not (is_word and self._bare_names.are_allowed(parent)):
            return False
        ends = {one.start: one.end for one in braces}
        *_, span = find_tokens(self.source, offset, phrase.tokens[: position + 1], ends)
        pieces[stop - 1 : stop] = cut_piece(piece, position, span.start)
        return True

    def _report(
        self, fault: SyntaxFault, offset: int, tokens: list[str], braces: Sequence[Braces]
    ) -> None:
        if not fault.message:  # it follows from an error in an alias
            return
        self._faults += fault.rule == "syntax"
        if self._faults > limits.SYNTAX_ERRORS:
            message = limits.exceeded("the number of syntax errors", limits.SYNTAX_ERRORS)
            raise PastLimit(message, offset)
        ends = {one.start: one.end for one in braces}
        spans = list(find_tokens(self.source, offset, tokens, ends))
        position = min(boundaries.name_position(tokens), len(tokens) - 1)
        name = tokens[position]
        self._diagnostics.append(
            fault_diagnostic(fault, fault_span(fault, tokens, spans, position), name)
        )


def spell_out(
    text: str, tokens: Sequence[str], braces: Sequence[Braces], chosen: Sequence[Braces]
) -> tuple[list[str], list[Braces]]:
    """Put the text of some braces back among the tokens."""
    following = iter(braces)
    spelt = []
    for token in tokens:
        if token == kind.BRACES and (one := next(following)) in chosen:
            token = text[one.start : one.end]
            token = kind.EMPTY_DICTIONARY if token == kind.BRACES else token
        spelt.append(token)
    return spelt, [one for one in braces if one not in chosen]


def _are_balanced(tokens: list[str], opener: str, closer: str) -> bool:
    code = re.sub(f"{STRING}|{COMMENT}", "", "\n".join(tokens))
    return code.count(opener) == code.count(closer)


def _surely_ends(pieces: list[Piece], stop: int) -> bool:
    """A short cut for the commonest case: `%x = a.b` follows."""
    tokens = pieces[stop].tokens
    return len(tokens) > 2 and tokens[1] == "=" and tokens[0][0] == "%" and "." in tokens[2]
