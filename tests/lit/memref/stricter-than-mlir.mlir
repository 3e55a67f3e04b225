// What MLIR 22 accepts although it is unsound, or crashes on.
// RUN: memref-opt %s --split-input-file --verify-diagnostics

func.func @shape_and_strides_drop_different_dims(%m: memref<2x3x9xf32>) {
  // expected-error@+1 {{(mismatch of result layout)}}
  %r = memref.subview %m[0, 0, 0] [1, 3, 1] [1, 1, 1] : memref<2x3x9xf32> to memref<3x1xf32, strided<[27, 9]>>
  return
}

// -----

func.func @bounds_come_first_as_in_mlir(%m: memref<2x3x9xf32>) {
  // expected-error@+1 {{slice along dimension 1 runs out-of-bounds: 3 >= 3}}
  %r = memref.subview %m[0, 0, 0] [1, 4, 1] [1, 1, 1] : memref<2x3x9xf32> to memref<4x1xf32, strided<[27, 9]>>
  return
}

// -----

func.func @empty_group(%m: memref<2x3xf32, strided<[3, 1]>>) {
  // expected-error@+1 {{'memref.collapse_shape' op reassociation group 1 is empty}}
  %r = memref.collapse_shape %m [[0, 1], []] : memref<2x3xf32, strided<[3, 1]>> into memref<6x1xf32, strided<[1, 1]>>
  return
}

// -----

func.func @empty_group(%m: memref<1x6xf32>) {
  // expected-error@+1 {{'memref.expand_shape' op reassociation group 0 is empty}}
  %r = memref.expand_shape %m [[], [0, 1]] output_shape [2, 3] : memref<1x6xf32> into memref<2x3xf32>
  return
}

// -----

func.func @atomic_on_a_scalar(%x: f32) {
  // expected-error@+1 {{invalid kind of type specified: expected builtin.memref, but found 'f32'}}
  %r = memref.generic_atomic_rmw %x[] : f32 {
  ^bb0(%old: f32):
    memref.atomic_yield %old : f32
  }
  return
}
