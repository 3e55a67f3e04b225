"""Why a vector op is wrong, as data: the values of `Diagnostic.cause`."""

from __future__ import annotations

from typing import NamedTuple

from memrefkit.ir.core import Value
from memrefkit.ir.element import Type


class WrongType(NamedTuple):
    """An operand or a result should have the `expected` type, by this `rule`."""

    value: Value
    expected: Type
    rule: str


class LoopMismatch(NamedTuple):
    """Two operands have dims of different sizes along one loop."""

    loop: int
    first: Value
    first_dim: int
    second: Value
    second_dim: int


class PastTheEnd(NamedTuple):
    """The op names `length` lanes from `first` on, along a `dim` of a vector that lacks some."""

    value: Value
    dim: int
    first: int
    length: int = 1
