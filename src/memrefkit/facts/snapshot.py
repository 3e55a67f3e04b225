"""Noticing that IR has changed, by whatever means."""

from __future__ import annotations

from collections.abc import Sequence
from operator import attrgetter

from memrefkit.ir.core import Operation

_OF_OPS = "operands", "attributes", "next", "parent", "results", "regions", "successors"


class Snapshot:
    """All that some ops, and those inside them, are made of.

    Fields can be assigned to, so no count of edits would do. The comparison runs in C.
    """

    def __init__(self, roots: Sequence[Operation]) -> None:
        ops = [op for root in roots for op in root.walk()]
        regions = [region for op in ops for region in op.regions]
        blocks = [block for region in regions for block in region.blocks]
        values = {value: None for op in ops for value in (*op.results, *op.operands)}
        values |= {value: None for block in blocks for value in block.arguments}
        fields: list[tuple[Sequence[object], str]] = [(ops, name) for name in _OF_OPS]
        fields += (regions, "blocks"), (blocks, "first"), (blocks, "arguments"), ([*values], "type")
        self._fields = [(attrgetter(name), owners) for owners, name in fields]
        self._taken = [
            [[*one] if isinstance(one, list) else one for one in map(get, owners)]
            for get, owners in self._fields
        ]

    @property
    def is_current(self) -> bool:
        return [list(map(get, owners)) for get, owners in self._fields] == self._taken
