"""Arguments and results as `.npy` files."""

from __future__ import annotations

import warnings
from tokenize import TokenError

import numpy as np

from memrefkit.ir.builtin.types import FunctionType
from memrefkit.ir.element import Type
from memrefkit.runtime.dtypes import Array, dtype_of
from memrefkit.runtime.errors import InvalidArgumentError


def load_array(path: str, type: Type) -> Array:
    """The array in a file, for a parameter of this type. Writing to it leaves the file alone."""
    try:
        with warnings.catch_warnings(action="ignore"):
            # Mapped first, so that a header which promises too much costs no memory.
            array: Array = np.array(np.lib.format.open_memmap(path, mode="r"))
    except (ValueError, OverflowError, TypeError, SyntaxError, TokenError, MemoryError) as error:
        raise InvalidArgumentError(f"{path} is not a usable .npy file: {error}") from None
    if array.dtype.kind == "V" and not array.dtype.names and not isinstance(type, FunctionType):
        # The format has no names for types such as bf16, and stores them as raw bytes.
        wanted = dtype_of(getattr(type, "element_type", type))
        if wanted.isbuiltin != 1 and wanted.itemsize == array.itemsize:
            return array.view(wanted)
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def save_array(path: str, array: Array) -> None:
    if array.dtype.isbuiltin == 2:  # one of ml_dtypes' own
        array = array.view(f"V{array.itemsize}")
    with open(path, "wb") as file:
        np.save(file, array, allow_pickle=False)
