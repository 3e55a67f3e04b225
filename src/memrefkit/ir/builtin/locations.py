"""MLIR's locations: where in a program's own source an op comes from."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memrefkit.ir.builtin.attributes import quote
from memrefkit.ir.diagnostics import RewriteError
from memrefkit.ir.element import Attribute, Show
from memrefkit.ir.source import Location


class Loc(Attribute):
    """`loc(...)`"""

    @property
    def parts(self) -> Sequence[Loc]:
        return ()

    @property
    def place(self) -> Location | None:
        """The first file and line in it, which is where MLIR reports an error."""
        pending, seen = [self], set()
        while pending:
            if isinstance(loc := pending.pop(), FileLoc):
                return Location(loc.path, loc.line, loc.column)
            if loc not in seen:
                seen.add(loc)
                if isinstance(loc, FusedLoc) and isinstance(loc.metadata, Loc):
                    pending.append(loc.metadata)
                pending += reversed(loc.parts)
        return None

    def format(self, show: Show) -> str:
        texts = [show(part) for part in self.parts]
        return f"loc({self._inside([one[4:-1] if one[0] == 'l' else one for one in texts], show)})"

    def _inside(self, parts: list[str], show: Show) -> str:
        raise NotImplementedError


class UnknownLoc(Loc):
    def _inside(self, parts: list[str], show: Show) -> str:
        return "unknown"


UNKNOWN_LOC = UnknownLoc()


class FileLoc(Loc):
    """`"kernel.py":3:4`, or a range up to `end`, a line and a column."""

    def __init__(
        self,
        path: str,
        line: int,
        column: int = 0,
        end: tuple[int, int] | None = None,
    ) -> None:
        numbers = line, column, *(end or ())
        if not (isinstance(path, str) and all(isinstance(n, int) and n >= 0 for n in numbers)):
            raise RewriteError("a location needs a path as a str, and no negative number")
        self.path = path
        self.line = line
        self.column = column
        self.end = end or (line, column)

    def _fields(self) -> tuple[object, ...]:
        return self.path, self.line, self.column, self.end

    def _inside(self, parts: list[str], show: Show) -> str:
        line, column = self.end
        end = f" to {line if line != self.line else ''}:{column}"
        is_range = self.end != (self.line, self.column)
        return f"{quote(self.path)}:{self.line}:{self.column}{end * is_range}"


class NameLoc(Loc):
    """`"conv1"`, or `"conv1"(child)`."""

    def __init__(self, name: str, child: Loc | Location = UNKNOWN_LOC) -> None:
        self.name = name
        self.child = as_loc(child)

    def _fields(self) -> tuple[object, ...]:
        return self.name, self.child

    @property
    def parts(self) -> Sequence[Loc]:
        return () if self.child == UNKNOWN_LOC else (self.child,)

    def _inside(self, parts: list[str], show: Show) -> str:
        return quote(self.name) + "".join(f"({part})" for part in parts)


class CallSiteLoc(Loc):
    def __init__(self, callee: Loc | Location, caller: Loc | Location) -> None:
        self.callee = as_loc(callee)
        self.caller = as_loc(caller)

    def _fields(self) -> tuple[object, ...]:
        return self.callee, self.caller

    @property
    def parts(self) -> Sequence[Loc]:
        return self.callee, self.caller

    def _inside(self, parts: list[str], show: Show) -> str:
        return f"callsite({parts[0]} at {parts[1]})"


class FusedLoc(Loc):
    """Several locations. `fuse` makes one as MLIR does."""

    def __init__(
        self, locations: Iterable[Loc | Location], metadata: Attribute | None = None
    ) -> None:
        self.locations = tuple(map(as_loc, locations))
        self.metadata = metadata

    def _fields(self) -> tuple[object, ...]:
        return self.locations, self.metadata

    @staticmethod
    def fuse(locations: Iterable[Loc | Location], metadata: Attribute | None = None) -> Loc:
        """Without repeats and unknown ones. One alone stays itself, unless there is metadata."""
        kept: dict[Loc, None] = {}
        for loc in map(as_loc, locations):
            if isinstance(loc, FusedLoc) and loc.metadata == metadata:
                kept.update(dict.fromkeys(loc.locations))
            elif loc != UNKNOWN_LOC:
                kept[loc] = None
        listed = list(kept) or [UNKNOWN_LOC]
        return listed[0] if metadata is None and len(listed) == 1 else FusedLoc(listed, metadata)

    @property
    def parts(self) -> Sequence[Loc]:
        return self.locations

    def _inside(self, parts: list[str], show: Show) -> str:
        metadata = "" if self.metadata is None else f"<{show(self.metadata)}>"
        return f"fused{metadata}[{', '.join(parts)}]"


def as_loc(where: Loc | Location | str) -> Loc:
    """Text is a name."""
    if isinstance(where, Loc):
        hash(where)  # from the inside out, since a chain of calls may be too long to recurse
        return where
    if isinstance(where, str):
        return NameLoc(where)
    if not isinstance(where, Location):
        raise RewriteError(f"expected a Location, a Loc or a name, but got {where!r}")
    return FileLoc(*where)
