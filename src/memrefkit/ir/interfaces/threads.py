"""Ops that start threads, that each thread runs, and that tell a thread which one it is.

A launch runs a grid of blocks of threads. Sizes and ids come in threes, for x, y and z.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal, TypeAlias

from memrefkit.ir.builtin.attributes import UNIT, DenseArrayAttr
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.effects import Effect

# fmt: off
#: As the gpu dialect names them.
Coordinate: TypeAlias = Literal[
    "thread_id", "block_dim", "block_id", "grid_dim", "global_id",
    "cluster_id", "cluster_dim", "cluster_block_id", "cluster_dim_blocks",
    "lane_id", "subgroup_size", "subgroup_id", "num_subgroups",
]
# fmt: on

#: The count that each id is below.
COUNT_OF: Mapping[Coordinate, Coordinate] = {
    "thread_id": "block_dim",
    "block_id": "grid_dim",
    "cluster_id": "cluster_dim",
    "cluster_block_id": "cluster_dim_blocks",
    "lane_id": "subgroup_size",
    "subgroup_id": "num_subgroups",
}
KERNEL = "gpu.kernel"
#: The attribute in which a function promises a count; most have it with the prefix `gpu.`.
KNOWN_SIZES: Mapping[Coordinate, str] = {
    "block_dim": "known_block_size",
    "grid_dim": "known_grid_size",
    "cluster_dim_blocks": "known_cluster_size",
}
#: The numbers are those of the usual devices.
_OWNERS: Mapping[str, Literal["block", "thread"]] = {
    **dict.fromkeys(["#gpu.address_space<workgroup>", "3 : i64", "3 : i32"], "block"),
    **dict.fromkeys(["#gpu.address_space<private>", "5 : i64", "5 : i32"], "thread"),
}


def known_size(function: Operation, count: Coordinate) -> Sequence[int] | None:
    name, attributes = KNOWN_SIZES[count], function.attributes
    own = attributes.get(name) if isinstance(function, ThreadBody) else None
    sizes = own or attributes.get(f"gpu.{name}")
    return sizes.values if isinstance(sizes, DenseArrayAttr) and len(sizes.values) == 3 else None


def is_kernel(function: Operation) -> bool:
    """Whether threads start in a function, which they would else only call."""
    return function.attributes.get(KERNEL) == UNIT


def owner_of(type: Type) -> Literal["block", "thread"] | None:
    """Who has a copy of their own of a buffer, if its memory space says that."""
    space = getattr(type, "memory_space", None)
    return None if space is None else _OWNERS.get(getattr(space, "key", None) or str(space))


class Exchange(Effect):
    """Some threads meet to exchange values. That may order their accesses, as a barrier would."""

    __slots__ = ()


class ThreadQuery(Operation):
    """An op whose result is a `coordinate` of the thread that runs it."""

    is_pure = True
    coordinate: ClassVar[Coordinate]

    @property
    def axis(self) -> int:
        return 0

    @property
    def limit(self) -> int | None:
        """What the op promises: that a count is at most this, or that an id is below it."""
        return None


class Launch(Operation):
    """An op that runs its own `ThreadBody`, or the one that it calls, on a grid of threads."""

    @property
    def grid_size(self) -> Sequence[Value]:
        """In blocks."""
        raise NotImplementedError

    @property
    def block_size(self) -> Sequence[Value]:
        """In threads."""
        raise NotImplementedError

    @property
    def cluster_size(self) -> Sequence[Value]:
        """In blocks; empty if there are no clusters."""
        return ()

    @property
    def shared_bytes(self) -> Value | None:
        """The size of each block's `SharedMemory`."""
        return None


class ThreadBody(Operation):
    """An op whose first region is run by threads. It speaks of that region's arguments."""

    @property
    def workgroup_memory(self) -> Sequence[Value]:
        """The buffers that are new for each block."""
        return ()

    @property
    def private_memory(self) -> Sequence[Value]:
        """The buffers that are new for each thread."""
        return ()

    def coordinates(self) -> Mapping[Value, tuple[Coordinate, int]]:
        """The arguments that are coordinates, with their axes."""
        return {}


class SharedMemory(Operation):
    """An op whose result is the bytes that the launch gives to each block."""

    is_pure = True
