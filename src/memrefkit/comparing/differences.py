"""Running the second side on one input of the first, and finding what it does otherwise."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from memrefkit.comparing.data import Flavour, is_float, nudged
from memrefkit.comparing.execution import Executable, Inputs, Observation, Output
from memrefkit.comparing.probes import GARBAGE, Garbage
from memrefkit.comparing.signatures import Match, Placement, Slot
from memrefkit.comparing.tolerance import (
    Tolerance,
    beyond,
    differing_lines,
    look_exact,
    may_have_overflowed,
    unequal,
    widened,
)
from memrefkit.comparing.trials import Allowance, Case
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter import ExecutionError

#: How often both sides are run on nudged inputs, and by how much more than that they may differ.
_NUDGES, _NOISE_FACTOR = 4, 8


class Place(NamedTuple):
    """Something that a caller can see of a run."""

    name: str
    #: The slot in each side's function, or the name of a global.
    old: Slot | str
    new: Slot | str

    def outputs(self, old: Observation, new: Observation) -> tuple[Output | None, Output | None]:
        return output_at(self.old, old), output_at(self.new, new)

    def as_old(self, array: Array, shape: tuple[int, ...]) -> Array:
        return array if isinstance(self.new, str) else self.new.placement.to_old(array, shape)


def output_at(slot: Slot | str, observation: Observation) -> Output | None:
    return observation.globals[slot] if isinstance(slot, str) else slot.of(observation)


class Changed(NamedTuple):
    """Values that differ. With no `wrong` elements it is the sizes, or that it has been freed."""

    place: Place
    expected: Output
    actual: Output | None
    wrong: Array | None = None


class Printed(NamedTuple):
    lines: Sequence[tuple[int, str | None, str | None]]


class Difference(NamedTuple):
    case: Case
    match: Match
    #: As the second side was given them.
    inputs: Inputs
    what: Changed | Printed | Diagnostic

    @property
    def extent(self) -> float:
        wrong = self.what.wrong if isinstance(self.what, Changed) else None
        return np.inf if wrong is None else int(wrong.sum())


class Reference(NamedTuple):
    """A function at the first stage at which it could be run."""

    executable: Executable
    #: The same, but for the values of poison.
    twin: Executable
    tolerance: Tolerance
    #: The most elements that one of its types has.
    volume: int


class Sides:
    def __init__(self, reference: Reference, second: Executable, allowance: Allowance) -> None:
        self.reference, self.first, self.second = reference, reference.executable, second
        self._tolerance, self._allowance = reference.tolerance, allowance
        self._garbage = Garbage()

    def difference(
        self, case: Case, match: Match, steps: int | None, seconds: float
    ) -> Difference | None:
        """Raises `ExecutionError` at a limit, and `InvalidArgumentError` if the input is unfit."""
        inputs = match.inputs_for(case.inputs, case.expected)
        what = self._judged(self.second, case, match, steps, seconds)
        if what is not None and _is_of_unwritten_memory(what):
            # To load what was never written, as from the padding of a tile, does no harm by itself.
            for self._garbage.byte in GARBAGE:
                if self._judged(self._lenient, case, match, None, self._allowance.seconds(False)):
                    break
            else:
                return None
        if what is None:
            return None
        if inputs.has_gaps:  # `memref run` can repeat only an input without them
            packed = case.inputs._replace(has_gaps=False)
            with suppress(ExecutionError, InvalidArgumentError):
                simpler = Case(packed, self.first.run(packed, None, seconds), case.flavour)
                if found := self.difference(simpler, match, steps, seconds):
                    return found
        return Difference(case, match, inputs, what)

    def most_steps(self, case: Case) -> int:
        """Far more than any lowering of the first side can take, so that a hang ends early."""
        arrays = *case.inputs.arguments, *(output.values for output in case.expected.results)
        volume = max([self.reference.volume, *(array.size for array in arrays)])
        return max(3_000_000, 100 * (case.expected.steps + 10) * volume**2)

    @cached_property
    def _lenient(self) -> Executable:
        return Executable(self.second.function, self.second.externals, self._garbage)

    def _judged(
        self, second: Executable, case: Case, match: Match, steps: int | None, seconds: float
    ) -> Changed | Printed | Diagnostic | None:
        try:
            actual = second.run(match.inputs_for(case.inputs, case.expected), steps, seconds)
        except ExecutionError as error:
            if error.diagnostic.rule == "limit":
                raise
            return error.diagnostic
        reruns = _Reruns(self.reference, second, case, match, self._allowance)
        for place in self._places(match, case.expected, actual):
            if changed := self._changed(place, case, actual, reruns):
                return changed
        if case.expected.text != actual.text and (
            differing_lines(case.expected.text, actual.text, self._tolerance)
        ):
            again = differing_lines(case.expected.text, reruns.again.text, Tolerance(None))
            unstable = {at for at, _, _ in again}
            if lines := differing_lines(case.expected.text, actual.text, self._tolerance, unstable):
                return Printed(lines)
        return None

    def _places(self, match: Match, old: Observation, new: Observation) -> Iterator[Place]:
        signature = self.first.function.signature
        for at, (type, slot) in enumerate(zip(signature.results, match.results, strict=True)):
            name = f"result {at + 1}" if len(match.results) > 1 else "the result"
            yield Place(name, Slot(True, at, Placement(type)), slot)
        for at, (type, same) in enumerate(zip(signature.inputs, match.arguments, strict=True)):
            if same and isinstance(type, BaseMemRefType):  # a tensor's buffer may be overwritten
                yield Place(f"argument {at + 1}", Slot(False, at, Placement(type)), same)
        for name in old.globals:
            if name in new.globals and _are_of_a_kind(old.globals[name], new.globals[name]):
                yield Place(f"the global @{name}", name, name)

    def _changed(
        self, place: Place, case: Case, actual: Observation, reruns: _Reruns
    ) -> Changed | None:
        old, new = place.outputs(case.expected, actual)
        if old is None:
            return None
        if new is None:
            return Changed(place, old, None)
        shape = old.values.shape
        values = place.as_old(new.values, shape)
        if values.shape != shape:
            return Changed(place, old, new)
        wrong = unequal(old.values, values)
        is_defined = np.bool_(True) if old.unwritten is None else ~old.unwritten
        if (wrong := wrong & is_defined).any():
            wrong &= self._is_no_rounding(place, case, old.values, values, wrong, reruns)
        if new.unwritten is not None:
            wrong |= place.as_old(new.unwritten, shape) & is_defined
        return Changed(place, old, new, np.asarray(wrong)) if wrong.any() else None

    def _is_no_rounding(
        self, place: Place, case: Case, old: Array, new: Array, wrong: Array, reruns: _Reruns
    ) -> Array:
        tolerance, precision = self._tolerance, self._tolerance.precision
        has_exact_inputs = case.flavour not in (None, Flavour.FULL)
        is_exact, allowed = has_exact_inputs or not precision, np.zeros(())
        if is_float(old) and precision:
            if case.flavour and any(map(is_float, case.inputs.arguments)):
                wrong = wrong & ~may_have_overflowed(old, new)
            is_exact = has_exact_inputs and look_exact(old, new, precision)
            if not (is_exact and tolerance.is_default):
                wrong = wrong & beyond(old, new, allowed := tolerance.allowed(widened(old)))
        if wrong.any():  # an address or poison is not the same twice
            again = output_at(place.old, reruns.again)
            if again and again.values.shape == old.shape:
                wrong = wrong & ~unequal(old, again.values)
        if wrong.any() and tolerance.is_default and not is_exact:
            noise = reruns.noise(place, old, new)
            wrong = wrong & (
                beyond(old, new, allowed + _NOISE_FACTOR * noise) if is_float(old) else noise == 0
            )
        return wrong


def _are_of_a_kind(old: Output, new: Output) -> bool:
    """A global that has got another type is no longer the same one."""
    return (old.values.shape, old.values.dtype) == (new.values.shape, new.values.dtype)


def _is_of_unwritten_memory(what: Changed | Printed | Diagnostic) -> bool:
    if isinstance(what, Changed):
        return what.actual is not None and what.actual.unwritten is not None
    return isinstance(what, Diagnostic) and what.rule == "uninitialized-read"


class _Reruns:
    """More runs on one input, which are made only if the sides seem to differ."""

    def __init__(
        self, first: Reference, second: Executable, case: Case, match: Match, allowance: Allowance
    ) -> None:
        self._first, self._twin, self._second = first.executable, first.twin, second
        self._case, self._match = case, match
        self._precision, self._allowance = first.tolerance.precision or 0, allowance

    @cached_property
    def again(self) -> Observation:
        return self._twin.run(self._case.inputs, None, self._allowance.seconds(False))

    @cached_property
    def _nudged(self) -> list[tuple[Observation, Observation]]:
        inputs, expected, _ = self._case
        pairs: list[tuple[Observation, Observation]] = []
        for salt in range(_NUDGES if any(map(is_float, inputs.arguments)) else 0):
            near = inputs._replace(
                arguments=[nudged(one, self._precision, salt) for one in inputs.arguments]
            )
            if pairs and not self._allowance.seconds(True):
                break
            with suppress(ExecutionError, InvalidArgumentError):
                old = self._first.run(near, None, self._allowance.seconds(False))
                adapted = self._match.inputs_for(near, expected)
                pairs.append((old, self._second.run(adapted, None, self._allowance.seconds(False))))
        return pairs

    def noise(self, place: Place, old: Array, new: Array) -> Array:
        """How far each element moves, on either side, when the inputs move by a rounding error."""
        noise = np.zeros(old.shape)
        for observations in self._nudged:
            first, second = place.outputs(*observations)
            moved = first and first.values, second and place.as_old(second.values, old.shape)
            for base, other in zip((old, new), moved, strict=True):
                if other is not None and other.shape == old.shape:
                    with np.errstate(all="ignore"):
                        distance = np.nan_to_num(np.abs(widened(base) - widened(other)), nan=np.inf)
                    noise = np.maximum(noise, np.where(unequal(base, other), distance, 0))
        return noise
