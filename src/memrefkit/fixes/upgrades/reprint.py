"""Upgrading an op by printing it again, with the file's own names, aliases and layout."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import Edit
from memrefkit.ir.element import Element
from memrefkit.ir.source import Source, Span
from memrefkit.syntax.edits import insertion, removal, replacement
from memrefkit.syntax.places import Statement, loose_node
from memrefkit.syntax.printer.ops import print_around_regions


def reprinted(statement: Statement) -> list[Edit]:
    """Edits of the tokens that release 22 prints otherwise; none if the op cannot be printed."""
    op, written = statement.op, statement.outside_regions
    names = _names(statement)
    if not all(operand in names for operand in op.operands):
        return []
    printed = print_around_regions(op, statement.is_generic, names, _spellings(statement))
    if printed is None or len(printed) != len(written):
        return []
    edits: list[Edit] = []
    ends = [statement.name.start, *sorted(region.end for region in op.regions if region.end)]
    for old, text, start in zip(written, printed, ends, strict=False):
        new = [token.span for token in loose_node(Span(Source(text), 0, len(text))).tokens]
        edits += _differences(old, new, start)
    return edits


def _names(statement: Statement) -> dict[Value, str]:
    op = statement.op
    arguments = [one for region in op.regions for block in region.blocks for one in block.arguments]
    return {value: value.name for value in (*op.operands, *arguments) if value.name}


def _spellings(statement: Statement) -> dict[Element, str]:
    """How the statement writes its types and the values of its attributes."""
    spellings: dict[Element, str] = {type: one.text for one, type in statement.type_values.items()}
    for entry in statement.entries.values():
        if written := entry.parts[1]:
            for node in [*written.find_all("named_attribute"), written]:
                if isinstance(node.value, Element):
                    spellings[node.value] = node.text
    return spellings


def _differences(old: Sequence[Span], new: Sequence[Span], start: int) -> Iterator[Edit]:
    """Line breaks and comments between the old tokens stay. The run begins at `start`."""
    ours, theirs = (["".join(span.text.split()) for span in run] for run in (old, new))
    for change, first, stop, low, high in SequenceMatcher(None, ours, theirs).get_opcodes():
        if change == "equal":
            continue
        if low < high:
            text = new[low]._replace(end=new[high - 1].end).text
            before = old[first - 1].end if first else start
            lead = " " * (new[low].start > (new[low - 1].end if low else 0))
            after = old[stop - 1].end if stop else start
            is_joined = stop < len(old) and old[stop].start == after
            tail = " " * (is_joined and high < len(new) and new[high].start > new[high - 1].end)
            if first == stop:
                yield insertion(before, lead + text + tail)
            else:
                yield replacement(old[first], lead * (old[first].start == before) + text + tail)
                first += 1
        yield from map(_removal_with_space, old[first:stop])


def _removal_with_space(token: Span) -> Edit:
    text, (start, end, _) = token.source.text, removal(token)
    follows_word = text[start - 1] == " " and not text[start - 2].isspace()
    return Edit(start - (follows_word and text[end : end + 1] in " ,)]\r\n"), end, "")
