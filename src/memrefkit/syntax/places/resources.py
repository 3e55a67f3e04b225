"""The entries of the `{-# ... #-}` blocks at the end of a file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from memrefkit.ir.core import Operation
from memrefkit.ir.source import Span
from memrefkit.syntax.cache.fragments import Fragments
from memrefkit.syntax.places.nodes import Node, Token, parse, tokens_in


class Resource(NamedTuple):
    #: `dialect_resources` or `external_resources`.
    section: str
    #: A dialect or a tool.
    owner: str
    key: str
    #: A string, such as a blob, or `true` or `false`.
    value: Node


def resources(module: Operation) -> list[Resource]:
    """Those of the blocks that are well formed."""
    blocks = getattr(module, "metadata", ())
    return [resource for block in blocks for resource in resources_in(block) or ()]


def resources_in(block: Span) -> list[Resource] | None:
    """None if the grammar does not read the block."""
    source, start, end = block
    opener, closer = Span(source, start, start + 3), Span(source, end - 3, end)
    inside = tokens_in(Span(source, opener.end, closer.start))
    tree = parse(Fragments(), "metadata", [Token("{", opener), *inside, Token("}", closer)])
    if tree is None:
        return None
    return [
        Resource(section, owner, key, value)
        for section, owners in _entries(tree)
        for owner, group in _entries(owners)
        for key, value in _entries(group)
    ]


def _entries(braces: Node) -> Iterator[tuple[str, Node]]:
    return ((entry.children[0].value, entry.children[1]) for entry in braces.children)
