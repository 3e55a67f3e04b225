"""Ops that make masks, and the one that applies a mask to another op."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.dialects.common import Attributes, ReturnLike, types_of
from memrefkit.dialects.regions import new_body, terminator_of, verify_single_block
from memrefkit.dialects.vector.base import (
    MASK,
    MASK_WITH_DIMS,
    ListingOp,
    Maskable,
    Masking,
    vector_type,
)
from memrefkit.dialects.vector.causes import PastTheEnd, WrongType
from memrefkit.ir.builtin.attributes import DenseArrayAttr
from memrefkit.ir.builtin.types import I64, VectorType
from memrefkit.ir.constraints import I64_ARRAY_ATTR, INDEX_TYPE
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.control import RegionChoice
from memrefkit.ir.interfaces.lanes import PrefixMask, extents_of
from memrefkit.ir.interfaces.quantities import Quantity
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import (
    Attr,
    Operand,
    OptionalOperand,
    RegionField,
    Result,
    VariadicOperand,
    VariadicResult,
)


@register_op
class CreateMaskOp(PrefixMask):
    name = "vector.create_mask"

    bounds = VariadicOperand(INDEX_TYPE)
    result = Result(MASK)
    assembly_format = "$bounds attr-dict `:` qualified(type($result))"

    @classmethod
    def build(cls, bounds: Sequence[Value], type: VectorType) -> CreateMaskOp:
        return cls(bounds, [type])

    def mask_bounds(self) -> Sequence[Quantity]:
        return self.operands

    def verify_types(self) -> None:
        rank = vector_type(self.result).rank
        if len(self.operands) != max(rank, 1):
            raise self.error(
                "must specify an operand for each result vector dimension"
                if rank
                else "must specify exactly one operand for 0-D create_mask"
            )


@register_op
class ConstantMaskOp(ListingOp, PrefixMask):
    name = "vector.constant_mask"
    earlier_properties = ("mask_dim_sizes",)

    bounds = Attr(I64_ARRAY_ATTR, "mask_dim_sizes")
    result = Result(MASK)
    assembly_format = "$bounds attr-dict `:` qualified(type($result))"

    @classmethod
    def build(cls, bounds: Sequence[int], type: VectorType) -> ConstantMaskOp:
        return cls((), [type], {"mask_dim_sizes": DenseArrayAttr(I64, bounds)})

    def mask_bounds(self) -> Sequence[Quantity]:
        type, bounds = vector_type(self.result), list(self.bounds.values)
        for dim in type.scalable:  # there all lanes are on, or none
            bounds[dim] = bounds[dim] and extents_of(type)[dim]
        return bounds

    def verify_types(self) -> None:
        type, bounds = vector_type(self.result), self.bounds.values
        if not type.rank:
            if len(bounds) != 1:
                raise self.error("array attr must have length 1 for 0-D vectors", prefixed=False)
            if bounds[0] not in (0, 1):
                message = "mask dim size must be either 0 or 1 for 0-D vectors"
                raise self.error(message, prefixed=False)
            return
        if len(bounds) != type.rank:
            raise self.error("must specify array attr of size equal vector result rank")
        for dim, (bound, size) in enumerate(zip(bounds, type.shape, strict=True)):
            if not 0 <= bound <= size:
                raise self.error(
                    "array attr of size out of bounds of vector result dimension size",
                    cause=PastTheEnd(self.result, dim, 0, bound) if bound > 0 else None,
                )
            if dim in type.scalable and bound not in (0, size):
                raise self.error("only supports 'none set' or 'all set' scalable dimensions")
        if any(bounds) and not all(bounds):
            raise self.error(
                "expected all mask dim sizes to be zeros, as a result of conjunction with zero "
                "mask dim"
            )


@register_op
class YieldOp(ReturnLike):
    name = "vector.yield"


@register_op
class MaskOp(Masking, RegionChoice):
    name = "vector.mask"
    implicit_terminator = "vector.yield"

    mask = Operand(MASK_WITH_DIMS)
    passthru = OptionalOperand()
    outputs = VariadicResult()
    region = RegionField()

    @classmethod
    def build(cls, mask: Value, masked: Operation, passthru: Value | None = None) -> MaskOp:
        """The `masked` op is moved into the region."""
        region = new_body((), masked)
        region.blocks[0].insert(YieldOp(masked.results))
        operands = [mask] if passthru is None else [mask, passthru]
        return cls(operands, types_of(masked.results), regions=[region])

    @classmethod
    def parse(
        cls,
        mask: str,
        passthru: str | None,
        region: int,
        written: Attributes | None,
        type: Type,
        results: Sequence[Type] | None,
    ) -> Draft:
        if passthru is None:
            return Draft([mask], [type], results or (), written, [region])
        if not results:
            raise SyntaxFault("expects a result if passthru operand is provided", in_op=True)
        return Draft([mask, passthru], [type, results[0]], results, written, [region])

    def finish_parsing(self) -> None:
        """A terminator that was left out yields the results of the one op."""
        first, last = self.region.blocks[-1].first, self.region.blocks[-1].last
        if first and last and first.next is last and last.origin is self.origin:
            if isinstance(first, OpaqueOp) and not first.results:
                first.results = tuple([Value(one.type, first) for one in self.results])
            last.set_operands(first.results)

    @property
    def masked(self) -> Operation | None:
        first = self.region.blocks[0].first
        return first if first is not None and first.next is not None else None

    def verify_context(self) -> None:
        verify_single_block(self, 0, "maskRegion")
        block = self.region.blocks[0]
        if block.arguments:
            raise self.error("region should have no arguments")
        ops = list(block)
        if len(ops) > 2:
            raise self.error("expects only one operation to mask")
        if isinstance(ops[-1], OpaqueOp):
            return
        if not isinstance(ops[-1], YieldOp):
            raise self.error("expects a terminator within the mask region")
        if len(ops[-1].operands) != len(self.results):
            raise self.error("expects number of results to match mask region yielded values")
        if len(ops) == 2 and not isinstance(ops[0], OpaqueOp):
            self._verify_masked(ops[0], ops[1].operands)

    def _verify_masked(self, masked: Operation, yielded: Sequence[Value]) -> None:
        if not isinstance(masked, Maskable):
            raise self.error("expects a MaskableOpInterface within the mask region")
        if len(masked.results) != len(self.results):
            raise self.error(
                "expects number of results to match maskable operation number of results"
            )
        if masked.results != yielded:
            raise self.error(
                "expects all the results from the MaskableOpInterface to match all the values "
                "returned by the terminator"
            )
        if types_of(masked.results) != types_of(self.results):
            cause = WrongType(self.results[0], masked.results[0].type, "it is the masked op's")
            raise self.error(
                "expects result type to match maskable operation result type", cause=cause
            )
        if masked.is_well_formed and self.mask.type != (expected := masked.mask_type()):
            raise self.error(
                f"expects a '{expected}' mask for the maskable operation",
                cause=WrongType(self.mask, expected, masked.mask_rule),
            )
        if self.passthru is not None:
            if not masked.takes_passthru:
                raise self.error("doesn't expect a passthru argument for this maskable operation")
            if (self.passthru.type,) != types_of(self.results):
                raise self.error("expects passthru type to match result type")

    def verify_regions(self) -> None:
        terminator_of(self, self.region)

    def print(self, printer: OpPrinter) -> None:
        printer.write(f" {printer.values(self.operands)} {{ ")
        if first := self.region.blocks[0].first:
            printer.op_after_results(first)
        results = f" -> {printer.types(self.results)}" if self.results else ""
        printer.write(f" }}{printer.attributes(self)} : {printer.show(self.mask.type)}{results}")
