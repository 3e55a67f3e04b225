"""Locations: kept, printed, set, and named in errors."""

import pickle

import pytest

import memrefkit as mk
from support.commands import run
from support.oracle import mlir_opt

_TEXT = """\
#early = loc("n"("y.py":1:1 to :9))
func.func @f(%a: index {x.y} loc(#early), %b: index) -> index {
  %0 = affine.apply affine_map<(d0) -> (d0 + 1)>(%a) loc("x.py":3)
  affine.for %i = 0 to 4 {
    %u = "x.y"() ({
    ^bb0(%q: i32 loc("q")):
      "x.z"() : () -> () loc(callsite("f"("a":1:1) at #early))
    }) : () -> i32 loc(unknown)
  }
  cf.br ^next(%0 : index) loc(#late)
^next(%z: index):
  return %z : index loc(fused[fused["a":1:1, "b"], "b", unknown])
} loc(fused<1>[fused<1>["p", "q"], fused["r", "s\\n"], fused<"m">[]])
#late = loc("late":1:1 to 2:3)
"""
_TILE = """\
func.func @f(%m: memref<8xf32>, %i: index) -> f32 {
  %v = memref.subview %m[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  %x = memref.load %v[%i] : memref<4xf32, strided<[1], offset: 2>> loc("dsl.py":7:5)
  return %x : f32
}
"""


@pytest.mark.oracle
@pytest.mark.parametrize("flags", [[], ["--mlir-print-local-scope"], ["--mlir-print-op-generic"]])
def test_debug_info_is_printed_as_by_mlir(flags):
    flags = ["--mlir-print-debuginfo", *flags]
    assert run("memref-opt", *flags, text=_TEXT).stdout == mlir_opt(_TEXT, *flags).stdout != ""


def test_printed_locations_read_back():
    module = mk.parse(_TEXT).set_location("top")
    text = mk.print_op(module, debug_info=True)
    assert [op.loc for op in mk.parse(text).walk() if op.name != "affine.yield"] == [
        op.loc for op in module.walk() if op.name != "affine.yield"
    ]


def test_a_rewritten_or_copied_op_keeps_its_location():
    module = mk.parse(_TILE)
    mk.PassManager(["fold-memref-alias-ops"]).run(module)
    [load] = mk.clone(module).walk("memref.load")
    assert load.loc == load.indices[0].op.loc == mk.FileLoc("dsl.py", 7, 5)


def test_errors_and_findings_are_at_the_location_that_was_set():
    module = mk.parse(_TILE)
    [load] = module.walk("memref.load")
    load.set_location(mk.NameLoc("pixel", mk.Location("blur.py", 12, 3)))
    load.set_operand(1, mk.Builder().before(load).index(4))
    [finding] = mk.check(module)
    assert str(finding).startswith("blur.py:12:3: error:")
    assert pickle.loads(pickle.dumps(finding)).location == ("blur.py", 12, 3)
    load.set_operands(load.operands[:1])
    assert module.verify()[0].location == load.location == ("blur.py", 12, 3)


def test_the_command_notes_where_a_wrong_op_comes_from():
    lines = run("memref-opt", text=_TILE.replace("%v[%i]", "%v[]")).stderr.splitlines()
    assert lines[0].startswith("<stdin>:3:8: error:")
    assert lines[-1] == 'dsl.py:7:5: note: the op comes from loc("dsl.py":7:5)'


def test_aliases_that_stand_for_too_much_give_their_first_place():
    doubling = "".join(f"#l{n + 1} = loc(callsite(#l{n} at #l{n}))\n" for n in range(3000))
    text = f'#l0 = loc("a":1:2)\n{doubling}#c = loc(#c)\n"x.y"() : () -> () loc(fused[#l3000, #c])'
    op = mk.parse(text).body.first
    assert op.loc.place == ("a", 1, 2)
    assert len(mk.print_op(op, debug_info=True)) < 2_000_000
