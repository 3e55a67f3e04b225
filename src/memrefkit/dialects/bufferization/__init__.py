"""The bufferization dialect: between tensors and memrefs."""

from memrefkit.dialects.bufferization.allocation import (
    AllocTensorOp,
    CloneOp,
    DeallocOp,
    DeallocTensorOp,
)
from memrefkit.dialects.bufferization.attributes import (
    verify_argument_attribute,
    verify_dialect_attribute,
)
from memrefkit.dialects.bufferization.conversions import (
    MaterializeInDestinationOp,
    ToBufferOp,
    ToTensorOp,
)
from memrefkit.ir import registry

registry.changing_dialects.add("bufferization")
registry.attribute_checks["bufferization"] = verify_dialect_attribute
registry.argument_checks["bufferization"] = verify_argument_attribute

__all__ = [
    "AllocTensorOp",
    "CloneOp",
    "DeallocOp",
    "DeallocTensorOp",
    "MaterializeInDestinationOp",
    "ToBufferOp",
    "ToTensorOp",
]
