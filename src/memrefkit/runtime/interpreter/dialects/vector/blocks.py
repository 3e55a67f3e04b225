"""Reading and writing the lanes of a vector in a memref or a tensor, with the memory checks."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from memrefkit.ir.builtin.types import VectorType
from memrefkit.ir.core import Value
from memrefkit.ir.interfaces.arithmetic import ConstantLike
from memrefkit.ir.interfaces.effects import Access, Write
from memrefkit.layout.strided import Layout, row_major_strides
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.dialects.vector.storage import LaneStorage
from memrefkit.runtime.interpreter.faults import Unsupported, action_on, check_indices
from memrefkit.runtime.interpreter.python_code import tuple_of
from memrefkit.runtime.interpreter.values.arrays import Lanes, either, element_dtype
from memrefkit.runtime.interpreter.values.memrefs import MemRef
from memrefkit.runtime.interpreter.values.numbers import Ints
from memrefkit.runtime.interpreter.values.races import running_in_parallel
from memrefkit.runtime.interpreter.values.tensors import Tensor

#: Some lanes, as a NumPy index; and for each dim of the source, the index that each of them has.
Picked = tuple[Any, tuple[Array, ...]]

_MOST_TABLES = 16
#: No sum of an index and a lane overflows below this, and no dim is as long.
_FAR = 2**62


def access_block(compiler: Compiler, effect: Access, vector: Value, indices: Sequence[str]) -> None:
    """One that has no mask and no map."""
    code, block = compiler.code, Block.along_last_dims(compiler, effect, vector)
    arguments = compiler.name(effect.value), tuple_of(indices)
    if isinstance(effect, Write):
        code.line(code.call(block.write, *arguments, compiler.name(vector)))
    else:
        compiler.define(vector, code.call(block.read, *arguments))


def may_spill(effect: Any) -> bool:
    """As for the rules, a row may go on into the next unless that depends on a changing column."""
    column, width = effect.elements.indices[-1], effect.value.type.shape[-1]
    is_fixed = isinstance(getattr(column, "op", None), ConstantLike)
    return is_fixed or (isinstance(width, int) and effect.data.type.shape[-1] > width)


class Block:
    """The elements that the lanes of a vector stand for, from some indices on.

    Dim `i` of the vector runs along `dims[i]` of the source, or for None is a broadcast. If the
    source's elements are vectors, their dims follow. A lane past the end of a `clipped` dim is left
    out. With `spills`, one that is outside the last dim goes on through the rows that touch.
    """

    def __init__(
        self,
        compiler: Compiler,
        source: Any,
        vector: VectorType,
        dims: Sequence[int | None],
        clipped: Collection[int] = (),
        spills: bool = False,
    ) -> None:
        element, vector = compiler.sized(source.element_type), compiler.sized(vector)
        self._storage, self._dtype = (
            LaneStorage(element, vector),
            element_dtype(vector.element_type),
        )
        self._shape, self._inner = vector.shape[: len(dims)], vector.shape[len(dims) :]
        if self._inner != getattr(element, "shape", ()):
            raise Unsupported(f"'{vector}' is not made of whole elements of '{source}'")
        self._clipped, self._spills = clipped, spills
        self._lengths = [1] * source.rank
        self._distances = [np.zeros(self._shape, np.int64)] * source.rank
        for along, distance, size in zip(dims, np.indices(self._shape), self._shape, strict=True):
            if along is not None:
                self._distances[along], self._lengths[along] = distance, size
        self._tables: dict[Ints, tuple[Array, int, int]] = {}
        self._in_tile = self._table(row_major_strides(self._lengths))[0]

    @classmethod
    def along_last_dims(cls, compiler: Compiler, effect: Any, vector: Any) -> Block:
        source, type = effect.value.type, vector.type
        count = 0 if isinstance(source.element_type, VectorType) else type.rank
        if count > source.rank:
            raise Unsupported("the vector has more dims than the memref")
        spills = count == 1 and may_spill(effect)
        return cls(compiler, source, type, range(source.rank - count, source.rank), spills=spills)

    # A vector. The lanes that are not `on` are left out, and `offsets` are along the last dim.

    def read(
        self,
        source: MemRef | Tensor,
        starts: Ints,
        on: Array | None = None,
        others: Lanes | None = None,
        offsets: Array | None = None,
    ) -> Lanes:
        """The lanes that are left out are those of the `others`, which broadcast to the vector."""
        if offsets is None and _is_all(on) and (whole := self._read_whole(source, starts)):
            return whole
        lanes, key = self._picked(source, starts, on, offsets, is_write=False)
        if isinstance(source, Tensor):
            found, lacking = self._storage.from_tensor(*source.part(key))
        else:
            positions = self._positions(source, key, is_write=False)
            found, lacking = self._storage.from_memory(source.window, positions)
        shape = *self._shape, *self._inner
        values, unwritten = np.zeros(shape, self._dtype), np.zeros(shape, bool)
        if others is not None:
            values[...] = others[0].view(self._dtype)
            unwritten[...] = False if others[1] is None else others[1]
        values[lanes], unwritten[lanes] = found, False if lacking is None else lacking
        return values, either(unwritten)

    def write(
        self,
        target: MemRef | Tensor,
        starts: Ints,
        vector: Lanes,
        on: Array | None = None,
        offsets: Array | None = None,
    ) -> Tensor | None:
        """For a tensor, gives the updated one."""
        values, unwritten = vector
        if offsets is None and _is_all(on):
            if isinstance(target, Tensor):
                if tile := self._tile(target, starts):
                    stored, lacking = self._storage.for_tensor(values, unwritten)
                    tiled = None if lacking is None else self._as_tile(lacking)
                    return target.updated(tile, self._as_tile(stored), tiled)
            elif place := self._place(target, starts, target.window.writable):
                self._storage.to_memory(target.window, place[1], values, unwritten, place[0])
                return None
        lanes, key = self._picked(target, starts, on, offsets, is_write=True)
        values = np.asarray(values)[lanes]
        unwritten = None if unwritten is None else either(np.asarray(unwritten)[lanes])
        if isinstance(target, Tensor):
            return (
                target.updated(key, *self._storage.for_tensor(values, unwritten)) if key else target
            )
        positions = self._positions(target, key, is_write=True, values=values)
        self._storage.to_memory(target.window, positions, values, unwritten)
        return None

    # The usual case, with all lanes on and in bounds. On any doubt these give None.

    def _read_whole(self, source: MemRef | Tensor, starts: Ints) -> Lanes | None:
        if isinstance(source, Tensor):
            if not (tile := self._tile(source, starts)):
                return None
            values, unwritten = source.part(tile)
            lacking = None if unwritten is None else unwritten.take(self._in_tile)
            return self._storage.from_tensor(values.take(self._in_tile), lacking)
        place = self._place(source, starts, source.window.readable)
        return place and self._storage.from_memory(source.window, place[1], place[0])

    def _tile(self, tensor: Tensor, starts: Ints) -> tuple[Any, ...] | None:
        key = []
        for start, length, size in zip(starts, self._lengths, tensor.shape, strict=True):
            if not 0 <= start <= size - length:
                return None
            key.append(slice(start, start + length))
        return *key, ...

    def _as_tile(self, lanes: Array) -> Array:
        tile = np.empty(self._lengths, lanes.dtype)
        tile.put(self._in_tile, lanes)
        return tile

    def _place(self, memref: MemRef, starts: Ints, limit: int) -> tuple[int, Array] | None:
        """The lowest position in the window, and how far from it each lane is."""
        (sizes, strides, position), lengths = memref.layout, self._lengths
        for dim, start in enumerate(starts):
            if not 0 <= start <= sizes[dim] - lengths[dim]:
                return None
            position += start * strides[dim]
        table, low, high = self._tables.get(strides) or self._table(strides)
        if position + low < 0 or position + high >= limit or running_in_parallel():
            return None
        return position + low, table

    def _table(self, strides: Ints) -> tuple[Array, int, int]:
        reaches = [(size - 1) * one for size, one in zip(self._lengths, strides, strict=True)]
        low = sum(min(one, 0) for one in reaches)
        table = np.zeros(self._shape, np.int64)
        for distance, stride, reach in zip(self._distances, strides, reaches, strict=True):
            if 0 < abs(reach) < _FAR:
                table += distance * stride
        if len(self._tables) == _MOST_TABLES:
            self._tables.clear()
        self._tables[strides] = table - max(low, -_FAR), low, sum(reaches) - low
        return self._tables[strides]

    # Any case

    def _picked(
        self,
        source: MemRef | Tensor,
        starts: Ints,
        on: Array | None,
        offsets: Array | None,
        is_write: bool,
    ) -> Picked:
        layout = Layout.row_major(source.shape) if isinstance(source, Tensor) else source.layout
        sizes, strides, _ = layout
        distances = self._distances if offsets is None else [*self._distances[:-1], offsets]
        near = [max(-_FAR, min(start, _FAR)) for start in starts]
        lanes: Any = np.ones(self._shape, bool) if on is None else on
        for dim in self._clipped:
            if near[dim] + self._lengths[dim] > sizes[dim]:
                lanes = lanes & (distances[dim] < sizes[dim] - near[dim])
        key = wanted = [one[lanes] + start for one, start in zip(distances, near, strict=True)]
        if (outside := _first_outside(key, sizes)) is not None and self._spills:
            key = _spilled(key, sizes, strides)
            outside = _first_outside(key, sizes)
        if outside is not None:
            at = int(np.argmax((key[outside] < 0) | (key[outside] >= sizes[outside])))
            element = [int(one[at]) + a - b for one, a, b in zip(wanted, starts, near, strict=True)]
            if isinstance(source, MemRef):
                source.window.allocation.check_alive(action_on(element, is_write))
            kind = "tensor" if isinstance(source, Tensor) else "memref"
            check_indices(element, kind, sizes, is_write, np.argwhere(lanes)[at].tolist())
        return lanes, tuple(key)

    def _positions(
        self, memref: MemRef, key: Sequence[Array], is_write: bool, values: Array | None = None
    ) -> Array:
        window, (sizes, strides, offset) = memref
        count = len(key[0]) if key else int(values is None or len(values))
        if not count:
            return np.zeros(0, np.int64)
        is_inside = memref.unpacked()[0] is window
        if not is_inside or (is_write and not window.writable):
            for at in range(count):
                memref.position([int(one[at]) for one in key], is_write)
        positions = np.full(count, offset)
        for index, stride, size in zip(key, strides, sizes, strict=True):
            positions += index * (stride if size > 1 else 0)
        if is_inside and (races := running_in_parallel()):
            if values is None:
                races.read_all(*memref.stamps(), tuple(key) or None)
            else:
                old = window.arrays[0][positions]
                races.write_all(
                    *memref.stamps(), old, self._storage.stored_as(values), tuple(key) or None
                )
        return positions


def _is_all(on: Array | None) -> bool:
    return on is None or 0 not in on.tobytes()


def _first_outside(key: Sequence[Array], sizes: Ints) -> int | None:
    for dim, index in enumerate(key):
        if np.count_nonzero(index.view(np.uint64) >= np.uint64(sizes[dim])):
            return dim
    return None


def _spilled(key: Sequence[Array], sizes: Ints, strides: Ints) -> list[Array]:
    """Carry what the last index has too much, or too little, to the dims before it."""
    carried = list(key)
    if _first_outside(key[:-1], sizes) is None:
        for dim in range(len(key) - 1, 0, -1):
            if not sizes[dim] or strides[dim - 1] != sizes[dim] * strides[dim]:
                break
            carry, carried[dim] = np.divmod(carried[dim], sizes[dim])
            carried[dim - 1] = carried[dim - 1] + carry
    return carried
