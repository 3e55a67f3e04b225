"""Options, nested pipelines, the checks after each pass, and the flags that `mlir-opt` has too."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from typing import Literal

import pytest

import memrefkit as mk
from memrefkit.dialects.func import FuncOp
from support.commands import run
from support.oracle import mlir_opt

_TEXT = """\
#next = affine_map<(d0) -> (d0 + 1)>
func.func @f(%a: index) -> index {
  %0 = affine.apply #next(%a)
  %1 = affine.apply #next(%a)
  return %1 : index
}
func.func private @g(i32)
module @inner {
  func.func @h() { return }
}
"""
_FIRST = """\
func.func @first(%m: memref<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %x = memref.load %m[%c0] : memref<4xf32>
  return %x : f32
}
"""
_MOVE = """\
import memrefkit as mk

@mk.register_pass
def move(module, to: int):
    for load in module.walk("memref.load"):
        rewriter = mk.Rewriter().before(load)
        rewriter.set_operand(load, 1, rewriter.index(to))

@mk.register_pass
def wreck(module):
    module.walk("func.return")[0].erase()
"""


class Order(enum.Enum):
    ROWS = 1
    COLUMNS = 2


_SEEN = []


@mk.register_pass
def every_option(
    module,
    tile_size=4,
    *,
    sizes: Sequence[int] = (),
    pair=(1.0, 2.0),
    fast: bool = False,
    label: str | None = None,
    order: Order = Order.ROWS,
    mode: Literal["a", "b"] = "a",
    type: mk.Type | None = None,
):
    _SEEN[:] = [locals()]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("tile-size=8", {"tile_size": 8}),
        (" tile_size=0x10 fast ", {"tile_size": 16, "fast": True}),
        ("sizes=1,2,3 pair={0.5, 2} fast=0", {"sizes": [1, 2, 3], "pair": (0.5, 2), "fast": False}),
        ("label='a, (b}' order=columns", {"label": "a, (b}", "order": Order.COLUMNS}),
        ("mode=b type=f32 sizes=", {"mode": "b", "type": mk.F32, "sizes": []}),
    ],
)
def test_options_get_the_types_of_the_parameters(text, wanted):
    mk.PassManager(f"builtin.module(every-option{{{text}}})").run(mk.parse(""))
    assert {name: _SEEN[0][name] for name in wanted} == wanted


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("every-option{tile-size=big}", "'tile-size': expected <int>, but got 'big'"),
        ("every-option{tile-sise=1}", "no such option tile-sise; did you mean 'tile-size'"),
        ("every-option{mode=c}", r"expected <a\|b>"),
        ("every-option{sizes}", "expected =<int,...>"),
        ("every-option{type=4}", "wrong value for its option 'type'"),
        ("cse{a=1}", "it has none"),
        ("cse{", "missing closing '}'"),
        ("cse,", "there is no pass ''"),
        ("cse)", "extra closing"),
        ("any(cse", "unbalanced"),
        ("any(cse) dce", "expected ','"),
        ("any(" * 300, "exceeds the limit"),
    ],
)
def test_a_wrong_pipeline_is_refused_before_anything_runs(text, message):
    with pytest.raises(mk.RewriteError, match=message):
        mk.PassManager(text)


def test_a_pass_runs_on_the_ops_of_its_anchor_or_its_annotation():
    def note(op, tag):
        seen.append(f"{tag}{op.symbol_name}")

    def per_function(function: FuncOp):
        note(function, "each:")

    seen = []
    manager = mk.PassManager([per_function])
    manager.nest("builtin.module").nest("func.func").add(note, tag="deep:")
    manager.nest("any").add(note, tag="")
    manager.run(mk.parse(_TEXT))
    assert seen == ["each:f", "each:g", "each:h", "deep:h", "f", "g", "inner"]
    with pytest.raises(mk.MemrefkitError, match="which needs a"):
        mk.PassManager("func.func(canonicalize-layouts)").run(mk.parse(_TEXT))


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        (["--move=to=4"], 0, ""),
        (["--move"], 1, "needs a value for its option 'to'"),
        (["--cse", "--move=to=4", "--check-each"], 1, "pass 'move' brought a bug [out-of-bounds]"),
        (["--move=to=4", "--check-each=use-after-free"], 0, ""),
        (["--move=to=1", "--check-each"], 0, ""),
        (["--move=to=0", "--dce", "--compare-each"], 0, ""),
        (["--dce", "--move=to=1", "--compare-each"], 1, "pass 'move' changed the result"),
        (["--wreck", "--mlir-print-ir-after-all"], 1, "After WreckPass Failed (wreck)"),
        (["--wreck", "--verify-each=false"], 0, ""),
        (["--cse", "-p", "builtin.module(cse)"], 1, "can't be used with individual pass options"),
        (["--pass-pipeline=cse"], 1, "wrapped with the anchor"),
        (["--pass-pipeline=func.func(cse)"], 1, "can't run 'func.func' pass manager"),
        (["--verify-each=maybe"], 1, "invalid value for boolean argument"),
    ],
)
def test_the_command_names_the_pass_that_fails(tmp_path, flags, status, words):
    (tmp_path / "mine.py").write_text(_MOVE)
    result = run("memref-opt", "--load", tmp_path / "mine.py", *flags, text=_FIRST)
    assert result.returncode == status
    assert words in result.stderr if words else not result.stderr


def test_a_bug_of_the_input_is_not_the_fault_of_a_pass():
    def rename(module):
        module.body.first.set_attribute("sym_name", mk.StringAttr("other"))

    module = mk.parse(_FIRST.replace("constant 0", "constant 9"))
    mk.PassManager(["cse", rename], check=True).run(module)
    assert [one.rule for one in mk.check(module)] == ["out-of-bounds"]


def test_what_cannot_be_compared_is_said():
    text = _FIRST.replace("  return", '  "x.y"(%m) : (memref<4xf32>) -> ()\n  return')
    result = run("memref-opt", "--cse", "--compare-each", text=text)
    assert result.returncode == 0
    assert "after pass 'cse': skipped @first" in result.stderr


@pytest.mark.oracle
@pytest.mark.parametrize(
    "flags",
    [
        "--cse --mlir-print-ir-before-all --mlir-print-ir-after-all=1",
        "--mlir-print-ir-after-all --mlir-print-debuginfo --mlir-print-op-generic=false "
        "-p builtin.module(func.func(cse),func.func(fold-memref-alias-ops),cse,any(cse))",
        "--split-input-file --output-split-marker=//next --mlir-print-local-scope=True",
        "--split-input-file --output-split-marker= --mlir-print-debuginfo --verify-each=0",
    ],
)
def test_flags_do_what_they_do_in_mlir(flags):
    text = _TEXT + "// -----\nfunc.func private @z()\n"
    flags = ["--mlir-disable-threading", *flags.split()]
    ours, theirs = run("memref-opt", *flags, text=text), mlir_opt(text, *flags)
    assert (ours.returncode, ours.stdout, ours.stderr) == (0, theirs.stdout, theirs.stderr)


@pytest.mark.oracle
@pytest.mark.parametrize(
    "pipeline",
    [
        "func.func(cse),gpu.module(cse)",
        "func.func(cse),builtin.module(func.func(cse)),func.func(fold-memref-alias-ops)",
        "builtin.module(func.func(cse)),gpu.module(cse),builtin.module(func.func(cse),cse)",
        "builtin.module(gpu.module(cse),func.func(cse)),cse,gpu.module(cse),func.func(cse)",
        "any(cse),any(fold-memref-alias-ops)",
        "gpu.module(cse),any(cse),func.func(cse),builtin.module(cse)",
    ],
)
def test_dumps_of_adjacent_pipelines_come_in_the_order_of_mlir(pipeline):
    ops = "gpu.module @{0}1 {{}}\nfunc.func @{0}2() {{ return }}\ngpu.module @{0}3 {{}}\n"
    text = f"{ops.format('a')}module {{\n{ops.format('b')}}}\n{ops.format('c')}"
    flags = "--mlir-disable-threading", "--mlir-print-ir-after-all", "-p"
    flags += (f"builtin.module({pipeline})",)
    assert run("memref-opt", *flags, text=text).stderr == mlir_opt(text, *flags).stderr


def test_all_names_every_rule_as_on_the_command_line():
    def drop_frees(module):
        for op in module.walk("memref.dealloc"):
            op.erase()

    module = mk.parse("""func.func @f() {
      %m = memref.alloc() : memref<4xf32>
      memref.dealloc %m : memref<4xf32>
      return
    }""")
    with pytest.raises(mk.PassError, match="leak"):
        mk.PassManager([drop_frees], check="all").run(module)
    assert [one.rule for one in mk.check(module, "all")] == ["leak"]
