"""Following each function through the stages, until one of them changes what it does."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from memrefkit.checking import add_locs
from memrefkit.comparing import Settings
from memrefkit.comparing.cases import CaseMaker
from memrefkit.comparing.differences import Difference, Reference, Sides
from memrefkit.comparing.execution import Executable, Inputs
from memrefkit.comparing.findings import described
from memrefkit.comparing.outcome import Outcome, Skipped
from memrefkit.comparing.probes import OtherPoison, Strict
from memrefkit.comparing.saving import Side, advice
from memrefkit.comparing.signatures import Match, matches
from memrefkit.comparing.stages import Pipeline, Stage, pipelines
from memrefkit.comparing.tolerance import Tolerance
from memrefkit.comparing.traits import largest_tile, traits_of
from memrefkit.comparing.trials import STEPS, Allowance, CannotCompare, Case, Trials, reason_of
from memrefkit.dialects.ub import PoisonOp
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.ir.source import Source
from memrefkit.report.wording import counted
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter import ExecutionError, UnsupportedError
from memrefkit.runtime.interpreter.host.arguments import imported
from memrefkit.runtime.interpreter.host.npy import load_array
from memrefkit.runtime.interpreter.host.results import as_array

#: Each stage gets these inputs, however long they take.
_ESSENTIAL_CASES = 2
#: After so many stages that fault on every input, the later ones are not tried.
_MOST_SEARCHES = 3
#: The time for the further inputs of one function at one stage.
_OPTIONAL_SECONDS = 3.0
#: The inputs and outputs of each function are kept for the later stages.
_MOST_KEPT_BYTES = 2**31


def compare_all(
    programs: Sequence[Source | Operation],
    settings: Settings,
    on_progress: Callable[[float, str], None] | None = None,
) -> Outcome:
    """`on_progress` is told what part of the work is done, and what is run next."""
    for name in "rtol", "atol", "timeout":
        if not (getattr(settings, name) or 0) >= 0:
            raise InvalidArgumentError(f"{name} must not be negative")
    outcome, deadline = Outcome(), time.monotonic() + settings.timeout
    all_pipelines = pipelines(programs)
    outcome.stages = sum(map(len, all_pipelines))
    comparison = _Comparison(settings, outcome, deadline, on_progress)
    for pipeline in all_pipelines:
        comparison.follow(pipeline)
    missing = [name for name in settings.entries if name.removeprefix("@") not in comparison.seen]
    if missing and comparison.is_readable:
        raise InvalidArgumentError(
            f"there is no function @{missing[0].removeprefix('@')} with a body"
        )
    if not (outcome.findings or outcome.inputs or outcome.skipped):
        reason = "no function with a body is in two stages"
        name = getattr(programs[0], "path", "the module")
        outcome.skipped.append(Skipped(name, None, reason))
    add_locs(outcome.findings)
    return outcome


class _History:
    """What is known of one function so far."""

    def __init__(self) -> None:
        self.reference: Reference | None = None
        self.side: Side
        #: Those on which all compared stages have agreed, so that a difference is the last one's.
        self.cases: list[Case] = []
        self.fingerprint: int | None = None
        #: Why the version with that fingerprint was not compared.
        self.problem: str | None = None
        #: The last stage that had the right results, and those since then that were skipped.
        self.agreed, self.skipped = "", list[str]()
        self.is_compared = self.has_changed = False
        self.searches = 0


class _Comparison:
    def __init__(
        self,
        settings: Settings,
        outcome: Outcome,
        deadline: float,
        on_progress: Callable[[float, str], None] | None,
    ) -> None:
        self._settings, self._outcome, self._deadline = settings, outcome, deadline
        self._on_progress, self._progress = on_progress, 0.0
        self._done = self._tile = self._kept_bytes = 0
        self._texts: dict[str, str] = {}
        self.seen: set[str] = set()
        self.is_readable = self._is_last = False

    def follow(self, pipeline: Pipeline) -> None:
        histories: dict[str, _History] = {}
        self._tile, self._kept_bytes = largest_tile(pipeline.sample()), 0
        for number, stage in enumerate(pipeline):
            if not number and stage.is_dump and stage.name.startswith("After "):
                self._outcome.starts_after = f"after {stage.name.removeprefix('After ')}"
            if time.monotonic() > self._deadline:
                left = len(pipeline) - number - 1
                name = stage.name + f" and the {counted(left, 'stage')} after it" * bool(left)
                self._outcome.skipped.append(Skipped(name, None, "the time is used up"))
                break
            self._is_last = number + 1 == len(pipeline)
            self._outcome.stages_compared += self._visit(stage, histories)
            self._done += 1
        for name, history in histories.items():
            self._close(name, history)

    def _close(self, name: str, history: _History) -> None:
        if history.is_compared and not history.has_changed:
            inputs = self._outcome.inputs
            while name in inputs:  # another case of a lit test
                name += "'"
            inputs[name] = len(history.cases)

    def _visit(self, stage: Stage, histories: dict[str, _History]) -> bool:
        """Whether some function of it could be run."""
        if stage.problem:
            self._outcome.skipped.append(Skipped(stage.name, None, stage.problem))
            for history in histories.values():
                history.skipped.append(stage.name)
            return False
        self.is_readable = True
        symbols, wanted = stage.symbols, [one.removeprefix("@") for one in self._settings.entries]
        for name in filter(symbols.is_known, wanted) if wanted else symbols.entries():
            histories.setdefault(name, _History())
            self.seen.add(name)
        self._texts.clear()
        names = [name for name, history in histories.items() if not history.has_changed]
        verdicts = []
        for at, name in enumerate(names):
            self._progress = (self._done + at / len(names)) / self._outcome.stages
            pending = (self._outcome.stages - self._done) * len(names) - at
            verdicts.append(self._visit_function(stage, name, histories[name], pending))
            if not symbols.named(name):  # a later function of that name is another one
                self._close(name, histories.pop(name))
        return True in verdicts or not histories or (bool(verdicts) and False not in verdicts)

    def _visit_function(
        self, stage: Stage, name: str, history: _History, pending: int
    ) -> bool | None:
        """Whether it could be run; None if the stage does not show it."""
        function = next(iter(stage.symbols.named(name)), None)
        if function and stage.shown:
            shown = {stage.shown, *stage.shown.ancestors()}
            if (
                shown.isdisjoint(stage.symbols.reached(function))
                and stage.shown not in function.ancestors()
            ):
                return None
        fingerprint = stage.symbols.fingerprint(function) if function else None
        if fingerprint is None or fingerprint != history.fingerprint:
            history.fingerprint, history.problem = fingerprint, None
            if self._on_progress:
                self._on_progress(self._progress, f"@{name} in {stage.name}")
            try:
                self._run(
                    stage, _runnable(stage, name, function), history, self._allowance(pending)
                )
            except CannotCompare as error:
                history.problem = str(error)
            except (UnsupportedError, ExecutionError) as error:
                history.problem = error.diagnostic.message
            except MemoryError:
                history.problem = "out of memory"
            except (TypeError, ValueError, LookupError, AttributeError, RecursionError) as error:
                if self._settings.externals:  # it may well be the caller's own
                    raise
                history.problem = f"internal error, please report it: {error!r}"[:300]
        elif history.problem is None:
            history.is_compared = True
        if history.problem is None:
            history.agreed, history.skipped = stage.name, []
        else:
            history.skipped.append(stage.name)
            self._outcome.skipped.append(Skipped(stage.name, name, history.problem))
        return history.problem is None and (history.has_changed or history.reference is not None)

    def _allowance(self, pending: int) -> Allowance:
        """One run that does not end must leave time for the others."""
        now = time.monotonic()
        left = self._deadline - now
        if left <= 0:
            raise CannotCompare("the time is used up")
        hard = left / min(pending, 2)
        return Allowance(now + min(_OPTIONAL_SECONDS, hard / 2), now + hard)

    def _run(
        self, stage: Stage, function: FunctionLike, history: _History, allowance: Allowance
    ) -> None:
        if history.reference is None:
            if not self._is_last:
                self._begin(stage, function, history, allowance)
            return
        first = history.reference.executable
        second = Executable(function, self._settings.externals)
        if not (ways := matches(first.function, function)):
            old, new = first.function.signature, function.signature
            raise CannotCompare(f"its signature {new} cannot be matched to {old}")
        if unknown := second.declared.keys() - first.declared.keys():
            raise CannotCompare(f"@{min(unknown)} is defined elsewhere")
        sides = Sides(history.reference, second, allowance)
        found: list[tuple[int, Difference]] = []
        for match in ways:
            agreed, difference, left_out = _tested(sides, match, history.cases, allowance)
            if difference:
                found.append((len(agreed), difference))
            elif agreed:
                if left_out:
                    reason = f"{len(history.cases) - len(agreed)} of the inputs: {left_out}"
                    self._outcome.skipped.append(Skipped(stage.name, function.symbol_name, reason))
                history.cases, history.is_compared = agreed, True
                return
            elif not found:
                raise CannotCompare(left_out)
        _, nearest = max(found, key=lambda one: (one[0], -one[1].extent))
        self._report(stage, nearest, second, history, allowance)

    def _begin(
        self, stage: Stage, function: FunctionLike, history: _History, allowance: Allowance
    ) -> None:
        settings = self._settings
        executable = Executable(function, settings.externals, Strict())
        traits = traits_of(reached := stage.symbols.reached(function))
        if settings.inputs is not None:
            history.cases = [_given_case(executable, settings.inputs, allowance)]
        elif self._kept_bytes > _MOST_KEPT_BYTES:
            raise CannotCompare("the other functions have used up the memory; name it as an entry")
        elif history.searches == _MOST_SEARCHES:
            raise CannotCompare("the earlier stages ran on none of the inputs tried")
        else:
            history.searches += 1
            trials = Trials(executable, traits, settings.seed, allowance)
            history.cases = CaseMaker(trials, traits, self._tile, settings.seed).cases()
        self._kept_bytes += sum(case.size for case in history.cases)
        tolerance = Tolerance(traits.precision, settings.rtol, settings.atol)
        twin = executable
        if any(op.walk(PoisonOp) for op in reached):
            twin = Executable(function, settings.externals, OtherPoison())
        history.reference = Reference(executable, twin, tolerance, traits.volume)
        history.side = self._side(stage, function)

    def _side(self, stage: Stage, function: FunctionLike) -> Side:
        if stage.path not in (None, "<stdin>") and os.path.isfile(str(stage.path)):
            return Side(function, stage.path)
        if self._settings.save_inputs is not None and not self._texts:
            self._texts[stage.name] = str(stage.symbols.module)
        return Side(function, None, self._texts.get(stage.name, ""))

    def _report(
        self,
        stage: Stage,
        difference: Difference,
        second: Executable,
        history: _History,
        allowance: Allowance,
    ) -> None:
        finding = described(difference, second, max(allowance.seconds(False), _OPTIONAL_SECONDS))
        if stage.is_dump:
            previous = [history.agreed, *history.skipped][-1]
            # In a log of dumps before each pass, this one shows what the pass before has done.
            is_before = previous.startswith("Before ") and not stage.name.startswith("After ")
            finding.after_pass = (
                f"After {previous.removeprefix('Before ')}" if is_before else stage.name
            )
        if self._outcome.stages > 2:
            finding.explanation.append(f"it was last right in {history.agreed}")
        if history.skipped:
            names = ", ".join(history.skipped[:3]) + ", ..." * (len(history.skipped) > 3)
            finding.explanation.append(
                f"the change may also be in a stage that was skipped: {names}"
            )
        side = self._side(stage, second.function)
        finding.help += advice(difference, history.side, side, self._settings.save_inputs)
        history.has_changed, history.cases, history.reference = True, [], None
        self._outcome.findings.append(finding)


def _runnable(stage: Stage, name: str, function: Operation | None) -> FunctionLike:
    if function is None:
        raise CannotCompare("there is no such function")
    if not isinstance(function, FunctionLike):
        raise CannotCompare(f"cannot run '{function.name}'")
    for op in stage.symbols.reached(function):
        if errors := op.verify():
            raise CannotCompare(str(errors[0]))
    if function.is_declaration:
        raise CannotCompare("it has no body")
    return function


def _tested(
    sides: Sides, match: Match, cases: Sequence[Case], allowance: Allowance
) -> tuple[list[Case], Difference | None, str]:
    """The cases on which they agree up to the first difference, that, and why any was left out."""
    agreed: list[Case] = []
    left_out, steps = "", STEPS
    for case in cases:
        is_optional = len(agreed) >= _ESSENTIAL_CASES
        if is_optional and not (steps > 0 and allowance.seconds(True)):
            return agreed, None, left_out or "they would take too long"
        try:
            most = max(steps, STEPS // 2) if agreed and steps > 0 else sides.most_steps(case)
            difference = sides.difference(case, match, most, allowance.seconds(False))
        except (ExecutionError, InvalidArgumentError) as error:
            left_out = left_out or reason_of(error)
            if not allowance.seconds(False) or sides.second.budget.steps > sides.most_steps(case):
                break
        else:
            if difference:
                return agreed, difference, left_out
            agreed.append(case)
        steps -= sides.second.budget.steps
    return agreed, None, left_out


def _given_case(executable: Executable, given: Sequence[Any], allowance: Allowance) -> Case:
    function = executable.function
    types = function.signature.inputs
    if len(given) != len(types):
        raise CannotCompare(f"it takes {counted(len(types), 'argument')}, not {len(given)}")
    try:
        arrays = []
        for one, type in zip(given, types, strict=True):
            one = load_array(os.fspath(one), type) if isinstance(one, str | os.PathLike) else one
            arrays.append(np.array(as_array(imported(one, type, function), type)))
        inputs = Inputs(arrays)
        return Case(inputs, executable.run(inputs, None, allowance.seconds(False)))
    except (ExecutionError, InvalidArgumentError) as error:
        raise CannotCompare(f"it does not run on the given inputs: {reason_of(error)}") from None
