"""What buffers and their files raise."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from memrefkit.ir.diagnostics import MemrefkitError, VerifyError


class InvalidArgumentError(MemrefkitError):
    """A wrong rank, shape or element type, or a range that is out of bounds."""


class NotContiguousError(MemrefkitError):
    """A valid range that is not laid out as the operation needs."""


class StorageError(MemrefkitError):
    """A file that is truncated, inconsistent or of a later format."""


@contextmanager
def checking_arguments() -> Iterator[None]:
    """Turns the complaint of a type rule or of an index into an `InvalidArgumentError`."""
    try:
        yield
    except (VerifyError, IndexError) as error:
        raise InvalidArgumentError(str(error)) from None


def integers(values: Iterable[Any], what: str, count: int | None = None) -> tuple[int, ...]:
    """A caller's list as integers; `count` of them, if that is given."""
    try:
        numbers = tuple(map(operator.index, values))
    except TypeError:
        raise InvalidArgumentError(f"expected integers as {what}, but got {values!r}") from None
    if count is not None and len(numbers) != count:
        raise InvalidArgumentError(
            f"expected {count} {what}, one for each dim, but got {len(numbers)}"
        )
    return numbers
