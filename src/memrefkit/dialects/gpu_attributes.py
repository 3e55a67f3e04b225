"""The gpu dialect's memory spaces and loop mappings, which files with none of its ops have too."""

from __future__ import annotations

from memrefkit.ir.enums import DialectEnum

_SPACES = "global", "workgroup", "private"
_IDS = "x", "y", "z", *[f"linear_dim_{number}" for number in range(10)]

ADDRESS_SPACE, _MEMORY_SPACE = (
    DialectEnum(name, _SPACES, "", "::mlir::gpu::AddressSpace", of_other_releases=["constant"])
    for name in ("gpu.address_space", "gpu.memory_space")
)
_LEVELS = [
    DialectEnum(f"gpu.{level}", _IDS, "", "::mlir::gpu::MappingId")
    for level in ("block", "warpgroup", "warp", "thread", "lane")
]
#: The names of those that can map a loop to a device.
MAPPINGS = frozenset(["gpu.mask", *[enum.name for enum in (_MEMORY_SPACE, *_LEVELS)]])
