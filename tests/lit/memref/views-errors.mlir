// Each error of the casts, memref.transpose, memref.view and memref.reshape.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @f(%m: memref<5xf32>) {
  // expected-error@+1 {{'memref.cast' op operand type 'memref<5xf32>' and result type 'memref<6xf32>' are cast incompatible}}
  %r = memref.cast %m : memref<5xf32> to memref<6xf32>
  return
}

// -----

func.func @f(%m: memref<5xf32, strided<[1], offset: 3>>) {
  // expected-error@+1 {{'memref.cast' op operand type 'memref<5xf32, strided<[1], offset: 3>>' and result type 'memref<?xf32>' are cast incompatible}}
  %r = memref.cast %m : memref<5xf32, strided<[1], offset: 3>> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<*xf32>) {
  // expected-error@+1 {{'memref.cast' op operand type 'memref<*xf32>' and result type 'memref<*xf32>' are cast incompatible}}
  %r = memref.cast %m : memref<*xf32> to memref<*xf32>
  return
}

// -----

func.func @f(%t: tensor<5xf32>) {
  // expected-error@+1 {{custom op 'memref.cast' invalid kind of type specified}}
  %r = memref.cast %t : tensor<5xf32> to memref<5xf32>
  return
}

// -----

func.func @f(%m: memref<5xf32>) {
  // expected-error@+1 {{'memref.memory_space_cast' op operand type 'memref<5xf32>' and result type 'memref<?xf32, 1>' are cast incompatible}}
  %r = memref.memory_space_cast %m : memref<5xf32> to memref<?xf32, 1>
  return
}

// -----

func.func @f(%m: memref<2x3xf32>) {
  // expected-error@+1 {{'memref.transpose' op expected a permutation map}}
  %r = memref.transpose %m (i, j) -> (i, i) : memref<2x3xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<2x3xf32>) {
  // expected-error@+1 {{'memref.transpose' op expected a permutation map of same rank as the input}}
  %r = memref.transpose %m (i) -> (i) : memref<2x3xf32> to memref<2x3xf32>
  return
}

// -----

func.func @f(%m: memref<2x3xf32>) {
  // expected-error@+1 {{'memref.transpose' op result type 'memref<3x2xf32>' is not equivalent to the canonical transposed input type 'memref<3x2xf32, affine_map<(d0, d1) -> (d0 + d1 * 3)>>'}}
  %r = memref.transpose %m (i, j) -> (j, i) : memref<2x3xf32> to memref<3x2xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error@+1 {{custom op 'memref.transpose' attribute 'permutation' occurs more than once in the attribute list}}
  %r = memref.transpose %m (i) -> (i) {permutation = 1} : memref<2xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<40xi32>, %n: index) {
  // expected-error@+1 {{'memref.view' op operand #0 must be 1D memref of 8-bit signless integer values, but got 'memref<40xi32>'}}
  %r = memref.view %m[%n][] : memref<40xi32> to memref<5xf32>
  return
}

// -----

func.func @f(%m: memref<40xi8, strided<[2]>>, %n: index) {
  // expected-error@+1 {{unsupported map for base memref type 'memref<40xi8, strided<[2]>>'}}
  %r = memref.view %m[%n][] : memref<40xi8, strided<[2]>> to memref<5xf32>
  return
}

// -----

func.func @f(%m: memref<40xi8>, %n: index) {
  // expected-error@+1 {{unsupported map for result memref type 'memref<5xf32, strided<[2]>>'}}
  %r = memref.view %m[%n][] : memref<40xi8> to memref<5xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<40xi8, 2>, %n: index) {
  // expected-error@+1 {{different memory spaces specified for base memref type 'memref<40xi8, 2>' and view memref type 'memref<5xf32>'}}
  %r = memref.view %m[%n][] : memref<40xi8, 2> to memref<5xf32>
  return
}

// -----

func.func @f(%m: memref<40xi8>, %n: index) {
  // expected-error@+1 {{'memref.view' op incorrect number of dynamic sizes, has 0, expected 1}}
  %r = memref.view %m[%n][] : memref<40xi8> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<6xf32>, %s: memref<1xf32>) {
  // expected-error@+1 {{'memref.reshape' op operand #1 must be 1D memref of signless integer or index values, but got 'memref<1xf32>'}}
  %r = memref.reshape %m(%s) : (memref<6xf32>, memref<1xf32>) -> memref<6xf32>
  return
}

// -----

func.func @f(%m: memref<6xf32>, %s: memref<1xi32>) {
  // expected-error@+1 {{'memref.reshape' op element types of source and destination memref types should be the same}}
  %r = memref.reshape %m(%s) : (memref<6xf32>, memref<1xi32>) -> memref<6xi32>
  return
}

// -----

func.func @f(%m: memref<6xf32, strided<[2]>>, %s: memref<1xi32>) {
  // expected-error@+1 {{'memref.reshape' op source memref type should have identity affine map}}
  %r = memref.reshape %m(%s) : (memref<6xf32, strided<[2]>>, memref<1xi32>) -> memref<6xf32>
  return
}

// -----

func.func @f(%m: memref<6xf32>, %s: memref<1xi32>) {
  // expected-error@+1 {{'memref.reshape' op result memref type should have identity affine map}}
  %r = memref.reshape %m(%s) : (memref<6xf32>, memref<1xi32>) -> memref<6xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<6xf32>, %s: memref<?xi32>) {
  // expected-error@+1 {{'memref.reshape' op cannot use shape operand with dynamic length to reshape to statically-ranked memref type}}
  %r = memref.reshape %m(%s) : (memref<6xf32>, memref<?xi32>) -> memref<2x3xf32>
  return
}

// -----

func.func @f(%m: memref<6xf32>, %s: memref<1xi32>) {
  // expected-error@+1 {{'memref.reshape' op length of shape operand differs from the result's memref rank}}
  %r = memref.reshape %m(%s) : (memref<6xf32>, memref<1xi32>) -> memref<2x3xf32>
  return
}
