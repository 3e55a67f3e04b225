"""`?`, the number that is known only at run time, and MLIR's 64-bit arithmetic."""

from __future__ import annotations

from enum import Enum
from typing import Any, Final, TypeAlias

from mypy_extensions import mypyc_attr

INT64_MIN: Final = -(2**63)
INT64_MAX: Final = 2**63 - 1
DYNAMIC_SENTINEL: Final = INT64_MIN
"""How MLIR stores `?` among integers."""


class Dynamic(Enum):
    """The type of `DYNAMIC`. Arithmetic on it gives it back, except that `0 * ?` is 0.

    It is an enum so that a type checker knows what is left after `x is DYNAMIC`.
    """

    DYNAMIC = "?"

    def __repr__(self) -> str:
        return "?"

    def __str__(self) -> str:
        return "?"

    def __hash__(self) -> int:
        return DYNAMIC_SENTINEL

    def __add__(self, other: object) -> Dynamic:
        return self

    def __mul__(self, other: object) -> Size:
        return 0 if other == 0 else self

    def __neg__(self) -> Dynamic:
        return self

    def __radd__(self, other: object) -> Dynamic:
        return self

    def __sub__(self, other: object) -> Dynamic:
        return self

    def __rsub__(self, other: object) -> Dynamic:
        return self

    def __rmul__(self, other: object) -> Size:
        return 0 if other == 0 else self


DYNAMIC: Final = Dynamic.DYNAMIC

Size: TypeAlias = int | Dynamic


def wrap64(value: int) -> int:
    """`value` as a signed 64-bit integer."""
    if -(2**60) < value < 2**60:
        return value
    return (value - INT64_MIN) % 2**64 + INT64_MIN


def wrap_size(value: Size) -> Size:
    """`value` as a type stores it: wrapped to 64 bits, where the sentinel reads as `?`."""
    if isinstance(value, Dynamic):
        return value
    wrapped = wrap64(value)
    return DYNAMIC if wrapped == DYNAMIC_SENTINEL else wrapped


@mypyc_attr(native_class=False)
class _Stored(int):
    """An integer that is stored after each step: it wraps, and the sentinel turns into `?`."""

    __slots__ = ()

    def __add__(self, other: Any) -> Any:
        return stored(int(self) + other)

    def __mul__(self, other: Any) -> Any:
        return stored(int(self) * other)

    def __rmul__(self, other: Any) -> Any:
        return self * other


def stored(value: Size) -> Any:
    """`value` as a number whose arithmetic is that of a type's sizes."""
    value = wrap_size(value)
    return _Stored(value) if isinstance(value, int) else value


def may_equal(first: object, second: object) -> bool:
    """Whether two sizes, strides or offsets are equal, or could be because one is `?`."""
    return first is DYNAMIC or second is DYNAMIC or first == second
