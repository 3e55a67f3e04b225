"""`memref.alloca_scope` and its terminator."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memrefkit.dialects.common import Attributes, ReturnLike
from memrefkit.dialects.memref.base import (
    MemRefOp,
)
from memrefkit.dialects.regions import terminator_of, verify_edge, verify_single_block
from memrefkit.ir.core import NO_ATTRIBUTES, Block, Region
from memrefkit.ir.draft import Draft
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.control import RegionChoice
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import (
    RegionField,
    VariadicResult,
)


@register_op
class AllocaScopeOp(MemRefOp, RegionChoice):
    """The stack allocations inside it end where it ends."""

    name = "memref.alloca_scope"
    is_allocation_scope = True
    implicit_terminator = "memref.alloca_scope.return"

    outputs = VariadicResult()
    body_region = RegionField()

    @classmethod
    def build(cls, result_types: Iterable[Type] = ()) -> AllocaScopeOp:
        """A scope with an empty body, which must end in an `AllocaScopeReturnOp`."""
        return cls((), result_types, None, [Region([Block()])])

    @property
    def body(self) -> Block:
        return self.body_region.blocks[0]

    @classmethod
    def parse(cls, types: Sequence[Type] | None, body: int, written: Attributes | None) -> Draft:
        return Draft((), (), types or (), written or NO_ATTRIBUTES, (body,))

    def verify_context(self) -> None:
        verify_single_block(self, 0, "bodyRegion")
        if self.body.arguments:
            raise self.error("region should have no arguments")

    def verify_regions(self) -> None:
        if (end := terminator_of(self, self.body_region)) is not None:
            verify_edge(self, end, "parent", end.operands, self.results)

    def print(self, printer: OpPrinter) -> None:
        printer.write(f"  -> ({printer.types(self.results)}) " if self.results else "  ")
        printer.region(self.body_region, arguments=False, terminators=bool(self.results))
        printer.write(printer.attributes(self))


@register_op
class AllocaScopeReturnOp(ReturnLike):
    name = "memref.alloca_scope.return"
    parents = ("memref.alloca_scope",)
