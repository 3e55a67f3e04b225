"""What the walk tells its listeners, in the order of a run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memrefkit.analysis.atoms import Trip
    from memrefkit.analysis.buffers import Buffer
    from memrefkit.analysis.conditions import Condition
    from memrefkit.analysis.terms import Term
    from memrefkit.ir.builtin.types import VectorType
    from memrefkit.ir.core import Operation


class Event:
    """`op` does something with `buffer`. For a view, that is the result."""

    __slots__ = ("buffer", "op")

    def __init__(self, op: Operation, buffer: Buffer) -> None:
        self.op = op
        self.buffer = buffer


class Access(Event):
    """A read or a write: of an element, of a `vector` from there on, or of unstated elements."""

    __slots__ = ("alignment", "indices", "is_write", "run", "vector", "verb")

    def __init__(
        self,
        op: Operation,
        buffer: Buffer,
        is_write: bool,
        indices: Sequence[Term] | None = None,
        vector: VectorType | None = None,
        alignment: int | None = None,
    ) -> None:
        self.op = op
        self.buffer = buffer
        self.is_write = is_write
        self.verb = "writes" if is_write else "reads"
        self.indices = indices
        self.vector = vector
        #: What the op promises of the address, in bytes.
        self.alignment = alignment
        #: For a transfer, over how many consecutive elements of memory it reaches.
        self.run: Term | None = None


class View(Event):
    __slots__ = ("source",)

    def __init__(self, op: Operation, buffer: Buffer, source: Buffer) -> None:
        self.op = op
        self.buffer = buffer
        self.source = source


class Slice(View):
    """A subview. The lists have an entry for each dim of the source."""

    __slots__ = ("offsets", "sizes", "steps")
    offsets: Sequence[Term]
    sizes: Sequence[Term]
    steps: Sequence[Term]


class ByteView(View):
    __slots__ = ("byte_shift",)
    byte_shift: Term


class Reshape(View):
    """Each group of the result's dims, or all of them, should multiply to a size of the source."""

    __slots__ = ("groups",)
    groups: Sequence[Sequence[int]] | None


class Collapse(View):
    __slots__ = ("groups",)
    groups: Sequence[Sequence[int]]


class Reinterpretation(View):
    __slots__ = ()


class Cast(View):
    __slots__ = ()


class AlignmentClaim(View):
    __slots__ = ("alignment",)
    alignment: int


class Copy(View):
    """From `source` into `buffer`."""

    __slots__ = ()


class DistinctClaim(View):
    """The op promises that `source` and `buffer` share no element."""

    __slots__ = ()


class Allocate(Event):
    __slots__ = ()


class Release(Event):
    """A dealloc or a realloc, just before it takes effect."""

    __slots__ = ()


class Escape(Event):
    """The buffer is handed out of the function, the loop's body or the scope that `op` ends."""

    __slots__ = ()


class Pass(Event):
    """The buffer is an argument of a call."""

    __slots__ = ("position",)
    position: int


class EarlyEnd:
    """The end of a loop's body, after which the program goes on only if `asserted` holds."""

    __slots__ = ("asserted", "trips")

    def __init__(self, trips: Sequence[Trip], asserted: Condition) -> None:
        self.trips = trips
        self.asserted = asserted
