"""What a small buffer holds, such as the shape of a reshape, or a mask."""

from __future__ import annotations

from memrefkit.analysis.events import Access
from memrefkit.analysis.integers.terms import Term
from memrefkit.analysis.ops.quantities import terms_of
from memrefkit.analysis.state import State, width_of
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.element import Attribute
from memrefkit.ir.interfaces.arithmetic import ConstantLike
from memrefkit.ir.interfaces.effects import Elements, Free, MemoryEffect, Read, Write
from memrefkit.ir.interfaces.symbols import GlobalLike
from memrefkit.ir.interfaces.transforms import Regroup
from memrefkit.ir.interfaces.values import ViewLike

_MOST_ELEMENTS = 64
_MOST_USERS = 64


def known_elements(state: State, value: Value) -> list[Term] | None:
    """The elements of a 1-D buffer, if all of them are known."""
    if isinstance(value.op, ConstantLike):
        return _numbers(value.op.constant, getattr(value.type, "shape", (0,))[0])
    if not isinstance(value.type, MemRefType):
        return None
    buffer = state.buffer(value)
    length = buffer.sizes[0] if buffer.sizes else None
    if len(buffer.places) != 1 or buffer.source is not None or not isinstance(length, int):
        return None
    allocation = buffer.places[0].allocation
    if allocation.kind == "constant" and isinstance(allocation.op, GlobalLike):
        return _numbers(allocation.op.contents, length) if buffer.shift == 0 else None
    if (
        allocation.op is not value.op
        or not allocation.is_local
        or not _is_filled_in_its_block(value)
    ):
        return None
    known: dict[Term, Term] = {}
    for entry in state.log.on(allocation, Access):
        if entry.is_write:
            data, index = entry.effect.data, entry.indices[0] if entry.indices else None
            if isinstance(index, int) and data is not None and width_of(data.type):
                known[index] = state.integer(data)
            else:
                known.clear()
    is_complete = len(known) == length and all(index in known for index in range(length))
    return [known[index] for index in range(length)] if is_complete else None


def stored_vector(state: State, loaded: Value) -> tuple[Value, list[Term]] | None:
    """The vector that a loaded one is a row of, and the row's indices.

    Lowerings store a vector into memory of its own, to load its rows at any position.
    """
    read = next(iter(loaded.op.effects()), None) if loaded.op else None
    if not (isinstance(read, Read) and read.data is loaded and isinstance(read.elements, Elements)):
        return None
    if read.elements.extents or not isinstance(read.value.type, MemRefType):
        return None
    allocation, *others = [place.allocation for place in state.buffer(read.value).places]
    if others or allocation.op is None or not allocation.is_local:
        return None
    memory = allocation.op.results[0]
    writes = [entry for entry in state.log.on(allocation, Access) if entry.is_write]
    if not writes or getattr(memory.type, "shape", None) != () or _changing_uses(memory) != 1:
        return None
    write, start = writes[-1], terms_of(state, read.elements.indices)
    vector = write.effect.data
    if vector is None or vector.type != getattr(memory.type, "element_type", None):
        return None
    # After a loop, the vector would mean what it is in any trip, and not in the last.
    is_current = all(scope.is_open or scope.order == "once" for scope in write.scope.chain())
    is_sure = write.effect.value is memory and state.log.has_happened(write, allocation) is True
    return (vector, start) if is_current and is_sure else None


def _changing_uses(memory: Value) -> int:
    """How many ops may do more than read it, through it or through its regroupings."""
    count = 0
    for user in memory.users:
        if isinstance(user, ViewLike) and isinstance(user.transform(), Regroup):
            count += _changing_uses(user.results[0])
        else:
            count += not _has_only(user, memory, (Read, Free))
    return count


def _has_only(user: Operation, value: Value, allowed: tuple[type, ...]) -> bool:
    own = [one for one in user.effects() if isinstance(one, MemoryEffect) and one.value is value]
    return len(own) == user.operands.count(value) and all(isinstance(one, allowed) for one in own)


def _numbers(elements: Attribute | None, length: int) -> list[Term] | None:
    values = list(getattr(elements, "values", ())) if length <= _MOST_ELEMENTS else []
    is_known = values and len(values) in (1, length) and all(type(one) is int for one in values)
    return values * (length // len(values)) if is_known else None


def _is_filled_in_its_block(value: Value) -> bool:
    """Whether only writes in the block that allocates it can change it, also in later trips."""
    users, block = value.users, value.owner.parent
    return len(users) <= _MOST_USERS and all(
        _has_only(user, value, (Read, Free, Write) if user.parent is block else (Read, Free))
        for user in users
    )
