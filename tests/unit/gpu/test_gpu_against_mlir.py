"""The gpu, index and ub dialects, held to mlir-opt."""

from pathlib import Path

import pytest

from support.differential import differences
from support.mutants import assert_mutants_agree

pytestmark = pytest.mark.oracle
_OPS = Path(__file__).parents[2] / "lit" / "gpu" / "ops.mlir"


def _is_of_an_older_release(text, ours, theirs):
    return "gpu.all_reduce" in text and "Integer or Float, but got 'index'" in theirs


@pytest.mark.parametrize(("dialect", "count"), [("gpu", 500), ("index", 100)])
def test_mutants_get_the_verdict_of_mlir(dialect, count):
    assert_mutants_agree(dialect, [_OPS], count, _is_of_an_older_release)


@pytest.mark.oracle
def test_a_warp_checks_what_it_yields_before_the_ops_inside():
    text = """
    func.func @f(%lane: index, %row: vector<3xf32>) {
      %part = gpu.warp_execute_on_lane_0(%lane)[32] -> (vector<2xf32>) {
        %whole = vector.broadcast %row : vector<3xf32> to vector<32xf32>
        gpu.yield %whole : vector<32xf32>
      }
      return
    }"""
    assert differences([text]) == []
