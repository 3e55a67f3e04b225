"""Buffers in a safetensors file. `docs/runtime.md` describes the metadata."""

from __future__ import annotations

import hashlib
import json
import mmap
import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import safetensors

from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import F32, ComplexType, scalar_type
from memrefkit.ir.diagnostics import MemrefkitError
from memrefkit.layout import packing
from memrefkit.layout.strided import Layout
from memrefkit.parsing import parse_type
from memrefkit.runtime.buffer import Buffer
from memrefkit.runtime.copying import copy
from memrefkit.runtime.dtypes import DTYPE_NAMES, Array, alignment_of, dtype_of
from memrefkit.runtime.errors import InvalidArgumentError, StorageError, integers
from memrefkit.runtime.memory import ALIGNMENT, address_of, allocate
from memrefkit.writing import write_file

FORMAT_VERSION = "1"
_VERSION_KEY = "memrefkit.version"
_BUFFERS_KEY = "memrefkit.buffers"
_METADATA = "__metadata__"
_LENGTH_BYTES = 8
_LONGEST_HEADER = 100_000_000  # that safetensors will read

_ELEMENT_TYPES = {
    code: scalar_type(name)
    for code, name in {
        "BOOL": "i1",
        **{f"I{width}": f"i{width}" for width in (8, 16, 32, 64)},
        **{f"U{width}": f"ui{width}" for width in (8, 16, 32, 64)},
        **{f"F{width}": f"f{width}" for width in (16, 32, 64)},
        "BF16": "bf16",
        "F8_E4M3": "f8E4M3FN",
        "F8_E5M2": "f8E5M2",
    }.items()
}
_CODES = {DTYPE_NAMES[element]: code for code, element in _ELEMENT_TYPES.items()}
# These are read but not written, since older releases of safetensors refuse them.
_ELEMENT_TYPES |= {
    "C64": ComplexType(F32),
    "F8_E4M3FNUZ": scalar_type("f8E4M3FNUZ"),
    "F8_E5M2FNUZ": scalar_type("f8E5M2FNUZ"),
    "F8_E8M0": scalar_type("f8E8M0FNU"),
}


def save(path: str | os.PathLike[str], buffers: Mapping[str, Buffer | Array]) -> None:
    """Write the buffers to a safetensors file, which appears whole or not at all."""
    path = _checked_path(path)
    if not isinstance(buffers, Mapping):
        raise InvalidArgumentError("expected a dict from names to buffers")
    packed = {_checked_name(name): _packed(name, buffer) for name, buffer in buffers.items()}
    # safetensors allows no padding between tensors, so the most aligned go first. Its own writer
    # aligns to 8 bytes only, which is too little for a vector or a complex<f64>.
    tensors: dict[str, Any] = {}
    tensor_of: dict[str, str] = {}
    by_digest: dict[bytes, str] = {}
    chunks, end = [], 0
    for name in sorted(packed, key=lambda name: -alignment_of(packed[name].dtype)):
        data = packed[name].memory.data
        tensor = name
        while tensor == _METADATA or (tensor != name and tensor in packed):
            tensor += "_"
        tensor_of[name] = by_digest.setdefault(hashlib.sha256(data).digest(), tensor)
        if tensor_of[name] == tensor:
            tensors[tensor] = {**_as_tensor(packed[name]), "data_offsets": [end, end + len(data)]}
            chunks.append(data)
            end += len(data)
    entries = {
        name: {"tensor": tensor_of[name], "type": str(buffer.type), "origin": buffer.origin}
        for name, buffer in packed.items()
    }
    metadata = {_VERSION_KEY: FORMAT_VERSION, _BUFFERS_KEY: _compact(entries)}
    header = _compact({_METADATA: metadata, **tensors}).encode()
    header += b" " * (-(_LENGTH_BYTES + len(header)) % ALIGNMENT)
    if len(header) > _LONGEST_HEADER:
        raise InvalidArgumentError(f"{len(packed)} buffers overflow the header of one file")
    if os.path.exists(path) and not os.path.isfile(path):
        raise InvalidArgumentError(f"cannot save to {path}: it is not a regular file")
    write_file(path, [len(header).to_bytes(_LENGTH_BYTES, "little"), header, *chunks])


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _checked_path(path: object) -> str:
    if not isinstance(path, str | bytes | os.PathLike):
        raise InvalidArgumentError(f"expected the path of a file, but got {type(path).__name__}")
    return os.fsdecode(path)


def _checked_name(name: object) -> str:
    if not isinstance(name, str) or name.encode(errors="replace").decode() != name:
        raise InvalidArgumentError(f"a buffer's name must be Unicode text, not {name!r}")
    return name


def _packed(name: str, buffer: Buffer | Array) -> Buffer:
    """The buffer with no gaps, in memory that holds nothing else. It is copied only if need be."""
    if isinstance(buffer, np.ndarray):
        buffer = Buffer.from_numpy(buffer)
    if not isinstance(buffer, Buffer):
        raise InvalidArgumentError(
            f"expected a Buffer or an array as {name!r}, but got {type(buffer).__name__}"
        )
    layout = buffer.layout if buffer.type.layout is None else packing.packed(buffer.layout)
    size = layout.span * buffer.dtype.itemsize
    is_packed = packing.same_steps(layout, buffer.layout)
    memory = buffer.memory[slice(*buffer.byte_range)] if is_packed else allocate(size)
    result = Buffer(memory, layout, buffer.element_type, buffer.type.memory_space, buffer.origin)
    if buffer.type.memory_space is not None:
        parse_type(str(result.type))  # or the file could not be loaded
    if not is_packed:
        copy(buffer, result)
    return result


