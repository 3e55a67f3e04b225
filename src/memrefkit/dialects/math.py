"""The math dialect."""

from __future__ import annotations

from collections.abc import Iterable

from memrefkit.dialects.arith import traits
from memrefkit.dialects.arith.base import (
    FastMathOp,
    FloatBinaryOp,
    FloatUnaryOp,
    IntegerBinaryOp,
    IntegerUnaryOp,
    bools_like,
)
from memrefkit.dialects.arith.modifiers import WITH_FASTMATH
from memrefkit.dialects.arith.traits import BOOL_LIKE, FLOAT_LIKE, INTEGER_LIKE
from memrefkit.ir.directives import same_as
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Operand, Result


class ClassificationOp(FastMathOp):
    """Its flags have no syntax of their own: they stand among the attributes."""

    operand = Operand(FLOAT_LIKE)
    result = Result(BOOL_LIKE, bools_like("operand"))
    assembly_format = "$operand attr-dict `:` type($operand)"

    def verify_types(self) -> None:
        traits.verify_bool_result(self)


@register_op
class FmaOp(FastMathOp):
    name = "math.fma"
    computes = "fma"

    a = Operand(FLOAT_LIKE)
    b = Operand(FLOAT_LIKE, same_as("a"))
    c = Operand(FLOAT_LIKE, same_as("a"))
    result = Result(FLOAT_LIKE, same_as("a"))
    assembly_format = f"$a `,` $b `,` $c {WITH_FASTMATH} attr-dict `:` type($a)"


@register_op
class ClampFOp(FastMathOp):
    name = "math.clampf"
    computes = "clampf"

    value = Operand(FLOAT_LIKE)
    min = Operand(FLOAT_LIKE, same_as("value"))
    max = Operand(FLOAT_LIKE, same_as("value"))
    result = Result(FLOAT_LIKE, same_as("value"))
    assembly_format = f"""
        $value `to` ` ` `[` $min `,` $max `]` {WITH_FASTMATH} attr-dict `:` type($value)
    """


@register_op
class SincosOp(FastMathOp):
    name = "math.sincos"
    computes = "sincos"

    operand = Operand(FLOAT_LIKE)
    sin = Result(FLOAT_LIKE, same_as("operand"))
    cos = Result(FLOAT_LIKE, same_as("operand"))
    assembly_format = f"$operand {WITH_FASTMATH} attr-dict `:` type($operand)"

    def verify_types(self) -> None:
        traits.verify_all_match(self, "operand", "sin", "cos")

    def result_names(self) -> Iterable[str | None]:
        return "sin", "cos"


@register_op
class FPowIOp(FastMathOp):
    name = "math.fpowi"
    computes = "fpowi"

    lhs = Operand(FLOAT_LIKE)
    rhs = Operand(INTEGER_LIKE)
    result = Result(FLOAT_LIKE, same_as("lhs"))
    assembly_format = f"$lhs `,` $rhs {WITH_FASTMATH} attr-dict `:` type($lhs) `,` type($rhs)"

    def verify_types(self) -> None:
        traits.verify_all_match(self, "lhs", "result")
        if not self._is_undecidable:
            traits.verify_same_shape(self)
            traits.verify_elementwise(self)


@register_op
class IsFiniteOp(ClassificationOp):
    name = "math.isfinite"
    computes = "isfinite"


@register_op
class IsInfOp(ClassificationOp):
    name = "math.isinf"
    computes = "isinf"


@register_op
class IsNaNOp(ClassificationOp):
    name = "math.isnan"
    computes = "isnan"


@register_op
class IsNormalOp(ClassificationOp):
    name = "math.isnormal"
    computes = "isnormal"


@register_op
class AbsIOp(IntegerUnaryOp):
    name = "math.absi"
    computes = "absi"


@register_op
class CountLeadingZerosOp(IntegerUnaryOp):
    name = "math.ctlz"
    computes = "ctlz"


