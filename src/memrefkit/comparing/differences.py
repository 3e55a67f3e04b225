"""The ways in which two runs on one input can differ."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from memrefkit.comparing.execution import Executable, Inputs, Observation, Output
from memrefkit.comparing.signatures import Slot
from memrefkit.comparing.trials import Case
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.runtime.dtypes import Array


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
    return observation.globals.get(slot) if isinstance(slot, str) else slot.of(observation)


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
    second: Executable
    #: As the second side was given them.
    inputs: Inputs
    what: Changed | Printed | Diagnostic

    @property
    def extent(self) -> float:
        wrong = self.what.wrong if isinstance(self.what, Changed) else None
        return np.inf if wrong is None else int(wrong.sum())
