// RUN: memref-opt %s --fold-memref-alias-ops --mlir-print-local-scope | filecheck %s

// CHECK-LABEL: @subview
// CHECK:      %0 = affine.apply affine_map<()[s0] -> (s0 * 2 + 4)>()[%arg1]
// CHECK-NEXT: memref.store %arg2, %arg0[%c3, %0] {nontemporal = true} : memref<8x16xf32>
// CHECK-NEXT: return
func.func @subview(%m: memref<8x16xf32>, %i: index, %x: f32) {
  %v = memref.subview %m[3, 4] [1, 4] [1, 2] : memref<8x16xf32> to memref<4xf32, strided<[2], offset: 52>>
  memref.store %x, %v[%i] {nontemporal = true} : memref<4xf32, strided<[2], offset: 52>>
  return
}

// All strides are `?`, so only the shape tells that dim 2 is the one dropped.
// CHECK-LABEL: @dropped_dim
// CHECK: memref.load %arg0[%c0, %arg1, %c7]
!any = memref<?x?x?xf32, strided<[?, ?, ?]>>
func.func @dropped_dim(%m: !any, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %v = memref.subview %m[0, 0, 7] [1, 9, 1] [1, 1, 1] : !any to memref<1x9xf32, strided<[?, ?], offset: ?>>
  %x = memref.load %v[%c0, %i] : memref<1x9xf32, strided<[?, ?], offset: ?>>
  return %x : f32
}

