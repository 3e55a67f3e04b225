// RUN: memref check %s 2>&1 | filecheck %s

func.func @staged() -> f32 {
  %blank = memref.alloc() : memref<4xf32>
  %tile = memref.alloca() : memref<4xf32>
  memref.copy %blank, %tile : memref<4xf32> to memref<4xf32>
  %x = affine.load %tile[2] : memref<4xf32>
  return %x : f32
}
// CHECK: uninitialized-copy.mlir:7:8: warning[uninitialized-read]: this reads %tile[2], a copy of the unwritten %blank[2]
// CHECK-DAG: copied here
// CHECK-DAG: allocated here
