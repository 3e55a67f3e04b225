"""The linalg dialect. Named ops without a class here are rows of `table`."""

from memrefkit.dialects.linalg import causes, older, table
from memrefkit.dialects.linalg.attributes import verify_dialect_attribute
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
from memrefkit.ir import registry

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
    "causes",
    "older",
    "table",
]
