"""A repaired layout reaches the ops that really touch buffers, by their operands."""

from support.fixing import new_text, old_text, repaired

_PLAIN = "memref<4x4xf32>"
_TILE = "memref<4x4xf32«|, strided<[8, 1], offset: 4>»>"
_CASE = f"""#id = affine_map<(i, j) -> (i, j)>
func.func @f(%m: memref<8x8xf32>, %p: {_PLAIN}, %x: f32, %i: index, %k: vector<4xi1>) {{
  %t = memref.subview %m[0, 4] [4, 4] [1, 1] : memref<8x8xf32> to {_TILE}
  linalg.matmul ins(%p, %t : {_PLAIN}, {_TILE}) outs(%p : {_PLAIN})
  linalg.generic {{indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}}
      ins(%p : {_PLAIN}) outs(%t : {_TILE}) {{
  ^bb0(%a: f32, %b: f32):
    linalg.yield %a : f32
  }}
  linalg.transpose ins(%t : {_TILE}) outs(%p : {_PLAIN}) permutation = [1, 0]
  %v = vector.mask %k {{ vector.transfer_read %t[%i, %i], %x : {_TILE}, vector<4xf32> }}
    : vector<4xi1> -> vector<4xf32>
  vector.maskedstore %t[%i, %i], %k, %v : {_TILE}, vector<4xi1>, vector<4xf32>
  %u = bufferization.to_tensor %t restrict : {_TILE} to tensor<4x4xf32>
  bufferization.materialize_in_destination %u in writable %t : (tensor<4x4xf32>, {_TILE}) -> ()
  gpu.memcpy %p, %t : {_PLAIN}, {_TILE}
  return
}}
"""


def test_only_the_types_of_that_value_change():
    text, _, left = repaired(old_text(_CASE), ("syntax", "verify"))
    assert (text, left) == (new_text(_CASE), [])
