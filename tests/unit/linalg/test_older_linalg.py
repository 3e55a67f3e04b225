"""The forms of other releases are read with a warning, and `--fix` upgrades them."""

import pytest

import memrefkit as mk
from support.differential import their_outcomes
from support.fixing import findings, new_text, old_text, repaired

M, T = "memref<4x4xf32>", "tensor<4x4xf32>"
B = "memref<2x4x4xf32>"
ID = "affine_map<(d0, d1) -> (d0, d1)>"
BODY = "^bb0(%e: f32):\n    %n = arith.negf %e : f32\n    linalg.yield %n : f32\n  }"


def maps(loops, *results):
    return f"indexing_maps = [{', '.join(f'affine_map<({loops}) -> ({one})>' for one in results)}]"


CASES = [
    f"linalg.fill«(%x, %m) : f32, {M}| ins(%x : f32) outs(%m : {M})»",
    f"linalg.fill«(%m, %x) : {M}, f32| ins(%x : f32) outs(%m : {M})»",
    f"%r = linalg.fill«(%x, %t) : f32, {T}| ins(%x : f32) outs(%t : {T})» -> {T}",
    f"linalg.copy«(%m, %m) : {M}, {M}| ins(%m : {M}) outs(%m : {M})»",
    f"«linalg.matmul_transpose_a|linalg.matmul {maps('d0, d1, d2', 'd2, d0', 'd2, d1', 'd0, d1')}»"
    f" ins(%m, %m : {M}, {M}) outs(%m : {M})",
    "«linalg.batch_matmul_transpose_b|linalg.batch_matmul "
    f"{maps('d0, d1, d2, d3', 'd0, d1, d3', 'd0, d2, d3', 'd0, d1, d2')}»"
    f" ins(%b, %b : {B}, {B}) outs(%b : {B})",
    "«linalg.matmul_unsigned|linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}»"
    f" ins(%m, %m : {M}, {M}) outs(%m : {M})",
    "«linalg.elemwise_unary {fun = #linalg.unary_fn<abs>}"
    f"|linalg.elementwise kind=#linalg.elementwise_kind<abs>» ins(%m : {M}) outs(%m : {M})",
    "«linalg.elemwise_binary|linalg.elementwise kind=#linalg.elementwise_kind<add> "
    f"{maps('d0, d1', 'd0, d1', '', 'd0, d1')}» ins(%m, %x : {M}, f32) outs(%m : {M})",
    f"%r = «tensor|linalg».pack %t inner_dims_pos = [] inner_tiles = [] into %t : {T} -> {T}",
    f"%r = «tensor|linalg».unpack %t inner_dims_pos = [] inner_tiles = [] into %t : {T} -> {T}",
    f'linalg.generic {{indexing_maps = [{ID}], iterator_types = ["parallel", '
    f'"«window|reduction»"]}} outs(%m : {M}) {{\n  {BODY}',
    f"linalg.map ins(%m : {M}) outs(%m : {M})\n"
    "    (%e: f32«|, %unused_init: f32») {\n      linalg.yield %e : f32\n    }",
]
GENERIC = [
    f'"linalg.generic"(%m) ({{\n  {BODY}) {{indexing_maps = [{ID}], iterator_types = ["parallel", '
    f'"parallel"], operand_segment_sizes = dense<[0, 1]> : vector<2xi32>}} : ({M}) -> ()',
    '"linalg.fill"(%x, %m) ({\n  ^bb0(%e: f32, %o: f32):\n    linalg.yield %e : f32\n  })'
    f" : (f32, {M}) -> ()",
]
OPAQUE = [
    f"linalg.copy(%m, %m) {{inputPermutation = {ID}}} : {M}, {M}",
    f"linalg.elementwise kind=#linalg.elementwise_kind<sin> ins(%m : {M}) outs(%m : {M})",
    f"linalg.elemwise_unary ins(%i : i32) outs(%m : {M})",
    f"linalg.pack %m inner_dims_pos = [] inner_tiles = [] into %m : {M} -> {M}",
    f"linalg.conv(%m, %m, %m) : {M}, {M}, {M}",
]


def function(statement):
    arguments = f"%x: f32, %i: i32, %m: {M}, %t: {T}, %b: {B}"
    return f"func.func @f({arguments}) {{\n  {statement}\n  return\n}}\n"


@pytest.mark.parametrize("case", CASES)
def test_an_older_form_is_the_op_of_today(case):
    old, new = function(old_text(case)), function(new_text(case))
    assert [one.rule for one in findings(old)] == ["old-spelling"]
    assert str(mk.parse(old)) == str(mk.parse(new))
    assert repaired(old).text == new


@pytest.mark.parametrize("statement", GENERIC)
def test_an_older_generic_form_is_upgraded(statement):
    assert {one.rule for one in findings(function(statement))} == {"old-spelling"}
    assert not findings(repaired(function(statement)).text)


@pytest.mark.parametrize("statement", OPAQUE)
def test_what_cannot_be_read_is_opaque(statement):
    (finding,) = findings(function(statement))
    assert finding.rule == "old-spelling" and isinstance(finding.op, mk.OpaqueOp)


def test_a_kind_that_no_release_has_is_an_error():
    statement = (
        f"linalg.elementwise kind=#linalg.elementwise_kind<xep> ins(%m : {M}) outs(%m : {M})"
    )
    assert "ElementwiseKind to be one of" in findings(function(statement))[0].message


@pytest.mark.oracle
def test_mlir_takes_the_upgrades():
    texts = [repaired(function(old_text(case))).text for case in CASES + GENERIC]
    assert not [one for one in their_outcomes(texts) if one.startswith("error")]
