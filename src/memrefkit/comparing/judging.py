"""Whether two runs on one input differ by more than rounding or undefined values."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from memrefkit.comparing.data import Flavour
from memrefkit.comparing.differences import Changed, Place, Printed, output_at
from memrefkit.comparing.execution import Executable, Observation, Output
from memrefkit.comparing.signatures import Match, Placement, Slot
from memrefkit.comparing.symbols import Symbols
from memrefkit.comparing.tolerance import (
    Tolerance,
    beyond,
    differing_lines,
    look_exact,
    may_have_overflowed,
    nudged,
    unequal,
    widened,
)
from memrefkit.comparing.trials import Allowance, Case
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.runtime.dtypes import Array, is_float
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter import ExecutionError

#: How often both sides are run on nudged inputs, and by how much more than that they may differ.
_NUDGES, _NOISE_FACTOR = 4, 8


class Reference(NamedTuple):
    """A function at the first stage at which it could be run."""

    executable: Executable
    #: The same, but for the values of poison and of addresses.
    twin: Executable
    tolerance: Tolerance
    #: The most elements that one of its types has.
    volume: int
    symbols: Symbols


def _are_of_a_kind(old: Output, new: Output) -> bool:
    """A global that has got another type is no longer the same one."""
    return (old.values.shape, old.values.dtype) == (new.values.shape, new.values.dtype)


class Judge:
    """Of the two runs on one input. If they seem to differ, it makes more."""

    def __init__(
        self, first: Reference, second: Executable, case: Case, match: Match, allowance: Allowance
    ) -> None:
        self._first, self._twin, self._second = first.executable, first.twin, second
        self._case, self._match = case, match
        self._tolerance, self._allowance = first.tolerance, allowance

    def difference(self, actual: Observation) -> Changed | Printed | None:
        expected = self._case.expected
        for place in self._places(expected, actual):
            if changed := self._changed(place, actual):
                return changed
        if expected.text != actual.text and differing_lines(
            expected.text, actual.text, self._tolerance
        ):
            again = differing_lines(expected.text, self._again.text, Tolerance(None))
            unstable = {at for at, _, _ in again}
            if lines := differing_lines(expected.text, actual.text, self._tolerance, unstable):
                return Printed(lines)
        return None

    def _places(self, old: Observation, new: Observation) -> Iterator[Place]:
        signature, match = self._first.function.signature, self._match
        for at, (type, slot) in enumerate(zip(signature.results, match.results, strict=True)):
            name = f"result {at + 1}" if len(match.results) > 1 else "the result"
            yield Place(name, Slot(True, at, Placement(type)), slot)
        for at, (type, same) in enumerate(zip(signature.inputs, match.arguments, strict=True)):
            if same and isinstance(type, BaseMemRefType):  # a tensor's buffer may be overwritten
                yield Place(f"argument {at + 1}", Slot(False, at, Placement(type)), same)
        for name in old.globals:
            if name in new.globals and _are_of_a_kind(old.globals[name], new.globals[name]):
                yield Place(f"the global @{name}", name, name)

    def _changed(self, place: Place, actual: Observation) -> Changed | None:
        old, new = place.outputs(self._case.expected, actual)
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
            wrong &= self._is_no_rounding(place, old.values, values, wrong)
        if new.unwritten is not None:
            wrong |= place.as_old(new.unwritten, shape) & is_defined
        return Changed(place, old, new, np.asarray(wrong)) if wrong.any() else None

    def _is_no_rounding(self, place: Place, old: Array, new: Array, wrong: Array) -> Array:
        case, tolerance, precision = self._case, self._tolerance, self._tolerance.precision
        has_exact_inputs = case.flavour not in (None, Flavour.FULL)
        is_exact, allowed = has_exact_inputs or not precision, np.zeros(())
        if is_float(old) and precision:
            if case.flavour and any(map(is_float, case.inputs.arguments)):
                wrong = wrong & ~may_have_overflowed(old, new)
            is_exact = has_exact_inputs and look_exact(old, new, precision)
            if not (is_exact and tolerance.is_default):
                wrong = wrong & beyond(old, new, allowed := tolerance.allowed(widened(old)))
        if wrong.any():  # an address or poison is not the same twice
            again = output_at(place.old, self._again)
            if again and again.values.shape == old.shape:
                wrong = wrong & ~unequal(old, again.values)
        if wrong.any() and tolerance.is_default and not is_exact:
            noise = self._noise(place, old, new)
            wrong = wrong & (
                beyond(old, new, allowed + _NOISE_FACTOR * noise) if is_float(old) else noise == 0
            )
        return wrong

    @cached_property
    def _again(self) -> Observation:
        return self._twin.run(self._case.inputs, self._allowance.seconds())

    @cached_property
    def _nudged(self) -> list[tuple[Observation, Observation]]:
        (inputs, expected, _), precision = self._case, self._tolerance.precision or 0
        pairs: list[tuple[Observation, Observation]] = []
        for salt in range(_NUDGES if any(map(is_float, inputs.arguments)) else 0):
            near = inputs._replace(
                arguments=[nudged(one, precision, salt) for one in inputs.arguments]
            )
            if pairs and self._allowance.is_late:
                break
            with suppress(ExecutionError, InvalidArgumentError):
                old = self._first.run(near, self._allowance.seconds())
                adapted = self._match.inputs_for(near, expected)
                pairs.append((old, self._second.run(adapted, self._allowance.seconds())))
        return pairs

    def _noise(self, place: Place, old: Array, new: Array) -> Array:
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
