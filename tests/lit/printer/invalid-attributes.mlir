// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --allow-unregistered-dialect --split-input-file --verify-diagnostics %}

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

// -----

func.func @scalable_memref() {
  // expected-error@+1 {{expected non-function type}}
  return {a = memref<[4]xf32>}
}

// -----

func.func @dynamic_vector() {
  // expected-error@+1 {{expected non-function type}}
  return {a = vector<?xf32>}
}

// -----

func.func @unranked_vector() {
  // expected-error@+1 {{expected non-function type}}
  return {a = vector<*xf32>}
}

// -----

func.func @elements_without_a_type() {
  // expected-error@+1 {{expected ':'}}
  return {a = dense<1>}
}

// -----

func.func @empty_attribute_name() {
  // expected-error@+1 {{expected valid attribute name}}
  return {a = {"" = 1}}
}

// -----

func.func @attribute_name_is_a_number() {
  // expected-error@+1 {{expected attribute name}}
  return {a = {3 = 1}}
}

// -----

func.func @entries_lack_a_comma() {
  // expected-error@+1 {{expected '}' in attribute dictionary}}
  return {a = {b = 1 c = 2}}
}

// -----

func.func @items_lack_a_comma() {
  // expected-error@+1 {{expected ',' or ']'}}
  return {a = [1 2]}
}

// -----

func.func @array_of_words() {
  // expected-error@+1 {{expected integer literal}}
  return {a = array<i8: one>}
}

// -----

func.func @negative_zero() {
  // expected-error@+1 {{integer constant out of range for attribute}}
  return {a = -0}
}

// -----

func.func @unknown_escape() {
  // expected-error@+1 {{unknown escape in string literal}}
  return {a = "a\qb"}
}

// -----

func.func @open_string() {
  // expected-error@+1 {{expected '"' in string literal}}
  return {a = "text}
}

// -----

func.func @numbers_for_strings() {
  // expected-error@+1 {{expected string token, got 1}}
  return {a = dense<1> : tensor<2x!my.text>}
}

// -----

func.func @sparse_without_values() {
  // expected-error@+1 {{expected ','}}
  return {a = sparse<[[0]]> : tensor<2xi8>}
}

// -----

func.func @open_string_in_elements() {
  // expected-error@+1 {{expected '"' in string literal}}
  return {a = dense<"0x01> : tensor<1xi8>}
}

// -----

func.func @string_without_0x() {
  // expected-error@+1 {{expected string containing hex digits starting with `0x`}}
  return {a = dense<"01"> : tensor<1xi8>}
}

// -----

func.func @flags_of_another_length() {
  // expected-error@+1 {{elements hex data size is invalid for provided type: 'tensor<9xi1>'}}
  return {a = dense<"0x010203"> : tensor<9xi1>}
}

// -----

func.func @complex_of_one_part() {
  // expected-error@+1 {{expected ',' between complex elements}}
  return {a = dense<(1.0)> : tensor<1xcomplex<f32>>}
}

// -----

func.func @complex_of_three_parts() {
  // expected-error@+1 {{expected ')' after complex elements}}
  return {a = dense<(1.0, 2.0, 3.0)> : tensor<1xcomplex<f32>>}
}

// -----

func.func @complex_without_a_comma() {
  // expected-error@+1 {{expected ',' between complex elements}}
  return {a = dense<(1.0 2.0)> : tensor<1xcomplex<f32>>}
}

// -----

func.func @empty_row() {
  // expected-error@+1 {{tensor literal is invalid; ranks are not consistent between elements}}
  return {a = dense<[[1], []]> : tensor<2x1xi8>}
}

// -----

func.func @row_and_number() {
  // expected-error@+1 {{tensor literal is invalid; ranks are not consistent between elements}}
  return {a = dense<[[1], 2]> : tensor<2x1xi8>}
}

// -----

func.func @lists_in_a_row() {
  // expected-error@+1 {{tensor literal is invalid; ranks are not consistent between elements}}
  return {a = dense<[[[1], 2], 3]> : tensor<2x1xi8>}
}

// -----

func.func @minus_alone() {
  // expected-error@+1 {{expected integer or floating point literal}}
  return {a = dense<[-]> : tensor<1xi8>}
}

// -----

func.func @string_for_an_integer() {
  // expected-error@+1 {{integer constant out of range for type}}
  return {a = dense<["a"]> : tensor<1xi8>}
}

// -----

func.func @width_past_32_bits() {
  // expected-error@+1 {{invalid integer width}}
  return {a = i99999999999}
}

// -----

func.func @memref_of_none() {
  // expected-error@+1 {{invalid memref element type}}
  return {a = memref<2xnone>}
}

// -----

func.func @memref_of_tuples() {
  // expected-error@+1 {{invalid memref element type}}
  return {a = memref<*xtuple<i8>>}
}

// -----

func.func @vector_with_a_space() {
  // expected-error@+1 {{expected '>' in vector type}}
  return {a = vector<2xf32, 1>}
}

// -----

func.func @tensor_of_two_types() {
  // expected-error@+1 {{expected '>' in tensor type}}
  return {a = tensor<2xf32 f32>}
}

// -----

func.func @complex_of_two_types() {
  // expected-error@+1 {{expected '>' in complex type}}
  return {a = complex<f32, f32>}
}

// -----

func.func @tuple_lacks_a_comma() {
  // expected-error@+1 {{expected '>' in tuple type}}
  return {a = tuple<f32 f32>}
}

// -----

func.func @value_in_a_map() {
  // expected-error@+1 {{unexpected ssa identifier}}
  return {a = affine_map<(i) -> (%i)>}
}

// -----

func.func @location_is_a_number() {
  // expected-error@+1 {{expected location instance}}
  return {a = loc(3)}
}

// -----

func.func @map_with_a_number_for_a_dim() {
  // expected-error@+1 {{expected bare identifier}}
  return {a = affine_map<(3) -> (3)>}
}

// -----

func.func @type_for_a_dim() {
  // expected-error@+1 {{expected bare identifier}}
  return {a = affine_map<(!my.type) -> (3)>}
}

// -----

func.func @comma_after_the_list() {
  // expected-error@+1 {{expected '>'}}
  return {a = dense<[1], [2]> : tensor<2xi8>}
}

// -----

func.func @string_across_two_lines() {
  // expected-error@+1 {{expected '"' in string literal}}
  return {a = dense<["a", "
  "]> : tensor<2x!my.text>}
  return
}

// -----

func.func @array_of_flags_with_a_number() {
  // expected-error@+1 {{expected 'true' or 'false' values for i1 type}}
  return {a = array<i1: 1>}
}
