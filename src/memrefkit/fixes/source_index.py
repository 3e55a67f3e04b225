"""What a fix must know of the whole file, parts that were not read included."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import count

from memrefkit.ir.source import Source, Span
from memrefkit.syntax.tokens import ALIAS, COMMENT, GAP, STRING, VALUE


def alias_uses(value: Span) -> set[int]:
    """Where the alias that is defined as `value` is named, up to its next definition.

    That may be beyond a `// -----`, which need not be meant as a split.
    """
    return value.source.derived(_alias_uses).get(value.start, set())


def _alias_uses(source: Source) -> dict[int, set[int]]:
    by_value: dict[int, set[int]] = {}
    by_name: dict[str, set[int]] = {}
    for match in re.finditer(rf"{COMMENT}|{STRING}|({ALIAS})({GAP}={GAP})?", source.text):
        if match[2]:
            by_value[match.end()] = by_name[match[1]] = set()
        elif match[1] in by_name:
            by_name[match[1]].add(match.start())
    return by_value


class FreshNames:
    """Names for values that a chunk does not have, and that no other fix for it adds."""

    def __init__(self, chunk: Span) -> None:
        self._chunk = chunk
        self._taken: set[str] | None = None
        self._numbers: dict[str, Iterator[int]] = {}

    def new(self, stem: str) -> str:
        if self._taken is None:
            self._taken = {name.partition("#")[0] for name in re.findall(VALUE, self._chunk.text)}
        numbers = self._numbers.setdefault(stem, count())
        names = (f"%{stem}_{number}" if number else f"%{stem}" for number in numbers)
        return next(name for name in names if name not in self._taken)
