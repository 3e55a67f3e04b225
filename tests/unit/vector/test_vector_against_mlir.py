"""The vector dialect, held to mlir-opt."""

from pathlib import Path

import pytest

from support.differential import differences
from support.mutants import assert_mutants_agree

pytestmark = pytest.mark.oracle
_OPS = Path(__file__).parents[2] / "lit" / "vector" / "ops.mlir"


@pytest.mark.parametrize("generic", [False, True])
def test_each_op_prints_as_in_mlir(generic):
    assert not differences([_OPS.read_text()], generic=generic)


def test_mutants_get_the_verdict_of_mlir():
    assert_mutants_agree("vector", [_OPS], count=600)
