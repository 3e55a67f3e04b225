"""Attributes that arith and math ops write as words after their operands."""

from __future__ import annotations

from memrefkit.ir.builtin.types import I32
from memrefkit.ir.enums import DialectFlags, IntegerEnum

ROUNDING_MODES = "to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"
ROUNDING_MODE = IntegerEnum(ROUNDING_MODES, "Floating point rounding mode", I32, may_be_absent=True)
FASTMATH = DialectFlags(
    "arith.fastmath",
    ("none", "reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"),
    "Floating point fast math flags",
    "::mlir::arith::FastMathFlags",
    separator=",",
    every="fast",
)
OVERFLOW = DialectFlags(
    "arith.overflow",
    ("none", "nsw", "nuw"),
    "Integer overflow arith flags",
    "::mlir::arith::IntegerOverflowFlags",
)

# Parts of assembly formats.
WITH_FASTMATH = "(`fastmath` `` $fastmath^)?"
WITH_OVERFLOW = "(`overflow` `` $overflow^)?"
