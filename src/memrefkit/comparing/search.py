"""Finding sizes and indices on which a function does not fault, by running it.

That asks nothing of its ops but that they check what they require. A fault's message has the
numbers that disagree, so the next try mostly sets one of them to another.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import NamedTuple


class Variable(NamedTuple):
    """The size of a `?` dim of an argument; or an end of the integers that it holds."""

    argument: int
    dim: int | None = None
    is_lower_end: bool = False

    @property
    def is_size(self) -> bool:
        return self.dim is not None


Point = Mapping[Variable, int]


class Failure(NamedTuple):
    #: Larger for a run that got further; empty for one that would cost too much.
    progress: tuple[int, ...]
    message: str


#: None if the function runs to its end.
Attempt = Callable[[Point], Failure | None]

_LARGEST, _TRIES = 1 << 16, 150


def settled(start: Point, attempt: Attempt, rng: Random, hints: Sequence[int]) -> Point | None:
    """A point near `start` that does not fail, if one is found."""
    point, failure = start, attempt(start)
    for _ in range(_TRIES if start else 0):
        if failure is None or not failure.progress:
            break
        numbers = _numbers_in(failure.message)
        other = _moved(point, numbers, hints, rng)
        outcome = attempt(other)
        if outcome is None:
            return other
        # One op may require several things, so a move that gets no further can still be right.
        has_grown = math.prod(other.values()) > 2 * math.prod(point.values())
        luck = (0.05, (0.3 if has_grown else 1.0) if numbers else 0.1, 1.0)
        gain = (outcome.progress > failure.progress) - (outcome.progress < failure.progress)
        if outcome.progress and rng.random() < luck[gain + 1]:
            point, failure = other, outcome
    return point if failure is None else None


def _numbers_in(message: str) -> list[int]:
    """Not those in names and types, nor those that say which dim or operand is meant."""
    names = r"""'[^']*'|"[^"]*"|[%@#^][\w.$-]+|\b(?:dim|operand|loop|rank) \d+"""
    return [int(word) for word in re.findall(r"\b\d{1,6}\b", re.sub(names, "", message))]


def _moved(
    point: Point,
    numbers: Sequence[int],
    hints: Sequence[int],
    rng: Random,
) -> Point:
    named = [one for one in point if point[one] in numbers]
    variable = rng.choice(named if named and rng.random() < 0.75 else list(point))
    old, other = point[variable], rng.choice(list(point))
    hint = rng.choice([*hints, 2, 4])
    volume = math.prod(
        n for one, n in point.items() if one.is_size and one.argument == other.argument
    )
    choices = [
        *[point[other]] * 2,
        point[other] + rng.choice([-hint, hint, *point.values()]),
        rng.choice([point[other], volume]) * rng.choice([1, hint]),
        volume,
        old + rng.choice([-2, -1, 1, 2]),
        rng.choice([hint, -(-old // hint) * hint]),
        old * 2,
        *[old // 2] * 2,
    ]
    # A size of 1 fits much, and tests little.
    if others := [n for n in numbers if n != old and (n > 1 or rng.random() < 0.2)]:
        choices += [rng.choice(others)] * 12 + [rng.choice(others) + 1]
    if len(numbers) > 1:
        first, second = rng.sample(numbers, 2)
        choices += [old + first - second] * 2
    new = rng.choice(choices)
    new = min(new, _LARGEST) if new > 0 else old + 1  # a count of 0 would hide every fault
    # Sizes that are equal have mostly been made so, and go together.
    is_together = variable.is_size and rng.random() < 0.75
    together = [one for one in point if is_together and one.is_size and point[one] == old]
    return {**point, **dict.fromkeys([variable, *together], new)}


def furthest(point: Point, group: Sequence[Variable], limit: int, attempt: Attempt) -> Point:
    """With the first of the group as near to the `limit` as it can be, and the rest moved alike."""

    def at(value: int) -> Point:
        return {**point, **{one: point[one] + value - point[group[0]] for one in group}}

    good, bad = point[group[0]], limit
    if good == limit or not attempt(at(limit)):
        return at(limit)
    while abs(bad - good) > 1:
        middle = (good + bad) // 2
        good, bad = (good, middle) if attempt(at(middle)) else (middle, bad)
    return at(good)
