// Each error of the atomic ops.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @f(%m: memref<f32>, %x: f32) {
  // expected-error@+1 {{custom op 'memref.atomic_rmw' expected string or keyword containing one of the following enum values for attribute 'kind' [addf, addi, andi, assign, maximumf, maxnumf, maxs, maxu, minimumf, minnumf, mins, minu, mulf, muli, ori, xori]}}
  %r = memref.atomic_rmw subf %x, %m[] : (f32, memref<f32>) -> f32
  return
}

// -----

func.func @f(%m: memref<f32>, %x: f32) {
  // expected-error@+1 {{custom op 'memref.atomic_rmw' invalid kind attribute specification: "subf"}}
  %r = memref.atomic_rmw "subf" %x, %m[] : (f32, memref<f32>) -> f32
  return
}

// -----

func.func @f(%m: memref<index>, %x: index) {
  // expected-error@+1 {{'memref.atomic_rmw' op operand #0 must be signless integer or floating-point, but got 'index'}}
  %r = memref.atomic_rmw addi %x, %m[] : (index, memref<index>) -> index
  return
}

// -----

func.func @f(%m: memref<f32>, %x: f32) {
  // expected-error@+1 {{'memref.atomic_rmw' op failed to verify that all of {value, result} have same type}}
  %r = memref.atomic_rmw addf %x, %m[] : (f32, memref<f32>) -> f64
  return
}

// -----

func.func @f(%m: memref<f64>, %x: f32) {
  // expected-error@+1 {{'memref.atomic_rmw' op failed to verify that value type matches element type of memref}}
  %r = memref.atomic_rmw addf %x, %m[] : (f32, memref<f64>) -> f32
  return
}

// -----

func.func @f(%m: memref<3xf32>, %x: f32) {
  // expected-error@+1 {{'memref.atomic_rmw' op expects the number of subscripts to be equal to memref rank}}
  %r = memref.atomic_rmw addf %x, %m[] : (f32, memref<3xf32>) -> f32
  return
}

// -----

func.func @f(%m: memref<i32>, %x: i32) {
  // expected-error@+1 {{'memref.atomic_rmw' op with kind 'mulf' expects a floating-point type}}
  %r = memref.atomic_rmw mulf %x, %m[] : (i32, memref<i32>) -> i32
  return
}

// -----

func.func @f(%m: memref<f32>, %x: f32) {
  // expected-error@+1 {{'memref.atomic_rmw' op with kind 'ori' expects an integer type}}
  %r = memref.atomic_rmw ori %x, %m[] : (f32, memref<f32>) -> f32
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error@+1 {{'memref.generic_atomic_rmw' op expected single number of entry block arguments}}
  %r = memref.generic_atomic_rmw %m[] : memref<f32> {
  }
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error@+1 {{'memref.generic_atomic_rmw' op expects a non-empty block}}
  %r = memref.generic_atomic_rmw %m[] : memref<f32> {
  ^bb0(%old: f32):
  }
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error@+1 {{'memref.generic_atomic_rmw' op expects region #0 to have 0 or 1 blocks}}
  %r = memref.generic_atomic_rmw %m[] : memref<f32> {
  ^bb0(%old: f32):
    memref.atomic_yield %old : f32
  ^bb1:
    memref.atomic_yield %old : f32
  }
  return
}

// -----

func.func @f(%m: memref<f32>, %x: f32) {
  // expected-error@+1 {{'memref.generic_atomic_rmw' op expected block argument of the same type result type}}
  %r = memref.generic_atomic_rmw %m[] : memref<f32> {
  ^bb0(%old: i32):
    memref.atomic_yield %x : f32
  }
  return
}

// -----

func.func @f(%m: memref<f32>) {
  %r = memref.generic_atomic_rmw %m[] : memref<f32> {
  ^bb0(%old: f32):
    // expected-error@+1 {{body of 'memref.generic_atomic_rmw' should contain only operations with no side effects}}
    memref.store %old, %m[] : memref<f32>
    memref.atomic_yield %old : f32
  }
  return
}

// -----

func.func @f(%m: memref<f32>, %x: i32) {
  %r = memref.generic_atomic_rmw %m[] : memref<f32> {
  ^bb0(%old: f32):
    // expected-error@+1 {{'memref.atomic_yield' op types mismatch between yield op: 'i32' and its parent: 'f32'}}
    memref.atomic_yield %x : i32
  }
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error@+1 {{'memref.generic_atomic_rmw' op failed to verify that result type matches element type of memref}}
  %r = "memref.generic_atomic_rmw"(%m) ({
  ^bb0(%old: f32):
    memref.atomic_yield %old : f32
  }) : (memref<f32>) -> i32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{'memref.atomic_yield' op expects parent op 'memref.generic_atomic_rmw'}}
  memref.atomic_yield %x : f32
  return
}
