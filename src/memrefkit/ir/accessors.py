"""How a declared field finds its members in an op. `schema.py` has the fields themselves."""

from __future__ import annotations

from typing import Any, Final, cast

from mypy_extensions import mypyc_attr

from memrefkit.ir.core import Operation
from memrefkit.ir.element import Attribute

SEGMENT_SIZES: Final = "operandSegmentSizes"


@mypyc_attr(allow_interpreted_subclasses=True)
class Accessor:
    """Gives some of an op's operands, results, regions or successors, as `part` says."""

    def __init__(self, part: str, is_optional: bool, is_variadic: bool) -> None:
        self._part = part
        self._is_optional = is_optional
        self._is_single = is_optional or not is_variadic
        #: Where they lie, unless `operandSegmentSizes` says so; the schema sets these.
        self.key: int | slice = 0
        self.segment: int | None = None

    def members(self, op: Operation) -> tuple[Any, ...]:
        items, key, segment = self._items(op), self.key, self.segment
        if segment is None:
            return (items[key],) if isinstance(key, int) else tuple(items[key])
        sizes: tuple[int, ...] = cast("Any", op.attributes[SEGMENT_SIZES]).values
        start = 0
        for earlier in range(segment):
            start += sizes[earlier]
        return items[start : start + sizes[segment]]

    def _items(self, op: Operation) -> tuple[Any, ...]:
        if self._part == "operands":
            return op.operands
        if self._part == "results":
            return op.results
        return op.regions if self._part == "regions" else op.successors

    def __get__(self, op: Operation | None, owner: object = None) -> Any:
        if op is None:
            return self
        if isinstance(self.key, int) and self.segment is None and not self._is_optional:
            return self._items(op)[self.key]
        found = self.members(op)
        return found if not self._is_single else found[0] if found else None


@mypyc_attr(allow_interpreted_subclasses=True)
class AttributeAccessor:
    """Gives the attribute `name`; for an op without it, `fallback` unless it `must_exist`."""

    def __init__(self, name: str, must_exist: bool, fallback: Attribute | None) -> None:
        self.name = name
        self._must_exist = must_exist
        self._fallback = fallback

    def __get__(self, op: Operation | None, owner: object = None) -> Any:
        if op is None:
            return self
        if self._must_exist or self.name in op.attributes:
            return op.attributes[self.name]
        return self._fallback
