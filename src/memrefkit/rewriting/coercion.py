"""Giving an op's `build` the types, maps and values that it asks for, from text and numbers."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from numbers import Real
from types import UnionType
from typing import Any, Union, get_args, get_origin

from memrefkit.ir.builtin.attributes import AffineMapAttr
from memrefkit.ir.core import Value
from memrefkit.ir.element import Type
from memrefkit.layout.affine import AffineMap
from memrefkit.parsing import parse_attribute
from memrefkit.rewriting.annotations import annotation_of
from memrefkit.rewriting.arguments import as_type

#: Makes a constant of a number.
Constant = Callable[[Any], Value]
_NOUNS = {Value: "a value", Type: "a type", AffineMap: "an affine map", list: "a list"}


def call_with_coercion(
    build: Callable[..., Any], arguments: Sequence[Any], options: dict[str, Any], constant: Constant
) -> Any:
    """The annotations of `build` say where text is a type or a map, and a number a value.

    Raises `TypeError` for an argument of the wrong kind.
    """
    signature, kinds = _parameters(build)
    try:
        bound = signature.bind(*arguments, **options)
    except TypeError as error:
        raise TypeError(f"{error}; it takes {', '.join(kinds) or 'none'}") from None
    for name, given in bound.arguments.items():
        bound.arguments[name] = _coerced(name, given, kinds[name], constant)
    return build(*bound.args, **bound.kwargs)


@cache
def _parameters(build: Callable[..., Any]) -> tuple[inspect.Signature, dict[str, Any]]:
    signature, kinds = inspect.signature(build), {}
    for name, parameter in signature.parameters.items():
        kind = annotation_of(build, parameter)
        is_spread = parameter.kind is parameter.VAR_POSITIONAL
        kinds[name] = Sequence[kind] if is_spread else kind  # type: ignore[valid-type]
    return signature, kinds


def _coerced(name: str, given: Any, kind: Any, constant: Constant) -> Any:
    choices = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    if type(given) in choices and not isinstance(given, str):  # such as a named tuple
        return given
    for choice in choices if isinstance(given, Iterable) and not isinstance(given, str) else ():
        items = get_args(choice)
        if _family(choice) is list:
            return [_coerced(name, item, items[0], constant) for item in given]
        if get_origin(choice) is tuple and isinstance(given, Sequence) and len(given) == len(items):
            pairs = zip(given, items, strict=True)
            return tuple(_coerced(name, *pair, constant) for pair in pairs)
    families = list(dict.fromkeys(_family(one) for one in choices if one is not type(None)))
    given = _from_literal(given, families, constant)
    is_known = given is not None and all(one in _NOUNS for one in families)
    if is_known and not isinstance(given, tuple(families)):
        wanted = " or ".join(_NOUNS[one] for one in families)
        raise TypeError(f"expected {wanted} for '{name}', but got {given!r}")
    return given


def _family(kind: Any) -> Any:
    """Which type is the right one is for the verifier to say."""
    if get_origin(kind) in (Sequence, Iterable, list) or get_args(kind)[1:] == (...,):
        return list
    return Type if isinstance(kind, type) and issubclass(kind, Type) else kind


def _from_literal(given: Any, families: list[Any], constant: Constant) -> Any:
    if isinstance(given, str) and Type in families:
        return as_type(given)
    if isinstance(given, str | AffineMapAttr) and AffineMap in families:
        attribute = parse_attribute(given) if isinstance(given, str) else given
        return attribute.map if isinstance(attribute, AffineMapAttr) else given
    is_literal = int in families or float in families
    return (
        constant(given)
        if isinstance(given, Real) and Value in families and not is_literal
        else given
    )
