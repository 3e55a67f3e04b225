// RUN: memref check %s 2>&1 | filecheck %s
// RUN: not memref check %s --error-on-warning

func.func @even_only(%x: i8) -> i8 {
  %t = memref.alloca() : memref<6xi8>
  affine.for %i = 0 to 6 step 2 {
    affine.store %x, %t[%i] : memref<6xi8>
  }
  %even = affine.load %t[4] : memref<6xi8>
  %odd = affine.load %t[3] : memref<6xi8>
  %again = affine.load %t[5] : memref<6xi8>
  return %odd : i8
}
// CHECK: uninitialized-read.mlir:10:10: warning[uninitialized-read]: this reads %t[3] before anything has written it
// CHECK: allocated here
// CHECK: 1 warning
