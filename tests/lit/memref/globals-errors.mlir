// Each error of memref.global and memref.get_global.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

// expected-error@+1 {{custom op 'memref.global' type should be static shaped memref, but got 'memref<?xi32>'}}
memref.global @table : memref<?xi32>

// -----

// expected-error@+1 {{'memref.global' op type should be static shaped memref, but got 'memref<?xi32>'}}
"memref.global"() <{sym_name = "table", type = memref<?xi32>}> : () -> ()

// -----

// expected-error@+1 {{'memref.global' op requires attribute 'type'}}
"memref.global"() <{sym_name = "table"}> : () -> ()

// -----

// expected-error@+1 {{custom op 'memref.global' initial value should be a unit or elements attribute}}
memref.global @table : memref<3xi32> = "zeros"

// -----

// expected-error@+1 {{integer literal not valid for specified type}}
memref.global @table : memref<3xi32> = 0

// -----

// expected-error@+1 {{inferred shape of elements literal ([2]) does not match type ([3])}}
memref.global @table : memref<3xi32> = dense<[1, 2]>

// -----

#ones = dense<1> : tensor<2xi32>
// expected-error@+1 {{attribute type different than expected: expected 'tensor<3xi32>', but got 'tensor<2xi32>'}}
memref.global @table : memref<3xi32> = #ones {}

// -----

// expected-error@+1 {{'memref.global' op initial value should be a unit or elements attribute, but got "zeros"}}
memref.global @table : memref<3xi32> {initial_value = "zeros"}

// -----

// expected-error@+1 {{'memref.global' op initial value element expected to be of type 'i32', but was of type 'i8'}}
memref.global @table : memref<3xi32> {initial_value = dense<1> : tensor<3xi8>}

// -----

// expected-error@+1 {{'memref.global' op initial value shape expected to be 3 but was 3, 1}}
memref.global @table : memref<3xi32> {initial_value = dense<1> : tensor<3x1xi32>}

// -----

// expected-error@+1 {{'memref.global' op visibility expected to be one of ["public", "private", "nested"], but got "secret"}}
memref.global "secret" @table : memref<3xi32>

// -----

func.func @f() {
  // expected-error@+1 {{'memref.global' op symbol's parent must have the SymbolTable trait}}
  memref.global @table : memref<3xi32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{'memref.get_global' op 'table' does not reference a valid global memref}}
  %r = memref.get_global @table : memref<3xi32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{'memref.get_global' op result #0 must be statically shaped memref of any type values, but got 'memref<?xi32>'}}
  %r = memref.get_global @table : memref<?xi32>
  return
}

// -----

memref.global @table : memref<3xi32>
// expected-error@+1 {{'memref.get_global' op result type 'memref<4xi32>' does not match type 'memref<3xi32>' of the global memref @table}}
%t = memref.get_global @table : memref<4xi32>
