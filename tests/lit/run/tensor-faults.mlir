// Each function goes wrong in one way, on tensors or vectors whose sizes only a run can tell.

// RUN: not memref run %s --entry extract 4 2>&1 | filecheck %s --check-prefix PAST
// PAST: error[out-of-bounds]: 'tensor.extract' reads element [4] of a tensor of sizes [4]: index 4 is out of bounds for dim 0
// RUN: not memref run %s --entry extract 3 2>&1 | filecheck %s --check-prefix UNWRITTEN
// UNWRITTEN: error[uninitialized-read]: 'tensor.extract' reads element [3], which has never been written
func.func @extract(%i: index) {
  %t = tensor.empty() : tensor<4xf32>
  %x = tensor.extract %t[%i] : tensor<4xf32>
  return
}

// RUN: not memref run %s --entry gather 4 2>&1 | filecheck %s --check-prefix GATHER
// GATHER: error[out-of-bounds]: 'tensor.gather' reads a tensor of sizes [4]: index 4 is out of bounds for dim 0
func.func @gather(%i: index) {
  %t = arith.constant dense<1.0> : tensor<4xf32>
  %at = tensor.splat %i : tensor<2x1xindex>
  %r = tensor.gather %t[%at] gather_dims([0]) : (tensor<4xf32>, tensor<2x1xindex>) -> tensor<2xf32>
  return
}

// RUN: not memref run %s --entry unwritten_indices 2>&1 | filecheck %s --check-prefix UNWRITTEN-INDICES
// UNWRITTEN-INDICES: error[uninitialized-read]: 'tensor.gather' reads element [0, 0], which has never been written
func.func @unwritten_indices() {
  %t = arith.constant dense<1.0> : tensor<4xf32>
  %at = tensor.empty() : tensor<2x1xindex>
  %r = tensor.gather %t[%at] gather_dims([0]) : (tensor<4xf32>, tensor<2x1xindex>) -> tensor<2xf32>
  return
}

// RUN: not memref run %s --entry scatter 1 2>&1 | filecheck %s --check-prefix SCATTER
// SCATTER: error[undefined-behavior]: 'tensor.scatter' has the same indices twice, although `unique`
func.func @scatter(%i: index) {
  %s = arith.constant dense<1.0> : tensor<2xf32>
  %t = tensor.empty() : tensor<4xf32>
  %at = tensor.splat %i : tensor<2x1xindex>
  %r = tensor.scatter %s into %t[%at] scatter_dims([0]) unique
      : (tensor<2xf32>, tensor<4xf32>, tensor<2x1xindex>) -> tensor<4xf32>
  return
}

// RUN: not memref run %s --entry expand 7 2>&1 | filecheck %s --check-prefix EXPAND
// EXPAND: error[shape-mismatch]: 'tensor.expand_shape' splits dim 0 of size 7 into the sizes [2, 7]
func.func @expand(%n: index) {
  %t = tensor.empty(%n) : tensor<?xf32>
  %r = tensor.expand_shape %t [[0, 1]] output_shape [2, %n] : tensor<?xf32> into tensor<2x?xf32>
  return
}

// RUN: not memref run %s --entry reshape 5 2>&1 | filecheck %s --check-prefix RESHAPE
// RESHAPE: error[shape-mismatch]: 'tensor.reshape' reshapes a tensor of sizes [2, 3] to the sizes [5]
func.func @reshape(%n: index) {
  %t = tensor.empty() : tensor<2x3xf32>
  %shape = tensor.splat %n : tensor<1xindex>
  %r = tensor.reshape %t(%shape) : (tensor<2x3xf32>, tensor<1xindex>) -> tensor<?xf32>
  return
}

// RUN: not memref run %s --entry cast 5 2>&1 | filecheck %s --check-prefix CAST
// CAST: error[bad-cast]: 'tensor.cast' casts the sizes [5], which are not those of 'tensor<4xf32>'
func.func @cast(%n: index) {
  %t = tensor.empty(%n) : tensor<?xf32>
  %r = tensor.cast %t : tensor<?xf32> to tensor<4xf32>
  return
}

