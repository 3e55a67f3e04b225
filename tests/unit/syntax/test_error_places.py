"""The words and the places of errors in the text."""

import copy

import pytest

import memrefkit as mk
from memrefkit.checking import check_source
from memrefkit.ir.source import Source
from support.oracle import mlir_opt

WIDE = f"memref<4x{2**63 - 1}xf32, strided<[16, 1]>>"
AS_IN_MLIR = {
    '""() : () -> ()': "1:1: empty operation name is invalid",
    '%a, %a = "a.b"() : () -> (i1, i1)': "1:5: redefinition of SSA value '%a'",
    "%a arith.constant 0 : index": "1:3: expected '=' after SSA name",
    "func.func @f() { cf.br ^nowhere }": "1:24: reference to an undefined block",
    "func.func @f(%a: i1, %a: i1) { return }": "1:22: region entry argument '%a' is already in use",
    '"a.b"() : () -> () loc(1)': "1:24: expected location instance",
    "module\n": "1:7: expected '{' to begin a region",
}
REFUSED = {
    "#big = dense<300> : tensor<i8>": "integer constant out of range for type",
    "#big = 300 : i8": "integer constant out of range for attribute",
    '"\\q"() : () -> ()': "unknown escape in string literal",
    "%c = constant 1 : index ]": "expected operation name in quotes",
    "#one 1": "expected '=' in attribute alias definition",
    "% = arith.constant 0 : index": "",
    '"a.b"() : i32': "expected function type",
    "func.func private @f(%a#0: i1)": "result number not allowed in argument list",
    'module @m attributes {sym_visibility = "x"} {}': "visibility expected to be one of",
}


def errors(text):
    found = check_source(Source(text), ["verify"]).diagnostics
    return [f"{one.location.line}:{one.location.column}: {one.message}" for one in found]


@pytest.mark.parametrize("text", AS_IN_MLIR)
def test_place_and_words(text):
    assert errors(text) == [AS_IN_MLIR[text]]


@pytest.mark.oracle
@pytest.mark.parametrize("text", AS_IN_MLIR)
def test_mlir_says_the_same(text):
    assert AS_IN_MLIR[text].replace(" ", " error: ", 1) in mlir_opt(text).stderr


@pytest.mark.parametrize("text", REFUSED)
def test_words(text):
    (error,) = errors(text)
    assert REFUSED[text] in error


def test_an_attribute_alone_raises_a_parse_error():
    with pytest.raises(mk.ParseError, match="out of range"):
        mk.parse_attribute("300 : i8")


def test_a_missing_brace_is_reported_where_the_indentation_shows_it():
    text = "module {\n  func.func @f(%c: i1) {\n    scf.if %c {\n    return\n  }\n}\n"
    assert "3:15: expected operation name in quotes: this '{' is never closed" in errors(text)


def test_thousands_of_errors_in_one_op_each_have_their_place():
    operands = ",\n".join(f"%u{number}" for number in range(20_000))
    places = [error.partition(" ")[0] for error in errors(f"a.b\n{operands}")]
    assert places == [f"{line}:1:" for line in range(2, 20_002)]


def test_an_assigned_type_is_verified():
    module = mk.parse("%m = memref.alloc() : memref<4xf32>")
    assert module.verify() == []
    (alloc,) = module.walk("memref.alloc")
    alloc.results[0].type = mk.parse_type("memref<?xf32>")
    assert len(module.verify()) == 1


def test_a_field_cannot_be_assigned():
    module = mk.parse("%m = memref.alloc() : memref<f32>\nmemref.dealloc %m : memref<f32>")
    with pytest.raises(mk.RewriteError, match="set_operand"):
        module.body.last.memref = module.body.first.results[0]


def test_a_deep_copy_points_to_clone():
    with pytest.raises(mk.RewriteError, match="clone"):
        copy.deepcopy(mk.parse(""))


def test_an_opaque_op_may_mention_any_symbol():
    assert errors('x.call @"\\q"') == []


@pytest.mark.parametrize(
    "op",
    [
        f"memref.view %m[%i][] : memref<8xi8> to memref<{2**63 - 1}xf32, strided<[2]>>",
        f"memref.collapse_shape %w [[0, 1]] : {WIDE} into memref<16xf32, strided<[1]>>",
    ],
)
def test_an_error_stays_when_its_advice_would_overflow(op):
    text = f"func.func @f(%m: memref<8xi8>, %w: {WIDE}, %i: index) {{\n%r = {op}\nreturn\n}}"
    assert [error[:4] for error in errors(text)] == ["2:6:"]


@pytest.mark.parametrize("space", ["", " ", "\t", " \r"])
def test_space_may_follow_an_expectation(space):
    text = "// expected-error@+1 {{dynamic}}" + space + "\n%m = memref.alloc() : memref<?xf32>"
    assert errors(text) == []


@pytest.mark.parametrize(
    ("stray", "name"),
    [("\xa0", "U+00A0 (no-break space)"), ("\x1b", "U+001B"), ("\udce9", "the byte 0xE9")],
)
def test_an_invisible_character_is_named(stray, name):
    source = Source(f"%m = memref.alloc() {stray}: memref<f32>")
    (error,) = check_source(source, ["verify"]).diagnostics
    assert name in error.help[0]
