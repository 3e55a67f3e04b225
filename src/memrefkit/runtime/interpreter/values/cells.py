"""Reading and writing the interpreter's values in bytes, laid out as compiled code has them."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

from memrefkit import limits
from memrefkit.ir.builtin.attributes import DialectAttr
from memrefkit.ir.builtin.dense import DenseElementsAttr
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType, element_bytes
from memrefkit.ir.builtin.types import (
    BF16,
    F16,
    F32,
    F64,
    I1,
    INDEX,
    UNKNOWN,
    BaseTensorType,
    ComplexType,
    FloatType,
    FunctionType,
    IndexType,
    IntegerType,
    VectorType,
)
from memrefkit.ir.element import Type
from memrefkit.runtime.dtypes import Array, dtype_of
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.values import numbers
from memrefkit.runtime.interpreter.values.vector_bytes import VectorBytes

_MOST_LANES = 2**24
#: NumPy's limit, less one for the bytes of an element.
MOST_DIMS = 31
#: The types that a memoryview reads and writes by itself.
_FORMATS: dict[Type, Any] = {
    F64: "d",
    INDEX: "q",
    **{IntegerType(8 << n): letter for n, letter in enumerate("bhiq")},
    **{IntegerType(8 << n, "u"): letter for n, letter in enumerate("BHIQ")},
}


class Codec(NamedTuple):
    """From an element's bytes, as one number, to its value, and back."""

    size: int
    decode: Callable[[int], Any]
    encode: Callable[[Any], int]


@lru_cache(maxsize=1024)
def check_type(type: Type) -> None:
    """Raises `Unsupported` for a type whose values cannot be held."""
    if len(getattr(type, "shape", ())) > MOST_DIMS and not isinstance(type, BaseMemRefType):
        raise Unsupported(limits.exceeded(f"the rank of '{type}'", MOST_DIMS))
    if isinstance(type, BaseMemRefType):
        element = type.element_type
        (check_type if isinstance(element, BaseMemRefType) else codec_of)(element)
        if isinstance(type, MemRefType) and isinstance(type.layout, DialectAttr):
            raise Unsupported(f"the layout of '{type}' is not known")
    elif isinstance(type, BaseTensorType):
        codec_of(type.element_type)
    elif isinstance(type, VectorType):
        if prod(type.shape) > _MOST_LANES:
            raise Unsupported(limits.exceeded(f"the number of elements of '{type}'", _MOST_LANES))
        _check_scalar(type.element_type)
    elif isinstance(type, ComplexType):
        codec_of(type)
    elif getattr(type, "name", "") in ("gpu.async.token", "gpu.mma_matrix"):
        return
    elif not isinstance(type, FunctionType) and type is not UNKNOWN:
        _check_scalar(type)


def _check_scalar(type: Type) -> None:
    is_float = isinstance(type, FloatType) and type.width <= 64
    if not is_float and not (isinstance(type, IntegerType | IndexType) and type.width):
        raise Unsupported(f"values of type '{type}' are not supported")


@lru_cache(maxsize=256)
def codec_of(type: Type) -> Codec:
    """Raises `Unsupported` for a type that memory cannot hold."""
    size = element_bytes(type) or 0
    if isinstance(type, ComplexType) and isinstance(type.element_type, FloatType):
        pair = _sequence(size, codec_of(type.element_type), [0, size // 2])
        return Codec(
            size,
            lambda bits: complex(*pair.decode(bits)),
            lambda value: pair.encode((value.real, value.imag)),
        )
    if isinstance(type, VectorType):
        check_type(type)
        held = VectorBytes(type)
        return Codec(held.size, held.decode, held.encode)
    _check_scalar(type)
    if isinstance(type, FloatType) or type == I1:
        return Codec(size, numbers.decoder(type), numbers.encoder(type))
    # With its sign extended, an integer of an odd width is right as the next wider NumPy type.
    return Codec(size, numbers.decoder(type), numbers.encoder(IntegerType(8 * size)))


def _sequence(size: int, part: Codec, starts: list[int]) -> Codec:
    return Codec(
        size,
        lambda bits: tuple([part.decode(bits >> 8 * start) for start in starts]),
        lambda values: sum(part.encode(v) << 8 * at for v, at in zip(values, starts, strict=True)),
    )


class _CodedCells:
    def __init__(self, data: memoryview, codec: Codec) -> None:
        self._data = data
        self._size, self._decode, self._encode = codec

    def __getitem__(self, position: int) -> Any:
        start = position * self._size
        return self._decode(int.from_bytes(self._data[start : start + self._size], "little"))

    def __setitem__(self, position: int, value: Any) -> None:
        start = position * self._size
        self._data[start : start + self._size] = self._encode(value).to_bytes(self._size, "little")


class _FloatCells:
    """The processor quiets a signalling NaN on its way to a double or back, so NaNs go by bits."""

    def __init__(self, memory: Array, type: Type) -> None:
        self._numbers = memory.view(dtype_of(type))
        self._nans = _CodedCells(memory.data, codec_of(type))

    def __getitem__(self, position: int) -> Any:
        value = self._numbers.item(position)
        return value if value == value else self._nans[position]

    def __setitem__(self, position: int, value: float) -> None:
        (self._numbers if value == value else self._nans)[position] = value


def dense_values(elements: DenseElementsAttr, as_stored: bool = False) -> list[Any]:
    """`as_stored` leaves a splat as one value."""
    type: Any = elements.element_type
    values = elements.stored_values
    if values and isinstance(values[0], int):
        values = list(map(numbers.wrapper(type), values))
    elif any(value != value for value in values):  # only its bits have a NaN's payload
        data, size, decode = elements.stored_data, elements.element_size, codec_of(type).decode
        starts = range(0, len(data), size)
        values = [decode(int.from_bytes(data[at : at + size], "little")) for at in starts]
    return values * elements.count if elements.is_splat and not as_stored else values


def cells_in(memory: Array, type: Type) -> Any:
    """The elements that fill `memory`, to get and to set by position."""
    if type in (F32, F16, BF16):
        return _FloatCells(memory, type)
    if type in _FORMATS and memory.size:
        return memory.data.cast(_FORMATS[type])
    return _CodedCells(memory.data, codec_of(type))
