"""Ops that start threads, that each thread runs, and that tell a thread which one it is.

A launch runs a grid of blocks of threads. Sizes and ids come in threes, for x, y and z.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal, TypeAlias

from memrefkit.ir.builtin.attributes import DenseArrayAttr
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.effects import Effect

# fmt: off
#: As the gpu dialect names them.
Coordinate: TypeAlias = Literal[
    "thread_id", "block_dim", "block_id", "grid_dim", "global_id",
    "cluster_id", "cluster_dim", "cluster_block_id", "cluster_dim_blocks",
    "lane_id", "subgroup_size", "subgroup_id", "num_subgroups",
]
# fmt: on

#: Those that count something, and so are at least 1. The others start at 0.
COUNTS: frozenset[Coordinate] = frozenset(
    ["block_dim", "grid_dim", "cluster_dim", "cluster_dim_blocks", "subgroup_size", "num_subgroups"]
)
#: The attribute in which a function promises a count; most have it with the prefix `gpu.`.
KNOWN_SIZES: Mapping[Coordinate, str] = {
    "block_dim": "known_block_size",
    "grid_dim": "known_grid_size",
    "cluster_dim_blocks": "known_cluster_size",
}


def known_size(op: Operation, count: Coordinate, prefix: str = "gpu.") -> Sequence[int] | None:
    sizes = op.attributes.get(prefix + KNOWN_SIZES[count])
    return sizes.values if isinstance(sizes, DenseArrayAttr) and len(sizes.values) == 3 else None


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

    def known_size(self, count: Coordinate) -> Sequence[int] | None:
        """What every launch has for `block_dim`, `grid_dim` or `cluster_dim_blocks`."""
        return None

    @property
    def is_kernel(self) -> bool:
        """Whether the threads start here. If not, it is a function that they call."""
        return True


class SharedMemory(Operation):
    """An op whose result is the bytes that the launch gives to each block."""

    is_pure = True
