"""Turning changes of written types into edits, at an alias's definition where that is safe."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memrefkit.fixes.surroundings import surroundings_of
from memrefkit.fixes.type_fields import layout_edits, type_edits, type_fields
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import Edit
from memrefkit.ir.element import Type
from memrefkit.ir.origin import WrittenType
from memrefkit.ir.source import Span


class Change(NamedTuple):
    """A written type that is to become `wanted`, for the sake of some values."""

    written: WrittenType
    wanted: Type
    values: Sequence[Value]


def edits_for(changes: Sequence[Change]) -> Iterator[tuple[list[Edit], Sequence[Value]]]:
    """Edits, each list with the values that need it.

    An alias is redefined if all its uses change alike. Otherwise those that change are spelt out.
    """
    of_layout: dict[str, list[tuple[Span, Change]]] = {}
    for change in _through_type_aliases(changes):
        layout = _changing_layout_alias(change)
        if layout is None:
            yield type_edits(change.written, change.wanted), change.values
        else:
            of_layout.setdefault(layout.text, []).append((layout, change))
    for uses in of_layout.values():
        name, first = uses[0]
        wanted = {getattr(change.wanted, "layout", None) for _, change in uses}
        definition = _definition(name, len(uses)) if len(wanted) == 1 else None
        for name, change in uses:
            edits = type_edits(change.written, change.wanted)
            yield [one for one in edits if not definition or one.start != name.start], change.values
        if definition:
            old, new = first.written.type, first.wanted
            assert isinstance(old, MemRefType)
            assert isinstance(new, MemRefType)
            values = [value for _, change in uses for value in change.values]
            yield layout_edits(definition, old.layout, new), values


def _through_type_aliases(changes: Sequence[Change]) -> Iterator[Change]:
    """The changes, with those of a type alias moved to its definition if they may be."""
    while changes:
        of_alias: dict[str, list[Change]] = {}
        for change in changes:
            if (text := change.written.span.text)[0] == "!":
                of_alias.setdefault(text, []).append(change)
            else:
                yield change
        moved = []
        for uses in of_alias.values():
            (type, name), wanted, _ = uses[0]
            is_uniform = all(change.wanted == wanted for change in uses)
            if is_uniform and (definition := _definition(name, len(uses))):
                values = [value for change in uses for value in change.values]
                moved.append(Change(WrittenType(type, definition), wanted, values))
            else:
                yield from uses
        changes = moved


def _changing_layout_alias(change: Change) -> Span | None:
    old, new = change.written.type, change.wanted
    if "#" not in change.written.span.text:
        return None
    if not (isinstance(old, MemRefType) and isinstance(new, MemRefType)):
        return None
    fields = type_fields(change.written)
    if fields is None or fields.layout is None or new.layout in (None, old.layout):
        return None
    return fields.layout if fields.layout.text[0] == "#" else None


def _definition(name: Span, uses: int) -> Span | None:
    """The value of an alias that has no more than this many uses."""
    alias = surroundings_of(name.source).alias(name)
    if alias is None or alias.uses != uses or alias.start > name.start:
        return None
    return Span(name.source, alias.start, alias.end)
