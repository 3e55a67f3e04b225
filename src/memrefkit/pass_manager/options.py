"""A pass's options, which are the parameters of its function after the first."""

from __future__ import annotations

import inspect
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import RewriteError
from memrefkit.ir.element import Attribute, Type
from memrefkit.parsing import parse_attribute, parse_type
from memrefkit.pass_manager.catalog import Pass
from memrefkit.pass_manager.pipeline_text import TRUTHS, parse_list
from memrefkit.phrasing import did_you_mean
from memrefkit.rewriting.annotations import annotation_of

_EMPTY = inspect.Parameter.empty


class Signature:
    """What a pass's function asks for."""

    def __init__(self, name: str, function: Pass) -> None:
        self._name, self._function = name, function
        try:
            first, *rest = inspect.signature(function).parameters.values()
        except ValueError:
            raise self._error("needs a parameter for the module") from None
        self._takes_any = any(one.kind is one.VAR_KEYWORD for one in rest)
        kinds = first.POSITIONAL_OR_KEYWORD, first.KEYWORD_ONLY
        self._parameters = {one.name: one for one in rest if one.kind in kinds}
        target = self._type_of(first)
        is_op = isinstance(target, type) and issubclass(target, Operation)
        #: The class of op that its first parameter is annotated with.
        self.target: type[Operation] = target if is_op else Operation

    def arguments(
        self, texts: Mapping[str, str | None], values: Mapping[str, object]
    ) -> dict[str, object]:
        """The keyword arguments for options that are given as text, and as values."""
        arguments = dict(values)
        for option, text in texts.items():
            name = option.lstrip("-").replace("-", "_")
            parameter = self._parameters.get(name)
            try:
                arguments[name] = _converted(text, self._type_of(parameter)) if parameter else text
            except ValueError as error:
                raise self._error(f"has a wrong value for its option '{option}': {error}") from None
        for name in arguments:
            if name not in self._parameters and not self._takes_any:
                option, known = _dashed(name), list(map(_dashed, self._parameters))
                hint = did_you_mean(option, known) or f"; it has {', '.join(known) or 'none'}"
                raise self._error(f"has no such option {option}{hint}")
        for name, parameter in self._parameters.items():
            if parameter.default is _EMPTY and name not in arguments:
                raise self._error(f"needs a value for its option '{_dashed(name)}'")
        return arguments

    def describe_options(self) -> list[str]:
        """For `--help`: `size=<int>`, with any default."""
        return [
            f"{_dashed(name)}=<{_noun(self._type_of(one))}>"
            + (" (required)" if one.default is _EMPTY else f" (default: {one.default})")
            for name, one in self._parameters.items()
        ]

    def _type_of(self, parameter: inspect.Parameter) -> Any:
        """Its annotation, less `| None`; or else the type of its default."""
        kind = annotation_of(self._function, parameter)
        if get_origin(kind) in (Union, UnionType):
            kind = next(one for one in get_args(kind) if one is not NoneType)
        return _type_like(parameter.default) if kind is Any else kind

    def _error(self, problem: str) -> RewriteError:
        return RewriteError(f"the pass '{self._name}' {problem}")


def _dashed(name: str) -> str:
    return name.replace("_", "-")


def _type_like(default: Any) -> Any:
    kind: Any = type(default)
    if kind in (list, tuple) and default:
        return kind[type(default[0])]
    return str if default is None or default is _EMPTY else kind


def _choices(kind: Any) -> dict[str, object] | None:
    if get_origin(kind) is Literal:
        return {str(one): one for one in get_args(kind)}
    if isinstance(kind, type) and issubclass(kind, Enum):
        return {one.value if isinstance(one.value, str) else one.name.lower(): one for one in kind}
    return None


def _item_type(kind: Any) -> Any:
    """That of the items of a list, a tuple or the like; else None."""
    outer = get_origin(kind) or kind
    is_list = outer is Iterable or (isinstance(outer, type) and issubclass(outer, Collection))
    return next(iter(get_args(kind)), str) if is_list and not issubclass(outer, str) else None


def _noun(kind: Any) -> str:
    if choices := _choices(kind):
        return "|".join(choices)
    item = _item_type(kind)
    return f"{_noun(item)},..." if item else getattr(kind, "__name__", str(kind))


def _converted(text: str | None, kind: Any) -> object:
    if text is None and kind is not bool:
        raise ValueError(f"expected =<{_noun(kind)}>")
    text = text or ""
    if choices := TRUTHS if kind is bool else _choices(kind):
        if text in choices:
            return choices[text]
    elif item := _item_type(kind):
        outer = get_origin(kind) or kind
        items = [_converted(one, item) for one in parse_list(text)]
        return items if inspect.isabstract(outer) else outer(items)
    elif isinstance(kind, type) and issubclass(kind, Type | Attribute):
        element = parse_type(text) if issubclass(kind, Type) else parse_attribute(text)
        if isinstance(element, kind):
            return element
    else:
        with suppress(TypeError, ValueError):
            return int(text, 16) if kind is int and text.startswith("0x") else kind(text)
    raise ValueError(f"expected <{_noun(kind)}>, but got '{text}'")