// RUN: not memref run %s --entry slice 6 2>&1 | filecheck %s --check-prefix SLICE
// SLICE: error[out-of-bounds]: 'tensor.extract_slice' takes the indices 6 to 9 of dim 0, which is out of bounds for a tensor of sizes [8]
func.func @slice(%i: index) {
  %t = tensor.empty() : tensor<8xf32>
  %r = tensor.extract_slice %t[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
  return
}

// RUN: not memref run %s --entry insert 3 4 2>&1 | filecheck %s --check-prefix INSERT
// INSERT: error[shape-mismatch]: 'tensor.insert_slice' puts a tensor of sizes [3] into a slice of sizes [4]
func.func @insert(%have: index, %size: index) {
  %s = tensor.empty(%have) : tensor<?xf32>
  %t = tensor.empty() : tensor<8xf32>
  %r = tensor.insert_slice %s into %t[0] [%size] [1] : tensor<?xf32> into tensor<8xf32>
  return
}

// RUN: not memref run %s --entry pad -1 0.0 2>&1 | filecheck %s --check-prefix PAD
// PAD: error[out-of-bounds]: 'tensor.pad' has the padding [-1] and [2], but none may be negative
func.func @pad(%low: index, %x: f32) {
  %t = tensor.empty() : tensor<4xf32>
  %r = tensor.pad %t low[%low] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  return
}

// RUN: not memref run %s --entry concat 3 2>&1 | filecheck %s --check-prefix CONCAT
// CONCAT: error[shape-mismatch]: 'tensor.concat' joins the sizes [2, 4] and [2, 3] along dim 0
func.func @concat(%n: index) {
  %a = tensor.empty() : tensor<2x4xf32>
  %b = tensor.empty(%n) : tensor<2x?xf32>
  %r = tensor.concat dim(0) %a, %b : (tensor<2x4xf32>, tensor<2x?xf32>) -> tensor<4x4xf32>
  return
}

// RUN: not memref run %s --entry add 3 4 2>&1 | filecheck %s --check-prefix ADD
// ADD: error[shape-mismatch]: 'arith.addf' has operands of the sizes [3] and [4]
func.func @add(%m: index, %n: index) {
  %a = tensor.empty(%m) : tensor<?xf32>
  %b = tensor.empty(%n) : tensor<?xf32>
  %r = arith.addf %a, %b : tensor<?xf32>
  return
}

// RUN: not memref run %s --entry materialize 3 2>&1 | filecheck %s --check-prefix MATERIALIZE
// MATERIALIZE: error[shape-mismatch]: 'bufferization.materialize_in_destination' copies a tensor of sizes [4] to one of sizes [3]
func.func @materialize(%n: index) {
  %s = tensor.empty() : tensor<4xf32>
  %t = tensor.empty(%n) : tensor<?xf32>
  %r = bufferization.materialize_in_destination %s in %t : (tensor<4xf32>, tensor<?xf32>) -> tensor<?xf32>
  return
}

// RUN: not memref run %s --entry copy 3 2>&1 | filecheck %s --check-prefix COPY
// COPY: error[shape-mismatch]: 'linalg.copy' has the size 3 in dim 0 of operand #1, but dim 0 of operand #0 has 4
func.func @copy(%n: index) {
  %s = tensor.empty() : tensor<4xf32>
  %t = tensor.empty(%n) : tensor<?xf32>
  %r = linalg.copy ins(%s : tensor<4xf32>) outs(%t : tensor<?xf32>) -> tensor<?xf32>
  return
}

// RUN: not memref run %s --entry halo 5 2>&1 | filecheck %s --check-prefix HALO
// HALO: error[out-of-bounds]: 'linalg.conv_1d' reaches index 5 of operand #0, which is out of bounds for its dim 0 of size 5: that needs 6
func.func @halo(%n: index) {
  %image = tensor.empty(%n) : tensor<?xf32>
  %filter = tensor.empty() : tensor<3xf32>
  %out = tensor.empty() : tensor<4xf32>
  %r = linalg.conv_1d ins(%image, %filter : tensor<?xf32>, tensor<3xf32>)
      outs(%out : tensor<4xf32>) -> tensor<4xf32>
  return
}

// RUN: not memref run %s --entry look_up 3 2>&1 | filecheck %s --check-prefix LOOK-PAST
// LOOK-PAST: error[out-of-bounds]: 'tensor.extract' reads element [3] of a tensor of sizes [3]: index 3 is out of bounds for dim 0
// RUN: not memref run %s --entry look_up 4 2>&1 | filecheck %s --check-prefix LOOK-UNWRITTEN
// LOOK-UNWRITTEN: error[uninitialized-read]: 'tensor.extract' reads element [3], which has never been written
func.func @look_up(%n: index) {
  %table = tensor.empty(%n) : tensor<?xf32>
  %at = arith.constant dense<3> : tensor<64xindex>
  %out = tensor.empty() : tensor<64xf32>
  %r = linalg.map ins(%at : tensor<64xindex>) outs(%out : tensor<64xf32>) (%i: index, %old: f32) {
    %x = tensor.extract %table[%i] : tensor<?xf32>
    linalg.yield %x : f32
  }
  return
}

// RUN: not memref run %s --entry winograd 2 1 2>&1 | filecheck %s --check-prefix TILES
// TILES: error[shape-mismatch]: 'linalg.winograd_output_transform' cannot take the sizes [2, 4, 1, 1, 1, 7]
// RUN: not memref run %s --entry winograd 4 3 2>&1 | filecheck %s --check-prefix OUTPUT
// OUTPUT: error[shape-mismatch]: 'linalg.winograd_output_transform' has an output of the sizes [1, 2, 2, 7], but gives [3, 2, 2, 7]
func.func @winograd(%height: index, %images: index) {
  %a = tensor.empty(%height, %images) : tensor<?x4x1x1x?x7xf32>
  %b = tensor.empty() : tensor<1x2x2x7xf32>
  %r = linalg.winograd_output_transform fmr(F_2_3) ins(%a : tensor<?x4x1x1x?x7xf32>)
      outs(%b : tensor<1x2x2x7xf32>) -> tensor<1x2x2x7xf32>
  return
}

// RUN: not memref run %s --entry lanes 6 2>&1 | filecheck %s --check-prefix LANES
// LANES: error[out-of-bounds]: 'vector.store' writes element [8] of a memref of sizes [8] in lane [2]: index 8 is out of bounds for dim 0
func.func @lanes(%i: index) {
  %m = memref.alloc() : memref<8xf32>
  %v = arith.constant dense<1.0> : vector<4xf32>
  vector.store %v, %m[%i] : memref<8xf32>, vector<4xf32>
  return
}

// RUN: not memref run %s --entry poison 2>&1 | filecheck %s --check-prefix POISON
// POISON: error[uninitialized-read]: 'vector.print' uses lane [0] that is poison, or has never been written
func.func @poison() {
  %v = ub.poison : vector<4xf32>
  vector.print %v : vector<4xf32>
  return
}
