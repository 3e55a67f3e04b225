"""The results of a run, as NumPy arrays and Python's numbers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.builtin.types import I1, FunctionType, VectorType
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.runtime.buffer import Buffer
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter.faults import Fault, error_at
from memrefkit.runtime.interpreter.values.arrays import either, unwritten_elements
from memrefkit.runtime.interpreter.values.cells import cells_in
from memrefkit.runtime.interpreter.values.memrefs import MemRef
from memrefkit.runtime.interpreter.values.tensors import Tensor


def exported(value: Any, type: Type) -> Any:
    """A result as a NumPy array or a Python number."""
    if isinstance(value, MemRef):
        if isinstance(value.window.element, BaseMemRefType):
            raise InvalidArgumentError("a memref of memrefs cannot be turned into an array")
        return value.buffer().to_numpy()
    if isinstance(value, Tensor):
        return value.arrays()[0].copy()
    if isinstance(type, VectorType):
        return np.array(value[0])
    return bool(value) if type == I1 else value


def as_array(value: Any, type: Type) -> Any:
    """Any result as a NumPy array; a number has no dims."""
    if isinstance(value, MemRef | Tensor) or isinstance(type, VectorType):
        return exported(value, type)
    if isinstance(type, FunctionType):
        raise InvalidArgumentError("a function cannot be turned into an array")
    buffer = Buffer.allocate((), type)
    cells_in(buffer.memory, type)[0] = value
    return buffer.to_numpy()


def unwritten_in(value: Any) -> Array | None:
    """Which elements of a value have never been written; None if all have."""
    if isinstance(value, MemRef):
        return unwritten_elements(value)
    lanes = value.arrays() if isinstance(value, Tensor) else value
    return either(lanes[1]) if type(lanes) is tuple else None


def check_results(function: FunctionLike, results: Sequence[Any]) -> None:
    """The caller reads every memref that it is given."""
    for memref in results:
        try:
            if isinstance(memref, MemRef):
                memref.window.allocation.check_alive("returns")
                memref.check_all()
        except Fault as fault:
            raise error_at(function, fault) from None
