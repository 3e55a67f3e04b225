"""Between the lanes of a vector and the elements of a memref or a tensor, with their marks."""

from __future__ import annotations

from typing import Any

import numpy as np

from memrefkit.ir.builtin.types import VectorType
from memrefkit.runtime.dtypes import Array, raw_dtype
from memrefkit.runtime.interpreter.values.arrays import Lanes, either, element_dtype
from memrefkit.runtime.interpreter.values.memory import Window
from memrefkit.runtime.interpreter.values.vector_bytes import VectorBytes


class LaneStorage:
    """For one type of element, which may be a vector itself, and one of vector."""

    def __init__(self, element: Any, vector: VectorType) -> None:
        self._held = VectorBytes(element) if isinstance(element, VectorType) else None
        self._dtype = element_dtype(vector.element_type)
        self._stored = element_dtype(getattr(element, "element_type", element))
        self._inner: tuple[int, ...] = getattr(element, "shape", ())
        size = self._held.size if self._held else self._stored.itemsize
        self._written_mark = np.frombuffer(b"\xff" * size, raw_dtype(size)).reshape(())

    def stored_as(self, values: Array) -> Array:
        if self._dtype is not self._stored:
            values = values.view(self._stored)
        return self._held.raw(values) if self._held else values

    def _lanes_in(self, stored: Array) -> Array:
        values = self._held.lanes(stored) if self._held else stored
        return values if self._dtype is self._stored else values.view(self._dtype)

    def from_memory(self, window: Window, positions: Array, first: int = 0) -> Lanes:
        if not positions.size:
            return np.zeros((0, *self._inner), self._dtype), None
        elements, marks = window.arrays
        values = self._lanes_in(elements[first:].take(positions))
        if window.is_written:
            return values, None
        found = marks[first:].take(positions)
        if not found.tobytes().strip(b"\xff"):
            return values, None
        if self._held:
            return values, either(self._held.unwritten(found))
        return values, found != self._written_mark

    def to_memory(
        self,
        window: Window,
        positions: Array,
        values: Array,
        unwritten: Array | None,
        first: int = 0,
    ) -> None:
        if not positions.size:
            return
        elements, marks = window.arrays
        elements[first:][positions] = self.stored_as(values)
        if unwritten is not None:
            window.allocation.note_written(False)
            mark = self._written_mark
            marks[first:][positions] = (
                self._held.marks(unwritten)
                if self._held
                else np.where(unwritten, np.zeros_like(mark), mark)
            )
        elif not window.is_written:
            marks[first:][positions] = self._written_mark

    def from_tensor(self, stored: Array, unwritten: Array | None) -> Lanes:
        values = self._lanes_in(stored)
        if unwritten is not None and self._inner:
            unwritten = np.broadcast_to(unwritten[..., *[None] * len(self._inner)], values.shape)
        return values, unwritten

    def for_tensor(self, values: Array, unwritten: Array | None) -> Lanes:
        stored = self.stored_as(values)
        if self._held:
            stored = stored.view(f"V{self._held.size}")
        if unwritten is not None and self._inner:
            unwritten = np.asarray(unwritten.all(axis=tuple(range(-len(self._inner), 0))))
        return stored, unwritten
