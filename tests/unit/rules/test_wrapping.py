"""Integers wrap as on the machine, and ordinary index arithmetic is proved all the same."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from memrefkit.rules.catalog import RULE_NAMES
from support.findings import analyse
from support.large_functions import nested_loops_of_blocks
from support.machine_integers import tally

KERNELS = (Path(__file__).with_name("proved") / "kernels.mlir").read_text()
PROVED = "accesses proved in bounds"


def function(body):
    constants = "".join(f"%c{n} = arith.constant {n} : index\n" for n in (0, 1, 4, 16))
    return (
        "func.func @f(%a: memref<16xi8>, %any: memref<?xi8>, %x: i8, %n: index, %w: i32) {\n"
        f"{constants}{body}\nreturn }}"
    )


def test_no_proof_and_no_finding_is_contradicted_by_a_run():
    count = int(os.environ.get("MEMREFKIT_RANDOM_PROGRAMS", "250"))
    seeds = tally(range(count))
    assert set(seeds) == {"found", "proved", "undecided"}, seeds
    assert len(seeds["proved"]) > 0.4 * count and len(seeds["found"]) > 0.1 * count


def test_an_offset_that_is_a_product_of_dims_is_proved():
    body = """%rows = memref.dim %any, %c0 : memref<?xi8>
    %b = memref.alloc(%rows, %rows) : memref<?x?xi8>
    scf.for %i = %c0 to %rows step %c1 {
      %start = arith.muli %i, %rows : index
      %row = memref.reinterpret_cast %b to offset: [%start], sizes: [%rows], strides: [1]
        : memref<?x?xi8> to memref<?xi8, strided<[1], offset: ?>>
    }"""
    assert analyse(function(body)) == ([], {PROVED: 1})


def test_index_arithmetic_of_kernels_is_proved():
    assert analyse(KERNELS) == ([], {PROVED: KERNELS.count("func.func")})


@pytest.mark.oracle
def test_it_stays_proved_in_blocks():
    command = ["mlir-opt-22", "--lower-affine", "--convert-scf-to-cf"]
    lowered = subprocess.run(command, input=KERNELS, text=True, capture_output=True, check=True)
    assert analyse(lowered.stdout) == analyse(KERNELS)


@pytest.mark.parametrize(
    "body",
    [
        # The sum wraps for %n = 2^63 - 1.
        """%end = arith.addi %n, %c4 : index
        %starts = arith.cmpi sge, %n, %c0 : index
        %ends = arith.cmpi sle, %end, %c16 : index
        %fits = arith.andi %starts, %ends : i1
        scf.if %fits { memref.store %x, %a[%n] : memref<16xi8> }""",
        # The product is negative for %n = 2^61 + 1.
        """%key = arith.maxsi %n, %c0 : index
        %hash = arith.muli %key, %c4 : index
        %slot = arith.remsi %hash, %c16 : index
        memref.store %x, %a[%slot] : memref<16xi8>""",
        # The counter wraps for %w = 2^31 - 1.
        """%zero = arith.constant 0 : i32
        %step = arith.constant 6 : i32
        %size = arith.index_cast %w : i32 to index
        %b = memref.alloc(%size) : memref<?xi8>
        scf.for %i = %zero to %w step %step : i32 {
          %at = arith.index_cast %i : i32 to index
          memref.store %x, %b[%at] : memref<?xi8>
        }""",
        # The index is negative from element 2^31 on.
        """%size = memref.dim %any, %c0 : memref<?xi8>
        scf.for %i = %c0 to %size step %c1 {
          %narrow = arith.index_cast %i : index to i32
          %at = arith.index_cast %narrow : i32 to index
          memref.store %x, %any[%at] : memref<?xi8>
        }""",
    ],
    ids=["range check", "hash", "counter", "cast"],
)
@pytest.mark.parametrize("rules", [["out-of-bounds"], RULE_NAMES], ids=["default", "all"])
def test_what_is_wrong_only_where_it_wraps_is_undecided(body, rules):
    found, counts = analyse(function(body), rules)
    assert [one for one in found if one.severity == "error"] == []
    assert (counts[PROVED], counts["undecided"]) == (0, 1)


@pytest.mark.parametrize("step", [1, 2])
def test_a_size_that_would_wrap_is_no_excuse(step):
    body = f"""%step = arith.constant {step} : i32
    %zero = arith.constant 0 : i32
    %size = memref.dim %any, %c0 : memref<?xi8>
    %end = arith.index_cast %size : index to i32
    scf.for %i = %zero to %end step %step : i32 {{
      %next = arith.addi %i, %step : i32
      %at = arith.index_cast %next : i32 to index
      memref.store %x, %any[%at] : memref<?xi8>
    }}"""
    assert [one.rule for one in analyse(function(body))[0]] == ["out-of-bounds"]


def test_a_hash_is_not_put_to_isl_which_would_take_minutes():
    body = """%factor = arith.constant 91 : i32
    %seed = arith.constant 546 : i32
    %buckets = arith.constant 7 : i32
    %product = arith.muli %w, %factor : i32
    %hash = arith.addi %product, %seed : i32
    %bucket = arith.remui %hash, %buckets : i32
    %at = arith.index_cast %bucket : i32 to index
    affine.for %i = 0 to 12 {
      %slot = arith.addi %at, %i : index
      memref.store %x, %a[%slot] : memref<16xi8>
    }"""
    found, counts = analyse(function(body), RULE_NAMES)
    assert {one.severity for one in found} <= {"warning"} and counts["undecided"] == 1


def test_each_of_many_nested_loops_of_blocks_is_proved():
    assert analyse(nested_loops_of_blocks(300))[1][PROVED] == 300


def test_without_isl_its_questions_are_undecided(monkeypatch):
    text = function("""%b = memref.alloc(%n) : memref<?xi8>
    affine.for %i = 0 to %n { affine.store %x, %b[%i + 1] : memref<?xi8> }
    affine.for %i = 0 to 17 { affine.store %x, %a[%i] : memref<16xi8> }
    affine.for %i = 0 to %n { affine.store %x, %b[%i] : memref<?xi8> }""")
    assert len(analyse(text)[0]) == 2
    monkeypatch.setitem(sys.modules, "islpy", None)
    monkeypatch.delitem(sys.modules, "memrefkit.analysis.solving.integer_sets")
    (finding,), counts = analyse(text)
    assert finding.message == "when %i = 16 this writes index 16, but dim 0 has 16 elements"
    assert counts == {PROVED: 1, "undecided": 1}
