"""Source text, and places in it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class Location(NamedTuple):
    """A place as people name it. Lines and columns count from 1; columns count characters."""

    path: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


class Source:
    """The whole text of one input, exactly as it was saved."""

    def __init__(self, text: str, path: str = "<string>") -> None:
        self.text = text
        self.path = path
        self._derived: dict[object, Any] = {}

    def derived(self, build: Callable[[Source], T]) -> T:
        """`build(self)`, which is worked out once and kept as long as the source."""
        if build not in self._derived:
            self._derived[build] = build(self)
        found: T = self._derived[build]
        return found

    def __reduce__(self) -> tuple[type[Source], tuple[str, str]]:
        return Source, (self.text, self.path)

    @cached_property
    def line_starts(self) -> list[int]:
        """The offset of each line, then one past the end of the text."""
        starts = [0, *[end.end() for end in re.finditer("\n", self.text)], len(self.text) + 1]
        starts[0] = int(self.text.startswith("\ufeff"))  # a byte-order mark takes no column
        return starts

    def locate(self, offset: int) -> Location:
        line = max(bisect_right(self.line_starts, offset), 1)
        return Location(self.path, line, max(offset - self.line_starts[line - 1], 0) + 1)

    def line(self, number: int) -> str:
        """The text of a line, without its line end."""
        starts = self.line_starts
        return self.text[starts[number - 1] : starts[number] - 1].removesuffix("\r")


class Elsewhere(Source):
    """One place in a file whose text we do not have, such as a DSL's."""

    def __init__(self, place: Location) -> None:
        super().__init__("", place.path)
        self._place = place

    def __reduce__(self) -> tuple[Any, Any]:
        return Elsewhere, (self._place,)

    def locate(self, offset: int) -> Location:
        return self._place

    def line(self, number: int) -> str:
        return ""


def may_have_locations(source: Source) -> bool:
    """A quick test for `loc(...)`, for `Source.derived`."""
    return source.text.count("loc") > source.text.count("alloc")


class Span(NamedTuple):
    """The characters `start` up to `end` of a source."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def location(self) -> Location:
        return self.source.locate(self.start)
