"""The gpu dialect. Its sparse-library ops and `gpu.binary` are opaque."""

from memrefkit.dialects.gpu.asynchronous import WaitOp
from memrefkit.dialects.gpu.collectives import (
    AllReduceOp,
    BarrierOp,
    RotateOp,
    ShuffleOp,
    SubgroupBroadcastOp,
    SubgroupReduceOp,
    YieldOp,
)
from memrefkit.dialects.gpu.ids import (
    BlockDimOp,
    BlockIdOp,
    ClusterBlockIdOp,
    ClusterDimBlocksOp,
    ClusterDimOp,
    ClusterIdOp,
    GlobalIdOp,
    GridDimOp,
    LaneIdOp,
    NumSubgroupsOp,
    SubgroupIdOp,
    SubgroupSizeOp,
    ThreadIdOp,
)
from memrefkit.dialects.gpu.kernels import FuncOp, ModuleOp, ReturnOp
from memrefkit.dialects.gpu.launches import LaunchFuncOp, LaunchOp, TerminatorOp
from memrefkit.dialects.gpu.matrices import (
    SubgroupMmaComputeOp,
    SubgroupMmaConstantMatrixOp,
    SubgroupMmaElementwiseOp,
    SubgroupMmaExtractThreadLocalOp,
    SubgroupMmaInsertThreadLocalOp,
    SubgroupMmaLoadMatrixOp,
    SubgroupMmaStoreMatrixOp,
)
from memrefkit.dialects.gpu.memory import (
    AllocOp,
    DeallocOp,
    DynamicSharedMemoryOp,
    HostRegisterOp,
    HostUnregisterOp,
    MemcpyOp,
    MemsetOp,
    SetDefaultDeviceOp,
)
from memrefkit.dialects.gpu.printing import PrintfOp
from memrefkit.dialects.gpu.types import ASYNC_TOKEN, MMAMatrixType
from memrefkit.dialects.gpu.warps import WarpExecuteOnLane0Op
from memrefkit.ir import registry

registry.changing_dialects.add("gpu")

__all__ = [
    "ASYNC_TOKEN",
    "AllReduceOp",
    "AllocOp",
    "BarrierOp",
    "BlockDimOp",
    "BlockIdOp",
    "ClusterBlockIdOp",
    "ClusterDimBlocksOp",
    "ClusterDimOp",
    "ClusterIdOp",
    "DeallocOp",
    "DynamicSharedMemoryOp",
    "FuncOp",
    "GlobalIdOp",
    "GridDimOp",
    "HostRegisterOp",
    "HostUnregisterOp",
    "LaneIdOp",
    "LaunchFuncOp",
    "LaunchOp",
    "MMAMatrixType",
    "MemcpyOp",
    "MemsetOp",
    "ModuleOp",
    "NumSubgroupsOp",
    "PrintfOp",
    "ReturnOp",
    "RotateOp",
    "SetDefaultDeviceOp",
    "ShuffleOp",
    "SubgroupBroadcastOp",
    "SubgroupIdOp",
    "SubgroupMmaComputeOp",
    "SubgroupMmaConstantMatrixOp",
    "SubgroupMmaElementwiseOp",
    "SubgroupMmaExtractThreadLocalOp",
    "SubgroupMmaInsertThreadLocalOp",
    "SubgroupMmaLoadMatrixOp",
    "SubgroupMmaStoreMatrixOp",
    "SubgroupReduceOp",
    "SubgroupSizeOp",
    "TerminatorOp",
    "ThreadIdOp",
    "WaitOp",
    "WarpExecuteOnLane0Op",
    "YieldOp",
]
