"""Joining and wrapping lines changes no finding."""

import os
from random import Random

import pytest

import memrefkit as mk
from memrefkit.syntax.chunks import split_for_checking
from support.line_breaks import findings, layouts, without_comments
from support.oracle import SHARED

UNKNOWN_OPS = [
    "x.barrier",
    "x.use %i",
    "x.use %i : index",
    "%t = x.thread_id y",
    "%t = x.get",
    "%t, %u = x.two %i : index -> (index, index)",
    "x.fill ins(%f : f32) outs(%m : memref<4xf32>)",
    "x.wait load(9)",
    "x.reduce arith.addf %m",
    "x.hook %m for memref.store",
    '%t = x.call "name"(%i) : (index) -> index',
    'x.pattern "memref.load"(%m : !x.value)',
    "%t = x.constant : !x.buffer = dense<1> : tensor<1xi8>",
    "x.launch blocks(%b) in (%n = %i) memory %i { memref.store %f, %m[%b] : memref<4xf32> }",
    "x.func @k(%a: f32) kernel pure { x.use %a yield %a }",
    "%t = x.while(%k = %i) cond { x.use %k } do { x.use %k }",
    "%t = x.get x.region { %a, %b = x.two %t %c = arith.addi %a, %b : index }",
    "x.region { ^entry(%a: f32): yield %a }",
    "x.region { %a = arith.addf %f, %f : f32 yield %a : f32 }",
    "x.region { (%a: f32): %b = arith.addf %a, %a : f32 }",
    "x.region { args(%a: f32): x.use %a %b = arith.addf %a, %a : f32 }",
]
WRONG_OPS = [
    "call @g(%f) : (f32) -> ()",
    "%w = call @g(%i) : (index) -> f32",
    "func.call @missing() : () -> ()",
    '"memref.dealloc"(%f) : (f32) -> ()',
    '"y.use"(%f) : (i8) -> ()',
    "memref.load %m[%i, %i] : memref<4xf32>",
    "memref.subview %m[1] [2] [1] : memref<4xf32> to memref<2xf32>",
    "memref.store %i, %m[%i] : memref<4xf32>",
    "%w = arith.addi %f, %f : f32",
    "y.use %missing",
]


def function(body):
    head = "func.func @f(%m: memref<4xf32>, %i: index, %f: f32) {"
    return f"func.func private @g(index)\n{head}\n{body}\nreturn\n}}\n"


@pytest.mark.parametrize("is_nested", [False, True])
@pytest.mark.parametrize("unknown", UNKNOWN_OPS)
def test_an_unknown_op_hides_no_error_and_causes_none(unknown, is_nested):
    for wrong in ["", *WRONG_OPS]:
        body = f"{unknown}\n{wrong}"
        if is_nested:  # where ops of the unknown dialect need no prefix
            body = f"x.scope {{\nscf.execute_region {{\n{body}\nscf.yield\n}}\n}}"
        text = function(body)
        expected = findings(text)
        rules = [rule for rule, *_ in expected[1] if rule != "old-spelling"]
        assert rules == ["verify"] * bool(wrong), wrong
        for name, other in layouts(text, Random(0)):
            assert findings(other) == expected, (name, wrong)


@pytest.mark.parametrize("unknown", UNKNOWN_OPS)
def test_what_is_printed_reads_back(unknown):
    printed = str(mk.parse(function(unknown)))
    assert str(mk.parse(printed)) == printed


@pytest.mark.shared
def test_the_corpus():
    """A file in `MEMREFKIT_CORPUS_STEP` is read; after a syntax error, lines guide the recovery."""
    step = int(os.environ.get("MEMREFKIT_CORPUS_STEP", "25"))
    for path in sorted((SHARED / "corpus").rglob("*.mlir"))[::step]:
        whole = path.read_text(errors="replace")
        for chunk in split_for_checking(whole):
            text = without_comments(whole[chunk.start : chunk.end])
            expected = findings(text)
            if all(rule != "syntax" for rule, *_ in expected[1]):
                for name, other in layouts(text, Random(chunk.start)):
                    assert findings(other) == expected, (path, chunk, name)
