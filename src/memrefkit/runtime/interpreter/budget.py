"""A limit on how long a program runs."""

from __future__ import annotations

import math
import time

from memrefkit.runtime.interpreter.faults import Fault

_STEPS_BETWEEN_LOOKS = 64


class Budget:
    """A step is a loop's trip, a branch to a block, or a call.

    Running code takes 1 from `left` at each, and calls `refill` when it is below 0.
    """

    __slots__ = ("_deadline", "_granted", "_most_steps", "_seconds", "left")

    def __init__(self, steps: float | None = None, seconds: float | None = None) -> None:
        self.restart(steps, seconds)

    def restart(self, steps: float | None, seconds: float | None) -> None:
        self._most_steps = math.inf if steps is None else steps
        self._seconds = math.inf if seconds is None else seconds
        self._deadline = time.monotonic() + self._seconds
        self.left = self._granted = 0

    @property
    def steps(self) -> int:
        """How many have been taken."""
        return self._granted - self.left

    def step(self) -> None:
        self.left -= 1
        if self.left < 0:
            self.refill()

    def refill(self) -> None:
        if self.steps > self._most_steps:
            raise Fault("limit", f"is still running after {self._most_steps:.0f} steps")
        if time.monotonic() > self._deadline:
            raise Fault("limit", f"is still running after {self._seconds:.3g} s")
        more = int(min(_STEPS_BETWEEN_LOOKS, self._most_steps - self._granted))
        self._granted += more
        self.left += more
