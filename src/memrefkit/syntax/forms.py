"""A statement once it is parsed: all that ops written alike have in common."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from memrefkit.ir.builtin.attributes import DictionaryAttr
from memrefkit.ir.core import Operation
from memrefkit.ir.draft import Argument, Draft
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.origin import Origin
from memrefkit.ir.source import Source, Span
from memrefkit.syntax import kinds as kind
from memrefkit.syntax.cache.fragments import Fragments
from memrefkit.syntax.tokens import GAP, unfold

_gap: Final = re.compile(GAP).match


class Label(NamedTuple):
    name: str
    arguments: Sequence[Argument]
    is_broken: bool = False


class Form(Origin):
    __slots__ = (
        "_last_name",
        "definition",
        "draft",
        "fragments",
        "is_generic",
        "is_plain",
        "name_position",
        "op_name",
        "properties",
        "reader",
        "result_names",
    )

    def __init__(
        self,
        source: Source,
        fragments: Fragments,
        tokens: list[str],
        name_position: int,
        definition: type[Operation],
        result_names: tuple[str, ...],
        draft: Draft,
    ) -> None:
        self.source = source
        self.fragments = fragments
        self.tokens = tokens
        self.name_position = name_position
        self.definition = definition
        #: The class that made the draft, which for another release's form is a subclass.
        self.reader = definition
        self.draft = draft
        is_opaque = definition is OpaqueOp
        self.is_verified, self.is_settled = is_opaque, False
        self.model = None
        self._last_name: tuple[int, Span] | None = None
        #: An opaque op's name and `<{...}>`.
        self.op_name = ""
        self.properties: DictionaryAttr | None = None
        #: Empty if the results were given none.
        self.result_names = result_names
        #: Operands, results and attributes are all there is to it.
        self.is_plain = not (
            is_opaque or draft.regions or draft.successors or definition.schema.finishes_parsing
        )
        self.is_generic = tokens[name_position][0] == '"'

    def renamed(
        self, tokens: list[str], position: int, results: tuple[str, ...], operands: Sequence[str]
    ) -> Form:
        """The form of a statement that differs from this one only in the names of its values."""
        old = self.draft
        draft = Draft(
            operands,
            old.operand_types,
            old.result_types,
            old.attributes,
            old.regions,
            (),
            old.successors,
            old.outdated,
        )
        form = Form(self.source, self.fragments, tokens, position, self.definition, results, draft)
        form.model, form.op_name, form.properties = self, self.op_name, self.properties
        form.reader = self.reader
        return form

    def signature_hash(self) -> int:
        """Equal for statements of one op with the very same types and attributes."""
        draft, mixed = self.draft, id(self.definition)
        for type in draft.operand_types:
            mixed = _mix(mixed, type)
        for type in draft.result_types:
            mixed = _mix(mixed, type)
        if draft.attributes:
            for attribute in draft.attributes.values():
                mixed = _mix(mixed, attribute)
        return mixed

    def has_signature_of(self, other: Form) -> bool:
        ours, theirs = self.draft, other.draft
        return (
            self.definition is other.definition
            and self.is_generic == other.is_generic
            and ours.operand_types == theirs.operand_types
            and ours.result_types == theirs.result_types
            and (ours.attributes is theirs.attributes or ours.attributes == theirs.attributes)
            and (self.is_plain or _outline(ours) == _outline(theirs))
        )

    @property
    def written_name(self) -> str:
        return self.tokens[self.name_position]

    def describes(self, op: Operation) -> bool:
        draft = self.draft
        return (
            op.attributes is draft.attributes
            and tuple([value.type for value in op.operands]) == draft.operand_types
            and tuple([value.type for value in op.results]) == draft.result_types
        )

    def token_spans(self, op: Operation) -> list[Span]:
        ends = {region.start: region.end for region in op.regions}
        return list(find_tokens(self.source, op.offset, self.tokens, ends))

    def name_span(self, op: Operation) -> Span:
        # The last answer is kept, since an op with thousands of results may have as many errors.
        if self._last_name is None or self._last_name[0] != op.offset:
            head = self.tokens[: self.name_position + 1]
            self._last_name = op.offset, list(find_tokens(self.source, op.offset, head, {}))[-1]
        return self._last_name[1]


def _mix(mixed: int, part: object) -> int:
    # Compiled code multiplies numbers of this size as objects.
    return ((mixed << 5) + mixed + id(part)) & 0xFF_FFFF_FFFF_FFFF


def _outline(draft: Draft) -> object:
    return draft.regions, len(draft.successors), [argument.type for argument in draft.arguments]


def type_tokens(fragments: Fragments, token: str, offset: int = 0) -> Iterator[tuple[str, int]]:
    """The token if it is a type, or the types in it if it is a list; each with its offset."""
    token_kind = fragments.kinds.of(token)
    if token_kind == kind.TYPE:
        yield token, offset
    elif token_kind in ("()", "[]"):
        for part, inner in unfold(token)[1:-1]:
            yield from type_tokens(fragments, part, offset + inner)


def find_tokens(
    source: Source, offset: int, tokens: Iterable[str], brace_ends: Mapping[int, int]
) -> Iterator[Span]:
    """Where the tokens of a statement are. `brace_ends` says where each of its regions ends."""
    text = source.text
    for token in tokens:
        gap = _gap(text, offset)
        assert gap is not None
        start = gap.end()
        if token == kind.BRACES:
            offset = brace_ends.get(start, start + 2)
        elif token == kind.EMPTY_DICTIONARY:
            offset = text.find("}", start) + 1
        else:
            start = max(text.find(token, start), start)
            offset = start + len(token)
        yield Span(source, start, offset)