@register_op
class CountTrailingZerosOp(IntegerUnaryOp):
    name = "math.cttz"
    computes = "cttz"


@register_op
class CtPopOp(IntegerUnaryOp):
    name = "math.ctpop"
    computes = "ctpop"


@register_op
class IPowIOp(IntegerBinaryOp):
    name = "math.ipowi"
    computes = "ipowi"


@register_op
class Atan2Op(FloatBinaryOp):
    name = "math.atan2"
    computes = "atan2"


@register_op
class CopySignOp(FloatBinaryOp):
    name = "math.copysign"
    computes = "copysign"


@register_op
class PowFOp(FloatBinaryOp):
    name = "math.powf"
    computes = "powf"


@register_op
class AbsFOp(FloatUnaryOp):
    name = "math.absf"
    computes = "absf"


@register_op
class AcosOp(FloatUnaryOp):
    name = "math.acos"
    computes = "acos"


@register_op
class AcoshOp(FloatUnaryOp):
    name = "math.acosh"
    computes = "acosh"


@register_op
class AsinOp(FloatUnaryOp):
    name = "math.asin"
    computes = "asin"


@register_op
class AsinhOp(FloatUnaryOp):
    name = "math.asinh"
    computes = "asinh"


@register_op
class AtanOp(FloatUnaryOp):
    name = "math.atan"
    computes = "atan"


@register_op
class AtanhOp(FloatUnaryOp):
    name = "math.atanh"
    computes = "atanh"


@register_op
class CbrtOp(FloatUnaryOp):
    name = "math.cbrt"
    computes = "cbrt"


@register_op
class CeilOp(FloatUnaryOp):
    name = "math.ceil"
    computes = "ceil"


@register_op
class CosOp(FloatUnaryOp):
    name = "math.cos"
    computes = "cos"


@register_op
class CoshOp(FloatUnaryOp):
    name = "math.cosh"
    computes = "cosh"


@register_op
class ErfOp(FloatUnaryOp):
    name = "math.erf"
    computes = "erf"


@register_op
class ErfcOp(FloatUnaryOp):
    name = "math.erfc"
    computes = "erfc"


@register_op
class ExpOp(FloatUnaryOp):
    name = "math.exp"
    computes = "exp"


@register_op
class Exp2Op(FloatUnaryOp):
    name = "math.exp2"
    computes = "exp2"


@register_op
class ExpM1Op(FloatUnaryOp):
    name = "math.expm1"
    computes = "expm1"


@register_op
class FloorOp(FloatUnaryOp):
    name = "math.floor"
    computes = "floor"


@register_op
class LogOp(FloatUnaryOp):
    name = "math.log"
    computes = "log"


@register_op
class Log10Op(FloatUnaryOp):
    name = "math.log10"
    computes = "log10"


@register_op
class Log1pOp(FloatUnaryOp):
    name = "math.log1p"
    computes = "log1p"


@register_op
class Log2Op(FloatUnaryOp):
    name = "math.log2"
    computes = "log2"


@register_op
class RoundOp(FloatUnaryOp):
    name = "math.round"
    computes = "round"


@register_op
class RoundEvenOp(FloatUnaryOp):
    name = "math.roundeven"
    computes = "roundeven"


@register_op
class RsqrtOp(FloatUnaryOp):
    name = "math.rsqrt"
    computes = "rsqrt"


@register_op
class SinOp(FloatUnaryOp):
    name = "math.sin"
    computes = "sin"


@register_op
class SinhOp(FloatUnaryOp):
    name = "math.sinh"
    computes = "sinh"


@register_op
class SqrtOp(FloatUnaryOp):
    name = "math.sqrt"
    computes = "sqrt"


@register_op
class TanOp(FloatUnaryOp):
    name = "math.tan"
    computes = "tan"


@register_op
class TanhOp(FloatUnaryOp):
    name = "math.tanh"
    computes = "tanh"


@register_op
class TruncOp(FloatUnaryOp):
    name = "math.trunc"
    computes = "trunc"
