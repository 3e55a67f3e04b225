"""Lists such as `[%i, 0]`, which an op holds as an array of literals and some operands."""

from __future__ import annotations

from collections.abc import Iterable
from typing import cast

from memrefkit.frozen import Unchecked
from memrefkit.ir.builtin.attributes import DenseArrayAttr
from memrefkit.ir.builtin.sizes import as_sizes
from memrefkit.ir.builtin.types import I64
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.layout.dynamic import DYNAMIC, DYNAMIC_SENTINEL, Size

Mixed = int | Value


def split_mixed(entries: Iterable[Unchecked[Mixed]]) -> tuple[tuple[Size, ...], tuple[Value, ...]]:
    """The literals, with `?` in the place of each value, and the values."""
    entries = tuple(entries)
    values = tuple([entry for entry in entries if isinstance(entry, Value)])
    literals = as_sizes([DYNAMIC if isinstance(e, Value) else e for e in entries], "entries")
    if literals.count(DYNAMIC) != len(values):
        raise VerifyError("expected an integer or a value in the place of '?'")
    return literals, values


def static_array(literals: Iterable[Size]) -> DenseArrayAttr:
    stored = [entry if isinstance(entry, int) else DYNAMIC_SENTINEL for entry in literals]
    return DenseArrayAttr(I64, stored)


def literals_of(stored: tuple[int, ...]) -> tuple[Size, ...]:
    if DYNAMIC_SENTINEL not in stored:
        return stored
    return tuple([DYNAMIC if entry == DYNAMIC_SENTINEL else entry for entry in stored])


def join_mixed(static: DenseArrayAttr, values: Iterable[Value]) -> tuple[Mixed, ...]:
    pending = iter(values)
    return tuple([next(pending, n) if n == DYNAMIC_SENTINEL else n for n in static.values])


def join_lists(op: Operation, names: tuple[str, ...], start: int) -> list[tuple[Mixed, ...]]:
    """The lists of some attributes, whose values are the op's operands from `start` on."""
    lists = []
    for name in names:
        entries: list[Mixed] = []
        for entry in cast("DenseArrayAttr", op.attributes[name]).values:
            is_value = entry == DYNAMIC_SENTINEL and start < len(op.operands)
            entries.append(op.operands[start] if is_value else entry)
            start += is_value
        lists.append(tuple(entries))
    return lists


def with_dynamic_sizes(shape: Iterable[Size], values: Iterable[Value]) -> tuple[Mixed, ...]:
    """The sizes of a shape, with a value in the place of each `?`."""
    return join_mixed(static_array(shape), values)
