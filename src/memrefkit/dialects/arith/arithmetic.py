"""Arithmetic and bitwise ops."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memrefkit.dialects.arith import traits
from memrefkit.dialects.arith.base import (
    Elementwise,
    FloatBinaryOp,
    FloatUnaryOp,
    IntegerBinaryOp,
    Signature,
)
from memrefkit.dialects.arith.modifiers import EXACT, OVERFLOW
from memrefkit.dialects.arith.traits import BOOL_LIKE, INTEGER_LIKE
from memrefkit.ir.builtin.types import I1
from memrefkit.ir.element import Type
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Operand, Result


class OverflowingOp(IntegerBinaryOp):
    overflow = OVERFLOW
    modifiers = (OVERFLOW,)


class ExactOp(IntegerBinaryOp):
    exact = EXACT
    modifiers = (EXACT,)


@register_op
class AddIOp(OverflowingOp):
    name = "arith.addi"


@register_op
class SubIOp(OverflowingOp):
    name = "arith.subi"


@register_op
class MulIOp(OverflowingOp):
    name = "arith.muli"


@register_op
class ShLIOp(OverflowingOp):
    name = "arith.shli"


@register_op
class DivSIOp(ExactOp):
    name = "arith.divsi"


@register_op
class DivUIOp(ExactOp):
    name = "arith.divui"


@register_op
class ShRSIOp(ExactOp):
    name = "arith.shrsi"


@register_op
class ShRUIOp(ExactOp):
    name = "arith.shrui"


@register_op
class CeilDivSIOp(IntegerBinaryOp):
    name = "arith.ceildivsi"


@register_op
class CeilDivUIOp(IntegerBinaryOp):
    name = "arith.ceildivui"


@register_op
class FloorDivSIOp(IntegerBinaryOp):
    name = "arith.floordivsi"


@register_op
class RemSIOp(IntegerBinaryOp):
    name = "arith.remsi"


@register_op
class RemUIOp(IntegerBinaryOp):
    name = "arith.remui"


@register_op
class AndIOp(IntegerBinaryOp):
    name = "arith.andi"


@register_op
class OrIOp(IntegerBinaryOp):
    name = "arith.ori"


@register_op
class XOrIOp(IntegerBinaryOp):
    name = "arith.xori"


@register_op
class MaxSIOp(IntegerBinaryOp):
    name = "arith.maxsi"


@register_op
class MaxUIOp(IntegerBinaryOp):
    name = "arith.maxui"


@register_op
class MinSIOp(IntegerBinaryOp):
    name = "arith.minsi"


@register_op
class MinUIOp(IntegerBinaryOp):
    name = "arith.minui"


@register_op
class NegFOp(FloatUnaryOp):
    name = "arith.negf"


@register_op
class AddFOp(FloatBinaryOp):
    name = "arith.addf"


@register_op
class SubFOp(FloatBinaryOp):
    name = "arith.subf"


@register_op
class MulFOp(FloatBinaryOp):
    name = "arith.mulf"


@register_op
class DivFOp(FloatBinaryOp):
    name = "arith.divf"


@register_op
class RemFOp(FloatBinaryOp):
    name = "arith.remf"


@register_op
class MaximumFOp(FloatBinaryOp):
    name = "arith.maximumf"


@register_op
class MaxNumFOp(FloatBinaryOp):
    name = "arith.maxnumf"


@register_op
class MinimumFOp(FloatBinaryOp):
    name = "arith.minimumf"


@register_op
class MinNumFOp(FloatBinaryOp):
    name = "arith.minnumf"


@register_op
class AddUIExtendedOp(Elementwise):
    name = "arith.addui_extended"

    lhs = Operand(INTEGER_LIKE)
    rhs = Operand(INTEGER_LIKE)
    sum = Result(INTEGER_LIKE)
    overflow = Result(BOOL_LIKE)

    @classmethod
    def _signature(cls, *written: Type) -> Signature:
        return (written[0], written[0]), written

    @classmethod
    def _result_types(cls, operand: Type) -> Sequence[Type]:
        return operand, traits.with_element(operand, I1)

    def verify_types(self) -> None:
        traits.verify_all_match(self, "lhs", "rhs", "sum")
        traits.verify_elementwise(self)

    def result_names(self) -> Iterable[str | None]:
        return "sum", "overflow"

    def _show_types(self, printer: OpPrinter) -> str:
        return printer.types(self.results)


class MulExtendedOp(Elementwise):
    lhs = Operand(INTEGER_LIKE)
    rhs = Operand(INTEGER_LIKE)
    low = Result(INTEGER_LIKE)
    high = Result(INTEGER_LIKE)

    def verify_types(self) -> None:
        traits.verify_all_match(self, "lhs", "rhs", "low", "high")

    def result_names(self) -> Iterable[str | None]:
        return "low", "high"


@register_op
class MulSIExtendedOp(MulExtendedOp):
    name = "arith.mulsi_extended"


@register_op
class MulUIExtendedOp(MulExtendedOp):
    name = "arith.mului_extended"
