"""Each independent error is reported, once, and nothing is held against an opaque op."""

import pytest

from memrefkit.checking import check_source
from memrefkit.ir.source import Source

WRONG = "%w = memref.subview %m[1] [2] [1] : memref<4xf32> to memref<2xf32>"


def errors(body, head="func.func @f(%m: memref<4xf32>, %i: index) {"):
    source = Source(f"{head}\n{body}\nreturn\n}}\n")
    return [(one.location.line, one.rule) for one in check_source(source, ["verify"]).diagnostics]


@pytest.mark.parametrize(
    "broken",
    [
        "%a = memref.load %m[%i : memref<4xf32>",
        "%a = memref.load %m[%i] :",
        "%a = memref.load %m[%i] : memref<4xf32",
        "%a = memref.load %m[%i] : memref<4?xf32>",
        "%a = memref.lod %m[%i] : memref<4xf32>",
        "%a = memref.load %m[%i] : !undefined",
        '%a = x.op "unclosed',
        "%a = x.op (%m",
        "%a = memref.load $ %m[%i] : memref<4xf32>",
    ],
)
def test_reading_goes_on_after_a_syntax_error(broken):
    use = "memref.store %a, %m[%i] : memref<4xf32>"
    assert errors(f"{broken}\n{WRONG}\n{use}") == [(2, "syntax"), (3, "verify")]


def test_the_body_of_a_broken_function_is_verified():
    assert errors(WRONG, "func.func @f(%m: memref<4xf32>,) {") == [(1, "syntax"), (2, "verify")]


def test_a_broken_alias_is_reported_once():
    head = "!t = memref<4x>\nfunc.func @f(%m: memref<4xf32>) {"
    assert errors("%a = memref.alloc() : !t\nmemref.dealloc %a : !t", head) == [(1, "syntax")]


def test_a_wrong_result_type_is_not_reported_at_its_uses():
    use = "%x = memref.load %w[%i] : memref<2xf32, strided<[1], offset: 1>>"
    assert errors(f"{WRONG}\n{use}") == [(2, "verify")]


def test_uses_of_a_redefined_name_are_not_blamed():
    body = "%i = memref.alloc() : memref<f32>\nmemref.dealloc %i : memref<f32>"
    assert errors(body) == [(2, "verify")]


def test_a_misspelt_op_gets_a_suggestion():
    (error,) = check_source(Source("%a = memref.subveiw %b"), ["verify"]).diagnostics
    assert error.message.endswith("did you mean 'memref.subview'?")


@pytest.mark.parametrize(
    "body",
    [
        "x.launch blocks(%b) in (%g = %i)\n  module(@m) {\n"
        "  %x = memref.load %m[%b] : memref<4xf32>\n}",
        "x.reduce arith.addf %m",
        "x.hook %m for memref.store",
        "x.herd tile (%t) in (%s = %i)",
        "x.map { arith.addf } ins(%m : memref<4xf32>)",
        "x.map { arith.addf {fast} } ins(%m : memref<4xf32>)",
        'x.generic {\n  maps = [1],\n  kind = "a"} ins(%m : memref<4xf32>) {\n'
        "^b(%e: f32):\n  x.yield %e\n}",
        "%t = x.cast %m : memref<4xf32> -> tensor<?xf32>{%i}",
        "x.async(%m as %inner: memref<4xf32>) {\n  memref.dealloc %inner : memref<4xf32>\n}",
        "x.isolated {\n  %m = arith.constant 1 : i8\n  %y = arith.addi %m, %m : i8\n}",
        "x.graph {\n  x.use %later\n  %later = x.def\n}",
        "x.body {\n  %v = load %m, something\n  return %v\n}",
        'x.op <size = 1, bound <= 2> #x.y<(d0 >= 0) -> "}">',
        "%a = x.one %b = x.two %a %c = arith.addi %a, %b : index",
        'x.pattern "memref.load"(%m : !x.value)',
    ],
)
def test_an_opaque_op_is_read_past(body):
    assert errors(f"{body}\n{WRONG}") == [(body.count("\n") + 3, "verify")]
