"""The least edits that make a written type another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from memrefkit.fixes.written_types.maps import restride_map
from memrefkit.ir.builtin.attributes import AffineMapAttr, without_default_type
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType, StridedLayout
from memrefkit.ir.diagnostics import Edit
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.interfaces.values import BufferType, RankedType
from memrefkit.syntax.edits import insertion, replacement
from memrefkit.syntax.places import Node, TypeParts, layout_parts, type_parts


def type_edits(written: Node, old: Type, new: Type) -> list[Edit]:
    """The edits, in order, after which the text is exactly `new`. No alias is redefined."""
    if old == new:
        return []
    parts = type_parts(written)
    encodings = {getattr(one, "encoding", None) for one in (old, new)}
    is_alike = isinstance(new, type(old)) and len(encodings) == 1
    if not (parts and is_alike and isinstance(old, BufferType) and isinstance(new, BufferType)):
        return [replacement(written.span, str(new))]
    edits = list(_field_edits(parts, old, new))
    # Two insertions at one place would have no order.
    if len(edits) > 1 and edits[-2].start == edits[-1].end:
        edits[-2:] = [edits[-2]._replace(text=edits[-2].text + edits[-1].text)]
    return edits


def _field_edits(parts: TypeParts, old: BufferType, new: BufferType) -> Iterator[Edit]:
    element, layout, space = parts.element_type.span, parts.layout, parts.memory_space
    if isinstance(old, RankedType) and isinstance(new, RankedType):
        if old.rank == new.rank:
            yield from _changed(parts.sizes, old.shape, new.shape)
        else:
            start = parts.sizes[0].span.start if parts.sizes else element.start
            yield Edit(start, element.start, "".join(f"{size}x" for size in new.shape))
    yield from _changed([parts.element_type], [old.element_type], [new.element_type])
    if isinstance(old, MemRefType) and isinstance(new, MemRefType):
        # An identity map counts as no layout, but only at its own rank.
        if layout and new.layout is None and (old.layout is not None or old.rank != new.rank):
            yield Edit(element.end, layout.span.end, "")
        elif layout and old.layout != new.layout:
            yield from layout_edits(layout, old.layout, new)
        elif old.layout != new.layout:
            yield insertion(element.end, f", {new.layout}")
    if not (isinstance(old, BaseMemRefType) and isinstance(new, BaseMemRefType)):
        return
    if old.memory_space != new.memory_space:
        before = layout.span.end if layout else element.end
        if new.memory_space is None:
            yield Edit(before, space.span.end if space else before, "")
        elif space is None:
            yield insertion(before, f", {without_default_type(new.memory_space, str)}")
        else:
            yield replacement(space.span, without_default_type(new.memory_space, str))


def layout_edits(written: Node, old: Attribute | None, wanted: MemRefType) -> list[Edit]:
    """The edits that turn the layout `old` into that of `wanted`."""
    new, listed = wanted.layout, layout_parts(written)
    if listed and isinstance(old, StridedLayout) and isinstance(new, StridedLayout):
        strides, offset = listed
        if len(old.strides) == len(new.strides):
            edits = list(_changed(strides.children, old.strides, new.strides))
            if offset is not None:
                edits += _changed([offset], [old.offset], [new.offset])
            elif new.offset != 0:
                edits.append(insertion(strides.span.end, f", offset: {new.offset}"))
            return sorted(edits)
    elif isinstance(new, AffineMapAttr) and wanted.strided is not None:
        found = restride_map(written, wanted.strided)
        if found and found[1] == new:
            return found[0]
    return [replacement(written.span, str(new))]


def _changed(nodes: Sequence[Node], old: Sequence[object], new: Sequence[object]) -> Iterator[Edit]:
    for node, before, after in zip(nodes, old, new, strict=True):
        if before != after:
            yield replacement(node.span, str(after))
