import pytest

import memrefkit as mk
from memrefkit.dialects import memref
from memrefkit.dialects.func import FuncOp, ReturnOp
from memrefkit.dialects.shaped import causes
from memrefkit.ir.builtin.types import F32, INDEX

T = mk.parse_type


def read(source, op):
    """The op, whose operands are `%m` and the index `%n`, and its errors."""
    text = op.replace("$", source)
    module = mk.parse(f"func.func @f(%m: {source}, %n: index) {{\n%r = memref.{text}\nreturn\n}}")
    return module.walk(memref.MemRefOp)[0], module.verify()


def test_builders_infer_types_and_make_valid_ops():
    types = ["memref<6x10xf32>", "memref<64xi8>", "memref<2xindex>", "memref<?xf32>"]
    module = mk.ModuleOp.build()
    table = module.body.insert(memref.GlobalOp.build("table", T("memref<3xf32>"), alignment=8))
    function = module.body.insert(FuncOp.build("f", [*map(T, types), INDEX, F32]))
    grid, raw, shape, line, n, x = function.arguments
    place = memref.Place(line, [n])
    expected = {
        memref.SubViewOp.build(grid, [n, 2], [1, 4], drop=[0]): "4xf32, strided<[1], offset: ?>",
        memref.SubViewOp.build(grid, [1, 0], [n, 5], [1, 2]): (
            "?x5xf32, strided<[10, 2], offset: 10>"
        ),
        memref.ReinterpretCastOp.build(grid, 3, [n], [2]): "?xf32, strided<[2], offset: 3>",
        memref.CollapseShapeOp.build(grid, [[0, 1]]): "60xf32",
        memref.ExpandShapeOp.build(line, [[0, 1]], [n, 3]): "?x3xf32",
        memref.TransposeOp.build(grid): "10x6xf32, strided<[1, 10]>",
        memref.ViewOp.build(raw, n, [2, n], F32): "2x?xf32",
        memref.ReshapeOp.build(grid, shape): "?x?xf32",
        memref.CastOp.build(grid, T("memref<*xf32>")): "*xf32",
        memref.MemorySpaceCastOp.build(grid, 3): "6x10xf32, 3",
        memref.AssumeAlignmentOp.build(grid, 16): "6x10xf32",
        memref.ExtractStridedMetadataOp.build(grid): "f32",
        memref.DistinctObjectsOp.build([grid, line]): "6x10xf32",
        memref.AllocOp.build(T("memref<?xf32>"), [n], alignment=64): "?xf32",
        memref.AllocaOp.build(T("memref<f32>")): "f32",
        memref.ReallocOp.build(line, 7): "7xf32",
        memref.GetGlobalOp.build(table): "3xf32",
    }
    atomic = memref.GenericAtomicRMWOp.build(line, [n])
    atomic.body.insert(memref.AtomicYieldOp.build(atomic.current_value))
    scope = memref.AllocaScopeOp.build([F32])
    scope.body.insert(memref.AllocaScopeReturnOp.build([x]))
    others = [
        memref.LoadOp.build(grid, [n, n]),
        memref.StoreOp.build(x, line, [n]),
        memref.PrefetchOp.build(line, [n]),
        memref.AtomicRMWOp.build("addf", x, line, [n]),
        memref.CopyOp.build(line, line),
        memref.DimOp.build(grid, n),
        memref.RankOp.build(grid),
        memref.ExtractAlignedPointerAsIndexOp.build(grid),
        memref.DmaStartOp.build(place, place, n, place, (n, n)),
        memref.DmaWaitOp.build(line, [n], n),
        memref.DeallocOp.build(line),
    ]
    for op in [*expected, *others, atomic, scope, ReturnOp()]:
        function.body.blocks[0].insert(op)
    assert [str(op.results[0].type) for op in expected] == [
        f"memref<{type}>" for type in expected.values()
    ]
    assert module.verify() == []
    assert str(mk.parse(str(module))) == str(module)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda m, n: memref.SubViewOp.build(n, [0], [1]), "expected a memref"),
        (lambda m, n: memref.SubViewOp.build(m, [0], [mk.DYNAMIC]), "an integer or a value"),
        (lambda m, n: memref.SubViewOp.build(m, [0], [1.5]), "expected integers"),
        (lambda m, n: memref.SubViewOp.build(m, [4], [3]), "runs out-of-bounds"),
        (lambda m, n: memref.CastOp.build(m, T("memref<7xf32>")), "cast incompatible"),
        (lambda m, n: memref.ExpandShapeOp.build(m, [[0, 1]], [2, 2]), "must equal"),
        (lambda m, n: memref.AtomicRMWOp.build("subf", n, m, [n]), "expected one of"),
    ],
)
def test_misused_builders_raise(build, message):
    arguments = mk.Block([T("memref<6xf32>"), INDEX]).arguments
    with pytest.raises(mk.VerifyError, match=message):
        build(*arguments)


def test_mixed_lists():
    op, _ = read("memref<6x10xf32>", "subview %m[%n, 2] [3, %n] [1, 2] : $ to memref<3x?xf32>")
    n = op.operands[1]
    assert (op.offsets, op.sizes, op.strides) == ((n, 2), (3, n), (1, 2))
    assert op.literals == ((mk.DYNAMIC, 2), (3, mk.DYNAMIC), (1, 2))


