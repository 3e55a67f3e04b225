// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --allow-unregistered-dialect --split-input-file --verify-diagnostics %}

// expected-error@+1 {{custom op 'memref.aloc' is unknown}}
%a = memref.aloc() : memref<f32>

// -----

// expected-error@+1 {{unregistered operation 'memref.aloc' found in dialect ('memref') that does not allow unknown operations}}
%a = "memref.aloc"() : () -> memref<f32>

// -----

// expected-error@+1 {{custom op 'retrun' is unknown (tried 'builtin.retrun' as well)}}
retrun

// -----

// expected-error@+1 {{expected operation name in quotes}}
%a = 4

// -----

// MLIR prints a NUL in the place of the plural's "s".
// expected-error@+1 {{expected 1 operand type}}
"x.op"(%a) : () -> ()

// -----

// expected-error@+1 {{invalid properties {alignment = "a"} for op memref.alloc: Invalid attribute `alignment` in property conversion: "a"}}
%a = "memref.alloc"() <{alignment = "a"}> : () -> memref<f32>

// -----

// expected-error@+1 {{duplicate key 'a' in dictionary attribute}}
"x.op"() {a = 1, a = 2} : () -> ()

// -----

// expected-error@+1 {{expected attribute value}}
"x.op"() {a = } : () -> ()

// -----

// expected-error@+1 {{invalid dimension}}
"x.op"() {a = memref<9223372036854775808xf32>} : () -> ()

// -----

// expected-error@+1 {{cannot apply encoding to unranked tensor}}
"x.op"() {a = tensor<*xf32, 1>} : () -> ()

// -----

// expected-error@+1 {{expected a 64-bit signed integer or '?'}}
"x.op"() {a = strided<[-9223372036854775808]>} : () -> ()

// -----

// expected-error@+1 {{element type bitwidth must be a multiple of 8}}
"x.op"() {a = array<i3: 1>} : () -> ()

// -----

// expected-error@+1 {{use of undeclared identifier}}
"x.op"() {a = affine_map<(i) -> (j)>} : () -> ()

// -----

// expected-error@+1 {{redefinition of identifier 'i'}}
"x.op"() {a = affine_map<(i)[i] -> (i)>} : () -> ()

// -----

// expected-error@+1 {{non-affine expression: at least one of the multiply operands has to be either a constant or symbolic}}
"x.op"() {a = affine_map<(i, j) -> (i * j)>} : () -> ()

// -----

// expected-error@+1 {{non-affine expression: right operand of mod has to be either a constant or symbolic}}
"x.op"() {a = affine_map<(i, j) -> (i mod j)>} : () -> ()

// -----

// expected-error@+1 {{constant too large for index}}
"x.op"() {a = affine_map<() -> (9223372036854775808)>} : () -> ()

// -----

func.func @numbered_result() {
  // expected-error@+1 {{expected '=' after SSA name}}
  %x#1 = arith.constant 1 : i8
  return
}

// -----

func.func @result_without_an_equals_sign() {
  // expected-error@+1 {{expected '=' after SSA name}}
  %x arith.constant 1 : i8
  return
}

// -----

func.func @string_after_a_result_without_an_equals_sign(%a: i8) {
  // expected-error@+1 {{expected '=' after SSA name}}
  %x word "other.op"(%a) : (i8) -> i8
  return
}

// -----

func.func @results_without_a_comma(%a: vector<4xi8>) {
  // expected-error@+1 {{expected '=' after SSA name}}
  %even %odd = vector.deinterleave %a : vector<4xi8> -> vector<2xi8>
  return
}

// -----

func.func @empty_op_name() {
  // expected-error@+1 {{empty operation name is invalid}}
  ""() : () -> ()
  return
}

// -----

func.func @generic_op_with_a_plain_type() {
  // expected-error@+1 {{expected function type}}
  "arith.constant"() : i8
  return
}

// -----

func.func @successor_is_a_value(%x: i8) {
  // expected-error@+1 {{expected block name}}
  cf.br %x
}

// -----

// expected-error@+1 {{expected '{' to begin a region}}
module 3

// -----

// expected-error@+1 {{expected '=' in attribute alias definition}}
#size 3

// -----

// expected-error@+1 {{expected '=' in type alias definition}}
!byte i8

// -----

// expected-error@+1 {{vector types must have positive constant sizes but got 0}}
!lanes = vector<0xf32>

// -----

// expected-error@+1 {{integer constant out of range for attribute}}
#byte = 300 : i8

// -----

func.func @accented_letter() {
  // expected-error@+1 {{unexpected character}}
  %x = arith.constant é1 : i8
  return
}

// -----

// expected-error@+1 {{vector types must have positive constant sizes but got 0}}
!lanes = vector<0xf32>
func.func private @use(!my.box<!lanes>)

// -----

// expected-error@+1 {{expected operation name in quotes}}
{ }

// -----

func.func @opaque_op_with_an_open_string() {
  // expected-error@+1 {{expected '"' in string literal}}
  my.op "text
  return
}
