"""How many of a view's addresses fall in each cell of a scaled grid, without listing them."""

from __future__ import annotations

from collections import Counter
from math import gcd
from typing import NamedTuple

from memrefkit.layout.strided import Layout

_MOST_STEPS = 400_000


class TooIrregular(Exception):
    """Counting would take too long."""


class _Run(NamedTuple):
    length: int
    stride: int


_Runs = tuple[_Run, ...]


def coverage(layout: Layout, pitch: int, height: int, width: int) -> Counter[tuple[int, int]]:
    """The count for each row and column of cells, where memory is cut into rows of `pitch`.

    A cell is `height` rows by `width` columns. No address is negative.
    """
    tally = _Tally(pitch, height, width)
    if 0 not in layout.sizes:
        tally.add(_runs_of(layout), layout.bounds[0])
    return tally.cells


def _runs_of(layout: Layout) -> _Runs:
    """The same addresses from the lowest on, by as few dims as can be, the widest step first."""
    runs: list[_Run] = []
    for stride, size in sorted(zip(map(abs, layout.strides), layout.sizes, strict=True)):
        if size == 1 or stride == 0:
            continue
        if runs and stride % runs[-1].stride == 0 and stride <= runs[-1].length * runs[-1].stride:
            length, step = runs.pop()
            size, stride = length + (size - 1) * stride // step, step
        runs.append(_Run(size, stride))
    return tuple(reversed(runs))


class _Tally:
    def __init__(self, pitch: int, height: int, width: int) -> None:
        self.cells: Counter[tuple[int, int]] = Counter()
        self._pitch, self._band, self._width = pitch, pitch * height, width
        self._known: dict[tuple[_Runs, int], Counter[int]] = {}
        self._steps = 0

    def _spend(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise TooIrregular

    def add(self, runs: _Runs, start: int) -> None:
        """Cut the outermost run into parts that each lie in one row of cells."""
        (length, stride), inner = runs[0] if runs else (1, 1), runs[1:]
        reach = sum((run.length - 1) * run.stride for run in inner)
        while length:
            self._spend()
            row = start // self._band
            fitting = min(((row + 1) * self._band - 1 - start - reach) // stride + 1, length)
            if fitting > 0:
                part = self._by_column((_Run(fitting, stride), *inner), start % self._pitch)
                self._spend(len(part))
                self.cells.update({(row, column): count for column, count in part.items()})
            else:
                self.add(inner, start)
            length -= max(fitting, 1)
            start += max(fitting, 1) * stride

    def _by_column(self, runs: _Runs, column: int) -> Counter[int]:
        if (runs, column) in self._known:
            return self._known[runs, column]
        (length, stride), inner = runs[0], runs[1:]
        # After `period` steps a run is in the same column again.
        period = self._pitch // gcd(stride, self._pitch)
        laps, rest = divmod(length, period)
        total: Counter[int] = Counter()
        if inner:
            for index in range(min(length, period)):
                part = self._by_column(inner, (column + index * stride) % self._pitch)
                self._spend(len(part))
                total.update({cell: n * (laps + (index < rest)) for cell, n in part.items()})
        else:
            self._walk(total, rest, stride, column, 1)
            if laps:
                spacing = self._pitch // period
                self._walk(total, period, spacing, column, laps)
        self._known[runs, column] = total
        return total

    def _walk(self, total: Counter[int], length: int, stride: int, column: int, times: int) -> None:
        step = stride % self._pitch
        if 2 * step > self._pitch:  # it drifts left, so go from its other end
            column, step = (column + (length - 1) * step) % self._pitch, self._pitch - step
        while length:
            self._spend()
            cell = column // self._width
            room = min((cell + 1) * self._width, self._pitch) - column
            taken = min(-(-room // step), length) if step else length
            total[cell] += taken * times
            length -= taken
            column = (column + taken * step) % self._pitch
