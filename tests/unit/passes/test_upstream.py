"""The passes that have the names of upstream's, on upstream's own tests."""

import re

import pytest
from filecheck.error import CheckError
from filecheck.matcher import Matcher
from filecheck.options import Options

import memrefkit as mk
from support.oracle import SHARED, mlir_opt

pytestmark = [pytest.mark.shared, pytest.mark.oracle]

NAMES = "fold-memref-alias-ops", "expand-strided-metadata"


def after(name, text):
    module = mk.parse(text)
    mk.PassManager([name]).run(module)
    return str(module)


@pytest.mark.parametrize("name", NAMES)
def test_each_case_that_release_22_passes(name, tmp_path):
    def passes(case, output):
        (checks := tmp_path / "case").write_text(case)
        (checked := tmp_path / "output").write_text(output)
        try:
            return Matcher.from_opts(Options(str(checks), str(checked))).run() == 0
        except CheckError:  # a case that uses another's variable
            return False

    text = (SHARED / f"corpus/llvm/Dialect/MemRef/{name}.mlir").read_text()
    flags = re.match(r"// RUN: mlir-opt (.*?) %s", text)[1].split()
    # One run for each, since release 22 crashes on some.
    cases = [one for one in text.split("// -----") if passes(one, mlir_opt(one, *flags).stdout)]
    assert len(cases) > 30
    failed = [one for one in cases if not passes(one, after(name, one))]
    assert [re.search(r"func @(\w+)", one)[1] for one in failed] == []
