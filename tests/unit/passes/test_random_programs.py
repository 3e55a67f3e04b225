"""Set MEMREFKIT_PROGRAMS to try more programs."""

import os
import random

import pytest

import memrefkit as mk
from support.programs import random_program
from support.runner import run, run_all

COUNT = int(os.environ.get("MEMREFKIT_PROGRAMS", 30))
# Seed 57 collapses a `?` size that is a constant 1.
SEEDS = [*range(COUNT), 57]
PIPELINES = [
    "canonicalize-layouts",
    "canonicalize-views",
    "fold-memref-alias-ops",
    "expand-strided-metadata",
    "canonicalize-views expand-strided-metadata canonicalize-layouts canonicalize-views",
]


def after(pipeline, text):
    module = mk.parse(text)
    mk.PassManager(pipeline.split()).run(module)
    return str(module)


@pytest.fixture(scope="module")
def programs():
    texts = [random_program(seed, affine=seed % 2 == 1) for seed in SEEDS]
    return texts, run_all(texts)


@pytest.mark.oracle
@pytest.mark.parametrize("pipeline", PIPELINES)
def test_output_is_kept_and_a_second_run_changes_nothing(pipeline, programs):
    texts, outputs = programs
    changed = [after(pipeline, text) for text in texts]
    assert sum(new != after("", old) for new, old in zip(changed, texts, strict=True)) > COUNT / 4
    for seed, text, got, wanted in zip(SEEDS, changed, run_all(changed), outputs, strict=True):
        assert got == wanted, f"seed {seed}"
        assert after(pipeline.split()[-1], text) == after("", text), f"seed {seed}"


@pytest.mark.parametrize("pipeline", PIPELINES[1:4])
def test_vector_accesses_keep_their_lanes(pipeline):
    # In seeds 16 and 51 a vector crosses a row of what was collapsed.
    for seed in *range(COUNT // 2), 16, 51:
        text = random_program(seed, affine=seed % 2 == 1, vectors=True)
        outcome = mk.compare(text, after(pipeline, text), entry="main")
        assert outcome.agrees, f"seed {seed}: {outcome.findings}"


@pytest.mark.oracle
def test_no_view_is_left_to_expand_or_to_access(programs):
    views = {
        f"memref.{name}" for name in ("subview", "collapse_shape", "expand_shape", "transpose")
    }
    for text in programs[0]:
        assert views.isdisjoint(op.name for op in mk.parse(after(PIPELINES[3], text)).walk())
        accesses = [
            op for op in mk.parse(after(PIPELINES[2], text)).walk() if hasattr(op, "indices")
        ]
        assert views.isdisjoint(op.memref.op.name for op in accesses)


@pytest.mark.oracle
def test_packed_constants_read_the_same():
    rng = random.Random(0)
    definitions, reads = [], []
    for number in range(60):
        element = rng.choice(
            ["i1", "i4", "i8", "i16", "i24", "i32", "i48", "f16", "bf16", "f32", "f64", "index"]
        )
        size = rng.randint(1, 5)
        if "f" in element:
            values, width = [rng.choice([0.0, -0.0, 1.5]) for _ in range(size)], element[-2:]
            steps = [f"arith.bitcast %x : {element} to i{width}"]
        else:
            values, width = [rng.choice([0, 1, -1]) for _ in range(size)], element[1:]
            steps = ["arith.index_cast %x : index to i64"] * (element == "index")
        if width not in ("64", "ndex"):
            steps.append(f"arith.extsi %{'y0' if steps else 'x'} : i{width} to i64")
        type, alignment = f"memref<{size}x{element}>", rng.choice([1, 8, 32])
        definitions.append(
            f'memref.global "private" constant @g{number} : {type} = dense<{values}>'
            f" {{alignment = {alignment}}}"
        )
        reads += [
            f"affine.for %i = 0 to {size} {{",
            f"%m = memref.get_global @g{number} : {type}",
            f"%x = memref.load %m[%i] : {type}",
            *[f"%y{position} = {step}" for position, step in enumerate(steps)],
            f"func.call @printI64(%y{len(steps) - 1}) : (i64) -> ()",
            "func.call @printNewline() : () -> ()\n}",
        ]
    printers = ["func.func private @printI64(i64)", "func.func private @printNewline()"]
    text = "\n".join([*definitions, *printers, "func.func @main() {", *reads, "return", "}"])
    packed = after("pack-constants", text)
    assert packed.count("memref.global") == 1
    assert run(packed) == run(text)
