"""What a memref is at run time: a descriptor, and the allocations that it may point into.

A tensor is described alike, as if each update of it were made in place.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Final, Literal, NamedTuple

from memrefkit.analysis.integers.atoms import choice
from memrefkit.analysis.integers.conditions import (
    FOREIGN,
    HIDDEN,
    INPUT,
    Condition,
    Unknown,
    all_of,
    any_of,
    negation,
)
from memrefkit.analysis.integers.sizes import LARGEST_SIZE
from memrefkit.analysis.integers.terms import Term
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType, element_bytes
from memrefkit.ir.builtin.types import BaseTensorType, ComplexType, TensorType, VectorType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.transforms import Transform
from memrefkit.layout.dynamic import DYNAMIC, INT64_MAX, INT64_MIN, Size
from memrefkit.layout.strided import Layout, product

if TYPE_CHECKING:
    from memrefkit.analysis.events import Entry

#: "empty" is a tensor that an op makes, of which nothing is written at first.
Kind = Literal["heap", "stack", "global", "constant", "argument", "empty", "unknown"]
#: The types whose values are buffers, and those of them that have a shape.
BUFFER_TYPES: Final = BaseMemRefType, BaseTensorType
RANKED_TYPES: Final = MemRefType, TensorType
#: The version of a buffer that has every write, also those that are logged later.
LATEST: Final = INT64_MAX

_SAME: Final = Transform()
_MOST_PLACES: Final = 8
_HIGHEST_SANE: Final = 2**512


class Allocation:
    """One piece of memory. Two of unknown extent may be the same; no finding rests on that."""

    __slots__ = ("alignment", "byte_size", "depth", "kind", "op", "value")

    def __init__(self, kind: Kind, op: Operation | None, depth: int) -> None:
        self.kind = kind
        self.op = op
        #: How many loops lie around the place where it is made.
        self.depth = depth
        self.byte_size: Term | None = None
        self.alignment = 1
        #: The new buffer, if the walked function makes it itself and not in a callee.
        self.value: Value | None = None

    @property
    def is_local(self) -> bool:
        return self.kind in ("heap", "stack")

    @property
    def can_be_freed(self) -> bool:
        return self.kind in ("heap", "argument", "unknown")

    def describe(self, type: Type, sizes: Sequence[Term] | None, alignment: int | None) -> None:
        """Note the size and the alignment, from the buffer that it is made for."""
        if isinstance(type, MemRefType):
            width = element_bytes(type.element_type)
            if width is not None and sizes is not None and has_plain_layout(type):
                self.byte_size = product(sizes) * width
            self.alignment = max(alignment or 0, 0) or natural_alignment(type.element_type)


class Place(NamedTuple):
    condition: Condition
    allocation: Allocation


class AlignmentPromise:
    """The byte at `position` in an allocation has an address that `alignment` divides."""

    def __init__(self, position: Term, alignment: int, op: Operation | None) -> None:
        self.position, self.alignment, self.op = position, alignment, op


class Window:
    """How the indices of a view follow from those of its `source`, with no regard to strides."""

    __slots__ = ("lists", "source", "transform")

    def __init__(self, source: Buffer, transform: Transform, lists: list[list[Term]]) -> None:
        self.source, self.transform, self.lists = source, transform, lists


class Buffer:
    """A memref's descriptor. Few rules need strides, so a view infers them on first use."""

    __slots__ = (
        "_infer",
        "_is_dense",
        "_layout",
        "is_suspect",
        "places",
        "promise",
        "rests_on",
        "shift",
        "sizes",
        "source",
        "value",
        "version",
        "window",
    )

    def __init__(
        self,
        value: Value,
        places: list[Place],
        sizes: Sequence[Term] | None,
        layout: Layout | None = None,
    ) -> None:
        self.value = value
        self.places = places
        #: None if not even the rank is known.
        self.sizes = sizes
        #: The bytes from the start of the allocation to the base pointer, if known.
        self.shift: Term | None = 0
        self.promise: AlignmentPromise | None = None
        #: A finding has been made about it, so any further one would only follow from that.
        self.is_suspect = False
        #: The op that makes it unsure whether all its elements lie in its allocation.
        self.rests_on: Operation | None = None
        self.source: Buffer | None = None
        self.window: Window | None = None
        #: How many of the log's entries came before a tensor's last update.
        self.version = 0
        self._layout = layout
        self._is_dense = False
        self._infer: Callable[[Layout], Layout] | None = None

    def view(
        self,
        value: Value,
        sizes: Sequence[Term] | None,
        layout: Layout | None = None,
        infer: Callable[[Layout], Layout] | None = None,
    ) -> Buffer:
        """A view of this one, with a layout or the way to get it from this one's."""
        view = Buffer(value, self.places, sizes, layout)
        view.shift = self.shift
        view.promise = self.promise
        view.is_suspect = self.is_suspect
        view.rests_on = self.rests_on
        view.source, view.version = self, self.version
        view._infer = infer
        return view

    def alias(self, value: Value) -> Buffer:
        """The same descriptor under another name."""
        alias = self.view(value, self.sizes, None, lambda layout: layout)
        alias.window = self.whole
        return alias

    @property
    def whole(self) -> Window:
        """The window of a view with the same indices."""
        return self.window or Window(self, _SAME, [])

    @property
    def root(self) -> Buffer:
        """The buffer that all its windows are of."""
        buffer = self
        while buffer.window:
            buffer = buffer.window.source
        return buffer

    @property
    def layout(self) -> Layout | None:
        waiting = []
        buffer = self
        while buffer._infer is not None and buffer.source is not None:
            waiting.append((buffer, buffer._infer))
            buffer = buffer.source
        if buffer._is_dense:
            buffer._layout, buffer._is_dense = _dense(buffer.sizes or ()), False
        layout = buffer._layout
        for view, infer in reversed(waiting):
            layout = None if layout is None else _if_sane(infer(layout))
            view._layout, view._infer = layout, None
        return layout

    def lies_in(self, allocation: Allocation) -> Condition:
        return next((when for when, one in self.places if one is allocation), False)

    @property
    def is_tensor(self) -> bool:
        return isinstance(self.value.type, BaseTensorType)

    @property
    def is_untraced(self) -> bool:
        """Whether the walk does not know where its memory comes from, so that it may be any."""
        return any(place.allocation.kind == "unknown" for place in self.places)

    def may_hold(self, write: Entry) -> bool:
        """Whether a write to its allocation can show in it. A tensor has no later updates."""
        return write.number < self.version or not self.is_tensor

    @property
    def origin(self) -> str:
        """Who decides what it holds."""
        if self.version:
            return HIDDEN
        kinds = {place.allocation.kind for place in self.places}
        return INPUT if kinds == {"argument"} else FOREIGN if kinds == {"unknown"} else HIDDEN

    @property
    def element_bytes(self) -> int | None:
        return element_bytes(getattr(self.value.type, "element_type", self.value.type))

    def byte_position(self, indices: Sequence[Term] = ()) -> Term | None:
        """Where an element, by default the first, lies in the allocation."""
        layout, width = self.layout, self.element_bytes
        if layout is None or width is None or self.shift is None:
            return None
        position: Term = self.shift + layout.address(indices) * width
        return position


