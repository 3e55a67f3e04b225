"""`memrefCopy` from MLIR's `libmlir_c_runner_utils`."""

import ctypes
from functools import cache
from pathlib import Path

from support.oracle import MLIR_OPT


@cache
def _library():
    folder = Path(MLIR_OPT).resolve().parents[1] / "lib"
    return ctypes.CDLL(str(min(folder.glob("libmlir_c_runner_utils.*"))))


def memref_copy(source, target):
    _library().memrefCopy(
        ctypes.c_int64(source.dtype.itemsize),
        ctypes.byref(source.to_unranked_descriptor()),
        ctypes.byref(target.to_unranked_descriptor()),
    )
