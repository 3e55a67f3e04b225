"""The vector dialect."""

from typing import TYPE_CHECKING

from memrefkit.ir import registry

if TYPE_CHECKING:
    from memrefkit.dialects.vector.accesses import (
        CompressStoreOp,
        ExpandLoadOp,
        GatherOp,
        LoadOp,
        MaskedLoadOp,
        MaskedStoreOp,
        ScatterOp,
        StoreOp,
    )
    from memrefkit.dialects.vector.casts import BitCastOp, TypeCastOp
    from memrefkit.dialects.vector.elements import ExtractOp, FromElementsOp, InsertOp, ToElementsOp
    from memrefkit.dialects.vector.masks import ConstantMaskOp, CreateMaskOp, MaskOp, YieldOp
    from memrefkit.dialects.vector.numbers import FMAOp, PrintOp, StepOp, VectorScaleOp
    from memrefkit.dialects.vector.products import ContractionOp, OuterProductOp
    from memrefkit.dialects.vector.reductions import MultiDimReductionOp, ReductionOp, ScanOp
    from memrefkit.dialects.vector.shapes import (
        BroadcastOp,
        DeinterleaveOp,
        InterleaveOp,
        ShapeCastOp,
        ShuffleOp,
        TransposeOp,
    )
    from memrefkit.dialects.vector.slices import (
        ExtractStridedSliceOp,
        InsertStridedSliceOp,
        ScalableExtractOp,
        ScalableInsertOp,
    )
    from memrefkit.dialects.vector.transfers import TransferReadOp, TransferWriteOp

registry.changing_dialects.add("vector")

__all__ = [
    "BitCastOp",
    "BroadcastOp",
    "CompressStoreOp",
    "ConstantMaskOp",
    "ContractionOp",
    "CreateMaskOp",
    "DeinterleaveOp",
    "ExpandLoadOp",
    "ExtractOp",
    "ExtractStridedSliceOp",
    "FMAOp",
    "FromElementsOp",
    "GatherOp",
    "InsertOp",
    "InsertStridedSliceOp",
    "InterleaveOp",
    "LoadOp",
    "MaskOp",
    "MaskedLoadOp",
    "MaskedStoreOp",
    "MultiDimReductionOp",
    "OuterProductOp",
    "PrintOp",
    "ReductionOp",
    "ScalableExtractOp",
    "ScalableInsertOp",
    "ScanOp",
    "ScatterOp",
    "ShapeCastOp",
    "ShuffleOp",
    "StepOp",
    "StoreOp",
    "ToElementsOp",
    "TransferReadOp",
    "TransferWriteOp",
    "TransposeOp",
    "TypeCastOp",
    "VectorScaleOp",
    "YieldOp",
]

if not TYPE_CHECKING:
    __getattr__ = registry.load_lazily(
        __name__,
        __all__,
        "transfers masks shapes products elements reductions accesses numbers slices casts older",
    )
