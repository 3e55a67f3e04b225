"""Running a structured op point by point: for any body, and however its operands overlap."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import TensorType
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.interfaces.arithmetic import Arithmetic
from memrefkit.ir.interfaces.control import passed_by
from memrefkit.ir.interfaces.effects import Read
from memrefkit.ir.interfaces.structured import StructuredOp
from memrefkit.layout.strided import Layout
from memrefkit.runtime.interpreter.faults import Fault
from memrefkit.runtime.interpreter.values.arrays import element_dtype, read_array, write_array
from memrefkit.runtime.interpreter.values.memory import stored_type
from memrefkit.runtime.interpreter.values.memrefs import MemRef, new_memref
from memrefkit.runtime.interpreter.values.tensors import Tensor


class PointRun:
    """As on whole arrays, what is computed of an unwritten element is unwritten, and no fault.

    A point whose results surely depend on one is left out. If that is not sure, the body runs on
    what the memory happens to hold. Only a body with effects of its own faults on one.
    """

    def __init__(self, op: StructuredOp, body: Block) -> None:
        self._op, self._arguments, self._maps = op, body.arguments, op.indexing_maps
        self._first_output = len(op.inputs)
        self._used = [at for at, one in enumerate(body.arguments) if one.is_used]
        inside = [inner for one in body for inner in one.walk()]
        self._has_effects = any(not isinstance(e, Read) for one in inside for e in one.effects())
        self._spoils_all = [_reaches_all(body, one) for one in body.arguments]

    def in_memory(self, operands: Sequence[Any]) -> list[Any]:
        """The operands, with a new memref for each tensor that is read or written."""
        held = list(operands)
        for at, one in enumerate(operands):
            if isinstance(one, Tensor) and (at in self._used or at >= self._first_output):
                element = self._arguments[at].type
                held[at] = new_memref(Layout.row_major(one.shape), element, "tensor", self._op)
                write_array(held[at], *one.arrays())
        return held

    def points(self, held: Sequence[Any], sizes: Sequence[int]) -> Iterator[tuple[Any, Any]]:
        """Each point at which the body is to run, with its arguments."""
        arguments = list(held)
        loaded = [(at, held[at], self._maps[at]) for at in self._used if _is_shaped(self._op, at)]
        for point in product(*map(range, sizes)):
            is_spoiled = False
            for at, memref, map_ in loaded:
                indices = map_.evaluate(point)
                try:
                    arguments[at] = memref.load(indices)
                except Fault as fault:
                    if fault.rule != "uninitialized-read" or self._has_effects:
                        raise
                    arguments[at] = memref.window.cells[memref.position(indices)]
                    is_spoiled |= self._spoils_all[at]
            if is_spoiled:
                self._spoil(held, point)
            else:
                yield point, arguments

    def store(self, held: Sequence[Any], point: Sequence[int], *yielded: Any) -> None:
        for at, value in enumerate(yielded, self._first_output):
            held[at].store(self._maps[at].evaluate(point), value)

    def _spoil(self, held: Sequence[Any], point: Sequence[int]) -> None:
        for at in range(self._first_output, len(held)):
            window, position = (
                held[at].window,
                held[at].position(self._maps[at].evaluate(point), True),
            )
            zero = np.zeros((), element_dtype(stored_type(window.element)))
            write_array(MemRef(window, Layout((), (), position)), zero, np.array(True))

    def results(self, held: Sequence[Any]) -> list[Tensor]:
        outputs = held[self._first_output :] if self._op.results else ()
        return [Tensor(*read_array(memref)) for memref in outputs]


def _is_shaped(op: Operation, position: int) -> bool:
    return isinstance(op.operands[position].type, MemRefType | TensorType)


def _reaches_all(body: Block, argument: Value) -> bool:
    """Whether all that the body yields surely depends on an argument."""
    reached = {argument}
    for op in body:
        is_select = isinstance(op, Arithmetic) and op.computes == "select"
        if not op.regions and not reached.isdisjoint(op.operands[: 1 if is_select else None]):
            reached.update(op.results)
    return reached.issuperset(passed_by(body) or ())
