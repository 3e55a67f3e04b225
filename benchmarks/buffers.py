"""Copying against NumPy and MLIR's `memrefCopy`, and loading files of different sizes."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from harness import Row, in_turn
from memrefkit.runtime import Buffer, copy, load, save

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from support.memref_copy import memref_copy

# What is copied, the shape of its parent, the view, and how many times as fast as memrefCopy.
COPIES = [
    ("contiguous", (4096, 4096), lambda a: a, None),
    ("cropped", (4200, 4200), lambda a: a[50:4146, 50:4146], 4),
    ("every second column", (2048, 4096), lambda a: a[:, ::2], 4),
    ("every second row and column", (4096, 4096), lambda a: a[::2, ::2], 4),
    ("every third column", (2048, 6144), lambda a: a[:, ::3], 4),
    ("transposed", (4096, 4096), lambda a: a.T, 1.5),
    ("transposed", (3000, 3000), lambda a: a.T, 1.5),
    ("planes to pixels", (3, 2048, 2048), lambda a: a.transpose(1, 2, 0), 1.5),
]


def rows() -> Iterator[Row]:
    for name, shape, view, speedup in COPIES:
        source = view(np.ones(shape, np.float32))
        target = np.ones(source.shape, np.float32)
        pair = Buffer.from_numpy(source), Buffer.from_numpy(target)
        work = f"copy {'x'.join(map(str, source.shape))} f32, {name}"
        ours, numpy = in_turn(partial(copy, *pair), partial(np.copyto, target, source), repeats=15)
        yield Row(work, ours, numpy, "numpy.copyto", 1.1)
        ours, mlir = in_turn(partial(copy, *pair), partial(memref_copy, *pair))
        yield Row(work, ours, mlir, "memrefCopy", speedup and 1 / speedup)

    with tempfile.TemporaryDirectory() as folder:
        large, small = Path(folder, "large"), Path(folder, "small")
        for path, count in (large, 2**26), (small, 2**8):
            save(path, {"data": Buffer.from_numpy(np.arange(count, dtype=np.int32))})
        times = in_turn(partial(load, large), partial(load, small), repeats=101)
        yield Row("load 256 MiB", *times, "1 KiB", 1.5)
