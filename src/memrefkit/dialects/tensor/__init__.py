"""The tensor dialect."""

from typing import TYPE_CHECKING

from memrefkit.ir import registry

if TYPE_CHECKING:
    from memrefkit.dialects.tensor.access import DimOp, ExtractOp, InsertOp, RankOp
    from memrefkit.dialects.tensor.creation import (
        EmptyOp,
        FromElementsOp,
        GenerateOp,
        SplatOp,
        YieldOp,
    )
    from memrefkit.dialects.tensor.gather import GatherOp, ScatterOp
    from memrefkit.dialects.tensor.joining import ConcatOp, PadOp
    from memrefkit.dialects.tensor.reshapes import (
        BitcastOp,
        CastOp,
        CollapseShapeOp,
        ExpandShapeOp,
        ReshapeOp,
    )
    from memrefkit.dialects.tensor.slices import (
        ExtractSliceOp,
        InsertingOp,
        InsertSliceOp,
        ParallelInsertSliceOp,
        WindowOp,
    )

registry.changing_dialects.add("tensor")

__all__ = [
    "BitcastOp",
    "CastOp",
    "CollapseShapeOp",
    "ConcatOp",
    "DimOp",
    "EmptyOp",
    "ExpandShapeOp",
    "ExtractOp",
    "ExtractSliceOp",
    "FromElementsOp",
    "GatherOp",
    "GenerateOp",
    "InsertOp",
    "InsertSliceOp",
    "InsertingOp",
    "PadOp",
    "ParallelInsertSliceOp",
    "RankOp",
    "ReshapeOp",
    "ScatterOp",
    "SplatOp",
    "WindowOp",
    "YieldOp",
]

if not TYPE_CHECKING:
    __getattr__ = registry.load_lazily(
        __name__, __all__, "slices creation access reshapes joining gather"
    )
