"""The gpu dialect's attributes, which files with none of its ops have too."""

from __future__ import annotations

from memrefkit.ir import registry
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

_OTHERS = """
    all_reduce_op broadcast dim kernel_metadata kernel_table loop_dim_map mask mat_transpose_mode
    mma_element_wise object prune_2to4_spmat_flag select_object shuffle_mode
    spgemm_work_estimation_or_compute_kind
"""
registry.names_without_body.update([f"#gpu.{name}" for name in _OTHERS.split()])
