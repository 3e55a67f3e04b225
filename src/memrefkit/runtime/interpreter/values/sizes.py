"""Which sizes a run may allocate."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cache
from math import prod

from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter.faults import Fault
from memrefkit.runtime.interpreter.values.cells import MOST_DIMS
from memrefkit.runtime.memory import ALIGNMENT, address_of, allocate


@cache
def _machine_bytes() -> int:
    if not hasattr(os, "sysconf"):
        return 2**63
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def zeroed_bytes(size: int, alignment: int | None = None) -> Array:
    """The system may promise more memory than it has, so its word alone is not taken."""
    spare = alignment if alignment and alignment > ALIGNMENT else 0
    try:
        if size + spare <= _machine_bytes():
            memory = allocate(size + spare)
            return memory[-address_of(memory) % spare :][:size] if spare else memory
    except InvalidArgumentError:
        pass
    raise _too_large(size + spare)


def _too_large(size: int) -> Fault:
    return Fault("limit", f"needs {size} bytes, which is more than this machine can give")


def check_byte_count(sizes: Sequence[int], element_size: int) -> None:
    """Before an array of these sizes is made. NumPy counts an empty dim as 1."""
    check_sizes(sizes)
    if len(sizes) > MOST_DIMS:
        raise Fault("limit", f"has {len(sizes)} dims, and at most {MOST_DIMS} can be run")
    size = prod([one or 1 for one in sizes]) * element_size
    if size >= 2**63 or (size > _machine_bytes() and 0 not in sizes):
        raise _too_large(size)


def check_sizes(sizes: Sequence[int]) -> None:
    if sizes and min(sizes) < 0:
        raise Fault("shape-mismatch", f"has a negative size in {list(sizes)}")
