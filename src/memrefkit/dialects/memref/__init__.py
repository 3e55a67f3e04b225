"""The memref dialect."""

from typing import TYPE_CHECKING

from memrefkit.ir import registry

if TYPE_CHECKING:
    from memrefkit.dialects.memref.access import AccessOp, CopyOp, LoadOp, PrefetchOp, StoreOp
    from memrefkit.dialects.memref.allocation import (
        AllocaOp,
        AllocatingOp,
        AllocLikeOp,
        AllocOp,
        DeallocOp,
        ReallocOp,
    )
    from memrefkit.dialects.memref.atomics import AtomicRMWOp, AtomicYieldOp, GenericAtomicRMWOp
    from memrefkit.dialects.memref.base import MemRefOp, RankedViewOp, SlicingOp, ViewLikeOp
    from memrefkit.dialects.memref.casts import CastLikeOp, CastOp, MemorySpaceCastOp
    from memrefkit.dialects.memref.dma import DmaStartOp, DmaWaitOp, Place
    from memrefkit.dialects.memref.globals import GetGlobalOp, GlobalOp
    from memrefkit.dialects.memref.metadata import (
        AssumeAlignmentOp,
        DimOp,
        DistinctObjectsOp,
        ExtractAlignedPointerAsIndexOp,
        ExtractStridedMetadataOp,
        RankOp,
    )
    from memrefkit.dialects.memref.reassociation import (
        CollapseShapeOp,
        ExpandShapeOp,
        ReassociatingOp,
    )
    from memrefkit.dialects.memref.reinterpret_cast import ReinterpretCastOp
    from memrefkit.dialects.memref.scopes import AllocaScopeOp, AllocaScopeReturnOp
    from memrefkit.dialects.memref.subview import SubViewOp
    from memrefkit.dialects.memref.views import ReshapeOp, TransposeOp, ViewOp
    from memrefkit.dialects.shaped.mixed import Mixed
    from memrefkit.dialects.shaped.slices import Slices

__all__ = [
    "AccessOp",
    "AllocLikeOp",
    "AllocOp",
    "AllocaOp",
    "AllocaScopeOp",
    "AllocaScopeReturnOp",
    "AllocatingOp",
    "AssumeAlignmentOp",
    "AtomicRMWOp",
    "AtomicYieldOp",
    "CastLikeOp",
    "CastOp",
    "CollapseShapeOp",
    "CopyOp",
    "DeallocOp",
    "DimOp",
    "DistinctObjectsOp",
    "DmaStartOp",
    "DmaWaitOp",
    "ExpandShapeOp",
    "ExtractAlignedPointerAsIndexOp",
    "ExtractStridedMetadataOp",
    "GenericAtomicRMWOp",
    "GetGlobalOp",
    "GlobalOp",
    "LoadOp",
    "MemRefOp",
    "MemorySpaceCastOp",
    "Mixed",
    "Place",
    "PrefetchOp",
    "RankOp",
    "RankedViewOp",
    "ReallocOp",
    "ReassociatingOp",
    "ReinterpretCastOp",
    "ReshapeOp",
    "Slices",
    "SlicingOp",
    "StoreOp",
    "SubViewOp",
    "TransposeOp",
    "ViewLikeOp",
    "ViewOp",
]

if not TYPE_CHECKING:
    __getattr__ = registry.load_lazily(
        __name__,
        __all__,
        "access subview allocation metadata casts reassociation globals reinterpret_cast views "
        "atomics dma scopes",
    )
