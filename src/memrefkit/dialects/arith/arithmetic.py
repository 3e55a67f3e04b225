"""Arithmetic and bitwise ops."""

from __future__ import annotations

from collections.abc import Iterable

from memrefkit.dialects.arith import traits
from memrefkit.dialects.arith.base import (
    Elementwise,
    FloatBinaryOp,
    FloatUnaryOp,
    IntegerBinaryOp,
    bools_like,
)
from memrefkit.dialects.arith.modifiers import OVERFLOW, WITH_OVERFLOW
from memrefkit.dialects.arith.traits import BOOL_LIKE, INTEGER_LIKE
from memrefkit.ir.builtin.attributes import IntegerAttr
from memrefkit.ir.constraints import UNIT_ATTR
from memrefkit.ir.directives import same_as
from memrefkit.ir.interfaces.arithmetic import ConstantLike
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import DefaultAttr, Operand, OptionalAttr, Result


class OverflowingOp(IntegerBinaryOp):
    overflow = DefaultAttr(OVERFLOW, "overflowFlags", OVERFLOW.attribute("none"))
    assembly_format = f"$lhs `,` $rhs {WITH_OVERFLOW} attr-dict `:` type($lhs)"


class ExactOp(IntegerBinaryOp):
    exact = OptionalAttr(UNIT_ATTR, "isExact")
    assembly_format = "$lhs `,` $rhs (`exact` $exact^)? attr-dict `:` type($lhs)"


@register_op
class AddIOp(OverflowingOp):
    name = "arith.addi"
    computes = "addi"


@register_op
class SubIOp(OverflowingOp):
    name = "arith.subi"
    computes = "subi"


@register_op
class MulIOp(OverflowingOp):
    name = "arith.muli"
    computes = "muli"
    is_named_after_operands = True

    def result_names(self) -> Iterable[str | None]:
        """A multiple of `vscale` is named as in `%c4_vscale`."""
        for factor, scale in (self.operands, self.operands[::-1]):
            if (
                isinstance(factor.op, ConstantLike)
                and scale.op
                and scale.op.name == "vector.vscale"
            ):
                number = factor.op.constant if factor.op.is_well_formed else None
                return (f"c{number.value}_vscale",) if isinstance(number, IntegerAttr) else ()
        return ()


@register_op
class ShLIOp(OverflowingOp):
    name = "arith.shli"
    computes = "shl"


@register_op
class DivSIOp(ExactOp):
    name = "arith.divsi"
    computes = "divs"


@register_op
class DivUIOp(ExactOp):
    name = "arith.divui"
    computes = "divu"


@register_op
class ShRSIOp(ExactOp):
    name = "arith.shrsi"
    computes = "shrs"


@register_op
class ShRUIOp(ExactOp):
    name = "arith.shrui"
    computes = "shru"


@register_op
class CeilDivSIOp(IntegerBinaryOp):
    name = "arith.ceildivsi"
    computes = "ceildivs"


@register_op
class CeilDivUIOp(IntegerBinaryOp):
    name = "arith.ceildivui"
    computes = "ceildivu"


@register_op
class FloorDivSIOp(IntegerBinaryOp):
    name = "arith.floordivsi"
    computes = "floordivs"


@register_op
class RemSIOp(IntegerBinaryOp):
    name = "arith.remsi"
    computes = "rems"


@register_op
class RemUIOp(IntegerBinaryOp):
    name = "arith.remui"
    computes = "remu"


@register_op
class AndIOp(IntegerBinaryOp):
    name = "arith.andi"
    computes = "andi"


@register_op
class OrIOp(IntegerBinaryOp):
    name = "arith.ori"
    computes = "ori"


@register_op
class XOrIOp(IntegerBinaryOp):
    name = "arith.xori"
    computes = "xori"


@register_op
class MaxSIOp(IntegerBinaryOp):
    name = "arith.maxsi"
    computes = "maxs"


@register_op
class MaxUIOp(IntegerBinaryOp):
    name = "arith.maxui"
    computes = "maxu"


@register_op
class MinSIOp(IntegerBinaryOp):
    name = "arith.minsi"
    computes = "mins"


@register_op
class MinUIOp(IntegerBinaryOp):
    name = "arith.minui"
    computes = "minu"


@register_op
class NegFOp(FloatUnaryOp):
    name = "arith.negf"
    computes = "negf"


@register_op
class AddFOp(FloatBinaryOp):
    name = "arith.addf"
    computes = "addf"


@register_op
class SubFOp(FloatBinaryOp):
    name = "arith.subf"
    computes = "subf"


@register_op
class MulFOp(FloatBinaryOp):
    name = "arith.mulf"
    computes = "mulf"


@register_op
class DivFOp(FloatBinaryOp):
    name = "arith.divf"
    computes = "divf"


@register_op
class RemFOp(FloatBinaryOp):
    name = "arith.remf"
    computes = "remf"


@register_op
class MaximumFOp(FloatBinaryOp):
    name = "arith.maximumf"
    computes = "maximumf"


@register_op
class MaxNumFOp(FloatBinaryOp):
    name = "arith.maxnumf"
    computes = "maxnumf"


@register_op
class MinimumFOp(FloatBinaryOp):
    name = "arith.minimumf"
    computes = "minimumf"


@register_op
class MinNumFOp(FloatBinaryOp):
    name = "arith.minnumf"
    computes = "minnumf"


@register_op
class AddUIExtendedOp(Elementwise):
    name = "arith.addui_extended"
    computes = "addu_extended"

    lhs = Operand(INTEGER_LIKE)
    rhs = Operand(INTEGER_LIKE, same_as("lhs"))
    sum = Result(INTEGER_LIKE, same_as("lhs"))
    overflow = Result(BOOL_LIKE, bools_like("lhs"))
    assembly_format = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($overflow)"

    def verify_types(self) -> None:
        traits.verify_all_match(self, "lhs", "rhs", "sum")
        traits.verify_elementwise(self)

    def result_names(self) -> Iterable[str | None]:
        return "sum", "overflow"


class MulExtendedOp(Elementwise):
    lhs = Operand(INTEGER_LIKE)
    rhs = Operand(INTEGER_LIKE, same_as("lhs"))
    low = Result(INTEGER_LIKE, same_as("lhs"))
    high = Result(INTEGER_LIKE, same_as("lhs"))
    assembly_format = "$lhs `,` $rhs attr-dict `:` type($lhs)"

    def verify_types(self) -> None:
        traits.verify_all_match(self, "lhs", "rhs", "low", "high")

    def result_names(self) -> Iterable[str | None]:
        return "low", "high"


@register_op
class MulSIExtendedOp(MulExtendedOp):
    name = "arith.mulsi_extended"
    computes = "muls_extended"


@register_op
class MulUIExtendedOp(MulExtendedOp):
    name = "arith.mului_extended"
    computes = "mulu_extended"
