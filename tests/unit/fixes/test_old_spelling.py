"""`«old|new»` marks an edit that the repair must make."""

import re
import shutil
import subprocess

import pytest

from support.differential import their_outcomes
from support.fixing import findings, new_text, old_text, repaired
from support.programs import random_program

ARGUMENTS = "%m: memref<12xf32>, %d: memref<?xf32>, %i: index, %x: f32"


def function(body):
    return f"func.func @f({ARGUMENTS}) {{\n  {body}\n  return\n}}\n"


def reducer(name):
    return f"{{\n    ^bb0(%a: f32, %b: f32):\n      scf.reduce.return %{name} : f32\n    }}"


LOOP = "scf.parallel (%k) = (%i) to (%i) step (%i)"

CASES = {
    "tensors": """
«func|func.func» @f(%m: memref<?x4xf32>, %i: index, %x: f32) {
  %t = «tensor_load|bufferization.to_tensor» %m : memref<?x4xf32>«| to tensor<?x4xf32>»
  %b = «memref.buffer_cast|bufferization.to_buffer» %t : «|tensor<?x4xf32> to »memref<?x4xf32>
  «tensor_store|bufferization.materialize_in_destination» %t«,| in writable» %b
    : «|(tensor<?x4xf32>, »memref<?x4xf32>«|) -> ()»
  %c = «tensor_cast|tensor.cast» %t : tensor<?x4xf32> to tensor<?x?xf32>
  %e = «extract_element|tensor.extract» %c[%i, %i] : tensor<?x?xf32>
  %s = «splat|tensor.splat» %x : tensor<2xf32>
  %v = «splat|vector.broadcast» %i : «|index to »vector<2x4xindex>
  %w = «extract_element|vector.extract» %v[%i, %i] : «|index from »vector<2x4xindex>
  return
}""",
    "2021": """
!row = memref<4xf32, «offset: 4, strides: [1]|strided<[1], offset: 4>»>
«global_memref|memref.global» "private" @g : memref<2xi32> = dense<[1, 2]>
«func|func.func» private @use(!row)
«func|func.func» @f(%n: index, %t: tensor<?xf32>) -> f32 {
  %c0 = «constant|arith.constant» 0 : index
  %a = «alloc|memref.alloc»(%n) : memref<?x4xf32>
  %r = «subview|memref.subview» %a[1, 0] [1, 4] [1, 1] : memref<?x4xf32> to !row
  %s = «dim|tensor.dim» %t, %c0 : tensor<?xf32>
  call @use(%r) : (!row) -> ()
  %x = «std.load|memref.load» %r[%c0] : !row
  scf.for %i = %c0 to %n step %n {
    «call|func.call» @use(%r) : (!row) -> ()
  }
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%r : !row) {
  ^bb0(%e: f32):
    %y = «addf|arith.addf» %e, %x : f32
    linalg.yield %y : f32
  }
  «br|cf.br» ^end
^end:
  return %x : f32
}""",
    "layouts": function(
        "%v = builtin.unrealized_conversion_cast %m : memref<12xf32>"
        " to memref<2x3xf32, «offset:0,strides:[?,1]|strided<[?,1]>», 3>\n"
        '  "x.op"() {t = memref<f32, «offset: ?, // where\n strides: []|'
        "// where\n strided<[], offset: ?>»>} : () -> ()"
    ),
    "static output_shape": function(
        "%e = memref.expand_shape %m [[0, 1]]«| output_shape [3, 4]»"
        " : memref<12xf32> into memref<3x4xf32>"
    ),
    "dynamic output_shape": function(
        "%dim = arith.constant 0 : index\n"
        "  «|%c0 = arith.constant 0 : index\n"
        "  %dim_1 = memref.dim %d, %c0 : memref<?xf32>\n"
        "  %c4 = arith.constant 4 : index\n"
        "  %size = arith.divsi %dim_1, %c4 : index\n"
        "  »%e = memref.expand_shape %d [[0, 1]]«| output_shape [%size, 4]»"
        " : memref<?xf32> into memref<?x4xf32>"
    ),
    "generic expand_shape": function(
        '%e = "memref.expand_shape"(%m) {reassociation = [[0, 1]]'
        "«|, static_output_shape = array<i64: 3, 4>»} : (memref<12xf32>) -> memref<3x4xf32>"
    ),
    "generic assume_alignment": function(
        '"memref.assume_alignment"(%m) {alignment = 4 : i32}'
        " : (memref<12xf32>) -> «()|memref<12xf32>»"
    ),
    "generic lists": function(
        '%v = "memref.subview"(%m, %i) {'
        "«operand_segment_sizes = dense<[1, 0, 1, 0]> : vector<4xi32>"
        "|operandSegmentSizes = array<i32: 1, 0, 1, 0>», static_offsets = «[0]|array<i64: 0>», "
        "static_sizes = «[-1]|array<i64: -9223372036854775808>», "
        "static_strides = «[1]|array<i64: 1>»} : (memref<12xf32>, index) -> memref<?xf32>"
    ),
    "alignment": function(
        "%a = memref.alloc() «alignment = 64|{alignment = 64}» : memref<4xf32>\n"
        "  %b = memref.alloca() «alignment = 8 {|{alignment = 8, »x.y} : memref<4xf32>"
    ),
    "renamed": function(
        "%y = «arith.maxf|arith.maximumf» %x, %x : f32\n"
        "  %z = memref.atomic_rmw «maxf|maximumf» %x, %m[%i] : (f32, memref<12xf32>) -> f32\n"
        "  %c = «memref.clone|bufferization.clone» %m : memref<12xf32> to memref<12xf32>"
    ),
    "a yield in a parallel loop": function(LOOP + " {\n    «scf.yield|scf.reduce»\n  }"),
    "one reduction": function(
        f"%r = {LOOP} init (%x) -> f32 {{\n"
        f"    scf.reduce«(%x) : f32|(%x : f32)» {reducer('a')}\n  }}"
    ),
    "two reductions": function(
        f"%r:2 = {LOOP} init (%x, %x) -> (f32, f32) {{\n"
        f"«    scf.reduce(%x) : f32 {reducer('a')}\n|»"
        "    %y = arith.negf %x : f32\n"
        f"    «scf.reduce(%y) : f32 {reducer('b')}\n    scf.yield"
        f"|scf.reduce(%x, %y : f32, f32) {reducer('a')}, {reducer('b')}»\n  }}"
    ),
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", CASES)
def test_exactly_these_edits_are_made(name, line_end):
    case = CASES[name].replace("\n", line_end)
    assert {(one.severity, one.rule) for one in findings(old_text(case))} == {
        ("warning", "old-spelling")
    }
    result = repaired(old_text(case))
    assert (result.text, result.diagnostics) == (new_text(case), [])


@pytest.mark.oracle
def test_mlir_takes_the_new_text_and_not_the_old():
    texts = [side(case) for case in CASES.values() for side in (old_text, new_text)]
    outcomes = their_outcomes(texts)
    assert [text for text in outcomes[1::2] if text.startswith("error")] == []
    assert [text for text in outcomes[::2] if not text.startswith("error")] == []


@pytest.mark.parametrize(
    "body",
    [
        "// memref<4xf32, offset: 0, strides: [1]>",
        '"x.op"() {s = "memref<4xf32, offset: 0, strides: [1]>"} : () -> ()',
        "x.describe %m, offset: 0, strides: [1] : !x.memref<4xf32, offset: 0, strides: [1]>",
        "x.region { %y = load %m[%i] : f32\n call @f() : () -> ()\n return }",
        "x.module { func @g(%e: f32) { %y = addf %e, %e : f32\n return } }",
        "%a = memref.alloc() {alignment = 64} : memref<4xf32>",
        "memref.assume_alignment %m, 4 : memref<12xf32>",
        '%a = "memref.alloc"(%i) {operand_segment_sizes = array<i32: 1, 0>}'
        " : (index) -> memref<?xf32>",
        LOOP + " { scf.execute_region { scf.yield } // scf.yield\n }",
        "%r = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [1]"
        " : memref<12xf32> to memref<2xf32>",
    ],
)
def test_no_false_alarm(body):
    assert findings(function(body)) == []


def test_sizes_that_cannot_be_known_get_no_fix():
    body = "%e = memref.expand_shape %d [[0, 1]] : memref<?xf32> into memref<?x?xf32>"
    (warning,) = [one for one in findings(function(body)) if one.rule == "old-spelling"]
    assert warning.fix is None


def test_a_wrong_stride_in_an_old_layout():
    case = function(
        "%v = memref.subview %m[2] [4] [2] : memref<12xf32>"
        " to memref<4xf32, offset: 2, strides: [«3|2»]>"
    )
    assert repaired(old_text(case), ["verify"]).text == new_text(case)
    assert "memref<4xf32, strided<[2], offset: 2>>" in repaired(old_text(case)).text


@pytest.mark.oracle
@pytest.mark.skipif(not shutil.which("mlir-opt-13"), reason="needs mlir-opt-13")
@pytest.mark.parametrize("flags", [[], ["--mlir-print-op-generic"]])
def test_what_release_13_prints_is_upgraded(flags):
    text = """
    func @f(%m: memref<?x8xf32>, %n: index, %x: f32) -> f32 {
      %one = constant 1 : index
      %a = memref.alloc(%n) : memref<?xf32>
      %v = memref.subview %m[%n, 0] [%n, 4] [1, 2]
        : memref<?x8xf32> to memref<?x4xf32, offset: ?, strides: [8, 2]>
      %b = memref.alloca() : memref<6xf32>
      %e = memref.expand_shape %b [[0, 1]] : memref<6xf32> into memref<3x2xf32>
      memref.assume_alignment %a, 4 : memref<?xf32>
      affine.for %i = 0 to %n { affine.store %x, %a[%i] : memref<?xf32> }
      %less = cmpi slt, %n, %one : index
      cond_br %less, ^end(%x : f32), ^end(%x : f32)
    ^end(%y: f32):
      %z = mulf %y, %y : f32
      return %z : f32
    }"""
    printed = subprocess.run(
        ["mlir-opt-13", *flags], input=text, capture_output=True, text=True, check=True
    )
    result = repaired(printed.stdout)
    assert result.diagnostics == []
    assert their_outcomes([result.text])[0].startswith(("#map", "module"))


def test_programs_come_back_from_the_spelling_of_2021():
    for seed in range(10):
        text = random_program(seed)
        old = re.sub(r"\b(?:func|memref|arith)\.(?=(func|alloc|load|subview|constant)\b)", "", text)
        old = re.sub(r"strided<(\[[^\]]*\]), offset: (\S+?)>", r"offset: \2, strides: \1", old)
        assert old != text
        assert repaired(old).text == text


def test_an_old_test_is_upgraded_and_keeps_the_error_that_it_expects():
    case = """«func|func.func» @f(%m: memref<8xf32>) {
      // expected-error@+1 {{expected result type}}
      %v = «subview|memref.subview» %m[2] [4] [1] : memref<8xf32> to memref<4xf32>
      return
    }"""
    result = repaired(old_text(case))
    assert (result.text, result.diagnostics) == (new_text(case), [])


def test_a_spelling_that_a_test_expects_to_be_refused_stays():
    body = "%e = memref.expand_shape %m [[0, 1]] : memref<12xf32> into memref<3x4xf32>"
    assert findings(function(f"{body} // expected-error {{{{output_shape}}}}")) == []
