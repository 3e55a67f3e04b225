"""Reads that only move elements, and the ops that then use those elements."""

from __future__ import annotations

from memrefkit.analysis.buffers import Allocation, Buffer
from memrefkit.analysis.events import Access, Entry, Escape
from memrefkit.analysis.integers.atoms import Trip
from memrefkit.analysis.integers.conditions import Condition, all_of, equal
from memrefkit.analysis.log import Log, Scope
from memrefkit.analysis.memory.digits import tells_apart
from memrefkit.analysis.memory.footprints import Footprint, lanes_by_dim, tests_input
from memrefkit.ir.core import Value
from memrefkit.ir.interfaces import effects
from memrefkit.ir.interfaces.structured import StructuredOp


def copies_of(log: Log, read: Access) -> list[Access] | None:
    """The writes that get a read's elements. None if it does more than move them."""
    if read.effect.data is not None:
        return _stores_of(log, read, read.effect.data)
    for number in range(read.number + 1, len(log.entries)):
        if (later := log.entries[number]).op is not read.op:
            break
        if isinstance(later, Access) and later.is_write:
            return [later] if later.effect.data is read.effect.value else None
    return None


def _stores_of(log: Log, read: Access, data: Value) -> list[Access] | None:
    """A load is half a copy if what it gives is just stored in other memory of the function's."""
    users, stores = set(data.users), []
    if not users or not all(any(_stores(one, data) for one in op.effects()) for op in users):
        return None
    for number in range(read.number + 1, len(log.entries)):
        entry = log.entries[number]
        if entry.op in users and isinstance(entry, Access) and entry.is_write:
            targets = [one for _, one in entry.buffer.places]
            if not all(_is_scratch(log, one) and not read.buffer.lies_in(one) for one in targets):
                return None
            stores.append(entry)
            users.remove(entry.op)
            if not users:
                break
    return stores


def _is_scratch(log: Log, allocation: Allocation) -> bool:
    return allocation.is_local and not log.on(allocation, Escape)


def _stores(effect: effects.Effect, data: Value) -> bool:
    return isinstance(effect, effects.Write) and effect.data is data


def is_same_lane(read: Footprint, write: Footprint) -> Condition:
    """That the element of a copy's source goes to that of its target, as far as that is known."""
    ours, theirs = lanes_by_dim(read.entry, read.lanes), lanes_by_dim(write.entry, write.lanes)
    is_rearranged = read.entry.effect.elements is None and write.entry.effect.elements is not None
    if _may_overwrite_itself(write.entry):
        return False
    if ours is None or theirs is None or is_rearranged:  # but the first element stays the first
        return all_of(*[equal(lane, 0) for lane in (*read.lanes.trips, *write.lanes.trips)])
    return all_of(*[equal(lane, theirs.get(dim, 0)) for dim, lane in ours.items()])


def _may_overwrite_itself(write: Access) -> bool:
    op, block = write.op, write.effect.elements
    if isinstance(op, StructuredOp):
        return not all(one.is_permutation for one in op.indexing_maps[len(op.inputs) :])
    return isinstance(block, effects.Elements) and block.offsets is not None


def scopes_before(copy: Footprint, later: Entry) -> list[Scope] | None:
    """Those of a copy that end before a later op.

    None unless every input takes the copy there, and no trip of it undoes another.
    """
    scopes = [one for one in copy.entry.scope.chain() if not one.holds(later)]
    steps = copy.steps[scopes[-1].steps :] if scopes else []
    loops = [one for one in scopes if one.trips]
    is_sure = (
        all(one.ran is not False and one.order != "unknown" for one in scopes)
        and not any(tests_input(one, 0) for one in steps if not isinstance(one, Trip))
        and all(n.high == 0 or tells_apart(n, loops[-1], [copy]) for s in loops for n in s.trips)
    )
    return (
        scopes if is_sure and (not later.buffer.is_tensor or _holds(later.buffer, copy)) else None
    )


def _holds(tensor: Buffer | None, copy: Footprint) -> bool:
    while tensor is not None and tensor.value.op is not copy.entry.op:
        tensor = tensor.source
    return tensor is not None
