"""A repaired layout reaches the ops that really touch buffers, by their operands."""

import pytest

from support.fixing import new_text, old_text, repaired
from support.oracle import mlir_opt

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


_ROWS = "«5|4»x8xf32"
_ANY = "strided<[?, ?], offset: ?>"
_OF_TENSORS = [
    f"""func.func @converted(%t: tensor<16x8xf32>, %i: index) -> f32 {{
  %s = tensor.extract_slice %t[0, 0] [4, 8] [1, 1] : tensor<16x8xf32> to tensor<{_ROWS}>
  %a = arith.addf %s, %s : tensor<{_ROWS}>
  %m = bufferization.to_buffer %a : tensor<{_ROWS}> to memref<{_ROWS}>
  %n = bufferization.to_buffer %s : tensor<{_ROWS}> to memref<{_ROWS}, {_ANY}>
  %u = bufferization.to_tensor %m : memref<{_ROWS}> to tensor<{_ROWS}>
  %x = tensor.extract %u[%i, %i] : tensor<{_ROWS}>
  return %x : f32
}}
""",
    f"""func.func @updated(%t: tensor<4x8xf32>, %z: f32, %i: index) -> f32 {{
  %f = linalg.fill ins(%z : f32) outs(%t : tensor<4x8xf32>) -> tensor<{_ROWS}>
  %x = tensor.extract %f[%i, %i] : tensor<{_ROWS}>
  return %x : f32
}}
""",
    f"""func.func @right_below(%t: tensor<16x8xf32>, %z: f32) -> tensor<4x8xf32> {{
  %s = tensor.extract_slice %t[0, 0] [4, 8] [1, 1] : tensor<16x8xf32> to tensor<{_ROWS}>
  %f = linalg.fill ins(%z : f32) outs(%s : tensor<{_ROWS}>) -> tensor<4x8xf32>
  return %f : tensor<4x8xf32>
}}
""",
]


@pytest.mark.parametrize("case", _OF_TENSORS, ids=["converted", "updated", "right below"])
def test_a_shape_reaches_updates_conversions_and_arithmetic(case):
    text, _, left = repaired(old_text(case))
    assert (text, left) == (new_text(case), [])


@pytest.mark.oracle
def test_mlir_takes_the_repaired_tensors():
    assert mlir_opt("".join(map(new_text, _OF_TENSORS))).stderr == ""
