"""The inputs for a function, each with what the function gives for it."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Sequence
from itertools import count, cycle
from random import Random
from typing import Any, NamedTuple

import numpy as np

from memrefkit import limits
from memrefkit.comparing.data import Flavour, can_fill, filled, flavours_for, spanning, wrapped
from memrefkit.comparing.execution import Executable, Inputs, Observation
from memrefkit.comparing.probes import MOST_ELEMENTS
from memrefkit.comparing.search import Failure, Point, Variable, furthest, settled
from memrefkit.comparing.traits import Traits
from memrefkit.ir.builtin.types import I1, INDEX, IndexType, IntegerType
from memrefkit.ir.core import Value
from memrefkit.ir.element import Type
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter import ExecutionError

#: What the optional runs of one function may cost together, in steps and in elements of input.
STEPS, _ELEMENTS = 1_000_000, 2**23
_FEWEST, _USUAL, _MANY, _MOST = 2, 6, 30, 100
#: A size that we choose makes no argument larger than this, unless the function demands it.
_MOST_CHOSEN_ELEMENTS = 40_000
_MEDIUM_VOLUME = 8000
_FIRST_TRIES, _LATER_TRIES = 150, 60


class CannotCompare(Exception):
    """With the reason."""


class Allowance(NamedTuple):
    """Times of the monotonic clock: when optional runs end, and when any does."""

    soft: float
    hard: float

    def seconds(self, is_optional: bool) -> float:
        return max((self.soft if is_optional else self.hard) - time.monotonic(), 0)


class Case(NamedTuple):
    inputs: Inputs
    expected: Observation
    #: None for the user's own inputs.
    flavour: Flavour | None = None

    @property
    def size(self) -> int:
        """In bytes."""
        outputs = *self.expected.results, *self.expected.arguments, *self.expected.globals.values()
        arrays = [*self.inputs.arguments, *(output.values for output in outputs if output)]
        return sum({id(array): array.nbytes for array in arrays}.values())


def reason_of(error: ExecutionError | InvalidArgumentError) -> str:
    place = error.diagnostic.location
    return error.diagnostic.message + (f" (line {place.line})" if place else "")


class CaseMaker:
    def __init__(
        self, executable: Executable, traits: Traits, tile: int, seed: int, allowance: Allowance
    ) -> None:
        self._executable, self._traits, self._tile = executable, traits, tile
        self._seed, self._rng, self._allowance = seed, Random(seed), allowance
        arguments = executable.function.arguments
        self._shapes = [_shape_of(value) for value in arguments]
        self._elements = [
            _element_of(value.type, f"argument {n + 1}") for n, value in enumerate(arguments)
        ]
        self._declared: dict[str, tuple[Any, Type]] = {
            name: (type.shape, _element_of(type, f"@{name}"))
            for name, type in executable.declared.items()
        }
        self._sizes = [
            Variable(at, dim)
            for at, shape in enumerate(self._shapes)
            for dim, size in enumerate(shape)
            if not isinstance(size, int)
        ]
        #: The integer arguments that are kept within a range, as indices and bounds must be.
        self._ranged = {
            at
            for at, type in enumerate(self._elements)
            if isinstance(type, IntegerType | IndexType) and type != I1
        }
        self._flavours = flavours_for(traits)
        self._hints = [int(n) for n in (*traits.sizes, *traits.constants) if n >= 1 and n == int(n)]
        self._tried: dict[tuple[int, ...], Failure | None] = {}
        self._fault = ""
        #: Set by the first run that does not fault. All later ones are optional.
        self._first: Case | None = None
        self._steps = self._made = 0

    def cases(self) -> list[Case]:
        """Raises `CannotCompare` if there are none."""
        anchor = self._first_point()
        assert self._first is not None
        first, points = self._first, [anchor]
        if self._sizes:
            points += self._other_sizes(anchor)
        self._free_the_data(anchor)
        # The fewer numbers an input has, the more inputs it takes to meet a rare case.
        numbers = min((array.size for array in first.inputs.arguments), default=1)
        elements = max(sum(array.size for array in first.inputs.arguments), 1)
        wanted = (
            _MOST
            if elements < 8 and not self._sizes
            else _MANY
            if numbers == 1 or self._ranged
            else _USUAL
        )
        wanted = max(len(points), wanted)
        flavours = [*self._flavours, *[one for one in self._flavours if one is Flavour.EDGES] * 2]
        has_inputs = self._shapes or self._executable.declared
        cases: list[Case] = []
        self._steps = self._made = 0
        for number, point, flavour in zip(range(wanted), cycle(points), cycle(flavours)):
            if not has_inputs or (len(cases) + 1 >= _FEWEST and self._is_spent):
                break
            point = self._with_indices(point, number)
            # A file cannot have gaps, so these come after inputs that `memref run` can repeat.
            inputs = self._inputs(point, flavour, number + 1)._replace(has_gaps=number % 6 >= 4)
            if isinstance(outcome := self._run(inputs, flavour), Case):
                cases.append(outcome)
            elif isinstance(outcome := self._run(self._inputs(point, self._flavours[0], 0)), Case):
                cases.append(outcome._replace(flavour=self._flavours[0]))
        return _distinct([*cases, first] if len(cases) < _USUAL else cases)

    # Running

    @property
    def _is_spent(self) -> bool:
        is_late = not self._allowance.seconds(self._first is not None)
        return is_late or (
            self._first is not None and (self._steps > STEPS or self._made > _ELEMENTS)
        )

    def _run(self, inputs: Inputs, flavour: Flavour | None = None) -> Case | Failure:
        executable, first = self._executable, self._first
        steps = first and max(8 * first.expected.steps, STEPS // 8)
        self._made += sum(array.size for array in inputs.arguments)
        try:
            observation = executable.run(inputs, steps, self._allowance.seconds(False))
            return Case(inputs, observation.to_keep(inputs), flavour)
        except (ExecutionError, InvalidArgumentError) as error:
            self._fault = self._fault or reason_of(error)
            if isinstance(error, InvalidArgumentError):
                return Failure((0,), error.diagnostic.message)
            if error.diagnostic.rule == "limit":
                return Failure((), "")
            progress = min(executable.budget.steps, 50), error.diagnostic.offset
            return Failure(progress[::-1], error.diagnostic.message)
        finally:
            self._steps += executable.budget.steps

    def _attempt(self, point: Point) -> Failure | None:
        key = tuple(point.values())
        if key not in self._tried:
            chosen = [self._shape_at(point, one.argument) for one in self._sizes]
            static = [math.prod(n for n in shape if isinstance(n, int)) for shape in self._shapes]
            most = max(_MOST_CHOSEN_ELEMENTS, 8 * max(static, default=0)) * (
                1 if self._first else 16
            )
            if self._is_spent or max(map(math.prod, chosen), default=0) > min(most, MOST_ELEMENTS):
                return Failure((), "")
            outcome = self._run(self._inputs(point, self._flavours[0], 0), self._flavours[0])
            self._tried[key] = outcome if isinstance(outcome, Failure) else None
            if isinstance(outcome, Case):
                self._first = self._first or outcome
        return self._tried[key]

    def _shape_at(self, point: Point, at: int) -> tuple[int, ...]:
        return tuple(
            point.get(Variable(at, dim), size) for dim, size in enumerate(self._shapes[at])
        )

    def _inputs(self, point: Point, flavour: Flavour, number: int) -> Inputs:
        rng = np.random.default_rng([self._seed % 2**64, number])
        arguments: list[Array] = []
        for at, element in enumerate(self._elements):
            shape = self._shape_at(point, at)
            if at not in self._ranged:
                arguments.append(filled(shape, element, flavour, self._traits, rng))
            elif (lower := point.get(Variable(at, None, True))) is None:
                arguments.append(wrapped(np.full(shape, point[Variable(at)]), element))
            else:
                arguments.append(spanning(shape, element, (lower, point[Variable(at)]), rng))
        declared = {
            name: filled(shape, element, flavour, self._traits, rng)
            for name, (shape, element) in self._declared.items()
        }
        return Inputs(arguments, declared)

    # Sizes

    def _start(self, sizes: Sequence[int], index: int) -> dict[Variable, int]:
        point = dict(zip(self._sizes, sizes, strict=False))
        for at in sorted(self._ranged):
            point[Variable(at)] = index
            if any(size != 1 for size in self._shapes[at]):
                point[Variable(at, None, True)] = min(index, 1)
        return point

    def _distinct_sizes(self) -> list[int]:
        return self._rng.sample(range(2, max(len(self._sizes) + 2, 7)), len(self._sizes))

    def _first_point(self) -> Point:
        """Small, and with sizes that differ wherever they may."""
        number = len(self._sizes)
        distinct = self._distinct_sizes()
        equal = [[size] * number for size in dict.fromkeys([4, 8, *self._hints[-8:], 1])]
        for flavour in dict.fromkeys([self._flavours[0], Flavour.POSITIVE]):
            self._flavours = list(dict.fromkeys([flavour, *self._flavours]))
            self._tried.clear()
            starts = [
                (distinct, 1),
                (distinct, 0),
                *((s, n) for s in equal for n in (1, s and s[0], 0)),
            ]
            for sizes, index in starts:
                start = self._start(sizes, index or 0)
                if point := settled(start, self._attempt, self._rng, _FIRST_TRIES, self._hints):
                    return point
                if self._first:
                    return start
        problem = self._fault or "its arguments are too large, or the time is used up"
        raise CannotCompare(f"it runs on none of the inputs tried: {problem}")

    def _other_sizes(self, anchor: Point) -> Iterator[Point]:
        """Sizes that are equal in the `anchor` are taken to be tied, and are changed together."""
        rng, tile = self._rng, self._tile
        tied = sorted({anchor[one] for one in self._sizes})
        side = round(_MEDIUM_VOLUME ** (1 / len(tied)))
        if (tile + 3) ** len(tied) <= 8 * _MEDIUM_VOLUME:
            side = max(side, tile + 3)
        side = max(min(side, 2 * tile + 7), 3)
        ragged = [n for n in range(side, 1, -1) if n % 2 or side < 8] + tied
        even = max(tile if tile <= side else 1 << side.bit_length() - 1, 2)
        plans = [
            (dict(zip(tied, rng.sample(ragged[: len(tied)], len(tied)), strict=True)), None),
            (dict.fromkeys(tied, even * 2 if even * 2 <= side else even), None),
            (dict.fromkeys(tied, 1), None),
            *[({size: 2 * tile + 3}, size) for size in rng.sample(tied, min(len(tied), 8))],
            ({size: rng.randint(1, side) for size in tied}, None),
            (dict.fromkeys(tied, ragged[0]), None),
        ]
        points = [self._resized(anchor, new, kept) for new, kept in plans]
        for _ in range(2 * (len(tied) < len(self._sizes))):  # in case they are equal by chance
            start = self._start(self._distinct_sizes(), 1)
            points.append(settled(start, self._attempt, rng, _FIRST_TRIES, self._hints))
        seen = [anchor]
        for point in points:
            if point and point not in seen:
                seen.append(point)
                yield point

    def _resized(self, anchor: Point, new: dict[int, int], kept: int | None) -> Point | None:
        fixed = [one for one in self._sizes if anchor[one] == kept]
        for shrunk in count():
            start = {
                one: max(new[old] * 2**shrunk // 3**shrunk, 1)
                if one.is_size and old in new
                else old
                for one, old in anchor.items()
            }
            failure = self._attempt(start)
            if not failure or failure.progress or shrunk == 4:  # else it is too large
                break
        hints = self._hints
        return settled(start, self._attempt, self._rng, _LATER_TRIES, hints, fixed) or (
            settled(start, self._attempt, self._rng, _LATER_TRIES, hints) if fixed else None
        )

    # Integers

    def _free_the_data(self, point: Point) -> None:
        """Find the integers that are only data: any value will do, and takes as long."""
        assert self._first is not None
        steps, traits = self._first.expected.steps, self._traits
        for at in sorted(self._ranged):
            element = self._elements[at]
            if traits.needs_small_naturals or (element == INDEX and traits.has_extents):
                continue
            inputs = self._inputs(point, self._flavours[0], 0)
            arguments, shape = list(inputs.arguments), inputs.arguments[at].shape
            for value in -3, 0x7E7E7E7E7E7E7E7E >> 64 - min(element.width, 24):  # type: ignore[attr-defined]
                arguments[at] = wrapped(np.full(shape, value), element)
                outcome = self._run(inputs._replace(arguments=arguments))
                if isinstance(outcome, Failure) or outcome.expected.steps > 2 * steps + 100:
                    break
            else:
                self._ranged.remove(at)

    def _with_indices(self, point: Point, number: int) -> Point:
        """With each integer at an end of its range, or between the ends."""
        rng = self._rng
        variables = [one for one in point if not one.is_size and one.argument in self._ranged]
        shapes = [self._shape_at(point, at) for at in range(len(self._shapes))]
        known = [*self._hints, *(size for shape in shapes for size in shape)]
        beyond = max([*known, *map(math.prod, shapes), 2 * self._tile + 3]) + 1
        for one in rng.sample(variables, len(variables)):
            width: int = self._elements[one.argument].width  # type: ignore[attr-defined]
            limit = min(max(beyond, width), 2 ** (width - 1) - 1)  # the width ends a shift
            limit = min(limit, 7) if self._traits.needs_small_naturals else limit
            is_range = Variable(one.argument, None, True) in point
            end = "lowest" if one.is_lower_end else "highest" if is_range else _end_for(number, rng)
            if end == "lowest":
                point = furthest(point, one, 0, self._attempt)
                continue
            highest = furthest(point, one, limit, self._attempt)[one]
            modest = 2 * self._tile + 3 if highest == limit else highest  # as it has no end
            near = rng.choice([*known, 2]) + rng.randint(-1, 1)
            value = modest if end == "highest" else rng.choice([near, rng.randint(0, modest)])
            if not self._attempt(other := {**point, one: min(value, highest)}):
                point = other
        return point


def _end_for(number: int, rng: Random) -> str:
    ends = ["highest", "between", "lowest"]
    return (
        ends[number] if number < len(ends) else rng.choice([*ends, "highest", "between", "between"])
    )


def _distinct(cases: Sequence[Case]) -> list[Case]:
    def key(inputs: Inputs) -> tuple[Any, ...]:
        arrays = [*inputs.arguments, *inputs.globals.values()]
        return inputs.has_gaps, *((array.shape, hash(array.tobytes())) for array in arrays)

    return list({key(case.inputs): case for case in cases}.values())


def _shape_of(argument: Value) -> Sequence[Any]:
    """An unranked one gets the shape that it is first cast to."""
    type: Any = argument.type
    if hasattr(type, "shape") or not hasattr(type, "element_type") or can_fill(type):
        shape: Sequence[Any] = getattr(type, "shape", ())
    else:
        results = [result.type for user in argument.users for result in user.results]
        shape = next((one.shape for one in results if hasattr(one, "shape")), (None, None))
    if math.prod(size for size in shape if isinstance(size, int)) > MOST_ELEMENTS:
        raise CannotCompare(limits.exceeded(f"the number of elements of '{type}'", MOST_ELEMENTS))
    return shape


def _element_of(type: Type, what: str) -> Type:
    element: Type = type if can_fill(type) else getattr(type, "element_type", type)
    if not can_fill(element):
        raise CannotCompare(f"no values can be made up for {what}, a '{type}'")
    return element
