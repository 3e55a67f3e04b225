"""How the loops of a structured op reach the elements of one operand."""

from __future__ import annotations

from collections.abc import Sequence
from operator import mul
from typing import Any

import numpy as np

from memrefkit.layout.affine import AffineBinary, AffineConstant, AffineDim, AffineMap
from memrefkit.layout.strided import Layout
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.interpreter.faults import Fault
from memrefkit.runtime.interpreter.values.memrefs import MemRef


def counters(sizes: Sequence[int], order: Sequence[int]) -> list[Array]:
    """Each loop's counter, as an array that has a dim for each of the loops in `order`."""
    grid = np.indices([sizes[loop] for loop in order], np.int64, sparse=True)
    return [grid[order.index(loop)] for loop in range(len(order))]


class Indexing:
    """An operand's map. Its views have a dim for each loop, of size 1 if the map ignores that."""

    def __init__(self, map: AffineMap) -> None:
        self.map = map
        nodes = [list(result.walk()) for result in map.results]
        self._loops_by_dim = [
            {one.position for one in some if isinstance(one, AffineDim)} for some in nodes
        ]
        self.loops = set().union(*self._loops_by_dim)
        #: Each index is a sum of multiples of the counters.
        self.is_linear = all(
            one.kind == "+" or (one.kind == "*" and isinstance(one.rhs, AffineConstant))
            for some in nodes
            for one in some
            if isinstance(one, AffineBinary)
        )
        #: Other counters of its `loops` give another element.
        self.is_one_to_one = all(len(some) == 1 for some in nodes)
        self.projection = map.projection
        if self.is_linear:
            units = np.eye(map.num_dims, dtype=int).tolist()
            self._start = map.evaluate([0] * map.num_dims)
            self._steps = [
                [
                    index - first
                    for index, first in zip(map.evaluate(unit), self._start, strict=True)
                ]
                for unit in units
            ]

    def check_bounds(self, position: int, shape: Sequence[int], sizes: Sequence[int]) -> None:
        """The loops must not be empty."""
        for dim, result in enumerate(() if self.projection is not None else self.map.results):
            if self.is_linear:
                reaches = [
                    step[dim] * (size - 1) for step, size in zip(self._steps, sizes, strict=True)
                ]
                low = self._start[dim] + sum(min(one, 0) for one in reaches)
                high = self._start[dim] + sum(max(one, 0) for one in reaches)
            else:
                result.evaluate([0] * len(sizes))  # NumPy would not tell of a division by zero
                used = [n if at in self._loops_by_dim[dim] else 1 for at, n in enumerate(sizes)]
                indices = result.evaluate(counters(used, range(len(used))))
                low, high = int(np.min(indices)), int(np.max(indices))
            if low < 0 or high >= shape[dim]:
                message = (
                    f"reaches index {low if low < 0 else high} of operand #{position}, which is "
                    f"out of bounds for its dim {dim} of size {shape[dim]}"
                )
                more = "" if low < 0 else f": that needs {high + 1}"
                raise Fault("out-of-bounds", message + more)

    def shape(self, sizes: Sequence[int], order: Sequence[int]) -> tuple[int, ...]:
        return tuple([sizes[loop] if loop in self.loops else 1 for loop in order])

    def _strides(
        self, strides: Sequence[Any], sizes: Sequence[int], order: Sequence[int]
    ) -> tuple[int, ...]:
        """A loop of one trip takes no step, and its step may be too large for NumPy."""
        steps = [self._steps[loop] if sizes[loop] > 1 else () for loop in order]
        return tuple([sum(map(mul, step, strides)) for step in steps])

    def of_memref(self, memref: MemRef, sizes: Sequence[int], order: Sequence[int]) -> MemRef:
        """For a linear map: just the elements that the loops touch."""
        _, strides, offset = memref.layout
        offset += sum(map(mul, self._start, strides))
        layout = Layout(self.shape(sizes, order), self._strides(strides, sizes, order), offset)
        return MemRef(memref.window, layout)

    def of_array(self, array: Array, sizes: Sequence[int], order: Sequence[int]) -> Array:
        """A view; but for a map that is not linear, a copy."""
        if self.projection is not None:
            dims = [self.projection.index(loop) for loop in order if loop in self.loops]
            key = [slice(None) if loop in self.loops else None for loop in order]
            return array.transpose(dims)[(*key, ...)]
        if not self.is_linear:
            grid = counters(self.shape(sizes, range(len(sizes))), order)
            return np.asarray(array[tuple([one.evaluate(grid) for one in self.map.results])])
        first = array[tuple([slice(index, None) for index in self._start])]
        raw = first.view(f"V{array.itemsize}")  # which `as_strided` can take, whatever the dtype
        strides = self._strides(array.strides, sizes, order)
        view = np.lib.stride_tricks.as_strided(raw, self.shape(sizes, order), strides)
        return view.view(array.dtype)

    def to_operand(self, view: Array, order: Sequence[int]) -> Array:
        """For a projection: the array of which this is the view."""
        assert self.projection is not None
        kept = [loop for loop in order if loop in self.loops]
        key = [slice(None) if loop in self.loops else 0 for loop in order]
        return view[(*key, ...)].transpose([kept.index(loop) for loop in self.projection])
