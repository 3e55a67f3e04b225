// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @branch_with_too_few_values() {
  // expected-error @+1 {{branch has 0 operands for successor #0, but target block has 1}}
  cf.br ^next
^next(%x: f32):
  return
}

// -----

func.func @branch_with_a_wrong_type(%n: index, %f: f32, %c: i1) {
  // expected-error @+1 {{type mismatch for bb argument #0 of successor #1}}
  cf.cond_br %c, ^next(%f : f32), ^next(%n : index)
^next(%x: f32):
  return
}

// -----

func.func @one_weight(%c: i1) {
  // expected-error @+1 {{expects number of branch weights to match number of successors: 1 vs 2}}
  cf.cond_br %c weights([1]), ^next, ^next
^next:
  return
}

// -----

func.func @zero_weights(%c: i1) {
  // expected-error @+1 {{branch weights cannot all be zero}}
  cf.cond_br %c weights([0, 0]), ^next, ^next
^next:
  return
}

// -----

func.func @huge_weight(%c: i1) {
  // expected-error @+1 {{custom op 'cf.cond_br' integer value too large}}
  cf.cond_br %c weights([1, 99999999999]), ^next, ^next
^next:
  return
}

// -----

func.func @assert_of_an_index(%n: index) {
  // expected-error @+1 {{'cf.assert' op operand #0 must be 1-bit signless integer, but got 'index'}}
  "cf.assert"(%n) <{msg = "never"}> : (index) -> ()
  return
}

// -----

func.func @switch_on_an_index(%n: index) {
  // expected-error @+1 {{custom op 'cf.switch' invalid kind of type specified: expected builtin.integer, but found 'index'}}
  cf.switch %n : index, [default: ^next]
^next:
  return
}

// -----

func.func @switch_case_with_a_wrong_type(%f: f32, %k: i32) {
  // expected-error @+1 {{type mismatch for bb argument #0 of successor #1}}
  cf.switch %k : i32, [default: ^next(%f : f32), 1: ^next(%k : i32)]
^next(%x: f32):
  return
}

// -----

func.func @switch_values_of_another_type(%k: i32) {
  // expected-error @+1 {{'cf.switch' op 'flag' type ('i32') should match case value type ('i8')}}
  "cf.switch"(%k)[^next, ^next] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<1xi8>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}

// -----

func.func @switch_with_more_values_than_cases(%k: i32) {
  // expected-error @+1 {{'cf.switch' op number of case values (2) should match number of case destinations (1)}}
  "cf.switch"(%k)[^next, ^next] <{case_operand_segments = array<i32: 0>, case_values = dense<[1, 2]> : vector<2xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}

// -----

func.func @switch_with_wrong_segments(%k: i32) {
  // expected-error @+1 {{'cf.switch' op caseOperands count (0) does not match with the total size (2) specified in attribute 'case_operand_segments'}}
  "cf.switch"(%k)[^next, ^next] <{case_operand_segments = array<i32: 2>, case_values = dense<1> : vector<1xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}

// -----

func.func @switch_with_a_negative_segment(%k: i32) {
  // expected-error @+1 {{'cf.switch' op 'case_operand_segments' attribute cannot have negative elements}}
  "cf.switch"(%k)[^next, ^next] <{case_operand_segments = array<i32: -1>, case_values = dense<1> : vector<1xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}
