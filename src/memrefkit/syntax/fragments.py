"""Reading the parts that were lifted out of statements: types, attributes and lists.

Each distinct text is read once, by the plan of its shape. That also interns the types.
"""

from __future__ import annotations

import re
from typing import Any, Final

from memrefkit.ir.attributes import DialectAttr, LocationAttr
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.draft import SyntaxFault
from memrefkit.ir.element import Element
from memrefkit.ir.types import DialectType, scalar_type
from memrefkit.syntax.actions import ACTIONS, dimensions
from memrefkit.syntax.expectations import Unexpected
from memrefkit.syntax.grammar import Grammar, standard_grammar
from memrefkit.syntax.kinds import WORD, Kinds
from memrefkit.syntax.plans import Plans, plans
from memrefkit.syntax.tokens import ALIAS, COMMENT, GAP, STRING, tokens_at, unfold

_SPACE = r"(?:\s|//[^\n]*+)*"
_SIZES = rf"(?:(?:\d++|[?*]|\[\s*\d++\s*\]){_SPACE}x{_SPACE})*"
_type_opening: Final = re.compile(rf"(\w++){GAP}<{GAP}({_SIZES})", re.ASCII).match
#: Before a list's rule: a list of one item, which means the tuple of that item.
_ITEM: Final = "item of "
_BRACKETS = frozenset("()[]{}<>")


def _placed_in(text: str, fault: SyntaxFault) -> SyntaxFault:
    placed = SyntaxFault(fault.message, text, in_op=fault.in_op, rule=fault.rule)
    placed.notes = fault.notes
    placed.offset = max(text.find(fault.at), 0) + fault.offset
    return placed


