"""Integer literals."""

from __future__ import annotations

from memrefkit import limits
from memrefkit.ir.draft import SyntaxFault


def check_length(literal: str) -> str:
    if len(literal) > limits.NUMBER_LENGTH:
        raise SyntaxFault(limits.exceeded("the length of a number", limits.NUMBER_LENGTH), literal)
    return literal


def whole_number(digits: str) -> int:
    check_length(digits)
    return int(digits, 16) if digits.startswith("0x") else int(digits)


def integer(minus: str | None, digits: str) -> int:
    value = -whole_number(digits) if minus else whole_number(digits)
    if not -(2**63) <= value < 2**63:
        raise SyntaxFault("integer value too large", digits, in_op=True)
    return value
