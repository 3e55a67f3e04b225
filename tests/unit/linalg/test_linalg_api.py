import numpy as np
import pytest

import memrefkit as mk
from memrefkit.dialects import linalg
from memrefkit.layout.affine import AffineMap
from memrefkit.runtime import run
from support.fixing import new_text, old_text, repaired


def built(types, make):
    module = mk.parse("module {}")
    builder = mk.Builder(module)
    with builder.function("main", types) as function:
        builder.return_(make(builder, *function.arguments))
    assert not module.verify() and str(mk.parse(str(module))) == str(module)
    return module


def test_a_named_op_takes_its_attributes_plainly():
    def make(builder, image, window, out):
        return builder.op("linalg.pooling_nwc_max", [image, window], [out], strides=[2])

    module = built(["tensor<1x4x1xf32>", "tensor<2xf32>", "tensor<1x2x1xf32>"], make)
    image = np.array([3, 1, 4, 5], "f4").reshape(1, 4, 1)
    pooled = run(module, image, np.zeros(2, "f4"), np.zeros((1, 2, 1), "f4"))
    assert pooled.ravel().tolist() == [3, 5]


@pytest.mark.parametrize("name", ["generic", "map"])
def test_a_body_is_filled_by_its_builder(name):
    def make(builder, line):
        loops = [AffineMap.identity(1)] * 2, ["parallel"]
        op = builder.op(f"linalg.{name}", [line], *([line] if name == "map" else ([line], *loops)))
        with builder.inside(op):
            total = builder.add(op.body.arguments[0], builder.op("linalg.index", 0))
            builder.op("linalg.yield", [total])
        return op.results[0]

    assert run(built(["tensor<3xindex>"], make), np.array([5, 5, 5])).tolist() == [5, 6, 7]


def test_the_other_ops_are_built_from_their_lists():
    def make(builder, line, wide, tall, tiles):
        wide = builder.op("linalg.broadcast", line, wide, [0])
        tall = builder.op("linalg.transpose", wide, tall, [1, 0])
        tall = builder.op("linalg.elementwise", [tall, tall], [tall], kind="mul")
        tiles = builder.op("linalg.pack", tall, tiles, [0], [2])
        return builder.op("linalg.unpack", tiles, tall, [0], [2])

    shapes = (4,), (3, 4), (4, 3), (2, 3, 2)
    module = built([f"tensor<{'x'.join(map(str, shape))}xi32>" for shape in shapes], make)
    arrays = [np.arange(4, dtype="i4"), *[np.zeros(shape, "i4") for shape in shapes[1:]]]
    assert run(module, *arrays).tolist() == [[n * n] * 3 for n in range(4)]


def test_a_wrong_op_is_refused_as_it_is_built():
    with pytest.raises(mk.VerifyError, match="to be 4, but found 5"):
        built(["tensor<4xf32>", "tensor<5xf32>"], lambda b, x, y: b.op("linalg.exp", [x], [y]))


def test_a_users_structured_op_is_checked_and_run():
    @mk.register_op
    class ReverseOp(mk.StructuredOp):
        name = "mirror.reverse"
        source, target, region = mk.Operand(), mk.Operand(), mk.RegionField()
        destinations = property(lambda op: [op.target])
        indexing_maps = mk.parse_attribute("affine_map<(i) -> (2 - i)>").map, AffineMap.identity(1)
        iterator_types = ("parallel",)

    @mk.register_op
    class EndOp(mk.Operation):
        name, is_terminator, value = "mirror.end", True, mk.Operand()

    text = """func.func @main(%a: memref<3xi8>, %b: memref<Nxi8>) {
      "mirror.reverse"(%a, %b) ({ ^bb0(%x: i8, %y: i8): "mirror.end"(%x) : (i8) -> () })
        : (memref<3xi8>, memref<Nxi8>) -> ()
      return
    }"""
    run(text.replace("N", "3"), np.array([1, 2, 3], "i1"), target := np.zeros(3, "i1"))
    assert target.tolist() == [3, 2, 1]
    assert [one.rule for one in mk.check(mk.parse(text.replace("N", "4")))] == ["out-of-bounds"]


def test_a_repaired_type_is_carried_into_linalg_ops():
    tile = "memref<2x2xf32, strided<[8, 1], offset: «8|9»>>"
    case = f"""func.func @f(%m: memref<8x8xf32>, %x: f32) {{
      %t = memref.subview %m[1, 1] [2, 2] [1, 1] : memref<8x8xf32> to {tile}
      linalg.fill ins(%x : f32) outs(%t : {tile})
      linalg.map {{ arith.addf }} ins(%t, %t : {tile}, {tile}) outs(%t : {tile})
      linalg.softmax dimension(0) ins(%t : {tile}) outs(%t : {tile})
      return
    }}"""
    assert repaired(old_text(case)).text == new_text(case)
    assert len(mk.parse(new_text(case)).walk(linalg.LinalgOp)) == 2