class Fragments:
    """What each lifted text means. Aliases make that particular to one input."""

    def __init__(self) -> None:
        self.grammar = standard_grammar()
        self.kinds = Kinds(self.grammar.keywords)
        self.aliases: dict[str, Element] = {}
        self.broken_aliases: set[str] = set()
        self._meanings: dict[str, dict[str, Any]] = {"type": {}, "named_attribute": {}}
        self._plans: dict[str, Plans] = {}

    def read(self, rule: str, text: str) -> Any:
        """What a text means as a rule of the grammar."""
        known = self._meanings.get(rule)
        if known is None:
            known = self._meanings[rule] = {}
        value = known.get(text)
        if value is None:
            try:
                value = known[text] = self._read_anew(rule, text)
            except VerifyError as error:
                raise SyntaxFault.of(error, text) from None
            except SyntaxFault as fault:
                raise _placed_in(text, fault) from None
        return value

    def _read_anew(self, rule: str, text: str) -> Any:
        if rule == "type":
            return self._type(text)
        if rule == "named_attribute":
            return self._attribute(text)
        if rule == "dimensions":
            return dimensions(text)
        if rule == "name":
            return _name(text)
        if rule == "location":
            self.check_location(text)
            return LocationAttr(text, self.aliases_in(text))
        return self._list(rule, text)

    def run(self, rule: str, shape: str, tokens: list[str]) -> Any:
        """What tokens of this shape mean as a rule of the grammar."""
        found = self._plans.get(rule)
        if found is None:
            found = plans(self.grammar, rule.removeprefix(_ITEM), rule.startswith(_ITEM))
            self._plans[rule] = found
        return found.run(shape, self, tokens)

    def parse(self, rule: str, tokens: list[str], start: int = 0) -> Any:
        """What a statement's tokens from `start` on mean as a rule of the grammar."""
        tail = tokens[start:]
        try:
            return self.run(rule, self.kinds.shape(tail), tail)
        except Unexpected as fault:
            fault.position += start
            raise
        except VerifyError as error:
            raise SyntaxFault.of(error) from None

    def define_alias(self, name: str, value: Element) -> None:
        self.aliases[name] = value
        self._meanings["type" if name[0] == "!" else "named_attribute"][name] = value

    def shape_like(self, tokens: list[str], grammar: Grammar) -> str:
        """The shape of tokens for a grammar that may have keywords of its own."""
        return (self.kinds if grammar is self.grammar else Kinds(grammar.keywords)).shape(tokens)

    def aliases_in(self, text: str) -> tuple[tuple[str, Element], ...]:
        names = (
            dict.fromkeys(re.findall(f"{STRING}|{COMMENT}|{ALIAS}", text)) if self.aliases else ()
        )
        return tuple((name, self.aliases[name]) for name in names if name in self.aliases)

    def _type(self, text: str) -> Any:
        if text[0] == "!":
            return DialectType(text, self._foreign_aliases(text))
        opening = _type_opening(text)
        if opening is None:
            return DialectType(text) if text == "token" else scalar_type(text)  # `token` is newer
        keyword, sizes = opening.groups()
        if sizes:
            return self._composite(
                "type", text, [keyword, "<", sizes], f"{keyword} < 1x", opening.end()
            )
        return self._composite("type", text, [keyword, "<"], f"{keyword} <", opening.end())

    def _attribute(self, text: str) -> Any:
        if text[0] == "#":
            return DialectAttr(text, self._foreign_aliases(text))
        start = text.index("<") + 1
        keyword = text[: start - 1].partition("/")[0].rstrip()
        tokens, shape = [keyword, "<"], f"{keyword} <"
        has_elements = keyword in ("dense", "sparse")
        if keyword == "array" and (colon := text.find(":", start)) > 0:
            head, head_shape = self.kinds.cut(text[start : colon + 1])
            tokens, shape, start, has_elements = (
                tokens + head,
                f"{shape} {head_shape}",
                colon + 1,
                True,
            )
        if has_elements and (elements := text[start:-1].strip()):
            tokens, shape, start = [*tokens, elements], f"{shape} 0", len(text) - 1
        return self._composite("named_attribute", text, tokens, shape, start)

    def _composite(self, rule: str, text: str, head: list[str], shape: str, start: int) -> Any:
        """Read `keyword<...>`, whose tokens before `start` are `head`, of this `shape`."""
        rest, rest_shape = self.kinds.cut(text[start:])
        try:
            return self.run(rule, f"{shape} {rest_shape}", head + rest)
        except Unexpected as fault:
            offsets = [offset for _, offset in tokens_at(text, start, len(text), len(text))]
            raise _at_token(fault, text, [0] * len(head) + offsets) from None

    def _foreign_aliases(self, text: str) -> tuple[tuple[str, Element], ...]:
        if text in self.broken_aliases:
            raise SyntaxFault("")
        if "." not in text and "<" not in text:
            raise SyntaxFault(f"undefined symbol alias id '{text[1:]}'")
        return self.aliases_in(text.partition("<")[2])

    def check_location(self, text: str) -> None:
        tokens, shape = self.kinds.cut(text[4:])
        try:
            self.run("location", f"loc ( {shape}", ["loc", "(", *tokens])
        except Unexpected as fault:
            raise _at_token(fault, text, [offset for _, offset in unfold(text)]) from None

    def _list(self, rule: str, text: str) -> Any:
        tokens, shape = self.kinds.cut(text[1:-1])
        opener, closer = text[0], text[-1]
        words = shape.split(" ")
        if tokens and _BRACKETS.isdisjoint(words):
            try:
                items = self._items(_ITEM + rule, tokens, words, opener, closer)
            except Unexpected:
                items = []  # reading the whole list places the error
            if len(items) == words.count(",") + 1:
                action = ACTIONS.get(rule)
                return tuple(items) if action is None else action(*items)
        try:
            whole = f"{opener} {shape} {closer}" if shape else f"{opener} {closer}"
            return self.run(rule, whole, [opener, *tokens, closer])
        except Unexpected as fault:
            raise _at_token(fault, text, [offset for _, offset in unfold(text)]) from None

    def _items(
        self, rule: str, tokens: list[str], words: list[str], opener: str, closer: str
    ) -> list[Any]:
        """Read a list one item at a time, so that shapes do not multiply with the mix of items."""
        items: list[Any] = []
        start, count = 0, len(words)
        while start < count:
            stop = start + 1
            while stop < count and words[stop] != ",":
                stop += 1
            first = words[start]
            if opener == "{" and first[0].isalpha():  # a key is a name, even if it is a keyword
                first = WORD
            shape = first if stop == start + 1 else " ".join([first, *words[start + 1 : stop]])
            items += self.run(
                rule, f"{opener} {shape} {closer}", [opener, *tokens[start:stop], closer]
            )
            start = stop + 1
        return items


def _at_token(fault: Unexpected, text: str, offsets: list[int]) -> SyntaxFault:
    placed = SyntaxFault(fault.message, text, in_op=fault.in_op)
    placed.offset = offsets[min(fault.position, len(offsets) - 1)] + fault.offset
    return placed


def _name(text: str) -> str:
    """A scalar type such as `i1` is a good name too, but its kind covers all types."""
    if text[0] == "!" or text[-1] in ">)":
        raise SyntaxFault("expected bare identifier")
    return text
