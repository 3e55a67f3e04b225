"""`tensor.pad` and `tensor.concat`, whose results have their operands as windows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, cast

from memrefkit.dialects.regions import new_body, verify_single_block
from memrefkit.dialects.shaped.causes import ResultMismatch
from memrefkit.dialects.shaped.mixed import (
    Mixed,
    join_mixed,
    literals_of,
    split_mixed,
    static_array,
)
from memrefkit.dialects.tensor.base import RankedResultOp, ranked_type
from memrefkit.dialects.tensor.creation import ElementRegionOp, YieldOp
from memrefkit.ir.builtin import tensor_rules
from memrefkit.ir.builtin.attributes import ArrayAttr, IntegerAttr
from memrefkit.ir.builtin.types import INDEX, TensorType
from memrefkit.ir.builtin.view_rules import first_conflict
from memrefkit.ir.constraints import I64_ARRAY_ATTR, I64_ATTR, INDEX_TYPE, RANKED_TENSOR, UNIT_ATTR
from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.draft import Draft
from memrefkit.ir.element import Attribute
from memrefkit.ir.interfaces.effects import Allocate, Effect, Read, SameSize, Write
from memrefkit.ir.interfaces.quantities import AffineResult, Quantity, SizeOf, sizes_of, stated_or
from memrefkit.ir.interfaces.transforms import Slice
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import (
    SEGMENT_SIZES,
    Attr,
    Operand,
    OptionalAttr,
    RegionField,
    Result,
    VariadicOperand,
    segment_sizes,
)
from memrefkit.ir.syntax_fault import IsOpaque
from memrefkit.layout.affine import AffineDim, AffineMap, constant
from memrefkit.layout.dynamic import DYNAMIC, Size, may_equal, wrap_size


@lru_cache(maxsize=64)
def _sum_map(count: int) -> AffineMap:
    return AffineMap(count, 0, [sum(map(AffineDim, range(count)), constant(0))])


def _total(parts: Sequence[Quantity]) -> Quantity:
    known = sum(part for part in parts if isinstance(part, int))
    others = [part for part in parts if not isinstance(part, int)]
    return AffineResult(_sum_map(len(others) + 1), 0, [*others, known]) if others else known


_PADDINGS = "static_low", "static_high"


@register_op
class PadOp(ElementRegionOp):
    name = "tensor.pad"
    result_name = "padded"

    source = Operand(RANKED_TENSOR)
    dynamic_low = VariadicOperand(INDEX_TYPE)
    dynamic_high = VariadicOperand(INDEX_TYPE)
    static_low = Attr(I64_ARRAY_ATTR)
    static_high = Attr(I64_ARRAY_ATTR)
    nofold = OptionalAttr(UNIT_ATTR)
    region = RegionField()
    result = Result(RANKED_TENSOR)
    assembly_format = """
        $source (`nofold` $nofold^)?
        `low` `` custom<DynamicIndexList>($dynamic_low, $static_low)
        `high` `` custom<DynamicIndexList>($dynamic_high, $static_high)
        $region attr-dict `:` type($source) `to` type($result)
    """

    @classmethod
    def build(
        cls, source: Value, low: Iterable[Mixed], high: Iterable[Mixed], value: Value
    ) -> PadOp:
        """Each new element is `value`."""
        (before, lows), (after, highs) = split_mixed(low), split_mixed(high)
        result = ranked_type(source).pad(before, after)
        attributes: dict[str, Attribute] = {
            "static_low": static_array(before),
            "static_high": static_array(after),
            SEGMENT_SIZES: segment_sizes(1, len(lows), len(highs)),
        }
        region = new_body([INDEX] * result.rank, YieldOp.build(value))
        return cls([source, *lows, *highs], [result], attributes, [region])

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        """Before release 16 the paddings were plain arrays."""
        old = [draft.attributes.get(name) for name in _PADDINGS]
        if not any(isinstance(one, ArrayAttr) for one in old):
            return draft
        if not all(
            isinstance(one, ArrayAttr) and all(map(I64_ATTR.holds, one.items)) for one in old
        ):
            raise IsOpaque
        numbers = [[item.value for item in cast("Any", one).items] for one in old]
        new = [static_array([DYNAMIC if n < 0 else n for n in some]) for some in numbers]
        attributes = {**draft.attributes, **dict(zip(_PADDINGS, new, strict=True))}
        return draft.replace(attributes=attributes, outdated="has its paddings in dense arrays")

    @property
    def low(self) -> tuple[Mixed, ...]:
        return join_mixed(self.static_low, self.dynamic_low)

    @property
    def high(self) -> tuple[Mixed, ...]:
        return join_mixed(self.static_high, self.dynamic_high)

    def effects(self) -> Iterable[Effect]:
        inner = sizes_of(self.source)
        sizes = list(map(_total, zip(self.low, inner, self.high, strict=True)))
        stated = stated_or(self.result, sizes)
        yield Allocate(self.result, stated)
        for dim, size in enumerate(sizes):
            if size != stated[dim]:
                yield SameSize(SizeOf(self.result, dim), size)
        yield Write(self.result)
        yield Read(self.source)
        yield Write(self.result, Slice(self.low, inner), self.source)

    def verify_context(self) -> None:
        verify_single_block(self, 0, "region")

    def verify_types(self) -> None:
        source, result = ranked_type(self.source), self.result_type
        low, high = literals_of(self.static_low.values), literals_of(self.static_high.values)
        if not source.rank == len(low) == len(high):
            raise self.error(
                f"failed to infer expectedType from sourceType '{source}', specified resultType "
                f"is '{result}'",
                prefixed=False,
            )
        shape = tensor_rules.padded(source.shape, low, high)
        is_alike = len(shape) == result.rank
        pairs = list(zip(shape, result.shape, strict=False))
        if not is_alike or any(size not in (DYNAMIC, written) for size, written in pairs):
            closest = [theirs if ours is DYNAMIC else ours for ours, theirs in pairs]
            is_valid = all(size >= 0 for size in shape if isinstance(size, int))
            expected = result.with_shape(closest if is_alike else shape) if is_valid else None
            inferred = "".join(f"{size}x" for size in shape) + str(source.element_type)
            raise self.error(
                f"specified type '{result}' does not match the inferred type 'tensor<{inferred}>'",
                prefixed=False,
                cause=ResultMismatch("sizes" if is_alike else "rank", expected),
            )

    def verify_regions(self) -> None:
        is_mistyped, arguments = self.yields_other_type(), self.region.blocks[0].arguments
        if len(arguments) != (rank := self.result_type.rank):
            raise self.error(f"expected the block to have {rank} arguments", prefixed=False)
        for number, argument in enumerate(arguments, 1):
            if argument.type != INDEX:
                raise self.error(f"expected block argument {number} to be an index")
        if is_mistyped:
            raise self.error("expected yield type to match shape element type")


def _joined_shape(types: Sequence[TensorType], joined: int) -> list[Size]:
    if not 0 <= joined < types[0].rank:
        raise VerifyError("concatenation dim must be less than the tensor rank")
    shape: list[Size] = []
    for dim, sizes in enumerate(zip(*[type.shape for type in types], strict=False)):
        known = set(sizes) - {DYNAMIC}
        if dim != joined and len(known) > 1:
            raise VerifyError(
                f"static concatenation size mismatch along non-concatenated dimension {dim}"
            )
        shape.append(wrap_size(sum(sizes)) if dim == joined else next(iter(known), DYNAMIC))
    return shape


@register_op
class ConcatOp(RankedResultOp):
    name = "tensor.concat"
    result_name = "concat"

    inputs = VariadicOperand(RANKED_TENSOR)
    dim_attr = Attr(I64_ATTR, "dim")
    result = Result(RANKED_TENSOR)
    assembly_format = """
        `dim` `(` $dim_attr `)` $inputs attr-dict `:` functional-type(operands, results)
    """

    @classmethod
    def build(cls, inputs: Sequence[Value], dim: int) -> ConcatOp:
        if not (types := list(map(ranked_type, inputs))):
            raise VerifyError("requires at least one input")
        return cls(
            inputs, [types[0].with_shape(_joined_shape(types, dim))], {"dim": IntegerAttr(dim)}
        )

    @property
    def dim(self) -> int:
        return self.dim_attr.value

    def effects(self) -> Iterable[Effect]:
        dim, sizes = self.dim, sizes_of(self.inputs[0])
        lengths = [sizes_of(one)[dim] for one in self.inputs]
        sizes[dim] = _total(lengths)
        sizes = stated_or(self.result, sizes)
        yield Allocate(self.result, sizes)
        for position, one in enumerate(self.inputs):
            offsets = [_total(lengths[:position]) if at == dim else 0 for at in range(len(sizes))]
            window = [*sizes[:dim], lengths[position], *sizes[dim + 1 :]]
            yield Read(one)
            yield Write(self.result, Slice(offsets, window), one)

    def verify_types(self) -> None:
        types, result = list(map(ranked_type, self.inputs)), self.result_type
        if not types:
            raise self.error("requires at least one input")
        if any(type.rank != result.rank for type in types):
            raise self.error("rank of concatenated inputs must match result rank")
        if any(type.element_type != result.element_type for type in types):
            raise self.error("inputs and result element type must match")
        try:
            shape = _joined_shape(types, self.dim)
        except VerifyError as error:
            raise self.error(error.diagnostic.message) from None
        if conflict := first_conflict("size", result.shape, shape):
            inferred = TensorType(shape, result.element_type)
            pairs = zip(shape, result.shape, strict=True)
            closest = [theirs if may_equal(ours, theirs) else ours for ours, theirs in pairs]
            raise self.error(
                f"result type '{result}'does not match inferred shape '{inferred}' static sizes",
                cause=ResultMismatch("sizes", result.with_shape(closest), conflict.dim),
            )
