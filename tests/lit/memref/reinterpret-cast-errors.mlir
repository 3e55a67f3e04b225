// Each error of memref.reinterpret_cast.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @f(%m: memref<12xf32>) {
  // expected-error@+1 {{expected 1 offset values, got 2}}
  %r = memref.reinterpret_cast %m to offset: [0, 0], sizes: [3, 4], strides: [4, 1] : memref<12xf32> to memref<3x4xf32>
  return
}

// -----

func.func @f(%m: memref<12xf32>) {
  // expected-error@+1 {{expected 2 size values, got 1}}
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [12], strides: [1] : memref<12xf32> to memref<3x4xf32>
  return
}

// -----

func.func @f(%m: memref<12xf32, 1>) {
  // expected-error@+1 {{different memory spaces specified for source type 'memref<12xf32, 1>' and result memref type 'memref<12xf32>'}}
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [12], strides: [1] : memref<12xf32, 1> to memref<12xf32>
  return
}

// -----

func.func @f(%m: memref<12xf32>) {
  // expected-error@+1 {{different element types specified for source type 'memref<12xf32>' and result memref type 'memref<12xi32>'}}
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [12], strides: [1] : memref<12xf32> to memref<12xi32>
  return
}

// -----

func.func @f(%m: memref<12xf32>, %n: index) {
  // expected-error@+1 {{expected result type with size = dynamic instead of 12 in dim = 0}}
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [%n], strides: [1] : memref<12xf32> to memref<12xf32>
  return
}

// -----

func.func @f(%m: memref<12xf32>) {
  // expected-error@+1 {{expected result type with offset = 2 instead of 0}}
  %r = memref.reinterpret_cast %m to offset: [2], sizes: [9], strides: [1] : memref<12xf32> to memref<9xf32>
  return
}

// -----

func.func @f(%m: memref<12xf32>) {
  // expected-error@+1 {{expected result type with stride = 6 instead of 4 in dim = 0}}
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [2, 4], strides: [6, 1] : memref<12xf32> to memref<2x4xf32>
  return
}

// -----

func.func @f(%m: memref<12xf32>) {
  // expected-error@+1 {{'memref.reinterpret_cast' op result #0 must be strided memref of any type values, but got 'memref<8xf32, affine_map<(d0) -> (d0 mod 4)>>'}}
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [8], strides: [1] : memref<12xf32> to memref<8xf32, affine_map<(d0) -> (d0 mod 4)>>
  return
}
