// RUN: memref-opt %s --fold-memref-alias-ops --mlir-print-local-scope | filecheck %s

!plane = memref<6x8xf32, strided<[80, 1], offset: 16>>
!turned = memref<8x6xf32>

// The dim in between is dropped. A load's lanes lie along the last dims, and a transfer's anywhere.
// CHECK-LABEL: @dropped_dim
// CHECK: vector.load %arg0[%arg1, %c2, %arg1] : memref<6x10x8xf32>, vector<4xf32>
// CHECK: vector.load %subview[%arg1, %arg1] {{.*}} vector<2x4xf32>
// CHECK: vector.transfer_write %{{.*}}, %arg0[%arg1, %c2, %arg1] {in_bounds = [true, true], permutation_map = affine_map<(d0, d1, d2) -> (d0, d2)>}
func.func @dropped_dim(%m: memref<6x10x8xf32>, %i: index) -> vector<4xf32> {
  %v = memref.subview %m[0, 2, 0] [6, 1, 8] [1, 1, 1] : memref<6x10x8xf32> to !plane
  %row = vector.load %v[%i, %i] : !plane, vector<4xf32>
  %block = vector.load %v[%i, %i] : !plane, vector<2x4xf32>
  vector.transfer_write %block, %v[%i, %i] {in_bounds = [true, true]} : vector<2x4xf32>, !plane
  return %row : vector<4xf32>
}

// The padding begins where the view ends.
// CHECK-LABEL: @clipped
// CHECK: vector.transfer_read %subview
func.func @clipped(%m: memref<16xf32>, %i: index, %pad: f32) -> vector<4xf32> {
  %v = memref.subview %m[0] [6] [1] : memref<16xf32> to memref<6xf32, strided<[1]>>
  %x = vector.transfer_read %v[%i], %pad : memref<6xf32, strided<[1]>>, vector<4xf32>
  return %x : vector<4xf32>
}

// A mask has its dims in the order of the buffer's, so it would be transposed too.
// CHECK-LABEL: @transposed
// CHECK: vector.transfer_read %arg0[%arg2, %arg1], %arg3 {in_bounds = [true, true], permutation_map = affine_map<(d0, d1) -> (d1, d0)>}
// CHECK: vector.transfer_write %0, %transpose[%arg1, %arg2], %arg4
func.func @transposed(%m: !turned, %i: index, %j: index, %pad: f32, %mask: vector<2x2xi1>) {
  %v = memref.transpose %m (a, b) -> (b, a) : !turned to memref<6x8xf32, strided<[1, 6]>>
  %x = vector.transfer_read %v[%i, %j], %pad {in_bounds = [true, true]} : memref<6x8xf32, strided<[1, 6]>>, vector<2x2xf32>
  vector.transfer_write %x, %v[%i, %j], %mask {in_bounds = [true, true]} : vector<2x2xf32>, memref<6x8xf32, strided<[1, 6]>>
  return
}

// CHECK-LABEL: @in_a_mask
// CHECK-NEXT: %0 = affine.apply affine_map<()[s0] -> (s0 + 3)>()[%arg1]
// CHECK-NEXT: vector.mask %arg3 { vector.transfer_write %arg2, %arg0[%0]
func.func @in_a_mask(%m: memref<16xf32>, %i: index, %x: vector<4xf32>, %mask: vector<4xi1>) {
  %v = memref.subview %m[3] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: 3>>
  vector.mask %mask { vector.transfer_write %x, %v[%i] {in_bounds = [true]} : vector<4xf32>, memref<8xf32, strided<[1], offset: 3>> } : vector<4xi1>
  return
}

// Only lanes that stay in one row go through a collapse. A masked access may start past the end.
// CHECK-LABEL: @collapsed
// CHECK:      vector.load %collapse_shape[%arg1]
// CHECK:      affine.delinearize_index %arg3 into (4, 8)
// CHECK-NEXT: vector.store %0, %arg0[
// CHECK-NEXT: affine.delinearize_index %arg3 into (8)
// CHECK-NEXT: vector.maskedstore %arg0[
func.func @collapsed(%m: memref<4x8xf32>, %anywhere: index, %mask: vector<4xi1>) {
  %v = memref.collapse_shape %m [[0, 1]] : memref<4x8xf32> into memref<32xf32>
  %x = vector.load %v[%anywhere] : memref<32xf32>, vector<4xf32>
  affine.for %i = 0 to 32 step 4 {
    vector.store %x, %v[%i] : memref<32xf32>, vector<4xf32>
    vector.maskedstore %v[%i], %mask, %x : memref<32xf32>, vector<4xi1>, vector<4xf32>
  }
  return
}

// A matrix and a DMA lie in memory from one element on, but the op may still need a unit stride.
// CHECK-LABEL: @bursts
// CHECK: gpu.subgroup_mma_load_matrix %arg0[%arg3, %c16]
// CHECK: gpu.subgroup_mma_store_matrix %0, %subview[%arg3]
// CHECK: memref.dma_start %arg0[%arg3, %c16], %arg1[%arg3, %c0]
!half = memref<32x16xf16, strided<[32, 1], offset: 16>>
func.func @bursts(%m: memref<32x32xf16>, %n: memref<512x2xf16, strided<[1, 512]>>, %tag: memref<i32>, %i: index) {
  %c0 = arith.constant 0 : index
  %v = memref.subview %m[0, 16] [32, 16] [1, 1] : memref<32x32xf16> to !half
  %w = memref.subview %n[0, 0] [512, 1] [1, 1] : memref<512x2xf16, strided<[1, 512]>> to memref<512xf16, strided<[1]>>
  %x = gpu.subgroup_mma_load_matrix %v[%i, %c0] {leadDimension = 32 : index} : !half -> !gpu.mma_matrix<16x16xf16, "COp">
  gpu.subgroup_mma_store_matrix %x, %w[%i] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf16, "COp">, memref<512xf16, strided<[1]>>
  memref.dma_start %v[%i, %c0], %w[%i], %i, %tag[] : !half, memref<512xf16, strided<[1]>>, memref<i32>
  return
}

// CHECK-LABEL: @known_to_fit
// CHECK: vector.transfer_read %arg0[%c5], %arg1 {in_bounds = [true]}
// CHECK: vector.transfer_write %0, %subview[%c3] :
func.func @known_to_fit(%m: memref<16xf32>, %pad: f32) {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %v = memref.subview %m[3] [6] [1] : memref<16xf32> to memref<6xf32, strided<[1], offset: 3>>
  %x = vector.transfer_read %v[%c2], %pad : memref<6xf32, strided<[1], offset: 3>>, vector<4xf32>
  vector.transfer_write %x, %v[%c3] : vector<4xf32>, memref<6xf32, strided<[1], offset: 3>>
  return
}

// Without the cast's promise, MLIR could not lower the store.
// CHECK-LABEL: @promised_stride
// CHECK: vector.maskedstore %cast
func.func @promised_stride(%m: memref<8xf32, strided<[?]>>, %i: index, %mask: vector<4xi1>, %x: vector<4xf32>) {
  %v = memref.cast %m : memref<8xf32, strided<[?]>> to memref<8xf32>
  vector.maskedstore %v[%i], %mask, %x : memref<8xf32>, vector<4xi1>, vector<4xf32>
  return
}
