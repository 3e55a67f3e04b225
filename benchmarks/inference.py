"""The result type of a subview, against xDSL. Neither side remembers its answers."""

from collections.abc import Iterator

from xdsl.dialects import builtin, memref

import memrefkit as mk
from harness import Row, in_turn

SLICES = [([n % 8, n % 5, 0], [1, 2 + n % 9, 4], [1, 1, 1]) for n in range(5000)]


def rows() -> Iterator[Row]:
    ours = mk.parse_type("memref<8x16x4xf32>")
    theirs = builtin.MemRefType(builtin.f32, [8, 16, 4])
    infer = memref.SubviewOp.infer_result_type
    for kind, drop in ("subview", []), ("rank-reduced subview", [0]):

        def run_ours(drop: list[int] = drop) -> None:
            for lists in SLICES:
                ours.subview(*lists, drop=drop)

        def run_theirs(reduce_rank: bool = bool(drop)) -> None:
            for lists in SLICES:
                infer(theirs, *lists, reduce_rank=reduce_rank)

        times = in_turn(run_ours, run_theirs)
        yield Row(f"infer {len(SLICES)} {kind} types", *times, "xDSL", 1 / 5)
