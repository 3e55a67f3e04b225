"""`memref compare` against lowering and running each stage once, on one input."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import MEMREF, Row, in_turn, peak_memory, process
from interpreter import RUNNER, after, compiled_run, linalg_matmul, with_main

SIZE = 24
PASSES = (
    "--convert-linalg-to-affine-loops",
    "--affine-loop-tile=tile-size=5",
    "--affine-scalrep",
    "--lower-affine",
    "--convert-scf-to-cf",
)


def log_of(text: str) -> str:
    return after(text, *PASSES, "--mlir-print-ir-after-all")


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:

        def write(name: str, text: str) -> Path:
            Path(folder, name).write_text(text, encoding="utf-8")
            return Path(folder, name)

        kernel = linalg_matmul(SIZE)
        stages = [after(with_main(kernel, SIZE), *PASSES[:n]) for n in range(len(PASSES) + 1)]
        runs = [compiled_run(write(f"{n}.mlir", text)) for n, text in enumerate(stages)]
        first, tiled = write("first.mlir", kernel), write("tiled.mlir", after(kernel, *PASSES[:2]))
        pair = process(MEMREF, "compare", first, tiled)
        times = in_turn(pair, lambda: (runs[0](), runs[2]()), repeats=3)
        yield Row(f"`memref compare` on a {SIZE}x{SIZE} matmul and its tiling", *times, RUNNER)
        log = process(MEMREF, "compare", first, write("log", log_of(kernel)))
        times = in_turn(log, lambda: [run() for run in runs], repeats=3)
        yield Row(f"the same on a log of {len(PASSES)} passes", *times, RUNNER)

        kernels = [linalg_matmul(6).replace("@matmul", f"@matmul{n}") for n in range(100)]
        large, small = (
            (MEMREF, "compare", write(f"{count}.log", log_of("".join(kernels[:count]))))
            for count in (100, 10)
        )
        times = in_turn(process(*large), process(*small), repeats=1)
        yield Row("a log of 100 functions", *times, "10 functions", 12)
        yield Row("its memory", peak_memory(*large), peak_memory(*small), "10 functions", 12, "MB")
