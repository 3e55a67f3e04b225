"""What a small buffer of integers holds, such as the shape of a reshape."""

from __future__ import annotations

from memrefkit.analysis.events import Access
from memrefkit.analysis.state import State, width_of
from memrefkit.analysis.terms import Term
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Value
from memrefkit.ir.element import Attribute
from memrefkit.ir.interfaces.arithmetic import ConstantLike
from memrefkit.ir.interfaces.effects import Free, MemoryEffect, Read, Write
from memrefkit.ir.interfaces.symbols import GlobalLike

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
        or allocation.kind not in ("heap", "stack")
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


def _numbers(elements: Attribute | None, length: int) -> list[Term] | None:
    values = list(getattr(elements, "values", ())) if length <= _MOST_ELEMENTS else []
    is_known = values and len(values) in (1, length) and all(type(one) is int for one in values)
    return values * (length // len(values)) if is_known else None


def _is_filled_in_its_block(value: Value) -> bool:
    """Whether only writes in the block that allocates it can change it, also in later trips."""
    users, block = value.users, value.owner.parent
    if len(users) > _MOST_USERS:
        return False
    for user in users:
        own = [
            one for one in user.effects() if isinstance(one, MemoryEffect) and one.value is value
        ]
        allowed = (Read, Free, Write) if user.parent is block else (Read, Free)
        if len(own) != user.operands.count(value) or not all(
            isinstance(one, allowed) for one in own
        ):
            return False
    return True
