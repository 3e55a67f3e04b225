"""Text in the styles of other projects: no false alarm, and no error hidden by it."""

import pytest

import memrefkit as mk
from memrefkit.checking import check_source
from memrefkit.ir.source import Source

WRONG = "%w = memref.subview %m[1] [2] [1] : memref<4xf32> to memref<2xf32>"
STYLES = [
    "hw.module.extern @adder(in %a : i32, in %b : i32, out sum : i32)",
    'hw.module.extern @adder<W: i32 = 4>(out sum : i32, in %a "a.0" : i32)',
    '%r = sdy.all_reduce {"x":(1)2, "y"} %m : tensor<4xf32>',
    "acc.parallel num_gangs({%i : index, %i : index}) { acc.yield }",
    "x.odd (%i[] [<)\n ]",
    "%r.in, %r.out = calyx.register @r : i32, i32",
    "cuf.kernel<<<*, (%i, %i)>>> (%j : index) = (%i : index) to (%i : index) { x.use %j }",
    "%r = stablehlo.while(%k = %i) : index\n cond { x.yield %k } do {\n x.yield %k\n}",
    "aie.objectfifo @fifo(%i, {%i, %i}, 2 : i32) : !aie.objectfifo<memref<16xi32>>",
    "x.switch %i : index\ncase 1 {\n yield\n}\ndefault {\n yield\n}",
    "%0 = memref.alloc() : memref<f32>\nx.move %0->[%0-1]",
    "x.process {\n^again:\n x.wait ^again\n}",
    'affine.for %j loc("a.py":3:4) = 0 to 4 iter_args(%k loc(unknown) = %i) -> index {\n'
    "affine.yield %k : index\n}",
]


def function(body):
    return f"func.func @f(%m: memref<4xf32>, %i: index) {{\n{body}\nreturn\n}}\n"


def lines_with_errors(text):
    return [one.location.line for one in check_source(Source(text), ["verify"]).diagnostics]


@pytest.mark.parametrize("style", STYLES)
def test_only_the_wrong_op_after_it_is_reported(style):
    assert lines_with_errors(function(f"{style}\n{WRONG}")) == [style.count("\n") + 3]


@pytest.mark.parametrize("style", STYLES)
def test_what_is_printed_reads_back(style):
    printed = str(mk.parse(function(style)))
    assert str(mk.parse(printed)) == printed


def test_a_timing_report_ends_a_dump():
    report = f"==={'-' * 73}===\n   ... Execution time report ...\n  0.0010 (100.0%)  Total\n"
    dump = f"// -----// IR Dump After CSE (cse) //----- //\n{function(WRONG)}\n{report}"
    assert lines_with_errors(dump) == [3]
