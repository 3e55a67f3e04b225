"""Strided buffers with data behind them: views, copy, storage, C descriptors, an interpreter."""

try:
    import ml_dtypes as _ml_dtypes  # noqa: F401
    import numpy as _numpy  # noqa: F401
    import safetensors as _safetensors  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"memrefkit.runtime needs {error.name}; install it with: pip install 'memrefkit[run]'",
        name=error.name,
    ) from None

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
