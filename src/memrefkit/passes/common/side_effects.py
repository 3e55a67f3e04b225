"""What an op does besides giving its results, with the ops inside it."""

from __future__ import annotations

from enum import IntEnum

from memrefkit.ir.builtin.types import BaseTensorType
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces import effects
from memrefkit.ir.interfaces.values import ParallelUpdate


class Effects(IntEnum):
    """Each allows those before it."""

    NONE = 0
    READS = 1
    #: It makes new memory for its results.
    ALLOCATES = 2
    FREES = 3
    ANY = 4


class SideEffects:
    """Remembers its answers, so ask about an op once its regions are final."""

    def __init__(self) -> None:
        self._known: dict[Operation, Effects] = {}

    def of(self, op: Operation) -> Effects:
        if (found := self._known.get(op)) is None:
            found = self._known[op] = self._find(op)
        return found

    def _find(self, op: Operation) -> Effects:
        found = Effects.NONE
        for region in op.regions:
            for block in region.blocks:
                found = max([found, *map(self.of, block)])
        if found is Effects.ANY:
            return found
        own = [_kind(op, effect) for effect in op.effects()]
        is_plain = not (op.is_pure or op.is_terminator or op.regions)
        # Such as a print or a prefetch: it is there for something that no effect names.
        is_unexplained = is_plain and not (own and op.results) and Effects.FREES not in own
        if is_unexplained and not isinstance(op, ParallelUpdate):
            return Effects.ANY
        return max(found, *own) if own else found

    def is_dead(self, op: Operation) -> bool:
        """Whether the program is the same without it."""
        for result in op.results:
            if result.is_used:
                return False
        if op.is_terminator or op.is_symbol_table or self.of(op) >= Effects.FREES:
            return False
        return op.symbol_name is None and not isinstance(op, ParallelUpdate)


def _kind(op: Operation, effect: effects.Effect) -> Effects:
    if not isinstance(effect, effects.MemoryEffect):
        return Effects.NONE if op.is_pure else Effects.ANY
    if isinstance(effect, effects.Read) and not effect.is_atomic:
        is_value = isinstance(effect.value.type, BaseTensorType)
        return Effects.NONE if is_value else Effects.READS
    is_update = isinstance(effect.value.type, BaseTensorType) and isinstance(effect, effects.Write)
    if op.is_pure or is_update:
        return Effects.NONE
    if isinstance(effect, effects.Free):
        return Effects.FREES
    # Filling its own new buffer shows only through that.
    return Effects.ALLOCATES if effect.value.owner is op else Effects.ANY
