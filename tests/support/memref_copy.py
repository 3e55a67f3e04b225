"""`memrefCopy` from MLIR's `libmlir_c_runner_utils`."""

import ctypes
from functools import cache

from support.oracle import runner_library


@cache
def _library():
    return ctypes.CDLL(str(runner_library("mlir_c_runner_utils")))


def memref_copy(source, target):
    _library().memrefCopy(
        ctypes.c_int64(source.dtype.itemsize),
        ctypes.byref(source.to_unranked_descriptor()),
        ctypes.byref(target.to_unranked_descriptor()),
    )
