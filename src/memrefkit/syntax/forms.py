"""A statement once it is parsed: all that ops written alike have in common."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from memrefkit.ir.builtin.attributes import DictionaryAttr
from memrefkit.ir.core import Operation
from memrefkit.ir.draft import Argument, Draft
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.origin import Origin
from memrefkit.ir.source import Source, Span
from memrefkit.syntax import kinds as kind
from memrefkit.syntax.cache.fragments import Fragments
from memrefkit.syntax.tokens import GAP, unfold

_gap = re.compile(GAP).match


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
        tokens: Sequence[str],
        name_position: int,
        definition: type[Operation],
        result_names: Sequence[str | None],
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
        self.result_names = tuple(result_names) or (None,) * len(draft.result_types)
        #: Operands, results and attributes are all there is to it.
        self.is_plain = not (
            is_opaque or draft.regions or draft.successors or definition.schema.finishes_parsing
        )
        self.is_generic = tokens[name_position][0] == '"'

    def renamed(
        self, tokens: Sequence[str], position: int, results: Sequence[str], operands: Sequence[str]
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
