"""The bases of the dialect's structured ops."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memrefkit.dialects.linalg.attributes import SHAPED
from memrefkit.dialects.linalg.operands import verify_arguments, verify_structure
from memrefkit.ir.builtin.types import DialectType
from memrefkit.ir.constraints import RANKED_TENSOR
from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import Note
from memrefkit.ir.interfaces.effects import Effect, UnknownEffect
from memrefkit.ir.interfaces.structured import StructuredOp
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.schema import VariadicOperand, VariadicResult

YIELD = "linalg.yield"


class LinalgOp(StructuredOp):
    """The base of the dialect's structured ops."""

    is_allocation_scope = False

    def verify_single_block(self) -> None:
        blocks = self.regions[0].blocks
        if len(blocks) > 1:
            raise self.error("expects region #0 to have 0 or 1 blocks")
        if blocks and blocks[0].last is None:
            raise self.error("expects a non-empty block")

    def verify_regions(self) -> None:
        self.verify_single_block()
        blocks = self.regions[0].blocks
        last = blocks[0].last if blocks else None
        if last is not None and last.name != YIELD and not isinstance(last, OpaqueOp):
            hint = f"in custom textual format, the absence of terminator implies '{YIELD}'"
            message = f"expects regions to end with '{YIELD}', found '{last.name}'"
            raise self.error(message, Note(hint, self.span))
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
