"""Code that one lane runs for its whole warp, on vectors that the lanes share out."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Self

from memrefkit.dialects.common import Attributes, TypedValues, typed_operands, with_inherent
from memrefkit.dialects.control_flow import show_result_list
from memrefkit.dialects.gpu.collectives import CollectiveOp, YieldOp
from memrefkit.dialects.regions import new_body, terminator_of, verify_single_block
from memrefkit.ir.builtin.attributes import IntegerAttr
from memrefkit.ir.builtin.types import INDEX, VectorType
from memrefkit.ir.constraints import I64_ATTR, INDEX_TYPE
from memrefkit.ir.core import Value
from memrefkit.ir.draft import Draft
from memrefkit.ir.element import Type
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, RegionField, VariadicOperand, VariadicResult


@register_op
class WarpExecuteOnLane0Op(CollectiveOp):
    name = "gpu.warp_execute_on_lane_0"
    implicit_terminator = "gpu.yield"
    is_allocation_scope = False

    lane = Operand(INDEX_TYPE)
    args = VariadicOperand()
    warp_size = Attr(I64_ATTR)
    outputs = VariadicResult()
    body = RegionField()

    @classmethod
    def build(cls, lane: Value, warp_size: int, result_types: Sequence[Type] = ()) -> Self:
        """With results, its body has no yield yet."""
        body = new_body((), None if result_types else YieldOp())
        return cls([lane], result_types, {"warp_size": IntegerAttr(warp_size)}, [body])

    @classmethod
    def parse(
        cls,
        lane: str,
        warp_size: int,
        args: TypedValues | None,
        results: Sequence[Type] | None,
        body: int,
        written: Attributes | None,
    ) -> Draft:
        names, types = typed_operands(args)
        attributes = with_inherent(written, warp_size=IntegerAttr(warp_size))
        return Draft([lane, *names], [INDEX, *types], results or (), attributes, (body,))

    def verify_context(self) -> None:
        verify_single_block(self, 0, "warpRegion")
        if len(self.args) != len(arguments := self.body.blocks[0].arguments):
            raise self.error("expected same number op arguments and block arguments.")
        pairs = list(zip(arguments, self.args, strict=True))
        if isinstance(end := self.body.blocks[0].last, YieldOp):
            if len(end.operands) != len(self.results):
                raise self.error("expected same number of yield operands and return values.")
            pairs += zip(end.operands, self.results, strict=True)
        for whole, part in pairs:
            self._verify_distribution(whole.type, part.type)

    def verify_regions(self) -> None:
        terminator_of(self, self.body)

    def _verify_distribution(self, whole: Type, part: Type) -> None:
        if whole == part:
            return
        if not (isinstance(whole, VectorType) and isinstance(part, VectorType)):
            raise self.error("expected vector type for distributed operands.")
        if len(whole.shape) != len(part.shape) or whole.element_type != part.element_type:
            raise self.error("expected distributed vectors to have same rank and element type.")
        for dim, (size, share) in enumerate(zip(whole.shape, part.shape, strict=True)):
            if size % share:
                raise self.error(
                    f"expected expanded vector dimension #{dim} ({size}) to be a multipler of the "
                    f"distributed vector dimension ({share})"
                )
        if prod(whole.shape) // prod(part.shape) != self.warp_size.value:
            raise self.error(
                f"incompatible distribution dimensions from '{whole}' to '{part}' with warp size "
                f"= {self.warp_size.value}"
            )

    def print(self, printer: OpPrinter) -> None:
        printer.write(f"({printer.value(self.lane)})[{self.warp_size.value}]")
        if self.args:
            printer.write(f" args({printer.values(self.args)} : {printer.types(self.args)})")
        printer.write(f"{show_result_list(printer, self)} ")
        printer.region(self.body, terminators=bool(self.results))
        printer.write(printer.attributes(self, ("warp_size",)))
