"""Turning the parse tree of a shape into a plan, which works out what real tokens mean."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

from memrefkit.ir.draft import SyntaxFault
from memrefkit.syntax.actions import ACTIONS
from memrefkit.syntax.expectations import Unexpected
from memrefkit.syntax.grammar import Grammar, Tree
from memrefkit.syntax.kinds import BRACES
from memrefkit.syntax.tokens import unfold

if TYPE_CHECKING:
    from memrefkit.syntax.fragments import Fragments

_MOST_PLANS = 5000
_LONGEST_KEPT_SHAPE = 2000
#: The terminals whose text is read as a fragment; any other stands for its text.
LIFTED_TERMINALS = {
    "SCALAR_TYPE": "type",
    "ATTRIBUTE_NAME": "named_attribute",
    "DIMENSIONS": "dimensions",
    "NAME": "name",
}


class BracesAreDictionary(Exception):
    """The grammar wants the text of braces that the scanner has emptied: the `number`th."""

    def __init__(self, number: int) -> None:
        self.number = number


class Plan:
    """Works out what tokens of one shape mean. The base class means None."""

    def run(self, fragments: Fragments, tokens: list[str]) -> Any:
        return None


class _Text(Plan):
    def __init__(self, position: int) -> None:
        self._position = position

    def run(self, fragments: Fragments, tokens: list[str]) -> Any:
        return tokens[self._position]


class _Lifted(Plan):
    def __init__(self, rule: str, position: int) -> None:
        self._rule, self._position = rule, position

    def run(self, fragments: Fragments, tokens: list[str]) -> Any:
        return fragments.read(self._rule, tokens[self._position])


class _Braces(Plan):
    def __init__(self, rule: str, number: int) -> None:
        self._is_region, self._number = rule == "region", number

    def run(self, fragments: Fragments, tokens: list[str]) -> Any:
        if not self._is_region:
            raise BracesAreDictionary(self._number)
        return self._number


class _Rule(Plan):
    def __init__(self, action: Callable[..., Any] | None, children: list[Plan]) -> None:
        self._action, self._children = action, children

    def run(self, fragments: Fragments, tokens: list[str]) -> Any:
        values = tuple([child.run(fragments, tokens) for child in self._children])
        return values if self._action is None else self._action(*values)


class _Failure(Plan):
    def __init__(self, tree: Tree, shape: str, rule: str) -> None:
        self._tree, self._shape, self._rule = tree, shape, rule

    def run(self, fragments: Fragments, tokens: list[str]) -> Any:
        if self._tree[0] == "refused":
            raise SyntaxFault(self._tree[1])
        raise Unexpected(self._tree[1], self._shape, self._tree[2], self._rule)


class _Unfolding(Plan):
    def __init__(self, plans: Plans, positions: Iterable[int]) -> None:
        self._plans, self._positions = plans, set(positions)

    def run(self, fragments: Fragments, tokens: list[str]) -> Any:
        places = [
            (part, position, offset)
            for position, token in enumerate(tokens)
            for part, offset in (unfold(token) if position in self._positions else [(token, 0)])
        ]
        parts = [part for part, _, _ in places]
        try:
            shape = fragments.shape_like(parts, self._plans.grammar)
            return self._plans.run(shape, fragments, parts)
        except Unexpected as fault:
            if fault.is_incomplete:
                fault.position = len(tokens)
            else:
                _, fault.position, offset = places[fault.position]
                fault.offset += offset
                fault.follows_previous &= not fault.offset
            raise


class Plans:
    """The plan of each shape of one rule. With `items`, a plan gives the children of a list."""

    def __init__(self, grammar: Grammar, rule: str, items: bool) -> None:
        self.grammar = grammar
        self._rule, self._items = rule, items
        self._by_shape: dict[str, Plan] = {}

    def run(self, shape: str, fragments: Fragments, tokens: list[str]) -> Any:
        plan = self._by_shape.get(shape)
        if plan is None:
            plan = self._plan(self.grammar.tree(self._rule, shape), shape)
            if len(self._by_shape) >= _MOST_PLANS:
                self._by_shape.clear()
            if len(shape) <= _LONGEST_KEPT_SHAPE:
                self._by_shape[shape] = plan
        return plan.run(fragments, tokens)

    def _plan(self, tree: Tree, shape: str) -> Plan:
        if tree[0] == "unfold":
            return _Unfolding(self, tree[1])
        if tree[0] in ("unexpected", "refused"):
            return _Failure(tree, shape, self._rule)
        return _compile(("items", *tree[1:]) if self._items else tree, shape.split(" "))


@cache
def plans(grammar: Grammar, rule: str, items: bool = False) -> Plans:
    return Plans(grammar, rule, items)


def _compile(node: Tree, words: list[str]) -> Plan:
    # Of a location only the syntax matters, and its aliases may be defined later.
    if node is None or node[0] == "location":
        return Plan()
    head = node[0]
    if head == "lifted" and words[node[2]] == BRACES:
        return _Braces(node[1], words[: node[2]].count(BRACES))
    if head == "lifted":
        return _Lifted(node[1], node[2])
    if len(node) == 2:
        rule = LIFTED_TERMINALS.get(head)
        return _Text(node[1]) if rule is None else _Lifted(rule, node[1])
    return _Rule(ACTIONS.get(head), [_compile(child, words) for child in node[3]])
