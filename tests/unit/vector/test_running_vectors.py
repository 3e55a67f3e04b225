"""What a run does with vectors, beyond what the random programs show."""

import numpy as np
import pytest

from memrefkit.runtime import ExecutionError, run
from support.running import function

_INDICES = "".join(f"%c{n} = arith.constant {n} : index\n" for n in range(9))
_PAD = "%pad = ub.poison : f32\n"
_ROW = np.arange(6, dtype=np.float32)
_GRID = np.arange(12, dtype=np.float32).reshape(3, 4)


def _run(parameters, body, results, *arguments):
    return run(function(parameters, _INDICES + _PAD + body, results), *arguments)


def _fault(parameters, body, *arguments):
    with pytest.raises(ExecutionError) as raised:
        _run(parameters, body, "", *arguments)
    return raised.value.diagnostic.rule, raised.value.diagnostic.message


_PADDED = "%v = vector.transfer_read %a[%c4], %pad : memref<6xf32>, vector<4xf32>\n"


def test_padding_that_is_never_used_may_be_poison():
    body = f"""{_PADDED} %twice = arith.addf %v, %v : vector<4xf32>
        %last = vector.extract %twice[3] : f32 from vector<4xf32>
        %m = vector.constant_mask [2] : vector<4xi1>
        %all = vector.mask %m {{ vector.reduction <add>, %v, %last : vector<4xf32> into f32 }}
            : vector<4xi1> -> f32
        %root = math.sqrt %all : f32
        %moved = vector.insert %root, %twice[2] : f32 into vector<4xf32>
        %sum = vector.mask %m {{ vector.reduction <add>, %moved : vector<4xf32> into f32 }}
            : vector<4xi1> -> f32"""
    assert _run("%a: memref<6xf32>", body, "%sum : f32", _ROW) == 18


@pytest.mark.parametrize(
    "use",
    [
        "vector.print %v : vector<4xf32>",
        "%s = vector.reduction <add>, %v : vector<4xf32> into f32\nvector.print %s : f32",
        "vector.store %v, %a[%c0] : memref<6xf32>, vector<4xf32>\n"
        "%x = memref.load %a[%c2] : memref<6xf32>",
        "%b = memref.alloca() : memref<vector<4xf32>>\n"
        "memref.store %v, %b[] : memref<vector<4xf32>>\n"
        "%w = memref.load %b[] : memref<vector<4xf32>>\nvector.print %w : vector<4xf32>",
    ],
)
def test_a_use_of_an_unwritten_lane_is_a_fault(use):
    assert _fault("%a: memref<6xf32>", _PADDED + use, _ROW.copy())[0] == "uninitialized-read"


@pytest.mark.parametrize("kind", ["memref", "tensor"])
def test_a_lane_past_the_end_is_named(kind):
    body = f"""%m = vector.create_mask %c3 : vector<4xi1>
        %v = vector.transfer_read %a[%c4], %pad, %m {{in_bounds = [true]}}
            : {kind}<6xf32>, vector<4xf32>"""
    assert _fault(f"%a: {kind}<6xf32>", body, _ROW) == (
        "out-of-bounds",
        f"'vector.transfer_read' reads element [6] of a {kind} of sizes [6] in lane [2]: "
        "index 6 is out of bounds for dim 0",
    )


@pytest.mark.parametrize("kind", ["memref", "tensor"])
def test_a_mask_is_in_the_order_of_memory(kind):
    body = f"""%m = vector.create_mask %c1, %c2 : vector<2x3xi1>
        %rest = arith.constant dense<-1.0> : vector<3x2x2xf32>
        %v = vector.mask %m, %rest {{
          vector.transfer_read %a[%c2, %c1], %pad {{in_bounds = [true, true, true],
            permutation_map = affine_map<(i, j) -> (j, 0, i)>}} : {kind}<3x4xf32>, vector<3x2x2xf32>
        }} : vector<2x3xi1> -> vector<3x2x2xf32>"""
    found = _run(f"%a: {kind}<3x4xf32>", body, "%v : vector<3x2x2xf32>", _GRID)
    assert found.tolist() == [[[9, -1]] * 2, [[10, -1]] * 2, [[-1, -1]] * 2]


