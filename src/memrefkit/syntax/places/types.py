"""Where the fields of a type and the terms of a map are written."""

from __future__ import annotations

from typing import NamedTuple

from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.syntax.places.nodes import Node

_LAYOUTS = ("strided_layout", "old_strided_layout", "affine_map")


class TypeParts(NamedTuple):
    """A field that is not written is None, or an empty list."""

    #: One for each dim; the `*` of an unranked type.
    sizes: list[Node]
    element_type: Node
    #: All of it, as written in the type: `strided<...>`, the form of 2021, a map, or an alias.
    layout: Node | None
    #: Only a layout that lists its numbers has these two.
    strides: list[Node]
    offset: Node | None
    #: Or a tensor's encoding.
    memory_space: Node | None


def type_parts(type: Node, through_aliases: bool = False) -> TypeParts | None:
    """The fields of a memref, tensor or vector type. None for others, and for an alias's name.

    `through_aliases` follows the names of the type and of its layout to their definitions.
    """
    node = (type.resolved if through_aliases else type).alone
    if node.rule not in ("memref_type", "tensor_type", "vector_type"):
        return None
    sizes = node.parts[0]
    element_type, *rest = node.children[1 if sizes else 0 :]
    space = rest.pop() if rest and not _ends_with_layout(node, rest) else None
    layout = rest[-1] if rest else None
    listed = layout and layout_parts(layout.resolved if through_aliases else layout)
    strides, offset = (listed[0].children, listed[1]) if listed else ([], None)
    return TypeParts(sizes.children if sizes else [], element_type, layout, strides, offset, space)


def _ends_with_layout(type: Node, attributes: list[Node]) -> bool:
    last = attributes[-1]
    if type.rule != "memref_type" or last.text[0] != "#":
        return last.alone.rule in _LAYOUTS and type.rule == "memref_type"
    meaning = type.value
    return len(attributes) == 1 and isinstance(meaning, MemRefType) and meaning.memory_space is None


def layout_parts(layout: Node) -> tuple[Node, Node | None] | None:
    """The list of strides and the offset of `strided<...>` or `offset: ..., strides: [...]`."""
    node = layout.alone
    if node.rule == "strided_layout":
        return node.children[0], node.parts[1]
    return (node.children[1], node.children[0]) if node.rule == "old_strided_layout" else None


class Term(NamedTuple):
    """One term of a sum, such as `- d0 * 8`."""

    #: The `+` or `-` before it; the first term has none.
    sign: Node | None
    whole: Node
    #: What `*` joins: an `affine_name`, an `affine_constant`, an `affine_negation` or the like.
    factors: list[Node]


def map_terms(map: Node, result: int = 0) -> list[Term] | None:
    """The terms of one result of an affine map; None if the node is no map."""
    node = map.alone
    if node.rule == "affine_map":
        node = node.children[0]
    if node.rule != "bare_affine_map" or result >= len(results := node.children[-1].children):
        return None
    expression = results[result]
    parts = expression.children if expression.rule == "affine_expr" else [expression]
    signs: list[Node | None] = [None, *parts[1::2]]
    return [Term(sign, term, _factors(term)) for sign, term in zip(signs, parts[::2], strict=True)]


def _factors(term: Node) -> list[Node]:
    parts = term.children
    is_product = term.rule == "affine_term" and all(one.text == "*" for one in parts[1::2])
    return parts[::2] if is_product else [term]
