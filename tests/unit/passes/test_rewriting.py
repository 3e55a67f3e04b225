"""Moves, regions, function arguments, and buffers of another layout."""

import pytest

import memrefkit as mk

_LOOP = """
func.func private @scale(%m: memref<4xf32> {x.a}, %unused: i1 {x.b}, %k: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %sum = affine.for %i = 0 to 2 iter_args(%s = %zero) -> f32 {
    %twice = arith.addf %k, %k : f32
    %x = memref.load %m[%i] : memref<4xf32>
    %y = arith.mulf %x, %twice : f32
    %next = arith.addf %s, %y : f32
    affine.yield %next : f32
  }
  return %sum : f32
}
func.func @main(%m: memref<4xf32>, %k: f32) -> f32 {
  %no = arith.constant false
  %r = call @scale(%m, %no, %k) : (memref<4xf32>, i1, f32) -> f32
  return %r : f32
}
"""
_VIEWS = """
func.func private @first(%row: memref<4xf32, strided<[1], offset: 4>>) -> f32 {
  %x = affine.load %row[0] : memref<4xf32, strided<[1], offset: 4>>
  return %x : f32
}
func.func @main(%c: i1, %k: f32) -> f32 {
  %big = memref.alloc() : memref<8x8xf32>
  %tile = memref.subview %big[1, 2] [2, 4] [1, 1]
    : memref<8x8xf32> to memref<2x4xf32, strided<[8, 1], offset: 10>>
  %small = memref.alloc() : memref<2x4xf32>
  %either = scf.if %c -> memref<2x4xf32> {
    scf.yield %small : memref<2x4xf32>
  } else {
    scf.yield %small : memref<2x4xf32>
  }
  linalg.fill ins(%k : f32) outs(%either : memref<2x4xf32>)
  %row = memref.subview %either[1, 0] [1, 4] [1, 1]
    : memref<2x4xf32> to memref<4xf32, strided<[1], offset: 4>>
  %x = call @first(%row) : (memref<4xf32, strided<[1], offset: 4>>) -> f32
  // more
  return %x : f32
}
"""


def _rewritten(text, change):
    module = mk.parse(text)
    mk.PassManager([change], compare={"entry": "main"}).run(module)
    assert str(mk.parse(str(module))) == str(module)
    return module


def test_moving_unrolling_and_inlining_keep_the_result():
    def change(module):
        [loop], [call] = module.walk("affine.for"), module.walk("func.call")
        rewriter = mk.Rewriter().before(loop)
        rewriter.move_before(loop.regions[0].blocks[0].first, loop)
        values = loop.operands
        for trip in range(2):
            values = rewriter.inline(loop, [trip, *values], copy=True)
        rewriter.replace(loop, values)
        callee = module.body.first
        rewriter.replace(call, rewriter.before(call).inline(callee, call.operands))
        rewriter.erase(callee)

    [main] = _rewritten(_LOOP, change).body
    assert [len(main.walk(name)) for name in ("memref.load", "arith.addf")] == [2, 3]


def test_moving_an_op_leaves_the_insertion_point():
    module = mk.parse(_LOOP)
    twice, load, product, *_ = body = module.walk("affine.for")[0].regions[0].blocks[0]
    rewriter = mk.Rewriter().before(twice)
    rewriter.move_after(twice, load)
    made = rewriter.constant(1.0).op
    assert list(body)[:4] == [made, load, twice, product]


@pytest.mark.parametrize("how", ["clone_region", "move_region"])
def test_a_region_goes_to_another_op(how):
    def change(module):
        [old] = module.walk("affine.for")
        rewriter = mk.Rewriter().before(old)
        new = rewriter.op("affine.for", 0, 2, inits=old.operands)
        getattr(rewriter, how)(old.regions[0], new.regions[0])
        rewriter.replace(old, new)

    assert str(_rewritten(_LOOP, change)) == str(mk.parse(_LOOP))


def test_arguments_come_and_go_with_their_calls_and_attributes():
    def change(module):
        rewriter, function = mk.Rewriter(), module.body.first
        with pytest.raises(mk.RewriteError, match="argument 0 is still used"):
            rewriter.erase_argument(function, 0)
        rewriter.erase_argument(function, 1)
        rewriter.insert_argument(function, 0, "index", lambda call: rewriter.index(3))

    text = str(_rewritten(_LOOP, change))
    assert "@scale(%arg0: index, %arg1: memref<4xf32> {x.a}, %arg2: f32)" in text
    assert "call @scale(%c3, %arg0, %arg1)" in text


def test_an_argument_gets_another_layout():
    module = mk.parse(_LOOP)
    mk.Rewriter().set_argument_type(module.body.last, 0, "memref<4xf32, strided<[2]>>")
    assert module.verify() == []
    assert "memref<4xf32>" not in str(module)


def _replace_small(module):
    tile, small = module.walk("memref.subview")[0], module.walk("memref.alloc")[1]
    mk.Rewriter().replace_buffer(small.result, tile.result)


def test_the_views_below_a_new_buffer_are_inferred_again():
    text = str(_rewritten(_VIEWS, _replace_small))
    assert "@first(%arg0: memref<4xf32, strided<[1], offset: 18>>)" in text
    assert "offset: 4" not in text


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("private @first", "@first", "operand type mismatch"),
        ("// more", '"x.y"(%either) : (memref<2x4xf32>) -> ()', "opaque"),
        (
            "// more",
            "memref.collapse_shape %small [[0, 1]] : memref<2x4xf32> into memref<8xf32>",
            "contiguous",
        ),
        (
            "// more",
            "memref.reinterpret_cast %small to offset: [0], sizes: [8], strides: [1] "
            ": memref<2x4xf32> to memref<8xf32>",
            "depend on its layout",
        ),
    ],
)
def test_a_buffer_that_some_op_cannot_take_changes_nothing(old, new, reason):
    module = mk.parse(text := _VIEWS.replace(old, new))
    with pytest.raises(mk.RewriteError, match=reason):
        _replace_small(module)
    assert str(module) == str(mk.parse(text))
