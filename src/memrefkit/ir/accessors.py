"""How a declared field finds its members in an op. `schema.py` has the fields themselves."""

from __future__ import annotations

from typing import Any, Final, cast

from mypy_extensions import mypyc_attr

from memrefkit.ir.builtin.attributes import DenseArrayAttr
from memrefkit.ir.core import Operation
from memrefkit.ir.element import Attribute

SEGMENT_SIZES: Final = "operandSegmentSizes"
_PARTS: Final = ("operands", "results", "regions", "successors")


@mypyc_attr(allow_interpreted_subclasses=True)
class Accessor:
    """Gives some of an op's operands, results, regions or successors, as `part` says."""

    def __init__(self, part: str, is_optional: bool, is_variadic: bool) -> None:
        self._part = _PARTS.index(part)
        self._is_optional = is_optional
        self._is_single = is_optional or not is_variadic
        #: Where they lie, unless `operandSegmentSizes` says so; the schema sets these.
        self.key: int | slice = 0
        self.segment: int | None = None

    def members(self, op: Operation) -> tuple[Any, ...]:
        return members_of(self, op)

    def __get__(self, op: Operation | None, owner: object = None) -> Any:
        if op is None:
            return self
        if isinstance(self.key, int) and self.segment is None and not self._is_optional:
            return _items(self, op)[self.key]
        found = members_of(self, op)
        return found if not self._is_single else found[0] if found else None


# No methods, because compiled code is slow to call those of a class with interpreted subclasses.
def members_of(accessor: Accessor, op: Operation) -> tuple[Any, ...]:
    items, key, segment = _items(accessor, op), accessor.key, accessor.segment
    if segment is None:
        return (items[key],) if isinstance(key, int) else tuple(items[key])
    sizes: tuple[int, ...] = cast("DenseArrayAttr", op.attributes[SEGMENT_SIZES]).values
    start = 0
    for earlier in range(segment):
        start += sizes[earlier]
    return items[start : start + sizes[segment]]


def _items(accessor: Accessor, op: Operation) -> tuple[Any, ...]:
    part = accessor._part
    if part < 2:
        return op.results if part else op.operands
    return op.regions if part == 2 else op.successors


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
