"""Values with named fields. Importing `dataclasses` would cost a tenth of a short run."""

from __future__ import annotations


class Record:
    """A few named values, in `__slots__`."""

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
