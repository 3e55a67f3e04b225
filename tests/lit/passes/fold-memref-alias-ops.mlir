// RUN: memref-opt %s --fold-memref-alias-ops | filecheck %s

// CHECK-LABEL: @subview
// CHECK:      %0 = arith.muli %arg1, %c2
// CHECK-NEXT: %1 = arith.addi %0, %c4
// CHECK-NEXT: memref.store %arg2, %arg0[%c3, %1] {nontemporal = true} : memref<8x16xf32>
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
// CHECK:      %dim = memref.dim %arg0, %c1
// CHECK-NEXT: %0 = arith.remsi %arg1, %dim
// CHECK-NEXT: %1 = arith.divsi %arg1, %dim
// CHECK-NEXT: memref.atomic_rmw addf %arg2, %arg0[%1, %0]
func.func @collapse(%m: memref<?x?xf32>, %i: index, %x: f32) {
  %v = memref.collapse_shape %m [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %old = memref.atomic_rmw addf %x, %v[%i] : (f32, memref<?xf32>) -> f32
  return
}

// CHECK-LABEL: @collapse_of_expand
// CHECK-NEXT: memref.load %arg0[%arg1]
func.func @collapse_of_expand(%m: memref<24xf32>, %i: index) -> f32 {
  %a = memref.expand_shape %m [[0, 1]] output_shape [4, 6] : memref<24xf32> into memref<4x6xf32>
  %b = memref.collapse_shape %a [[0, 1]] : memref<4x6xf32> into memref<24xf32>
  %x = memref.load %b[%i] : memref<24xf32>
  return %x : f32
}

// CHECK-LABEL: @affine
// CHECK:      affine.load %arg0[%arg2 * 2 + symbol(%arg1), 3]
// CHECK:      %[[AT:.*]] = arith.muli %arg2, %arg1
// CHECK-NEXT: memref.store %{{.*}}, %arg0[%[[AT]], %c0]
func.func @affine(%m: memref<64x8xf32>, %n: index) {
  %a = memref.subview %m[%n, 3] [4, 1] [2, 1] : memref<64x8xf32> to memref<4xf32, strided<[16], offset: ?>>
  %b = memref.subview %m[0, 0] [4, 1] [%n, 1] : memref<64x8xf32> to memref<4xf32, strided<[?]>>
  affine.for %i = 0 to 4 {
    %x = affine.load %a[%i] : memref<4xf32, strided<[16], offset: ?>>
    affine.store %x, %b[%i] : memref<4xf32, strided<[?]>>
  }
  return
}

// CHECK-LABEL: @tile_of_a_tile
// CHECK-NOT: arith.addi
// CHECK:     affine.load %arg0[%arg1 + %arg2 + 1]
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
