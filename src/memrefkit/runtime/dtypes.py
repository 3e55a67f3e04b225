"""MLIR's element types as NumPy dtypes, and back."""

from __future__ import annotations

from typing import Any, TypeAlias, cast

import ml_dtypes
import numpy as np

from memrefkit.ir.builtin.memref_type import element_bytes
from memrefkit.ir.builtin.types import F32, F64, ComplexType, IndexType, IntegerType, scalar_type
from memrefkit.ir.element import Type
from memrefkit.parsing import parse_type
from memrefkit.runtime.errors import InvalidArgumentError

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
DType: TypeAlias = np.dtype[Any]

_SCALARS = {
    "i1": np.bool_,
    "i2": ml_dtypes.int2,
    "ui2": ml_dtypes.uint2,
    "i4": ml_dtypes.int4,
    "ui4": ml_dtypes.uint4,
    **{f"i{width}": f"int{width}" for width in (8, 16, 32, 64)},
    **{f"ui{width}": f"uint{width}" for width in (8, 16, 32, 64)},
    **{f"f{width}": f"float{width}" for width in (16, 32, 64)},
    "bf16": ml_dtypes.bfloat16,
    "f8E3M4": ml_dtypes.float8_e3m4,
    "f8E4M3": ml_dtypes.float8_e4m3,
    "f8E4M3B11FNUZ": ml_dtypes.float8_e4m3b11fnuz,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E4M3FNUZ": ml_dtypes.float8_e4m3fnuz,
    "f8E5M2": ml_dtypes.float8_e5m2,
    "f8E5M2FNUZ": ml_dtypes.float8_e5m2fnuz,
    "f8E8M0FNU": ml_dtypes.float8_e8m0fnu,
    "f6E2M3FN": ml_dtypes.float6_e2m3fn,
    "f6E3M2FN": ml_dtypes.float6_e3m2fn,
    "f4E2M1FN": ml_dtypes.float4_e2m1fn,
}
DTYPES: dict[Type, DType] = {
    **{scalar_type(name): np.dtype(scalar) for name, scalar in _SCALARS.items()},
    ComplexType(F32): np.dtype(np.complex64),
    ComplexType(F64): np.dtype(np.complex128),
}
"""The element types that NumPy has an exact match for."""
_ELEMENT_TYPES = {dtype: element for element, dtype in DTYPES.items()}


def as_element_type(given: Any) -> Type:
    """An element type, from itself, from its text such as `"f32"`, or from a dtype."""
    if isinstance(given, str):
        return cast("Type", parse_type(given))
    return given if isinstance(given, Type) else element_type_of(given)


def dtype_of(element: Type | str) -> DType:
    """The dtype that holds an element as compiled code does.

    Any other integer of up to 64 bits takes the next wider one. What NumPy has no numbers for,
    such as `f128` or a vector, is raw bytes.
    """
    element = as_element_type(element)
    if element in DTYPES:
        return DTYPES[element]
    size = element_bytes(element)
    if size is None or size >= 2**31:
        raise InvalidArgumentError(f"a buffer cannot hold elements of type '{element}'")
    if isinstance(element, IntegerType | IndexType) and size <= 8:
        return np.dtype(f"{'u' if element.signedness == 'u' else 'i'}{size}")
    return np.dtype(f"V{size}")


def element_type_of(dtype: Any) -> Type:
    """The element type for a dtype. Signed integers become signless."""
    try:
        dtype = np.dtype("no dtype" if dtype is None else dtype)  # NumPy takes None for float64
    except (TypeError, ValueError):
        raise InvalidArgumentError(f"expected an element type or dtype, not {dtype!r}") from None
    if dtype not in _ELEMENT_TYPES:
        reason = "" if dtype.isnative else ": its byte order is not this machine's"
        raise InvalidArgumentError(f"the dtype {dtype} has no MLIR element type{reason}")
    return _ELEMENT_TYPES[dtype]


def raw_dtype(size: int) -> DType:
    """A dtype that moves `size` bytes and never looks at them."""
    return np.dtype(f"u{size}" if size in (1, 2, 4, 8) else f"V{size}")


def alignment_of(dtype: DType) -> int:
    """The largest power of two that divides the element's size, up to a cache line."""
    return min(dtype.itemsize & -dtype.itemsize, 64)
