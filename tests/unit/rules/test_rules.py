"""The rules' own examples and text, what findings say, and what the engine leaves out."""

import re
import subprocess
import sys
from textwrap import dedent

import pytest

from memrefkit.checking import check_source
from memrefkit.cli.main import run
from memrefkit.cli.process import CannotRun
from memrefkit.ir.source import Source
from memrefkit.ir.verification.verifier import verify
from memrefkit.rules import manual
from memrefkit.rules.catalog import (
    BASIC_RULE_NAMES,
    DEFAULT_RULES,
    RULE_NAMES,
    RUN_RULE_NAMES,
    WOKEN_BY,
    load_rule,
)
from memrefkit.rules.engine import run_rules
from memrefkit.rules.suppression import unsuppressed
from memrefkit.syntax.reader import read
from support.findings import analyse, places
from support.oracle import ROOT, SHARED

TILES = dedent(load_rule("out-of-bounds").bad)


def rules_of(diagnostics):
    return [one.rule for one in diagnostics]


@pytest.mark.parametrize("name", RULE_NAMES)
def test_examples(name):
    rule = load_rule(name)
    selected = {*DEFAULT_RULES, name}
    (finding,) = analyse(rule.bad, selected)[0]
    assert (finding.rule, finding.severity) == (name, rule.severity)
    assert rules_of(analyse(rule.bad, [name])[0]) == [name]
    assert analyse(rule.bad, selected - {name})[0] == []
    assert analyse(rule.good, selected)[0] == []


@pytest.mark.parametrize("name", BASIC_RULE_NAMES)
def test_examples_of_the_basic_rules(name):
    rule = load_rule(name)
    assert rules_of(check_source(Source(rule.bad), BASIC_RULE_NAMES).diagnostics) == [name]
    assert check_source(Source(rule.good), BASIC_RULE_NAMES).diagnostics == []


