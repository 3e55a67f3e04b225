"""How much memory a run may hold, and which sizes it may ask for."""

from __future__ import annotations

import gc
import weakref
from collections import Counter
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from math import prod

import numpy as np

from memrefkit import limits
from memrefkit.ir.core import Operation
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter.faults import Fault
from memrefkit.runtime.interpreter.values.cells import MOST_DIMS
from memrefkit.runtime.memory import ALIGNMENT, address_of, allocate

#: A smaller array takes about as much as the objects around it, and is not counted.
LEAST_COUNTED_BYTES = 4096
#: NumPy refuses even an empty array whose other sizes make 2**63 bytes. An op may widen elements.
_MOST_BYTES_IF_EMPTY = 2**48


class Quota:
    """The bytes of the buffers and tensors of one run, for as long as it can reach them."""

    def __init__(self, limit: int) -> None:
        self._limit, self._used = limit, 0
        self._held: set[int] = set()
        #: For leaks: how many heap buffers of each op have not been freed.
        self.unfreed: Counter[Operation] = Counter()

    def check(self, size: int) -> None:
        """Before an array is made. The system may promise more than it has, so it is not asked."""
        if size > self._limit:
            raise Fault("limit", f"needs {size} bytes, but a run may hold {self._limit}")

    def hold(self, array: Array) -> None:
        owner = array.base if isinstance(array.base, np.ndarray) else array
        if id(owner) in self._held:
            return
        if self._used + owner.nbytes > self._limit:
            gc.collect()  # a buffer that the program has lost is in a reference cycle
        if (total := self._used + owner.nbytes) > self._limit:
            raise Fault("limit", f"needs {total} bytes in all, but a run may hold {self._limit}")
        self._used = total
        self._held.add(id(owner))
        weakref.finalize(owner, self._release, id(owner), owner.nbytes)

    def _release(self, key: int, size: int) -> None:
        self._held.discard(key)
        self._used -= size


#: That of the program that is running.
QUOTA: ContextVar[Quota] = ContextVar("quota")


def current_quota() -> Quota:
    return QUOTA.get(None) or Quota(limits.RUN_BYTES)


def zeroed_bytes(size: int, alignment: int | None = None) -> Array:
    spare, quota = alignment if alignment and alignment > ALIGNMENT else 0, current_quota()
    quota.check(size + spare)
    try:
        memory = allocate(size + spare)
    except InvalidArgumentError as error:
        raise Fault("limit", f"cannot be run: {error}") from None
    if size + spare >= LEAST_COUNTED_BYTES:
        quota.hold(memory)
    return memory[-address_of(memory) % spare :][:size] if spare else memory


def check_byte_count(sizes: Sequence[int], element_size: int) -> None:
    """Before an array of these sizes is made."""
    check_sizes(sizes)
    if len(sizes) > MOST_DIMS:
        raise Fault("limit", f"has {len(sizes)} dims, and at most {MOST_DIMS} can be run")
    if 0 in sizes:
        check_empty_sizes(sizes, element_size)
    elif (size := prod(sizes) * element_size) >= LEAST_COUNTED_BYTES:
        current_quota().check(size)


def check_empty_sizes(sizes: Sequence[int], element_size: int) -> None:
    if count_without_zeros(sizes) * element_size > _MOST_BYTES_IF_EMPTY:
        message = f"has the sizes {list(sizes)}, which are too large even for an empty array"
        raise Fault("limit", message)


def count_without_zeros(sizes: Iterable[int]) -> int:
    return prod(filter(None, sizes))


def check_sizes(sizes: Sequence[int]) -> None:
    if sizes and min(sizes) < 0:
        raise Fault("shape-mismatch", f"has a negative size in {list(sizes)}")
