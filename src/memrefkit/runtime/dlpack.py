"""DLPack. NumPy does the work, but knows no small floats, so those pass as unsigned integers."""

from __future__ import annotations

import ctypes
from typing import Any

import numpy as np

from memrefkit.ir.builtin.types import FloatType
from memrefkit.runtime.dtypes import DTYPE_NAMES, Array, DType, dtype_of, raw_dtype

_UNSIGNED = 1
_SMALL_FLOATS = {
    4: "bf16",
    7: "f8E3M4",
    8: "f8E4M3",
    9: "f8E4M3B11FNUZ",
    10: "f8E4M3FN",
    11: "f8E4M3FNUZ",
    12: "f8E5M2",
    13: "f8E5M2FNUZ",
    14: "f8E8M0FNU",
}
_CODES = {DTYPE_NAMES[FloatType(name)]: code for code, name in _SMALL_FLOATS.items()}

_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _Tensor(ctypes.Structure):
    """`DLTensor`, as far as its type code."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
    )


class _VersionedTensor(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("context", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", _Tensor),
    )


def _tensor_in(capsule: object) -> Any:
    name = _capsule_name(capsule)
    address = _capsule_pointer(capsule, name)
    if name == b"dltensor_versioned":
        return _VersionedTensor.from_address(address).tensor
    return _Tensor.from_address(address)


def export(array: Array, **options: Any) -> Any:
    if array.dtype.name not in _CODES:
        return array.__dlpack__(**options)
    capsule = array.view(raw_dtype(array.itemsize)).__dlpack__(**options)
    _tensor_in(capsule).code = _CODES[array.dtype.name]
    return capsule


class _Relabelled:
    """Passes on a producer's tensor, and notes the small float that it really holds."""

    def __init__(self, producer: Any) -> None:
        self.producer = producer
        self.dtype: DType | None = None

    def __dlpack__(self, **options: Any) -> Any:
        capsule = self.producer.__dlpack__(**options)
        tensor = _tensor_in(capsule)
        if tensor.code in _SMALL_FLOATS:
            self.dtype, tensor.code = dtype_of(FloatType(_SMALL_FLOATS[tensor.code])), _UNSIGNED
        return capsule

    def __dlpack_device__(self) -> Any:
        return self.producer.__dlpack_device__()


def receive(producer: Any) -> Array:
    relabelled = _Relabelled(producer)
    array = np.from_dlpack(relabelled)
    return array if relabelled.dtype is None else array.view(relabelled.dtype)
