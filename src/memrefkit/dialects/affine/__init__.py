"""The affine dialect: loops, conditions and accesses whose indices are affine maps."""

from typing import TYPE_CHECKING

from memrefkit.ir import registry

if TYPE_CHECKING:
    from memrefkit.dialects.affine.accesses import (
        Access,
        LoadOp,
        PrefetchOp,
        StoreOp,
        VectorLoadOp,
        VectorStoreOp,
    )
    from memrefkit.dialects.affine.application import Application
    from memrefkit.dialects.affine.control import ForOp, IfOp, YieldOp
    from memrefkit.dialects.affine.dma import DmaStartOp, DmaWaitOp
    from memrefkit.dialects.affine.indices import (
        ApplyOp,
        DelinearizeIndexOp,
        LinearizeIndexOp,
        MapOp,
        MaxOp,
        MinOp,
    )
    from memrefkit.dialects.affine.parallel import ParallelOp
    from memrefkit.dialects.affine.validity import is_valid_dim, is_valid_symbol

__all__ = [
    "Access",
    "Application",
    "ApplyOp",
    "DelinearizeIndexOp",
    "DmaStartOp",
    "DmaWaitOp",
    "ForOp",
    "IfOp",
    "LinearizeIndexOp",
    "LoadOp",
    "MapOp",
    "MaxOp",
    "MinOp",
    "ParallelOp",
    "PrefetchOp",
    "StoreOp",
    "VectorLoadOp",
    "VectorStoreOp",
    "YieldOp",
    "is_valid_dim",
    "is_valid_symbol",
]

if not TYPE_CHECKING:
    __getattr__ = registry.load_lazily(__name__, __all__, "indices accesses control parallel dma")
