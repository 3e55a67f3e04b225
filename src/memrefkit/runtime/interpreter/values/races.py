"""Finding data races while parallel iterations run one after another.

Each element has a stamp for its last write and for one read: when it happened, and at which op. An
earlier access is parallel to the present one if it lies in an earlier iteration of a loop that is
still running. One read is enough, if a parallel one is never given up for a later one.
"""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Note
from memrefkit.ir.interfaces.effects import Access, Read
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.interpreter.faults import Fault

if TYPE_CHECKING:
    from memrefkit.runtime.interpreter.values.memory import Window

# A stamp has the time, then the number of the op, and then these flags.
_TICK, _OP = 1 << 26, 1 << 3
_ATOMIC = 1
#: Of an atomic update whose result is used, which may take a lock.
_ACQUIRES = 2
#: In the place of a read: a store that was read back, or that another iteration has repeated. Only
#: a store of a different value races with it.
_WEAK = 4


class Level:
    """A parallel loop that is running. `name` tells who ran in its nth iteration, at some time."""

    __slots__ = ("current", "name", "op", "start", "starts", "tiles")

    def __init__(self, op: Operation, name: Callable[[int, int], str], start: int) -> None:
        self.op, self.name = op, name
        #: What happened from `start` until `current` is parallel to the present.
        self.start = self.current = start
        self.starts = array("q")
        #: The stamps of each tensor that the iterations put their tiles into.
        self.tiles: dict[object, tuple[Array, Array]] = {}

    def who(self, time: int) -> str:
        return self.name(bisect_right(self.starts, time) - 1, time)


