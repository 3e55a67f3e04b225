"""What a comparison has found, and what it had to leave out."""

from __future__ import annotations

from typing import NamedTuple

from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.phrasing import counted

_MOST_NAMED = 3


class Skipped(NamedTuple):
    #: A path, or the words of a dump's header.
    stage: str
    #: None for all of them.
    function: str | None
    reason: str


class Outcome:
    """It is true if the stages agree."""

    def __init__(self) -> None:
        #: For each function that has changed, the first stage at which it has.
        self.findings: list[Diagnostic] = []
        self.skipped: list[Skipped] = []
        #: For each function that was compared and has not changed, on how many inputs at least.
        self.inputs: dict[str, int] = {}
        #: The number of stages, and of those that were run or were the same as one that was.
        self.stages = self.stages_compared = 0
        #: The first dump of a log, if it comes after a pass, which is then not tested.
        self.starts_after: str | None = None

    @property
    def agrees(self) -> bool:
        """Something was compared, and no difference was found."""
        return bool(self.inputs) and not self.findings

    def __bool__(self) -> bool:
        return self.agrees

    def __repr__(self) -> str:
        return f"<Outcome: {self._verdict()}>"

    def __str__(self) -> str:
        return "\n".join([*map(str, self.findings), self.summary()])

    def summary(self) -> str:
        lines = self._skipped_lines()
        if self.starts_after and self.inputs:
            lines.append(
                f"not tested: the log starts {self.starts_after}; give the input file first"
            )
        return "\n".join([*lines, self._verdict()])

    def _skipped_lines(self) -> list[str]:
        by_reason: dict[str, list[Skipped]] = {}
        for one in self.skipped:
            by_reason.setdefault(one.reason, []).append(one)
        lines = []
        for reason, some in by_reason.items():
            functions = some_of([f"@{one.function}" for one in some if one.function])
            stages = some_of([one.stage for one in some])
            lines.append(f"skipped {f'{functions} in ' * bool(functions)}{stages}: {reason}")
        return lines

    def _verdict(self) -> str:
        parts = []
        if count := len(self.findings):
            parts.append(f"{counted(count, 'function')} {'differs' if count == 1 else 'differ'}")
        if count := len(self.inputs):
            fewest, most = min(self.inputs.values()), max(self.inputs.values())
            inputs = counted(most, "input") if fewest == most else f"{fewest} to {most} inputs"
            verb = "agrees" if count == 1 else "agree"
            parts.append(f"{counted(count, 'function')} {verb} on {inputs} (testing, not proof)")
        if not parts:
            return "nothing could be compared"
        stages = f"{self.stages_compared} of {counted(self.stages, 'stage')}"
        return f"{stages} compared: {'; '.join(parts)}"


def some_of(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {rest} more" * (rest > 0)
