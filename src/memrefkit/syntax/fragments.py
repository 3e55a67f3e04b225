"""Reading the parts that were lifted out of statements: types, attributes and lists.

Each distinct text is read once, by the plan of its shape. That also interns the types.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from memrefkit.ir.attributes import DialectAttr, LocationAttr
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.draft import SyntaxFault
from memrefkit.ir.element import Element, Type
from memrefkit.ir.types import DialectType, scalar_type
from memrefkit.syntax.actions import ACTIONS, dimensions
from memrefkit.syntax.expectations import Unexpected
from memrefkit.syntax.grammar import Grammar, standard_grammar
from memrefkit.syntax.kinds import Kinds
from memrefkit.syntax.plans import Plans, plans
from memrefkit.syntax.tokens import ALIAS, COMMENT, GAP, STRING, tokens_at, unfold

_opening = re.compile(rf"(\w++){GAP}<{GAP}").match
_SPACE = r"(?:\s|//[^\n]*+)*"
_dimensions = re.compile(rf"(?:(?:\d++|[?*]|\[\s*\d++\s*\]){_SPACE}x{_SPACE})*", re.ASCII).match
_has_nested = re.compile(r'[<(\[{"/]').search
_BRACKETS = frozenset("()[]{}<>")


class _Memo(dict[str, Any]):
    """The meaning of each text of one rule."""

    def __init__(self, read: Callable[[str], Any]) -> None:
        self._read = read

    def __missing__(self, text: str) -> Any:
        try:
            value = self[text] = self._read(text)
        except VerifyError as error:
            raise SyntaxFault.of(error, text) from None
        except SyntaxFault as fault:
            raise _placed_in(text, fault) from None
        return value


def _placed_in(text: str, fault: SyntaxFault) -> SyntaxFault:
    placed = SyntaxFault(fault.message, text, in_op=fault.in_op, rule=fault.rule)
    placed.notes = fault.notes
    placed.offset = max(text.find(fault.at), 0) + fault.offset
    return placed


class Fragments(dict[str, _Memo]):
    """`fragments[rule][text]` is what the text means. Aliases make that particular to one input."""

    def __init__(self) -> None:
        self.grammar = standard_grammar()
        self.kinds = Kinds(self.grammar.keywords)
        self.aliases: dict[str, Element] = {}
        self.broken_aliases: set[str] = set()
        self._type_plans = plans(self.grammar, "type")
        self._attribute_plans = plans(self.grammar, "named_attribute")
        self["type"] = _Memo(self._type)
        self["named_attribute"] = _Memo(self._attribute)
        self["location"] = _Memo(self._location)
        self["dimensions"] = _Memo(dimensions)
        self["name"] = _Memo(_name)

    def __missing__(self, rule: str) -> _Memo:
        if rule.startswith("item of "):
            item_plans = plans(self.grammar, rule.removeprefix("item of "), True)
            self[rule] = _Memo(partial(self._bracketed, item_plans))
        else:
            self[rule] = _Memo(partial(self._list, rule))
        return self[rule]

    def define_alias(self, name: str, value: Element) -> None:
        self.aliases[name] = self["type" if name[0] == "!" else "named_attribute"][name] = value

    def shape_like(self, tokens: Sequence[str], grammar: Grammar) -> str:
        """The shape of tokens for a grammar that may have keywords of its own."""
        return (self.kinds if grammar is self.grammar else Kinds(grammar.keywords)).shape(tokens)

    def aliases_in(self, text: str) -> tuple[tuple[str, Element], ...]:
        names = (
            dict.fromkeys(re.findall(f"{STRING}|{COMMENT}|{ALIAS}", text)) if self.aliases else ()
        )
        return tuple((name, self.aliases[name]) for name in names if name in self.aliases)

    def _type(self, text: str) -> Type:
        if text[0] == "!":
            return DialectType(text, self._foreign_aliases(text))
        opening = _opening(text)
        if opening is None:
            return DialectType(text) if text == "token" else scalar_type(text)  # `token` is newer
        sizes = _dimensions(text, opening.end())
        assert sizes is not None
        lead = [(sizes[0], "1x")] if sizes[0] else []
        result: Type = self._composite(self._type_plans, text, opening[1], lead, sizes.end())
        return result

    def _attribute(self, text: str) -> Any:
        if text[0] == "#":
            return DialectAttr(text, self._foreign_aliases(text))
        opening = _opening(text)
        assert opening is not None
        keyword, start = opening[1], opening.end()
        lead: list[tuple[str, str]] = []
        if keyword == "array" and (colon := text.find(":", start)) > 0:
            element_type = text[start:colon].strip()
            lead = [(element_type, self.kinds[element_type or ":"]), (":", ":")]
            start = colon + 1
        if (lead or keyword in ("dense", "sparse")) and text[start:-1].strip():
            lead.append((text[start:-1], "0"))
            start = len(text) - 1
        return self._composite(self._attribute_plans, text, keyword, lead, start)

    def _composite(
        self, plans: Plans, text: str, keyword: str, lead: list[tuple[str, str]], start: int
    ) -> Any:
        """Read `keyword<...>`, whose first tokens, with their kinds, are `lead`."""
        rest, shape = self.kinds.cut(text[start:])
        tokens = [keyword, "<"]
        head = f"{keyword} <"
        for token, kind in lead:
            tokens.append(token)
            head += f" {kind}"
        try:
            return plans[f"{head} {shape}"](self, tokens + rest)
        except Unexpected as fault:
            offsets = [offset for _, offset in tokens_at(text, start, len(text), len(text))]
            raise _at_token(fault, text, [0] * len(tokens) + offsets) from None

    def _foreign_aliases(self, text: str) -> tuple[tuple[str, Element], ...]:
        if text in self.broken_aliases:
            raise SyntaxFault("")
        if "." not in text and "<" not in text:
            raise SyntaxFault(f"undefined symbol alias id '{text[1:]}'")
        return self.aliases_in(text.partition("<")[2])

    def _location(self, text: str) -> LocationAttr:
        self.check_location(text)
        return LocationAttr(text, self.aliases_in(text))

    def check_location(self, text: str) -> None:
        tokens, shape = self.kinds.cut(text[4:])
        try:
            plans(self.grammar, "location")[f"loc ( {shape}"](self, ["loc", "(", *tokens])
        except Unexpected as fault:
            raise _at_token(fault, text, [offset for _, offset in unfold(text)]) from None

    def _list(self, rule: str, text: str) -> Any:
        # One item at a time, so that shapes and texts do not multiply with the mix of items.
        if "," in text and (items := self._split(text)):
            memo = self[f"item of {rule}"]
            opener, closer = text[0], text[-1]
            try:
                children = [child for item in items for child in memo[f"{opener}{item}{closer}"]]
            except SyntaxFault:
                children = []  # reading the whole list places the error
            if len(children) == len(items):
                return ACTIONS[rule](*children) if rule in ACTIONS else tuple(children)
        return self._bracketed(plans(self.grammar, rule), text)

    def _split(self, text: str) -> list[str]:
        inside = text[1:-1]
        if not _has_nested(inside):
            return inside.split(",")
        tokens, _ = self.kinds.cut(inside)
        if not _BRACKETS.isdisjoint(tokens):
            return []
        items = [""]
        for token in tokens:
            if token == ",":
                items.append("")
            else:
                items[-1] += f" {token}"
        return items

    def _bracketed(self, plans: Plans, text: str) -> Any:
        tokens, shape = self.kinds.cut(text[1:-1])
        opener, closer = text[0], text[-1]
        try:
            whole = f"{opener} {shape} {closer}" if shape else f"{opener} {closer}"
            return plans[whole](self, [opener, *tokens, closer])
        except Unexpected as fault:
            raise _at_token(fault, text, [offset for _, offset in unfold(text)]) from None


def _at_token(fault: Unexpected, text: str, offsets: list[int]) -> SyntaxFault:
    placed = SyntaxFault(fault.message, text, in_op=fault.in_op)
    placed.offset = offsets[min(fault.position, len(offsets) - 1)] + fault.offset
    return placed


def _name(text: str) -> str:
    """A scalar type such as `i1` is a good name too, but its kind covers all types."""
    if text[0] == "!" or "<" in text:
        raise SyntaxFault("expected bare identifier")
    return text
