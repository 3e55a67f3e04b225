"""Ops that compute numbers from numbers: of a vector or a tensor, lane by lane."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Literal, TypeAlias

from memrefkit.ir.core import Operation

if TYPE_CHECKING:
    from memrefkit.ir.element import Attribute

# fmt: off
#: A last `s` or `u` says that integers are read as signed or as unsigned. Each kind of atomic
#: update is one of these; `assign` gives its second operand.
Operator: TypeAlias = Literal[
    "select", "assign",
    # Of integers.
    "addi", "subi", "muli", "divs", "divu", "ceildivs", "ceildivu", "floordivs", "rems", "remu",
    "maxs", "maxu", "mins", "minu", "andi", "ori", "xori", "shl", "shrs", "shru", "cmpi",
    "addu_extended", "muls_extended", "mulu_extended", "absi", "ctlz", "cttz", "ctpop", "ipowi",
    # Of floats.
    "addf", "subf", "mulf", "divf", "remf", "negf", "maximumf", "minimumf", "maxnumf", "minnumf",
    "cmpf", "absf", "copysign", "clampf", "fma", "fpowi", "powf", "sqrt", "rsqrt", "cbrt",
    "ceil", "floor", "trunc", "round", "roundeven", "isnan", "isinf", "isfinite", "isnormal",
    "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "erf", "erfc",
    "sin", "cos", "sincos", "tan", "asin", "acos", "atan", "atan2",
    "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
    # To the result's type, which for the first three may be wider or narrower.
    "casts", "castu", "castf", "sitofp", "uitofp", "fptosi", "fptoui", "bitcast",
    "scaling_extf", "scaling_truncf",
]
#: Those whose two operands may be swapped.
COMMUTATIVE: frozenset[Operator] = frozenset([
    "addi", "muli", "maxs", "maxu", "mins", "minu", "andi", "ori", "xori",
    "addu_extended", "muls_extended", "mulu_extended",
    "addf", "mulf", "maximumf", "minimumf", "maxnumf", "minnumf",
])
# fmt: on


class Arithmetic(Operation):
    """An op whose results are what its operator `computes` of its operands."""

    is_pure = True
    computes: ClassVar[Operator]

    @property
    def predicate(self) -> str:
        """For `cmpi` and `cmpf`, as the arith dialect spells it: `slt`, `oeq`, ..."""
        raise NotImplementedError

    @property
    def rounding(self) -> str:
        """For a cast to a narrower float, as the arith dialect spells it."""
        return "to_nearest_even"


class ConstantLike(Operation):
    """An op whose one result is a number, or the elements, of an attribute."""

    is_pure = True

    @property
    def constant(self) -> Attribute:
        raise NotImplementedError
