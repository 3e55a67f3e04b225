// RUN: memref-opt %s --expand-strided-metadata --mlir-print-local-scope | filecheck %s

// CHECK-LABEL: @chain
// CHECK:      %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0
// CHECK-NEXT: %0 = affine.apply affine_map<()[s0, s1] -> (s0 * s1 + 2)>()[%arg1, %strides#0]
// CHECK-NEXT: memref.reinterpret_cast %base_buffer to offset: [%0], sizes: [2, 2], strides: [1, 2]
// CHECK-SAME:   : memref<f32> to memref<2x2xf32, strided<[1, 2], offset: ?>>
// CHECK-NEXT: my.use %reinterpret_cast
func.func @chain(%m: memref<?x?xf32>, %i: index) {
  %a = memref.subview %m[%i, 2] [1, 4] [1, 1] : memref<?x?xf32> to memref<4xf32, strided<[1], offset: ?>>
  %b = memref.expand_shape %a [[0, 1]] output_shape [2, 2] : memref<4xf32, strided<[1], offset: ?>> into memref<2x2xf32, strided<[2, 1], offset: ?>>
  %c = memref.transpose %b (i, j) -> (j, i) : memref<2x2xf32, strided<[2, 1], offset: ?>> to memref<2x2xf32, strided<[1, 2], offset: ?>>
  my.use %c
  return
}

// CHECK-LABEL: @questions
// CHECK-NOT: memref.reinterpret_cast
// CHECK:     return %c6, %arg1, %c2, %arg1
func.func @questions(%m: memref<64xf32>, %n: index) -> (index, index, index, index) {
  %c0 = arith.constant 0 : index
  %v = memref.subview %m[6] [%n] [2] : memref<64xf32> to memref<?xf32, strided<[2], offset: 6>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %v : memref<?xf32, strided<[2], offset: 6>> -> memref<f32>, index, index, index
  %dim = memref.dim %v, %c0 : memref<?xf32, strided<[2], offset: 6>>
  return %offset, %size, %stride, %dim : index, index, index, index
}

// If the inner size is 1 at run time, the outer stride is the result's.
// CHECK-LABEL: @collapse_of_a_possible_unit_dim
// CHECK:      %[[UNIT:.*]] = arith.cmpi eq, %sizes#1, %c1
// CHECK-NEXT: %[[STRIDE:.*]] = arith.select %[[UNIT]], %c8, %c1
// CHECK:      strides: [%[[STRIDE]]]
func.func @collapse_of_a_possible_unit_dim(%m: memref<4x?xf32, strided<[8, 1]>>) {
  %v = memref.collapse_shape %m [[0, 1]] : memref<4x?xf32, strided<[8, 1]>> into memref<?xf32, strided<[?]>>
  my.use %v
  return
}

// CHECK-LABEL: @negative_offset
// CHECK:      offset: [%c-2], sizes: [2], strides: [-1]
// CHECK-NEXT: memref.cast {{.*}} to memref<2xf32, strided<[-1], offset: -2>>
func.func @negative_offset(%m: memref<8xf32, strided<[-1]>>) {
  %v = memref.subview %m[2] [2] [1] : memref<8xf32, strided<[-1]>> to memref<2xf32, strided<[-1], offset: -2>>
  my.use %v
  return
}

// An allocation's numbers are known, and it is its own base.
// CHECK-LABEL: @of_an_allocation
// CHECK:      %alloc = memref.alloc(%arg0)
// CHECK-NEXT: %0 = affine.apply affine_map<()[s0] -> (s0 * 2)>()[%arg0]
// CHECK-NEXT: memref.reinterpret_cast %alloc to offset: [%0], sizes: [%arg0], strides: [1]
// CHECK-NEXT: my.use
// CHECK-NEXT: memref.extract_aligned_pointer_as_index %alloc
func.func @of_an_allocation(%n: index) -> index {
  %m = memref.alloc(%n) : memref<4x?xf32>
  %row = memref.subview %m[2, 0] [1, %n] [1, 1] : memref<4x?xf32> to memref<?xf32, strided<[1], offset: ?>>
  my.use %row
  %base = memref.extract_aligned_pointer_as_index %row : memref<?xf32, strided<[1], offset: ?>> -> index
  return %base : index
}

// The inner view's offset turns out to be an induction variable, which cannot be a symbol.
// CHECK-LABEL: @offset_from_a_loop
// CHECK: affine.apply affine_map<(d0) -> (d0 + 1)>(%arg1)
!four = memref<4xf32, strided<[1], offset: ?>>
func.func @offset_from_a_loop(%m: memref<64xf32>) {
  affine.for %i = 0 to 60 {
    %a = memref.subview %m[%i] [4] [1] : memref<64xf32> to !four
    %b = memref.subview %a[1] [2] [1] : !four to memref<2xf32, strided<[1], offset: ?>>
    my.use %b
  }
  return
}
