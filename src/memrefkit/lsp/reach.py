"""Which functions of a chunk an edit may bear on, besides those that it changes.

A function depends on the aliases and symbols that it names, and on the ops around it. So a changed
line outside the bodies reaches the users of what it defines, or if that is not plain, everything.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memrefkit.ir import registry
from memrefkit.ir.interfaces.symbols import FunctionLike, GlobalLike
from memrefkit.ir.source import Source, Span
from memrefkit.syntax.outline import FunctionText
from memrefkit.syntax.places import loose_node

_MOST_NAMES = 200


class Outlined(NamedTuple):
    """A chunk's text and its functions. The offsets count from the start of the chunk."""

    text: str
    functions: Sequence[FunctionText]

    def lines_outside_bodies(self, start: int, end: int) -> Iterator[tuple[str, bool]]:
        """Each such line in a stretch, and whether it is a function's whole head."""
        done = 0
        for one in [*self.functions, None]:
            stop = len(self.text) if one is None else one.start
            if done <= end and start <= stop:
                low = max(self.text.rfind("\n", done, max(start, done)) + 1, done)
                high = self.text.find("\n", min(end, stop), stop)
                lines = self.text[low : stop if high < 0 else high].split("\n")
                yield from ((line, False) for line in lines)
            if one is None or end < one.start:
                return
            if start <= one.end and not one.opening < start <= end < one.closing:
                head = self.text[one.start : one.opening] + self.text[one.closing : one.end]
                yield head, True
            done = one.end


class Unbounded(Exception):
    """The edit may bear on any function."""


def changed_names(old: Outlined, new: Outlined, start: int, old_end: int, new_end: int) -> set[str]:
    """The aliases and symbols whose meaning may have changed; a symbol is without its `@`."""
    lines = [*old.lines_outside_bodies(start, old_end), *new.lines_outside_bodies(start, new_end)]
    names = {name for line in lines if (name := _defined_by(*line))}
    aliases = {name for name in names if name[0] in "#!"}
    everything = list(new.lines_outside_bodies(0, len(new.text))) if aliases else []
    while aliases:
        mentions = mentioning(aliases).search
        found = {name for line in everything if mentions(line[0]) and (name := _defined_by(*line))}
        aliases = {name for name in found - names if name[0] in "#!"}
        names |= found
        if len(names) > _MOST_NAMES and aliases:
            raise Unbounded
    return names


def _defined_by(line: str, is_head: bool) -> str | None:
    tokens = [one.text for one in loose_node(Span(Source(line), 0, len(line))).tokens]
    if not tokens:
        return None
    if is_head or line.count("{") == line.count("}"):
        if tokens[0][0] in "#!" and tokens[1:2] == ["="] and "=" not in tokens[2:]:
            return tokens[0]
        definition = registry.lookup(tokens[0])
        if (
            definition
            and issubclass(definition, FunctionLike | GlobalLike)
            and line.count("@") == 1
        ):
            for token in tokens[1:-1]:
                if token[0] == "@" and '"' not in token:
                    return token[1:]
    raise Unbounded


def mentioning(names: set[str]) -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(map(re.escape, names))})(?![\w$.])")
