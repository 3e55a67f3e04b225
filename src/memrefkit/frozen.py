"""The base of immutable values. Importing `dataclasses` would cost a tenth of a short run."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, NoReturn


class Frozen:
    """An immutable, hashable, picklable value that is equal to another by its fields.

    A subclass lists its fields in `__slots__`, in the order of its constructor's parameters, and
    hands their values to `Frozen.__init__`. Slots after the fields are free for cached results.
    """

    __slots__ = ("_fields", "_hash")
    _fields: tuple[Any, ...]
    _hash: int
    #: The slots' own setters, which get past `__setattr__`.
    _setters: ClassVar[list[Callable[[Any, object], None]]] = []

    def __init_subclass__(cls) -> None:
        if vars(cls).get("__slots__"):
            cls._setters = [vars(cls)[name].__set__ for name in cls.__slots__]

    def __init__(self, *fields: object) -> None:
        for store, value in zip(self._setters, fields):  # noqa: B905 - the keyword doubles its cost
            store(self, value)
        _set_fields(self, fields)
        _set_hash(self, hash(fields))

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


_set_fields, _set_hash = (vars(Frozen)[name].__set__ for name in Frozen.__slots__)


class Record:
    """A few named values, in `__slots__`, that are cheaper to make than a `Frozen`."""

    __slots__ = ()

    def _items(self) -> list[tuple[str, object]]:
        classes = reversed(type(self).__mro__)
        names = [name for cls in classes for name in vars(cls).get("__slots__", ())]
        return [(name, getattr(self, name)) for name in names]

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._items() == other._items()

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self._items())
        return f"{type(self).__name__}({fields})"
