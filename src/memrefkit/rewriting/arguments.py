"""Checks of what a user hands to a builder or a rewriter, made before anything is changed."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any, TypeVar

from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import RewriteError
from memrefkit.ir.element import Type
from memrefkit.parsing import parse_type

T = TypeVar("T")
TypeT = TypeVar("TypeT", bound=Type)


def wrong_argument(wanted: str, given: object) -> RewriteError:
    return RewriteError(f"expected {wanted}, but got {given!r}")


def as_value(value: object) -> Value:
    if isinstance(value, Operation):
        raise RewriteError(f"expected a value, but got the op '{value.name}'; see its `results`")
    if not isinstance(value, Value):
        raise wrong_argument("a value", value)
    return value


def as_values(values: Iterable[object]) -> list[Value]:
    return [as_value(value) for value in as_list(values)]


def as_op(op: T) -> T:
    if isinstance(op, Value):
        raise RewriteError(f"expected an op, but got the value {op!r}; see its `op`")
    if not isinstance(op, Operation):
        raise wrong_argument("an op", op)
    return op


def as_type(type: TypeT | str) -> TypeT:
    parsed: TypeT = parse_type(type) if isinstance(type, str) else type
    if not isinstance(parsed, Type):
        raise wrong_argument("a type or its text", type)
    return parsed


def as_types(types: Iterable[Type | str]) -> list[Type]:
    return [as_type(type) for type in as_list(types)]


def as_list(items: Iterable[T]) -> list[T]:
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise wrong_argument("a list", items)
    return list(items)


def as_integer(number: Any, wanted: str = "an integer") -> int:
    """NumPy's integers will do."""
    try:
        return operator.index(number)
    except TypeError:
        raise wrong_argument(wanted, number) from None


def as_name(name: str) -> str:
    if not isinstance(name, str):
        raise wrong_argument("a name", name)
    return name
