// Each error of memref.subview, in the order of the checks.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @f(%m: memref<6x10xf32>) {
  // expected-error@+1 {{expected mixed offsets rank to match mixed sizes rank (1 vs 2) so the rank of the result type is well-formed.}}
  %r = memref.subview %m[0] [2, 5] [1, 1] : memref<6x10xf32> to memref<2x5xf32>
  return
}

// -----

func.func @f(%m: memref<6x10xf32>) {
  // expected-error@+1 {{expected mixed sizes rank to match mixed strides rank (2 vs 1) so the rank of the result type is well-formed.}}
  %r = memref.subview %m[0, 0] [2, 5] [1] : memref<6x10xf32> to memref<2x5xf32>
  return
}

// -----

func.func @f(%m: memref<6x10xf32>) {
  // expected-error@+1 {{expected 2 offset values, got 1}}
  %r = memref.subview %m[0] [2] [1] : memref<6x10xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<6xf32>) {
  // expected-error@+1 {{expected 1 size values, got 2}}
  %r = memref.subview %m[0] [2, 1] [1, 1] : memref<6xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<6xf32>) {
  // expected-error@+1 {{expected the number of 'strides' to match the number of dynamic entries in 'static_strides' (0 vs 1)}}
  %r = memref.subview %m[0] [2] [-9223372036854775808] : memref<6xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<6xf32>) {
  // expected-error@+1 {{expected offsets to be non-negative, but got -1}}
  %r = memref.subview %m[-1] [2] [1] : memref<6xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<6xf32>) {
  // expected-error@+1 {{expected sizes to be non-negative, but got -2}}
  %r = memref.subview %m[0] [-2] [1] : memref<6xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<6xf32, 3>) {
  // expected-error@+1 {{different memory spaces specified for base memref type 'memref<6xf32, 3>' and subview memref type 'memref<2xf32>'}}
  %r = memref.subview %m[0] [2] [1] : memref<6xf32, 3> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<6xf32, affine_map<(d0) -> (d0 mod 4)>>) {
  // expected-error@+1 {{base type 'memref<6xf32, affine_map<(d0) -> (d0 mod 4)>>' is not strided}}
  %r = memref.subview %m[0] [2] [1] : memref<6xf32, affine_map<(d0) -> (d0 mod 4)>> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<6xf32>) {
  // expected-error@+1 {{expected result rank to be smaller or equal to the source rank, but got 'memref<1x2xf32>'}}
  %r = memref.subview %m[0] [2] [1] : memref<6xf32> to memref<1x2xf32>
  return
}

// -----

func.func @f(%m: memref<6x10xf32>) {
  // expected-error@+1 {{expected result type to be 'memref<2x10xf32, strided<[10, 1]>>' or a rank-reduced version. (mismatch of result sizes), but got 'memref<10xf32>'}}
  %r = memref.subview %m[0, 0] [2, 10] [1, 1] : memref<6x10xf32> to memref<10xf32>
  return
}

// -----

func.func @f(%m: memref<6xf32>) {
  // expected-error@+1 {{expected result element type to be 'f32', but got 'memref<2xi32>'}}
  %r = memref.subview %m[0] [2] [1] : memref<6xf32> to memref<2xi32>
  return
}

// -----

func.func @f(%m: memref<6x10xf32>) {
  // expected-error@+1 {{expected result type to be 'memref<1x10xf32, strided<[10, 1], offset: 30>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<10xf32>'}}
  %r = memref.subview %m[3, 0] [1, 10] [1, 1] : memref<6x10xf32> to memref<10xf32>
  return
}

// -----

func.func @f(%m: memref<6x10xf32>) {
  // expected-error@+1 {{expected result type to be 'memref<6x1xf32, strided<[10, 1]>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<6xf32>'}}
  %r = memref.subview %m[0, 0] [6, 1] [1, 1] : memref<6x10xf32> to memref<6xf32>
  return
}

// -----

func.func @f(%m: memref<6xf32>) {
  // expected-error@+1 {{expected result type to be 'memref<2xf32, strided<[1], offset: 1>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<2xf32, strided<[1], offset: ?>>'}}
  %r = memref.subview %m[1] [2] [1] : memref<6xf32> to memref<2xf32, strided<[1], offset: ?>>
  return
}

// -----

func.func @f(%m: memref<6xf32>) {
  // expected-error@+1 {{offset 0 is out-of-bounds: 6 >= 6}}
  %r = memref.subview %m[6] [1] [1] : memref<6xf32> to memref<1xf32, strided<[1], offset: 6>>
  return
}

// -----

func.func @f(%m: memref<6xf32>) {
  // expected-error@+1 {{slice along dimension 0 runs out-of-bounds: 7 >= 6}}
  %r = memref.subview %m[1] [3] [3] : memref<6xf32> to memref<3xf32, strided<[3], offset: 1>>
  return
}

// -----

func.func @f(%m: memref<*xf32>) {
  // expected-error@+1 {{custom op 'memref.subview' invalid kind of type specified: expected builtin.memref, but found 'memref<*xf32>'}}
  %r = memref.subview %m[0] [2] [1] : memref<*xf32> to memref<2xf32>
  return
}