class Races:
    __slots__ = ("_found", "_ops", "_sites", "levels", "now", "outer", "own", "site", "start")

    def __init__(self) -> None:
        self.levels: list[Level] = []
        self.now = _TICK
        #: For short cuts: the `start` and `current` of the first level, and `current` of the last.
        self.start = self.outer = self.own = 0
        #: The low bits of the stamps that are made next.
        self.site = 0
        self._ops: list[Operation] = []
        self._sites: dict[Operation, int] = {}
        self._found = "", "", 0

    def site_of(self, op: Operation) -> int:
        if op not in self._sites:
            site = len(self._ops) * _OP
            for effect in op.effects():
                if isinstance(effect, Access) and effect.is_atomic and effect.data is not None:
                    site |= _ATOMIC | _ACQUIRES * (isinstance(effect, Read) and effect.data.is_used)
            self._ops.append(op)
            self._sites[op] = site
        return self._sites[op]

    # Time

    def enter(self, op: Operation, name: Callable[[int, int], str]) -> None:
        self.levels.append(Level(op, name, self.now + _TICK))

    def next_iteration(self) -> None:
        levels = self.levels
        self.now = self.own = levels[-1].current = self.now + _TICK
        levels[-1].starts.append(self.now)
        self.start, self.outer = levels[0].start, levels[0].current

    def leave(self) -> None:
        self.levels.pop()
        self.own = self.levels[-1].current if self.levels else 0

    def order(self, levels: Sequence[Level]) -> None:
        """What has happened in these levels comes before all that follows."""
        self.now = self.own = self.now + _TICK
        for level in levels:
            level.start = level.current = self.now
        self.start, self.outer = self.levels[0].start, self.levels[0].current

    def _level_of(self, stamp: int) -> Level | None:
        if self.start <= stamp < self.own:
            for level in self.levels:
                if level.start <= stamp < level.current:
                    return level
        return None

    def _are_parallel(self, stamps: Array) -> Any:
        found = np.zeros(stamps.shape, bool)
        if stamps.size and stamps.max() >= self.start:
            for level in self.levels:
                if level.start < level.current:
                    found |= (level.start <= stamps) & (stamps < level.current)
        return found

    # One element. These tell whether there is a race, for `refuse` to report.

    def read(self, window: Window, position: int) -> bool:
        written, read, site = window.writes[position], window.reads[position], self.site
        if written >= self.start and self._level_of(written):
            if not site & written & _ATOMIC:
                return self._note("reads", "writes", written)
            if site & _ACQUIRES:
                self.order(self.levels)
        elif not (site & _ATOMIC or read >= self.own or self._level_of(read)):
            window.reads[position] = written | _WEAK if written >= self.own else self.now | site
        return False

    def write(self, window: Window, position: int, value: Any) -> bool:
        """Before the element changes."""
        written, read, site = window.writes[position], window.reads[position], self.site
        was_read = read >= self.start and self._level_of(read)
        if was_read and not read & _WEAK:
            return self._note("writes", "reads", read)
        if written >= self.start and self._level_of(written):
            if site & written & _ATOMIC:
                return False
            if (site | written) & _ATOMIC or not _is_same(window.cells[position], value):
                return self._note("writes", "writes", written)
            if not was_read:
                window.reads[position] = written | _WEAK
        elif was_read and not _is_same(window.cells[position], value):
            return self._note("writes", "writes", read)
        window.writes[position] = self.now | site
        return False

    def _note(self, ours: str, theirs: str, stamp: int) -> bool:
        self._found = ours, theirs, stamp
        return True

    def refuse(self, indices: Sequence[int]) -> NoReturn:
        ours, theirs, stamp = self._found
        level = self._level_of(stamp)
        assert level is not None
        other = level.who(stamp)
        raise Fault(
            "data-race",
            f"{ours} element {list(indices)} in {level.who(self.now)}, which {other} {theirs} in "
            "parallel",
            Note(f"{other} {theirs} it here", self._ops[stamp % _TICK // _OP].span),
            Note("they run in parallel here", level.op.span),
        )

    # Many elements: those at the NumPy index `key` in arrays of stamps.

    def read_all(self, reads: Array, writes: Array, key: Any = ...) -> None:
        read, written = reads[key], writes[key]
        self._refuse_any(self._are_parallel(written), "reads", "writes", writes, key)
        stamps = np.where(written >= self.own, written | _WEAK, self.now | self.site)
        reads[key] = np.where(self._are_parallel(read) | (read >= self.own), read, stamps)

    def write_all(
        self, reads: Array, writes: Array, old: Array, new: Array, key: Any = ...
    ) -> None:
        """`old` and `new` are the values of those elements."""
        read, written = reads[key], writes[key]
        was_read, was_written = self._are_parallel(read), self._are_parallel(written)
        if was_read.any() or was_written.any():
            differs = (old != new) & ((old == old) | (new == new))
            self._refuse_any(was_read & (read & _WEAK == 0), "writes", "reads", reads, key)
            self._refuse_any(was_written & differs, "writes", "writes", writes, key)
            self._refuse_any(was_read & differs, "writes", "writes", reads, key)
            reads[key] = np.where(was_written & ~was_read, written | _WEAK, read)
        writes[key] = self.now | self.site

    def write_tile(self, tensor: object, shape: Sequence[int], *change: Any) -> None:
        """Into a tensor that the innermost loop shares. The `change` is as for `write_all`."""
        tiles = self.levels[-1].tiles
        if tensor not in tiles:
            tiles[tensor] = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
        self.write_all(*tiles[tensor], *change)

    def _refuse_any(self, races: Array, ours: str, theirs: str, stamps: Array, key: Any) -> None:
        if races.any():
            first = int(np.argmax(races))
            self._note(ours, theirs, int(np.ravel(stamps[key])[first]))
            grids: Any = np.indices(stamps.shape, sparse=True)
            self.refuse([int(np.broadcast_to(one, stamps.shape)[key].flat[first]) for one in grids])


def _is_same(old: Any, new: Any) -> bool:
    return bool(old == new or (old != old and new != new))


#: That of the program that is running.
RACES: ContextVar[Races | None] = ContextVar("races", default=None)


def running_in_parallel() -> Races | None:
    races = RACES.get()
    return races if races is not None and races.levels else None
