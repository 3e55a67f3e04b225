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
from memrefkit.analysis.integers.terms import Term
from memrefkit.analysis.log import Scope
from memrefkit.analysis.memory.conflicts import Conflict
from memrefkit.analysis.memory.footprints import atoms_of, indices_in_root, tests_input
from memrefkit.analysis.state import State, width_of
from memrefkit.ir.builtin.types import VectorType
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.interfaces.arithmetic import ConstantLike
from memrefkit.ir.interfaces.control import Forwarding
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.ir.interfaces.threads import Exchange

_MOST_VALUES = 500
#: A value, as it is in one call.
_Use = tuple[Value, Call | None]


def values_differ(state: State, loop: Scope, conflict: Conflict) -> Condition:
    """When two writes store what is computed in different ways, or from different numbers."""
    write, other = conflict.second.entry, conflict.first.entry
    ours, theirs = _number(state, write, conflict.trip), _number(state, other, conflict.trip)
    if ours is not None and theirs is not None:
        return differs(conflict.other.term(ours), theirs)
    if write.op is not other.op and not _are_same(write, other):
        return True
    around = {trip for scope in write.scope.chain() for trip in scope.trips}
    terms: dict[Term, None] = {}
    for term in _sources(state, loop, write):
        trips = [one for one in atoms_of([], term) or () if isinstance(one, Trip)]
        if around.issuperset(trips) and not tests_input(term, conflict.trip.depth):
            terms[term] = None
        else:  # it comes from a loop that has ended, or from data that is traced as well
            terms.update(dict.fromkeys(one for one in trips if one in around))
    pairs = [(term, term) for term in terms]
    if write.effect.data and _has_unlike_lanes(argument_for(write.effect.data, write.call)[0]):
        pairs += zip(conflict.first.lanes.trips, conflict.second.lanes.trips, strict=False)
    return any_of(*[differs(first, conflict.other.term(second)) for first, second in pairs])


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


def _sources(state: State, loop: Scope, write: Access) -> Iterator[Term]:
    """The integers that a stored value is computed from, the places of loaded ones among them."""
    accesses = [one for one in state.log.entries[loop.start : write.number] if type(one) is Access]
    loads = {(one.effect.data, one.call): one for one in accesses if not one.is_write}
    depth, pending = loop.trips[0].depth, _stored_by(write)
    seen: set[_Use] = set()
    while pending and len(seen) < _MOST_VALUES:
        if (use := argument_for(*pending.pop())) in seen:
            continue
        seen.add(use)
        value, call = use
        with state.inside(call):
            meaning = state.meaning_at(value, write)
            is_outside = state.fresh(value).depth < depth
        if isinstance(meaning, Buffer):
            yield from _place(meaning, None)
            # Which lane gets which element depends on where the write begins.
            if write.indices is None or write.lanes or write.lengths:
                yield from _place(write.buffer, write.indices)
            pending += _written_to(meaning, accesses, depth)
        elif is_outside or _is_parameter(value) or _is_around(value, loop):
            continue
        elif (load := loads.get(use)) is not None:
            place = _place(load.buffer, load.indices)
            yield from place
            pending += _written_to(load.buffer, accesses, depth)
            if any(tests_input(term, depth) for term in place):
                pending += [(one, call) for one in load.op.operands]
        elif meaning is not None and not tests_input(meaning, depth):
            yield from inequalities(meaning) if isinstance(meaning, Junction) else [meaning]
        elif op := value.owner.parent_op if isinstance(value.owner, Block) else value.owner:
            # What threads have exchanged may well be the same in all.
            pending += [] if Exchange in map(type, op.effects()) else _used_by(op, call)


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
    return [(operand, call) for one in inner for operand in one.operands]


def _stored_by(write: Access) -> list[_Use]:
    if write.effect.data is not None:
        return [(write.effect.data, write.call)]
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
