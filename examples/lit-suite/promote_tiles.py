"""Promotion: memref-opt input.mlir --load promote_tiles.py --promote-tiles"""

from typing import NamedTuple

import memrefkit as mk
from memrefkit.dialects.memref import SubViewOp


class Tile(NamedTuple):
    op: mk.StructuredOp
    position: int
    #: The type of a buffer that holds it in every trip.
    room: mk.MemRefType


@mk.register_pass
def promote_tiles(module: mk.ModuleOp, *, max_bytes: int = 4096) -> None:
    """Give linalg ops a packed local copy of each small tile that they read."""
    facts = mk.analyze(module)
    with facts.unchanged():
        tiles = [tile for op in module.walk(mk.StructuredOp) for tile in tiles_of(op, facts)]
    for tile in tiles:
        if tile.room.byte_size is not mk.DYNAMIC and tile.room.byte_size <= max_bytes:
            promote(tile)


def tiles_of(op: mk.StructuredOp, facts: mk.Facts) -> list[Tile]:
    if not can_use_copies(op, facts):
        return []
    read = [effect.value for effect in op.effects() if isinstance(effect, mk.Read)]
    return [
        Tile(op, position, value.op.result_type.with_shape(facts.largest_shape(value)))
        for position, value in enumerate(op.operands)
        if isinstance(value.op, SubViewOp) and value in read
    ]


def can_use_copies(op: mk.StructuredOp, facts: mk.Facts) -> bool:
    """Not if it may read what it writes by another way than that one operand."""
    if op.results or any(list(inner.effects()) for one in op.body for inner in one.walk()):
        return False
    buffers = [value for value in op.operands if isinstance(value.type, mk.MemRefType)]
    return all(
        facts.overlap(buffers[written], other) is False
        for written in range(len(buffers) - len(op.destinations), len(buffers))
        for other in buffers[:written] + buffers[written + 1 :]
    )


def promote(tile: Tile) -> None:
    op, position, room = tile
    original, b = op.operands[position], mk.Rewriter().before(op)
    local = part = b.alloc(room)
    if (sizes := b.sizes(original)) != list(room.shape):
        part = b.subview(local, [0] * room.rank, sizes)
    b.copy(original, part)
    b.set_operand(op, position, part)
    b.after(op)
    if position >= len(op.inputs):
        b.copy(part, original)
    b.dealloc(local)
