// Memref ops whose parts are missing, or of the wrong kind.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @segment_too_many() {
  // expected-error@+1 {{invalid properties {operandSegmentSizes = array<i32: 0, 0, 0>} for op memref.alloc: size mismatch in attribute conversion: 3 vs 2}}
  "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> memref<f32>
  return
}

// -----

func.func @negative_segment() {
  // expected-error@+1 {{'memref.alloc' op 'operandSegmentSizes' attribute cannot have negative elements}}
  "memref.alloc"() <{operandSegmentSizes = array<i32: -1, 1>}> : () -> memref<f32>
  return
}

// -----

func.func @segments_of_another_sum(%n: index) {
  // expected-error@+1 {{'memref.alloc' op operand count (1) does not match with the total size (2) specified in attribute 'operandSegmentSizes'}}
  "memref.alloc"(%n) <{operandSegmentSizes = array<i32: 2, 0>}> : (index) -> memref<?xf32>
  return
}

// -----

func.func @subview_without_a_source() {
  // expected-error@+1 {{'memref.subview' op expected 1 or more operands, but found 0}}
  "memref.subview"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, static_offsets = array<i64>, static_sizes = array<i64>, static_strides = array<i64>}> : () -> memref<f32>
  return
}

// -----

func.func @realloc_with_two_sizes(%m: memref<?xf32>, %n: index) {
  // expected-error@+1 {{'memref.realloc' op operand group starting at #1 requires 0 or 1 element, but found 2}}
  "memref.realloc"(%m, %n, %n) : (memref<?xf32>, index, index) -> memref<?xf32>
  return
}

// -----

func.func @offset_is_a_word(%m: memref<6xf32>) {
  // expected-error@+2 {{custom op 'memref.subview' expected integer value}}
  // expected-error@+1 {{custom op 'memref.subview' expected SSA value or integer}}
  memref.subview %m[one] [2] [1] : memref<6xf32> to memref<2xf32>
  return
}

// -----

func.func @offsets_lack_a_comma(%m: memref<6x6xf32>) {
  // expected-error@+2 {{expected ']' in dynamic index list}}
  // expected-error@+1 {{custom op 'memref.subview' expected SSA value or integer}}
  memref.subview %m[0 0] [2, 2] [1, 1] : memref<6x6xf32> to memref<2x2xf32>
  return
}

// -----

func.func @scope_of_two_blocks() {
  // expected-error@+1 {{'memref.alloca_scope' op expects region #0 to have 0 or 1 blocks}}
  "memref.alloca_scope"() ({
    cf.br ^next
  ^next:
    memref.alloca_scope.return
  }) : () -> ()
  return
}

// -----

func.func @segments_are_a_number() {
  // expected-error@+1 {{invalid properties {operandSegmentSizes = 0 : i64} for op memref.alloc: expected DenseI32ArrayAttr for key `value`}}
  "memref.alloc"() <{operandSegmentSizes = 0}> : () -> memref<f32>
  return
}

// -----

func.func @segments_of_i64() {
  // expected-error@+1 {{invalid properties {operandSegmentSizes = array<i64: 0, 0>} for op memref.alloc: expected DenseI32ArrayAttr for key `value`}}
  "memref.alloc"() <{operandSegmentSizes = array<i64: 0, 0>}> : () -> memref<f32>
  return
}

// -----

func.func @atomic_body_ends_in_a_foreign_yield(%m: memref<f32>) {
  // expected-error@+2 {{'memref.generic_atomic_rmw' op expects regions to end with 'memref.atomic_yield', found 'vector.yield'}}
  // expected-note@+1 {{in custom textual format, the absence of terminator implies 'memref.atomic_yield'}}
  "memref.generic_atomic_rmw"(%m) ({
  ^bb0(%x: f32):
    vector.yield
  }) : (memref<f32>) -> f32
  return
}

// -----

func.func @scope_without_a_block() {
  // expected-error@+1 {{'memref.alloca_scope' op region #0 ('bodyRegion') failed to verify constraint: region with 1 blocks}}
  "memref.alloca_scope"() ({
  }) : () -> ()
  return
}
