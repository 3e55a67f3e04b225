"""Following an op that frees buffers by their flags of ownership, and spares some."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.analysis.buffers import Allocation, Buffer, Place
from memrefkit.analysis.events import Release
from memrefkit.analysis.integers.conditions import (
    Condition,
    all_of,
    any_of,
    hidden_condition,
    negation,
)
from memrefkit.analysis.state import State
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.effects import FreeOwned


def free_owned(state: State, op: Operation, effect: FreeOwned) -> None:
    buffers = list(map(state.buffer, effect.values))
    flags = list(map(state.condition, effect.conditions))
    retained = list(map(state.buffer, effect.retained))
    # Memory that comes up twice is freed once, by the first value that owns it.
    freed: dict[Allocation, Condition] = {}
    for buffer, is_owned in zip(buffers, flags, strict=True):
        places = []
        for lies_there, allocation in buffer.places:
            is_spared = any_of(*[_may_lie_in(one.places, allocation) for one in retained])
            earlier = freed.get(allocation, False)
            when = all_of(is_owned, lies_there, negation(is_spared), negation(earlier))
            if when is not False:
                places.append(Place(when, allocation))
                freed[allocation] = any_of(earlier, when)
        if places:
            released = Buffer(buffer.value, places, buffer.sizes)
            released.source = buffer.source
            state.record(Release(op, released))
    for ownership, kept in zip(effect.ownerships, retained, strict=True):
        owners = zip(buffers, flags, strict=True)
        state.meanings[ownership] = any_of(
            *[all_of(flag, _share(one, kept)) for one, flag in owners]
        )


def _share(first: Buffer, second: Buffer) -> Condition:
    return any_of(*[all_of(when, _may_lie_in(second.places, one)) for when, one in first.places])


def _may_lie_in(places: Sequence[Place], allocation: Allocation) -> Condition:
    """With an unknown for each pair of allocations that may be one."""
    return any_of(
        *[
            when if other is allocation else all_of(when, hidden_condition())
            for when, other in places
            if other is allocation or _may_be_one(other, allocation)
        ]
    )


def _may_be_one(first: Allocation, second: Allocation) -> bool:
    kinds = {first.kind, second.kind}
    return "unknown" in kinds or ("argument" in kinds and not (first.is_local or second.is_local))
