"""MLIR's element types as NumPy dtypes, and back."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, TypeAlias, cast

import numpy as np

from memrefkit.ir.builtin.memref_type import element_bytes
from memrefkit.ir.builtin.types import F32, F64, ComplexType, IndexType, IntegerType, scalar_type
from memrefkit.ir.element import Type
from memrefkit.parsing import parse_type
from memrefkit.runtime.errors import InvalidArgumentError

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
DType: TypeAlias = np.dtype[Any]

_SCALARS = {
    "i1": "bool",
    "i2": "int2",
    "ui2": "uint2",
    "i4": "int4",
    "ui4": "uint4",
    **{f"i{width}": f"int{width}" for width in (8, 16, 32, 64)},
    **{f"ui{width}": f"uint{width}" for width in (8, 16, 32, 64)},
    **{f"f{width}": f"float{width}" for width in (16, 32, 64)},
    "bf16": "bfloat16",
    "f8E3M4": "float8_e3m4",
    "f8E4M3": "float8_e4m3",
    "f8E4M3B11FNUZ": "float8_e4m3b11fnuz",
    "f8E4M3FN": "float8_e4m3fn",
    "f8E4M3FNUZ": "float8_e4m3fnuz",
    "f8E5M2": "float8_e5m2",
    "f8E5M2FNUZ": "float8_e5m2fnuz",
    "f8E8M0FNU": "float8_e8m0fnu",
    "f6E2M3FN": "float6_e2m3fn",
    "f6E3M2FN": "float6_e3m2fn",
    "f4E2M1FN": "float4_e2m1fn",
}
#: The element types that NumPy or ml_dtypes has an exact match for.
DTYPE_NAMES: dict[Type, str] = {
    **{scalar_type(name): dtype for name, dtype in _SCALARS.items()},
    ComplexType(F32): "complex64",
    ComplexType(F64): "complex128",
}
_ELEMENT_TYPES = {name: element for element, name in DTYPE_NAMES.items()}


def _package_of(name: str) -> ModuleType:
    """ml_dtypes takes longer to import than a small program to run."""
    is_numpys = name == "bool" or hasattr(np, name)
    return np if is_numpys else import_module("ml_dtypes")


@cache
def _named(name: str) -> DType:
    _package_of(name)  # which teaches NumPy the name
    return np.dtype(name)


def float_info(dtype: DType) -> Any:
    """`np.finfo`, also for the small floats."""
    return _package_of(dtype.name).finfo(dtype)


def precision_of(dtype: DType) -> int:
    """In bits."""
    return int(float_info(dtype).nmant) + 1


def is_float(array: Array) -> bool:
    """Real or complex."""
    return "float" in array.dtype.name or array.dtype.kind == "c"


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
    if element in DTYPE_NAMES:
        return _named(DTYPE_NAMES[element])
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
    if dtype.name not in _ELEMENT_TYPES or not dtype.isnative:
        reason = "" if dtype.isnative else ": its byte order is not this machine's"
        raise InvalidArgumentError(f"the dtype {dtype} has no MLIR element type{reason}")
    return _ELEMENT_TYPES[dtype.name]


def raw_dtype(size: int) -> DType:
    """A dtype that moves `size` bytes and never looks at them."""
    return np.dtype(f"u{size}" if size in (1, 2, 4, 8) else f"V{size}")


def alignment_of(dtype: DType) -> int:
    """The largest power of two that divides the element's size, up to a cache line."""
    return min(dtype.itemsize & -dtype.itemsize, 64)
