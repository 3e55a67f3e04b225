"""Bringing the attributes of other releases up to date."""

from __future__ import annotations

import re
from collections.abc import Mapping

from memrefkit.ir.builtin.attributes import DenseArrayAttr, DialectAttr, StringAttr
from memrefkit.ir.draft import Draft
from memrefkit.ir.enums import DialectEnum
from memrefkit.ir.schema import SEGMENT_SIZES, segment_sizes
from memrefkit.ir.syntax_fault import IsOpaque


def with_word(
    draft: Draft, name: str, enum: DialectEnum, renamed: Mapping[str, str | None] = {}
) -> Draft:
    """Before release 15 an enum was a string, or stood in one.

    `renamed` has words that are gone, with None where no one word has taken their place.
    """
    written = draft.attributes.get(name)
    if not isinstance(written, StringAttr | DialectAttr) or enum.holds(written):
        return draft
    mnemonic = enum.name.partition(".")[2]
    found = re.fullmatch(rf'"(\w+)"|#gpu<"?{mnemonic}\s+(\w+)"?>', str(written))
    old = (found[1] or found[2]) if found else ""
    word = renamed.get(old, old)
    if word is None:
        raise IsOpaque
    if word not in enum.words:
        return draft
    attributes = {**draft.attributes, name: enum.attribute(word)}
    problem = f"calls '{old}' '{word}'" if old != word else f"has an enum for its '{name}'"
    return draft.replace(attributes=attributes, outdated=problem)


def with_later_word(draft: Draft, word: str, name: str) -> Draft:
    """What a later release writes with a keyword, it and release 22 both take as an attribute."""
    if word not in draft.attributes:
        return draft
    attributes = {name if key == word else key: value for key, value in draft.attributes.items()}
    return draft.replace(attributes=attributes, outdated=f"takes '{name}' only in braces")


def with_segments(draft: Draft, count: int, older: Mapping[int, tuple[int, ...]]) -> Draft:
    """Launches have gained operands. `older` has the places of the groups that they once had."""
    written = draft.attributes.get(SEGMENT_SIZES)
    if not isinstance(written, DenseArrayAttr):
        return draft
    if len(written.values) > count:
        raise IsOpaque
    if (places := older.get(len(written.values))) is None:
        return draft
    sizes = dict(zip(places, written.values, strict=True))
    segments = segment_sizes(*[sizes.get(place, 0) for place in range(count)])
    attributes = {**draft.attributes, SEGMENT_SIZES: segments}
    return draft.replace(attributes=attributes, outdated=f"has {count} groups of operands")
