"""Operands that a faulty file leaves unresolved."""

from __future__ import annotations

from memrefkit.ir.core import Operation, Value
from memrefkit.ir.element import Type


class UnresolvedValue(Value):
    """An operand with the type that its op wrote, where no value of that name and type exists.

    `actual` is the value of that name, which has another type; None if the name is undefined. The
    reader has reported either, and the op is still verified as it was written. The owner of a
    value like this is the op that uses it.
    """

    __slots__ = ("actual",)

    def __init__(self, type: Type, user: Operation, name: str, actual: Value | None) -> None:
        super().__init__(type, user, name)
        self.actual = actual

    @property
    def op(self) -> None:
        return None


def defined_value(value: Value) -> Value:
    """The value that an operand names, even if the operand is written with another type."""
    return value.actual if isinstance(value, UnresolvedValue) and value.actual else value
