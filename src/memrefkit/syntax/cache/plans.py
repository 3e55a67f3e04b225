"""Turning the parse tree of a skeleton into a plan, which works out what real tokens mean."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING, Any, Final

from memrefkit.ir.directives import identity
from memrefkit.ir.draft import SyntaxFault
from memrefkit.syntax.actions import ACTIONS
from memrefkit.syntax.grammar import Grammar, Tree
from memrefkit.syntax.hints import Unexpected
from memrefkit.syntax.kinds import BRACES
from memrefkit.syntax.tokens import unfold

if TYPE_CHECKING:
    from memrefkit.syntax.cache.fragments import Fragments

_MOST_PLANS: Final = 5000
_LONGEST_KEPT_SKELETON: Final = 2000
#: The terminals whose text is read as a fragment; any other stands for its text.
LIFTED_TERMINALS: Final = {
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
    """Works out what tokens of one skeleton mean. The base class means None."""

    def run(self, fragments: Fragments, tokens: list[str]) -> Any:
        return None


class _Slot:
    """Where a child of a rule comes from: a `plan`, a token read as a `rule`, or a token's text."""

    def __init__(self, index: int, position: int, rule: str = "", plan: Plan | None = None) -> None:
        self.index, self.position, self.rule, self.plan = index, position, rule, plan


class _Rule(Plan):
    """A flat table for one node. `constants` has the children that the skeleton alone decides."""

    def __init__(
        self, action: Callable[..., Any] | None, constants: list[Any], slots: list[_Slot]
    ) -> None:
        self._action, self._constants, self._slots = action, constants, slots

    def run(self, fragments: Fragments, tokens: list[str]) -> Any:
        values = self._constants[:]
        for slot in self._slots:
            if slot.rule:
                values[slot.index] = fragments.read(slot.rule, tokens[slot.position])
            elif slot.plan is None:
                values[slot.index] = tokens[slot.position]
            else:
                values[slot.index] = slot.plan.run(fragments, tokens)
        return tuple(values) if self._action is None else self._action(*values)


class _Dictionary(Plan):
    def __init__(self, number: int) -> None:
        self._number = number

    def run(self, fragments: Fragments, tokens: list[str]) -> Any:
        raise BracesAreDictionary(self._number)


class _Failure(Plan):
    def __init__(self, tree: Tree, skeleton: str, rule: str) -> None:
        self._tree, self._skeleton, self._rule = tree, skeleton, rule

    def run(self, fragments: Fragments, tokens: list[str]) -> Any:
        if self._tree[0] == "refused":
            raise SyntaxFault(self._tree[1])
        raise Unexpected(self._tree[1], self._skeleton, self._tree[2], self._rule)


class _Unfolding(Plan):
    def __init__(self, plans: Plans, positions: Iterable[int]) -> None:
        self._plans, self._positions = plans, set(positions)

    def run(self, fragments: Fragments, tokens: list[str]) -> Any:
        parts: list[str] = []
        for position, token in enumerate(tokens):
            if position in self._positions:
                parts += fragments.split("location" if token[0] == "l" else "", token)[0]
            else:
                parts.append(token)
        try:
            skeleton = fragments.skeleton_like(parts, self._plans.grammar)
            return self._plans.run(skeleton, fragments, parts)
        except Unexpected as fault:
            self._move(fault, tokens)
            raise

    def _move(self, fault: Unexpected, tokens: list[str]) -> None:
        """Make the fault point into the tokens as they were folded."""
        places = [
            (position, offset)
            for position, token in enumerate(tokens)
            for _, offset in (unfold(token) if position in self._positions else [(token, 0)])
        ]
        if fault.is_incomplete:
            fault.position = len(tokens)
        else:
            fault.position, offset = places[fault.position]
            fault.offset += offset
            fault.follows_previous &= not fault.offset


class Plans:
    """The plan of each skeleton of one rule. With `items`, a plan gives the children of a list."""

    def __init__(self, grammar: Grammar, rule: str, items: bool) -> None:
        self.grammar = grammar
        self._rule, self._items = rule, items
        self._by_skeleton: dict[str, Plan] = {}

    def run(self, skeleton: str, fragments: Fragments, tokens: list[str]) -> Any:
        plan = self._by_skeleton.get(skeleton)
        if plan is None:
            plan = self._plan(self.grammar.tree(self._rule, skeleton), skeleton)
            if len(self._by_skeleton) >= _MOST_PLANS:
                self._by_skeleton.clear()
            if len(skeleton) <= _LONGEST_KEPT_SKELETON:
                self._by_skeleton[skeleton] = plan
        return plan.run(fragments, tokens)

    def _plan(self, tree: Tree, skeleton: str) -> Plan:
        if tree[0] == "unfold":
            return _Unfolding(self, tree[1])
        if tree[0] in ("unexpected", "refused"):
            return _Failure(tree, skeleton, self._rule)
        return _compile(("items", *tree[1:]) if self._items else tree, skeleton.split(" "))


@cache
def plans(grammar: Grammar, rule: str, items: bool = False) -> Plans:
    return Plans(grammar, rule, items)


def _compile(node: Tree, words: list[str]) -> Plan:
    # Of a location only the syntax matters, and its aliases may be defined later.
    if node[0] == "location":
        return Plan()
    is_token = len(node) < 4
    children = [node] if is_token else node[3]
    constants: list[Any] = [None] * len(children)
    slots = []
    for index, child in enumerate(children):
        if child is None:
            continue
        if len(child) == 4:
            slots.append(_Slot(index, 0, "", _compile(child, words)))
        elif len(child) == 2:
            slots.append(_Slot(index, child[1], LIFTED_TERMINALS.get(child[0], "")))
        elif words[child[2]] != BRACES:
            slots.append(_Slot(index, child[2], child[1]))
        elif child[1] == "region":
            constants[index] = words[: child[2]].count(BRACES)
        else:
            slots.append(_Slot(index, 0, "", _Dictionary(words[: child[2]].count(BRACES))))
    return _Rule(identity if is_token else ACTIONS.get(node[0]), constants, slots)
