"""The value of a tensor. It never changes, yet an update costs no more than the part updated."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from memrefkit.ir.element import Type
from memrefkit.layout.dynamic import may_equal
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.interpreter.faults import Fault
from memrefkit.runtime.interpreter.values.arrays import element_dtype, filled, scalars_of
from memrefkit.runtime.interpreter.values.quota import LEAST_COUNTED_BYTES, current_quota

#: To keep what an update overwrote costs about as much as to copy this many elements.
_LEAST_COST = 1024


class Tensor:
    """An array of `values`; and, unless all have been written, one that says which are `unwritten`.

    An update takes over the arrays if nobody else has seen them, and leaves the older tensor only
    what it overwrote. That one is put together again if it is ever read, which few programs do.
    """

    __slots__ = ("_credit", "_newer", "_overwritten", "_unwritten", "_values", "shape")

    def __init__(self, values: Array, unwritten: Array | None = None) -> None:
        """The arrays may be any views. They are never written, and nobody else may write them."""
        self._values, self._unwritten = values, unwritten
        self.shape: tuple[int, ...] = values.shape
        #: How many more elements may be overwritten in place. It bounds what older tensors keep.
        self._credit = 0
        self._newer: Tensor | None = None
        self._overwritten: tuple[Any, Array, Array | None]
        if values.nbytes >= LEAST_COUNTED_BYTES:
            current_quota().hold(values)

    def arrays(self) -> tuple[Array, Array | None]:
        """`values` and `unwritten`, to read and to keep. The next update then costs a copy."""
        if self._newer is not None:
            self._restore()
        if self._credit and self._unwritten is not None and not self._unwritten.any():
            self._unwritten = None
        self._credit = 0
        return self._values, self._unwritten

    def part(self, key: Any) -> tuple[Array, Array | None]:
        """The same for the elements at a NumPy index, with no cost for later updates."""
        if self._newer is not None:
            self._restore()
        values = self._values[key]
        unwritten = None if self._unwritten is None else self._unwritten[key]
        return (
            np.array(values) if self._credit else np.asarray(values),
            np.array(unwritten) if unwritten is not None and unwritten.any() else None,
        )

    def updated(self, key: Any, values: Any, unwritten: Array | None = None) -> Tensor:
        """The tensor that has other elements at a NumPy index."""
        if self._newer is not None:
            self._restore()
        if self._credit:
            self._overwritten = key, *self.part(key)
            new = self._newer = Tensor(self._values, self._unwritten)
            new._credit = max(self._credit - max(self._overwritten[1].size, _LEAST_COST), 0)
        else:
            new = self._copy()
            new._credit = new._values.size if new._values.size > _LEAST_COST else 0
        new._put(key, values, unwritten)
        return new

    def rearranged(self, move: Callable[[Array], Array]) -> Tensor:
        """The tensor whose elements are where `move` puts them."""
        values, unwritten = self.arrays()
        return Tensor(move(values), None if unwritten is None else move(unwritten))

    def _copy(self) -> Tensor:
        unwritten = self._unwritten
        is_whole = unwritten is None or not unwritten.any()
        return Tensor(self._values.copy(), None if is_whole else np.array(unwritten))

    def _put(self, key: Any, values: Any, unwritten: Array | None) -> None:
        self._values[key] = values
        if self._unwritten is None and unwritten is not None:
            self._unwritten = np.zeros(self.shape, bool)
        if self._unwritten is not None:
            self._unwritten[key] = False if unwritten is None else unwritten

    def _restore(self) -> None:
        undone, newest = [], self
        while newest._newer is not None:
            undone.append(newest._overwritten)
            newest = newest._newer
        own = newest._copy()
        for overwritten in reversed(undone):
            own._put(*overwritten)
        self._values, self._unwritten, self._newer = own._values, own._unwritten, None
        self._credit = 0
        del self._overwritten


def empty_tensor(sizes: Sequence[int], type: Any) -> Tensor:
    """For a tensor or a vector type. A new sparse tensor is all zeros."""
    values = filled(sizes, np.zeros((), element_dtype(type.element_type)))
    is_sparse = str(getattr(type, "encoding", "")).startswith("#sparse_tensor.")
    return Tensor(values, None if is_sparse or not values.size else np.broadcast_to(True, sizes))


def written_values(tensor: Tensor) -> Array:
    """For an op that reads every element."""
    values, unwritten = tensor.arrays()
    if unwritten is not None and unwritten.any():
        element = np.argwhere(unwritten)[0].tolist()
        raise Fault("uninitialized-read", f"reads element {element}, which has never been written")
    return values


def written_scalars(tensor: Tensor, element: Type) -> list[Any]:
    return scalars_of(written_values(tensor), element)


def fits_shape(sizes: Sequence[Any], shape: Sequence[Any]) -> bool:
    return len(sizes) == len(shape) and all(map(may_equal, sizes, shape))


def check_shape(sizes: Sequence[int], type: Type, verb: str, is_cast: bool = False) -> None:
    """Hold a result's sizes to what its type says of them."""
    if not fits_shape(sizes, getattr(type, "shape", sizes)):
        message = f"{verb} the sizes {list(sizes)}, which are not those of '{type}'"
        raise Fault("bad-cast" if is_cast else "shape-mismatch", message)
