"""Choosing the inputs for a function."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Sequence
from itertools import cycle
from random import Random
from typing import Any

import numpy as np

from memrefkit.comparing.data import Flavour, flavours_for, wrapped
from memrefkit.comparing.execution import Executable, Inputs
from memrefkit.comparing.search import Failure, Point, Variable, furthest, settled
from memrefkit.comparing.sizes import Group, groups_of, shifted, varied
from memrefkit.comparing.traits import Traits
from memrefkit.comparing.trials import (
    Allowance,
    CannotCompare,
    Case,
    Trials,
    argument_elements,
    reason_of,
)
from memrefkit.comparing.vector_elements import as_lanes
from memrefkit.ir.builtin.types import INDEX
from memrefkit.phrasing import counted
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter import ExecutionError
from memrefkit.runtime.interpreter.faults import Fault
from memrefkit.runtime.interpreter.host.arguments import imported
from memrefkit.runtime.interpreter.host.npy import load_array
from memrefkit.runtime.interpreter.host.results import as_array

_FEWEST, _USUAL, _MOST_EMPTY = 2, 6, 4
#: The fewer numbers an input has, the more inputs it takes to meet a rare case.
_CASES_BY_ELEMENTS = ((8, 100), (500, 30), (math.inf, 12))
_ENDS = ("highest", "between", "lowest")


class CaseMaker:
    def __init__(self, trials: Trials, traits: Traits, tile: int, seed: int) -> None:
        self._trials, self._traits, self._tile, self._rng = trials, traits, tile, Random(seed)
        self._hints = [int(n) for n in (*traits.sizes, *traits.constants) if n >= 1 and n == int(n)]

    def cases(self) -> list[Case]:
        """Raises `CannotCompare` if there are none."""
        trials, flavours = self._trials, flavours_for(self._traits)
        anchor = self._first_point(flavours[0])
        first = trials.first
        assert first is not None
        if not first.inputs.arguments and not first.inputs.globals:
            return [first]
        trials.renew_budget()
        points, groups = self._sizes_from(anchor)
        trials.renew_budget()
        self._free_the_data(anchor, first)
        # Each flavour also meets the first sizes, which are small.
        points += points[:1] * (len(flavours) + 1 if len(points) > 1 else 0)
        flavours += [one for one in flavours if one is Flavour.EDGES]
        cases: list[Case] = []
        numbers = range(max(len(points), self._wanted(first)))
        for number, point, flavour in zip(numbers, cycle(points), cycle(flavours)):
            if len(cases) + 1 >= _FEWEST and trials.is_spent:
                break
            point = self._with_indices(point, number)
            inputs = trials.inputs(point, flavour, number + 1)._replace(has_gaps=number % 3 == 1)
            outcome = trials.run(inputs, flavour)
            if isinstance(outcome, Failure):
                outcome = trials.run(trials.inputs(point, trials.flavour))
            if isinstance(outcome, Case):
                cases.append(outcome)
        cases += [first] * (len(cases) < _USUAL)
        # Early, as they cost nothing; but a difference is easier to follow on another input.
        cases[_FEWEST + 1 : _FEWEST + 1] = self._empty_cases(points[0], groups)
        return _distinct(cases)

    def _empty_cases(self, point: Point, groups: Sequence[Group]) -> Iterator[Case]:
        """With one of the sizes at 0, so that some loop has no trips."""
        trials = self._trials
        for group in groups[:_MOST_EMPTY]:
            empty = shifted(point, group, -min(point[one] for one in group))
            if isinstance(case := trials.run(trials.inputs(empty, trials.flavour)), Case):
                yield case

    def _wanted(self, first: Case) -> int:
        arguments, trials = first.inputs.arguments, self._trials
        if not trials.ranged and all(array.ndim for array in arguments):
            outputs = [output.values.size for output in first.expected.results]
            return _USUAL if min(outputs, default=2) > 1 else 2 * _USUAL
        elements = sum(array.size for array in arguments) + 50 * len(trials.sizes)
        return next(count for most, count in _CASES_BY_ELEMENTS if elements < most)

    def _first_point(self, usual: Flavour) -> Point:
        trials = self._trials
        equal = [
            trials.point([size] * len(trials.sizes), index)
            for size in dict.fromkeys([1, 4, 8, *self._hints[-8:]])
            for index in dict.fromkeys([1, size])
        ]
        starts = [equal[0], self._unequal(1), *equal[1:], self._unequal(0)]
        for trials.flavour in dict.fromkeys([usual, Flavour.POSITIVE]):
            for start in starts:
                if (point := settled(start, trials.attempt, self._rng, self._hints)) is not None:
                    return point
        if not trials.fault or trials.is_spent:
            raise CannotCompare(trials.fault or "the time is used up")
        raise CannotCompare(f"it runs on none of the inputs tried: {trials.fault}")

    def _unequal(self, index: int) -> Point:
        count = len(self._trials.sizes)
        return self._trials.point(self._rng.sample(range(2, max(count + 2, 7)), count), index)

    def _sizes_from(self, anchor: Point) -> tuple[list[Point], list[Group]]:
        attempt, rng = self._trials.attempt, self._rng
        groups = groups_of(anchor, attempt)
        # A large group may be several, which the faults on unequal sizes can tell apart.
        if any(len(group) > 4 for group in groups) and (
            other := settled(self._unequal(1), attempt, rng, self._hints)
        ):
            finer = groups_of(other, attempt)
            anchor, groups = (other, finer) if len(finer) > len(groups) else (anchor, groups)
        points = varied(anchor, groups, attempt, self._tile, rng)
        return list({tuple(point.values()): point for point in points}.values()) or [anchor], groups

    def _free_the_data(self, point: Point, first: Case) -> None:
        """Find the integers that are only data: any value will do, and takes about as long."""
        trials, traits = self._trials, self._traits
        for at, element in list(trials.ranged.items()):
            if traits.needs_small_naturals or (element == INDEX and traits.has_extents):
                continue
            inputs = trials.inputs(point, trials.flavour)
            arguments, shape = list(inputs.arguments), inputs.arguments[at].shape
            for value in -3, 2 ** min(element.width - 1, 23) - 1:
                arguments[at] = wrapped(np.full(shape, value), element)
                outcome = trials.run(inputs._replace(arguments=arguments))
                most_steps = 2 * first.expected.steps + 100
                if isinstance(outcome, Failure) or outcome.expected.steps > most_steps:
                    break
            else:
                del trials.ranged[at]

    def _with_indices(self, point: Point, number: int) -> Point:
        """With each integer at an end of its range, or between the ends."""
        trials, rng, long = self._trials, self._rng, 2 * self._tile + 3
        variables = [one for one in point if not one.is_size and one.argument in trials.ranged]
        shapes = trials.shapes(point)
        known = [2, *self._hints, *(size for shape in shapes for size in shape)]
        beyond = max([*known, *map(math.prod, shapes), long]) + 1
        for one in rng.sample(variables, len(variables)):
            end = _ENDS[number] if number < len(_ENDS) else rng.choices(_ENDS, (2, 3, 1))[0]
            if Variable(one.argument, is_lower_end=True) in point:
                end = "lowest" if one.is_lower_end else "highest"
            if end == "lowest":
                point = furthest(point, [one], 0, trials.attempt)
                continue
            width = trials.ranged[one.argument].width  # at which a shift ends
            limit = min(max(beyond, width), 2 ** (width - 1) - 1)
            limit = min(limit, 7) if self._traits.needs_small_naturals else limit
            highest = furthest(point, [one], limit, trials.attempt)[one]
            value = long if highest == limit else highest  # it may have no end
            if end == "between":
                value = rng.choice([rng.choice(known) + rng.randint(-1, 1), rng.randint(0, value)])
            if not trials.attempt(other := {**point, one: min(value, highest)}):
                point = other
        return point


def given_case(executable: Executable, given: Sequence[Any], allowance: Allowance) -> Case:
    """Of the user's arrays, numbers and paths."""
    function = executable.function
    types = function.signature.inputs
    if len(given) != len(types):
        raise CannotCompare(f"it takes {counted(len(types), 'argument')}, not {len(given)}")
    argument_elements(function)
    try:
        arrays = []
        for one, type in zip(given, types, strict=True):
            one = load_array(os.fspath(one), type) if isinstance(one, str | os.PathLike) else one
            arrays.append(np.array(as_lanes(as_array(imported(one, type, function), type), type)))
        inputs = Inputs(arrays)
        return Case(inputs, executable.run(inputs, allowance.seconds()))
    except (ExecutionError, InvalidArgumentError, Fault) as error:
        reason = error.message if isinstance(error, Fault) else reason_of(error)
        raise CannotCompare(f"it does not run on the given inputs: {reason}") from None


def _distinct(cases: Sequence[Case]) -> list[Case]:
    def key(inputs: Inputs) -> tuple[Any, ...]:
        arrays = [*inputs.arguments, *inputs.globals.values()]
        return inputs.has_gaps, *((array.shape, hash(array.tobytes())) for array in arrays)

    return list({key(case.inputs): case for case in cases}.values())
