"""Which functions write the Python for an op: those of its classes, the most general first."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

from memrefkit.ir.core import Operation

if TYPE_CHECKING:
    from memrefkit.runtime.interpreter.compiler import Compiler

Handler = Callable[["Compiler", Any], None]
HandlerT = TypeVar("HandlerT", bound=Handler)
#: The handlers of these dialects are imported when one of their ops is first met.
_DIALECTS = frozenset(["bufferization", "gpu", "linalg", "memref", "tensor", "ub", "vector"])
_handlers: dict[type[Operation], tuple[Handler, bool]] = {}


def runs(kind: type[Operation], *, alone: bool = False) -> Callable[[HandlerT], HandlerT]:
    """Decorator for the handler of a class. If it runs `alone`, those of its bases do not."""

    def register(handler: HandlerT) -> HandlerT:
        _handlers[kind] = handler, alone
        handlers_of.cache_clear()
        return handler

    return register


@lru_cache(maxsize=1024)
def handlers_of(kind: Any) -> list[Handler]:
    if (dialect := str(getattr(kind, "name", "")).partition(".")[0]) in _DIALECTS:
        import_module(f"memrefkit.runtime.interpreter.dialects.{dialect}")
    found: list[Handler] = []
    for handler, is_alone in (_handlers[base] for base in kind.__mro__ if base in _handlers):
        found.insert(0, handler)
        if is_alone:
            break
    return found
