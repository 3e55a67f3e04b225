"""Passes by name (ours, a user's and those of entry points), and registering a user's ops."""

from __future__ import annotations

import os
from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar

from memrefkit.ir import registry
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import RewriteError
from memrefkit.ir.registry import OpClass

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


def register_op(definition: OpClass) -> OpClass:
    """Class decorator: make an op known to the reader and the verifier."""
    if not (isinstance(definition, type) and issubclass(definition, Operation)):
        raise RewriteError(f"expected a subclass of Operation, but got {definition!r}")
    refusal = f"cannot register {definition.__name__}"
    if "." not in str(getattr(definition, "name", "")):
        raise RewriteError(f'{refusal}: it needs a name, as in `name = "my.op"`')
    if any(hook in vars(definition) for hook in ("verify", "verify_")):
        raise RewriteError(f"{refusal}: its checks would never run; put them in `verify_types`")
    return registry.register_op(definition)


def register_pass(function: P) -> P:
    """Decorator: make `def fold_loads(module)` the pass `fold-loads`."""
    if (name := name_of(function)) in _own_names():
        raise RewriteError(f"cannot register the pass '{name}': memrefkit has one of that name")
    _registered[name] = function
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
        raise UnknownPassError(f"there is no pass '{name}'{suggestion(name, pass_names())}")
    return function


def suggestion(name: str, known: list[str]) -> str:
    from difflib import get_close_matches

    return "".join(f"; did you mean '{close}'?" for close in get_close_matches(name, known, 1))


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
