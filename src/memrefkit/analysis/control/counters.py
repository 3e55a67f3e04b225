"""The variable of a loop that counts, and what becomes of it if it overflows."""

from __future__ import annotations

from memrefkit.analysis.integers.arithmetic import ceil_divide
from memrefkit.analysis.integers.atoms import Trip, UnlessOverflowed, extreme
from memrefkit.analysis.integers.conditions import Condition, at_most, below
from memrefkit.analysis.integers.path import Path
from memrefkit.analysis.integers.sizes import LARGEST_SIZE
from memrefkit.analysis.integers.terms import Term, common_factor, divided, highest, linear, lowest
from memrefkit.analysis.integers.wrapping import fits, moved_into, unsigned, wrapped
from memrefkit.analysis.state import width_of
from memrefkit.ir.core import Value


class Counter:
    """Goes from `lower` in steps of `step` for as long as it is below `upper`.

    If the step takes it past the largest number of its type, it wraps and the loop goes on. The
    trips up to there are real all the same, so they can witness a fault; but they prove nothing.
    """

    def __init__(
        self,
        path: Path,
        variable: Value,
        lower: Term,
        upper: Term,
        step: Term,
        is_unsigned: bool = False,
        is_inclusive: bool = False,
        is_falling: bool = False,
    ) -> None:
        """`step` is its size, also if the counter falls."""
        self.variable, self._path = variable, path
        self._width = width = width_of(variable.type)
        self._is_unsigned, self._is_falling = is_unsigned, is_falling
        if is_unsigned:
            lower, upper, step = [unsigned(n, width, path) for n in (lower, upper, step)]
        if is_falling:  # its negative rises
            lower, upper = -lower, -upper
        self.lower, self.upper, self.step = lower, upper + 1 if is_inclusive else upper, step
        self.span = self.upper - lower if lower else self.upper
        largest_step = highest(step)
        self.never_runs = highest(self.span) <= 0 or largest_step <= 0
        end = highest(self.upper) + largest_step
        is_small = not is_falling and fits(end, width)
        is_safe = self.never_runs or is_small or end <= self._largest + 1
        self.overflows = False if is_safe else self._overflow()

    @property
    def _least(self) -> int:
        least = 0 if self._is_unsigned else -(1 << (self._width - 1))
        return 1 - least - (1 << self._width) if self._is_falling else least

    @property
    def _largest(self) -> int:
        return self._least + (1 << self._width) - 1

    def _overflow(self) -> Condition:
        upper, step, room = self.upper, self.step, self._largest + 1
        test = below(room, upper + step)
        if isinstance(step, int) and not self._path.refutes(test):
            test = below(self._largest, self.lower + step * ceil_divide(self.span, step))
        return False if self._path.refutes(test) else test

    @property
    def count(self) -> Term | None:
        """The number of trips, if that has a formula."""
        if self.overflows is not False or not isinstance(self.step, int):
            return None
        return extreme([ceil_divide(self.span, self.step), 0], False)

    def begin(self, depth: int, includes_end: bool = False) -> tuple[Trip, Term]:
        """An atom for the trips, and the variable's term in each.

        With `includes_end`, the value that ends the loop has a trip too.
        """
        lower, step = self.lower, self.step
        span = extreme([self.span, 0], False) + step if includes_end else self.span
        variable = None if self._is_falling else self.variable
        if isinstance(step, int):
            trip = Trip(span, step, depth, lower, variable)
        else:
            factor = common_factor(step)
            trip = Trip(span, factor, depth, lower, variable, divided(step, factor))
        value: Term = trip if trip.step == 1 else linear({trip: trip.step}, 0)
        value = value + lower if lower else value
        if self.overflows is not False:
            ceiling = self.upper - 1
            if includes_end:
                value, ceiling = moved_into(value, self._least, 1 << self._width), self._largest
                trip.start = value - trip.step * trip
            value = UnlessOverflowed(value, self.overflows, self._least, ceiling)
        return trip, self.as_signed(value)

    def as_signed(self, value: Term) -> Term:
        value = -value if self._is_falling else value
        return wrapped(value, self._width, self._path) if self._is_unsigned else value

    def has_not_turned_back(self, value: Term) -> Condition:
        """What holds of the variable in every trip, however early the loop is left."""
        largest = max(highest(self.lower), highest(self.upper + self.step))
        may_look_negative = self._is_falling or not fits(largest, self._width)
        if self.overflows is not False or (self._is_unsigned and may_look_negative):
            return True
        return at_most(self.lower, -value if self._is_falling else value)

    def trips_before(self, trip: Trip) -> Term | None:
        """How many trips have gone before this one, if that has a formula."""
        if trip.spacing != 1:
            return None
        if self.overflows is False:
            return trip
        return UnlessOverflowed(trip, self.overflows, 0, max(trip.high, LARGEST_SIZE))

    def sure_values(self, most: int) -> tuple[list[Term], bool]:
        """The first values of a loop that runs at all, and whether there are no others."""
        values: list[Term] = [self.lower]
        while isinstance(self.step, int):
            following = values[-1] + self.step
            if self.overflows is not False and isinstance(following, int):
                following = moved_into(following, self._least, 1 << self._width)
            left = self.upper - following
            if lowest(left) <= 0 or len(values) >= most:
                is_over = isinstance(following, int) or self.overflows is False
                return values, is_over and isinstance(left, int) and left <= 0
            values.append(following)
        return values, False
