"""The base of immutable values. Importing `dataclasses` would cost a tenth of a short run."""

from __future__ import annotations

from typing import Any, NoReturn

_store = object.__setattr__


class Frozen:
    """An immutable, hashable, picklable value that is equal to another by its fields.

    A subclass lists its fields in `__slots__`, in the order of its constructor's parameters, and
    hands their values to `Frozen.__init__`. Slots after the fields are free for cached results.
    """

    __slots__ = ("_fields", "_hash")
    _fields: tuple[Any, ...]
    _hash: int

    def __init__(self, *fields: object) -> None:
        for name, value in zip(self.__slots__, fields, strict=False):
            _store(self, name, value)
        _store(self, "_fields", fields)
        _store(self, "_hash", hash(fields))

    def __eq__(self, other: object) -> bool:
        return self is other or (
            type(other) is type(self)
            and self._hash == other._hash
            and self._fields == other._fields
        )

    def __hash__(self) -> int:
        return self._hash

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._fields
