"""Passes by name: a user's, then ours, then those of entry points."""

from __future__ import annotations

import os
from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar

from memrefkit.ir.diagnostics import RewriteError
from memrefkit.phrasing import did_you_mean

Pass = Callable[..., object]
P = TypeVar("P", bound=Pass)

ENTRY_POINT_GROUP = "memrefkit.passes"
_OWN_PACKAGE = "memrefkit.passes"

_registered: dict[str, Pass] = {}


class UnknownPassError(RewriteError):
    """No pass has that name."""


def name_of(function: Pass) -> str:
    """`fold_loads` is the pass `fold-loads`."""
    named = getattr(function, "func", function)  # a `functools.partial`
    return getattr(named, "__name__", type(named).__name__).replace("_", "-")


def is_own(function: Pass) -> bool:
    return str(getattr(function, "__module__", "")).startswith(f"{_OWN_PACKAGE}.")


def register_pass(function: P) -> P:
    """Decorator: make `def fold_loads(module)` the pass `fold-loads`, in the place of any other."""
    _registered[name_of(function)] = function
    return function


def find_pass(name: str) -> Pass:
    """Imports just the module that holds the pass."""
    function: Pass
    if name in _registered:
        function = _registered[name]
    elif name in _own_names():
        stem = name.replace("-", "_")
        function = getattr(import_module(f"{_OWN_PACKAGE}.{stem}"), stem)
    elif entry := _entry_points().get(name):
        try:
            function = entry.load()
        except (ImportError, AttributeError) as error:
            raise RewriteError(f"cannot load the pass '{name}' ({entry.value}): {error}") from error
    else:
        raise UnknownPassError(f"there is no pass '{name}'{did_you_mean(name, pass_names())}")
    return function


def pass_names() -> list[str]:
    return list(dict.fromkeys([*_own_names(), *_registered, *_entry_points()]))


def _own_names() -> list[str]:
    """Each file of the package holds the pass of its name."""
    files = os.listdir(import_module(_OWN_PACKAGE).__path__[0])
    stems = [file.removesuffix(".py") for file in files if file.endswith(".py")]
    return sorted(stem.replace("_", "-") for stem in stems if not stem.startswith("_"))


def _entry_points() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group=ENTRY_POINT_GROUP)}
