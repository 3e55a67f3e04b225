"""Turning changes of written types into edits, at an alias's definition where that is safe."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from memrefkit.fixes.source_index import alias_uses
from memrefkit.fixes.written_types.fields import layout_edits, type_edits
from memrefkit.fixes.written_types.sites import Change
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import Edit
from memrefkit.syntax.places import Node, type_parts


def edits_for(changes: Sequence[Change]) -> Iterator[tuple[list[Edit], Sequence[Value]]]:
    """Edits, each list with the values that need it.

    An alias is redefined if all its uses change alike. Otherwise those that change are spelt out.
    """
    edits_of = partial(_edits_of, known={})
    of_layout: dict[str, list[tuple[Node, Change, MemRefType]]] = {}
    for change in _through_type_aliases(changes):
        if isinstance(change.new, MemRefType) and (name := _changing_layout_alias(change)):
            of_layout.setdefault(name.text, []).append((name, change, change.new))
        else:
            yield edits_of(change), change.values
    for uses in of_layout.values():
        is_uniform = len({new.layout for _, _, new in uses}) == 1
        definition = _definition([name for name, _, _ in uses]) if is_uniform else None
        for name, change, _ in uses:
            edits = [one for one in edits_of(change) if not definition or one[0] != name.span.start]
            yield edits, change.values
        if definition:
            _, first, new = uses[0]
            edits = layout_edits(definition, getattr(first.old, "layout", None), new)
            yield edits, [value for _, change, _ in uses for value in change.values]


def _edits_of(change: Change, known: dict[object, list[Edit]]) -> list[Edit]:
    node, old, new, _ = change
    twin = node.twin
    if (edits := known.get((twin, new))) is None:
        edits = known[twin, new] = type_edits(twin, old, new)
    shift = node.span.start - twin.span.start
    return [Edit(start + shift, end + shift, text) for start, end, text in edits]


def _through_type_aliases(changes: Sequence[Change]) -> Iterator[Change]:
    """The changes, with those of a type alias moved to its definition if they may be."""
    while changes:
        of_alias: dict[str, list[Change]] = {}
        for change in changes:
            if (text := change.node.text)[0] == "!":
                of_alias.setdefault(text, []).append(change)
            else:
                yield change
        moved = []
        for uses in of_alias.values():
            is_uniform = all(change.new == uses[0].new for change in uses)
            if is_uniform and (definition := _definition([change.node for change in uses])):
                values = [value for change in uses for value in change.values]
                moved.append(uses[0]._replace(node=definition, values=values))
            else:
                yield from uses
        changes = moved


def _changing_layout_alias(change: Change) -> Node | None:
    node, old, new, _ = change
    if "#" not in node.text or getattr(new, "layout", None) in (None, getattr(old, "layout", None)):
        return None
    parts = type_parts(node)
    return parts.layout if parts and parts.layout and parts.layout.text[0] == "#" else None


def _definition(names: list[Node]) -> Node | None:
    """The value of an alias that has no other uses than these."""
    value = names[0].definition
    return value if value and alias_uses(value.span) == {one.span.start for one in names} else None
