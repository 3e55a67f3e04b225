"""Giving an op's `build` the types and the values that it asks for, from text and numbers."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from numbers import Real
from types import UnionType
from typing import Any, Union, get_args, get_origin

from memrefkit.ir.core import Value
from memrefkit.ir.element import Type
from memrefkit.rewriting.annotations import annotation_of
from memrefkit.rewriting.arguments import as_type

#: Makes a constant of a number.
Constant = Callable[[Any], Value]


def call_with_coercion(
    build: Callable[..., Any], arguments: Sequence[Any], options: dict[str, Any], constant: Constant
) -> Any:
    """The annotations of `build` say where text is a type, and where a number is a value."""
    signature, kinds = _parameters(build)
    bound = signature.bind(*arguments, **options)
    for name, given in bound.arguments.items():
        bound.arguments[name] = _coerced(given, kinds[name], constant)
    return build(*bound.args, **bound.kwargs)


@cache
def _parameters(build: Callable[..., Any]) -> tuple[inspect.Signature, dict[str, Any]]:
    signature, kinds = inspect.signature(build), {}
    for name, parameter in signature.parameters.items():
        kind = annotation_of(build, parameter)
        is_spread = parameter.kind is parameter.VAR_POSITIONAL
        kinds[name] = Sequence[kind] if is_spread else kind  # type: ignore[valid-type]
    return signature, kinds


def _coerced(given: Any, kind: Any, constant: Constant) -> Any:
    choices = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    if isinstance(given, str):
        is_type = any(isinstance(one, type) and issubclass(one, Type) for one in choices)
        return as_type(given) if is_type else given
    if isinstance(given, Real):
        is_literal = int in choices or float in choices
        return constant(given) if Value in choices and not is_literal else given
    if type(given) in choices:  # such as a named tuple
        return given
    for choice in choices if isinstance(given, Iterable) else ():
        items = get_args(choice)
        if get_origin(choice) in (Sequence, Iterable, list) or items[1:] == (...,):
            return [_coerced(item, items[0], constant) for item in given]
        if get_origin(choice) is tuple and isinstance(given, Sequence) and len(given) == len(items):
            return tuple(_coerced(*pair, constant) for pair in zip(given, items, strict=True))
    return given
