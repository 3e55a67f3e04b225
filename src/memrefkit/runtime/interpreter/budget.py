"""A limit on how long a program runs."""

from __future__ import annotations

import math
import time

from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter.faults import Fault

_MOST_STEPS_BETWEEN_LOOKS = 256
_SECONDS_BETWEEN_LOOKS = 0.01


class Budget:
    """A step is a loop's trip, a branch to a block, or a call.

    Running code takes 1 from `left` at each, and calls `refill` when it is below 0.
    """

    def __init__(self, steps: float | None = None, seconds: float | None = None) -> None:
        if not ((steps or 0) >= 0 and (seconds or 0) >= 0):
            raise InvalidArgumentError("the timeout and the steps must not be negative")
        self.restart(steps, seconds)

    def restart(self, steps: float | None, seconds: float | None, trips: int | None = None) -> None:
        #: One run of a `while` loop, or of a cycle of branches, counts as endless if it takes more.
        self.most_trips = math.inf if trips is None else trips
        self._most_steps = math.inf if steps is None else steps
        self._seconds = math.inf if seconds is None else seconds
        self._start = self._last_look = time.monotonic()
        self.left = self._granted = 0
        self._portion = 1
        #: How many points the loops of structured ops have had.
        self.points = 0

    @property
    def steps(self) -> int:
        """How many have been taken."""
        return self._granted - self.left

    def allows(self, steps: int) -> bool:
        return self.steps + steps <= self._most_steps

    def take(self, steps: int) -> None:
        """Many that it `allows`."""
        self._granted += steps - self.left
        self.left = 0

    def step(self) -> None:
        self.left -= 1
        if self.left < 0:
            self.refill()

    def refill(self) -> None:
        if self.steps > self._most_steps:
            raise Fault("limit", f"is still running after {self._most_steps:.0f} steps")
        now = time.monotonic()
        if now - self._start > self._seconds:
            raise Fault("limit", f"is still running after {self._seconds:.3g} s")
        # A step may be an op on a billion elements.
        is_slow, self._last_look = now - self._last_look > _SECONDS_BETWEEN_LOOKS, now
        self._portion = 1 if is_slow else min(2 * self._portion, _MOST_STEPS_BETWEEN_LOOKS)
        more = int(min(self._portion, self._most_steps - self._granted))
        self._granted += more
        self.left += more
