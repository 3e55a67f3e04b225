"""The example passes keep the results of real pipelines. MEMREFKIT_SEED gives other sizes."""

import os
import runpy

import numpy as np
import pytest

import memrefkit as mk
from support.oracle import ROOT, SHARED

pytestmark = [pytest.mark.shared, pytest.mark.oracle]

#: The others are vectorized, or their linalg ops work on whole buffers.
WITH_TILES = ("tile", "peel", "forall", "promote", "gpu", "fuse")
#: Of the others, the buffers are returned, have no limit to their size, or belong to threads.
WITH_TEMPORARIES = ("matmul-pack", "matmul-pad", "conv-tile", "attention-tile-ragged")


@pytest.fixture
def examples(monkeypatch):
    monkeypatch.setattr(mk, "register_pass", lambda one: one)  # other tests list all passes
    names = "promote_tiles", "plan_memory"
    return [runpy.run_path(str(ROOT / f"examples/lit-suite/{name}.py"))[name] for name in names]


def after(text, passes):
    module = mk.parse(text)
    mk.PassManager(passes).run(module)
    return module


def count(name, module):
    return len(module.walk(name))


@pytest.mark.parametrize("sizes", ["even", "ragged", "dynamic"])
def test_bufferized_stages(sizes, examples):
    tool = runpy.run_path(str(SHARED / "tools/pipelines.py"))
    chance = np.random.default_rng(int(os.environ.get("MEMREFKIT_SEED", "1")))
    for name, pipeline in tool["PIPELINES"].items():
        if not name.endswith(sizes):
            continue
        kernel = pipeline.kernel(chance)
        schedule, bufferize, deallocate = pipeline.stages()[1:4]
        bufferized = tool["opt"](tool["opt"](kernel.source, schedule), bufferize)
        for text in bufferized, tool["opt"](bufferized, deallocate):
            choices = [], examples[:1], examples[1:], examples
            before, promoted, planned, both = (after(text, passes) for passes in choices)
            if name.split("-")[1] in WITH_TILES:
                assert count("memref.copy", promoted) > count("memref.copy", before), name
            if name.startswith(WITH_TEMPORARIES):
                assert count("memref.view", planned) > count("memref.view", before), name
            outcome = mk.compare(before, promoted, planned, both, inputs=kernel.inputs)
            assert (outcome.agrees, outcome.stages_compared) == (True, 4), (name, str(outcome))
            assert mk.check(both) == [], name
