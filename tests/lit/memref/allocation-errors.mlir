// Each error of the ops that make buffers.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @f() {
  // expected-error@+1 {{'memref.alloc' op incorrect number of dynamic sizes, has 0, expected 1}}
  %r = memref.alloc() : memref<?x3xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{'memref.alloca' op symbol operand count does not equal memref symbol count: expected 1, got 0}}
  %r = memref.alloca() : memref<3xf32, strided<[?]>>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{custom op 'memref.alloc' 'memref.alloc' op attribute 'alignment' failed to satisfy constraint: 64-bit signless integer attribute whose value is positive and whose value is a power of two > 0}}
  %r = memref.alloc() {alignment = 48} : memref<3xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{'memref.alloc' op attribute 'alignment' failed to satisfy constraint: 64-bit signless integer attribute whose value is positive and whose value is a power of two > 0}}
  %r = "memref.alloc"() <{alignment = 48}> : () -> memref<3xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{custom op 'memref.alloc' invalid kind of type specified: expected builtin.memref, but found 'memref<*xf32>'}}
  %r = memref.alloc() : memref<*xf32>
  return
}

// -----

// expected-error@+1 {{'memref.alloca' op requires an ancestor op with AutomaticAllocationScope trait}}
%b = memref.alloca() : memref<3xf32>

// -----

func.func @f(%m: memref<3x3xf32>) {
  // expected-error@+1 {{'memref.realloc' op operand #0 must be 1D memref of any type values, but got 'memref<3x3xf32>'}}
  %r = memref.realloc %m : memref<3x3xf32> to memref<9xf32>
  return
}

// -----

func.func @f(%m: memref<3xf32, strided<[2]>>) {
  // expected-error@+1 {{unsupported layout for source memref type 'memref<3xf32, strided<[2]>>'}}
  %r = memref.realloc %m : memref<3xf32, strided<[2]>> to memref<9xf32>
  return
}

// -----

func.func @f(%m: memref<3xf32>) {
  // expected-error@+1 {{unsupported layout for result memref type 'memref<9xf32, strided<[2]>>'}}
  %r = memref.realloc %m : memref<3xf32> to memref<9xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<3xf32>) {
  // expected-error@+1 {{different memory spaces specified for source memref type 'memref<3xf32>' and result memref type 'memref<9xf32, 1>'}}
  %r = memref.realloc %m : memref<3xf32> to memref<9xf32, 1>
  return
}

// -----

func.func @f(%m: memref<3xf32>) {
  // expected-error@+1 {{different element types specified for source memref type 'memref<3xf32>' and result memref type 'memref<9xi32>'}}
  %r = memref.realloc %m : memref<3xf32> to memref<9xi32>
  return
}

// -----

func.func @f(%m: memref<3xf32>) {
  // expected-error@+1 {{missing dimension operand for result type 'memref<?xf32>'}}
  %r = memref.realloc %m : memref<3xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<3xf32>, %n: index) {
  // expected-error@+1 {{unnecessary dimension operand for result type 'memref<9xf32>'}}
  %r = memref.realloc %m(%n) : memref<3xf32> to memref<9xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+2 {{'memref.alloca_scope' op along control flow edge from Operation memref.alloca_scope.return to parent: region branch point has 0 operands, but region successor needs 1 inputs}}
  // expected-note@+1 {{region branch point}}
  %r = memref.alloca_scope -> (f32) {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error@+1 {{'memref.alloca_scope' op along control flow edge from Operation memref.alloca_scope.return to parent: successor operand type #0 'index' should match successor input type #0 'f32'}}
  %r = memref.alloca_scope -> (f32) {
    // expected-note@+1 {{region branch point}}
    memref.alloca_scope.return %n : index
  }
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{'memref.alloca_scope' op region should have no arguments}}
  memref.alloca_scope {
  ^bb0(%n: index):
  }
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{'memref.alloca_scope' op expects a non-empty block}}
  "memref.alloca_scope"() ({
  ^bb0:
  }) : () -> ()
  return
}