@pytest.mark.parametrize(
    ("source", "sizes", "result", "dropped"),
    [
        ("2x3x9xf32", [1, 1, 9], "1x9xf32, strided<[27, 1]>", (1,)),
        ("2x3x9xf32", [1, 1, 9], "1x9xf32, strided<[9, 1]>", (0,)),
        # Only the shape tells, and MLIR's own answer is (0,).
        ("?x?x?xf32, strided<[?, ?, ?]>", [1, 3, 1], "1x3xf32, strided<[?, ?]>", (2,)),
    ],
)
def test_dropped_dims(source, sizes, result, dropped):
    text = f"subview %m[0, 0, 0] {sizes} [1, 1, 1] : $ to memref<{result}>"
    op, errors = read(f"memref<{source}>", text)
    assert (errors, op.dropped_dims) == ([], dropped)
    assert sorted(op.kept_dims + dropped) == [0, 1, 2]


ROW = "subview %m[2, 0] [1, 5] [1, 2] : $ to memref<{}>"
RIGHT_ROW = T("memref<5xf32, strided<[2], offset: 20>>")


@pytest.mark.parametrize(
    ("op", "cause"),
    [
        (ROW.format("4xf32"), causes.ResultMismatch("sizes", RIGHT_ROW, 0)),
        (ROW.format("5xi32"), causes.ResultMismatch("element type", RIGHT_ROW)),
        (ROW.format("5xf32, 1"), causes.ResultMismatch("memory space", RIGHT_ROW)),
        (ROW.format("5xf32"), causes.ResultMismatch("offset", RIGHT_ROW)),
        (
            ROW.format("5xf32, strided<[1], offset: 20>"),
            causes.ResultMismatch("strides", RIGHT_ROW, 0),
        ),
        (
            "subview %m[0, 0] [6, 4] [1, 4] : $ to memref<6x4xf32, strided<[10, 4]>>",
            causes.OutOfBounds(1, 12, 10),
        ),
        (
            "collapse_shape %m [[0, 1]] : $ into memref<50xf32>",
            causes.ResultMismatch("sizes", T("memref<60xf32>"), 0),
        ),
        ("collapse_shape %m [[1, 0]] : $ into memref<60xf32>", causes.BadReassociation(((1, 0),))),
        ("cast %m : $ to memref<?x9xf32>", causes.CastMismatch(("size", 10, 9, 1))),
        ("load %m[%n] : $", causes.CountMismatch("indices", 2, 1)),
    ],
)
def test_causes(op, cause):
    _, (error,) = read("memref<6x10xf32>", op)
    assert (type(error.cause), error.cause) == (type(cause), cause)


def test_cause_of_a_gap():
    text = "collapse_shape %m [[0], [1, 2]] : $ into memref<2x12xf32>"
    _, (error,) = read("memref<2x3x4xf32, strided<[99, 5, 1]>>", text)
    assert error.cause == causes.NonContiguous((1, 2), dim=1, actual=5, required=4)


@pytest.mark.parametrize(
    ("op", "inferred"),
    [
        ("subview %m[1, 0] [1, 1] [1, 1] : $ to memref<1xf32, strided<[20]>>", "1xf32, [20], 27"),
        ("subview %m[1, 0] [1, 1] [1, 1] : $ to memref<1xf32>", "1xf32, [1], 27"),
        ("transpose %m (i, j) -> (j, i) : $ to memref<10x6xf32>", "10x6xf32, [1, 20], 7"),
        ("cast %m : $ to memref<?x?xf32>", "?x?xf32, [?, 1], 7"),
        (
            "expand_shape %m [[0], [1, 2]] output_shape [6, 2, 5] : $ into memref<6x2x5xf32>",
            "6x2x5xf32, [20, 5, 1], 7",
        ),
    ],
)
def test_result_type_for_another_source(op, inferred):
    view, _ = read("memref<6x10xf32>", op)
    type = view.infer_result_type(T("memref<6x10xf32, strided<[20, 1], offset: 7>>"))
    sizes = "x".join(map(str, type.shape))
    assert f"{sizes}x{type.element_type}, {list(type.strides)}, {type.offset}" == inferred


@pytest.mark.parametrize(
    ("source", "op"),
    [
        ("6xf32", "subview %m[6] [0] [1] : $ to memref<0xf32, strided<[1], offset: 6>>"),
        (
            "2x3x9xf32",
            "subview %m[0, 0, 0] [1, 3, 1] [%n, 1, %n] : $ to memref<1x3xf32, strided<[?, 9]>>",
        ),
        ("2x3xf32, strided<[3, 1]>", "collapse_shape %m [[0, 1]] : $ into memref<6xf32>"),
        ("1x3xf32, strided<[8, 1]>", "cast %m : $ to memref<1x3xf32>"),
        ("*xf32", "cast %m : $ to $"),
    ],
)
def test_help_says_when_a_refused_op_is_sound(source, op):
    _, (error,) = read(f"memref<{source}>", op)
    assert "sound, but MLIR 22 refuses" in error.help[0]


@pytest.mark.parametrize(
    ("source", "op"),
    [
        ("6xf32", "subview %m[7] [0] [1] : $ to memref<0xf32, strided<[1], offset: 7>>"),
        ("2x3xf32, strided<[8, 1]>", "cast %m : $ to memref<2x3xf32>"),
        # Each `?` is a number of its own: the result promises dense rows, and the source does not.
        ("?x?xf32, strided<[1, ?]>", "transpose %m (i, j) -> (j, i) : $ to memref<?x?xf32>"),
        (
            "?x?x?xf32, strided<[?, ?, 1]>",
            "collapse_shape %m [[0, 1], [2]] : $ into memref<?x?xf32>",
        ),
    ],
)
def test_no_such_help_for_an_unsound_op(source, op):
    _, (error,) = read(f"memref<{source}>", op)
    assert error.help == []
