"""Many elements at once, as a NumPy array that has the bytes which memory has for them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import Any, TypeAlias

import numpy as np

from memrefkit.ir.builtin.dense import DenseElementsAttr
from memrefkit.ir.builtin.types import F32, F64, I8, I16, I32, I64, INDEX
from memrefkit.ir.element import Type
from memrefkit.runtime.dtypes import Array, dtype_of
from memrefkit.runtime.interpreter.values.cells import cells_in, codec_of, dense_values
from memrefkit.runtime.interpreter.values.memory import WRITTEN
from memrefkit.runtime.interpreter.values.memrefs import MemRef
from memrefkit.runtime.interpreter.values.quota import LEAST_COUNTED_BYTES, check_byte_count
from memrefkit.runtime.interpreter.values.races import running_in_parallel

#: NumPy takes and gives the values of these as they are held, but for the bits of a NaN.
PLAIN_TYPES = frozenset([F32, F64, I8, I16, I32, I64, INDEX])

#: The value of a vector, or of any array that an op computes with: its elements, and which of them
#: are unwritten unless none is. Neither array is ever changed. With no dims, it may be a scalar.
Lanes: TypeAlias = "tuple[Array, Array | None]"

element_dtype = lru_cache(maxsize=256)(dtype_of)


def array_of(scalars: Sequence[Any], element: Type) -> Array:
    """A 1-D array of the interpreter's values."""
    dtype = element_dtype(element)
    if element in PLAIN_TYPES and all(one == one for one in scalars):
        return np.array(scalars, dtype)
    size, _, encode = codec_of(element)
    return np.frombuffer(b"".join([encode(one).to_bytes(size, "little") for one in scalars]), dtype)


def scalars_of(array: Array, element: Type) -> list[Any]:
    """The interpreter's values, in row-major order."""
    if element in PLAIN_TYPES:
        scalars: list[Any] = array.ravel().tolist()
        if all(one == one for one in scalars):
            return scalars
    cells = cells_in(np.frombuffer(array.tobytes(), np.uint8), element)
    return [cells[position] for position in range(array.size)]


def scalar_array(scalar: Any, element: Type) -> Array:
    """An array with no dims."""
    return array_of([scalar], element).reshape(())


def scalar_of(array: Array, element: Type) -> Any:
    return scalars_of(array, element)[0]


def filled(shape: Sequence[int], scalar: Array) -> Array:
    """A read-only array that takes no memory, of a shape that memory could hold."""
    check_byte_count(shape, scalar.itemsize)
    return np.broadcast_to(scalar, shape)


def dense_array(elements: DenseElementsAttr) -> Array:
    element = elements.element_type
    dtype = element_dtype(element)
    if element in PLAIN_TYPES or (
        elements.element_size == dtype.itemsize and dtype.kind not in "iu"
    ):
        stored = np.frombuffer(elements.stored_data, dtype)
    else:
        stored = array_of(dense_values(elements, as_stored=True), element)
    if stored.size == 1:
        return filled(elements.shape, stored.reshape(()))
    return stored.reshape(elements.shape)


def _marks(memref: MemRef) -> Array:
    """With a last dim for the words that an element's marks take."""
    size = memref.window.size
    word = min(size & -size, 8)
    return memref.array(np.dtype((f"i{word}", (size // word,))), of_marks=True)


def read_array(memref: MemRef) -> Lanes:
    """A view of the elements, which a later write changes; and which are unwritten, if any is."""
    memref.check_all()
    window = memref.window
    values = memref.array(element_dtype(window.element))
    if (races := running_in_parallel()) and values.size:
        races.read_all(*memref.stamps())
    return values, unwritten_elements(memref)


def unwritten_elements(memref: MemRef) -> Array | None:
    """None if there are none."""
    window, layout = memref
    if window.is_written:
        return None
    if layout.num_elements > max(window.readable, LEAST_COUNTED_BYTES):  # a broadcast, or windows
        if window.part_of(window.allocation.marks).min(initial=0xFF) == 0xFF:
            return None
        check_byte_count(layout.sizes, 2)
    is_unmarked = _marks(memref) != WRITTEN
    return np.asarray(is_unmarked.any(axis=-1)) if is_unmarked.any() else None


def mark_written(memref: MemRef) -> None:
    if not memref.window.is_written:
        _marks(memref)[...] = WRITTEN


def write_array(memref: MemRef, values: Array, unwritten: Array | None = None) -> None:
    """`values` must broadcast to the memref's sizes."""
    memref.check_all(is_write=True)
    window = memref.window
    target = memref.array(element_dtype(window.element))
    if (races := running_in_parallel()) and target.size:
        races.write_all(*memref.stamps(), target, values)
    target[...] = values
    if unwritten is not None:
        window.allocation.note_written(False)
        _marks(memref)[...] = np.where(unwritten, 0, WRITTEN)[..., None]
    else:
        mark_written(memref)


def either(*flags: Array | None) -> Array | None:
    """The lanes that are flagged in any of them; None if there are none."""
    given = [one for one in flags if one is not None]
    joined = reduce(np.logical_or, given) if given else None
    return joined if joined is not None and np.count_nonzero(joined) else None
