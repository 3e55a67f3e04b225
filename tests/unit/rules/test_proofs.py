"""What the summary counts as proved, and what a finding needs from the rest of the file."""

import pytest

from memrefkit.checking import DEFAULT_RULES, check_share, check_source
from memrefkit.fixes.repair import repair
from memrefkit.ir.source import Source
from support.findings import analyse

HEAD = """func.func @f(%any: memref<?xi8>, %star: memref<*xi8>, %six: memref<6xi8>, %n: index,
    %rows: memref<2x3xi8, strided<[?, 1]>>, %grid: memref<4x6xi8>, %flag: i1) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %length = memref.dim %any, %c0 : memref<?xi8>
"""
CAST = "%v = memref.cast %any : memref<?xi8> to memref<6xi8>\n"
LOAD = "affine.load %v[5] : memref<6xi8>\n"
EXPAND = """%v = memref.expand_shape %any [[0, 1]] output_shape [%n, 2]
      : memref<?xi8> into memref<?x2xi8>
    affine.for %i = 0 to %n { affine.load %v[%i, 1] : memref<?x2xi8> }"""
FLAT = "%v = memref.reinterpret_cast %grid to offset: [0], sizes: [{0}], strides: [1]\
    : memref<4x6xi8> to memref<{0}xi8>\naffine.load %v[5] : memref<{0}xi8>"


@pytest.mark.parametrize(
    ("body", "proved", "undecided"),
    [
        (CAST + LOAD, 0, 1),
        ('%is = arith.cmpi eq, %length, %c6 : index\ncf.assert %is, ""\n' + CAST + LOAD, 1, 0),
        ("%v = memref.cast %star : memref<*xi8> to memref<6xi8>\n" + LOAD, 0, 1),
        (
            "%open = memref.cast %six : memref<6xi8> to memref<*xi8>\n"
            "%v = memref.cast %open : memref<*xi8> to memref<6xi8>\n" + LOAD,
            1,
            0,
        ),
        (
            "%v = memref.cast %rows : memref<2x3xi8, strided<[?, 1]>> to memref<2x3xi8>\n"
            "affine.load %v[1, 2] : memref<2x3xi8>",
            0,
            1,
        ),
        (
            "%v = memref.collapse_shape %rows [[0, 1]]"
            " : memref<2x3xi8, strided<[?, 1]>> into memref<6xi8, strided<[1]>>\n"
            "affine.load %v[5] : memref<6xi8, strided<[1]>>",
            0,
            1,
        ),
        (EXPAND, 0, 1),
        (
            "%twice = arith.addi %n, %n : index\n%is = arith.cmpi eq, %length, %twice : index\n"
            'cf.assert %is, ""\n' + EXPAND,
            1,
            0,
        ),
        (
            CAST + "%w = arith.select %flag, %six, %v : memref<6xi8>\n" + LOAD.replace("%v", "%w"),
            0,
            1,
        ),
        (
            f"affine.for %i = 0 to %n iter_args(%w = %six) -> memref<6xi8> {{\n"
            f"{LOAD.replace('%v', '%w')}{CAST}affine.yield %v : memref<6xi8> }}",
            0,
            1,
        ),
        ("%v = memref.subview %any[0] [6] [1] : memref<?xi8> to memref<6xi8>\n" + LOAD, 0, 2),
        (FLAT.format(24), 2, 0),
        (FLAT.format(25), 0, 2),
        ("vector.load %grid[%c0, %c0] : memref<4x6xi8>, vector<4xi8>", 1, 0),
        ("vector.load %grid[%c0, %c4] : memref<4x6xi8>, vector<4xi8>", 0, 1),
        (
            "memref.dma_start %grid[%c0, %c4], %six[%c0], %c6, %six[%c0]"
            " : memref<4x6xi8>, memref<6xi8>, memref<6xi8>",
            1,
            0,
        ),
        (
            "memref.dma_start %grid[%c0, %c4], %six[%c0], %n, %six[%c0]"
            " : memref<4x6xi8>, memref<6xi8>, memref<6xi8>",
            0,
            1,
        ),
    ],
)
def test_a_proof_rests_only_on_proofs(body, proved, undecided):
    body = body.replace("vector.load", "%lanes = vector.load")
    found, counts = analyse(f"{HEAD}{body}\nreturn }}")
    assert found == []
    assert (counts["accesses proved in bounds"], counts["undecided"]) == (proved, undecided)


def test_a_reported_access_is_not_counted():
    body = "memref.dealloc %six : memref<6xi8>\naffine.load %six[0] : memref<6xi8>"
    found, counts = analyse(f"{HEAD}{body}\nreturn }}")
    assert ([one.rule for one in found], counts.total()) == (["use-after-free"], 0)


def test_a_withdrawn_finding_is_undecided():
    body = """affine.for %i = 0 to 9 {
      affine.load %six[%i] : memref<6xi8>
      %more = arith.cmpi slt, %i, %c4 : index
      cf.assert %more, ""
    }"""
    found, counts = analyse(f"{HEAD}{body}\nreturn }}")
    assert (found, +counts) == ([], {"undecided": 1})


def test_fix_writes_the_layout_of_rows_that_are_not_packed():
    text = """func.func @f(%from: memref<?x?xf32>) {
      %c3 = arith.constant 3 : index
      %c5 = arith.constant 5 : index
      %whole = memref.alloc(%c5, %c5) : memref<?x?xf32>
      %part = memref.subview %whole[0, 0] [%c3, %c3] [1, 1] : memref<?x?xf32> to PART
      %less = memref.subview %part[0, 0] [2, %c3] [1, 1] : PART to LESS
      memref.copy %from, %less : memref<?x?xf32> to LESS
      return
    }"""

    def typed(layout):
        part, less = (f"memref<{rows}x?xf32{layout}>" for rows in "?2")
        return text.replace("PART", part).replace("LESS", less)

    repaired = repair(Source(typed("")), lambda one: check_source(one, DEFAULT_RULES).diagnostics)
    assert (repaired.text, repaired.diagnostics) == (typed(", strided<[?, 1]>"), [])


def test_a_share_of_a_file_does_not_guess_what_a_callee_does():
    text = f"""func.func @ignore(%m: memref<4xi8>) {{
  // {"padding " * 50}
  return
}}
func.func @f(%m: memref<4xi8>) {{
  memref.dealloc %m : memref<4xi8>
  call @ignore(%m) : (memref<4xi8>) -> ()
  return
}}
"""
    assert check_source(Source(text), DEFAULT_RULES).diagnostics == []
    assert check_share(Source(text), DEFAULT_RULES, 1, 2).diagnostics == []
