// RUN: memref-opt %s --split-input-file --verify-diagnostics

func.func @integer_too_wide() {
  // expected-error @+1 {{integer bitwidth is limited to 16777215 bits}}
  return {a = i16777216}
  return
}

// -----

func.func @complex_of_index() {
  // expected-error @+1 {{invalid element type for complex}}
  return {a = complex<index>}
  return
}

// -----

func.func @empty_vector() {
  // expected-error @+1 {{vector types must have positive constant sizes but got 0}}
  return {a = vector<0xf32>}
  return
}

// -----

func.func @vector_of_vectors() {
  // expected-error @+1 {{failed to verify 'elementType': VectorElementTypeInterface instance}}
  return {a = vector<2xvector<2xf32>>}
  return
}

// -----

func.func @tensor_of_tensors() {
  // expected-error @+1 {{invalid tensor element type}}
  return {a = tensor<2xtensor<2xf32>>}
  return
}

// -----

func.func @integer_out_of_range() {
  // expected-error @+1 {{integer constant out of range for attribute}}
  return {a = 256 : i8}
  return
}

// -----

func.func @negative_unsigned() {
  // expected-error @+1 {{negative integer literal not valid for unsigned integer type}}
  return {a = -1 : ui8}
  return
}

// -----

func.func @integer_of_no_type() {
  // expected-error @+1 {{integer literal not valid for specified type}}
  return {a = 1 : none}
  return
}

// -----

func.func @float_without_a_point() {
  // expected-note @+2 {{add a trailing dot to make the literal a float}}
  // expected-error @+1 {{unexpected decimal integer literal for a floating point value}}
  return {a = 1 : f32}
  return
}

// -----

func.func @negative_bit_pattern() {
  // expected-error @+1 {{hexadecimal float literal should not have a leading minus}}
  return {a = -0x1 : f32}
  return
}

// -----

func.func @bit_pattern_too_wide() {
  // expected-error @+1 {{hexadecimal float constant out of range for type}}
  return {a = 0x1FFFF : f16}
  return
}

// -----

func.func @float_of_integer_type() {
  // expected-error @+1 {{floating point value not valid for specified type}}
  return {a = 1.0 : i32}
  return
}

// -----

func.func @elements_of_a_scalar() {
  // expected-error @+1 {{elements literal must be a shaped type}}
  return {a = dense<1> : i8}
  return
}

// -----

func.func @elements_of_dynamic_shape() {
  // expected-error @+1 {{elements literal type must have static shape}}
  return {a = dense<1> : tensor<?xi8>}
  return
}

// -----

func.func @no_elements() {
  // expected-error @+1 {{parsed zero elements, but type ('tensor<1xi8>') expected at least 1}}
  return {a = dense<> : tensor<1xi8>}
  return
}

// -----

func.func @too_few_elements() {
  // expected-error @+1 {{inferred shape of elements literal ([2]) does not match type ([3])}}
  return {a = dense<[1, 2]> : tensor<3xi8>}
  return
}

// -----

func.func @ragged_elements() {
  // expected-error @+1 {{tensor literal is invalid; ranks are not consistent between elements}}
  return {a = dense<[[1, 2], [3]]> : tensor<2x2xi8>}
  return
}

// -----

func.func @element_out_of_range() {
  // expected-error @+1 {{integer constant out of range for type}}
  return {a = dense<[300]> : tensor<1xi8>}
  return
}

// -----

func.func @negative_unsigned_element() {
  // expected-error @+1 {{expected unsigned integer elements, but parsed negative value}}
  return {a = dense<[-3]> : tensor<1xui8>}
  return
}

// -----

func.func @float_element() {
  // expected-error @+1 {{expected integer elements, but parsed floating-point}}
  return {a = dense<1.0> : tensor<3xi32>}
  return
}

// -----

func.func @boolean_for_integer() {
  // expected-error @+1 {{expected i1 type for 'true' or 'false' values}}
  return {a = dense<true> : tensor<3xi32>}
  return
}

// -----

func.func @boolean_for_float() {
  // expected-error @+1 {{expected floating point literal}}
  return {a = dense<true> : tensor<3xf32>}
  return
}

// -----

func.func @real_for_complex() {
  // expected-error @+1 {{parsed 2 elements, but type ('tensor<2xcomplex<i8>>') expected 4 elements}}
  return {a = dense<[1, 2]> : tensor<2xcomplex<i8>>}
  return
}

// -----

func.func @odd_hex_digits() {
  // expected-error @+1 {{expected string containing hex digits starting with `0x`}}
  return {a = dense<"0x010"> : tensor<2xi8>}
  return
}

// -----

func.func @too_many_bytes() {
  // expected-error @+1 {{elements hex data size is invalid for provided type: 'tensor<2xi8>'}}
  return {a = dense<"0x010203"> : tensor<2xi8>}
  return
}

// -----

func.func @trailing_comma() {
  // expected-error @+1 {{expected element literal of primitive type}}
  return {a = dense<[1,]> : tensor<1xi8>}
  return
}

// -----

func.func @missing_comma() {
  // expected-error @+1 {{expected ']'}}
  return {a = dense<[1 2]> : tensor<2xi8>}
  return
}

// -----

func.func @sparse_index_outside() {
  // expected-error @+1 {{sparse index #0 is not contained within the value shape, with index=[2, 0], and type='tensor<2x2xi8>'}}
  return {a = sparse<[[2, 0]], [1]> : tensor<2x2xi8>}
  return
}

// -----

func.func @sparse_counts_differ() {
  // expected-error @+1 {{expected shape ([2, 2]); inferred shape of indices literal ([1, 2]); inferred shape of values literal ([2])}}
  return {a = sparse<[[1, 0]], [1, 2]> : tensor<2x2xi8>}
  return
}

// -----

func.func @sparse_values_nested() {
  // expected-error @+1 {{expected 1-d tensor for sparse element values}}
  return {a = sparse<[[1, 0]], [[1]]> : tensor<2x2xi8>}
  return
}
