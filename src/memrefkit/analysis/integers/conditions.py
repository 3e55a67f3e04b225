"""Conditions on terms: inequalities, joined by `and` and `or`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, TypeAlias

from memrefkit.analysis.integers.terms import (
    Atom,
    Point,
    Symbolic,
    Term,
    add,
    common_divisor,
    divided,
    evaluate,
)

#: A symbolic term stands for `term >= 0`.
Condition: TypeAlias = "bool | Symbolic | Junction"

#: The depth of what may differ in every trip of every loop.
ANY_DEPTH: Final = 10**6
#: The lanes of an access are like the trips of loops inside all others.
LANE_DEPTH: Final = ANY_DEPTH + 1
MOST_INEQUALITIES: Final = 64

# How much may be assumed of an unknown value.
INPUT: Final = "input"  # the caller chooses it
FOREIGN: Final = "foreign"  # an opaque op gives it; we trust that a test of it can go either way
HIDDEN: Final = "hidden"  # the program computes it in a way that we do not follow


class Junction:
    """That all the `members` hold, or any. They have `size` inequalities."""

    __slots__ = ("is_all", "members", "size")

    def __init__(self, is_all: bool, members: tuple[Condition, ...], size: int) -> None:
        self.is_all, self.members, self.size = is_all, members, size

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Junction):
            return False
        return self.is_all == other.is_all and self.members == other.members

    def __hash__(self) -> int:
        return hash(self.members)


class Unknown(Atom):
    """A value that nothing in the function fixes. It may change with the `depth` outer loops."""

    __slots__ = (
        "depth",
        "first",
        "has_range_of_size",
        "is_external",
        "is_size",
        "name",
        "origin",
    )

    def __init__(self, name: str | None, origin: str, depth: int, low: int, high: int) -> None:
        super().__init__(low, high)
        self.name, self.origin, self.depth = name, origin, depth
        #: It is a dim of a memref.
        self.is_size = False
        self.has_range_of_size = False
        #: It is no result of the function's own loops, so it may be taken for a size.
        self.is_external = True
        #: For a hidden value, a state that it is known to be in at some time.
        self.first: Condition = False

    def starts_as(self, state: Condition) -> None:
        self.first, self.operands = state, tuple(inequalities(state))


def unknowns_among(atoms: Iterable[Atom] | None) -> list[Unknown]:
    """None stands for too many atoms to list, and gives no unknowns."""
    return [] if atoms is None else [atom for atom in atoms if isinstance(atom, Unknown)]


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
    factor = common_divisor(term)
    return term if factor == 1 else non_negative(divided(term, factor))


def at_most(first: Term, second: Term) -> Condition:
    return non_negative(add(second, first, -1))


def below(first: Term, second: Term) -> Condition:
    return non_negative(add(add(second, first, -1), 1, -1))


def equal(first: Term, second: Term) -> Condition:
    return first == second or all_of(at_most(first, second), at_most(second, first))


def differs(first: Term, second: Term) -> Condition:
    return negation(equal(first, second))


def are_positive(terms: Iterable[Term]) -> Condition:
    return all_of(*[below(0, term) for term in terms])


def negation(condition: Condition) -> Condition:
    if isinstance(condition, bool):
        return not condition
    if isinstance(condition, Symbolic):
        return non_negative(add(-1, condition, -1))
    return _join(not condition.is_all, tuple([negation(one) for one in condition.members]))


def all_of(*conditions: Condition) -> Condition:
    return _join(True, conditions)


def any_of(*conditions: Condition) -> Condition:
    return _join(False, conditions)


def either(test: Condition, if_true: Condition, if_false: Condition) -> Condition:
    if if_true == if_false:
        return if_true
    return any_of(all_of(test, if_true), all_of(negation(test), if_false))


def _join(is_all: bool, conditions: tuple[Condition, ...]) -> Condition:
    found: dict[Condition, None] = {}
    for condition in conditions:
        if isinstance(condition, bool):
            if condition != is_all:
                return condition
        elif isinstance(condition, Junction) and condition.is_all == is_all:
            for member in condition.members:
                found[member] = None
        else:
            found[condition] = None
    members = tuple(found)
    if len(members) < 2:
        return members[0] if members else is_all
    size = sum(one.size if isinstance(one, Junction) else 1 for one in members)
    if size > MOST_INEQUALITIES:
        return hidden_condition()
    if len(members) == 2 and _are_opposite(members[0], members[1]):
        return not is_all
    return Junction(is_all, members, size)


def _are_opposite(first: Condition, second: Condition) -> bool:
    if not (isinstance(first, Symbolic) and isinstance(second, Symbolic)):
        return False
    return first.constant + second.constant == -1 and first + second == -1


def conjuncts(condition: Condition) -> tuple[Condition, ...]:
    if isinstance(condition, Junction) and condition.is_all:
        return condition.members
    return () if condition is True else (condition,)


def inequalities(condition: Condition) -> list[Symbolic]:
    if isinstance(condition, Junction):
        return [one for member in condition.members for one in inequalities(member)]
    return [] if isinstance(condition, bool) else [condition]


def holds_at(condition: Condition, point: Point) -> bool:
    if isinstance(condition, Junction):
        if condition.is_all:
            return all(holds_at(member, point) for member in condition.members)
        return any(holds_at(member, point) for member in condition.members)
    return condition if isinstance(condition, bool) else evaluate(condition, point) >= 0