@pytest.mark.parametrize(("column", "written"), [(0, 6), (3, 2)])
def test_a_write_to_a_tensor_gives_a_new_one(column, written):
    body = f"""%w = vector.transfer_write %v, %a[%c1, %c{column}]
        {{permutation_map = affine_map<(i, j) -> (j, i)>}} : vector<3x2xf32>, tensor<3x4xf32>"""
    vector, expected = -np.arange(1, 7, dtype=np.float32).reshape(3, 2), _GRID.copy()
    expected[1:, column : column + 3] = vector.T[:, : written // 2]
    types = "%a, %w : tensor<3x4xf32>, tensor<3x4xf32>"
    old, new = _run("%a: tensor<3x4xf32>, %v: vector<3x2xf32>", body, types, _GRID, vector)
    assert (old.tolist(), new.tolist()) == (_GRID.tolist(), expected.tolist())


def test_offsets_and_a_row_at_a_fixed_column_go_on_through_the_rows():
    body = """%at = arith.constant dense<[-1, 6]> : vector<2xi32>
        %m = arith.constant dense<true> : vector<2xi1>
        %rest = ub.poison : vector<2xf32>
        %g = vector.gather %a[%c1, %c0][%at], %m, %rest
            : memref<3x4xf32>, vector<2xi32>, vector<2xi1>, vector<2xf32> into vector<2xf32>
        %v = vector.load %a[%c0, %c3] : memref<3x4xf32>, vector<2xf32>"""
    found = _run("%a: memref<3x4xf32>", body, "%g, %v : vector<2xf32>, vector<2xf32>", _GRID)
    assert [one.tolist() for one in found] == [[3, 10], [3, 4]]
    body = "%v = vector.load %a[%c0, %j] : memref<3x4xf32>, vector<2xf32>"
    assert _fault("%a: memref<3x4xf32>, %j: index", body, _GRID, 3)[0] == "out-of-bounds"


def test_the_rows_of_a_stored_mask_can_be_loaded():
    body = """%m = vector.create_mask %c2, %c3 : vector<3x5xi1>
        %a = memref.alloca() : memref<vector<3x5xi1>>
        memref.store %m, %a[] : memref<vector<3x5xi1>>
        %rows = vector.type_cast %a : memref<vector<3x5xi1>> to memref<3xvector<5xi1>>
        %row = memref.load %rows[%c1] : memref<3xvector<5xi1>>"""
    assert _run("", body, "%row : vector<5xi1>").tolist() == [1, 1, 1, 0, 0]


@pytest.mark.parametrize(
    ("inclusive", "sums"), [("true", [[0, 1, 3], [3, 7, 12]]), ("false", [[9, 9, 10], [8, 11, 15]])]
)
def test_scan(inclusive, sums):
    body = f"""%first = arith.constant dense<[9.0, 8.0]> : vector<2xf32>
        %all, %last = vector.scan <add>, %v, %first {{inclusive = {inclusive}, reduction_dim = 1}}
            : vector<2x3xf32>, vector<2xf32>"""
    results = "%all, %last : vector<2x3xf32>, vector<2xf32>"
    found = _run("%v: vector<2x3xf32>", body, results, _ROW.reshape(2, 3))
    assert [one.tolist() for one in found] == [sums, [row[-1] for row in sums]]


def test_a_masked_contraction_widens_and_leaves_out():
    body = """%m = vector.create_mask %c2 : vector<3xi1>
        %r = vector.mask %m { vector.contract {iterator_types = ["reduction"], indexing_maps = [
            affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>]}
            %v, %v, %x : vector<3xi8>, vector<3xi8> into i32 } : vector<3xi1> -> i32"""
    assert _run("%v: vector<3xi8>, %x: i32", body, "%r : i32", np.int8([100, -100, 7]), 1) == 20001


def test_a_scalable_vector_has_the_lanes_that_its_type_shows():
    body = """%n = vector.vscale
        %v = vector.load %a[%n] : memref<6xf32>, vector<[4]xf32>
        %half = vector.scalable.extract %v[2] : vector<2xf32> from vector<[4]xf32>
        %w = vector.scalable.insert %half, %v[0] : vector<2xf32> into vector<[4]xf32>"""
    assert _run("%a: memref<6xf32>", body, "%w : vector<[4]xf32>", _ROW).tolist() == [3, 4, 3, 4]


@pytest.mark.parametrize(("lanes", "races"), [(2, False), (3, True)])
def test_only_lanes_that_are_on_race(lanes, races):
    body = f"""scf.parallel (%i) = (%c0) to (%c4) step (%c2) {{
          %m = vector.create_mask %c{lanes} : vector<4xi1>
          %v = vector.step : vector<4xindex>
          vector.maskedstore %a[%i], %m, %v : memref<6xindex>, vector<4xi1>, vector<4xindex>
        }}"""
    array = np.zeros(6, np.int64)
    if races:
        assert _fault("%a: memref<6xindex>", body, array)[0] == "data-race"
    else:
        _run("%a: memref<6xindex>", body, "", array)
        assert array.tolist() == [0, 1, 0, 1, 0, 0]


@pytest.mark.parametrize(
    ("before", "rule"),
    [("memref.dealloc %a : memref<8xf32>", "use-after-free"), ("", "misaligned")],
)
def test_the_other_memory_checks(before, rule):
    body = f"""%a = memref.alloc() : memref<8xf32>
        {before}
        %v = vector.load %a[%c1] {"" if before else "{alignment = 16}"}
            : memref<8xf32>, vector<4xf32>"""
    assert _fault("", body)[0] == rule
