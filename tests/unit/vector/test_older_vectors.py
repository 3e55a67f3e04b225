"""The vector ops as earlier releases write them."""

import pytest

import memrefkit as mk
from support.fixing import findings, new_text, old_text, repaired

_DOT = "[affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>]"


def _function(line):
    arguments = "%m: vector<2x4xf32>, %v: vector<4xf32>, %k: vector<4xi8>, %x: f32, %i: index"
    return (
        f"func.func @f({arguments}, %a: memref<?xf32>, %n: i32) {{\n  %r = {line}\n  return\n}}\n"
    )


@pytest.mark.parametrize(
    "line",
    [
        "vector.extract %m[1] :«| vector<4xf32> from» vector<2x4xf32>",
        "vector.extract %m[1« : i32|», 3« : i32|»] :«| f32 from» vector<2x4xf32>",
        "vector.insert %v, %m«| »[1« : i32|»] : vector<4xf32> into vector<2x4xf32>",
        "vector.«extractelement|extract» %v[%i« : index|»] :«| f32 from» vector<4xf32>",
        "vector.«insertelement|insert» %x, %v«| »[%i« : index|»] :«| f32 into» vector<4xf32>",
        "vector.«splat|broadcast» %x :«| f32 to» vector<2x4xf32>",
        "vector.interleave %v, %v : vector<4xf32>«| -> vector<8xf32>»",
        "vector.reduction <«maxf|maxnumf»>, %v : vector<4xf32> into f32",
        'vector.reduction «"min"|<minsi>», %k : vector<4xi8> into i8',
        'vector.reduction «"add"|<add>», %v, %x : vector<4xf32> into f32',
        "vector.outerproduct %v, %x, %v {kind = #vector.kind<«minf|minnumf»>} : vector<4xf32>, f32",
    ],
)
def test_an_older_custom_form_is_upgraded(line):
    old, new = old_text(_function(line)), new_text(_function(line))
    assert {one.rule for one in findings(old)} == {"old-spelling"}
    assert str(mk.parse(old)) == str(mk.parse(new))
    assert repaired(old)[0] == new
    assert findings(new) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            '"vector.transpose"(%m) <{transp = [1, 0]}> : (vector<2x4xf32>) -> vector<4x2xf32>',
            "vector.transpose %m, [1, 0] : vector<2x4xf32> to vector<4x2xf32>",
        ),
        (
            '"vector.extract"(%v) {position = [2 : i32]} : (vector<4xf32>) -> f32',
            "vector.extract %v[2] : f32 from vector<4xf32>",
        ),
        (
            '"vector.constant_mask"() <{mask_dim_sizes = [3]}> : () -> vector<4xi1>',
            "vector.constant_mask [3] : vector<4xi1>",
        ),
        (
            f'"vector.contract"(%v, %v, %x) {{indexing_maps = {_DOT}, iterator_types = '
            '["reduction"]} : (vector<4xf32>, vector<4xf32>, f32) -> f32',
            f'vector.contract {{indexing_maps = {_DOT}, iterator_types = ["reduction"]}} '
            "%v, %v, %x : vector<4xf32>, vector<4xf32> into f32",
        ),
        (
            '"vector.transfer_read"(%a, %i, %x) {operand_segment_sizes = array<i32: 1, 1, 1, 0>, '
            "permutation_map = affine_map<(d0) -> (d0)>} : (memref<?xf32>, index, f32) -> "
            "vector<4xf32>",
            "vector.transfer_read %a[%i], %x : memref<?xf32>, vector<4xf32>",
        ),
    ],
)
def test_an_older_generic_form_is_read(old, new):
    assert {one.rule for one in findings(_function(old))} == {"old-spelling"}
    assert str(mk.parse(_function(old))) == str(mk.parse(_function(new)))
    assert findings(repaired(_function(old))[0]) == []


@pytest.mark.parametrize(
    "line",
    [
        "vector.extractelement %v[%n : i32] : vector<4xf32>",
        "vector.transfer_read %a[%i], %x {masked = [false]} : memref<?xf32>, vector<4xf32>",
        "vector.multi_reduction <add>, %m [0] : vector<2x4xf32> to vector<4xf32>",
        "vector.step : vector<4xi32>",
        "vector.flat_transpose %v {rows = 2 : i32, columns = 2 : i32} : vector<4xf32> -> f32",
    ],
)
def test_what_has_no_plain_successor_stays_unchecked(line):
    [warning] = findings(_function(line))
    assert (warning.rule, warning.fix) == ("old-spelling", None)
