"""Checking the numbers that a caller gives to a type."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any

from memrefkit.ir.diagnostics import VerifyError
from memrefkit.layout.dynamic import DYNAMIC, INT64_MAX, INT64_MIN, Dynamic, Size


def as_sizes(values: Iterable[Any], what: str) -> tuple[Size, ...]:
    """A caller's numbers as 64-bit integers and `?`. `what` names them in an error."""
    try:
        numbers = tuple(values)
        for number in numbers:
            if not _is_usual(number):
                return tuple([_converted(number, what) for number in numbers])
    except TypeError:
        raise VerifyError(f"expected integers or DYNAMIC as {what}, but got {values!r}") from None
    return numbers


def as_size(value: Any, what: str) -> Size:
    size: Size = value if _is_usual(value) else as_sizes([value], what)[0]
    return size


def _is_usual(number: Any) -> bool:
    if type(number) is not int:
        return number is DYNAMIC
    value: int = number
    return -(2**60) < value < 2**60


def _converted(value: Any, what: str) -> Size:
    if isinstance(value, Dynamic):
        return value
    if not INT64_MIN < operator.index(value) <= INT64_MAX:
        raise VerifyError(f"expected {what} to fit in 64 bits")
    return operator.index(value)


def as_groups(groups: Any) -> list[tuple[Any, ...]]:
    if not isinstance(groups, Iterable):
        raise VerifyError(f"expected lists of dims, but got {groups!r}")
    return [as_sizes(group, "dims") for group in groups]
