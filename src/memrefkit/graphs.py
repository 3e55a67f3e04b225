"""The parts of a graph."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeVar

Node = TypeVar("Node")


def connected(edges: Iterable[tuple[Node, Node]]) -> Iterator[list[Node]]:
    """The groups of nodes that the edges link, in whichever direction."""
    neighbours: dict[Node, list[Node]] = defaultdict(list)
    for first, second in edges:
        neighbours[first].append(second)
        neighbours[second].append(first)
    seen = set()
    for start in neighbours:
        group, pending = [], [start]
        while pending:
            if (node := pending.pop()) not in seen:
                seen.add(node)
                group.append(node)
                pending += neighbours[node]
        if group:
            yield group


def reachable(starts: Iterable[Node], edges: Iterable[tuple[Node, Node]]) -> set[Node]:
    successors: dict[Node, list[Node]] = defaultdict(list)
    for first, second in edges:
        successors[first].append(second)
    found: set[Node] = set()
    pending = list(starts)
    while pending:
        if (node := pending.pop()) not in found:
            found.add(node)
            pending += successors[node]
    return found
