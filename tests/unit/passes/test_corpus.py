"""Set MEMREFKIT_WHOLE_CORPUS to read every file, and not each third."""

import os
import re

import pytest

import memrefkit as mk
from memrefkit.pass_manager.catalog import pass_names
from support.oracle import SHARED

pytestmark = pytest.mark.shared

VIEWS = re.compile(r"memref\.(subview|\w+_shape|transpose|\w*cast|global|view)")


def valid_modules():
    for path in sorted(SHARED.rglob("*.mlir"))[
        :: 1 if os.environ.get("MEMREFKIT_WHOLE_CORPUS") else 3
    ]:
        text = path.read_text(errors="replace")
        for number, chunk in enumerate(text.split("// -----")):
            if len(chunk) < 100_000 and VIEWS.search(chunk):
                try:
                    module = mk.parse(chunk)
                except mk.ParseError:
                    continue
                if not module.verify():
                    yield f"{path}, part {number}", module


def test_no_pass_breaks_a_module_or_touches_an_opaque_op():
    changed = 0
    for place, module in valid_modules():
        printed = str(module)
        opaque = [(op, [value.type for value in op.operands]) for op in module.walk(mk.OpaqueOp)]
        for name in pass_names():
            mk.PassManager([name]).run(module, verify_input=False)
            if printed != (printed := str(module)):
                changed += 1
                assert mk.parse(printed).verify() == [], f"{name} on {place}"
        assert [op for op, _ in opaque] == module.walk(mk.OpaqueOp), place
        assert all(types == [value.type for value in op.operands] for op, types in opaque), place
    assert changed > 100
