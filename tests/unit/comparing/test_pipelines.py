"""Real pipelines, from tensors down to loops, vectors and kernels."""

import importlib.util
import os

import numpy as np
import pytest

import memrefkit as mk
from memrefkit.runtime import run
from support.oracle import SHARED

pytestmark = [pytest.mark.shared, pytest.mark.oracle]

SOME = [
    "matmul-peel-dynamic",
    "matmul-masked-ragged",
    "matmul-promote-dynamic",
    "matmul-gpu-ragged",
    "conv-fuse-ragged",
    "attention-tile-dynamic",
]


@pytest.mark.parametrize("name", SOME)
def test_a_miscompile_is_blamed_on_its_pass(name, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pipeline") / name  # whose name is part of the seed
    spec = importlib.util.spec_from_file_location("pipelines", SHARED / "tools/pipelines.py")
    spec.loader.exec_module(pipelines := importlib.util.module_from_spec(spec))
    pipelines.write(folder, pipelines.PIPELINES[name], int(os.environ.get("MEMREFKIT_SEED", 1)))
    for stage in folder.glob("*.mlir"):
        result = run(stage, *map(np.load, sorted(folder.glob("in*.npy"))), entry="kernel")
        np.testing.assert_allclose(result, np.load(folder / "expected.npy"), 1e-4, 1e-4)
    good = mk.compare(folder / "good.log")
    assert (good.agrees, good.stages_compared) == (True, 6), str(good)
    (finding,) = mk.compare(folder / "bad.log").findings
    assert finding.after_pass.split()[1] == (folder / "bad.txt").read_text().strip()


def test_reported_miscompiles_differ():
    befores = sorted((SHARED / "miscompiles").glob("*.before.mlir"))
    assert befores
    for before in befores:
        assert mk.compare(before, before.with_name(before.name.replace("before", "after"))).findings
        # Another text, so that it is run.
        assert mk.compare(
            before, before.read_text().replace("return", "arith.constant true return")
        )
