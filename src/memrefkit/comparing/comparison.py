"""Following each function through the stages, within the time."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Sequence

from memrefkit.checking import add_locs
from memrefkit.comparing import Settings
from memrefkit.comparing.history import History, Shared
from memrefkit.comparing.outcome import Outcome, Skipped
from memrefkit.comparing.saving import Saver
from memrefkit.comparing.stages import Pipeline, Stage, pipelines
from memrefkit.comparing.traits import largest_tile
from memrefkit.comparing.trials import Allowance
from memrefkit.ir.core import Operation
from memrefkit.ir.source import Source
from memrefkit.phrasing import counted
from memrefkit.runtime.errors import InvalidArgumentError

#: It is told what part of the work is done, and what is run next.
Progress = Callable[[float, str], None]


def compare_all(
    programs: Sequence[Source | Operation], settings: Settings, on_progress: Progress | None = None
) -> Outcome:
    for name in "rtol", "atol", "timeout":
        if not (getattr(settings, name) or 0) >= 0:
            raise InvalidArgumentError(f"{name} must not be negative")
    comparison = _Comparison(settings, on_progress)
    outcome, all_pipelines = comparison.outcome, pipelines(programs)
    outcome.stages = sum(map(len, all_pipelines))
    for pipeline in all_pipelines:
        comparison.follow(pipeline)
    if comparison.missing and comparison.is_readable:
        raise InvalidArgumentError(f"there is no function @{min(comparison.missing)} with a body")
    if not (outcome.findings or outcome.inputs or outcome.skipped):
        reason = "no function with a body is in two stages"
        outcome.skipped.append(Skipped(getattr(programs[0], "path", "the module"), None, reason))
    add_locs(outcome.findings)
    return outcome


class _Comparison:
    def __init__(self, settings: Settings, on_progress: Progress | None) -> None:
        self._settings, self._on_progress = settings, on_progress
        self._deadline = time.monotonic() + settings.timeout
        self._wanted = [name.removeprefix("@") for name in settings.entries]
        self._saver, self._stages_done = Saver(settings), 0
        #: By the name of a symbol, the entries that have depended on it, in order.
        self._users: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self.outcome = Outcome()
        #: The entries that no stage has had so far.
        self.missing = set(self._wanted)
        self.is_readable = False

    def follow(self, pipeline: Pipeline) -> None:
        outcome, histories = self.outcome, dict[str, History]()
        shared = Shared(self._settings, outcome, self._saver, largest_tile(pipeline.sample()))
        for number, stage in enumerate(pipeline):
            later = len(pipeline) - number - 1
            if not number and stage.is_dump and stage.name.startswith("After "):
                outcome.starts_after = f"after {stage.name.removeprefix('After ')}"
            if time.monotonic() > self._deadline:
                name = stage.name + f" and {counted(later, 'later stage')}" * bool(later)
                outcome.skipped.append(Skipped(name, None, "the time is used up"))
                break
            if stage.problem:
                outcome.skipped.append(Skipped(stage.name, None, stage.problem))
                for history in histories.values():
                    history.skipped.append(stage.name)
            else:
                for name in self._entries_of(stage):
                    histories[name] = histories.get(name) or History(name, shared)
                outcome.stages_compared += self._visit(stage, histories, is_last=not later)
            self._stages_done += 1
        for history in histories.values():
            history.close()

    def _entries_of(self, stage: Stage) -> list[str]:
        symbols, self.is_readable = stage.symbols, True
        if self._wanted:
            names = list(filter(symbols.is_known, self._wanted))
        elif stage.function:
            names = [stage.function] if symbols.is_entry(stage.function) else []
        else:
            names = symbols.entries()
        self.missing.difference_update(names)
        return names

    def _visit(self, stage: Stage, histories: dict[str, History], is_last: bool) -> bool:
        """Whether the stage counts as compared: some function of it was, or it shows none."""
        # A log of many functions has a dump of each, which must not cost a look at all the others.
        names = [stage.function, *self._users[stage.function]] if stage.function else histories
        shown = [histories[n] for n in dict.fromkeys(names) if n in histories and stage.shows(n)]
        open = [history for history in shown if not history.has_changed]
        done, total, is_compared = self._stages_done, self.outcome.stages, not shown
        for at, history in enumerate(open):
            if self._on_progress:
                part = (done + at / len(open)) / total
                self._on_progress(part, f"@{history.name} in {stage.name}")
            allowance = Allowance.until(self._deadline, (total - done) * len(open) - at)
            is_compared |= history.visit(stage, allowance, is_last)
            for name in stage.symbols.names_needed_by(history.name):
                self._users[name][history.name] = None
            if not stage.symbols.named(history.name):  # a later one of that name is another
                histories.pop(history.name).close()
        return is_compared
