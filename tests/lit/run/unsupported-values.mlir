// Ops on tensors, vectors and layouts that MLIR accepts and that cannot be run.
// RUN: not memref run %s 2>&1 | filecheck %s

#tiled = affine_map<(i) -> (i floordiv 2, i mod 2)>
!deep = tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32>
"other.func"() {sym_name = "other"} : () -> ()

func.func @main() {
  %i = arith.constant 0 : index
  %x = arith.constant 1.0 : f32
  %floats = memref.alloc() : memref<8xf32>
  %cell = memref.alloc() : memref<f32>
  %t = tensor.empty() : tensor<4xf32>
  %v = vector.broadcast %x : f32 to vector<4xf32>
  %on = vector.constant_mask [4] : vector<4xi1>
  // CHECK: error[unsupported]: cannot run 'tensor.empty': the rank of 'tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32>' exceeds the limit of 31
  %deep = tensor.empty() : !deep
  // CHECK: note: cannot run 'memref.alloc': the layout of 'memref<4xf32, #other.layout, 1>' is not known
  %foreign = memref.alloc() : memref<4xf32, #other.layout, 1>
  // CHECK: note: cannot run 'ub.poison': there is no poison of type 'memref<4xf32>'
  %poison = ub.poison : memref<4xf32>
  // CHECK: note: cannot run 'arith.constant': a constant memref is not supported
  %constant = arith.constant dense<1.0> : memref<4xf32>
  // CHECK: note: cannot run 'vector.bitcast': its source and its result are scalable in different dims
  %longer = vector.bitcast %v : vector<4xf32> to vector<[4]xi32>
  // CHECK: note: cannot run 'func.call': it is not known what @other is
  call @other() : () -> ()

  %tiles = memref.alloc() : memref<4xf32, #tiled>
  // CHECK: note: cannot run 'memref.reinterpret_cast': the layout of 'memref<4xf32, affine_map<(d0) -> (d0 floordiv 2, d0 mod 2)>>' is not strided
  %flat = memref.reinterpret_cast %tiles to offset: [0], sizes: [4], strides: [1]
      : memref<4xf32, #tiled> to memref<4xf32>
  // CHECK: note: cannot run 'bufferization.clone': the element types of its source and its result differ
  %clone = bufferization.clone %floats : memref<8xf32> to memref<8xi32>

  %bits = tensor.empty() : tensor<2x1xi1>
  // CHECK: note: cannot run 'tensor.gather': indices of type 'i1' are not supported
  %gathered = tensor.gather %t[%bits] gather_dims([0]) : (tensor<4xf32>, tensor<2x1xi1>) -> tensor<2xf32>
  %at = tensor.empty() : tensor<4x1xindex>
  // CHECK: note: cannot run 'tensor.scatter': its result and its destination differ in type
  %scattered = tensor.scatter %t into %t[%at] scatter_dims([0]) unique
      : (tensor<4xf32>, tensor<4xf32>, tensor<4x1xindex>) -> tensor<5xf32>
  // CHECK: note: cannot run 'tensor.pad': its source and its result differ in element type
  %padded = tensor.pad %t low[1] high[1] {
  ^bb0(%j: index):
    tensor.yield %j : index
  } : tensor<4xf32> to tensor<6xindex>

  %tile = tensor.empty() : tensor<2x2xi32>
  // CHECK: note: cannot run 'linalg.pack': the element types of its source and its result differ
  %packed = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %tile : tensor<4xf32> -> tensor<2x2xi32>
  %filter = tensor.empty() : tensor<7x3x3x2xi32>
  %out = tensor.empty() : tensor<4x4x2x7xi32>
  // CHECK: note: cannot run 'linalg.winograd_filter_transform': it cannot transform elements of type 'i32'
  %transformed = linalg.winograd_filter_transform fmr(F_2_3) ins(%filter : tensor<7x3x3x2xi32>)
      outs(%out : tensor<4x4x2x7xi32>) -> tensor<4x4x2x7xi32>

  // CHECK: note: cannot run 'vector.transfer_read': its vector and its source have elements of different widths
  %wide = vector.transfer_read %floats[%i], %x : memref<8xf32>, vector<2xf64>
  %rows = memref.alloc() : memref<4xvector<2xf32>>
  %pair = vector.broadcast %x : f32 to vector<2xf32>
  // CHECK: note: cannot run 'vector.transfer_read': 'vector<2x4xf32>' is not made of whole elements of 'memref<4xvector<2xf32>>'
  %other = vector.transfer_read %rows[%i], %pair : memref<4xvector<2xf32>>, vector<2x4xf32>
  // CHECK: note: cannot run 'vector.maskedload': there is no dim for its lanes
  %none = vector.maskedload %cell[], %on, %v : memref<f32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %square = vector.broadcast %x : f32 to vector<4x2xf32>
  // CHECK: note: cannot run 'vector.compressstore': its mask has another shape than its vector
  vector.compressstore %floats[%i], %on, %square : memref<8xf32>, vector<4xi1>, vector<4x2xf32>
  %scaled = vector.broadcast %x : f32 to vector<[4]xf32>
  %all = vector.constant_mask [4] : vector<[4]xi1>
  %steps = vector.step : vector<4xindex>
  // CHECK: note: cannot run 'vector.gather': its mask has another shape than its vector
  %few = vector.gather %floats[%i] [%steps], %on, %scaled
      : memref<8xf32>, vector<4xindex>, vector<4xi1>, vector<[4]xf32> into vector<[4]xf32>
  // CHECK: note: cannot run 'vector.scatter': its offsets have another shape than its vector
  vector.scatter %floats[%i] [%steps], %all, %scaled
      : memref<8xf32>, vector<4xindex>, vector<[4]xi1>, vector<[4]xf32>
  %zero = arith.constant 0 : i32
  // CHECK: note: cannot run 'vector.contract': it does not say how 'f32' becomes 'i32'
  %dot = vector.contract {
    indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
    iterator_types = ["reduction"]
  } %v, %v, %zero : vector<4xf32>, vector<4xf32> into i32
  // CHECK: note: cannot run 'vector.contract': one of its loops runs along a scalable dim and a fixed one
  %uneven = vector.contract {
    indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
    iterator_types = ["reduction"]
  } %v, %scaled, %x : vector<4xf32>, vector<[4]xf32> into f32
  %first = vector.broadcast %zero : i32 to vector<i32>
  // CHECK: note: cannot run 'vector.scan': its initial value has other elements than its source
  %sums, %last = vector.scan <add>, %v, %first {inclusive = true, reduction_dim = 0}
      : vector<4xf32>, vector<i32>
  // CHECK: note: cannot run 'affine.parallel': reductions of 'vector<4xf32>' are not supported
  %sum = affine.parallel (%j) = (0) to (4) reduce ("assign") -> vector<4xf32> {
    affine.yield %v : vector<4xf32>
  }
  // CHECK: note: cannot run 'bufferization.alloc_tensor': it does not say what the sizes are
  %any = "bufferization.alloc_tensor"() <{operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> tensor<*xf32>
  // CHECK: note: cannot run 'arith.constant': the number of elements of 'vector<16777217xi8>' exceeds the limit of 16777216
  %long = arith.constant dense<0> : vector<16777217xi8>
  %indices = vector.step : vector<4xindex>
  // CHECK: note: cannot run 'affine.delinearize_index': vectors of indices are not supported
  %parts:2 = affine.delinearize_index %indices into (2, 2) : vector<4xindex>, vector<4xindex>
  return
}
