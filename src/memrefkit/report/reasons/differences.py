"""The fields in which two types differ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from memrefkit.ir.builtin.attributes import without_default_type
from memrefkit.ir.builtin.memref_type import BaseMemRefType, Conflict, MemRefType
from memrefkit.ir.builtin.types import BaseTensorType
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.interfaces.values import RankedType


def differences(written: Type, wanted: Type) -> list[Conflict]:
    """Each has the written value as its `source`. Types that only spell a layout apart have one."""
    kinds = BaseMemRefType, BaseTensorType
    if not any(isinstance(written, kind) and isinstance(wanted, kind) for kind in kinds):
        return [Conflict("type", written, wanted)]
    found = []
    ranks = getattr(written, "rank", "*"), getattr(wanted, "rank", "*")
    if ranks[0] != ranks[1]:
        found.append(Conflict("rank", *ranks))
    elif isinstance(written, RankedType) and isinstance(wanted, RankedType):
        found += _by_dim("size", written.shape, wanted.shape)
        if isinstance(written, MemRefType) and isinstance(wanted, MemRefType):
            found += _in_layout(written, wanted)
    for field in "element_type", "memory_space", "encoding":
        ours, theirs = getattr(written, field, None), getattr(wanted, field, None)
        if ours != theirs:
            found.append(Conflict(field.replace("_", " "), ours, theirs))
    layouts = getattr(written, "layout", None), getattr(wanted, "layout", None)
    return found or [Conflict("layout", *layouts)]


def _in_layout(written: MemRefType, wanted: MemRefType) -> Iterator[Conflict]:
    if written.layout == wanted.layout:
        return
    if not (written.is_strided and wanted.is_strided):
        yield Conflict("layout", written.layout, wanted.layout)
        return
    if written.offset != wanted.offset:
        yield Conflict("offset", written.offset, wanted.offset)
    yield from _by_dim("stride", written.strides, wanted.strides)


def _by_dim(field: str, written: Sequence[object], wanted: Sequence[object]) -> Iterator[Conflict]:
    for dim, (ours, theirs) in enumerate(zip(written, wanted, strict=True)):
        if ours != theirs:
            yield Conflict(field, ours, theirs, dim)


def blamed(found: Sequence[Conflict], reason: str, dim: int | None = None) -> Conflict:
    """The one that an error names. The op may well allow the others, such as a `?`."""
    named = [one for one in found if one.field == reason.removesuffix("s")] or found
    return next((one for one in named if dim in (None, one.dim)), named[0])


def worded(conflict: Conflict, link: str = "should be") -> str:
    """`stride of dim 0 is 4, should be 64`"""
    field = conflict.field if conflict.dim is None else f"{conflict.field} of dim {conflict.dim}"
    return f"{field} is {field_value(conflict.source)}, {link} {field_value(conflict.target)}"


def field_value(value: object) -> str:
    if isinstance(value, Attribute):
        return without_default_type(value, str)
    return "none" if value is None else str(value)
