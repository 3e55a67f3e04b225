"""Ops at which threads meet: to wait, to exchange values or to reduce them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

from memrefkit.dialects.arith import traits
from memrefkit.dialects.combining import KINDS
from memrefkit.dialects.common import ReturnLike, with_inherent
from memrefkit.dialects.constraints import non_negative
from memrefkit.dialects.gpu.older import with_later_word, with_word
from memrefkit.ir.builtin.attributes import IntegerAttr, StringAttr
from memrefkit.ir.builtin.types import I1, I32, INDEX, DialectType, VectorType
from memrefkit.ir.constraints import I1_TYPE, I32_ATTR, I32_TYPE, UNIT_ATTR, Constraint
from memrefkit.ir.core import Operation, Region, Value
from memrefkit.ir.directives import Directive, identity, same_as
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.enums import DialectEnum
from memrefkit.ir.interfaces.arithmetic import Operator
from memrefkit.ir.interfaces.effects import Barrier, Effect
from memrefkit.ir.interfaces.threads import Exchange
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.registry import register_op
from memrefkit.ir.releases import other_form
from memrefkit.ir.schema import (
    Attr,
    DefaultAttr,
    Operand,
    OptionalAttr,
    OptionalOperand,
    RegionField,
    Result,
)
from memrefkit.ir.syntax_fault import IsOpaque

_OLDER_REDUCTIONS = {"minf": "minnumf", "maxf": "maxnumf", "min": None, "max": None}
REDUCTION = DialectEnum(
    "gpu.all_reduce_op",
    list(KINDS),
    "built-in reduction operations supported by gpu.allreduce.",
    "::mlir::gpu::AllReduceOperation",
    is_bare=True,
)
SHUFFLE_MODE = DialectEnum(
    "gpu.shuffle_mode",
    ("xor", "up", "down", "idx"),
    "Indexing modes supported by gpu.shuffle.",
    "::mlir::gpu::ShuffleMode",
    is_bare=True,
)
BROADCAST = DialectEnum(
    "gpu.broadcast",
    ("first_active_lane", "specific_lane"),
    "a lane to broadcast from",
    "::mlir::gpu::BroadcastType",
    is_bare=True,
)


def _is_number(type: Type) -> bool:
    is_foreign = isinstance(type, DialectType) and traits.is_undecidable(type)
    return traits.is_signless(type) or traits.is_float(type) or is_foreign


def _is_number_or_row(type: Type) -> bool:
    is_row = isinstance(type, VectorType) and len(type.shape) == 1 and not type.scalable
    return _is_number(traits.element_of(type) if is_row else type)


def _is_power_of_two(number: int) -> bool:
    return (number % 2**32).bit_count() == 1


NUMBER = Constraint("Integer or Float", Type, _is_number)
_NUMBER_OR_ROW = Constraint(
    "Integer or Float or fixed-length vector of Integer or Float values of ranks 1",
    Type,
    _is_number_or_row,
)


@register_op
class BarrierOp(Operation):
    name = "gpu.barrier"

    # Later releases say which memory it orders. We take it to order all.
    spaces = Directive("array_attribute", identity, None, ["[#a.a]"])
    assembly_format = "accepts(`memfence` custom<spaces>($memfence)) attr-dict"

    @classmethod
    def complete_custom(cls, draft: Draft) -> Draft:
        return with_later_word(draft, "memfence", "address_spaces")

    @classmethod
    def build(cls) -> Self:
        return cls()

    def effects(self) -> Iterable[Effect]:
        return (Barrier(),)


@register_op
class YieldOp(ReturnLike):
    name = "gpu.yield"


class CollectiveOp(Operation):
    def effects(self) -> Iterable[Effect]:
        return (Exchange(),)


def _parse_reduction(word: str | None) -> Attribute | None:
    if word in _OLDER_REDUCTIONS:
        return StringAttr(word)
    if word is not None and word not in KINDS:
        raise SyntaxFault("invalid op kind", word, in_op=True)
    return REDUCTION.attribute(word) if word else None


class ReductionOp(CollectiveOp):
    value = Operand(NUMBER)
    op = OptionalAttr(REDUCTION)
    uniform = OptionalAttr(UNIT_ATTR)
    result = Result(NUMBER)
    kind = Directive(
        "[NAME]", _parse_reduction, lambda _, kind: f" {REDUCTION.word(kind)}", [*KINDS, ""]
    )

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        if INDEX in draft.operand_types and draft.regions:  # as before release 18
            raise IsOpaque
        return with_word(draft, "op", REDUCTION, _OLDER_REDUCTIONS)

    complete_custom = complete_generic

    @property
    def operator(self) -> Operator | None:
        """None if it has no kind, or one that is not for its type."""
        is_float = traits.is_float(traits.element_of(self.value.type))
        return KINDS[REDUCTION.word(self.op)][is_float] if self.op else None

    def verify_types(self) -> None:
        traits.verify_same_type(self)

    def verify_kind(self) -> None:
        type = self.value.type
        if self.op and self.operator is None and not traits.is_undecidable(type):
            raise self.error(
                f"`{REDUCTION.word(self.op)}` reduction operation is not compatible with type "
                f"'{type}'",
                prefixed=False,
            )


@register_op
class AllReduceOp(ReductionOp):
    """Over the threads of a block, by its kind or by its region."""

    name = "gpu.all_reduce"
    is_isolated = True

    body = RegionField()
    assembly_format = """
        custom<kind>($op) $value (`uniform` $uniform^)? $body attr-dict
        `:` functional-type(operands, results)
    """

    @classmethod
    def build(cls, kind: str, value: Value) -> Self:
        return cls([value], [value.type], {"op": REDUCTION.attribute(kind)}, [Region()])

    def verify_regions(self) -> None:
        blocks, type = self.body.blocks, self.result.type
        if bool(blocks) == bool(self.op):
            raise self.error("expected either an op attribute or a non-empty body", prefixed=False)
        if not blocks:
            return self.verify_kind()
        ends = [block.last for block in blocks]
        yielded = [end.operands for end in ends if isinstance(end, YieldOp)]
        for is_wrong, message in (
            (len(blocks[0].arguments) != 2, "expected two region arguments"),
            (
                any(one.type != type for one in blocks[0].arguments),
                "incorrect region argument type",
            ),
            (any(len(values) != 1 for values in yielded), "expected one gpu.yield operand"),
            (any(one.type != type for it in yielded for one in it), "incorrect gpu.yield type"),
            (
                not any(isinstance(end, YieldOp | OpaqueOp) for end in ends),
                "expected gpu.yield op in region",
            ),
        ):
            if is_wrong:
                raise self.error(message, prefixed=False)
        return None


def _show_cluster(printer: object, size: IntegerAttr | None, stride: IntegerAttr) -> str:
    strided = f", stride = {stride.value}" * (stride.value != 1)
    return f" cluster(size = {size.value}{strided})" if size else ""


@register_op
class SubgroupReduceOp(ReductionOp):
    """Over the lanes of a subgroup, or over each cluster of them."""

    name = "gpu.subgroup_reduce"

    value = Operand(_NUMBER_OR_ROW)
    op = Attr(REDUCTION)
    cluster_size = OptionalAttr(I32_ATTR)
    cluster_stride = DefaultAttr(I32_ATTR, default=IntegerAttr(1, I32))
    result = Result(_NUMBER_OR_ROW)
    cluster = Directive(
        "[gpu_cluster]",
        lambda numbers: [
            None if n is None else IntegerAttr(n, I32) for n in numbers or (None,) * 2
        ],
        _show_cluster,
        ["", "cluster(size = 1)", "cluster(size = 1, stride = 1)"],
    )
    assembly_format = """
        custom<kind>($op) $value (`uniform` $uniform^)?
        `` custom<cluster>($cluster_size, $cluster_stride) attr-dict
        `:` functional-type(operands, results)
    """

    @classmethod
    def build(cls, kind: str, value: Value, cluster_size: int | None = None) -> Self:
        size = None if cluster_size is None else IntegerAttr(cluster_size, I32)
        attributes = with_inherent(None, op=REDUCTION.attribute(kind), cluster_size=size)
        return cls([value], [value.type], attributes)

    def verify_types(self) -> None:
        super().verify_types()
        self.verify_kind()
        size, stride = self.cluster_size, self.cluster_stride.value
        if size is not None and not _is_power_of_two(size.value):
            raise self.error(f"cluster size {size.value % 2**32} is not a power of two")
        if size is None and stride != 1:
            raise self.error("cluster stride can only be specified if cluster size is specified")
        if not _is_power_of_two(stride):
            raise self.error(f"cluster stride {stride % 2**32} is not a power of two")


class ExchangeOp(CollectiveOp):
    """It gives the value of another lane, and whether there is such a lane."""

    value = Operand(_NUMBER_OR_ROW)
    result = Result(_NUMBER_OR_ROW, same_as("value"))
    valid = Result(I1_TYPE)

    def result_names(self) -> Iterable[str | None]:
        return f"{self.name.removeprefix('gpu.')}Result", "valid"

    def verify_types(self) -> None:
        if self.value.type != self.result.type:
            result, _ = self.result_names()
            raise self.error(f"failed to verify that all of {{value, {result}}} have same type")


@register_op
class ShuffleOp(ExchangeOp):
    name = "gpu.shuffle"

    distance = Operand(I32_TYPE)
    width = Operand(I32_TYPE)
    mode = Attr(SHUFFLE_MODE)
    assembly_format = "$mode $value `,` $distance `,` $width attr-dict `:` type($value)"

    @classmethod
    def build(cls, mode: str, value: Value, offset: Value, width: Value) -> Self:
        return cls([value, offset, width], [value.type, I1], {"mode": SHUFFLE_MODE.attribute(mode)})

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        return with_word(draft, "mode", SHUFFLE_MODE)


@other_form("names its mode first")
class _ModeLast(ShuffleOp):
    assembly_format = "$value `,` $distance `,` $width $mode attr-dict `:` type($value)"


@register_op
class RotateOp(ExchangeOp):
    name = "gpu.rotate"

    distance = Attr(non_negative(I32_ATTR), "offset")
    width = Attr(
        Constraint(
            f"{I32_ATTR.summary} whose value is a power of two > 0",
            IntegerAttr,
            lambda number: number.type == I32 and _is_power_of_two(number.value),
            I32,
        )
    )
    assembly_format = "$value `,` $distance `,` $width attr-dict `:` type($value)"

    @classmethod
    def build(cls, value: Value, offset: int, width: int) -> Self:
        attributes = {"offset": IntegerAttr(offset, I32), "width": IntegerAttr(width, I32)}
        return cls([value], [value.type, I1], attributes)

    def verify_types(self) -> None:
        super().verify_types()
        if self.distance.value >= (width := self.width.value % 2**32):
            raise self.error(f"offset must be in the range [0, {width})")


@register_op
class SubgroupBroadcastOp(CollectiveOp):
    name = "gpu.subgroup_broadcast"
    is_pure = True

    src = Operand(type=same_as("result"))
    lane = OptionalOperand(I32_TYPE)
    broadcast_type = Attr(BROADCAST)
    result = Result()
    assembly_format = "$src `,` $broadcast_type ($lane^)? attr-dict `:` type($result)"

    @classmethod
    def build(cls, value: Value, lane: Value | None = None) -> Self:
        """With no lane, from the first active one."""
        attributes = {"broadcast_type": BROADCAST.attribute(BROADCAST.words[lane is not None])}
        return cls([value, *filter(None, [lane])], [value.type], attributes)

    def verify_types(self) -> None:
        traits.verify_all_match(self, "result", "src")
        is_specific = BROADCAST.word(self.broadcast_type) == "specific_lane"
        if is_specific != (self.lane is not None):
            verb = "must" if is_specific else "can only"
            raise self.error(f"lane {verb} be specified for `specific_lane` broadcast")
