"""What a function's annotations ask for."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, get_type_hints


def annotation_of(function: Callable[..., Any], parameter: inspect.Parameter) -> Any:
    """`Any` if it has none, or one with a name that only a type checker imports."""
    if parameter.annotation is parameter.empty:
        return Any
    named = inspect.unwrap(getattr(function, "func", function))  # a `functools.partial`
    holder = SimpleNamespace(__annotations__={"it": parameter.annotation})
    try:
        return get_type_hints(holder, getattr(named, "__globals__", {}))["it"]
    except (NameError, AttributeError):
        return Any
