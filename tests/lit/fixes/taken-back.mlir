// A fix that brings a new error in its own op is taken back.
// RUN: cp %s %t.mlir
// RUN: not memref check --fix %t.mlir | filecheck %s
// RUN: diff %s %t.mlir

func.func @last_trip(%m: memref<10xf32>) {
  affine.for %i = 0 to 10 step 4 {
    // CHECK: = help: --fix leaves this, as it leads to [out-of-bounds] when %i = 8 the tile covers 8..11
    %tile = memref.subview %m[%i] [4] [1] : memref<10xf32> to memref<4xf32>
    %x = affine.load %tile[3] : memref<4xf32>
  }
  return
}
