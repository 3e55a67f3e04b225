"""The linalg dialect. Named ops without a class here are rows of `table`."""

from typing import TYPE_CHECKING

from memrefkit.dialects.linalg.attributes import verify_dialect_attribute
from memrefkit.ir import registry

if TYPE_CHECKING:
    from memrefkit.dialects.linalg.base import LinalgOp
    from memrefkit.dialects.linalg.contractions import (
        BatchMatmulOp,
        BatchReduceMatmulOp,
        ContractOp,
        MatmulOp,
    )
    from memrefkit.dialects.linalg.generic import GenericOp, IndexOp, YieldOp
    from memrefkit.dialects.linalg.named import CopyOp, ElementwiseOp, FillOp, NamedOp
    from memrefkit.dialects.linalg.packing import PackOp, RelayoutOp, UnPackOp
    from memrefkit.dialects.linalg.payloads import MapOp, ReduceOp
    from memrefkit.dialects.linalg.rearranging import BroadcastOp, TransposeOp
    from memrefkit.dialects.linalg.softmax import SoftmaxOp
    from memrefkit.dialects.linalg.winograd import (
        WinogradFilterTransformOp,
        WinogradInputTransformOp,
        WinogradOp,
        WinogradOutputTransformOp,
    )

registry.changing_dialects.add("linalg")
registry.attribute_checks["linalg"] = verify_dialect_attribute

__all__ = [
    "BatchMatmulOp",
    "BatchReduceMatmulOp",
    "BroadcastOp",
    "ContractOp",
    "CopyOp",
    "ElementwiseOp",
    "FillOp",
    "GenericOp",
    "IndexOp",
    "LinalgOp",
    "MapOp",
    "MatmulOp",
    "NamedOp",
    "PackOp",
    "ReduceOp",
    "RelayoutOp",
    "SoftmaxOp",
    "TransposeOp",
    "UnPackOp",
    "WinogradFilterTransformOp",
    "WinogradInputTransformOp",
    "WinogradOp",
    "WinogradOutputTransformOp",
    "YieldOp",
]

if not TYPE_CHECKING:
    __getattr__ = registry.load_lazily(
        __name__,
        __all__,
        "generic named contractions rearranging payloads packing table softmax winograd older",
    )
