"""The vector dialect, held to mlir-opt."""

import re
from pathlib import Path

import pytest

from support.differential import differences
from support.mutants import assert_mutants_agree

pytestmark = pytest.mark.oracle
_OPS = Path(__file__).parents[2] / "lit" / "vector" / "ops.mlir"


@pytest.mark.parametrize("generic", [False, True])
def test_each_op_prints_as_in_mlir(generic):
    assert not differences([_OPS.read_text()], generic=generic)


def _is_of_another_release(text, ours, theirs):
    return re.search(r"multi_reduction <\w+>, %\w+ \[|step : vector<\S*xi\d", text)


def test_mutants_get_the_verdict_of_mlir():
    assert_mutants_agree("vector", [_OPS], count=600, is_known_difference=_is_of_another_release)
