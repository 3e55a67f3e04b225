// RUN: memref-opt %s --split-input-file --verify-diagnostics
// `memref-opt --update-expected invalid.mlir` refreshes the expectations.

func.func @wrong_offset(%image: memref<8x16xf32>) {
  // expected-error@+1 {{expected result type to be 'memref<4x4xf32, strided<[16, 1], offset: 36>>'}}
  %tile = memref.subview %image[2, 4] [4, 4] [1, 1] : memref<8x16xf32> to memref<4x4xf32, strided<[16, 1], offset: 35>>
  return
}

// -----

func.func @collapse_with_gaps(%tile: memref<4x4xf32, strided<[16, 1]>>) {
  // expected-error@+1 {{collapsing non-contiguous dims}}
  %flat = memref.collapse_shape %tile [[0, 1]] : memref<4x4xf32, strided<[16, 1]>> into memref<16xf32, strided<[1]>>
  return
}
