"""Joining the scanner's pieces into statements, and parsing each distinct one into a form."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from memrefkit.ir import registry
from memrefkit.ir.builtin.attributes import DictionaryAttr, unescape
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, VerifyError
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.releases import OtherForm, forms_named, successors
from memrefkit.ir.source import Source, Span
from memrefkit.ir.syntax_fault import IsOpaque
from memrefkit.syntax import kinds as kind
from memrefkit.syntax.aliases import Aliases
from memrefkit.syntax.cache.fragments import Fragments
from memrefkit.syntax.cache.plans import BracesAreDictionary
from memrefkit.syntax.custom_forms import CustomForm, custom_form
from memrefkit.syntax.forms import Form, Label, find_tokens
from memrefkit.syntax.generic import generic_draft
from memrefkit.syntax.hints import Unexpected
from memrefkit.syntax.op_names import BareNames, check_unknown_op, is_of_earlier_release
from memrefkit.syntax.opaque import boundaries
from memrefkit.syntax.opaque.mentions import OpaqueForm
from memrefkit.syntax.opaque.statements import OpaqueStatements, spell_out
from memrefkit.syntax.scanner import Braces, Phrase, Piece
from memrefkit.syntax.spellings import FULL_NAMES

_LOCATED: Final = f" {kind.LOCATION}"
_MOST_CACHED_LINES: Final = 5000


class Statements:
    """Reads the statements of one input, and collects their errors in `diagnostics`."""

    def __init__(self, source: Source, is_dump: bool) -> None:
        self.source = source
        self.diagnostics: list[Diagnostic] = []
        self._is_dump = is_dump
        self.phrases: dict[str, Phrase] = {}
        self.fragments = Fragments()
        self.metadata: list[Span] = []
        self._aliases = Aliases(self.fragments, len(source.text), may_redefine=is_dump)
        self._definitions: dict[str, type[Operation]] = {}
        self._forms: dict[tuple[str, ...], Form] = {}
        self._customs: dict[type[Operation], CustomForm | None] = {}
        self._models: dict[int, Form] = {}
        self._op_skeletons: dict[str, str] = {}
        self._bare_names = BareNames()
        self._opaque = OpaqueStatements(source, self.fragments, self._bare_names, self.diagnostics)

    def known_lines(self) -> dict[str, Phrase]:
        """For the scanner. Only a log's are kept, since they take as much memory as the text."""
        return self.phrases if self._is_dump else {}

    @property
    def is_neutral(self) -> bool:
        """Whether what it has read has no bearing on what further statements mean."""
        has_names = bool(self.fragments.definitions) or self._bare_names.is_2021
        return not (has_names or self.diagnostics or self.metadata)

    def read(
        self, pieces: list[Piece], index: int, parent: Operation | None
    ) -> tuple[Form | Label | None, Sequence[Braces], int]:
        """The statement that starts at a piece, its regions, and the index of the next one."""
        phrase, braces = pieces[index].phrase, pieces[index].braces
        tokens, skeleton = phrase.tokens, phrase.skeleton
        stop = index + 1
        while True:
            try:
                statement = self._parse(tokens, skeleton, parent)
            except IsOpaque:
                other = self._read_other_form(pieces, index, tokens)
                return other or self._opaque.read(pieces, index, stop, parent, None)
            except BracesAreDictionary as found:
                tokens, braces = spell_out(self.source.text, tokens, braces, [braces[found.number]])
            except VerifyError as error:
                invalid = SyntaxFault.of(error)
                return self._opaque.recover(invalid, pieces, index, stop, tokens, braces, parent)
            except SyntaxFault as fault:
                is_incomplete = isinstance(fault, Unexpected) and fault.is_incomplete
                if not is_incomplete or stop == len(pieces):
                    if other := self._read_other_form(pieces, index, tokens):
                        return other
                    if fault.is_mismatch and self._may_be_of_other_release(tokens, fault):
                        other = self._opaque.read(pieces, index, index + 1, parent, None)
                        if isinstance(other[0], OpaqueForm):
                            other[0].mismatch = fault.message
                        return other
                    return self._opaque.recover(fault, pieces, index, stop, tokens, braces, parent)
                tokens, braces = [*tokens, *pieces[stop].tokens], [*braces, *pieces[stop].braces]
                stop += 1
            else:
                # What a name with no prefix means depends on where it stands.
                if tokens is phrase.tokens and isinstance(statement, Form):
                    name = tokens[statement.name_position]
                    phrase.form = statement if "." in name or name[0] == '"' else None
                elif tokens[0][0] in "#!":
                    written = self.fragments.definitions.setdefault(tokens[0], [])
                    written.append((pieces[index].offset, tokens))
                elif statement is None:
                    self.metadata += find_tokens(self.source, pieces[index].offset, tokens, {})
                return statement, braces, stop
            skeleton = ""

    def _read_other_form(
        self, pieces: list[Piece], index: int, seen: list[str]
    ) -> tuple[Form, Sequence[Braces], int] | None:
        """The statement, which is not one of release 22, in a form that its op declares."""
        position = boundaries.name_position(seen)
        definition = self._definitions.get(seen[position]) if position < len(seen) else None
        if definition is None or seen[position][0] == '"':
            return None
        for other in forms_named(definition, seen[position]):
            tokens: list[str] = []
            braces: list[Braces] = []
            for stop in range(index + 1, len(pieces) + 1):
                tokens += pieces[stop - 1].tokens
                braces += pieces[stop - 1].braces
                try:
                    if position < len(tokens):
                        form, braces = self._parse_as(other, tokens, braces, position, definition)
                        return form, braces, stop
                except (IsOpaque, SyntaxFault, VerifyError) as fault:
                    if not (isinstance(fault, Unexpected) and fault.is_incomplete):
                        break
        return None

    def _parse_as(
        self,
        other: OtherForm,
        tokens: list[str],
        braces: list[Braces],
        position: int,
        definition: type[Operation],
    ) -> tuple[Form, list[Braces]]:
        while True:
            skeleton = self.fragments.kinds.skeleton(tokens)
            try:
                return self._parse_op(tokens, skeleton, position, definition, other), braces
            except BracesAreDictionary as found:
                tokens, braces = spell_out(self.source.text, tokens, braces, [braces[found.number]])

    def _parse(
        self, tokens: list[str], skeleton: str, parent: Operation | None
    ) -> Form | Label | None:
        first = tokens[0][0]
        if first in "^#!{":
            return self._parse_other(
                tokens, skeleton or self.fragments.kinds.skeleton(tokens), parent
            )
        position = boundaries.name_position(tokens)
        if position >= len(tokens):
            self.fragments.parse("results", tokens)
            raise Unexpected(position, self.fragments.kinds.skeleton(tokens), ["$END"])
        name = tokens[position]
        definition = self._definitions.get(name) or self._look_up(tokens, position, parent)
        if name[0] == '"':
            return self._parse_generic(tokens, skeleton, position, definition)
        if name in successors:
            raise IsOpaque  # unless one of the forms that go with that name reads it
        if skeleton and "." in name:
            return self._parse_op(tokens, skeleton, position, definition)
        key = tuple(tokens)
        if key not in self._forms:
            skeleton = self.fragments.kinds.skeleton(tokens)
            try:
                self._forms[key] = self._parse_op(tokens, skeleton, position, definition)
            except Unexpected as fault:
                # The standard dialect's other ops had other forms, which we do not model.
                is_ours = definition.name.startswith(("memref.", "func.", "builtin."))
                is_other_form = not (is_ours or fault.is_incomplete or fault.is_surplus)
                if name in FULL_NAMES and is_other_form:
                    raise IsOpaque from None
                raise
        return self._forms[key]

    def _parse_other(
        self, tokens: list[str], skeleton: str, parent: Operation | None
    ) -> Label | None:
        if tokens[0][0] == "^":
            name, arguments = self.fragments.run("label", skeleton, tokens)
            return Label(name, arguments or ())
        if parent is None and tokens[0].startswith("{-#") and len(tokens) == 1:
            if not tokens[0].endswith("#-}"):
                raise SyntaxFault("expected '#-}' to close this '{-#'", tokens[0])
        elif parent is None and tokens[0][0] != "{" and tokens[1:2] == ["="]:
            rule = "type" if tokens[0][0] == "!" else "attribute"
            self._aliases.define(tokens[0], tokens[2:], self.fragments.parse(rule, tokens, 2))
        elif parent is None and tokens[0][0] != "{" and "<" not in tokens[0] and tokens[1:]:
            noun = "type" if tokens[0][0] == "!" else "attribute"
            raise SyntaxFault(f"expected '=' in {noun} alias definition", tokens[0])
        else:
            raise Unexpected(0, skeleton, ["$END"])
        return None

    def _look_up(
        self, tokens: list[str], position: int, parent: Operation | None
    ) -> type[Operation]:
        written = tokens[position]
        name_kind = self.fragments.kinds.of(written)
        is_generic = name_kind == '"s"'
        if not is_generic and (not (written[0].isalpha() or written[0] == "_") or "<" in written):
            raise Unexpected(position, self.fragments.kinds.skeleton(tokens), ["$END"])
        name = unescape(written) if is_generic else written
        is_bare = "." not in name
        if is_bare and not is_generic:
            self._bare_names.check(tokens, name, parent)
        definition = registry.lookup(FULL_NAMES.get(name, name)) or successors.get(name)
        if is_generic and name in successors:
            definition = OpaqueOp
        if definition is None or (is_generic and is_bare and name not in ("func", "module")):
            check_unknown_op(name, is_generic)
            if not is_generic:
                raise IsOpaque
            definition = OpaqueOp
        if not is_bare:
            self._definitions[written] = definition
        return definition

    def _parse_generic(
        self, tokens: list[str], skeleton: str, position: int, definition: type[Operation]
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
            if len(names) == len(model.draft.operands) and len(results) == len(
                model.draft.result_types
            ):
                return model.renamed(tokens, position, results, names)
        form = self._parse_op(
            tokens, skeleton or fragments.kinds.skeleton(tokens), position, definition
        )
        if len(operands) > 1:
            self._forms[key] = form
        return form

    def _after_results(self, skeleton: str) -> str:
        rest = self._op_skeletons.get(skeleton)
        if rest is None:
            rest = self._op_skeletons[skeleton] = skeleton.partition("= ")[2]
        return rest

    def _result_names(self, tokens: list[str], position: int) -> tuple[str, ...]:
        if position == 0:
            return ()
        if position == 2 and "#" not in tokens[0] and tokens[0] != "%":
            return (tokens[0],)
        return tuple(self.fragments.parse("results", tokens[:position]))

    def _custom(self, definition: type[Operation]) -> CustomForm | None:
        custom = self._customs.get(definition)
        if custom is None:
            custom = self._customs[definition] = custom_form(definition)
        return custom

    def _parse_op(
        self,
        tokens: list[str],
        skeleton: str,
        position: int,
        definition: type[Operation],
        other: OtherForm | None = None,
    ) -> Form:
        fragments = self.fragments
        written = tokens[position]
        names = self._result_names(tokens, position)
        if position:
            skeleton = self._after_results(skeleton)
        rest = tokens[position:]
        if skeleton.endswith(_LOCATED):
            fragments.check_location(rest.pop())
            skeleton = skeleton.removesuffix(_LOCATED)
        custom = None if written[0] == '"' else self._custom(other.reader if other else definition)
        if custom is None and written[0] != '"':
            raise IsOpaque
        try:
            if custom is None:
                parts = fragments.run("operation", skeleton, rest)
                try:
                    draft, properties = generic_draft(definition, *parts)
                    self._leave_to_earlier_release(definition, draft)
                except IsOpaque:
                    definition = OpaqueOp
                    draft, properties = generic_draft(definition, *parts)
            else:
                if custom.has_own_keywords or written != custom.name:
                    rest[0] = custom.name
                    skeleton = fragments.skeleton_like(rest, custom.grammar)
                draft = custom.parse(custom.plans.run(skeleton, fragments, rest))
                self._leave_to_earlier_release(definition, draft)
        except Unexpected as fault:
            fault.position += position
            raise
        if names and len(names) != len(draft.result_types):
            raise _wrong_result_count(draft, names)
        form = Form(self.source, fragments, tokens, position, definition, names, draft)
        if definition is OpaqueOp:
            form.op_name = unescape(written)
            form.properties = None if properties is None else DictionaryAttr(properties)
        elif other is not None:
            form.reader, draft.outdated = other.reader, other.problem
        else:
            # Verification is memoized by type signature. Equal texts give the very same types.
            model = self._models.setdefault(form.signature_hash(), form)
            form.model = model if model is not form and model.has_signature_of(form) else None
        return form

    def _leave_to_earlier_release(self, definition: type[Operation], draft: Draft) -> None:
        is_faulty = definition.schema.has_earlier_rules and definition.fault_since_earlier_releases(
            draft
        )
        if is_faulty and self.source.derived(is_of_earlier_release):
            raise IsOpaque

    def _may_be_of_other_release(self, tokens: list[str], fault: SyntaxFault) -> bool:
        position = boundaries.name_position(tokens)
        if isinstance(fault, Unexpected) and fault.position < position:
            return False  # results are named alike in every release
        definition = self._definitions.get(tokens[position]) if position < len(tokens) else None
        if definition is None or tokens[position][0] == '"':
            return False
        return definition.name.partition(".")[0] in registry.changing_dialects


class StatementCache:
    """Lets the dumps of a log that have no aliases share their forms, and so their verdicts."""

    def __init__(self) -> None:
        self._last: Statements | None = None

    def statements_for(self, source: Source, start: int, end: int) -> Statements | None:
        if any(source.text.find(alias, start, end) >= 0 for alias in ("\n#", "\n!")):
            return None
        last = self._last
        is_usable = last is not None and last.source is source and last.is_neutral
        if last is None or not is_usable or len(last.phrases) > _MOST_CACHED_LINES:
            self._last = Statements(source, is_dump=True)
        return self._last


def _wrong_result_count(draft: Draft, names: Sequence[str]) -> SyntaxFault:
    count = len(draft.result_types)
    if not count:
        return SyntaxFault("cannot name an operation with no results", names[0])
    message = f"operation defines {count} results but was provided {len(names)} to bind"
    return SyntaxFault(message, names[0])
