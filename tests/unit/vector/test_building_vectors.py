"""Building vector ops, and what their errors explain."""

import pytest

import memrefkit as mk
from memrefkit.dialects import vector
from memrefkit.layout.affine import AffineMap, dim
from memrefkit.report.explanations import explain
from support.fixing import findings

_ARGUMENTS = """%m: vector<2x4xf32>, %v: vector<4xf32>, %s: vector<[4]xf32>, %on: vector<4xi1>,
    %at: vector<4xi32>, %x: f32, %i: index, %a: memref<4xf32>, %t: tensor<?xf32>"""


def _function(line=""):
    return f"func.func @f({_ARGUMENTS}) {{\n{line}\nreturn\n}}"


def test_each_op_can_be_built():
    module = mk.parse(_function())
    block = module.walk("func.func")[0].regions[0].blocks[0]
    m, v, s, on, at, x, i, a, t = block.arguments
    matvec = [AffineMap.identity(2), AffineMap(2, 0, [dim(1)]), AffineMap(2, 0, [dim(0)])]
    pair = vector.FromElementsOp.build([x, x], mk.parse_type("vector<2xf32>"))
    ops = [
        pair,
        vector.ContractionOp.build(m, v, pair.result, matvec, ["parallel", "reduction"]),
        vector.OuterProductOp.build(pair.result, v, m),
        vector.MaskOp.build(on, vector.ReductionOp.build("add", v, x)),
        vector.MultiDimReductionOp.build("mul", m, v, [0]),
        vector.ScanOp.build("add", m, v, 0),
        vector.BroadcastOp.build(v, m.type),
        vector.ShapeCastOp.build(m, mk.parse_type("vector<8xf32>")),
        vector.BitCastOp.build(v, at.type),
        vector.TypeCastOp.build(a),
        vector.TransposeOp.build(m, [1, 0]),
        vector.ShuffleOp.build(m, m, [3]),
        vector.InterleaveOp.build(v, v),
        vector.DeinterleaveOp.build(m),
        vector.ExtractOp.build(m, [i]),
        vector.InsertOp.build(x, m, [1, i]),
        vector.ToElementsOp.build(v),
        vector.ExtractStridedSliceOp.build(m, [1], [1]),
        vector.InsertStridedSliceOp.build(v, m, [1, 0]),
        vector.ScalableExtractOp.build(s, 0, v.type),
        vector.ScalableInsertOp.build(v, s, 0),
        vector.CreateMaskOp.build([i], on.type),
        vector.ConstantMaskOp.build([2], on.type),
        vector.StepOp.build(mk.parse_type("vector<4xindex>")),
        vector.VectorScaleOp.build(),
        vector.FMAOp.build(v, v, v),
        vector.PrintOp.build("done"),
        vector.TransferReadOp.build(t, [i], x, v.type, mask=on),
        vector.TransferWriteOp.build(v, t, [i], in_bounds=[True]),
        vector.LoadOp.build(a, [i], v.type),
        vector.StoreOp.build(v, a, [i]),
        vector.MaskedLoadOp.build(a, [i], on, v),
        vector.MaskedStoreOp.build(a, [i], on, v),
        vector.ExpandLoadOp.build(a, [i], on, v),
        vector.CompressStoreOp.build(a, [i], on, v),
        vector.GatherOp.build(t, [i], at, on, v),
        vector.ScatterOp.build(t, [i], at, on, v),
    ]
    for op in ops:
        block.insert(op, block.last)
    assert module.verify() == []
    assert {type(op).__name__ for op in module.walk()} >= {*vector.__all__}
    assert str(mk.parse(str(module))) == str(module)


@pytest.mark.parametrize(
    ("line", "marked", "label", "reason"),
    [
        (
            'vector.contract {iterator_types = ["reduction", "parallel"], indexing_maps = ['
            "affine_map<(k, j) -> (k, j)>, affine_map<(k, j) -> (k)>, affine_map<(k, j) -> (j)>]} "
            "%m, %v, %v : vector<2x4xf32>, vector<4xf32> into vector<4xf32>",
            "4",
            "size of dim 0 is 4, but %m has 2",
            "the loop d0 runs along dim 0 of %m and along dim 0 of %v",
        ),
        (
            "vector.transpose %m, [1, 0] : vector<2x4xf32> to vector<4x3xf32>",
            "3",
            "size of dim 1 is 3, should be 2",
            "dim 1 of the result is dim 0 of the source",
        ),
        (
            "vector.extract %m[2] : vector<4xf32> from vector<2x4xf32>",
            "2",
            "dim 0 has 2 lanes",
            "names lane 2",
        ),
        (
            "vector.mask %on { vector.reduction <add>, %s : vector<[4]xf32> into f32 } "
            ": vector<4xi1> -> f32",
            "4",
            "size of dim 0 is 4, should be [4]",
            "a lane for each lane of the source",
        ),
    ],
)
def test_an_error_names_the_dim_and_the_reason(line, marked, label, reason):
    [error] = findings(_function(line))
    explain(error)
    assert (error.label.span.text, error.label.message) == (marked, label)
    assert reason in error.explanation[0]
