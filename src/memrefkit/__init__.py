"""A verifier and IR toolkit for MLIR's memref types.

Names are imported on first use, so that the commands start fast.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

import memrefkit.limits  # noqa: F401 - else `from memrefkit import limits` would load the API
from memrefkit.ir import hooks as _hooks
from memrefkit.ir import registry as _registry
from memrefkit.version import __version__ as __version__

if TYPE_CHECKING:
    from memrefkit.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        api = import_module("memrefkit.api")
        if name != "__all__" and name not in api.__all__:
            raise AttributeError(f"module 'memrefkit' has no attribute '{name}'")
        value = globals()[name] = getattr(api, name)
        return value

    def __dir__() -> list[str]:
        return [*import_module("memrefkit.api").__all__, "__version__"]


def _print_op(op: Any, **options: bool) -> str:
    from memrefkit.syntax.printer import print_op

    return print_op(op, **options)


def _verify_op(op: Any, symbols: Any) -> Any:
    from memrefkit.ir.verification.verifier import verify

    return verify(op, symbols).diagnostics


def _loc_of(op: Any) -> Any:
    from memrefkit.syntax.places.locations import loc_of

    return loc_of(op)


_hooks.print_op, _hooks.verify_op, _hooks.loc_of = _print_op, _verify_op, _loc_of
for _dialect in (
    "affine",
    "arith",
    "bufferization",
    "builtin",
    "cf",
    "func",
    "gpu",
    "index",
    "linalg",
    "math",
    "memref",
    "scf",
    "tensor",
    "ub",
    "vector",
):
    _registry.dialect_modules[_dialect] = f"memrefkit.dialects.{_dialect}"
