"""Running the second side on the inputs of the first, within limits that the first suggests."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from memrefkit.comparing.differences import Changed, Difference, Printed
from memrefkit.comparing.execution import Executable, Observation, Output
from memrefkit.comparing.judging import Judge, Reference
from memrefkit.comparing.probes import GARBAGE, Garbage
from memrefkit.comparing.signatures import Match
from memrefkit.comparing.symbols import Symbols
from memrefkit.comparing.traits import LARGEST_TILE, largest_integer
from memrefkit.comparing.trials import STEPS, Allowance, Case, reason_of
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.runtime.dtypes import is_float
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter import ExecutionError, UnsupportedError

#: Each stage gets so many inputs, however long they take.
_ESSENTIAL_CASES = 2
_OTHER_VSCALES = 2, 4
_FEWEST_ENDLESS_TRIPS = 2**16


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
        self._symbols, self._allowance, self._garbage = symbols, allowance, Garbage()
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
        judge = Judge(self._reference, second, case, match, self._allowance)
        return judge.difference(_with_globals(actual, self._left_by_second))


def _left_alone(side: Executable, symbols: Symbols, other: Executable) -> dict[str, Output]:
    """The globals that only the other side uses, as they are in this side's module."""
    names = [name for name in other.variables if name not in side.variables]
    return {name: one for name in names if (one := side.untouched(symbols.named(name)))}


def _with_globals(observation: Observation, more: dict[str, Output]) -> Observation:
    return observation._replace(globals={**observation.globals, **more})


def _is_of_unwritten_memory(what: Changed | Printed | Diagnostic) -> bool:
    if isinstance(what, Changed):
        return what.actual is not None and what.actual.unwritten is not None
    return isinstance(what, Diagnostic) and what.rule == "uninitialized-read"
