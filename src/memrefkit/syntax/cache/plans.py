"""Turning the parse tree of a skeleton into a plan, which works out what real tokens mean."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, Final

from memrefkit.ir.directives import identity
from memrefkit.ir.draft import SyntaxFault
from memrefkit.syntax.actions import ACTIONS
from memrefkit.syntax.grammar import Grammar, Tree
from memrefkit.syntax.hints import Unexpected
from memrefkit.syntax.kinds import BRACES, WORD
from memrefkit.syntax.tokens import unfold

if TYPE_CHECKING:
    from memrefkit.syntax.cache.fragments import Fragments

_MOST_PLANS: Final = 5000
_LONGEST_KEPT_SKELETON: Final = 2000
_BRACKETS: Final = frozenset("()[]{}<>")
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


class NotByItems(Exception):
    """A list must be parsed whole: it has further brackets, or an item that is none."""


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
        action = self._action
        return tuple(values) if action is None else action(*values)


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


class _Item(Plan):
    """An item of a list that cannot be a slot of it, such as one that must be unfolded."""

    def __init__(self, plans: Plans, start: int, stop: int, skeleton: str) -> None:
        self._plans, self._start, self._stop, self._skeleton = plans, start, stop, skeleton

    def run(self, fragments: Fragments, tokens: list[str]) -> Any:
        alone = [tokens[0], *tokens[self._start + 1 : self._stop + 1], tokens[-1]]
        try:
            found = self._plans.run(self._skeleton, fragments, alone)
        except Unexpected:
            raise NotByItems from None
        if len(found) != 1:
            raise NotByItems
        return found[0]


class _WholeList(Plan):
    def run(self, fragments: Fragments, tokens: list[str]) -> Any:
        raise NotByItems


class Plans:
    """The plan of each skeleton of one rule. With `items`, a plan gives the children of a list."""

    def __init__(self, grammar: Grammar, rule: str, items: bool) -> None:
        self.grammar = grammar
        self._rule, self._items = rule, items
        self._by_skeleton: dict[str, Plan] = {}

    def run(self, skeleton: str, fragments: Fragments, tokens: list[str]) -> Any:
        plan = self._by_skeleton.get(skeleton)
        if plan is None:
            plan = self._plan(skeleton)
            if len(self._by_skeleton) >= _MOST_PLANS:
                self._by_skeleton.clear()
            if len(skeleton) <= _LONGEST_KEPT_SKELETON:
                self._by_skeleton[skeleton] = plan
        return plan.run(fragments, tokens)

    def _plan(self, skeleton: str) -> Plan:
        tree = self.grammar.tree(self._rule, skeleton)
        if tree[0] == "unfold":
            return _Unfolding(self, tree[1])
        if tree[0] in ("unexpected", "refused"):
            return _Failure(tree, skeleton, self._rule)
        return _compile(("items", *tree[1:]) if self._items else tree, skeleton.split(" "))


class _ListPlans(Plans):
    """Each is put together from the trees of lists of one item, so lark sees few skeletons."""

    def _plan(self, skeleton: str) -> Plan:
        items = list_items(skeleton[0], skeleton[2:-2], skeleton[-1])
        if not items:
            return _WholeList()
        slots = [self._item_slot(index, *item) for index, item in enumerate(items)]
        return _Rule(ACTIONS.get(self._rule), [None] * len(slots), slots)

    def _item_slot(self, index: int, start: int, stop: int, skeleton: str) -> _Slot:
        tree = _item_tree(self.grammar, self._rule, skeleton)
        if tree[0] == self._rule and len(tree[3]) == 1:
            return _slot(index, tree[3][0], skeleton.split(" "), start)
        alone = plans(self.grammar, self._rule, True)
        return _Slot(index, 0, "", _Item(alone, start, stop, skeleton))


@cache
def plans(grammar: Grammar, rule: str, items: bool = False) -> Plans:
    return Plans(grammar, rule, items)


@cache
def list_plans(grammar: Grammar, rule: str) -> Plans:
    return _ListPlans(grammar, rule, False)


@lru_cache(maxsize=1024)
def _item_tree(grammar: Grammar, rule: str, skeleton: str) -> Tree:
    return grammar.tree(rule, skeleton)


@lru_cache(maxsize=4096)
def list_items(opener: str, skeleton: str, closer: str) -> list[tuple[int, int, str]]:
    """The tokens of each item between two brackets, and the skeleton of a list of just that item.

    A list is read one item at a time, so that skeletons do not multiply with the mix of items. One
    with further brackets among its tokens is read whole, and has no items here.
    """
    words = skeleton.split(" ")
    if not skeleton or not _BRACKETS.isdisjoint(words):
        return []
    commas = [position for position, word in enumerate(words) if word == ","]
    items = []
    for start, stop in zip([0, *[at + 1 for at in commas]], [*commas, len(words)], strict=True):
        item = words[start:stop]
        if opener == "{" and item and item[0][0].isalpha():  # a key may be a keyword
            item[0] = WORD
        items.append((start, stop, " ".join([opener, *item, closer])))
    return items


def _compile(node: Tree, words: list[str], shift: int = 0) -> Plan:
    """The plan is for tokens that stand `shift` places later than the `words` do."""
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
        if len(child) == 3 and child[1] == "region" and words[child[2]] == BRACES:
            constants[index] = words[: child[2]].count(BRACES)
        else:
            slots.append(_slot(index, child, words, shift))
    return _Rule(identity if is_token else ACTIONS.get(node[0]), constants, slots)


def _slot(index: int, child: Tree, words: list[str], shift: int) -> _Slot:
    if len(child) == 4:
        return _Slot(index, 0, "", _compile(child, words, shift))
    if len(child) == 2:
        return _Slot(index, child[1] + shift, LIFTED_TERMINALS.get(child[0], ""))
    if words[child[2]] != BRACES:
        return _Slot(index, child[2] + shift, child[1])
    return _Slot(index, 0, "", _Dictionary(words[: child[2]].count(BRACES)))
