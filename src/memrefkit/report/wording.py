"""The parts of a diagnostic as lines of plain text, which the formats share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import Diagnostic


def headline(diagnostic: Diagnostic) -> str:
    """The message, the op's `loc(...)`, and for a pass dump the pass."""
    dump = diagnostic.after_pass and f"[IR dump {diagnostic.after_pass}]"
    loc = diagnostic.loc and f"[{diagnostic.loc}]"
    return " ".join(filter(None, [diagnostic.message, loc, dump]))


def details(diagnostic: Diagnostic) -> Iterator[str]:
    """Our label, explanation and help, for a format that shows no source line."""
    if diagnostic.label and diagnostic.label.message:
        yield diagnostic.label.message
    yield from diagnostic.explanation
    for advice in diagnostic.help:
        yield f"help: {advice}"


def paragraph(diagnostic: Diagnostic) -> list[str]:
    """All its lines, for a format that gives the notes with a place apart."""
    unplaced = [f"note: {note.message}" for note in diagnostic.notes if note.span is None]
    return [headline(diagnostic), *details(diagnostic), *unplaced]


def name_of(value: Value) -> str:
    return value.name or "the result"


def listed(items: Iterable[object]) -> str:
    """`[4, ?]`"""
    return f"[{', '.join(map(str, items))}]"


def joined(items: Iterable[object]) -> str:
    """`0, 1 and 2`"""
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last


def dims_named(dims: Iterable[int]) -> str:
    """`dim 0`, `dims 0 and 2`"""
    numbers = list(dims)
    return f"{'dim' if len(numbers) == 1 else 'dims'} {joined(numbers)}"
