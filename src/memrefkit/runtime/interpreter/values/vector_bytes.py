"""A vector as one element of memory: rows that are padded to a power of two, of packed lanes."""

from __future__ import annotations

from math import prod
from typing import Any

import numpy as np

from memrefkit.ir.builtin.memref_type import element_bytes
from memrefkit.ir.builtin.types import IntegerType, VectorType
from memrefkit.runtime.dtypes import Array, dtype_of, raw_dtype


class VectorBytes:
    """Between arrays of such elements, as raw bytes, and arrays with the lanes in further dims."""

    def __init__(self, type: VectorType) -> None:
        lane: Any = type.element_type
        self.size = element_bytes(VectorType(type.shape, lane)) or 0
        self._shape, self._dtype, self._width = type.shape, dtype_of(lane), lane.width
        self._row_lanes = (type.shape or (1,))[-1]
        self._row_size = self.size // prod(type.shape[:-1])
        self._is_packed = self._width != 8 * self._dtype.itemsize
        self._has_sign = isinstance(lane, IntegerType) and lane.signedness != "u" and lane.width > 1

    def _parts(self, raw: Array) -> Array:
        """With a last dim for the bits of a lane if they are packed, and else for its bytes."""
        rows = np.frombuffer(raw.tobytes(), np.uint8).reshape(-1, self._row_size)
        count = self._width if self._is_packed else self._dtype.itemsize
        if self._is_packed:
            rows = np.unpackbits(rows, axis=1, bitorder="little")
        return rows[:, : self._row_lanes * count].reshape(*raw.shape, *self._shape, count)

    def _joined(self, parts: Array, shape: tuple[int, ...], padding: int) -> Array:
        rows = parts.reshape(-1, self._row_lanes * parts.shape[-1])
        whole = np.full((len(rows), self._row_size * (8 if self._is_packed else 1)), padding, "u1")
        whole[:, : rows.shape[1]] = rows
        if self._is_packed:
            whole = np.packbits(whole, axis=1, bitorder="little")
        outer = shape[: len(shape) - len(self._shape)]
        return whole.reshape(-1).view(raw_dtype(self.size)).reshape(outer)

    def lanes(self, raw: Array) -> Array:
        parts = self._parts(raw)
        if self._is_packed:
            bits = np.zeros((*parts.shape[:-1], 8 * self._dtype.itemsize), np.uint8)
            if self._has_sign:
                bits[...] = parts[..., -1:]
            bits[..., : self._width] = parts
            parts = np.packbits(bits, axis=-1, bitorder="little")
        return np.frombuffer(parts.tobytes(), self._dtype).reshape(parts.shape[:-1])

    def raw(self, lanes: Array) -> Array:
        parts = np.frombuffer(lanes.tobytes(), np.uint8).reshape(-1, self._dtype.itemsize)
        if self._is_packed:
            parts = np.unpackbits(parts, axis=1, count=self._width, bitorder="little")
        return self._joined(parts, lanes.shape, 0)

    def unwritten(self, marks: Array) -> Array:
        """From the marks of the elements, which have a bit for each bit."""
        return np.asarray((self._parts(marks) == 0).any(axis=-1))

    def marks(self, unwritten: Array) -> Array:
        count = self._width if self._is_packed else self._dtype.itemsize
        parts = np.repeat(np.where(unwritten, 0, 0xFF).reshape(-1, 1), count, axis=1)
        return self._joined(parts, unwritten.shape, 0xFF)

    def decode(self, bits: int) -> tuple[Array, None]:
        raw = np.frombuffer(bits.to_bytes(self.size, "little"), raw_dtype(self.size))
        return self.lanes(raw.reshape(())), None

    def encode(self, vector: tuple[Array, Array | None]) -> int:
        return int.from_bytes(self.raw(vector[0]).tobytes(), "little")
