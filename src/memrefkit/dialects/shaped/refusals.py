"""Errors that follow from shapes alone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from memrefkit.dialects.shaped.causes import CountMismatch
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.interfaces.values import RankedType
from memrefkit.layout.dynamic import DYNAMIC


class Refusal(NamedTuple):
    """An error that follows from types and literals alone, so that it can be remembered."""

    message: str
    cause: object = None
    prefixed: bool = False
    help: str | None = None

    def at(self, op: Operation) -> VerifyError:
        error = op.error(self.message, prefixed=self.prefixed, cause=self.cause)
        if self.help:
            error.diagnostic.help.append(self.help)
        return error


def check_dynamic_size_count(op: Operation, type: RankedType, count: int) -> None:
    if count != (expected := type.shape.count(DYNAMIC)):
        raise op.error(
            f"incorrect number of dynamic sizes, has {count}, expected {expected}",
            cause=CountMismatch("dynamic sizes", expected, count),
        )


def first_difference(first: Sequence[object], second: Sequence[object]) -> int | None:
    pairs = enumerate(zip(first, second, strict=False))
    return next((dim for dim, (ours, theirs) in pairs if ours != theirs), None)
