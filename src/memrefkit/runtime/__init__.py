"""Strided buffers with data behind them: views, copy, storage, C descriptors, an interpreter."""

# ruff: noqa: E402

from importlib.util import find_spec as _find_spec

for _name in "numpy", "ml_dtypes", "safetensors":
    if _find_spec(_name) is None:
        raise ModuleNotFoundError(
            f"memrefkit.runtime needs {_name}; install it with: pip install 'memrefkit[run]'",
            name=_name,
        )

from memrefkit.runtime.buffer import Buffer
from memrefkit.runtime.copying import copy
from memrefkit.runtime.descriptors import UnrankedDescriptor, descriptor_type
from memrefkit.runtime.dtypes import dtype_of, element_type_of
from memrefkit.runtime.errors import InvalidArgumentError, NotContiguousError, StorageError
from memrefkit.runtime.interpreter import ExecutionError, UnsupportedError, run
from memrefkit.runtime.storage import load, save

__all__ = [
    "Buffer",
    "ExecutionError",
    "InvalidArgumentError",
    "NotContiguousError",
    "StorageError",
    "UnrankedDescriptor",
    "UnsupportedError",
    "copy",
    "descriptor_type",
    "dtype_of",
    "element_type_of",
    "load",
    "run",
    "save",
]
