"""A changed type goes through the signature of a private function, if all its calls agree."""

import pytest

import memrefkit as mk
from support.commands import check
from support.fixing import findings, new_text, old_text, repaired


def _type(size, offset):
    return f"memref<{size}xf32«|, strided<[1], offset: {offset}>»>"


_ROW, _HEAD = _type(4, 4), _type(2, 4)
_CALLEE = f"""func.func private @head(%r: {_ROW}) -> {_HEAD} {{
  %h = memref.subview %r[0] [2] [1] : {_ROW} to {_HEAD}
  return %h : {_HEAD}
}}
"""
_GENERIC_CALLEE = f""""func.func"() <{{function_type = ({_ROW}) -> {_HEAD}, sym_name = "head",
    sym_visibility = "private"}}> ({{
^bb0(%r: {_ROW}):
  %h = memref.subview %r[0] [2] [1] : {_ROW} to {_HEAD}
  func.return %h : {_HEAD}
}}) : () -> ()
"""


def _caller(name, row=_ROW, start=4):
    return f"""func.func @{name}(%m: memref<16xf32>, %x: f32) {{
  %r = memref.subview %m[{start}] [4] [1] : memref<16xf32> to {row}
  %h = call @head(%r) : ({row}) -> {_HEAD}
  linalg.fill ins(%x : f32) outs(%h : {_HEAD})
  return
}}
"""


@pytest.mark.parametrize(
    "case",
    [
        _CALLEE + _caller("a"),
        _caller("a") + _GENERIC_CALLEE + _caller("b"),
        _CALLEE + _caller("a", new_text(_ROW)),
        _CALLEE + _caller("a", new_text(_ROW)) + _caller("b"),
        _CALLEE.replace(_ROW, new_text(_ROW)) + _caller("a", new_text(_ROW)),
    ],
)
def test_the_signature_follows(case):
    assert all(one.fix for one in findings(old_text(case)))
    assert repaired(old_text(case))[0] == new_text(case)
    assert mk.parse(new_text(case)).verify() == []


@pytest.mark.parametrize(
    "case",
    [
        _CALLEE + _caller("a") + _caller("b", start=0),
        _CALLEE + _caller("a") + _caller("b", start=8),
        _CALLEE.replace("private ", "") + _caller("a"),
        _CALLEE + _caller("a") + '"x.table"() {entry = @head} : () -> ()\n',
        "func.func private @head(memref<4xf32>) -> memref<2xf32>\n" + _caller("a"),
    ],
)
def test_it_stays_unless_all_calls_are_seen_to_agree(case):
    text, _, left = repaired(old_text(case))
    assert text == old_text(case)
    assert "does not fit the signature of @head" in left[0].help[-1]


def test_shares_of_a_file_see_all_calls(tmp_path):
    padding = "".join(f"func.func @p{n}() {{\n  return {'// ' * 1000}\n}}\n" for n in range(120))
    (tmp_path / "a.mlir").write_text(old_text(_CALLEE + padding + _caller("a")))
    one, two = (check("--select=verify", "-j", jobs, tmp_path / "a.mlir") for jobs in "12")
    assert (one.stdout, one.stderr) == (two.stdout, two.stderr)
    assert "1 fixable" in two.stderr
