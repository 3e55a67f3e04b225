"""Joining the scanner's pieces into statements, and parsing each distinct one into a form."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from memrefkit import limits
from memrefkit.ir import registry
from memrefkit.ir.attributes import unescape
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, VerifyError
from memrefkit.ir.draft import Argument, Draft, SyntaxFault
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.source import Source, Span
from memrefkit.ir.types import UNKNOWN
from memrefkit.syntax import boundaries
from memrefkit.syntax import kinds as kind
from memrefkit.syntax.actions import dictionary_attribute
from memrefkit.syntax.aliases import Aliases
from memrefkit.syntax.expectations import Unexpected
from memrefkit.syntax.forms import Form, Label, find_tokens, type_tokens
from memrefkit.syntax.fragments import Fragments
from memrefkit.syntax.generic import generic_draft, with_properties
from memrefkit.syntax.grammar import Grammar, grammar_of_op
from memrefkit.syntax.op_names import check_unknown_op, unknown_bare_op
from memrefkit.syntax.opaque_text import OpaqueForm
from memrefkit.syntax.plans import BracesAreDictionary, plans
from memrefkit.syntax.scanner import Braces, Piece
from memrefkit.syntax.spellings import FULL_NAMES, SHORT_NAMES
from memrefkit.syntax.tokens import TOO_MANY_BRACKETS, PastLimit, is_too_deep, unfold

_LOCATED = f" {kind.LOCATION}"


class _IsOpaque(Exception):
    """The statement is an op whose syntax we do not know."""


class Statements:
    """Reads the statements of one input, and collects their errors in `diagnostics`."""

    def __init__(self, source: Source, diagnostics: list[Diagnostic], is_dump: bool) -> None:
        self.source = source
        self.diagnostics = diagnostics
        self.fragments = Fragments()
        self.metadata: list[str] = []
        self._aliases = Aliases(self.fragments, len(source.text), may_redefine=is_dump)
        self._op_plans = plans(self.fragments.grammar, "operation")
        self._definitions: dict[str, type[Operation]] = {}
        self._forms: dict[tuple[str, ...], Form] = {}
        #: A `func` with no prefix was met, so ops of the standard dialect may follow.
        self._is_2021 = False
        self._faults = 0

    def read(
        self, pieces: Sequence[Piece], index: int, parent: Operation | None
    ) -> tuple[Form | Label | None, Sequence[Braces], int]:
        """The statement that starts at a piece, its regions, and the index of the next one."""
        phrase, _, braces = pieces[index]
        tokens, shape = phrase.tokens, phrase.shape
        stop = index + 1
        while True:
            try:
                statement = self._parse(tokens, shape, parent)
            except _IsOpaque:
                return self._opaque(pieces, index, stop, parent, None)
            except BracesAreDictionary as found:
                tokens, braces = self._spell_out(tokens, braces, [braces[found.number]])
            except SyntaxFault as fault:
                is_incomplete = isinstance(fault, Unexpected) and fault.is_incomplete
                if not is_incomplete or stop == len(pieces):
                    return self._recover(fault, pieces, index, stop, tokens, braces, parent)
                tokens, braces = [*tokens, *pieces[stop][0].tokens], [*braces, *pieces[stop][2]]
                stop += 1
            else:
                # What a name with no prefix means depends on where it stands.
                if tokens is phrase.tokens and isinstance(statement, Form):
                    name = tokens[statement.name_position]
                    phrase.form = statement if "." in name or name[0] == '"' else None
                return statement, braces, stop
            shape = ""

    def _parse(
        self, tokens: list[str], shape: str, parent: Operation | None
    ) -> Form | Label | None:
        first = tokens[0][0]
        if first in "^#!{":
            return self._parse_other(tokens, shape or self.fragments.kinds.shape(tokens), parent)
        position = boundaries.name_position(tokens)
        if position >= len(tokens):
            self._parse_by("results", tokens)
            raise Unexpected(position, self.fragments.kinds.shape(tokens), ["$END"])
        name = tokens[position]
        definition = self._definitions.get(name) or self._look_up(tokens, position, parent)
        if name[0] == '"':
            return self._parse_generic(tokens, shape, position, definition)
        if shape and "." in name:
            return self._parse_op(tokens, shape, position, definition)
        key = tuple(tokens)
        if key not in self._forms:
            shape = self.fragments.kinds.shape(tokens)
            try:
                self._forms[key] = self._parse_op(tokens, shape, position, definition)
            except Unexpected as fault:
                # The standard dialect's other ops had other forms, which we do not model.
                is_ours = definition.name.startswith(("memref.", "func.", "builtin."))
                if name in FULL_NAMES and not is_ours and not fault.is_incomplete:
                    raise _IsOpaque from None
                raise
        return self._forms[key]

    def _parse_other(self, tokens: list[str], shape: str, parent: Operation | None) -> Label | None:
        if tokens[0][0] == "^":
            name, arguments = self.fragments.run("label", shape, tokens)
            return Label(name, arguments or ())
        if parent is None and tokens[0].startswith("{-#") and len(tokens) == 1:
            if not tokens[0].endswith("#-}"):
                raise SyntaxFault("expected '#-}' to close this '{-#'", tokens[0])
            self.metadata.append(tokens[0])
        elif parent is None and tokens[0][0] != "{" and tokens[1:2] == ["="]:
            rule = "type" if tokens[0][0] == "!" else "attribute"
            self._aliases.define(tokens[0], tokens[2:], self._parse_by(rule, tokens, 2))
        else:
            raise Unexpected(0, shape, ["$END"])
        return None

    def _parse_by(self, rule: str, tokens: list[str], start: int = 0) -> Any:
        tail = tokens[start:]
        try:
            return self.fragments.run(rule, self.fragments.kinds.shape(tail), tail)
        except Unexpected as fault:
            fault.position += start
            raise

    def _look_up(
        self, tokens: list[str], position: int, parent: Operation | None
    ) -> type[Operation]:
        written = tokens[position]
        name_kind = self.fragments.kinds.of(written)
        is_generic = name_kind == '"s"'
        if not is_generic and (not (written[0].isalpha() or written[0] == "_") or "<" in written):
            raise Unexpected(position, self.fragments.kinds.shape(tokens), ["$END"])
        name = unescape(written) if is_generic else written
        is_bare = "." not in name
        if is_bare and not is_generic:
            self._check_bare_name(tokens, name, parent)
        definition = registry.lookup(FULL_NAMES.get(name, name))
        if definition is None or (is_generic and is_bare and name not in ("func", "module")):
            check_unknown_op(name, is_generic)
            if not is_generic:
                raise _IsOpaque
            definition = OpaqueOp
        if not is_bare:
            self._definitions[written] = definition
        return definition

    def _check_bare_name(self, tokens: list[str], name: str, parent: Operation | None) -> None:
        """Raise unless the name, which has no prefix, is that of a modelled op here."""
        if name in ("func", "module"):
            self._is_2021 |= name == "func"
            if len(tokens) > 1 or not _is_foreign(parent):
                return
        if _is_foreign(parent) and not self._is_2021:
            raise _IsOpaque  # it belongs to the opaque op's own dialect
        if name in ("dim", "rank") and any(token.startswith("tensor") for token in tokens):
            raise _IsOpaque
        if name == "constant" and any(token[0] == "@" for token in tokens):
            raise _IsOpaque
        if name not in FULL_NAMES:
            if self._allows_bare_ops(parent):
                raise _IsOpaque
            raise unknown_bare_op(name, parent.default_dialect if parent else "builtin")

    def _allows_bare_ops(self, parent: Operation | None) -> bool:
        around = [parent, *parent.ancestors()] if parent else []
        return self._is_2021 or any(map(_is_foreign, around))

    def _parse_generic(
        self, tokens: list[str], shape: str, position: int, definition: type[Operation]
    ) -> Form:
        """Printers number the values of the generic form throughout, so no two lines are equal.

        Those that differ only in their values' names still share a parse and a verdict.
        """
        fragments = self.fragments
        operands = tokens[position + 1] if position + 1 < len(tokens) else ""
        is_located = tokens[-1].startswith("loc(")
        key = (tokens[position], *tokens[position + 2 : len(tokens) - is_located])
        model = self._forms.get(key) if operands[:1] == "(" and len(operands) > 1 else None
        if model is not None:
            if is_located:
                fragments.check_location(tokens[-1])
            names = fragments.read("paren_value_list", operands)
            results = self._result_names(tokens, position)
            if len(names) == len(model.draft.operands) and len(results) == len(model.result_names):
                return model.renamed(tokens, position, results, names)
        form = self._parse_op(tokens, shape or fragments.kinds.shape(tokens), position, definition)
        if len(operands) > 1:
            self._forms[key] = form
        return form

    def _result_names(self, tokens: list[str], position: int) -> Sequence[str]:
        if position == 0 or (position == 2 and "#" not in tokens[0]):
            return tokens[: position // 2]
        names: Sequence[str] = self._parse_by("results", tokens[:position])
        return names

    def _parse_op(
        self, tokens: list[str], shape: str, position: int, definition: type[Operation]
    ) -> Form:
        fragments, op_plans = self.fragments, self._op_plans
        written = tokens[position]
        names = self._result_names(tokens, position)
        if position:
            shape = shape.partition("= ")[2]
        rest = tokens[position:]
        if shape.endswith(_LOCATED):
            fragments.check_location(rest.pop())
            shape = shape.removesuffix(_LOCATED)
        is_generic = written[0] == '"'
        if not is_generic and not shape.startswith(definition.name):
            rest[0] = definition.name
            op_plans = plans(self._grammar_of(definition), "operation")
            shape = fragments.shape_like(rest, op_plans.grammar)
        try:
            parts = op_plans.run(shape, fragments, rest)
            if is_generic:
                draft, properties = generic_draft(*parts)
                if definition is not OpaqueOp:
                    draft = with_properties(draft, properties, definition)
                    draft = definition.complete_generic(draft)
            else:
                draft = definition.parse(*parts)
        except Unexpected as fault:
            fault.position += position
            raise
        except VerifyError as error:
            raise SyntaxFault.of(error) from None
        if names and len(names) != len(draft.result_types):
            raise _wrong_result_count(draft, names)
        form = Form(self.source, fragments, tokens, position, definition, names, draft)
        if definition is OpaqueOp:
            form.op_name = unescape(written)
            form.properties = None if properties is None else dictionary_attribute(properties)
        return form

    def _grammar_of(self, definition: type[Operation]) -> Grammar:
        if definition.name in self.fragments.grammar.keywords:
            return self.fragments.grammar
        if definition.syntax is None:
            raise _IsOpaque
        return grammar_of_op(definition.name, definition.syntax)

    def _spell_out(
        self, tokens: Sequence[str], braces: Sequence[Braces], chosen: Sequence[Braces]
    ) -> tuple[list[str], list[Braces]]:
        """Put the text of some braces back among the tokens."""
        following = iter(braces)
        spelt = []
        for token in tokens:
            if token == kind.BRACES and (one := next(following)) in chosen:
                token = self.source.text[one.start : one.end]
                token = kind.EMPTY_DICTIONARY if token == kind.BRACES else token
            spelt.append(token)
        return spelt, [one for one in braces if one not in chosen]

    def _opaque(
        self,
        pieces: Sequence[Piece],
        index: int,
        stop: int,
        parent: Operation | None,
        reported: SyntaxFault | None,
    ) -> tuple[Form, Sequence[Braces], int]:
        text = self.source.text
        if stop < len(pieces) and not _surely_ends(pieces, stop):
            bare_ops = self._allows_bare_ops(parent)
            stop = boundaries.end_of_opaque(text, pieces, index, stop, bare_ops)
        tokens = [token for piece in pieces[index:stop] for token in piece[0].tokens]
        braces = [one for piece in pieces[index:stop] for one in piece[2]]
        may_bind = bool(braces or reported)
        if texts := [one for one in braces if not boundaries.is_region(text, one)]:
            tokens, braces = self._spell_out(tokens, braces, texts)
        key = ("binds" if may_bind else "", *tokens)
        form = None if reported else self._forms.get(key)
        if form is None:
            position = min(boundaries.name_position(tokens), len(tokens) - 1)
            names = [token for token in tokens[:position] if token[0] == "%"]
            try:
                if position > 2:
                    names = self._parse_by("results", tokens[:position])
                self._check_opaque(tokens)
            except SyntaxFault as fault:
                if reported is None:
                    self._report(fault, pieces[index][1], tokens, braces)
                reported, may_bind = fault, True
            name = FULL_NAMES.get(tokens[position], "") if reported else ""
            name = name or tokens[position].strip('"')
            form = OpaqueForm(self.source, self.fragments, tokens, position, names, name, may_bind)
            form.is_broken = reported is not None
            if reported is None:
                self._forms[key] = form
        return form, braces, stop

    def _check_opaque(self, tokens: list[str]) -> None:
        """Raise for what is wrong in any dialect: open brackets or strings, invalid memrefs."""
        fragments = self.fragments
        shape = fragments.kinds.shape(tokens)
        if "~" in shape:
            for position, token in enumerate(tokens):
                if fragments.kinds.of(token) in (kind.UNCLOSED_BODY, kind.UNCLOSED_STRING):
                    raise Unexpected(position, shape, ())
        if is_too_deep(tokens):
            raise SyntaxFault(TOO_MANY_BRACKETS)
        for opener, closer in "()", "[]":
            if (excess := tokens.count(opener) - tokens.count(closer)) > 0:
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

    def _recover(
        self,
        fault: SyntaxFault,
        pieces: Sequence[Piece],
        index: int,
        stop: int,
        tokens: list[str],
        braces: Sequence[Braces],
        parent: Operation | None,
    ) -> tuple[Form | Label | None, Sequence[Braces], int]:
        """Report a statement that cannot be parsed, and keep of it what later ones may need."""
        self._report(fault, pieces[index][1], tokens, braces)
        if stop - 1 > index and boundaries.is_certain_start(pieces[stop - 1][0].tokens):
            stop -= 1
        if tokens[0][0] == "^":
            parts = [part for token in tokens if token[0] == "(" for part, _ in unfold(token)]
            names = [token for token in parts + tokens if token[0] == "%"]
            return Label(tokens[0], [Argument(name, UNKNOWN) for name in names], True), (), stop
        if tokens[0][0] in "#!":
            self.fragments.broken_aliases.add(tokens[0])
            return None, (), stop
        return self._opaque(pieces, index, stop, parent, fault)

    def _report(
        self, fault: SyntaxFault, offset: int, tokens: Sequence[str], braces: Sequence[Braces]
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
        self.diagnostics.append(
            fault_diagnostic(fault, fault_span(fault, tokens, spans, position), name)
        )


def fault_diagnostic(fault: SyntaxFault, span: Span | None, op_name: str) -> Diagnostic:
    prefix = f"custom op '{SHORT_NAMES.get(op_name, op_name)}' " if fault.in_op else ""
    return Diagnostic(prefix + fault.message, span, rule=fault.rule, notes=fault.notes)


def fault_span(fault: SyntaxFault, tokens: Sequence[str], spans: list[Span], name: int) -> Span:
    source = spans[0].source
    if isinstance(fault, Unexpected):
        if fault.position >= len(spans) or (fault.follows_previous and fault.position):
            end = spans[min(fault.position, len(spans)) - 1].end
            return Span(source, end, end)
        span = spans[fault.position]
        return Span(source, span.start + fault.offset, span.end)
    if fault.at:
        order = [*range(name, len(tokens)), *range(name)]
        holders = [position for position in order if fault.at in tokens[position]]
        if holders:
            found = min(holders, key=lambda position: tokens[position] != fault.at)
            start = spans[found].start + tokens[found].find(fault.at)
            return Span(source, start + fault.offset, start + len(fault.at))
    return spans[name]


def _is_foreign(op: Operation | None) -> bool:
    return isinstance(op, OpaqueOp) and op.template is not None


def _surely_ends(pieces: Sequence[Piece], stop: int) -> bool:
    """A short cut for the commonest case: a piece follows that was read as a whole op before."""
    form = pieces[stop][0].form
    return form is not None and form.name_position > 0


def _wrong_result_count(draft: Draft, names: Sequence[str]) -> SyntaxFault:
    count = len(draft.result_types)
    if not count:
        return SyntaxFault("cannot name an operation with no results", names[0])
    message = f"operation defines {count} results but was provided {len(names)} to bind"
    return SyntaxFault(message, names[0])
