"""A pass of your own: memref-opt input.mlir --load tile_copies.py --tile-copies"""

import memrefkit as mk
from memrefkit.dialects.memref import CopyOp

ROWS = 4


@mk.pattern(CopyOp)
def split_into_tiles(op: CopyOp, rewriter: mk.Rewriter) -> None:
    types = [type for type in (op.source.type, op.target.type) if isinstance(type, mk.MemRefType)]
    if len(types) < 2 or not all(type.rank and type.is_strided for type in types):
        return
    rows = types[0].shape[0]
    if rows is mk.DYNAMIC or rows <= ROWS or rows % ROWS:
        return
    _, *others = rewriter.sizes(op.source)
    with rewriter.loop(0, rows, ROWS) as row:
        offsets, sizes = [row] + [0] * len(others), [ROWS, *others]
        source, target = (rewriter.subview(buffer, offsets, sizes) for buffer in op.operands)
        rewriter.copy(source, target)
    rewriter.erase(op)


@mk.register_pass
def tile_copies(module: mk.ModuleOp) -> None:
    """Copy large buffers a few rows at a time."""
    mk.apply_patterns(module, [split_into_tiles])
