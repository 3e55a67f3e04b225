// MLIR follows each of these with a second error that says nothing new.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @f(%m: memref<6xf32>) {
  // expected-error@+2 {{expected SSA value or integer}}
  // expected-error@+1 {{expected '[' in dynamic index list}}
  %r = memref.subview %m[0] [2] : memref<6xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<3xf32, 1>) {
  // expected-error@+2 {{failed to infer returned types}}
  // expected-error@+1 {{'memref.extract_strided_metadata' op inferred type(s) 'memref<f32, 1>', 'index', 'index', 'index' are incompatible with return type(s) of operation 'memref<f32>', 'index', 'index', 'index'}}
  %r:4 = memref.extract_strided_metadata %m : memref<3xf32, 1> -> memref<f32>, index, index, index
  return
}

// -----

func.func @f(%m: memref<3xf32>) {
  // expected-error@+2 {{failed to infer returned types}}
  // expected-error@+1 {{'memref.assume_alignment' op inferred type(s) 'memref<3xf32>' are incompatible with return type(s) of operation 'memref<?xf32>'}}
  %r = "memref.assume_alignment"(%m) <{alignment = 8 : i32}> : (memref<3xf32>) -> memref<?xf32>
  return
}