def _dense(sizes: Sequence[Term]) -> Layout | None:
    return _if_sane(Layout.row_major(sizes))


def _if_sane(layout: Layout) -> Layout | None:
    """None for strides that have wrapped around."""
    for term in (layout.offset, *layout.strides):
        low, high = (term, term) if isinstance(term, int) else (term.low, term.high)
        if low > INT64_MAX or not INT64_MIN <= high <= _HIGHEST_SANE:
            return None
    return layout


def natural_alignment(element: Type) -> int:
    """The alignment in bytes that an element needs on every 64-bit target."""
    if isinstance(element, (ComplexType, VectorType)):
        element = element.element_type
    return min(element_bytes(element) or 1, 8)


def has_plain_layout(type: MemRefType) -> bool:
    return type.has_identity_layout and (type.memory_space is None or len(type.readings()) == 1)


class FreshSymbols:
    """Makes unknowns for what the type of a value leaves open."""

    def __init__(self, value: Value, origin: str, depth: int) -> None:
        self.value, self.origin, self.depth = value, origin, depth

    def fill(self, written: Size, what: str, low: int, is_size: bool = False) -> Term:
        if isinstance(written, int):
            return written
        name = self.value.name and f"{what} of {self.value.name}"
        unknown = Unknown(name, self.origin, self.depth, max(low, -LARGEST_SIZE), LARGEST_SIZE)
        unknown.is_size = is_size
        return unknown

    def sizes(self) -> Sequence[Term] | None:
        type = self.value.type
        if not isinstance(type, RANKED_TYPES):
            return None
        if DYNAMIC not in type.shape:
            return type.shape  # type: ignore[return-value]
        return [self.fill(size, f"dim {dim}", 0, True) for dim, size in enumerate(type.shape)]

    def layout(self, sizes: Sequence[Term] | None, known: Layout | None = None) -> Layout | None:
        """What the type says; and where it says `?`, what is `known`."""
        type = self.value.type
        if sizes is None or not isinstance(type, MemRefType):
            return known
        if has_plain_layout(type):
            return _dense(sizes)
        written = None if type.has_identity_layout else type.strided
        if written is None:
            return None
        strides = [
            known.strides[dim]
            if known and stride is DYNAMIC
            else self.fill(stride, f"stride {dim}", INT64_MIN)
            for dim, stride in enumerate(written.strides)
        ]
        if known and written.offset is DYNAMIC:
            return Layout(tuple(sizes), tuple(strides), known.offset)
        # A caller's view lies inside its allocation.
        offset = self.fill(written.offset, "the offset", 0 if self.origin is INPUT else INT64_MIN)
        return Layout(tuple(sizes), tuple(strides), offset)

    def of_sizes(self, places: list[Place], sizes: Sequence[Term] | None) -> Buffer:
        """With the layout that the type says."""
        type = self.value.type
        if isinstance(type, MemRefType) and DYNAMIC not in type.shape and has_plain_layout(type):
            buffer = Buffer(self.value, places, sizes)
            buffer._is_dense = sizes is not None
            return buffer
        return Buffer(self.value, places, sizes, self.layout(sizes))

    def buffer(self, places: list[Place] | None = None, kind: Kind = "unknown") -> Buffer:
        """A buffer of which only the type is known, and perhaps the allocation."""
        sizes = self.sizes()
        own = [Place(True, Allocation(kind, self.value.op, self.depth))]
        buffer = self.of_sizes(places or own, sizes)
        if places:
            buffer.shift = None
        if buffer.is_tensor:
            buffer.version = LATEST if places else 0
            if not places and sizes is not None:
                buffer._layout = _dense(sizes)
        elif self.origin is HIDDEN and kind == "unknown":
            # It may be any view that the function makes, proved or not.
            owner = self.value.owner
            buffer.rests_on = owner if isinstance(owner, Operation) else owner.parent_op
        return buffer


