"""Conditions on terms: inequalities, joined by `and` and `or`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import gcd
from typing import NamedTuple, TypeAlias

from memrefkit.analysis.integers.terms import (
    Atom,
    Point,
    Symbolic,
    Term,
    divided,
    evaluate,
    next_rank,
)

#: A symbolic term stands for `term >= 0`.
Condition: TypeAlias = "bool | Symbolic | Junction"

#: The depth of what may differ in every trip of every loop.
ANY_DEPTH = 10**6
#: The lanes of an access are like the trips of loops inside all others.
LANE_DEPTH = ANY_DEPTH + 1
MOST_INEQUALITIES = 64

# How much may be assumed of an unknown value.
INPUT = "input"  # the caller chooses it
FOREIGN = "foreign"  # an opaque op gives it; we trust that a test of it can go either way
HIDDEN = "hidden"  # the program computes it in a way that we do not follow


class Junction(NamedTuple):
    is_all: bool
    members: tuple[Condition, ...]
    size: int


class Unknown(Atom):
    """A value that nothing in the function fixes. It may change with the `depth` outer loops."""

    __slots__ = (
        "depth",
        "first",
        "has_range_of_size",
        "is_external",
        "is_size",
        "name",
        "operands",
        "origin",
    )

    def __init__(self, name: str | None, origin: str, depth: int, low: int, high: int) -> None:
        self.name, self.origin, self.depth = name, origin, depth
        self.low, self.high, self.rank = low, high, next_rank()
        self.operands = ()
        #: It is a dim of a memref.
        self.is_size = False
        self.has_range_of_size = False
        #: It is no result of the function's own loops, so it may be taken for a size.
        self.is_external = True
        #: For a hidden value, a state that it is known to be in at some time.
        self.first: Condition = False

    def starts_as(self, state: Condition) -> None:
        self.first, self.operands = state, inequalities(state)


def unknown_condition(name: str | None, origin: str, depth: int) -> Condition:
    return at_most(1, Unknown(name, origin, depth, 0, 1))


def hidden_condition() -> Condition:
    """A test that is beyond us, and may go another way in each trip."""
    return unknown_condition(None, HIDDEN, ANY_DEPTH)


def non_negative(term: Term) -> Condition:
    if isinstance(term, int):
        return term >= 0
    if term.low >= 0 or term.high < 0:
        return term.low >= 0
    factor = gcd(*term.parts.values())
    return term if factor == 1 else non_negative(divided(term, factor))


def at_most(first: Term, second: Term) -> Condition:
    return non_negative(second - first)


def below(first: Term, second: Term) -> Condition:
    return non_negative(second - first - 1)


def equal(first: Term, second: Term) -> Condition:
    return first == second or all_of(at_most(first, second), at_most(second, first))


def differs(first: Term, second: Term) -> Condition:
    return negation(equal(first, second))


def negation(condition: Condition) -> Condition:
    if isinstance(condition, bool):
        return not condition
    if isinstance(condition, Symbolic):
        return non_negative(-1 - condition)
    return _join(not condition.is_all, map(negation, condition.members))


def all_of(*conditions: Condition) -> Condition:
    return _join(True, conditions)


def any_of(*conditions: Condition) -> Condition:
    return _join(False, conditions)


def either(test: Condition, if_true: Condition, if_false: Condition) -> Condition:
    if if_true == if_false:
        return if_true
    return any_of(all_of(test, if_true), all_of(negation(test), if_false))


def _join(is_all: bool, conditions: Iterable[Condition]) -> Condition:
    members: dict[Condition, None] = {}
    for condition in conditions:
        if isinstance(condition, bool):
            if condition is not is_all:
                return condition
        elif isinstance(condition, Junction) and condition.is_all is is_all:
            members.update(dict.fromkeys(condition.members))
        else:
            members[condition] = None
    if len(members) < 2:
        return next(iter(members), is_all)
    size = sum([one.size if isinstance(one, Junction) else 1 for one in members])
    if size > MOST_INEQUALITIES:
        return hidden_condition()
    if len(members) == 2 and _are_opposite(*members):
        return not is_all
    return Junction(is_all, tuple(members), size)


def _are_opposite(first: Condition, second: Condition) -> bool:
    if not (isinstance(first, Symbolic) and isinstance(second, Symbolic)):
        return False
    return first.constant + second.constant == -1 and first + second == -1


def conjuncts(condition: Condition) -> Sequence[Condition]:
    if isinstance(condition, Junction) and condition.is_all:
        return condition.members
    return () if condition is True else (condition,)


def inequalities(condition: Condition) -> list[Symbolic]:
    if isinstance(condition, Junction):
        return [one for member in condition.members for one in inequalities(member)]
    return [] if isinstance(condition, bool) else [condition]


def holds_at(condition: Condition, point: Point) -> bool:
    if isinstance(condition, Junction):
        results = (holds_at(member, point) for member in condition.members)
        return all(results) if condition.is_all else any(results)
    return condition if isinstance(condition, bool) else evaluate(condition, point) >= 0
