"""Which type in the custom form of an unknown op is that of which operand, where that is plain."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from memrefkit.fixes.retyping.flow import CARRIED
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.element import Type
from memrefkit.syntax.places import Node, Statement

Pairs = list[tuple[Node, Value]]


class UnclearError(Exception):
    """An op's text cannot safely be made to follow its operands; the argument says why."""


def guessed_pairs(statement: Statement, types: Mapping[Value, Type]) -> Pairs:
    """The types that are written for the operands, less those that are the new ones already."""
    op, written = statement.op, statement.type_values
    changed = {value for value in op.operands if value in types}
    scalars = {value for value in changed if not isinstance(value.type, CARRIED)}
    if stale := [(node, v) for node, type in written.items() for v in scalars if v.type == type]:
        return stale
    for pairs in list(_in_typed_lists(statement.tree, op, written)), _in_order(op, written):
        known = ((node, value) for node, value in pairs if isinstance(value.type, CARRIED))
        fits = all(written[node] in (value.type, types.get(value)) for node, value in known)
        if fits and changed <= {value for _, value in pairs}:
            return [(node, value) for node, value in pairs if written[node] == value.type]
    return list(_by_type(op, written, types))


def _in_typed_lists(
    parent: Node, op: Operation, written: dict[Node, Type]
) -> Iterator[tuple[Node, Value]]:
    """The pairs in each `%a, %b : T1, T2`."""
    nodes = parent.children
    for brackets in (node for node in nodes if node.rule == "brackets" and ":" in node.text):
        yield from _in_typed_lists(brackets, op, written)
    typed = {node.span: node for node in written}
    nodes = [typed.get(node.span, node) for node in nodes]
    letters = "".join(
        "T" if node in written else node.text[0] if node.rule in ("VALUE", "word") else "."
        for node in nodes
    )
    operands = {(value.name or "").removesuffix("#0"): value for value in op.operands}
    results = {value.type for value in op.results}
    for match in re.finditer(r"(%(?:,%)*+)(?::(T(?:,T)*))?", letters):
        names, listed = (nodes[match.start(group) : match.end(group) : 2] for group in (1, 2))
        for name, node in zip(names, listed, strict=True) if len(names) == len(listed) else ():
            # In `%r = op %a : T`, the one `T` may be the result's as well.
            is_shared = written[node] in results and [*written.values()].count(written[node]) == 1
            if (value := operands.get(name.text.removesuffix("#0"))) and not is_shared:
                yield node, value


def _in_order(op: Operation, written: dict[Node, Type]) -> Pairs:
    """As in `: (T1, T2) -> R`, or `: vector<4xf32>, T`. A result may share an operand's type."""
    nodes = [node for node, type in written.items() if isinstance(type, CARRIED)]
    operands = [value for value in op.operands if isinstance(value.type, CARRIED)]
    results = sum(isinstance(value.type, CARRIED) for value in op.results)
    is_plain = results <= len(nodes) - len(operands) <= len(op.results)
    return list(zip(nodes, operands, strict=False)) if is_plain else []


def _by_type(
    op: Operation, written: dict[Node, Type], types: Mapping[Value, Type]
) -> Iterator[tuple[Node, Value]]:
    """Each mention of an old type, where all that have that type change in the same way."""
    values = (*op.operands, *op.results)
    for old in dict.fromkeys(value.type for value in values if value in types):
        mentions = [node for node, type in written.items() if type == old]
        alike = [value for value in values if value.type == old]
        new = {types.get(value) for value in alike}
        if not mentions or (len(new) == 1 and not new.isdisjoint(written.values())):
            continue  # it has the right type already, and the old one is another's
        if len(new) > 1 or len(mentions) > len(alike):
            raise UnclearError(f"it is not plain which type in '{op.name}' is the operand's")
        yield from ((node, value) for node in mentions for value in alike)
