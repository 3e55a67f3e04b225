"""What the walk tells its listeners, in the order of a run: effects and views, with their terms."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, cast

from memrefkit.analysis.integers.conditions import Condition, below
from memrefkit.ir.interfaces import effects

if TYPE_CHECKING:
    from memrefkit.analysis.buffers import Allocation, Buffer
    from memrefkit.analysis.integers.atoms import Trip
    from memrefkit.analysis.integers.path import Path, Step
    from memrefkit.analysis.integers.terms import Term
    from memrefkit.analysis.log import Scope
    from memrefkit.analysis.state import Meaning
    from memrefkit.ir.core import Block, Operation, Value
    from memrefkit.ir.interfaces.symbols import CallLike, FunctionLike
    from memrefkit.ir.interfaces.transforms import Factors, Transform, Within


class Call:
    """One walk of a callee's body, for the call `op`."""

    def __init__(
        self, op: CallLike, callee: FunctionLike, outer: Call | None, frames: int, path: Path
    ) -> None:
        self.op, self.callee, self.outer = op, callee, outer
        #: The op of the walked function that leads to it.
        self.site: CallLike = outer.site if outer else op
        #: How much of Python's stack the walk has used to get to the callee's ops.
        self.frames = frames
        #: The path at the call, and what is equal for a later call that could show nothing new.
        self.steps, self.path = len(path.steps), path.last_step()
        self.likeness: Hashable = None
        #: As in the state, for the callee's values and blocks.
        self.meanings: dict[Value, Meaning] = {}
        self.depths: dict[Block | None, int] = {}

    def chain(self) -> Iterator[Call]:
        """Itself and those around it."""
        call: Call | None = self
        while call is not None:
            yield call
            call = call.outer


def argument_for(value: Value, call: Call | None) -> tuple[Value, Call | None]:
    """What the callers gave for a callee's argument, and in which call; else the value itself."""
    while call is not None and value.op is None and value in call.callee.arguments:
        value, call = call.op.call_arguments[value.position], call.outer
    return value, call


class Event:
    """`op` does something with `buffer`. For a view, that is the result."""

    __slots__ = ("buffer", "op")

    def __init__(self, op: Operation, buffer: Buffer) -> None:
        self.op, self.buffer = op, buffer


class Entry(Event):
    """An event that the log keeps. The log fills in where it happened."""

    __slots__ = ("call", "number", "path", "scope")
    #: How many entries came before it.
    number: int
    #: The last of the tests and the loops on the way to the op.
    path: Step | None
    scope: Scope
    #: The call in whose callee the op is.
    call: Call | None

    @property
    def site(self) -> Operation:
        """The op of the walked function that has this effect."""
        return self.call.site if self.call else self.op


class Lanes:
    """One lane that stands for all those of an access."""

    def __init__(self, trips: list[Trip], indices: list[Term], is_on: Condition = True) -> None:
        self.trips = trips
        #: Of the element that the lane touches, if it `is_on`.
        self.indices, self.is_on = indices, is_on


class Access(Entry):
    """A read, a write or a signal. Without `indices`, it is of the whole buffer."""

    __slots__ = ("effect", "indices", "lanes", "lengths", "reach")

    def __init__(self, op: Operation, buffer: Buffer, effect: effects.Access) -> None:
        self.op, self.buffer, self.effect = op, buffer, effect
        self.indices: list[Term] | None = None
        #: For a block that has no map, how far it extends along each dim.
        self.lengths: list[Term] | None = None
        #: For a block that has a map, or that may leave out some lanes.
        self.lanes: Lanes | None = None
        #: For a burst, over how many consecutive elements of memory it extends.
        self.reach: Term | None = None

    @property
    def is_write(self) -> bool:
        return isinstance(self.effect, effects.Write)

    @property
    def is_row(self) -> bool:
        """Whether its lanes follow each other in memory, whatever the dims are."""
        block = self.effect.elements
        is_plain = isinstance(block, effects.Elements) and block.map is None and not block.clipped
        return is_plain and len(cast("effects.Elements", block).extents) == 1

    @property
    def may_spill(self) -> bool:
        """A row at a fixed column may run on into the next rows, and so may any offsets."""
        block, indices, sizes = self.effect.elements, self.indices or (), self.buffer.sizes
        if not isinstance(block, effects.Elements) or len(indices) < 2 or not sizes:
            return False
        if block.offsets or not self.is_row:
            return bool(block.offsets)
        length = self.lengths[-1] if self.lengths else cast("int", block.extents[0])
        return below(sizes[-1], indices[-1] + length) is True

    @property
    def verb(self) -> str:
        is_read = isinstance(self.effect, effects.Read)
        return "reads" if is_read else "writes" if self.is_write else "uses"


class Allocate(Entry):
    __slots__ = ()

    @property
    def allocation(self) -> Allocation:
        return self.buffer.places[0].allocation


class Release(Entry):
    """The buffer is freed. Listeners hear of it just before."""

    __slots__ = ()


class Escape(Entry):
    """The terminator `op` hands the buffer out of its region."""

    __slots__ = ()


class Pass(Entry):
    """The buffer is the argument at `position` of a call."""

    __slots__ = ("is_followed", "position")

    def __init__(self, op: Operation, buffer: Buffer, position: int, is_followed: bool) -> None:
        self.op, self.buffer, self.position = op, buffer, position
        #: The log has all that the callee does with the buffer.
        self.is_followed = is_followed


class Expose(Entry):
    """An op with unknown effects gets the buffer, or one captures it: anything may befall it."""

    __slots__ = ()


def is_exposure(entry: Entry) -> bool:
    """Whether it gives its buffer to code that the walk does not see."""
    return isinstance(entry, Expose) or (isinstance(entry, Pass) and not entry.is_followed)


class Pair(Event):
    __slots__ = ("source",)

    def __init__(self, op: Operation, buffer: Buffer, source: Buffer) -> None:
        self.op, self.buffer, self.source = op, buffer, source


class Copy(Pair):
    """From `source` into `buffer`, after the read and the write that it is made of."""

    __slots__ = ()


class DistinctClaim(Pair):
    """The op promises that `source` and `buffer` share no element."""

    __slots__ = ()


class View(Pair):
    """A rule listens for views by the class of their `transform`."""

    __slots__ = ("lists", "transform")

    def __init__(
        self,
        op: Operation,
        buffer: Buffer,
        source: Buffer,
        transform: Transform,
        lists: list[list[Term]],
    ) -> None:
        self.op, self.buffer, self.source = op, buffer, source
        #: `lists` has the terms of the transform's lists.
        self.transform, self.lists = transform, lists

    @property
    def conditions(self) -> list[Within | Factors]:
        sizes = self.source.sizes
        return [] if sizes is None else list(self.transform.conditions(sizes, *self.lists))


class Tie(Event):
    """The op needs the size of a `dim` of the buffer to be the `needed` one."""

    __slots__ = ("dim", "effect", "needed")

    def __init__(
        self, op: Operation, buffer: Buffer, effect: effects.SameSize, dim: int, needed: Term
    ) -> None:
        self.op, self.buffer, self.effect, self.dim, self.needed = op, buffer, effect, dim, needed


class End(Event):
    """The function `op` has been walked, and its log is complete. It has no buffer."""

    __slots__ = ()

    def __init__(self, op: Operation) -> None:
        self.op = op


class EarlyEnd:
    """The end of a loop's body, after which the program goes on only if `asserted` holds."""

    __slots__ = ("asserted", "trips")

    def __init__(self, trips: Sequence[Trip], asserted: Condition) -> None:
        self.trips = trips
        self.asserted = asserted
