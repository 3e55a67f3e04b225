"""Noticing that IR has changed, by whatever means."""

from __future__ import annotations

from collections.abc import Sequence
from operator import attrgetter

from memrefkit.ir.core import Operation

_OF_OP = attrgetter("operands", "attributes", "next", "parent", "results", "regions", "successors")
_TYPE = attrgetter("type")


class Snapshot:
    """All that some ops, and those inside them, are made of.

    Fields can be assigned to, so no count of edits would do. The comparison runs in C.
    """

    def __init__(self, roots: Sequence[Operation]) -> None:
        self._ops = [op for root in roots for op in root.walk()]
        self._regions = [region for op in self._ops for region in op.regions]
        self._blocks = [block for region in self._regions for block in region.blocks]
        self._values = [value for op in self._ops for value in (*op.results, *op.operands)]
        self._values += [value for block in self._blocks for value in block.arguments]
        self._values = list(dict.fromkeys(self._values))
        self._taken = self._fields()

    def _fields(self) -> tuple[object, ...]:
        return (
            list(map(_OF_OP, self._ops)),
            list(map(_TYPE, self._values)),
            [(block.first, *block.arguments) for block in self._blocks],
            [(*region.blocks,) for region in self._regions],
        )

    @property
    def is_current(self) -> bool:
        return self._fields() == self._taken
