// Each op that has a class, and one of each family of named ops, reads and prints as it is written.
// RUN: memref-opt %s --mlir-print-local-scope | filecheck %s
// RUN: memref-opt %s --mlir-print-op-generic | memref-opt --mlir-print-local-scope | filecheck %s
// RUN: %if mlir-opt %{ mlir-opt-22 %s --mlir-print-local-scope | filecheck %s %}

#row = affine_map<(i, j) -> (i)>
#all = affine_map<(i, j) -> (i, j)>
#trait = {indexing_maps = [#all, #row], iterator_types = ["parallel", "reduction"], doc = "sums"}

// CHECK:      linalg.generic {doc = "sums", indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]} ins(%arg0 : memref<3x5xf32>) outs(%arg1 : memref<3xf32>) attrs =  {tag} {
// CHECK-NEXT: ^bb0(%in: f32, %out: f32):
func.func @row_sums(%a: memref<3x5xf32>, %s: memref<3xf32>) {
  linalg.generic #trait
      ins(%a : memref<3x5xf32>)
      outs(%s : memref<3xf32>) attrs = {tag} {
  ^bb0(%x: f32, %sum: f32):
    %next = arith.addf %x, %sum : f32
    linalg.yield %next : f32
  }
  return
}

// CHECK:      %0:2 = linalg.generic {{.*}} ins(%arg0, %arg3 : tensor<9xi32>, i32) outs(%arg1, %arg2 : tensor<4x3xi32>, tensor<4x3xindex>) {
// CHECK-NEXT: ^bb0(%in: i32, %in_0: i32, %out: i32, %out_1: index):
// CHECK-NEXT:   %1 = linalg.index 1 : index
// CHECK-NEXT:   linalg.yield %in, %1 : i32, index
// CHECK-NEXT: } -> (tensor<4x3xi32>, tensor<4x3xindex>)
func.func @windows(%a: tensor<9xi32>, %b: tensor<4x3xi32>, %c: tensor<4x3xindex>, %k: i32) {
  %r:2 = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i * 2 + j)>, affine_map<(i, j) -> ()>, #all, #all],
      iterator_types = ["parallel", "parallel"]
    } ins(%a, %k : tensor<9xi32>, i32) outs(%b, %c : tensor<4x3xi32>, tensor<4x3xindex>) {
  ^bb0(%x: i32, %y: i32, %o: i32, %p: index):
    %j = linalg.index 1 : index
    linalg.yield %x, %j : i32, index
  } -> (tensor<4x3xi32>, tensor<4x3xindex>)
  return
}

