// RUN: memref check %s 2>&1 | filecheck %s

func.func @at_least_twenty(%a: memref<?xi8>, %v: vector<4xi8>) {
  %c0 = arith.constant 0 : index
  %c20 = arith.constant 20 : index
  %n = memref.dim %a, %c0 : memref<?xi8>
  %is_long = arith.cmpi sge, %n, %c20 : index
  cf.assert %is_long, "too short"
  affine.for %i = 0 to %n step 4 {
    affine.vector_store %v, %a[%i] : memref<?xi8>, vector<4xi8>
    %w = affine.vector_load %a[%i] : memref<?xi8>, vector<4xi8>
  }
  return
}
// CHECK: partial-tile.mlir:10:5: warning[partial-tile]: when dim 0 of %a = 21 and %i = 20 this writes 20..23
// CHECK-SAME: the loop takes tiles of 4, and 21 is the smallest size that overruns
// CHECK: help: clamp or mask the last tile, peel it off, or assert that the tiles fit
// CHECK: 1 warning
