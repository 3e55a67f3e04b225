"""The tensor and bufferization dialects, held to mlir-opt."""

from pathlib import Path

import pytest

from support.differential import differences
from support.mutants import assert_mutants_agree

pytestmark = pytest.mark.oracle
_LIT = Path(__file__).parents[2] / "lit"
_DIALECTS = "tensor", "bufferization"


@pytest.mark.parametrize("dialect", _DIALECTS)
@pytest.mark.parametrize("generic", [False, True])
def test_each_op_prints_as_in_mlir(dialect, generic):
    assert not differences([(_LIT / dialect / "ops.mlir").read_text()], generic=generic)


@pytest.mark.parametrize("dialect", _DIALECTS)
def test_mutants_get_the_verdict_of_mlir(dialect):
    assert_mutants_agree(dialect, [_LIT / dialect / "ops.mlir"], count=400)
