"""Running the second side on the inputs of the first, and finding what it does otherwise."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from memrefkit.comparing.data import Flavour, is_float, nudged
from memrefkit.comparing.differences import Changed, Difference, Place, Printed, output_at
from memrefkit.comparing.execution import Executable, Observation, Output
from memrefkit.comparing.probes import GARBAGE, Garbage
from memrefkit.comparing.signatures import Match, Placement, Slot
from memrefkit.comparing.symbols import Symbols
from memrefkit.comparing.tolerance import (
    Tolerance,
    beyond,
    differing_lines,
    look_exact,
    may_have_overflowed,
    unequal,
    widened,
)
from memrefkit.comparing.traits import LARGEST_TILE, largest_integer
from memrefkit.comparing.trials import STEPS, Allowance, Case, reason_of
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter import ExecutionError, UnsupportedError

#: How often both sides are run on nudged inputs, and by how much more than that they may differ.
_NUDGES, _NOISE_FACTOR = 4, 8
#: Each stage gets so many inputs, however long they take.
_ESSENTIAL_CASES = 2
_OTHER_VSCALES = 2, 4
_FEWEST_ENDLESS_TRIPS = 2**16


class Reference(NamedTuple):
    """A function at the first stage at which it could be run."""

    executable: Executable
    #: The same, but for the values of poison.
    twin: Executable
    tolerance: Tolerance
    #: The most elements that one of its types has.
    volume: int
    symbols: Symbols


class Verdict(NamedTuple):
    #: The cases before the first difference, but for those that were left out.
    agreed: list[Case]
    difference: Difference | None
    #: Why any was.
    left_out: str = ""


class Sides:
    def __init__(
        self,
        reference: Reference,
        second: Executable,
        symbols: Symbols,
        allowance: Allowance,
    ) -> None:
        self._reference, self._first, self._second = reference, reference.executable, second
        self._tolerance, self._allowance = reference.tolerance, allowance
        self._symbols, self._garbage = symbols, Garbage()
        self._left_by_first = _left_alone(self._first, reference.symbols, second)
        self._left_by_second = _left_alone(second, symbols, self._first)

    def test(self, match: Match, cases: Sequence[Case]) -> Verdict:
        verdict = self._test(match, cases)
        if not verdict.difference and (self._first.is_scalable or self._second.is_scalable):
            found = (self._at_vscale(one, match, verdict.agreed) for one in _OTHER_VSCALES)
            return verdict._replace(difference=next(filter(None, found), None))
        return verdict

    def _test(self, match: Match, cases: Sequence[Case]) -> Verdict:
        agreed: list[Case] = []
        left_out, steps, budget = "", STEPS, self._second.budget
        for case in cases:
            if len(agreed) >= _ESSENTIAL_CASES and (steps <= 0 or self._allowance.is_late):
                return Verdict(agreed, None, left_out or "they would take too long")
            try:
                most = max(steps, STEPS // 2) if agreed and steps > 0 else self._most_steps(case)
                if difference := self._difference(case, match, most):
                    return Verdict(agreed, difference, left_out)
                agreed.append(case)
            except (ExecutionError, InvalidArgumentError) as error:
                left_out = left_out or reason_of(error)
                if not self._allowance.seconds() or budget.steps > self._most_steps(case):
                    break
            steps -= budget.steps
        return Verdict(agreed, None, left_out)

    def _at_vscale(self, vscale: int, match: Match, cases: Sequence[Case]) -> Difference | None:
        reference, second = self._reference, self._second
        try:
            second = second.with_vscale(vscale)
            if self._first.is_scalable:
                first, twin = self._first.with_vscale(vscale), reference.twin.with_vscale(vscale)
                reference = reference._replace(executable=first, twin=twin)
                cases = list(self._run_again(first, cases))
        except UnsupportedError:  # its vectors have become too long
            return None
        sides = Sides(reference, second, self._symbols, self._allowance)
        return sides._test(match, cases).difference

    def _run_again(self, first: Executable, cases: Sequence[Case]) -> Iterator[Case]:
        for case in cases:
            with suppress(ExecutionError, InvalidArgumentError):
                yield case._replace(expected=first.run(case.inputs, self._allowance.seconds()))

    def _difference(self, case: Case, match: Match, steps: int) -> Difference | None:
        """Raises `ExecutionError` at a limit, and `InvalidArgumentError` if the input is unfit."""
        what = self._judged(self._second, case, match, steps)
        if what is None or (_is_of_unwritten_memory(what) and self._takes_garbage(case, match)):
            return None
        if case.inputs.has_gaps:  # `memref run` can repeat only an input without them
            packed = case._replace(inputs=case.inputs._replace(has_gaps=False))
            for simpler in self._run_again(self._first, [packed]):
                with suppress(ExecutionError, InvalidArgumentError):
                    if found := self._difference(simpler, match, steps):
                        return found
        return Difference(case, self._second, match.inputs_for(case.inputs, case.expected), what)

    def _takes_garbage(self, case: Case, match: Match) -> bool:
        """To load what was never written, as from the padding of a tile, does no harm by itself."""
        for self._garbage.byte in GARBAGE:
            if self._judged(self._lenient, case, match, self._most_steps(case)):
                return False
        return True

    @cached_property
    def _lenient(self) -> Executable:
        return self._second.with_probe(self._garbage)

    def _volume(self, case: Case) -> int:
        arrays = *case.inputs.arguments, *(output.values for output in case.expected.results)
        return max([self._reference.volume, *(array.size for array in arrays)])

    def _most_steps(self, case: Case) -> int:
        """Far more than any lowering of the first side can take, so that a hang ends early."""
        return max(3_000_000, 100 * (case.expected.steps + 10) * self._volume(case) ** 2)

    def _most_trips(self, case: Case) -> int:
        """More than one loop takes that does all the work, or counts up to any number it has."""
        scalars = [one for one in case.inputs.arguments if not (one.ndim or is_float(one))]
        largest = max([self._largest_integer, *(abs(int(one)) for one in scalars)])
        work = case.expected.steps + case.expected.points + self._volume(case) + largest
        padded_tile = min(self._largest_integer, LARGEST_TILE) ** 3
        return _FEWEST_ENDLESS_TRIPS + 16 * work + padded_tile

    @cached_property
    def _largest_integer(self) -> int:
        return largest_integer(self._symbols.reached(self._second.function))

    def _judged(
        self, second: Executable, case: Case, match: Match, steps: int
    ) -> Changed | Printed | Diagnostic | None:
        inputs = match.inputs_for(case.inputs, case.expected)
        try:
            actual = second.run(inputs, self._allowance.seconds(), steps, self._most_trips(case))
        except ExecutionError as error:
            if error.diagnostic.rule == "limit":
                raise
            return error.diagnostic
        case = case._replace(expected=_with_globals(case.expected, self._left_by_first))
        actual = _with_globals(actual, self._left_by_second)
        reruns = _Reruns(self._reference, second, case, match, self._allowance)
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
        signature = self._first.function.signature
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


def _left_alone(side: Executable, symbols: Symbols, other: Executable) -> dict[str, Output]:
    """The globals that only the other side uses, as they are in this side's module."""
    names = [name for name in other.variables if name not in side.variables]
    return {name: one for name in names if (one := side.untouched(symbols.named(name)))}


def _with_globals(observation: Observation, more: dict[str, Output]) -> Observation:
    return observation._replace(globals={**observation.globals, **more})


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
        return self._twin.run(self._case.inputs, self._allowance.seconds())

    @cached_property
    def _nudged(self) -> list[tuple[Observation, Observation]]:
        inputs, expected, _ = self._case
        pairs: list[tuple[Observation, Observation]] = []
        for salt in range(_NUDGES if any(map(is_float, inputs.arguments)) else 0):
            near = inputs._replace(
                arguments=[nudged(one, self._precision, salt) for one in inputs.arguments]
            )
            if pairs and self._allowance.is_late:
                break
            with suppress(ExecutionError, InvalidArgumentError):
                old = self._first.run(near, self._allowance.seconds())
                adapted = self._match.inputs_for(near, expected)
                pairs.append((old, self._second.run(adapted, self._allowance.seconds())))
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
