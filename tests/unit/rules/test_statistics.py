"""`--statistics`, and the reasons of undecided accesses."""

import json

import pytest

from memrefkit.checking import DEFAULT_RULES, check_source
from memrefkit.ir.source import Source
from memrefkit.report.statistics import UndecidedAccess
from memrefkit.rules.catalog import STATISTICS
from support.commands import check, write
from support.findings import analyse

HEAD = """func.func @f(%a: memref<?x?xi8>, %b: memref<?xi8>, %k: index, %star: memref<*xi8>) {
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c1 : memref<?x?xi8>
"""
ROW = "affine.for %i = 0 to %n { affine.load %b[%i] : memref<?xi8> }"
TILE = """affine.for %i = 0 to %n step 8 {
  %size = affine.min affine_map<(i)[n] -> (8, n - i)>(%i)[%n]
  %t = memref.subview %b[%i] [%size] [1] : memref<?xi8> to memref<?xi8, strided<[1], offset: ?>>
}"""
MUST = "the caller must promise that "


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (ROW, MUST + "dim 0 of %b is at least dim 1 of %a"),
        (TILE, MUST + "dim 0 of %b is at least dim 1 of %a"),
        (ROW.replace("[%i]", "[%i * 2 + 3]"), MUST + "dim 0 of %b is at least 2 * dim 1 of %a + 2"),
        (
            "%first = arith.muli %k, %n : index\n"
            "%row = memref.reinterpret_cast %a to offset: [%first], sizes: [%n], strides: [1]"
            " : memref<?x?xi8> to memref<?xi8, strided<[1], offset: ?>>",
            MUST + "%k is at least 0, and that %k is below dim 0 of %a",
        ),
        ("affine.load %b[5] : memref<?xi8>", MUST + "dim 0 of %b is at least 6"),
        (
            "memref.load %b[%k] : memref<?xi8>",
            MUST + "%k is at least 0, and that %k is below dim 0 of %b",
        ),
        (
            "%v = memref.cast %b : memref<?xi8> to memref<6xi8>\naffine.load %v[0] : memref<6xi8>",
            MUST + "dim 0 of %b is 6",
        ),
        (
            "%c0 = arith.constant 0 : index\n%m = memref.dim %b, %c0 : memref<?xi8>\n"
            "affine.for %i = 0 to %m step 4 { affine.load %b[%i + 3] : memref<?xi8> }",
            MUST + "dim 0 of %b is a multiple of 4",
        ),
        (
            "%j = other.index %k : index\n%v = memref.alloc() : memref<4xi8>\n"
            "memref.load %v[%j] : memref<4xi8>",
            "nothing shows that %j is at least 0, and that %j is at most 3",
        ),
        (
            "%v = memref.cast %star : memref<*xi8> to memref<6xi8>\n"
            "affine.load %v[0] : memref<6xi8>",
            "it is not known what %v is after the memref.cast on line 4",
        ),
    ],
)
def test_the_reason_of_an_undecided_access(body, reason):
    counts = check_source(Source(f"{HEAD}{body}\nreturn }}"), {*DEFAULT_RULES, STATISTICS}).counts
    assert [one.reason for one in counts if isinstance(one, UndecidedAccess)] == [reason]


def test_unproven_bounds_gives_the_promise():
    (finding,) = analyse(f"{HEAD}{ROW}\nreturn }}", ["unproven-bounds"])[0]
    assert finding.help == [MUST + "dim 0 of %b is at least dim 1 of %a"]


def test_the_command_lists_rules_ops_and_accesses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    others = "other.a\nother.b\nother.b\naffine.load %b[-1] : memref<?xi8>"
    write({"a.mlir": f"{HEAD}{ROW}\n{others}\nreturn }}"})
    assert check("a.mlir", "--statistics", "--format=concise").stdout.splitlines()[1:] == [
        "findings by rule:",
        "  1  out-of-bounds",
        "unchecked ops:",
        "  2  other.b",
        "  1  other.a",
        "undecided accesses:",
        f"  a.mlir:4:27: affine.load: {MUST}dim 0 of %b is at least dim 1 of %a",
    ]
    as_json = check("a.mlir", "--statistics", "--format=json")
    assert len(json.loads(as_json.stdout)) == 1 and "2  other.b" in as_json.stderr
