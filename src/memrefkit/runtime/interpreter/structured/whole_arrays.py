"""Running a structured op on whole arrays, with the very results that its loops would give.

The loops that every output indexes are *free*: all their points run at once. The others run in
order, so that floats are added up as compiled code adds them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Any

import numpy as np

from memrefkit.ir.core import Block, Value
from memrefkit.layout.packing import may_repeat
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.interpreter.budget import Budget
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.operators.array import folded
from memrefkit.runtime.interpreter.structured.array_body import ArrayBody
from memrefkit.runtime.interpreter.structured.indexing import Indexing, counters
from memrefkit.runtime.interpreter.values.arrays import (
    Lanes,
    either,
    element_dtype,
    read_array,
    scalar_array,
    write_array,
)
from memrefkit.runtime.interpreter.values.cells import MOST_DIMS
from memrefkit.runtime.interpreter.values.memrefs import MemRef, share_bytes
from memrefkit.runtime.interpreter.values.races import running_in_parallel
from memrefkit.runtime.interpreter.values.tensors import Tensor

#: From so many free points on, a step for each other point costs little beside its arithmetic.
_MANY_POINTS = 1024
#: How many terms of a reduction are computed at once.
_CHUNK = 2**17


class ArrayRun:
    """Raises `Unsupported` for an op that always has to run point by point."""

    def __init__(
        self,
        body: Block,
        indexings: Sequence[Indexing],
        output_count: int,
        budget: Budget | None,
        fewest_free: int,
    ) -> None:
        """With less than the `fewest_free` points at once, the caller's own loops are faster."""
        self._first_output, self._fewest_free = len(indexings) - output_count, fewest_free
        self.body = ArrayBody(body, output_count)
        self.arguments, self._indexings, self._budget = body.arguments, indexings, budget
        self._used = [at for at, one in enumerate(body.arguments) if one.is_used]
        self._outputs = range(self._first_output, len(indexings))
        outputs = indexings[self._first_output :]
        loops = range(outputs[0].map.num_dims if outputs else 0)
        if len(loops) >= MOST_DIMS or not outputs or not all(one.is_one_to_one for one in outputs):
            raise Unsupported
        self._free = [loop for loop in loops if all(loop in one.loops for one in outputs)]
        self._serial = [loop for loop in loops if loop not in self._free]
        self._order = self._serial + self._free
        self._folds = bool(self.body.combiners) and all(
            one.loops.isdisjoint(self._serial) for one in outputs
        )

    def __call__(
        self, operands: Sequence[Any], sizes: Sequence[int], captured: Sequence[Any]
    ) -> list[Tensor] | None:
        """The results; or None, with nothing written, if this time it has to run point by point."""
        free, serial = (prod([sizes[loop] for loop in some]) for some in (self._free, self._serial))
        folds = self._folds and serial > 1 and free < _MANY_POINTS
        views = self._memref_views(operands, sizes, captured)
        if views is None or (serial > 1 and free < self._fewest_free and not folds):
            return None
        fixed: dict[Value, Any] = dict(self.body.constants)
        for value, given in zip(self.body.captured, captured, strict=True):
            fixed[value] = _as_lanes(given, value)
        varying = {
            self.arguments[at]: self._elements(at, operands[at], views.get(at), sizes)
            for at in self._used
        }
        if self.body.counters:
            grid = counters(sizes, self._order)
            varying.update({one: (grid[loop], None) for one, loop in self.body.counters.items()})
        try:
            outputs = (self._fold if folds else self._step)(fixed, varying, sizes)
        except (Fault, ZeroDivisionError) as fault:
            if getattr(fault, "rule", "") == "limit":
                raise
            return None  # which finds the op and the point at fault
        results = []
        for at, (values, unwritten) in zip(self._outputs, outputs, strict=True):
            if at in views:
                write_array(views[at], values, unwritten)
            else:
                results.append(self._updated(at, operands[at], values, unwritten, sizes))
        return results

    def _memref_views(
        self, operands: Sequence[Any], sizes: Sequence[int], captured: Sequence[Any]
    ) -> dict[int, MemRef] | None:
        """None if the order of the points matters, or if more would be read than the op reads."""
        views: dict[int, MemRef] = {}
        gathered = [one for one in captured if isinstance(one, MemRef)]
        for at in {*self._used, *self._outputs}:
            if isinstance(operands[at], MemRef) and self._indexings[at].is_linear:
                views[at] = self._indexings[at].of_memref(operands[at], sizes, self._order)
            elif isinstance(operands[at], MemRef):
                gathered.append(operands[at])
        if gathered and (running_in_parallel() or not all(one.is_in_memory for one in gathered)):
            return None
        points = prod(sizes)
        for at in self._outputs if views else ():
            output = views[at]
            others = [one for position, one in views.items() if position != at]
            if prod(output.layout.sizes) == points == prod([sizes[loop] for loop in self._free]):
                others = [one for one in others if one != output]  # each point has its own element
            if may_repeat(output.layout) or any(
                _may_meet(output, one) for one in others + gathered
            ):
                return None
        return views

    def _elements(self, at: int, operand: Any, view: MemRef | None, sizes: Sequence[int]) -> Lanes:
        if view is not None:
            return read_array(view)
        values, unwritten = _as_lanes(operand, self.arguments[at])
        if not isinstance(operand, MemRef | Tensor):
            return values[(None,) * len(sizes) + (...,)], None
        seen = self._indexings[at].of_array
        return (
            seen(values, sizes, self._order),
            None if unwritten is None else seen(unwritten, sizes, self._order),
        )

    def _updated(
        self, at: int, old: Tensor, values: Array, unwritten: Array | None, sizes: Sequence[int]
    ) -> Tensor:
        indexing, order = self._indexings[at], self._order
        if indexing.projection is not None:
            flags = None if unwritten is None else indexing.to_operand(unwritten, order)
            return Tensor(indexing.to_operand(values, order), flags)
        whole, flags = old.arrays()
        whole, flags = whole.copy(), np.zeros(old.shape, bool) if flags is None else flags.copy()
        part = indexing.of_array(whole, sizes, order), indexing.of_array(flags, sizes, order)
        _put(part, (), (values, unwritten))
        return Tensor(whole, either(flags))

    def _step(
        self, fixed: dict[Value, Any], varying: dict[Value, Lanes], sizes: Sequence[int]
    ) -> list[Lanes]:
        """Run the body once for each point of the loops that are not free."""
        outputs = []
        for at in self._outputs:
            argument, shape = self.arguments[at], self._indexings[at].shape(sizes, self._order)
            outputs.append((np.empty(shape, element_dtype(argument.type)), np.zeros(shape, bool)))
            if argument in varying:
                _put(outputs[-1], (), varying[argument])
                varying[argument] = outputs[-1]
        for point in product(*[range(sizes[loop]) for loop in self._serial]):
            key = [slice(index, index + 1) for index in point]
            values = fixed | {value: _part(lanes, key) for value, lanes in varying.items()}
            self.body.run(values)
            yielded = [values[one] for one in self.body.yielded]
            if len(yielded) > 1:  # one may be a view of another output
                yielded = [
                    (np.array(one), None if flags is None else np.array(flags))
                    for one, flags in yielded
                ]
            for output, lanes in zip(outputs, yielded, strict=True):
                _put(output, key, lanes)
            self._tick()
        return [(values, either(unwritten)) for values, unwritten in outputs]

    def _fold(
        self, fixed: dict[Value, Any], varying: dict[Value, Lanes], sizes: Sequence[int]
    ) -> list[Lanes]:
        """Compute many terms at once, and then combine them with the outputs."""
        free = [sizes[loop] for loop in self._free]
        totals = [varying.pop(self.arguments[at]) for at in self._outputs]
        ones = [1] * len(self._serial)
        for key in _chunks([sizes[loop] for loop in self._serial], _CHUNK // prod(free)):
            values = fixed | {value: _part(lanes, key) for value, lanes in varying.items()}
            self.body.run(values, skipped=[op for op, _ in self.body.combiners])
            shape = [one.stop - one.start for one in key] + free
            for number, (op, term) in enumerate(self.body.combiners):
                (total, was_unwritten), (terms, unwritten) = totals[number], values[term]
                rows = np.empty([1 + prod(shape[: len(key)]), *free], total.dtype)
                rows[:1].reshape(total.shape)[...] = total
                rows[1:].reshape(shape)[...] = terms
                if unwritten is not None:
                    unwritten = np.broadcast_to(unwritten, shape).reshape(-1, *free).any(axis=0)
                    unwritten = np.reshape(unwritten, ones + free)
                total = np.reshape(folded(op.computes, term.type, rows), ones + free)
                totals[number] = total.copy(), either(was_unwritten, unwritten)
            self._tick()
        return totals

    def _tick(self) -> None:
        if self._budget is not None:
            self._budget.step()


def _as_lanes(given: Any, value: Value) -> Lanes:
    if isinstance(given, MemRef):
        return read_array(given)
    return given.arrays() if isinstance(given, Tensor) else (scalar_array(given, value.type), None)


def _within(array: Array, key: Sequence[slice]) -> Any:
    """A key for the first dims, of which those of size 1 stand for any size."""
    return (
        *[one if size > 1 else slice(None) for one, size in zip(key, array.shape, strict=False)],
        ...,
    )


def _part(lanes: Lanes, key: Sequence[slice]) -> Lanes:
    values, unwritten = lanes
    index = _within(values, key)
    return values[index], None if unwritten is None else either(unwritten[index])


def _put(target: tuple[Array, Array], key: Sequence[slice], lanes: Lanes) -> None:
    index = _within(target[0], key)
    target[0][index] = lanes[0]
    target[1][index] = False if lanes[1] is None else lanes[1]


def _chunks(sizes: Sequence[int], most: int) -> Iterator[tuple[slice, ...]]:
    """Boxes of at most so many points, which cover those below `sizes` in row-major order."""
    lengths = []
    for size in reversed(sizes):
        lengths.append(min(size, max(most, 1)))
        most //= size
    runs = [
        [slice(start, min(start + length, size)) for start in range(0, size, length)]
        for size, length in zip(sizes, reversed(lengths), strict=True)
    ]
    return product(*runs)


def _may_meet(first: MemRef, second: MemRef) -> bool:
    if first.window.allocation is not second.window.allocation:
        return False
    if not (first.is_in_memory and second.is_in_memory):
        return True
    return share_bytes(first.buffer(), second.buffer()) is not False
