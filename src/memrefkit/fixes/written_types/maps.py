"""Giving a layout map other strides while it keeps its spelling."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from memrefkit.ir.builtin.attributes import AffineMapAttr
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType, StridedLayout
from memrefkit.ir.diagnostics import Edit, ParseError
from memrefkit.ir.element import Type
from memrefkit.ir.source import Source, Span
from memrefkit.layout.dynamic import DYNAMIC, Size
from memrefkit.layout.strided import Layout
from memrefkit.layout.symbolic import strided_map, strides_and_offset
from memrefkit.parsing import parse_attribute
from memrefkit.syntax import places
from memrefkit.syntax.edits import apply_edits, insertion, replacement


class _Term(NamedTuple):
    """`d0 * 8`, `s0` or `3`. Its `value` is the `sign` times the `number`, if one is written."""

    whole: places.Node
    sign: int
    number: places.Node | None
    value: Size


def in_spelling_of(written: Type, wanted: BaseMemRefType) -> BaseMemRefType:
    """`wanted` with a map for its `strided<>` if `written` has a map, and as like that as can be.

    That is another type, which `collapse_shape` and `expand_shape` do not take.
    """
    old = getattr(written, "layout", None)
    if not (isinstance(old, AffineMapAttr) and isinstance(wanted, MemRefType)):
        return wanted
    if not isinstance(wanted.layout, StridedLayout) or wanted.strided is None:
        return wanted
    layout = _map_like(old, wanted.strided)
    return MemRefType(wanted.shape, wanted.element_type, layout, wanted.memory_space)


@lru_cache(maxsize=1024)
def _map_like(old: AffineMapAttr, layout: Layout) -> AffineMapAttr:
    text = str(old)
    node = places.parsed_node("attribute", Span(Source(text), 0, len(text)))
    found = restride_map(node, layout) if node else None
    return found[1] if found else AffineMapAttr(strided_map(layout.strides, layout.offset))


def restride_map(map: places.Node, layout: Layout) -> tuple[list[Edit], AffineMapAttr] | None:
    """Edits to the numbers of a plain sum that give it these strides, and the map that results."""
    written, names = places.map_terms(map), map.find("paren_name_list")
    if not written or names is None or len(names.children) != layout.rank:
        return None
    dims = [name.text for name in names.children]
    terms = dict(_read_term(term, dims) for term in written)
    edits, added = [], ""
    for dim, wanted in zip([*dims, ""], [*layout.strides, layout.offset], strict=True):
        term = terms.get(dim)
        if wanted == (term.value if term else 0):
            continue
        if not isinstance(wanted, int) or (term and term.value is DYNAMIC):
            return None
        if term is None:
            added += f" {'-' if wanted < 0 else '+'} {f'{dim} * ' if dim else ''}{abs(wanted)}"
        elif term.number is None:
            edits.append(insertion(term.whole.span.end, f" * {term.sign * wanted}"))
        else:
            edits.append(replacement(term.number.span, str(term.sign * wanted)))
    if added:
        end = written[-1].whole.span.end
        if edits and (last := max(edits)).start == end:  # two at one place would have no order
            edits.remove(last)
            added = last.text + added
        edits.append(insertion(end, added))
    start = map.span.start
    try:
        moved = [Edit(edit.start - start, edit.end - start, edit.text) for edit in edits]
        result = parse_attribute(apply_edits(map.text, moved))
    except ParseError:  # a number is too large
        return None
    # A dim that stands in two terms, for one, defeats the edits.
    is_right = strides_and_offset(result.map) == (tuple(layout.strides), layout.offset)
    return (sorted(edits), result) if is_right else None


def _read_term(term: places.Term, dims: list[str]) -> tuple[str, _Term]:
    """The term under the name of its dim; the offset has the empty name."""
    dim, number, sign = "", None, -1 if term.sign and term.sign.text == "-" else 1
    value: Size = 1
    for factor in term.factors:
        is_negated = factor.rule == "affine_negation"
        inner = factor.children[0] if is_negated else factor
        if inner.text in dims:
            dim, sign = inner.text, -sign if is_negated else sign
        elif inner.text.isdecimal() and len(inner.text) < 20:
            number, value = factor, value * int(inner.text) * (-1 if is_negated else 1)
        else:
            value = DYNAMIC
    return dim, _Term(term.whole, sign, number, sign * value)
