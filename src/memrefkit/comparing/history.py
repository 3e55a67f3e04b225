"""One function on its way through the stages, until one of them changes what it does."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from memrefkit import limits
from memrefkit.comparing import Settings
from memrefkit.comparing.cases import CaseMaker, given_case
from memrefkit.comparing.differences import Difference
from memrefkit.comparing.execution import Executable
from memrefkit.comparing.findings import described
from memrefkit.comparing.judging import Reference
from memrefkit.comparing.outcome import Outcome, Skipped, some_of
from memrefkit.comparing.probes import OtherUndefined, StopAtPoison
from memrefkit.comparing.saving import Saver, Side
from memrefkit.comparing.sides import Sides
from memrefkit.comparing.signatures import matches
from memrefkit.comparing.stages import Stage
from memrefkit.comparing.tolerance import Tolerance
from memrefkit.comparing.traits import Traits, traits_of
from memrefkit.comparing.trials import Allowance, CannotCompare, Case, Trials
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.ir.verification.verifier import verify
from memrefkit.runtime.interpreter import ExecutionError, UnsupportedError
from memrefkit.runtime.interpreter.compiler import Probe
from memrefkit.runtime.interpreter.program import Options

#: After so many stages that fault on every input, the later ones are not tried.
_MOST_SEARCHES = 3
#: To find the op that wrote an element may take this long, even if the time is used up.
_SECONDS_TO_EXPLAIN = 5.0


@dataclass
class Shared:
    """Among the functions of one pipeline."""

    settings: Settings
    outcome: Outcome
    saver: Saver
    largest_tile: int
    #: Of the inputs and outputs that are kept for the later stages.
    kept_bytes: int = 0


class History:
    def __init__(self, name: str, shared: Shared) -> None:
        self.name, self._shared, self._settings = name, shared, shared.settings
        self._reference: Reference | None = None
        self._first: Side
        #: Those on which all compared stages have agreed, so that a difference is the last one's.
        self._cases: list[Case] = []
        #: Of the latest version, and why that was not compared.
        self._fingerprint: int | None = None
        self._problem: str | None = None
        #: The last stage that had the right results, and those since then that were skipped.
        self._agreed, self.skipped = "", list[str]()
        self._is_compared = self.has_changed = False
        self._searches = 0

    def visit(self, stage: Stage, allowance: Allowance, is_last: bool) -> bool:
        """Whether it could be run at this stage."""
        function = next(iter(stage.symbols.named(self.name)), None)
        fingerprint = stage.symbols.fingerprint(function) if function else None
        if fingerprint is None or fingerprint != self._fingerprint:
            self._fingerprint = fingerprint
            self._problem = self._problem_in_running(stage, function, allowance, is_last)
        elif self._problem is None:
            self._is_compared = True
        if self._problem is not None:
            self.skipped.append(stage.name)
            self._skip(stage, self._problem)
            return False
        self._agreed, self.skipped = stage.name, []
        return self.has_changed or self._reference is not None

    def close(self) -> None:
        if self._is_compared and not self.has_changed:
            inputs, name = self._shared.outcome.inputs, self.name
            while name in inputs:  # another case of a lit test
                name += "'"
            inputs[name] = len(self._cases)

    def _skip(self, stage: Stage, reason: str) -> None:
        self._shared.outcome.skipped.append(Skipped(stage.name, self.name, reason))

    def _problem_in_running(
        self, stage: Stage, op: Operation | None, allowance: Allowance, is_last: bool
    ) -> str | None:
        if not allowance.seconds():
            return "the time is used up"
        try:
            function = _runnable(stage, op)
            if self._reference is not None:
                self._compare(stage, self._reference, function, allowance)
            elif not is_last:
                self._begin(stage, function, allowance)
        except CannotCompare as error:
            return str(error)
        except (UnsupportedError, ExecutionError) as error:
            return error.diagnostic.message
        except MemoryError:
            return "out of memory"
        except (TypeError, ValueError, LookupError, AttributeError, RecursionError) as error:
            if self._settings.externals:  # it may well be the caller's own
                raise
            # As for a file of `memref check`: our bug must not cost the other functions' results.
            return f"internal error, please report it: {error!r}"[:300]
        return None

    def _begin(self, stage: Stage, function: FunctionLike, allowance: Allowance) -> None:
        settings, reached = self._settings, stage.symbols.reached(function)
        executable, traits = self._executable(stage, function, StopAtPoison()), traits_of(reached)
        self._cases = self._first_cases(executable, traits, allowance)
        self._shared.kept_bytes += sum(case.size for case in self._cases)
        has_undefined = any(OtherUndefined.bears_on(op) for one in reached for op in one.walk())
        twin = executable.with_probe(OtherUndefined()) if has_undefined else executable
        tolerance = Tolerance(traits.precision, settings.rtol, settings.atol)
        self._reference = Reference(executable, twin, tolerance, traits.volume, stage.symbols)
        self._first = self._shared.saver.side(stage, function)

    def _executable(
        self, stage: Stage, function: FunctionLike, probe: Probe | None = None
    ) -> Executable:
        externals, tables = self._settings.externals, stage.symbols.tables
        return Executable(function, Options(externals=externals, probe=probe, symbols=tables))

    def _first_cases(
        self, executable: Executable, traits: Traits, allowance: Allowance
    ) -> list[Case]:
        settings = self._settings
        if settings.inputs is not None:
            return [given_case(executable, settings.inputs, allowance)]
        if self._shared.kept_bytes > limits.COMPARE_KEPT_BYTES:
            raise CannotCompare("the other functions have used up the memory; name it as an entry")
        if self._searches == _MOST_SEARCHES:
            raise CannotCompare("the earlier stages ran on none of the inputs tried")
        self._searches += 1
        trials = Trials(executable, traits, settings.seed, allowance)
        return CaseMaker(trials, traits, self._shared.largest_tile, settings.seed).cases()

    def _compare(
        self, stage: Stage, reference: Reference, function: FunctionLike, allowance: Allowance
    ) -> None:
        """It has changed only if it differs in each way in which the signatures can be matched."""
        first, second = reference.executable, self._executable(stage, function)
        if not (ways := matches(first.function, function)):
            old, new = first.function.signature, function.signature
            raise CannotCompare(f"its signature {new} cannot be matched to {old}")
        if unknown := second.declared.keys() - first.declared.keys():
            raise CannotCompare(f"@{min(unknown)} is defined elsewhere")
        sides = Sides(reference, second, stage.symbols, allowance)
        found: list[tuple[int, Difference]] = []
        for match in ways:
            agreed, difference, left_out = sides.test(match, self._cases)
            if difference:
                found.append((len(agreed), difference))
            elif agreed:
                if left_out:
                    self._skip(stage, f"{len(self._cases) - len(agreed)} of the inputs: {left_out}")
                self._cases, self._is_compared = agreed, True
                return
            elif not found:
                raise CannotCompare(left_out)
        _, nearest = max(found, key=lambda one: (one[0], -one[1].extent))
        self._report(stage, nearest)

    def _report(self, stage: Stage, difference: Difference) -> None:
        finding = described(difference, _SECONDS_TO_EXPLAIN)
        if stage.is_dump:
            previous = [self._agreed, *self.skipped][-1]
            # In a log of dumps before each pass, this one shows what the pass before has done.
            is_before = previous.startswith("Before ") and not stage.name.startswith("After ")
            finding.after_pass = (
                f"After {previous.removeprefix('Before ')}" if is_before else stage.name
            )
        finding.explanation += self._other_stages()
        saver = self._shared.saver
        second = saver.side(stage, difference.second.function)
        finding.help += saver.save(difference, self._first, second)
        self.has_changed, self._cases, self._reference = True, [], None
        self._shared.outcome.findings.append(finding)

    def _other_stages(self) -> Iterator[str]:
        if self._shared.outcome.stages > 2:
            yield f"it was last right in {self._agreed}"
        if self.skipped:
            yield f"the change may also be in a stage that was skipped: {some_of(self.skipped)}"


def _runnable(stage: Stage, function: Operation | None) -> FunctionLike:
    if function is None:
        raise CannotCompare("there is no such function")
    if not isinstance(function, FunctionLike):
        raise CannotCompare(f"cannot run '{function.name}'")
    for op in stage.symbols.reached(function):
        if errors := verify(op, stage.symbols.tables).diagnostics:
            raise CannotCompare(str(errors[0]))
    if function.is_declaration:
        raise CannotCompare("it has no body")
    return function
