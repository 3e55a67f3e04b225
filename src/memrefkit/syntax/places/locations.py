"""The `loc(...)` that an op is written with."""

from __future__ import annotations

from collections.abc import Iterator

from memrefkit.ir.core import Operation
from memrefkit.syntax.places import statements
from memrefkit.syntax.places.nodes import Node

#: Aliases can name each other in circles, and a few of them can stand for any length.
_MOST_ALIASES = 32


def location_of(op: Operation) -> str | None:
    """With its aliases written out. None if it has none, or an unknown one."""
    statement = statements.of(op)
    if statement is None or (location := statement.location) is None:
        return None
    text = _expanded(location, iter(range(_MOST_ALIASES)))
    return None if text.replace(" ", "") == "loc(unknown)" else text


def _expanded(node: Node, budget: Iterator[int]) -> str:
    source, at, end = node.span
    parts = []
    for name in node.find_all("named_attribute"):
        value = name.definition
        place = value and value.find("place")
        if place and next(budget, None) is not None:
            parts += [source.text[at : name.span.start], _expanded(place, budget)]
            at = name.span.end
    return "".join([*parts, source.text[at:end]])
