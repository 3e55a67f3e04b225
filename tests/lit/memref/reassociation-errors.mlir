// Each error of memref.collapse_shape and memref.expand_shape.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @f(%m: memref<12xf32>) {
  // expected-error@+1 {{'memref.collapse_shape' op has source rank 1 and result rank 2. This is not a collapse (1 < 2).}}
  %r = memref.collapse_shape %m [[0, 1]] : memref<12xf32> into memref<3x4xf32>
  return
}

// -----

func.func @f(%m: memref<3x4xf32>) {
  // expected-error@+1 {{'memref.collapse_shape' op invalid number of reassociation groups: found 2, expected 1}}
  %r = memref.collapse_shape %m [[0], [1]] : memref<3x4xf32> into memref<12xf32>
  return
}

// -----

func.func @f(%m: memref<3x4xf32>) {
  // expected-error@+1 {{'memref.collapse_shape' op reassociation indices must be contiguous}}
  %r = memref.collapse_shape %m [[1, 0]] : memref<3x4xf32> into memref<12xf32>
  return
}

// -----

func.func @f(%m: memref<3x4xf32>) {
  // expected-error@+1 {{'memref.collapse_shape' op reassociation index 2 is out of bounds}}
  %r = memref.collapse_shape %m [[0, 1, 2]] : memref<3x4xf32> into memref<12xf32>
  return
}

// -----

func.func @f(%m: memref<3x?xf32>) {
  // expected-error@+1 {{'memref.collapse_shape' op collapsed dim (0) must be dynamic if and only if reassociation group is dynamic}}
  %r = memref.collapse_shape %m [[0, 1]] : memref<3x?xf32> into memref<12xf32>
  return
}

// -----

func.func @f(%m: memref<3x4xf32>) {
  // expected-error@+1 {{'memref.collapse_shape' op collapsed dim size (7) must equal reassociation group size (12)}}
  %r = memref.collapse_shape %m [[0, 1]] : memref<3x4xf32> into memref<7xf32>
  return
}

// -----

func.func @f(%m: memref<1x4xf32>) {
  // expected-error@+1 {{'memref.collapse_shape' op rank 0 memrefs can only be extended/collapsed with/from ones}}
  %r = memref.collapse_shape %m [] : memref<1x4xf32> into memref<f32>
  return
}

// -----

func.func @f(%m: memref<3x4x1xf32>) {
  // expected-error@+1 {{'memref.collapse_shape' op expanded rank (3) inconsistent with number of reassociation indices (2)}}
  %r = memref.collapse_shape %m [[0, 1]] : memref<3x4x1xf32> into memref<12xf32>
  return
}

// -----

func.func @f(%m: memref<3x4xf32, strided<[5, 1]>>) {
  // expected-error@+1 {{'memref.collapse_shape' op invalid source layout map or collapsing non-contiguous dims}}
  %r = memref.collapse_shape %m [[0, 1]] : memref<3x4xf32, strided<[5, 1]>> into memref<12xf32, strided<[1]>>
  return
}

// -----

func.func @f(%m: memref<3x4xf32, strided<[8, 2]>>) {
  // expected-error@+1 {{'memref.collapse_shape' op expected collapsed type to be 'memref<12xf32, strided<[2]>>' but found 'memref<12xf32>'}}
  %r = memref.collapse_shape %m [[0, 1]] : memref<3x4xf32, strided<[8, 2]>> into memref<12xf32>
  return
}

// -----

func.func @f(%m: memref<3x4xf32>) {
  // expected-error@+1 {{'memref.collapse_shape' op attribute 'reassociation' failed to satisfy constraint: Array of 64-bit integer array attributes}}
  %r = memref.collapse_shape %m [0, 1] : memref<3x4xf32> into memref<12xf32>
  return
}

// -----

func.func @f(%m: memref<3x4xf32>) {
  // expected-error@+1 {{'memref.expand_shape' op has source rank 2 and result rank 1. This is not an expansion (2 > 1).}}
  %r = memref.expand_shape %m [[0], [1]] output_shape [12] : memref<3x4xf32> into memref<12xf32>
  return
}

// -----

func.func @f(%m: memref<12xf32, strided<[2]>>) {
  // expected-error@+1 {{'memref.expand_shape' op expected expanded type to be 'memref<3x4xf32, strided<[8, 2]>>' but found 'memref<3x4xf32>'}}
  %r = memref.expand_shape %m [[0, 1]] output_shape [3, 4] : memref<12xf32, strided<[2]>> into memref<3x4xf32>
  return
}

// -----

func.func @f(%m: memref<12xf32>) {
  // expected-error@+1 {{'memref.expand_shape' op expected number of static shape bounds to be equal to the output rank (2) but found 1 inputs instead}}
  %r = memref.expand_shape %m [[0, 1]] output_shape [3] : memref<12xf32> into memref<3x4xf32>
  return
}

// -----

func.func @f(%m: memref<12xf32>) {
  // expected-error@+1 {{'memref.expand_shape' op mismatch in dynamic dims in output_shape and static_output_shape: static_output_shape has 1 dynamic dims while output_shape has 0 values}}
  %r = memref.expand_shape %m [[0, 1]] output_shape [3, -9223372036854775808] : memref<12xf32> into memref<3x4xf32>
  return
}

// -----

func.func @f(%m: memref<12xf32>) {
  // expected-error@+1 {{'memref.expand_shape' op invalid output shape provided at pos 0}}
  %r = memref.expand_shape %m [[0, 1]] output_shape [4, 3] : memref<12xf32> into memref<3x4xf32>
  return
}
