// Each error of the ops that ask about a memref or make a promise about one.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @f(%m: memref<f32>, %n: index) {
  // expected-error@+1 {{'memref.dim' op operand #0 must be unranked.memref of any type values or non-0-ranked.memref of any type values, but got 'memref<f32>'}}
  %r = memref.dim %m, %n : memref<f32>
  return
}

// -----

func.func @f(%t: tensor<3xf32>) {
  // expected-error@+1 {{custom op 'memref.rank' invalid kind of type specified}}
  %r = memref.rank %t : tensor<3xf32>
  return
}

// -----

func.func @f(%m: memref<3xf32>) {
  // expected-error@+1 {{'memref.extract_aligned_pointer_as_index' op result #0 must be index, but got 'i64'}}
  %r = memref.extract_aligned_pointer_as_index %m : memref<3xf32> -> i64
  return
}

// -----

func.func @f(%m: memref<3xf32>) {
  // expected-error@+1 {{'memref.extract_strided_metadata' op result #0 must be strided memref of any type values of rank 0, but got 'memref<3xf32>'}}
  %r:4 = memref.extract_strided_metadata %m : memref<3xf32> -> memref<3xf32>, index, index, index
  return
}

// -----

func.func @f(%m: memref<3xf32>) {
  // expected-error@+1 {{'memref.extract_strided_metadata' op result #3 must be variadic of index, but got 'i64'}}
  %r:4 = memref.extract_strided_metadata %m : memref<3xf32> -> memref<f32>, index, index, i64
  return
}

// -----

func.func @f(%m: memref<3xf32>) {
  // expected-error@+1 {{'memref.assume_alignment' op attribute 'alignment' failed to satisfy constraint: 32-bit signless integer attribute whose value is positive}}
  %r = memref.assume_alignment %m, 0 : memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<3xf32>) {
  // expected-error@+1 {{'memref.assume_alignment' op alignment must be power of 2}}
  %r = memref.assume_alignment %m, 48 : memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<3xf32>) {
  // expected-error@+1 {{'memref.assume_alignment' op requires the same type for all operands and results}}
  %r = "memref.assume_alignment"(%m) <{alignment = 8 : i32}> : (memref<3xf32>) -> memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<3xf32>) {
  // expected-error@+1 {{'memref.distinct_objects' op operand types and result types must match}}
  %r = "memref.distinct_objects"(%m) : (memref<3xf32>) -> memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{'memref.distinct_objects' op expected at least one operand}}
  "memref.distinct_objects"() : () -> ()
  return
}
