"""The gpu, index and ub dialects, held to mlir-opt."""

from pathlib import Path

import pytest

from support.mutants import assert_mutants_agree

pytestmark = pytest.mark.oracle
_OPS = Path(__file__).parents[2] / "lit" / "gpu" / "ops.mlir"


def _is_of_an_older_release(text, ours, theirs):
    return "gpu.all_reduce" in text and "Integer or Float, but got 'index'" in theirs


@pytest.mark.parametrize(("dialect", "count"), [("gpu", 500), ("index", 100)])
def test_mutants_get_the_verdict_of_mlir(dialect, count):
    assert_mutants_agree(dialect, [_OPS], count, _is_of_an_older_release)