@pytest.mark.oracle
def test_mlir_accepts_the_bad_examples_too():
    examples = [text for name in RULE_NAMES for text in (load_rule(name).bad, load_rule(name).good)]
    command = ["mlir-opt-22", "--split-input-file"]
    done = subprocess.run(
        command, input="\n// -----\n".join(examples), text=True, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_page_is_current():
    assert (ROOT / "docs" / "rules.md").read_text(encoding="utf-8") == manual.page() + "\n"


def test_silenced_example_of_the_page():
    example = re.search(r'title="probe.mlir"\n(.*?)```', manual.page(), re.DOTALL)[1]
    found = analyse(example)[0]
    assert (rules_of(found), unsuppressed(found)) == (["out-of-bounds"], [])


def test_command(capsys):
    assert run(["rule"]) == 0
    listed = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert listed == [*RULE_NAMES, *BASIC_RULE_NAMES, *RUN_RULE_NAMES]
    assert run(["rule", "double-free"]) == 0
    assert "memref.dealloc %scratch" in capsys.readouterr().out
    with pytest.raises(CannotRun, match="did you mean 'double-free'"):
        run(["rule", "double_free"])


def test_finding_has_a_witness_and_points_at_the_loop():
    (finding,) = analyse(TILES)[0]
    assert finding.message == "when %i = 64 the tile covers 64..79, but dim 0 has 70 elements"
    assert [(note.message, note.span.text) for note in finding.notes] == [
        ("%i reaches 64 in this loop", "affine.for")
    ]


def test_use_after_free_points_at_the_free_and_the_views():
    (finding,) = analyse(load_rule("use-after-free").bad)[0]
    ops = [note.span.text for note in finding.notes]
    assert ops == ["memref.dealloc", "memref.collapse_shape", "memref.alloc"]


def test_unproven_bounds_gives_an_input():
    (finding,) = analyse(load_rule("unproven-bounds").bad, RULE_NAMES)[0]
    assert finding.message == "when %month = 12 this reads index 12, but dim 0 has 12 elements"


def test_counts():
    rule = load_rule("unproven-bounds")
    assert +analyse(rule.bad)[1] == {"undecided": 1}
    assert analyse(rule.good)[1] == {"accesses proved in bounds": 1}


def test_only_functions_that_verify_are_looked_at():
    broken = TILES.replace("@clear", "@broken").replace("return", "return %zeros : memref<16xf32>")
    text = broken + TILES
    module = read(Source(text), 0, len(text)).module
    faulty = [error.op for error in verify(module).diagnostics]
    assert len(run_rules(module, (), DEFAULT_RULES)[0]) == 2
    (finding,) = run_rules(module, faulty, DEFAULT_RULES)[0]
    assert finding.location.line > broken.count("\n")


def test_custom_forms_of_opaque_ops():
    text = """
    gpu.module @kernels {
      gpu.func @fill(%a: memref<6xf32>, %lanes: vector<4xf32>) kernel {
        %id = gpu.thread_id x
        %c4 = arith.constant 4 : index
        vector.store %lanes, %a[%id] : memref<6xf32>, vector<4xf32>
        vector.store %lanes, %a[%c4] : memref<6xf32>, vector<4xf32>
        %b = other.buffer : memref<3xf32>
        %v = vector.load %b[%c4] {alignment = 4} : memref<3xf32>, vector<1xf32>
        %never = index.bool.constant false
        scf.if %never {
          %w = affine.load %a[6] : memref<6xf32>
        }
        gpu.return
      }
    }
    """
    assert places(analyse(text)[0]) == [(7, "out-of-bounds"), (9, "out-of-bounds")]


@pytest.mark.parametrize(
    ("above", "beside", "is_silenced"),
    [
        ("", "// memref: ignore[out-of-bounds]", True),
        ("", "// on purpose //memref:ignore[ bad-cast , out-of-bounds ]", True),
        ("// memref: ignore[out-of-bounds]", "", True),
        ("\t// memref: ignore[out-of-bounds]\r\n// on purpose\r", "", True),
        ("// memref: ignore[out-of-bounds]\n", "", False),
        ("%c = arith.constant 0 : index // memref: ignore[out-of-bounds]", "", False),
        ("", "// memref: ignore[bad-cast]", False),
        ("", 'loc("// memref: ignore[out-of-bounds]")', False),
    ],
)
def test_suppression(above, beside, is_silenced):
    text = f"""func.func @f(%a: memref<4xi8>) {{
    {above}
    %x = affine.load %a[4] : memref<4xi8> {beside}
    return }}"""
    assert len(unsuppressed(analyse(text)[0])) == (0 if is_silenced else 1)


def test_syntax_errors_cannot_be_silenced():
    text = "%x = memref.alloc() memref<4xi8> // memref: ignore[syntax]\n"
    assert rules_of(unsuppressed(read(Source(text), 0, len(text)).diagnostics)) == ["syntax"]


@pytest.mark.parametrize("shape", ["?x?", "100x75"])
def test_a_correct_tiled_kernel_loads_no_solver(shape):
    tile = "memref<?x?xf32, strided<[?, 1], offset: ?>>".replace(
        "[?", "[75" if "7" in shape else "[?"
    )
    text = f"""
    #clamp = affine_map<(i)[n] -> (16, n - i)>
    func.func @add(%a: memref<{shape}xf32>, %b: memref<{shape}xf32>) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c16 = arith.constant 16 : index
      %m = memref.dim %a, %c0 : memref<{shape}xf32>
      %n = memref.dim %a, %c1 : memref<{shape}xf32>
      scf.parallel (%i, %j) = (%c0, %c0) to (%m, %n) step (%c16, %c16) {{
        %h = affine.min #clamp(%i)[%m]
        %w = affine.min #clamp(%j)[%n]
        %from = memref.subview %a[%i, %j] [%h, %w] [1, 1] : memref<{shape}xf32> to {tile}
        %into = memref.subview %b[%i, %j] [%h, %w] [1, 1] : memref<{shape}xf32> to {tile}
        %local = memref.alloc(%h, %w) : memref<?x?xf32>
        memref.copy %from, %local : {tile} to memref<?x?xf32>
        scf.parallel (%p, %q) = (%c0, %c0) to (%h, %w) step (%c1, %c1) {{
          %x = memref.load %local[%p, %q] : memref<?x?xf32>
          memref.store %x, %into[%p, %q] : {tile}
        }}
        memref.dealloc %local : memref<?x?xf32>
      }}
      return
    }}"""
    program = (
        "import sys; from support.findings import analyse\n"
        "found, counts = analyse(sys.stdin.read())\n"
        "print(found, counts['accesses proved in bounds'], {'islpy', 'sympy'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, input=text, text=True, capture_output=True, cwd=ROOT / "tests")
    assert done.stdout == f"[] {2 if '?' in shape else 4} set()\n", done.stderr


@pytest.mark.shared
def test_shared_bugs():
    paths = sorted((SHARED / "cases" / "bugs").glob("*.mlir"))
    assert paths
    for text in (path.read_text() for path in paths):
        rule = re.search(r"^// expect: (\S+)", text, re.MULTILINE)[1]
        marked = [n for n, line in enumerate(text.splitlines(), 1) if "<- here" in line]
        assert places(analyse(text)[0]) == [(line, rule) for line in marked], text


def test_silencing_one_buffer_does_not_silence_another():
    text = """func.func @f(%a: memref<8xf32>, %b: memref<8xf32>) {
      affine.for %i = 0 to 9 {
        %x = affine.load %a[%i] : memref<8xf32> // memref: ignore[out-of-bounds]
        affine.store %x, %b[%i] : memref<8xf32>
      }
      return
    }"""
    assert [one.location.line for one in unsuppressed(analyse(text)[0])] == [4]


@pytest.mark.parametrize(
    "op",
    [
        "scf.while : () -> () { scf.condition(%c) } do { END }",
        "scf.while : () -> () { END } do { scf.yield }",
        "%r = scf.execute_region -> index { END }",
    ],
)
@pytest.mark.parametrize(
    "end", ['"x.end"() : () -> ()', '"x.end"(%a) : (memref<8xf32>) -> ()'], ids=["bare", "operand"]
)
def test_opaque_terminator_hands_on_nothing_known(op, end):
    use = "%y = memref.load %a[%r] : memref<8xf32>" if op.startswith("%r") else ""
    text = f"""func.func @f(%a: memref<8xf32>, %c: i1, %n: index) {{
      {op.replace("END", end)}
      {use}
      %x = affine.load %a[8] : memref<8xf32>
      return
    }}"""

    assert places(analyse(text)[0]) == [(4, "out-of-bounds")]


def test_a_rule_finds_nothing_before_it_is_woken(monkeypatch):
    texts = [path.read_text() for path in sorted(ROOT.glob("tests/unit/rules/cases/**/*.mlir"))]

    def found():
        return [[*map(str, check_source(Source(one), RULE_NAMES).diagnostics)] for one in texts]

    on_demand = found()
    for name in RULE_NAMES:
        monkeypatch.setitem(WOKEN_BY, name, "object")
    assert any(on_demand)
    assert found() == on_demand


@pytest.mark.parametrize("count", [0, 2])
@pytest.mark.parametrize(
    "write",
    [
        """%on = vector.create_mask %n : vector<4xi1>
        vector.maskedstore %g[%c0], %on, %v : memref<4xi8>, vector<4xi1>, vector<4xi8>""",
        """%part = memref.subview %g[0] [%n] [1] : memref<4xi8> to memref<?xi8, strided<[1]>>
        linalg.fill ins(%x : i8) outs(%part : memref<?xi8, strided<[1]>>)""",
    ],
)
def test_a_write_of_no_element_leaves_a_constant_alone(write, count):
    found, _ = analyse(f"""memref.global constant @g : memref<4xi8> = dense<0>
      func.func @f(%v: vector<4xi8>, %x: i8) {{
        %g = memref.get_global @g : memref<4xi8>
        %c0 = arith.constant 0 : index
        %n = arith.constant {count} : index
        {write}
        return
      }}""")
    assert [one.rule for one in found] == (["write-to-constant"] if count else [])


def test_an_integer_of_two_bits_is_shown_as_a_number():
    text = """func.func @f(%m: memref<2xi8>, %w: i2) {
      %i = arith.index_cast %w : i2 to index
      %x = memref.load %m[%i] : memref<2xi8>
      return
    }"""
    (finding,) = analyse(text, ["unproven-bounds"])[0]
    assert finding.message.startswith("when %w = -1 this reads index -1")
