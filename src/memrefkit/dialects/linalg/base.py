"""The bases of the dialect's structured ops."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memrefkit.dialects.constraints import SHAPED
from memrefkit.dialects.linalg.operands import verify_arguments, verify_structure
from memrefkit.dialects.regions import terminator_of, verify_optional_block
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import DialectType, TensorType
from memrefkit.ir.constraints import RANKED_TENSOR
from memrefkit.ir.core import Value
from memrefkit.ir.draft import Draft
from memrefkit.ir.interfaces.effects import Effect, UnknownEffect
from memrefkit.ir.interfaces.structured import StructuredOp
from memrefkit.ir.schema import VariadicOperand, VariadicResult

YIELD = "linalg.yield"


class LinalgOp(StructuredOp):
    """The base of the dialect's structured ops."""

    is_allocation_scope = False

    def verify_regions(self) -> None:
        verify_optional_block(self)
        blocks = self.regions[0].blocks
        if blocks:
            terminator_of(self, self.regions[0], YIELD)
        if self.has_foreign_output:
            return
        verify_structure(self)
        if not blocks:
            raise self.error("expects to have 1 region with 1 block")
        verify_arguments(self, blocks[0].arguments)

    @property
    def has_foreign_output(self) -> bool:
        """Another dialect's type may have a shape, of which we know nothing."""
        return any(isinstance(value.type, DialectType) for value in self.destinations)

    def effects(self) -> Iterable[Effect]:
        return (UnknownEffect(),) if self.has_foreign_output else super().effects()


class SegmentedOp(LinalgOp):
    """One that may have any number of inputs and of outputs."""

    ins = VariadicOperand()
    outs = VariadicOperand(SHAPED)
    result_tensors = VariadicResult(RANKED_TENSOR)

    @property
    def destinations(self) -> Sequence[Value]:
        return self.outs

    @classmethod
    def fault_since_earlier_releases(cls, draft: Draft) -> bool:
        """Before release 18 it could read tensors and write memrefs."""
        return {MemRefType, TensorType} <= {*map(type, draft.operand_types)}
