// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --allow-unregistered-dialect --split-input-file --verify-diagnostics %}

// expected-error@+1 {{symbol declaration cannot have public visibility}}
func.func @f()

// -----

// expected-error@+1 {{expected non-empty function body}}
func.func @f() {}

// -----

// expected-error@+1 {{expected SSA identifier}}
func.func private @f(%a: i8, i8)

// -----

// expected-error@+1 {{expected type instead of SSA identifier}}
func.func private @f(i8, %a: i8)

// -----

// expected-error@+1 {{'sym_name' is an inferred attribute and should not be specified in the explicit attribute dictionary}}
func.func private @f() attributes {sym_name = "g"}

// -----

// expected-error@+1 {{arguments may only have dialect attributes}}
func.func private @f(i8 {plain})

// -----

// expected-error@+1 {{results may only have dialect attributes}}
func.func private @f() -> (i8 {plain})

// -----

// expected-error@+1 {{visibility expected to be one of ["public", "private", "nested"], but got "hidden"}}
"func.func"() <{sym_name = "f", function_type = () -> (), sym_visibility = "hidden"}> ({}) : () -> ()

// -----

// expected-error@+1 {{entry block must have 1 arguments to match function signature}}
"func.func"() <{sym_name = "f", function_type = (i8) -> ()}> ({
  func.return
}) : () -> ()

// -----

// expected-error@+1 {{type of entry block argument #0('i16') must match the type of the corresponding argument in function signature('i8')}}
"func.func"() <{sym_name = "f", function_type = (i8) -> ()}> ({
^entry(%a: i16):
  func.return
}) : () -> ()

// -----

// expected-error@+1 {{expects argument attribute array to have the same number of elements as the number of function arguments, got 0, but expected 1}}
"func.func"() <{sym_name = "f", function_type = (i8) -> (), arg_attrs = [], sym_visibility = "private"}> ({}) : () -> ()

// -----

func.func @f() {
  // expected-error@+1 {{symbol's parent must have the SymbolTable trait}}
  func.func private @g()
  return
}

// -----

func.func @f(%a: i8) -> i16 {
  // expected-error@+1 {{type of return operand 0 ('i8') doesn't match function result type ('i16') in function @f}}
  return %a : i8
}

// -----

func.func @f() {
  // expected-error@+1 {{'func.call' op 'g' does not reference a valid function}}
  call @g() : () -> ()
  return
}

// -----

func.func private @g(i8) -> i8
func.func @f() {
  // expected-error@+1 {{incorrect number of operands for callee}}
  %r = call @g() : () -> i8
  return
}

// -----

func.func private @g(i8) -> i8
func.func @f(%a: i16) {
  // expected-error@+1 {{operand type mismatch: expected operand type 'i8', but provided 'i16' for operand number 0}}
  %r = call @g(%a) : (i16) -> i8
  return
}

// -----

func.func private @g(i8) -> i8
func.func @f(%a: i8) {
  // expected-error@+1 {{incorrect number of results for callee}}
  call @g(%a) : (i8) -> ()
  return
}

// -----

func.func private @g(i8) -> i8
func.func @f(%a: i8) {
  // expected-error@+3 {{result type mismatch at index 0}}
  // expected-note@+2 {{op result types: 'i16'}}
  // expected-note@+1 {{function result types: 'i8'}}
  %r = call @g(%a) : (i8) -> i16
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error@+1 {{number of operands and types do not match: got 1 operands and 2 types}}
  return %a : i8, i8
}

// -----

func.func @f() {
  // expected-error@+1 {{reference to undefined function 'g'}}
  %g = func.constant @g : () -> ()
  return
}

// -----

func.func private @g(i8) -> i8
func.func @f() {
  // expected-error@+1 {{reference to function with mismatched type}}
  %g = func.constant @g : () -> ()
  return
}

// -----

func.func @f(%g: (i8) -> ()) {
  // expected-error@+1 {{failed to verify that callee input types match argument types}}
  "func.call_indirect"(%g) : ((i8) -> ()) -> ()
  return
}

// -----

func.func @cast_to_nothing(%x: i8) {
  // expected-error@+1 {{'builtin.unrealized_conversion_cast' op expected at least one result for cast operation}}
  "builtin.unrealized_conversion_cast"(%x) : (i8) -> ()
  return
}

// -----

// expected-error@+1 {{result number not allowed in argument list}}
func.func @numbered_argument(%x#1: i8) {
  return
}

// -----

func.func @indirect_call_with_another_result(%f: () -> i8) {
  // expected-error@+1 {{'func.call_indirect' op failed to verify that callee result types match result types}}
  "func.call_indirect"(%f) : (() -> i8) -> i16
  return
}
