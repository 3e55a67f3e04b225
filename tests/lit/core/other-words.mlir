// mlir-opt has other words or another place for these, or crashes, or overlooks the fault.
// RUN: memref-opt %s --split-input-file --verify-diagnostics

func.func @dma_wait_without_a_map(%t: memref<1xi32>, %n: index) {
  // expected-error@+1 {{'affine.dma_wait' op requires attribute 'tag_map'}}
  "affine.dma_wait"(%t, %n) : (memref<1xi32>, index) -> ()
  return
}

// -----

func.func @indices_of_two_types(%i: index) {
  // expected-error@+1 {{'affine.delinearize_index' op requires the same type for the linear index and all other indices}}
  %r:2 = "affine.delinearize_index"(%i) <{static_basis = array<i64: 3, 5>}> : (index) -> (index, vector<2xindex>)
  return
}

// -----

func.func @bound_is_missing() {
  // expected-error@+1 {{expected SSA operand}}
  affine.parallel (%i) = (0) to (6,) {
  }
  return
}

// -----

func.func @callee_without_its_sign() {
  // expected-error@+1 {{expected valid '@'-identifier for symbol name}}
  call other() : () -> ()
  return
}

// -----

func.func @sum_of_complex_integers(%a: memref<6xcomplex<i8>>) {
  // expected-error@+1 {{'complex.add' op operand #0 must be complex type with floating-point elements, but got 'complex<i8>'}}
  linalg.add ins(%a, %a : memref<6xcomplex<i8>>, memref<6xcomplex<i8>>) outs(%a : memref<6xcomplex<i8>>)
  return
}

// -----

func.func @sum_of_two_complex_types(%a: memref<6xcomplex<f32>>, %b: memref<6xcomplex<f64>>) {
  // expected-error@+1 {{'complex.add' op requires the same type for all operands and results}}
  linalg.add ins(%a, %b : memref<6xcomplex<f32>>, memref<6xcomplex<f64>>) outs(%a : memref<6xcomplex<f32>>)
  return
}

// -----

func.func @reduce_of_nothing() {
  // expected-error@+1 {{'linalg.reduce' op expected at least one input and one output}}
  "linalg.reduce"() <{dimensions = array<i64: 0>}> ({
    linalg.yield
  }) : () -> ()
  return
}

// -----

func.func @segments_are_no_array() {
  // expected-error@+1 {{'memref.alloc' op requires dense i32 array attribute 'operandSegmentSizes'}}
  "memref.alloc"() {operandSegmentSizes = 0} : () -> memref<f32>
  return
}

// -----

func.func @collapse_to_no_rank(%t: tensor<6xf32>) {
  // expected-error@+1 {{'tensor.collapse_shape' op expects ranked tensor types, but got 'tensor<6xf32>' and 'tensor<*xf32>'}}
  "tensor.collapse_shape"(%t) <{reassociation = [[0]]}> : (tensor<6xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @parallel_insert_outside_a_forall(%t: tensor<6xf32>) {
  // expected-error@+1 {{expected InParallelOpInterface parent, got:func.func}}
  tensor.parallel_insert_slice %t into %t[0] [6] [1] : tensor<6xf32> into tensor<6xf32>
  return
}

// -----

func.func @contraction_with_one_type(%v: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{custom op 'vector.contract' expected the types of both vectors}}
  vector.contract {iterator_types = ["reduction"]} %v, %v, %x : vector<4xf32> into f32
  return
}

// -----

func.func @array_of_indices() {
  // expected-error@+1 {{expected integer or float type, got: 'index'}}
  return {a = array<index: 1>}
}

// -----

func.func @open_body() {
  // expected-error@+1 {{expected '>' to close this '<'}}
  return {a = #my.thing<1}
}

// -----

func.func @open_list() {
  // expected-error@+1 {{expected '>' to close this '<'}}
  return {a = dense<[1, 2> : tensor<2xi8>}
}

// -----

func.func @stride_past_64_bits() {
  // expected-error@+1 {{custom op 'func.return' integer value too large}}
  return {a = strided<[99999999999999999999]>}
}

// -----

func.func @dictionary_for_a_region(%n: index) {
  // expected-error@+1 {{expected '}'}}
  scf.for %i = %n to %n step %n {a = 1}
  return
}

// -----

func.func @alias_in_a_function() {
  // expected-error@+1 {{expected operation name in quotes}}
  #size = 3
  return
}

// -----

// expected-error@+1 {{expected '#-}' to close this '{-#'}}
{-# dialect_resources: {}

// -----

// expected-error@+1 {{expected operation name in quotes: this '}' closes nothing}}
}

// -----

// expected-error@+1 {{expected operation name in quotes: this '{' is never closed}}
func.func @brace_too_few() {
  return

// -----

func.func @opaque_op_with_an_open_bracket(%x: i8) {
  // expected-error@+1 {{expected ')' to close this '('}}
  my.op (%x : i8
  return
}

// -----

func.func @opaque_op_with_a_stray_bracket(%x: i8) {
  // expected-error@+1 {{unexpected ']'}}
  my.op %x] : i8
  return
}

// -----

func.func @segment_too_many_among_the_attributes(%n: index) {
  // expected-error@+1 {{size mismatch in attribute conversion: 3 vs 2}}
  "memref.alloc"(%n) {operandSegmentSizes = array<i32: 1, 0, 0>} : (index) -> memref<?xf32>
  return
}

// -----

func.func @subview_of_two_sources(%m: memref<f32>) {
  // expected-error@+1 {{'memref.subview' op 'operandSegmentSizes' must give 'source' exactly one operand}}
  "memref.subview"(%m, %m) <{operandSegmentSizes = array<i32: 2, 0, 0, 0>, static_offsets = array<i64>, static_sizes = array<i64>, static_strides = array<i64>}> : (memref<f32>, memref<f32>) -> memref<f32>
  return
}

// -----

#three = 3
// expected-error@+1 {{unexpected type 'i8' after this attribute}}
#typed = #three : i8

// -----

func.func @step_is_a_value(%n: index) {
  // expected-error@+1 {{expected integer value}}
  affine.for %i = 0 to 6 step %n {
  }
  return
}

// -----

// expected-error@+1 {{expected valid '@'-identifier for symbol name}}
func.func plain() {
}

// -----

func.func @groups_without_a_type(%m: memref<2x3xf32>) {
  // expected-error@+1 {{custom op 'memref.collapse_shape' invalid kind of attribute specified}}
  memref.collapse_shape %m dense<1> : memref<2x3xf32> into memref<6xf32>
  return
}

// -----

func.func @constant_without_a_value() {
  // expected-error@+1 {{custom op 'arith.constant' invalid kind of attribute specified}}
  arith.constant {tag}
  return
}

// -----

// expected-error@+2 {{unbalanced brackets}}
func.func private @stray_closers() attributes {a = #my.thing<{
>>}>, b = 1}