// CHECK-LABEL: @collapse
// CHECK-NEXT: %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0
// CHECK-NEXT: %0:2 = affine.delinearize_index %arg1 into (%sizes#0, %sizes#1)
// CHECK-NEXT: memref.atomic_rmw addf %arg2, %arg0[%0#0, %0#1]
func.func @collapse(%m: memref<?x?xf32>, %i: index, %x: f32) {
  %v = memref.collapse_shape %m [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %old = memref.atomic_rmw addf %x, %v[%i] : (f32, memref<?xf32>) -> f32
  return
}

// A prefetch may look past the end, so nothing is promised of its indices.
// CHECK-LABEL: @expand
// CHECK-NEXT: %0 = affine.linearize_index disjoint [%arg1, %arg2] by (4, 6)
// CHECK-NEXT: memref.load %arg0[%0]
// CHECK-NEXT: %2 = affine.linearize_index [%arg1, %arg2] by (4, 6)
// CHECK-NEXT: memref.prefetch %arg0[%2]
func.func @expand(%m: memref<24xf32>, %i: index, %j: index) -> f32 {
  %v = memref.expand_shape %m [[0, 1]] output_shape [4, 6] : memref<24xf32> into memref<4x6xf32>
  %x = memref.load %v[%i, %j] : memref<4x6xf32>
  memref.prefetch %v[%i, %j], read, locality<1>, data : memref<4x6xf32>
  return %x : f32
}

// CHECK-LABEL: @collapse_of_expand
// CHECK-NEXT: memref.load %arg0[%arg1]
func.func @collapse_of_expand(%m: memref<?xf32>, %i: index, %n: index) -> f32 {
  %a = memref.expand_shape %m [[0, 1]] output_shape [%n, 6] : memref<?xf32> into memref<?x6xf32>
  %b = memref.collapse_shape %a [[0, 1]] : memref<?x6xf32> into memref<?xf32>
  %x = memref.load %b[%i] : memref<?xf32>
  return %x : f32
}

// CHECK-LABEL: @composed_with_the_offset
// CHECK-NEXT: %0 = affine.apply affine_map<()[s0, s1] -> (s0 + s1 * 8 + 1)>()[%arg2, %arg1]
// CHECK-NEXT: memref.load %arg0[%0]
func.func @composed_with_the_offset(%m: memref<?xf32>, %tile: index, %i: index) -> f32 {
  %at = affine.apply affine_map<(t) -> (t * 8 + 1)>(%tile)
  %v = memref.subview %m[%at] [8] [1] : memref<?xf32> to memref<8xf32, strided<[1], offset: ?>>
  %x = memref.load %v[%i] : memref<8xf32, strided<[1], offset: ?>>
  return %x : f32
}

// CHECK-LABEL: @subview_of_subview
// CHECK-NEXT: %0 = affine.apply affine_map<()[s0] -> (s0 * 2 + 1)>()[%arg1]
// CHECK-NEXT: memref.subview %arg0[%0] [4] [6]
func.func @subview_of_subview(%m: memref<64xf32>, %i: index) {
  %a = memref.subview %m[1] [30] [2] : memref<64xf32> to memref<30xf32, strided<[2], offset: 1>>
  %b = memref.subview %a[%i] [4] [3] : memref<30xf32, strided<[2], offset: 1>> to memref<4xf32, strided<[6], offset: ?>>
  my.use %b
  return
}

// No map can multiply two induction variables.
// CHECK-LABEL: @affine
// CHECK:      %0 = affine.apply affine_map<(d0)[s0] -> (d0 * 2 + s0)>(%arg2)[%arg1]
// CHECK-NEXT: affine.load %arg0[%0, %c3]
// CHECK-NEXT: %[[AT:.*]] = arith.muli %arg2, %arg2
// CHECK-NEXT: memref.store %{{.*}}, %arg0[%[[AT]], %c0]
func.func @affine(%m: memref<64x8xf32>, %n: index) {
  %a = memref.subview %m[%n, 3] [4, 1] [2, 1] : memref<64x8xf32> to memref<4xf32, strided<[16], offset: ?>>
  affine.for %i = 0 to 4 {
    %b = memref.subview %m[0, 0] [4, 1] [%i, 1] : memref<64x8xf32> to memref<4xf32, strided<[?]>>
    %x = affine.load %a[%i] : memref<4xf32, strided<[16], offset: ?>>
    affine.store %x, %b[%i] : memref<4xf32, strided<[?]>>
  }
  return
}

// CHECK-LABEL: @tile_of_a_tile
// CHECK:      %0 = affine.apply affine_map<(d0, d1) -> (d0 + d1 + 1)>(%arg2, %arg1)
// CHECK-NEXT: affine.load %arg0[%0]
func.func @tile_of_a_tile(%m: memref<64xf32>) {
  affine.for %i = 0 to 64 step 16 {
    %a = memref.subview %m[%i] [16] [1] : memref<64xf32> to memref<16xf32, strided<[1], offset: ?>>
    affine.for %j = 0 to 16 step 4 {
      %b = memref.subview %a[%j] [4] [1] : memref<16xf32, strided<[1], offset: ?>> to memref<4xf32, strided<[1], offset: ?>>
      %x = affine.load %b[1] : memref<4xf32, strided<[1], offset: ?>>
    }
  }
  return
}

// MLIR 22 cannot read two results of one op in one list of subscripts.
// CHECK-LABEL: @results_as_subscripts
// CHECK:      %1 = affine.apply affine_map<(d0) -> (d0)>(%0#1)
// CHECK-NEXT: affine.load %arg0[%0#0, %1]
func.func @results_as_subscripts(%m: memref<4x6xf32>, %i: index) -> f32 {
  %at:2 = affine.delinearize_index %i into (4, 6) : index, index
  %v = memref.subview %m[%at#0, %at#1] [1, 1] [1, 1] : memref<4x6xf32> to memref<f32, strided<[], offset: ?>>
  %x = affine.load %v[] : memref<f32, strided<[], offset: ?>>
  return %x : f32
}

// The opaque op's region may be isolated, so its constants stay inside.
// CHECK-LABEL: @opaque
// CHECK-NEXT: my.region {
// CHECK-NEXT:   %c5 = arith.constant 5
// CHECK:        %subview = memref.subview
// CHECK-NEXT:   memref.load %alloc[%c5]
// CHECK-NEXT:   my.load %subview
func.func @opaque() {
  my.region {
    %m = memref.alloc() : memref<8xf32>
    %v = memref.subview %m[5] [1] [1] : memref<8xf32> to memref<f32, strided<[], offset: 5>>
    %x = memref.load %v[] : memref<f32, strided<[], offset: 5>>
    my.load %v
  }
  return
}
