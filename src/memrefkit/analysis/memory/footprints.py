"""The elements that an entry of the log touches, named so that two entries can be compared."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd
from typing import NamedTuple

from memrefkit.analysis.buffers import Allocation, Buffer
from memrefkit.analysis.events import Access, Lanes
from memrefkit.analysis.integers.atoms import Trip, atoms_in
from memrefkit.analysis.integers.conditions import (
    LANE_DEPTH,
    Condition,
    Unknown,
    all_of,
    at_most,
    below,
    conjuncts,
    equal,
    inequalities,
)
from memrefkit.analysis.integers.path import MOST_ATOMS, Region, steps_to, varies
from memrefkit.analysis.integers.terms import Atom, Term, common_factor, divided, highest, lowest
from memrefkit.analysis.solving.points import every_tuple
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.interfaces.effects import Elements
from memrefkit.ir.interfaces.structured import StructuredOp
from memrefkit.ir.interfaces.transforms import Expand, Slice, Transform, Transpose
from memrefkit.layout.strided import Layout

Steps = list["Trip | Condition"]

#: Listing more elements takes longer than asking isl.
_FEW = 64


class Footprint(NamedTuple):
    """One element that stands for all that an access touches, in all the trips around it."""

    entry: Access
    lanes: Lanes
    #: In one frame, these are equal just for one same element.
    coordinates: Sequence[Term]

    @property
    def steps(self) -> Steps:
        """The loops and the tests on the way to the element."""
        return [*steps_to(self.entry.path), *self.lanes.trips, *conjuncts(self.lanes.is_on)]

    @property
    def steps_within_bounds(self) -> Steps:
        pairs = zip(self.lanes.indices, self.entry.buffer.sizes or (), strict=True)
        fits = [all_of(at_most(0, n), below(n, size)) for n, size in pairs]
        return [*self.steps, *conjuncts(self.entry.may_spill or all_of(*fits))]

    def listed(self, tests: Sequence[Condition], depth: int) -> set[tuple[int, ...]] | None:
        """All its coordinates where the tests hold, if they are few.

        They must depend on no input, and on none of the `depth` outer loops.
        """
        atoms = atoms_of(tests, *self.coordinates)
        if atoms is None or any(isinstance(one, Trip) and one.depth <= depth for one in atoms):
            return None
        return every_tuple(Region([*tests], atoms), self.coordinates, _FEW)

    def is_at(self, coordinates: Sequence[Term]) -> Condition:
        return all_of(*map(equal, self.coordinates, coordinates))

    def is_plainly_apart_from(self, other: Footprint) -> bool:
        """Whether ranges alone show that they never meet, in whichever trips."""
        pairs = zip(self.coordinates, other.coordinates, strict=True)
        return any(highest(a) < lowest(b) or highest(b) < lowest(a) for a, b in pairs)


class Frame:
    """Coordinates for the elements of an allocation that some accesses touch.

    If all go through windows of one buffer, they are its indices, which stay linear however
    dynamic its sizes are. Otherwise the one coordinate is the position in the allocation.
    """

    def __init__(self, allocation: Allocation | None, accesses: Sequence[Access]) -> None:
        buffers = {one.buffer: None for one in accesses}
        root, *others = {one.root: None for one in buffers}
        is_one = not others and allocation is not None and _is_fixed(root, allocation)
        self.root = root if is_one and not any(one.may_spill for one in accesses) else None
        #: The bytes that a position counts.
        self._unit = 0
        for buffer in () if self.root else buffers:
            self._unit = gcd(
                self._unit, buffer.element_bytes or 0, common_factor(buffer.shift or 0)
            )

    def footprint(self, entry: Access) -> Footprint | None:
        """None if it is not known which elements it touches."""
        buffer, lanes = entry.buffer, lanes_of(entry)
        if lanes is None:
            return None
        if self.root:
            return Footprint(entry, lanes, indices_in_root(buffer, lanes.indices))
        position, width, layout = (
            buffer.byte_position(lanes.indices),
            buffer.element_bytes,
            buffer.layout,
        )
        if position is None or layout is None or not width:
            return None
        if buffer.is_tensor and not all(isinstance(one, int) for one in layout.strides):
            return None  # a tensor can be reshaped where no stride would do
        position = divided(position, self._unit)
        if width > self._unit:
            part = Trip(width // self._unit, 1, LANE_DEPTH)
            lanes, position = (
                Lanes([*lanes.trips, part], lanes.indices, lanes.is_on),
                position + part,
            )
        return Footprint(entry, lanes, [position])


def _is_fixed(root: Buffer, allocation: Allocation) -> bool:
    """Whether each list of its indices means an element of its own, the same at all times."""
    if root.source is None and root.shift == 0 and root.value.op is allocation.op:
        return len(root.places) == 1 and not _is_broadcast(root)
    layout = root.layout
    if layout is None or root.shift is None or not layout.is_contiguous:
        return False
    terms = root.shift, layout.offset, *layout.strides
    return not any(varies(one, allocation.depth + 1) for one in terms)


def _is_broadcast(buffer: Buffer) -> bool:
    """Whether its type gives the stride 0 to a dim that may have several indices."""
    type = buffer.value.type
    if not isinstance(type, MemRefType) or type.has_identity_layout or type.strided is None:
        return False
    dims = zip(type.shape, type.strided.strides, strict=True)
    return any(stride == 0 and size != 1 for size, stride in dims)


def lanes_of(entry: Access) -> Lanes | None:
    """The lanes of any access but a burst: an element has none, a whole buffer one for each dim."""
    sizes, indices, lengths = entry.buffer.sizes, entry.indices, entry.lengths
    if sizes is None or entry.reach is not None:
        return None
    if entry.lanes is not None:
        return entry.lanes
    if entry.effect.elements is None:
        indices, lengths = [0] * len(sizes), [*sizes]
    if indices is None or lengths is None:
        return None if indices is None else Lanes([], indices)
    lanes: list[Term] = [0 if one == 1 else Trip(one, 1, LANE_DEPTH) for one in lengths]
    trips = [lane for lane in lanes if isinstance(lane, Trip)]
    return Lanes(trips, [start + lane for start, lane in zip(indices, lanes, strict=True)])


def lanes_by_dim(entry: Access, lanes: Lanes) -> dict[int, Term] | None:
    """Which lane runs along each dim of what is loaded or stored; of a structured op, each loop."""
    op, block = entry.op, entry.effect.elements
    if not isinstance(block, Elements):
        return dict(enumerate(lanes.indices)) if block is None else None
    own: Sequence[Term] = entry.lanes.trips if entry.lanes else []
    if not own and block.extents:
        pairs = zip(lanes.indices, entry.indices or (), strict=True)
        own = [index - start for index, start in pairs][-len(block.extents) :]
    if isinstance(op, StructuredOp):
        maps = zip(op.operands, op.indexing_maps, strict=True)
        map, *others = {map for value, map in maps if value is entry.effect.value}
        return None if others else dict(zip(map.projection or range(len(own)), own, strict=True))
    rank = len(getattr(getattr(entry.effect.data, "type", None), "shape", own))
    is_in_order = len(own) == rank and not (block.is_packed or block.is_transposed)
    return dict(enumerate(own)) if is_in_order else None


def indices_in_root(buffer: Buffer, indices: Sequence[Term]) -> Sequence[Term]:
    while window := buffer.window:
        indices, buffer = indices_in_source(window.transform, window.lists, indices), window.source
    return indices


def indices_in_source(
    transform: Transform, lists: Sequence[Sequence[Term]], indices: Sequence[Term]
) -> Sequence[Term]:
    if isinstance(transform, Slice):
        kept = iter(indices)
        return [
            offset if dim in transform.dropped else offset + next(kept) * step
            for dim, (offset, step) in enumerate(zip(lists[0], lists[2], strict=True))
        ]
    if isinstance(transform, Transpose):
        return [indices[transform.permutation.index(dim)] for dim in range(len(indices))]
    if isinstance(transform, Expand):
        return [
            Layout.row_major([lists[0][dim] for dim in group]).address([indices[d] for d in group])
            for group in transform.groups
        ]
    return indices


def atoms_of(steps: Sequence[Trip | Condition], *terms: Term) -> dict[Atom, None] | None:
    """None if there are too many."""
    tested = [term for step in steps for term in inequalities(step)]
    return atoms_in([*tested, *terms], 2 * MOST_ATOMS)


def tests_input(step: Term | Condition, depth: int) -> bool:
    """Whether it depends on an unknown that lies in at least so many loops."""
    atoms = {} if isinstance(step, int) else atoms_of([step])
    return atoms is None or any(isinstance(one, Unknown) and one.depth >= depth for one in atoms)


def may_be_skipped(footprint: Footprint) -> bool:
    """Whether an input may reach the op in other trips of an unrolled loop, but not in this."""
    unrolled = [one for one in footprint.entry.scope.chain() if one.order == "unrolled"]
    tests = footprint.steps[unrolled[-1].steps :] if unrolled else []
    return any(tests_input(one, 0) for one in tests)
