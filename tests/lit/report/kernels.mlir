// What `memref check` says beside the verifier's message for linalg, tensor and vector ops.
// RUN: not memref check %s --select verify 2>&1 | filecheck %s

func.func @loop(%a: memref<2x4xf32>, %b: memref<5x8xf32>, %c: memref<2x8xf32>) {
  // CHECK: ^ size of dim 0 is 5, should be 4
  // CHECK: = loop d2 runs over dim 1 of %a, which has the size 4, and over dim 0 of %b, which has the size 5
  // CHECK: = %b is indexed by (d0, d1, d2) -> (d2, d1)
  linalg.matmul ins(%a, %b : memref<2x4xf32>, memref<5x8xf32>) outs(%c : memref<2x8xf32>)
  return
}

func.func @halo(%image: memref<5xf32>, %filter: memref<3xf32>, %out: memref<4xf32>) {
  // CHECK: ^ size of dim 0 is 5, should be at least 6
  // CHECK: = d0 + d1 is 5 at d0 = 3 and d1 = 2
  // CHECK: = loop d0 runs over dim 0 of %out, which has the size 4
  // CHECK: = loop d1 runs over dim 0 of %filter, which has the size 3
  linalg.conv_1d ins(%image, %filter : memref<5xf32>, memref<3xf32>) outs(%out : memref<4xf32>)
  return
}

func.func @rank(%a: memref<2x4xf32>, %x: memref<4x1xf32>, %y: memref<2xf32>) {
  // CHECK: ^ rank is 2, should be 1
  // CHECK: = %x is indexed by (d0, d1) -> (d1), which has 1 result: one for each dim
  linalg.matvec ins(%a, %x : memref<2x4xf32>, memref<4x1xf32>) outs(%y : memref<2xf32>)
  return
}

func.func @softmax(%a: memref<2x4xf32>, %b: memref<8xf32>) {
  // CHECK: ^ rank is 1, should be 2
  linalg.softmax dimension(0) ins(%a : memref<2x4xf32>) outs(%b : memref<8xf32>)
  return
}

func.func @tile_count(%a: tensor<8xf32>, %b: tensor<3x4xf32>) {
  // CHECK: ^ size of dim 0 is 3, should be 2
  // CHECK: = the shape [8] of %a gives [2, 4]
  // CHECK: = dim 0 counts the tiles of dim 0 of %a: 8 ceildiv 4
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<8xf32> -> tensor<3x4xf32>
  return
}

func.func @partial_tile(%a: tensor<9xf32>, %b: tensor<3x4xf32>) {
  // CHECK: ^ tiles of 4 do not divide 9
  // CHECK: = help: add padding_value(...), which fills up the last tile
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<9xf32> -> tensor<3x4xf32>
  return
}

func.func @fill(%x: f64, %m: memref<4xf32>) {
  // CHECK: ^ f64, but the output has f32
  // CHECK: = before release 22, 'linalg.fill' cast its value
  // CHECK: = help: give it a value of type f32
  linalg.fill ins(%x : f64) outs(%m : memref<4xf32>)
  return
}

func.func @untied(%x: f32, %t: tensor<4xf32>) {
  // CHECK: ^ should be tensor<4xf32>
  // CHECK: = the result is an updated copy of %t
  // CHECK: = fix: write tensor<4xf32>
  %r = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<?xf32>
  return
}

func.func @insert(%s: tensor<3xf32>, %t: tensor<8xf32>) {
  // CHECK: ^ size of dim 0 is 3, should be 4
  // CHECK: = the shape is the sizes [4], of which each 1 may be dropped
  // CHECK: = help: to insert all of it, write the sizes [3]
  %r = tensor.insert_slice %s into %t[0] [4] [1] : tensor<3xf32> into tensor<8xf32>
  return
}

func.func @concat(%a: tensor<2x4xf32>, %b: tensor<2x3xf32>) {
  // CHECK: ^ size of dim 1 is 3, but %a has 4
  // CHECK: = the inputs may differ only along dim 0
  %r = tensor.concat dim(0) %a, %b : (tensor<2x4xf32>, tensor<2x3xf32>) -> tensor<4x4xf32>
  return
}

#k = affine_map<(k) -> (k)>
func.func @contract(%a: vector<4xf32>, %b: vector<5xf32>, %x: f32) {
  // CHECK: ^ size of dim 0 is 5, but %a has 4
  // CHECK: = by the indexing maps, the loop d0 runs along dim 0 of %a and along dim 0 of %b
  %r = vector.contract {indexing_maps = [#k, #k, affine_map<(k) -> ()>], iterator_types = ["reduction"]}
      %a, %b, %x : vector<4xf32>, vector<5xf32> into f32
  return
}

func.func @before_the_start(%a: memref<4xf32>, %b: memref<4xf32>) {
  // CHECK: ^ dim 0 gets the index -1
  // CHECK: = d0 - 1 is -1 at d0 = 0
  // CHECK: = loop d0 runs over dim 0 of %b, which has the size 4
  linalg.generic {indexing_maps = [affine_map<(k) -> (k - 1)>, #k], iterator_types = ["parallel"]}
      ins(%a : memref<4xf32>) outs(%b : memref<4xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  return
}
