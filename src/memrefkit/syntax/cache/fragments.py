"""Reading the parts that were lifted out of statements: types, attributes and lists.

Each distinct text is read once, by the plan of its skeleton. That also interns the types.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, Final

from memrefkit.ir import registry
from memrefkit.ir.builtin.attributes import DialectAttr, LocationAttr
from memrefkit.ir.builtin.types import DialectType, scalar_type
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.draft import SyntaxFault
from memrefkit.ir.element import Element, Foreign
from memrefkit.syntax.actions import dimensions
from memrefkit.syntax.cache.plans import NotByItems, Plans, list_plans, plans
from memrefkit.syntax.cuts import Cuts
from memrefkit.syntax.grammar import Grammar, grammar_of_rule, index
from memrefkit.syntax.hints import Unexpected
from memrefkit.syntax.kinds import Kinds
from memrefkit.syntax.tokens import ALIAS, COMMENT, DIMENSIONS, GAP, STRING

_SIZES: Final = DIMENSIONS.replace(r"\s*", GAP)
_type_opening: Final = re.compile(rf"(\w*+){GAP}<{GAP}({_SIZES})?", re.ASCII).match
_gap: Final = re.compile(GAP).match


def _placed_in(text: str, fault: SyntaxFault) -> SyntaxFault:
    placed = SyntaxFault(fault.message, text, in_op=fault.in_op, rule=fault.rule)
    placed.notes, placed.is_mismatch = fault.notes, fault.is_mismatch
    placed.offset = max(text.find(fault.at), 0) + fault.offset
    return placed


class Fragments:
    """What each lifted text means. Aliases make that particular to one input."""

    def __init__(self) -> None:
        self._keywords = index().keywords
        self.kinds = Kinds(self._keywords)
        self.aliases: dict[str, Element] = {}
        self.broken_aliases: set[str] = set()
        #: For `places.Node.twin`, by rule and text.
        self.first_nodes: dict[tuple[str, str], Any] = {}
        #: The offset and the tokens of each definition of an alias. A pass dump may have several.
        self.definitions: dict[str, list[tuple[int, list[str]]]] = {}
        self._meanings: dict[str, dict[str, Any]] = {}
        self._types = self._known("type")
        self._plans: dict[str, Plans] = {}
        self._list_plans: dict[str, Plans] = {}
        self._cuts = Cuts(self.kinds)

    def read(self, rule: str, text: str) -> Any:
        """What a text means as a rule of the grammar."""
        known = self._types if rule == "type" else self._known(rule)
        value = known.get(text)
        if value is None:
            try:
                value = known[text] = self._read_anew(rule, text)
            except VerifyError as error:
                raise SyntaxFault.of(error, text) from None
            except SyntaxFault as fault:
                # A mistake within a type or an attribute is no other release's form of the op.
                fault.is_mismatch &= rule.endswith("_list")
                raise _placed_in(text, fault) from None
        return value

    def _known(self, rule: str) -> dict[str, Any]:
        known = self._meanings.get(rule)
        if known is None:
            known = self._meanings[rule] = {}
        return known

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

    def run(self, rule: str, skeleton: str, tokens: list[str]) -> Any:
        """What tokens of this skeleton mean as a rule of the grammar."""
        found = self._plans.get(rule)
        if found is None:
            found = self._plans[rule] = plans(grammar_of_rule(rule), rule)
        return found.run(skeleton, self, tokens)

    def parse(self, rule: str, tokens: list[str], start: int = 0) -> Any:
        """What a statement's tokens from `start` on mean as a rule of the grammar."""
        tail = tokens[start:]
        try:
            return self.run(rule, self.kinds.skeleton(tail), tail)
        except Unexpected as fault:
            fault.position += start
            raise
        except VerifyError as error:
            raise SyntaxFault.of(error) from None

    def define_alias(self, name: str, value: Element) -> None:
        self.aliases[name] = value
        self._known("type" if name[0] == "!" else "named_attribute")[name] = value

    def skeleton_like(self, tokens: list[str], grammar: Grammar) -> str:
        """The skeleton of tokens for a grammar that may have keywords of its own."""
        keywords = grammar.keywords
        return (self.kinds if keywords is self._keywords else Kinds(keywords)).skeleton(tokens)

    def aliases_in(self, text: str) -> tuple[tuple[str, Element], ...]:
        names = (
            dict.fromkeys(re.findall(f"{STRING}|{COMMENT}|{ALIAS}", text)) if self.aliases else ()
        )
        return tuple((name, self.aliases[name]) for name in names if name in self.aliases)

    def _type(self, text: str) -> Any:
        if text[0] == "!":
            return self._with_body(DialectType(text, self._foreign_aliases(text)))
        if text[-1] != ">":
            return DialectType(text) if text == "token" else scalar_type(text)  # `token` is newer
        return self._whole("type", text)

    def _attribute(self, text: str) -> Any:
        if text[0] == "#":
            return self._with_body(DialectAttr(text, self._foreign_aliases(text)))
        return self._whole("named_attribute", text)

    def _with_body(self, foreign: Foreign) -> Any:
        """The type or attribute as its dialect reads it, if that is modelled and has a way."""
        name, bracket, _ = foreign.key.partition("<")
        directive = registry.body_of(name) if bracket else None
        if directive is None:
            return foreign
        text = foreign.text if foreign.text.startswith(name) else foreign.key
        try:
            return directive.parse(self._whole(directive.rule, text[len(name) :]))
        except SyntaxFault as fault:
            fault.in_op = False
            raise

    def split(self, rule: str, text: str) -> tuple[list[str], str]:
        """The tokens inside one token, such as a memref type or a list, and their skeleton."""
        tokens, skeleton = self._cuts.recall(text)
        if not skeleton:
            tokens, skeleton = self._split_anew(rule, text)
            self._cuts.note(text, tokens, skeleton)
        return tokens, skeleton

    def _split_anew(self, rule: str, text: str) -> tuple[list[str], str]:
        if rule == "location":
            tokens, skeleton = self.kinds.tokenize(text[4:])
            return ["loc", "(", *tokens], f"loc ( {skeleton}"
        if rule == "type" or text[0] == "<":
            opening = _type_opening(text)
            assert opening is not None
            keyword, sizes = opening.groups()
            head, start = ([keyword, "<"], f"{keyword} <") if keyword else (["<"], "<")
            tokens, skeleton = self.kinds.tokenize(text[opening.end() :])
            if sizes:
                return [*head, sizes, *tokens], f"{start} 1x {skeleton}"
            return head + tokens, f"{start} {skeleton}"
        if rule == "named_attribute":
            return self._split_attribute(text)
        tokens, skeleton = self.kinds.tokenize(text[1:-1])
        opener, closer = text[0], text[-1]
        skeleton = f"{opener} {skeleton} {closer}" if skeleton else f"{opener} {closer}"
        return [opener, *tokens, closer], skeleton

    def _split_attribute(self, text: str) -> tuple[list[str], str]:
        start = text.index("<") + 1
        keyword = text[: start - 1].partition("/")[0].rstrip()
        tokens, skeleton = [keyword, "<"], f"{keyword} <"
        has_elements = keyword in ("dense", "sparse")
        if keyword == "array" and (colon := text.find(":", start)) > 0:
            head, head_skeleton = self.kinds.tokenize(text[start : colon + 1])
            tokens, skeleton = tokens + head, f"{skeleton} {head_skeleton}"
            start, has_elements = colon + 1, True
        if has_elements and (elements := text[start:-1].strip()):
            return [*tokens, elements, ">"], f"{skeleton} 0 >"
        rest, rest_skeleton = self.kinds.tokenize(text[start:])
        return tokens + rest, f"{skeleton} {rest_skeleton}"

    def _whole(self, rule: str, text: str) -> Any:
        tokens, skeleton = self.split(rule, text)
        try:
            return self.run(rule, skeleton, tokens)
        except Unexpected as fault:
            placed = SyntaxFault(fault.message, text, in_op=fault.in_op)
            placed.offset = token_offsets(text, 0, tokens[: fault.position + 1])[-1] + fault.offset
            placed.is_mismatch = rule.endswith("_list")
            raise placed from None

    def _foreign_aliases(self, text: str) -> tuple[tuple[str, Element], ...]:
        if text in self.broken_aliases:
            raise SyntaxFault("")
        if "." not in text and "<" not in text:
            raise SyntaxFault(f"undefined symbol alias id '{text[1:]}'")
        return self.aliases_in(text.partition("<")[2])

    def check_location(self, text: str) -> None:
        self._whole("location", text)

    def _list(self, rule: str, text: str) -> Any:
        found = self._list_plans.get(rule)
        if found is None:
            found = self._list_plans[rule] = list_plans(grammar_of_rule(rule), rule)
        tokens, skeleton = self.split(rule, text)
        try:
            return found.run(skeleton, self, tokens)
        except NotByItems:
            return self._whole(rule, text)  # which also places an error


def token_offsets(text: str, offset: int, tokens: Iterable[str]) -> list[int]:
    """Where each token is, of those that the text has from `offset` on."""
    offsets = []
    for token in tokens:
        gap = _gap(text, offset)
        assert gap is not None
        start = gap.end()
        # The elements of a constant may begin with a comment.
        if not text.startswith(token, start):
            start = max(text.find(token, offset), offset)
        offsets.append(start)
        offset = start + len(token)
    return offsets


def _name(text: str) -> str:
    """A scalar type such as `i1` is a good name too, but its kind covers all types."""
    if text[0] == "!" or text[-1] in ">)":
        raise SyntaxFault("expected bare identifier")
    return text
