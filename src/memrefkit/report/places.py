"""The values that a report speaks of."""

from __future__ import annotations

from memrefkit.ir.core import Value
from memrefkit.ir.unresolved import UnresolvedValue


def defined_value(value: Value) -> Value:
    """The value that an operand names, even if the operand is written with another type."""
    return value.actual if isinstance(value, UnresolvedValue) and value.actual else value


def name_of(value: Value) -> str:
    return value.name or "the result"
