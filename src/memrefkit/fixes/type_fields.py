"""The fields of a written memref type, and the least edits that make it another type."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from memrefkit.fixes.map_terms import restride_map
from memrefkit.ir.builtin.attributes import AffineMapAttr, without_default_type
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType, StridedLayout
from memrefkit.ir.diagnostics import Edit
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.origin import WrittenType
from memrefkit.ir.source import Source, Span
from memrefkit.layout.symbolic import strided_map
from memrefkit.syntax.tokens import COMMENT, GAP, tokens_at

_opening = re.compile(rf"memref{GAP}<{GAP}").match
_dimension = re.compile(rf"(\d++|[?*]){GAP}x{GAP}", re.ASCII).match
_numbers = re.compile(rf"{COMMENT}|((?:-{GAP})?(?:0x[0-9A-Fa-f]++|\d++)|\?)|(\])").finditer
_DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


class TypeFields(NamedTuple):
    """Where each field is. One that is not written is None, or an empty tuple."""

    #: One for each dim; the `*` of an unranked type.
    sizes: tuple[Span, ...]
    element_type: Span
    #: All of it: `strided<...>`, `offset: ..., strides: [...]`, a map, or an alias.
    layout: Span | None
    #: Only a layout that lists its numbers has these two.
    strides: tuple[Span, ...]
    offset: Span | None
    memory_space: Span | None


class LayoutFields(NamedTuple):
    strides: tuple[Span, ...]
    offset: Span | None
    #: Just after the `]` of the strides.
    strides_end: int


def type_fields(written: WrittenType) -> TypeFields | None:
    """None for the name of an alias, and for a type that is no memref."""
    type = written.type
    sizes, parts = split_memref(written.span)
    if not parts or not isinstance(type, BaseMemRefType):
        return None
    element, *rest = parts
    space = None
    if rest and (type.memory_space is not None or not _may_be_layout(rest, type)):
        space = rest.pop()
    layout = rest[-1] if rest else None
    listed = layout_fields(layout) if layout else None
    strides, offset = listed[:2] if listed else ((), None)
    return TypeFields(sizes, element, layout, strides, offset, space)


def _may_be_layout(attributes: list[Span], type: BaseMemRefType) -> bool:
    """The last attribute of a type with no memory space may still spell the default one."""
    text = attributes[-1].text
    if text[0] == "#":
        return len(attributes) == 1 and isinstance(type, MemRefType)
    return text.startswith(("strided", "affine_map", "offset"))


def split_memref(span: Span) -> tuple[tuple[Span, ...], list[Span]]:
    """The sizes of `memref<...>`; and its element type and each attribute after that."""
    source, start, end = span
    text = source.text
    opening = _opening(text, start, end)
    if opening is None:
        return (), []
    sizes, start = [], opening.end()
    while size := _dimension(text, start, end):
        sizes.append(Span(source, *size.span(1)))
        start = size.end()
    parts: list[Span] = []
    depth, is_new = 0, True
    for token, offset in tokens_at(text, start, end - 1, end - 1):
        if token == "," and not depth:
            is_new = True
            continue
        # The comma of `offset: 2, strides: [1]` is inside the layout.
        if parts and (not is_new or token == "strides"):
            parts[-1] = Span(source, parts[-1].start, offset + len(token))
        else:
            parts.append(Span(source, offset, offset + len(token)))
        depth, is_new = depth + _DEPTH.get(token, 0), False
    return tuple(sizes), parts


def layout_fields(layout: Span) -> LayoutFields | None:
    """The numbers of `strided<...>` or of `offset: ..., strides: [...]`; None for other layouts."""
    source, start, end = layout
    if not source.text.startswith(("strided", "offset"), start):
        return None
    numbers: list[Span] = []
    count = strides_end = 0
    for match in _numbers(source.text, start, end):
        if match[1]:
            numbers.append(Span(source, *match.span()))
        elif match[2]:
            count, strides_end = len(numbers), match.end()
    if source.text[start] == "o":
        return LayoutFields(tuple(numbers[1:]), numbers[0] if numbers else None, strides_end)
    offset = numbers[count] if count < len(numbers) else None
    return LayoutFields(tuple(numbers[:count]), offset, strides_end)


def in_spelling_of(written: Type, wanted: BaseMemRefType) -> BaseMemRefType:
    """`wanted` with a map for its `strided<>` if `written` has a map, and as like that as can be.

    That is another type, which `collapse_shape` and `expand_shape` do not take.
    """
    old = getattr(written, "layout", None)
    if not (isinstance(old, AffineMapAttr) and isinstance(wanted, MemRefType)):
        return wanted
    if not isinstance(wanted.layout, StridedLayout) or wanted.strided is None:
        return wanted
    return _with_map_like(old, wanted)


@lru_cache(maxsize=1024)
def _with_map_like(old: AffineMapAttr, wanted: MemRefType) -> MemRefType:
    found = restride_map(str(old), wanted.strided) if wanted.strided else None
    layout = found[1] if found else AffineMapAttr(strided_map(wanted.strides, wanted.offset))
    return MemRefType(wanted.shape, wanted.element_type, layout, wanted.memory_space)


def type_edits(written: WrittenType, wanted: Type) -> list[Edit]:
    """The edits, in order, after which the text is exactly `wanted`. No alias is redefined."""
    start = written.span.start
    edits = _relative_edits(written.span.text, written.type, wanted)
    return [Edit(start + edit.start, start + edit.end, edit.text) for edit in edits]


@lru_cache(maxsize=4096)
def _relative_edits(text: str, old: Type, new: Type) -> tuple[Edit, ...]:
    if old == new:
        return ()
    fields = type_fields(WrittenType(old, Span(Source(text), 0, len(text))))
    if fields is None or not (isinstance(old, BaseMemRefType) and isinstance(new, type(old))):
        return (Edit(0, len(text), str(new)),)
    edits = list(_field_edits(fields, old, new))
    # Two insertions at one place would have no order.
    if len(edits) > 1 and edits[-2].start == edits[-1].end:
        edits[-2:] = [edits[-2]._replace(text=edits[-2].text + edits[-1].text)]
    return tuple(edits)


def _field_edits(fields: TypeFields, old: BaseMemRefType, new: BaseMemRefType) -> Iterator[Edit]:
    element, layout, space = fields.element_type, fields.layout, fields.memory_space
    if isinstance(old, MemRefType) and isinstance(new, MemRefType):
        if old.rank == new.rank:
            yield from _changed(fields.sizes, old.shape, new.shape)
        else:
            start = fields.sizes[0].start if fields.sizes else element.start
            yield Edit(start, element.start, "".join(f"{size}x" for size in new.shape))
    yield from _changed([element], [old.element_type], [new.element_type])
    if isinstance(old, MemRefType) and isinstance(new, MemRefType):
        # An identity map counts as no layout, but only at its own rank.
        if layout and new.layout is None and (old.layout is not None or old.rank != new.rank):
            yield Edit(element.end, layout.end, "")
        elif layout and old.layout != new.layout:
            yield from layout_edits(layout, old.layout, new)
        elif old.layout != new.layout:
            yield Edit(element.end, element.end, f", {new.layout}")
    if old.memory_space != new.memory_space:
        before = (layout or element).end
        if new.memory_space is None:
            yield Edit(before, space.end if space else before, "")
        elif space is None:
            yield Edit(before, before, f", {without_default_type(new.memory_space, str)}")
        else:
            yield Edit(space.start, space.end, without_default_type(new.memory_space, str))


def layout_edits(span: Span, old: Attribute | None, wanted: MemRefType) -> list[Edit]:
    """The edits that turn the layout `old`, written at `span`, into that of `wanted`."""
    new = wanted.layout
    listed = layout_fields(span)
    if listed and isinstance(old, StridedLayout) and isinstance(new, StridedLayout):
        if len(old.strides) == len(new.strides):
            edits = list(_changed(listed.strides, old.strides, new.strides))
            if listed.offset is not None:
                edits += _changed([listed.offset], [old.offset], [new.offset])
            elif new.offset != 0:
                end = listed.strides_end
                edits.append(Edit(end, end, f", offset: {new.offset}"))
            return sorted(edits)
    elif isinstance(new, AffineMapAttr) and wanted.strided is not None:
        found = restride_map(span.text, wanted.strided)
        if found and found[1] == new:
            moved = [Edit(span.start + a, span.start + b, text) for a, b, text in found[0]]
            return sorted(moved)
    return [Edit(span.start, span.end, str(new))]


def _changed(spans: Sequence[Span], old: Sequence[object], new: Sequence[object]) -> Iterator[Edit]:
    for span, before, after in zip(spans, old, new, strict=True):
        if before != after:
            yield Edit(span.start, span.end, str(after))
