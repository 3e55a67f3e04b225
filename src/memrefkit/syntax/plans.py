"""Turning the parse tree of a shape into a plan: a function from real tokens to what they mean."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from memrefkit import limits
from memrefkit.ir.draft import SyntaxFault
from memrefkit.syntax.actions import ACTIONS
from memrefkit.syntax.expectations import Unexpected
from memrefkit.syntax.grammar import Grammar, Tree
from memrefkit.syntax.kinds import BRACES
from memrefkit.syntax.tokens import unfold

if TYPE_CHECKING:
    from memrefkit.syntax.fragments import Fragments

Plan = Callable[["Fragments", Sequence[str]], Any]

_MOST_PLANS = 5000
_LONGEST_KEPT_SHAPE = 2000
#: The terminals whose text is read as a fragment; any other stands for its text.
_FRAGMENTS = {
    "SCALAR_TYPE": "type",
    "ATTRIBUTE_NAME": "named_attribute",
    "DIMENSIONS": "dimensions",
    "NAME": "name",
}


class BracesAreDictionary(Exception):
    """The grammar wants the text of braces that the scanner has emptied: the `number`th."""

    def __init__(self, number: int) -> None:
        self.number = number


class Plans(dict[str, Plan]):
    """The plan of each shape of one rule. With `items`, a plan gives the children of a list."""

    def __init__(self, grammar: Grammar, rule: str, items: bool) -> None:
        self._grammar, self._rule, self._items = grammar, rule, items

    def __missing__(self, shape: str) -> Plan:
        plan = self._plan(self._grammar.tree(self._rule, shape), shape)
        if len(self) >= _MOST_PLANS:
            self.clear()
        if len(shape) <= _LONGEST_KEPT_SHAPE:
            self[shape] = plan
        return plan

    def _plan(self, tree: Tree, shape: str) -> Plan:
        if tree[0] == "unfold":
            return lambda fragments, tokens: self._read_unfolded(fragments, tokens, set(tree[1]))
        if tree[0] in ("unexpected", "too deep"):
            return lambda fragments, tokens: _fail(tree, shape, self._rule)
        if self._rule == "location":  # only its syntax matters, and its aliases may come later
            return _nothing
        return _compile(("items", *tree[1:]) if self._items else tree, shape.split(" "))

    def _read_unfolded(
        self, fragments: Fragments, tokens: Sequence[str], positions: Container[int]
    ) -> Any:
        places = [
            (part, position, offset)
            for position, token in enumerate(tokens)
            for part, offset in (unfold(token) if position in positions else [(token, 0)])
        ]
        parts = [part for part, _, _ in places]
        try:
            return self[fragments.shape_like(parts, self._grammar)](fragments, parts)
        except Unexpected as fault:
            if fault.is_incomplete:
                fault.position = len(tokens)
            else:
                _, fault.position, offset = places[fault.position]
                fault.offset += offset
                fault.follows_previous &= not fault.offset
            raise


@cache
def plans(grammar: Grammar, rule: str, items: bool = False) -> Plans:
    return Plans(grammar, rule, items)


def _fail(tree: Tree, shape: str, rule: str) -> None:
    if tree[0] == "too deep":
        message = limits.exceeded("the nesting of an expression or type", limits.EXPRESSION_DEPTH)
        raise SyntaxFault(message)
    raise Unexpected(tree[1], shape, tree[2], rule)


def _nothing(fragments: Fragments, tokens: Sequence[str]) -> None:
    return None


def _compile(node: Tree, words: list[str]) -> Plan:
    if node is None or node[0] == "location":
        return _nothing
    head = node[0]
    if head == "lifted" and words[node[2]] == BRACES:
        return _compile_braces(node[1], words[: node[2]].count(BRACES))
    if head == "lifted" or head in _FRAGMENTS:
        rule, position = node[1:] if head == "lifted" else (_FRAGMENTS[head], node[1])
        return lambda fragments, tokens: fragments[rule][tokens[position]]
    if len(node) == 2 and isinstance(node[1], int):
        position = node[1]
        return lambda fragments, tokens: tokens[position]

    children = [_compile(child, words) for child in node[1:]]
    action = ACTIONS.get(head)
    if action is None:
        return lambda fragments, tokens: tuple([child(fragments, tokens) for child in children])
    if len(children) == 1:
        only = children[0]
        return lambda fragments, tokens: action(only(fragments, tokens))
    return lambda fragments, tokens: action(*[child(fragments, tokens) for child in children])


def _compile_braces(rule: str, number: int) -> Plan:
    def read(fragments: Fragments, tokens: Sequence[str]) -> int:
        if rule != "region":
            raise BracesAreDictionary(number)
        return number

    return read
