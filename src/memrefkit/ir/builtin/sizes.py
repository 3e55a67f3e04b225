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
            if number is not DYNAMIC and not (
                type(number) is int and INT64_MIN < number <= INT64_MAX
            ):
                return tuple([_as_size(number, what) for number in numbers])
    except TypeError:
        raise VerifyError(f"expected integers or DYNAMIC as {what}, but got {values!r}") from None
    return numbers


def _as_size(value: Any, what: str) -> Size:
    if isinstance(value, Dynamic):
        return value
    if not INT64_MIN < operator.index(value) <= INT64_MAX:
        raise VerifyError(f"expected {what} to fit in 64 bits")
    return operator.index(value)


def as_groups(groups: Any) -> list[tuple[Any, ...]]:
    if not isinstance(groups, Iterable):
        raise VerifyError(f"expected lists of dims, but got {groups!r}")
    return [as_sizes(group, "dims") for group in groups]
