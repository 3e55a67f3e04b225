"""The base of immutable values. Importing `dataclasses` would cost a tenth of a short run."""

from __future__ import annotations

from typing import Any, NoReturn, Protocol, TypeAlias, TypeVar

from mypy_extensions import mypyc_attr

T = TypeVar("T")


class Misuse(Protocol):
    """No value is one."""

    def __misuse__(self) -> NoReturn: ...


#: A parameter that its function checks. To a type checker it is a `T`, but compiled code lets
#: anything in, so that a wrong argument gets our message and not a bare `TypeError`.
Unchecked: TypeAlias = T | Misuse


@mypyc_attr(allow_interpreted_subclasses=True)
class Frozen:
    """An immutable, hashable, picklable value that is equal to another by its fields.

    The constructor assigns to each field once. Private attributes are free for cached results.
    """

    _hash = 0

    def _fields(self) -> tuple[object, ...]:
        """The arguments that make an equal value."""
        return ()

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Frozen)
            and type(other) is type(self)
            and self.__hash__() == other.__hash__()
            and self._fields() == other._fields()
        )

    def __hash__(self) -> int:
        if not self._hash:
            self._hash = hash(self._fields()) >> 2  # compiled code holds 62 bits with no object
        return self._hash

    def _assign_once(self, name: str, value: object) -> None:
        if name[0] != "_" and hasattr(self, name):
            raise AttributeError(f"{type(self).__name__} is immutable")
        object.__setattr__(self, name, value)

    def _refuse_deletion(self, name: str) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __reduce__(self) -> str | tuple[Any, ...]:
        return type(self), self._fields()


# Set from outside, so that compiled constructors still store their fields directly.
setattr(Frozen, "__setattr__", Frozen._assign_once)  # noqa: B010
setattr(Frozen, "__delattr__", Frozen._refuse_deletion)  # noqa: B010