def merged_places(
    test: Condition, if_true: list[Place], if_false: list[Place]
) -> list[Place] | None:
    """None if there are too many."""
    if if_true == if_false:
        return if_true
    conditions: dict[Allocation, Condition] = {}
    for side, places in (test, if_true), (negation(test), if_false):
        for condition, allocation in places:
            earlier = conditions.get(allocation, False)
            conditions[allocation] = any_of(earlier, all_of(side, condition))
    merged = [Place(when, one) for one, when in conditions.items() if when is not False]
    return merged if 0 < len(merged) <= _MOST_PLACES else None


def merged_buffer(fresh: FreshSymbols, test: Condition, first: Buffer, second: Buffer) -> Buffer:
    """The buffer that is `first` if `test` holds, and else `second`."""

    def each(ours: Sequence[Term], theirs: Sequence[Term]) -> tuple[Term, ...]:
        return tuple([choice(test, *pair) for pair in zip(ours, theirs, strict=True)])

    places = merged_places(test, first.places, second.places)
    if not (places and first.sizes is not None and second.sizes is not None) or (
        len(first.sizes) != len(second.sizes)
    ):
        merged = fresh.buffer(places)
    else:
        sizes, ours, theirs = each(first.sizes, second.sizes), first.layout, second.layout
        layout = None
        if ours and theirs:
            offset = choice(test, ours.offset, theirs.offset)
            layout = Layout(sizes, each(ours.strides, theirs.strides), offset)
        merged = Buffer(fresh.value, places, sizes, layout)
        if first.shift is None or second.shift is None:
            merged.shift = None
        else:
            merged.shift = choice(test, first.shift, second.shift)
    merged.version = max(first.version, second.version)
    merged.is_suspect = first.is_suspect or second.is_suspect
    merged.rests_on = first.rests_on or second.rests_on
    return merged
