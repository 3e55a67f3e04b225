"""Whether two trips of a loop store different values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import cast

from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.events import Access, Call, argument_for
from memrefkit.analysis.integers.atoms import Trip
from memrefkit.analysis.integers.conditions import (
    Condition,
    Junction,
    any_of,
    differs,
    inequalities,
)
from memrefkit.analysis.integers.substitution import Substitution
from memrefkit.analysis.integers.terms import Atom, Term
from memrefkit.analysis.log import Scope
from memrefkit.analysis.memory.conflicts import Conflict
from memrefkit.analysis.memory.footprints import (
    Footprint,
    atoms_of,
    indices_in_root,
    lanes_by_dim,
    lanes_of,
    tests_input,
)
from memrefkit.analysis.state import State, width_of
from memrefkit.ir.builtin.types import VectorType
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.interfaces import effects
from memrefkit.ir.interfaces.arithmetic import Arithmetic, ConstantLike
from memrefkit.ir.interfaces.control import Forwarding
from memrefkit.ir.interfaces.structured import LoopIndex, StructuredOp
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.ir.interfaces.threads import Exchange

_MOST_VALUES = 500
#: A value, as it is in one call, and which of its lanes; with none, whichever.
_Use = tuple[Value, Call | None, tuple[tuple[int, Term], ...]]


def values_differ(state: State, loop: Scope, conflict: Conflict) -> Condition:
    """When two writes store what is computed in different ways, or from different numbers."""
    first, second = conflict.first, conflict.second
    write, other = second.entry, first.entry
    ours, theirs = _number(state, write, conflict.trip), _number(state, other, conflict.trip)
    if ours is not None and theirs is not None:
        return differs(conflict.other.term(ours), theirs)
    if write.op is not other.op and not _are_same(write, other):
        return True
    around = {trip for scope in write.scope.chain() for trip in scope.trips} | {*second.lanes.trips}
    terms: dict[Term, None] = {}
    for term in _sources(state, loop, second):
        trips = [one for one in atoms_of([], term) or () if isinstance(one, Trip)]
        if around.issuperset(trips) and not tests_input(term, conflict.trip.depth):
            terms[term] = None
        else:  # it comes from a loop that has ended, or from data that is traced as well
            terms.update(dict.fromkeys(one for one in trips if one in around))
    lanes: dict[Atom, Term] = dict(zip(second.lanes.trips, first.lanes.trips, strict=False))
    in_first = Substitution(lanes.get)
    return any_of(*[differs(in_first.term(one), conflict.other.term(one)) for one in terms])


def _number(state: State, write: Access, trip: Trip) -> Term | None:
    """The integer that is stored, if it follows from the trips around the write."""
    data = write.effect.data
    if data is None or width_of(data.type) <= 1:
        return None
    with state.inside(write.call):
        term = cast("Term | None", state.meaning_at(data, write))
    return None if term is None or tests_input(term, trip.depth) else term


def _are_same(first: Access, second: Access) -> bool:
    if first.effect.data is None or second.effect.data is None:
        return False
    ours, theirs = (
        argument_for(first.effect.data, first.call),
        argument_for(second.effect.data, second.call),
    )
    one, other = ours[0].op, theirs[0].op
    if isinstance(one, ConstantLike) and isinstance(other, ConstantLike):
        return one.constant == other.constant
    return ours == theirs


def _sources(state: State, loop: Scope, stored: Footprint) -> Iterator[Term]:
    """The integers that a stored element is computed from, the places of loaded ones among them."""
    write, depth = stored.entry, loop.trips[0].depth
    accesses = [one for one in state.log.entries[loop.start : write.number] if type(one) is Access]
    reads = [one for one in accesses if not one.is_write]
    loads = {(one.effect.data, one.call): one for one in reads}
    operands = {one.effect.value: one for one in reads if one.op is write.op}
    pending = _stored_by(write)
    if write.buffer.is_tensor:
        if (number := _filling_of(write)) is None:
            yield from loop.trips  # once bufferized, such tiles are computed in place
            return
        pending = [(number, write.call, ())]
    elif own := lanes_by_dim(write, stored.lanes):
        pending = [(value, call, (*own.items(),)) for value, call, _ in pending]
    elif write.effect.data and _has_unlike_lanes(argument_for(write.effect.data, write.call)[0]):
        yield from stored.lanes.trips
    seen: set[_Use] = set()
    while pending and len(seen) < _MOST_VALUES:
        value, call, lane = pending.pop()
        operand = operands.get(value)
        value, call = argument_for(value, call)
        if (value, call, lane) in seen:
            continue
        seen.add((value, call, lane))
        which = [term for _, term in lane]
        with state.inside(call):
            meaning = state.meaning_at(value, write)
            is_outside = state.fresh(value).depth < depth
        if isinstance(meaning, Buffer):
            element = _element(operand, dict(lane), write) if operand else None
            yield from _place(meaning, element)
            # Which lane gets which element depends on where the write begins.
            if element is None and (write.indices is None or write.lanes or write.lengths):
                yield from _place(write.buffer, write.indices)
            pending += _written_to(meaning, accesses, depth)
        elif is_outside or _is_parameter(value) or _is_around(value, loop):
            yield from which if _has_unlike_lanes(value) else ()
        elif (load := loads.get((value, call))) is not None:
            element = _element(load, dict(lane), write)
            place = _place(load.buffer, element or load.indices)
            yield from place if element or not _has_unlike_lanes(value) else (*place, *which)
            pending += _written_to(load.buffer, accesses, depth)
            if any(tests_input(term, depth) for term in place):
                pending += [(one, call, lane) for one in load.op.operands]
        elif isinstance(value.op, LoopIndex):
            yield from which
        elif meaning is not None and not tests_input(meaning, depth):
            yield from inequalities(meaning) if isinstance(meaning, Junction) else [meaning]
        elif isinstance(value.op, Arithmetic):
            pending += [(one, call, lane) for one in value.op.operands]
        elif op := value.owner.parent_op if isinstance(value.owner, Block) else value.owner:
            yield from which if _has_unlike_lanes(value) else ()
            # What threads have exchanged may well be the same in all.
            if op is not write.op and Exchange not in map(type, op.effects()):
                pending += _used_by(op, call)


def _element(read: Access, lane: dict[int, Term], write: Access) -> list[Term] | None:
    """The indices of what a read gives for one lane of a write."""
    lanes = lanes_of(read) if lane else None
    own = lanes and lanes_by_dim(read, lanes)
    masks = [list(getattr(one.effect.elements, "masks", ())) for one in (read, write)]
    if not lanes or not own or masks[0] not in ([], masks[1]):
        return None
    given: dict[Atom, Term] = {n: lane.get(dim, 0) for dim, n in own.items() if isinstance(n, Trip)}
    return Substitution(given.get).terms(lanes.indices)


def _filling_of(tile: Access) -> Value | None:
    """The one number that a tile of a tensor is filled with."""
    source = tile.effect.data
    if source is None or source.op is None:
        return None
    accesses = [one for one in source.op.effects() if isinstance(one, effects.Access)]
    if len(accesses) != 1 or not isinstance(write := accesses[0], effects.Write):
        return None
    return write.data if isinstance(source.op, StructuredOp) or not write.elements else None


def _has_unlike_lanes(value: Value) -> bool:
    """Whether it is a vector that is not plainly made of one number."""
    if not isinstance(value.type, VectorType):
        return False
    if isinstance(op := value.op, ConstantLike):
        return len(set(getattr(op.constant, "values", ()))) > 1
    sources = [one.type for one in op.operands] if op and op.is_pure else []
    return sources != [value.type.element_type]


def _is_parameter(value: Value) -> bool:
    """All the threads of a kernel get the same, though its block lies inside their loops."""
    function = value.owner.parent_op
    return isinstance(function, FunctionLike) and value in function.arguments


def _is_around(value: Value, loop: Scope) -> bool:
    """Whether it is an argument of an outer loop, whose depth a later walk may have changed."""
    around = [*loop.op.ancestors()] if loop.op else []
    return value.op is None and value.owner.parent_op in around


def _used_by(op: Operation, call: Call | None) -> list[_Use]:
    """What its results may be computed from."""
    ends = [block.last for region in op.regions for block in region.blocks if block.last]
    inner = [op, *ends] if isinstance(op, Forwarding) else op.walk()
    return [(operand, call, ()) for one in inner for operand in one.operands]


def _stored_by(write: Access) -> list[_Use]:
    if write.effect.data is not None:
        return [(write.effect.data, write.call, ())]
    return [one for one in _used_by(write.op, write.call) if one[0] is not write.effect.value]


def _written_to(buffer: Buffer, accesses: Sequence[Access], depth: int) -> list[_Use]:
    """What the trip has stored in a buffer of its own."""
    own = [allocation for _, allocation in buffer.places if allocation.depth >= depth]
    writes = [one for one in accesses if own and one.is_write and one.buffer.lies_in(own[0])]
    return [use for one in writes for use in _stored_by(one)]


def _place(buffer: Buffer, indices: Sequence[Term] | None) -> list[Term]:
    if buffer.sizes is None:
        return []
    start = indices_in_root(buffer, indices or [0] * len(buffer.sizes))
    return [*start, buffer.root.byte_position() or 0]
