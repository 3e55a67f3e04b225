"""`memref check` and `memref-opt` against `mlir-opt-22`, as whole processes."""

import os
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import inputs
from harness import MEMREF, MEMREF_OPT, MLIR_OPT, Row, in_turn, peak_memory, peer_on, process

VERIFY = (MEMREF, "check", "--select", "verify")
CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"
SMALL_FILES = 300


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        yield from compiler_output(write(folder / "tiled.mlir", inputs.tiled_matmuls()))
        yield from small_files(folder / "small")
        yield from other_kinds(folder)
    if CORPUS.is_dir():
        yield against_each_file("the corpus of real files, all rules", CORPUS, None, 1)


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def compiler_output(path: Path) -> Iterator[Row]:
    peer, verify, alone, rules, opt = in_turn(
        peer_on(path),
        process(*VERIFY, path),
        process(*VERIFY, "-j1", path),
        process(MEMREF, "check", path),
        process(MEMREF_OPT, path, "-o", os.devnull),
        repeats=11,
    )
    yield Row("5 MB of tiled compiler output, `--select verify`", verify, peer, target=0.5)
    memory = peak_memory(*VERIFY, path), peak_memory(MLIR_OPT, path, "-o", os.devnull)
    yield Row("its memory, over all processes", *memory, target=1, unit="MB")
    yield Row("the same in one process, `-j1`", alone, peer, target=0.75)
    yield Row("the same with all rules", rules, peer, target=1)
    yield Row("`memref-opt` reading and printing it", opt, peer, target=1.25)


def small_files(folder: Path) -> Iterator[Row]:
    for seed in range(SMALL_FILES):
        write(folder / f"{seed}.mlir", inputs.tiled_matmuls(1, seed))
    yield against_each_file(f"a folder of {SMALL_FILES} small files, all rules", folder, 0.2, 3)
    path = folder / "0.mlir"
    lines = path.read_text(encoding="utf-8").count("\n")
    times = in_turn(process(MEMREF, "check", path), peer_on(path), repeats=31)
    yield Row(f"one file of {lines} lines, all rules", *times, target=2)


def against_each_file(work: str, folder: Path, target: float | None, repeats: int) -> Row:
    def check_one(path: Path) -> None:
        flags = ["--allow-unregistered-dialect", "--split-input-file", "-o", os.devnull]
        subprocess.run([MLIR_OPT, path, *flags], capture_output=True, check=False)

    def peer() -> None:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(check_one, folder.rglob("*.mlir")))

    ours = process(MEMREF, "check", folder, statuses=(0, 1))
    return Row(work, *in_turn(ours, peer, repeats=repeats), f"{MLIR_OPT} on each", target)


def other_kinds(folder: Path) -> Iterator[Row]:
    for work, make, target in (
        ("5 MB of tiled linalg and vector code", inputs.tiled_layers, 0.5),
        ("5 MB, no two statements alike", inputs.no_two_alike, 1.5),
        ("the same in one function", inputs.one_function, 1.5),
        ("the same with affine maps as layouts", inputs.affine_layouts, 1.5),
        ("5 MB in the generic form", inputs.generic_form, 1.5),
        ("a 200 MB constant", inputs.large_constant, 1.5),
    ):
        path = write(folder / "other.mlir", make())
        times = in_turn(process(*VERIFY, path), peer_on(path), repeats=5)
        yield Row(f"{work}, `--select verify`", *times, target=target)
    # The peer cannot read unknown ops in a custom form, so it gets them under their real names.
    opaque = write(folder / "opaque.mlir", inputs.mostly_opaque())
    known = write(folder / "known.mlir", inputs.tiled_matmuls(6_250_000, lowered=False))
    times = in_turn(process(*VERIFY, opaque), peer_on(known), repeats=5)
    yield Row("5 MB, mostly opaque ops, `--select verify`", *times)