def _as_tensor(buffer: Buffer) -> dict[str, Any]:
    """What any reader of safetensors sees: the dims in the order of memory."""
    order = iter(buffer.dimension_order)
    dims = [next(order) if size > 1 else dim for dim, size in enumerate(buffer.shape)]
    is_empty = 0 in buffer.shape
    shape = [buffer.shape[dim] if buffer.strides[dim] or is_empty else 1 for dim in dims]
    dtype = buffer.dtype
    if dtype.kind == "c":
        return {"dtype": f"F{dtype.itemsize * 4}", "shape": [*shape, 2]}
    if dtype.name in _CODES:
        return {"dtype": _CODES[dtype.name], "shape": shape}
    return {"dtype": "U8", "shape": shape if dtype.itemsize == 1 else [*shape, dtype.itemsize]}


def load(path: str | os.PathLike[str]) -> dict[str, Buffer]:
    """Map a safetensors file. The buffers are read-only, since equal ones share their bytes."""
    path = _checked_path(path)
    with open(path, "rb") as file:
        try:
            with safetensors.safe_open(path, "numpy"):
                pass  # it has checked the header against the size of the file
            mapped = np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), np.uint8)
            return _read(mapped)
        except StorageError as error:
            raise StorageError(f"cannot load {path}: {error}") from None
        except (safetensors.SafetensorError, ValueError, RecursionError) as error:
            raise StorageError(
                f"cannot load {path}: it is truncated, or not valid safetensors ({error})"
            ) from None


class _Entry(NamedTuple):
    tensor: str
    type: MemRefType
    layout: Layout
    origin: Any = None


def _read(mapped: Array) -> dict[str, Buffer]:
    data_start = _LENGTH_BYTES + int.from_bytes(mapped[:_LENGTH_BYTES].tobytes(), "little")
    tensors = json.loads(mapped[_LENGTH_BYTES:data_start].tobytes())
    metadata = tensors.pop(_METADATA, None) or {}
    is_ours = _VERSION_KEY in metadata or _BUFFERS_KEY in metadata
    listed = _listed_buffers(metadata) if is_ours else tensors
    buffers, unused = {}, set(tensors)
    memories: dict[str, Array] = {}
    for name, fields in listed.items():
        try:
            entry = _our_entry(fields, tensors) if is_ours else _plain_entry(name, fields)
            start, end = tensors[entry.tensor]["data_offsets"]
            memory = memories.get(entry.tensor, mapped[data_start + start : data_start + end])
            buffers[name] = _buffer(entry, memory)
            memories[entry.tensor] = buffers[name].memory
        except MemrefkitError as error:
            raise StorageError(f"buffer {name!r}: {error.diagnostic.message}") from None
        # Buffers with equal bytes share a tensor, which has the dtype and shape of one of them.
        if not is_ours or _as_tensor(buffers[name]).items() <= tensors[entry.tensor].items():
            unused.discard(entry.tensor)
    if unused:
        name = min(unused)
        raise StorageError(
            f"the metadata has no buffer for the tensor {name!r}, of dtype "
            f"{tensors[name]['dtype']} and shape {tensors[name]['shape']}"
        )
    return buffers


def _listed_buffers(metadata: dict[str, str]) -> dict[str, Any]:
    if (version := metadata.get(_VERSION_KEY)) != FORMAT_VERSION:
        raise StorageError(
            f"its format version is {version!r}, and this release reads {FORMAT_VERSION!r}"
        )
    with suppress(ValueError):
        if isinstance(listed := json.loads(metadata.get(_BUFFERS_KEY, "")), dict):
            return listed
    raise StorageError(f"the metadata {_BUFFERS_KEY} is not a JSON object")


def _our_entry(fields: Any, tensors: dict[str, Any]) -> _Entry:
    match fields:
        case {"tensor": str(tensor), "type": str(text)}:
            type = parse_type(text)
        case _:
            raise StorageError("its entry needs a tensor and a type")
    if tensor not in tensors:
        raise StorageError(f"there is no tensor {tensor!r}")
    if not isinstance(type, MemRefType):
        raise StorageError(f"{type} is not a ranked memref")
    layout = Layout.row_major(type.shape) if type.layout is None else type.strided
    if layout is not None:
        integers((*layout.sizes, *layout.strides, layout.offset), "the numbers of its type")
    if layout is None or layout.offset or not packing.same_steps(layout, packing.packed(layout)):
        raise StorageError(f"the layout of {type} has gaps or repeats")
    return _Entry(tensor, type, layout, fields.get("origin"))


def _plain_entry(name: str, tensor: dict[str, Any]) -> _Entry:
    """For a file that another program wrote."""
    if tensor["dtype"] not in _ELEMENT_TYPES:
        raise StorageError(f"the dtype {tensor['dtype']!r} is not supported")
    type = MemRefType(tensor["shape"], _ELEMENT_TYPES[tensor["dtype"]])
    return _Entry(name, type, Layout.row_major(type.shape))


def _buffer(entry: _Entry, memory: Array) -> Buffer:
    _, type, layout, origin = entry
    dtype = dtype_of(type.element_type)
    if (size := layout.span * dtype.itemsize) != memory.size:
        raise StorageError(f"{type} takes {size} bytes, but its tensor has {memory.size}")
    if address_of(memory) % alignment_of(dtype):  # which the format allows
        unaligned, memory = memory, allocate(size)
        memory[:] = unaligned
        memory.flags.writeable = False
    return Buffer(memory, layout, type.element_type, type.memory_space, origin)
