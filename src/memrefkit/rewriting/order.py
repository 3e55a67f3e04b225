"""Visiting ops so that definitions come before their uses."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.ir.core import Block, Operation, Region
from memrefkit.ir.verification.dominance import reverse_postorder


def in_definition_order(root: Operation) -> list[Operation]:
    """The ops inside `root`, each after the ops that dominate it.

    In a graph region or an unreachable block, a view may be a view of itself. So an op that uses
    a pure op which comes later is left out, and following operands from the rest always ends.
    """
    ops: list[Operation] = []
    pending = _first_ops(root)
    while pending:
        op = pending.pop()
        ops.append(op)
        if op.next is not None:
            pending.append(op.next)
        if op.regions:
            pending += _first_ops(op)
    waiting = {result for op in ops if op.is_pure for result in op.results}
    ordered = []
    for op in ops:
        if waiting.isdisjoint(op.operands):
            waiting.difference_update(op.results)
            ordered.append(op)
    return ordered


def _first_ops(op: Operation) -> list[Operation]:
    """The first op of each block, from the last block to the first."""
    blocks = [block for region in op.regions for block in _ordered_blocks(region)]
    return [block.first for block in reversed(blocks) if block.first]


def _ordered_blocks(region: Region) -> Sequence[Block]:
    if len(region.blocks) < 2:
        return region.blocks
    blocks = dict.fromkeys([*reverse_postorder(region.blocks[0]), *region.blocks])
    return [block for block in blocks if block.parent is region]