// CHECK: %mapped = linalg.map { arith.mulf {fastmath = #arith.fastmath<nnan>} } ins(%arg0, %arg1 : tensor<2x6xf32>, tensor<2x6xf32>) outs(%arg0 : tensor<2x6xf32>)
func.func @short_map(%a: tensor<2x6xf32>, %b: tensor<2x6xf32>) {
  %r = linalg.map { arith.mulf {fastmath = #arith.fastmath<nnan>} }
      ins(%a, %b : tensor<2x6xf32>, tensor<2x6xf32>) outs(%a : tensor<2x6xf32>)
  return
}

// CHECK:      linalg.map ins(%arg0 : memref<7xi8>) outs(%arg1 : memref<7xi32>)
// CHECK-NEXT:   (%in: i8, %init: i32) {
func.func @long_map(%a: memref<7xi8>, %b: memref<7xi32>) {
  linalg.map ins(%a : memref<7xi8>) outs(%b : memref<7xi32>)
    (%x: i8, %old: i32) {
      %wide = arith.extsi %x : i8 to i32
      %sum = arith.addi %wide, %old : i32
      linalg.yield %sum : i32
    }
  return
}

// CHECK: %reduced = linalg.reduce { arith.addf } ins(%arg0 : tensor<2x3x4xf32>) outs(%arg1 : tensor<3xf32>) dimensions = [0, 2]
func.func @short_reduce(%a: tensor<2x3x4xf32>, %b: tensor<3xf32>) {
  %r = linalg.reduce ins(%a : tensor<2x3x4xf32>) outs(%b : tensor<3xf32>) dimensions = [0, 2]
    (%x: f32, %sum: f32) {
      %next = arith.addf %sum, %x : f32
      linalg.yield %next : f32
    }
  return
}

// CHECK:      linalg.reduce ins({{.*}}) dimensions = [1]
// CHECK-NEXT:   (%in: f32, %in_0: i32, %init: f32, %init_1: i32) {
func.func @long_reduce(%a: memref<2x8xf32>, %b: memref<2x8xi32>, %c: memref<2xf32>, %d: memref<2xi32>) {
  linalg.reduce ins(%a, %b : memref<2x8xf32>, memref<2x8xi32>)
      outs(%c, %d : memref<2xf32>, memref<2xi32>) dimensions = [1]
    (%x: f32, %y: i32, %p: f32, %q: i32) {
      linalg.yield %x, %q : f32, i32
    }
  return
}

// CHECK: %transposed = linalg.transpose ins(%arg0 : tensor<2x3x4xf32>) outs(%arg1 : tensor<4x2x3xf32>) permutation = [2, 0, 1]
func.func @transpose(%a: tensor<2x3x4xf32>, %b: tensor<4x2x3xf32>) {
  %r = linalg.transpose ins(%a : tensor<2x3x4xf32>) outs(%b : tensor<4x2x3xf32>) permutation = [2, 0, 1]
  return
}

// CHECK: linalg.broadcast ins(%arg0 : memref<3xi32>) outs(%arg1 : memref<2x3x4xi32>) dimensions = [0, 2]
func.func @broadcast(%a: memref<3xi32>, %b: memref<2x3x4xi32>) {
  linalg.broadcast ins(%a : memref<3xi32>) outs(%b : memref<2x3x4xi32>) dimensions = [0, 2]
  return
}

// CHECK: linalg.fill ins(%arg0 : f32) outs(%arg1 : memref<4x?xf32, strided<[?, 1], offset: ?>>)
func.func @fill(%x: f32, %m: memref<4x?xf32, strided<[?, 1], offset: ?>>) {
  linalg.fill ins(%x : f32) outs(%m : memref<4x?xf32, strided<[?, 1], offset: ?>>)
  return
}

// CHECK: %0 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%arg0 : tensor<3x2xi8>) outs(%arg1 : tensor<3x2xf32>) -> tensor<3x2xf32>
func.func @copy(%a: tensor<3x2xi8>, %b: tensor<3x2xf32>) {
  %r = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%a : tensor<3x2xi8>) outs(%b : tensor<3x2xf32>) -> tensor<3x2xf32>
  return
}

// CHECK: linalg.select ins(%arg0, %arg1, %arg2 : memref<6xi1>, memref<6xf16>, f16) outs(%arg1 : memref<6xf16>)
func.func @select(%c: memref<6xi1>, %a: memref<6xf16>, %x: f16) {
  linalg.select ins(%c, %a, %x : memref<6xi1>, memref<6xf16>, f16) outs(%a : memref<6xf16>)
  return
}

// CHECK: linalg.max ins(%arg0, %arg1 : memref<2x6xi32>, memref<?x6xi32>) outs(%arg0 : memref<2x6xi32>)
func.func @max(%a: memref<2x6xi32>, %b: memref<?x6xi32>) {
  linalg.max ins(%a, %b : memref<2x6xi32>, memref<?x6xi32>) outs(%a : memref<2x6xi32>)
  return
}

// CHECK: linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>, affine_map<(d0, d1) -> (d0, d1)>] ins(
func.func @elementwise(%a: tensor<2x6xf32>, %b: tensor<2xf32>) {
  %r = linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [#all, #row, #all]
      ins(%a, %b : tensor<2x6xf32>, tensor<2xf32>) outs(%a : tensor<2x6xf32>) -> tensor<2x6xf32>
  return
}

// CHECK: %0 = linalg.matmul ins(%arg0, %arg1 : tensor<2x3xf16>, tensor<3x5xf16>) outs(%arg2 : tensor<2x5xf32>) -> tensor<2x5xf32>
func.func @matmul(%a: tensor<2x3xf16>, %b: tensor<3x5xf16>, %c: tensor<2x5xf32>) {
  %r = linalg.matmul ins(%a, %b : tensor<2x3xf16>, tensor<3x5xf16>)
                     outs(%c : tensor<2x5xf32>)
       -> tensor<2x5xf32>
  return
}

// CHECK: linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>] ins(
func.func @matmul_with_maps(%a: memref<3xf32>, %b: memref<5x3xf32>, %c: memref<2x5xf32>) {
  linalg.matmul indexing_maps = [
      affine_map<(m, n, k) -> (k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>
    ] ins(%a, %b : memref<3xf32>, memref<5x3xf32>) outs(%c : memref<2x5xf32>)
  return
}

// CHECK: linalg.batch_matmul indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d3, d1)>, affine_map<(d0, d1, d2, d3) -> (d3, d2)>,
func.func @batch_matmul(%a: memref<7x3x2xi32>, %b: memref<3x5xi32>, %c: memref<7x2x5xi32>) {
  linalg.batch_matmul indexing_maps = [
      affine_map<(b, m, n, k) -> (b, k, m)>, affine_map<(b, m, n, k) -> (k, n)>,
      affine_map<(b, m, n, k) -> (b, m, n)>
    ] ins(%a, %b : memref<7x3x2xi32>, memref<3x5xi32>) outs(%c : memref<7x2x5xi32>)
  return
}

// CHECK: linalg.batch_reduce_matmul indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d1, d3)>,
func.func @batch_reduce_matmul(%a: memref<2x3xf32>, %b: memref<7x3x5xf32>, %c: memref<2x5xf32>) {
  linalg.batch_reduce_matmul indexing_maps = [
      affine_map<(b, m, n, k) -> (m, k)>, affine_map<(b, m, n, k) -> (b, k, n)>,
      affine_map<(b, m, n, k) -> (m, n)>
    ] ins(%a, %b : memref<2x3xf32>, memref<7x3x5xf32>) outs(%c : memref<2x5xf32>)
  return
}

// CHECK: linalg.contract indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0)>] ins(
func.func @contract(%a: tensor<2x3xf64>, %b: tensor<3xf64>, %c: tensor<2xf64>) {
  %r = linalg.contract indexing_maps = [#all, affine_map<(i, j) -> (j)>, #row]
      ins(%a, %b : tensor<2x3xf64>, tensor<3xf64>) outs(%c : tensor<2xf64>) -> tensor<2xf64>
  return
}

// CHECK: linalg.dot ins(%arg0, %arg1 : memref<9xf32>, memref<9xf32>) outs(%arg2 : memref<f32>)
func.func @dot(%a: memref<9xf32>, %b: memref<9xf32>, %c: memref<f32>) {
  linalg.dot ins(%a, %b : memref<9xf32>, memref<9xf32>) outs(%c : memref<f32>)
  return
}

// CHECK: linalg.conv_1d_nwc_wcf {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(
func.func @convolution(%a: memref<1x10x2xf32>, %f: memref<2x2x5xf32>, %o: memref<1x4x5xf32>) {
  linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>, dilations = dense<3> : tensor<1xi64>}
      ins(%a, %f : memref<1x10x2xf32>, memref<2x2x5xf32>) outs(%o : memref<1x4x5xf32>)
  return
}

// CHECK: linalg.pooling_nhwc_max {strides = dense<[2, 1]> : vector<2xi64>} ins(
func.func @pooling(%a: tensor<1x6x4x2xf32>, %w: tensor<2x2xi1>, %o: tensor<1x3x3x2xf32>) {
  %r = linalg.pooling_nhwc_max {strides = dense<[2, 1]> : vector<2xi64>}
      ins(%a, %w : tensor<1x6x4x2xf32>, tensor<2x2xi1>) outs(%o : tensor<1x3x3x2xf32>) -> tensor<1x3x3x2xf32>
  return
}

// CHECK: linalg.quantized_matmul ins(%arg0, %arg1, %arg2, %arg2 : memref<2x3xi8>, memref<3x4xi8>, i32, i32) outs(%arg3 : memref<2x4xi32>)
func.func @quantized(%a: memref<2x3xi8>, %b: memref<3x4xi8>, %z: i32, %c: memref<2x4xi32>) {
  linalg.quantized_matmul ins(%a, %b, %z, %z : memref<2x3xi8>, memref<3x4xi8>, i32, i32) outs(%c : memref<2x4xi32>)
  return
}

// CHECK: linalg.fill_rng_2d ins(%arg0, %arg0, %arg1 : f64, f64, i32) outs(%arg2 : memref<2x4xf32>)
func.func @random(%x: f64, %seed: i32, %m: memref<2x4xf32>) {
  linalg.fill_rng_2d ins(%x, %x, %seed : f64, f64, i32) outs(%m : memref<2x4xf32>)
  return
}

// CHECK: %pack = linalg.pack %arg0 padding_value(%arg2 : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [4, 2] into %arg1 : tensor<9x8xf32> -> tensor<4x3x4x2xf32>
func.func @pack(%a: tensor<9x8xf32>, %b: tensor<4x3x4x2xf32>, %pad: f32) {
  %r = linalg.pack %a padding_value(%pad : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1]
      inner_tiles = [4, 2] into %b : tensor<9x8xf32> -> tensor<4x3x4x2xf32>
  return
}

// CHECK: %pack = linalg.pack %arg0 inner_dims_pos = [1, 0] inner_tiles = [%arg2, 3] into %arg1 : tensor<6x8xi8> -> tensor<2x2x?x3xi8>
func.func @pack_whole_tiles(%a: tensor<6x8xi8>, %b: tensor<2x2x?x3xi8>, %n: index) {
  %r = linalg.pack %a inner_dims_pos = [1, 0] inner_tiles = [%n, 3] into %b : tensor<6x8xi8> -> tensor<2x2x?x3xi8>
  return
}

// CHECK: %unpack = linalg.unpack %arg0 inner_dims_pos = [1] inner_tiles = [4] into %arg1 : tensor<5x2x4xf32> -> tensor<5x7xf32>
func.func @unpack(%a: tensor<5x2x4xf32>, %b: tensor<5x7xf32>) {
  %r = linalg.unpack %a inner_dims_pos = [1] inner_tiles = [4] into %b : tensor<5x2x4xf32> -> tensor<5x7xf32>
  return
}

// CHECK: %0 = linalg.softmax dimension(1) ins(%arg0 : tensor<2x9xf32>) outs(%arg1 : tensor<2x?xf32>) -> tensor<2x?xf32>
func.func @softmax(%a: tensor<2x9xf32>, %b: tensor<2x?xf32>) {
  %r = linalg.softmax dimension(1) ins(%a : tensor<2x9xf32>) outs(%b : tensor<2x?xf32>) -> tensor<2x?xf32>
  return
}

// CHECK: linalg.winograd_filter_transform fmr(F_2_3) ins(%arg0 : tensor<7x3x3x2xf32>) outs(%arg1 : tensor<4x4x2x7xf32>) -> tensor<4x4x2x7xf32>
func.func @winograd_filter(%a: tensor<7x3x3x2xf32>, %b: tensor<4x4x2x7xf32>) {
  %r = linalg.winograd_filter_transform fmr(F_2_3) ins(%a : tensor<7x3x3x2xf32>) outs(%b : tensor<4x4x2x7xf32>) -> tensor<4x4x2x7xf32>
  return
}

// CHECK: linalg.winograd_input_transform fmr(F_2_3) ins(%arg0 : tensor<1x6x8x2xf32>) outs(%arg1 : tensor<4x4x2x3x1x2xf32>)
func.func @winograd_input(%a: tensor<1x6x8x2xf32>, %b: tensor<4x4x2x3x1x2xf32>) {
  %r = linalg.winograd_input_transform fmr(F_2_3) ins(%a : tensor<1x6x8x2xf32>) outs(%b : tensor<4x4x2x3x1x2xf32>) -> tensor<4x4x2x3x1x2xf32>
  return
}

// CHECK: linalg.winograd_output_transform fmr(F_2_3) ins(%arg0 : tensor<4x4x2x3x1x7xf32>) outs(%arg1 : tensor<1x4x6x7xf32>)
func.func @winograd_output(%a: tensor<4x4x2x3x1x7xf32>, %b: tensor<1x4x6x7xf32>) {
  %r = linalg.winograd_output_transform fmr(F_2_3) ins(%a : tensor<4x4x2x3x1x7xf32>) outs(%b : tensor<1x4x6x7xf32>) -> tensor<1x4x6x7xf32>
  return
}
