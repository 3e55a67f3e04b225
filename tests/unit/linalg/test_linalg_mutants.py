import re

import pytest

from support.mutants import assert_mutants_agree
from support.oracle import ROOT


def is_of_another_release(text, ours, theirs):
    return bool(re.search(r"linalg\.(un)?pack .*: memref.* -> memref", text))


@pytest.mark.oracle
def test_mutants_get_the_verdicts_of_mlir():
    samples = [ROOT / "tests" / "lit" / "linalg" / "ops.mlir"]
    assert_mutants_agree("linalg", samples, is_known_difference=is_of_another_release)
