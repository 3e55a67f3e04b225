"""What a user's passes need of `mypy --strict`."""

import subprocess
import sys
from pathlib import Path

import pytest

_ROOT = Path(__file__).parents[3]
_PASS = """
from typing import assert_type

import memrefkit as mk
from memrefkit.dialects.arith import AddIOp
from memrefkit.dialects.memref import AllocOp, LoadOp


@mk.register_pass
def count(module: mk.ModuleOp, *, limit: int = 4) -> None:
    for load in module.walk(LoadOp):
        size = load.memref.type.shape[0]
        if size is mk.DYNAMIC:
            continue
        assert_type(size, int)
    for alloc in module.walk(AllocOp):
        assert_type(alloc.result.type, mk.MemRefType)
    for add in module.walk(AddIOp):
        value = add.lhs
        value = mk.Builder().before(add).min(value, limit)
    for op in module.walk(mk.Arithmetic):
        assert_type(op.loc, mk.Loc)


count(mk.parse(""), limit=2)
"""


def test_a_pass_and_the_examples_need_no_assert(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "mine.py").write_text(_PASS)
    examples = [one for one in (_ROOT / "examples").rglob("*.py") if one.name != "lit.cfg.py"]
    command = [sys.executable, "-m", "mypy", "--strict", tmp_path / "mine.py", *examples]
    result = subprocess.run(command, cwd=_ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
