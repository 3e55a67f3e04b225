"""Running the first side on made-up inputs, within a budget."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from memrefkit import limits
from memrefkit.comparing.data import Flavour, can_fill, filled, spanning, wrapped
from memrefkit.comparing.execution import Executable, Inputs, Observation
from memrefkit.comparing.search import Failure, Point, Variable
from memrefkit.comparing.traits import Traits
from memrefkit.comparing.vector_elements import element_of, lane_dims
from memrefkit.ir.builtin.types import I1, IndexType, IntegerType
from memrefkit.ir.core import Value
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter import ExecutionError
from memrefkit.runtime.interpreter.values.cells import MOST_DIMS
from memrefkit.runtime.interpreter.values.quota import count_without_zeros

#: What the optional runs of one function may cost together, in steps and in elements of input.
STEPS, _ELEMENTS = 1_000_000, 2**23
#: A size that we choose makes no argument larger than this, unless the function demands it.
_MOST_CHOSEN_ELEMENTS = 40_000
#: The time for the optional runs of one function at one stage.
_OPTIONAL_SECONDS = 3.0
_TOO_COSTLY = Failure((), "")


class CannotCompare(Exception):
    """With the reason."""


class Allowance(NamedTuple):
    """Times of the monotonic clock: when optional runs end, and when any does."""

    soft: float
    hard: float

    @classmethod
    def until(cls, deadline: float, pending: int) -> Allowance:
        """For the next of some `pending` jobs. One that hangs must leave time for the others."""
        now = time.monotonic()
        share = (deadline - now) / min(pending, 2)
        return cls(now + min(_OPTIONAL_SECONDS, share / 2), now + share)

    def seconds(self) -> float:
        return max(self.hard - time.monotonic(), 0)

    @property
    def is_late(self) -> bool:
        return time.monotonic() >= self.soft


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


class Trials:
    def __init__(
        self, executable: Executable, traits: Traits, seed: int, allowance: Allowance
    ) -> None:
        self._executable, self._traits = executable, traits
        self._seed, self._allowance = seed % 2**64, allowance
        arguments = executable.function.arguments
        self._shapes = [(*_shape_of(value), *lane_dims(value.type)) for value in arguments]
        self.elements = argument_elements(executable.function)
        self._declared: dict[str, tuple[Any, Type]] = {
            name: (type.shape, _plain_element(type, f"@{name}"))
            for name, type in executable.declared.items()
        }
        _check_shapes([*self._shapes, *(shape for shape, _ in self._declared.values())])
        self.sizes = [
            Variable(at, dim)
            for at, shape in enumerate(self._shapes)
            for dim, size in enumerate(shape)
            if not isinstance(size, int)
        ]
        #: The integer arguments that are kept within a range, as indices and bounds must be.
        self.ranged = {
            at: type
            for at, type in enumerate(self.elements)
            if isinstance(type, IntegerType | IndexType) and type != I1
        }
        #: That of the data with which points are tried.
        self.flavour = Flavour.SMALL
        #: The first run that did not fault, after which all are optional; and the first fault.
        self.first: Case | None = None
        self.fault = ""
        self._tried: dict[tuple[object, ...], Failure | None] = {}
        self._steps = self._made = 0

    @property
    def is_spent(self) -> bool:
        if self.first is None:
            return not self._allowance.seconds()
        return self._allowance.is_late or self._steps > STEPS or self._made > _ELEMENTS

    def renew_budget(self) -> None:
        self._steps = self._made = 0

    def point(self, sizes: Sequence[int], index: int) -> Point:
        """With all the integers at the `index`."""
        point = dict(zip(self.sizes, sizes, strict=True))
        for at in self.ranged:
            point[Variable(at)] = index
            if any(size != 1 for size in self._shapes[at]):
                point[Variable(at, is_lower_end=True)] = min(index, 1)
        return point

    def shapes(self, point: Point) -> list[tuple[int, ...]]:
        return [
            tuple(point.get(Variable(at, dim), size) for dim, size in enumerate(shape))
            for at, shape in enumerate(self._shapes)
        ]

    def inputs(self, point: Point, flavour: Flavour, number: int = 0) -> Inputs:
        rng = np.random.default_rng([self._seed, number])
        arguments: list[Array] = []
        for at, (shape, element) in enumerate(zip(self.shapes(point), self.elements, strict=True)):
            if at not in self.ranged:
                arguments.append(filled(shape, element, flavour, self._traits, rng))
            elif (lower := point.get(Variable(at, is_lower_end=True))) is None:
                arguments.append(wrapped(np.full(shape, point[Variable(at)]), element))
            else:
                arguments.append(spanning(shape, element, (lower, point[Variable(at)]), rng))
        declared = {
            name: filled(shape, element, flavour, self._traits, rng)
            for name, (shape, element) in self._declared.items()
        }
        return Inputs(arguments, declared)

    def run(self, inputs: Inputs, flavour: Flavour | None = None) -> Case | Failure:
        executable = self._executable
        steps = self.first and max(8 * self.first.expected.steps, STEPS // 8)
        self._made += sum(array.size for array in inputs.arguments)
        try:
            observation = executable.run(inputs, self._allowance.seconds(), steps)
        except (ExecutionError, InvalidArgumentError) as error:
            self.fault, fault = self.fault or reason_of(error), error.diagnostic
            progress = fault.offset, min(executable.budget.steps, 50)
            return _TOO_COSTLY if fault.rule == "limit" else Failure(progress, fault.message)
        finally:
            self._steps += executable.budget.steps
        return Case(inputs, observation.to_keep(inputs), flavour or self.flavour)

    def attempt(self, point: Point) -> Failure | None:
        key = self.flavour, *point.values()
        if key not in self._tried:
            if self.is_spent or not self._is_modest(point):
                return _TOO_COSTLY
            outcome = self.run(self.inputs(point, self.flavour))
            self._tried[key] = outcome if isinstance(outcome, Failure) else None
            if isinstance(outcome, Case):
                self.first = self.first or outcome
        return self._tried[key]

    def _is_modest(self, point: Point) -> bool:
        if any(value < one.is_size for one, value in point.items()):
            return False
        if self.first is None:
            least = [*map(_least_count, self._shapes), 2 * _MOST_CHOSEN_ELEMENTS]
        else:
            least = [count_without_zeros(array.shape) for array in self.first.inputs.arguments]
        most = max(_MOST_CHOSEN_ELEMENTS, 8 * max(least, default=0))
        counts = list(map(count_without_zeros, self.shapes(point)))
        return max(counts, default=0) <= most and sum(counts) <= limits.COMPARE_ELEMENTS


def _shape_of(argument: Value) -> Sequence[Any]:
    """An unranked one gets the shape that it is first cast to."""
    type: Any = argument.type
    if hasattr(type, "shape") or element_of(type) is type:
        return getattr(type, "shape", ())
    results: list[Any] = [result.type for user in argument.users for result in user.results]
    return next((one.shape for one in results if hasattr(one, "shape")), (None, None))


def _least_count(shape: Sequence[Any]) -> int:
    return count_without_zeros(size for size in shape if isinstance(size, int))


def _check_shapes(shapes: Sequence[Sequence[Any]]) -> None:
    """Of the inputs that are to be made up."""
    if (rank := max(map(len, shapes), default=0)) > MOST_DIMS:
        raise CannotCompare(limits.exceeded(f"the rank of an input, {rank},", MOST_DIMS))
    if (count := sum(map(_least_count, shapes))) > limits.COMPARE_ELEMENTS:
        zeros = " with each size of 0 taken for 1" * any(0 in shape for shape in shapes)
        what = f"the number of elements in its inputs, {count}{zeros},"
        raise CannotCompare(limits.exceeded(what, limits.COMPARE_ELEMENTS))


def argument_elements(function: FunctionLike) -> list[Type]:
    """The type of the numbers in each argument. Raises `CannotCompare` if some value has none."""
    inputs, results = function.signature.inputs, function.signature.results
    elements = [_plain_element(type, f"argument {at + 1}") for at, type in enumerate(inputs)]
    for type in results:
        _plain_element(type, "a result")
    return elements


def _plain_element(type: Type, what: str) -> Type:
    element = element_of(element_of(type)) if lane_dims(type) else element_of(type)
    if not can_fill(element):
        raise CannotCompare(f"{what} is a '{type}', which is not made of plain numbers")
    return element
