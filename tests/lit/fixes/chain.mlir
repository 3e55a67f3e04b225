// RUN: cp %s %t.mlir
// RUN: memref check --fix %t.mlir
// RUN: memref-opt %t.mlir | filecheck %s
// RUN: cp %t.mlir %t.once.mlir
// RUN: memref check --fix %t.mlir
// RUN: diff %t.mlir %t.once.mlir

// CHECK: to memref<2x16xf32, strided<[16, 1], offset: 48>>
// CHECK: into memref<32xf32, strided<[1], offset: 48>>
// CHECK: memref.load {{.*}} : memref<32xf32, strided<[1], offset: 48>>
func.func @flat(%m: memref<8x16xf32>, %i: index) -> f32 {
  %rows = memref.subview %m[3, 0] [2, 16] [1, 1] : memref<8x16xf32> to memref<2x16xf32>
  %flat = memref.collapse_shape %rows [[0, 1]] : memref<2x16xf32> into memref<32xf32>
  %x = memref.load %flat[%i] : memref<32xf32>
  return %x : f32
}
