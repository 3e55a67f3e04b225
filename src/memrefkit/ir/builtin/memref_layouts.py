"""What a memref type's layout attribute means, whichever way it is spelt."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memrefkit.ir.builtin import view_rules as rules
from memrefkit.ir.builtin.attributes import AffineMapAttr, DialectAttr
from memrefkit.ir.builtin.memref_parts import StridedLayout
from memrefkit.ir.builtin.view_rules import Conflict
from memrefkit.layout import symbolic
from memrefkit.layout.dynamic import may_equal
from memrefkit.layout.strided import Layout, layout_of

if TYPE_CHECKING:
    from memrefkit.ir.builtin.memref_type import MemRefType
    from memrefkit.ir.element import Attribute


def find_strides(type: MemRefType) -> Layout | None:
    if isinstance(type.layout, StridedLayout):
        return layout_of(type.shape, type.layout.strides, type.layout.offset)
    if type.has_identity_layout:
        return rules.default_layout(type.shape)
    if not isinstance(type.layout, AffineMapAttr):
        return None
    found = symbolic.strides_and_offset(type.layout.map)
    return None if found is None else layout_of(type.shape, found[0], found[1])


def simplified_layout(type: MemRefType) -> Attribute | None:
    if type.has_identity_layout or isinstance(type.layout, DialectAttr):
        return type.layout
    written = type.affine_map
    if len(written.results) != 1:
        return type.layout
    if not type.shape:
        return None if written == symbolic.strided_map(()) else type.layout
    simpler = symbolic.canonical_map(written)
    is_default = simpler.results == rules.default_map(type.shape).results
    return None if is_default else AffineMapAttr(simpler)


def ranked_cast_conflict(source: MemRefType, target: MemRefType) -> Conflict | None:
    if source.rank != target.rank:
        return Conflict("rank", source.rank, target.rank)
    if conflict := rules.first_conflict("size", source.shape, target.shape):
        return conflict
    layouts = source.layout, target.layout
    if source.layout == target.layout or any(isinstance(each, DialectAttr) for each in layouts):
        return None
    if not (source.is_strided and target.is_strided):
        return Conflict("layout", *layouts)
    if not may_equal(source.offset, target.offset):
        return Conflict("offset", source.offset, target.offset)
    return rules.first_conflict("stride", source.strides, target.strides)
