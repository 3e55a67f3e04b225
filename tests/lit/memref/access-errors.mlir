// Each error of the ops that read and write elements.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @f(%m: memref<3x3xf32>, %n: index) {
  // expected-error@+1 {{'memref.load' op incorrect number of indices for load, expected 2 but got 1}}
  %r = memref.load %m[%n] : memref<3x3xf32>
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error@+1 {{'memref.load' op failed to verify that result type matches element type of 'memref'}}
  %r = "memref.load"(%m) : (memref<f32>) -> i32
  return
}

// -----

func.func @f(%m: memref<3xf32>, %n: i32) {
  // expected-error@+1 {{'memref.load' op operand #1 must be variadic of index, but got 'i32'}}
  %r = "memref.load"(%m, %n) : (memref<3xf32>, i32) -> f32
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error@+1 {{custom op 'memref.load' 'memref.load' op attribute 'nontemporal' failed to satisfy constraint: bool attribute}}
  %r = memref.load %m[] {nontemporal = 2} : memref<f32>
  return
}

// -----

func.func @f(%m: memref<3xf32>, %x: f32) {
  // expected-error@+1 {{'memref.store' op store index operand count not equal to memref rank}}
  memref.store %x, %m[] : memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<f32>, %x: i32) {
  // expected-error@+1 {{'memref.store' op failed to verify that type of 'value' matches element type of 'memref'}}
  "memref.store"(%x, %m) : (i32, memref<f32>) -> ()
  return
}

// -----

func.func @f(%m: memref<3xf32>, %n: memref<3xi32>) {
  // expected-error@+1 {{'memref.copy' op requires the same element type for all operands}}
  memref.copy %m, %n : memref<3xf32> to memref<3xi32>
  return
}

// -----

func.func @f(%m: memref<3xf32>, %n: memref<5xf32>) {
  // expected-error@+1 {{'memref.copy' op requires the same shape for all operands}}
  memref.copy %m, %n : memref<3xf32> to memref<5xf32>
  return
}

// -----

func.func @f(%m: memref<3xf32>) {
  // expected-error@+1 {{'memref.prefetch' op too few indices}}
  memref.prefetch %m[], read, locality<1>, data : memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error@+1 {{custom op 'memref.prefetch' rw specifier has to be 'read' or 'write'}}
  memref.prefetch %m[], fetch, locality<1>, data : memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error@+1 {{'memref.prefetch' op attribute 'localityHint' failed to satisfy constraint: 32-bit signless integer attribute whose minimum value is 0 whose maximum value is 3}}
  memref.prefetch %m[], read, locality<4>, data : memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error@+1 {{custom op 'memref.prefetch' cache type has to be 'data' or 'instr'}}
  memref.prefetch %m[], read, locality<1>, code : memref<f32>
  return
}
