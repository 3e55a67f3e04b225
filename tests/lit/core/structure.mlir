// Terminators, dominance and isolation.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --allow-unregistered-dialect --split-input-file --verify-diagnostics %}

// expected-error@+1 {{empty block: expect at least a terminator}}
func.func @f(%a: i8) {
}

// -----

func.func @f() {
  // expected-error@+1 {{block with no terminator, has %0 = "memref.alloc"()}}
  %a = memref.alloc() : memref<f32>
}

// -----

func.func @f() {
  // expected-error@+1 {{'func.return' op must be the last operation in the parent block}}
  return
  return
}

// -----

// expected-error@+1 {{'func.return' op expects parent op 'func.func'}}
func.return

// -----

// expected-error@+1 {{entry block of region may not have predecessors}}
func.func @f() {
^entry:
  cf.br ^entry
}

// -----

func.func @f() {
  // expected-error@+1 {{operation with block successors must terminate its parent block}}
  "x.jump"()[^next] : () -> ()
  return
^next:
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{operand #0 does not dominate this use}}
  memref.dealloc %a : memref<f32>
  // expected-note@+1 {{operand defined here (op in the same block)}}
  %a = memref.alloc() : memref<f32>
  return
}

// -----

func.func @f(%c: i1) {
  cf.cond_br %c, ^left, ^join
^left:
  // expected-note@+1 {{operand defined here (op in the same region)}}
  %a = memref.alloc() : memref<f32>
  cf.br ^join
^join:
  // expected-error@+1 {{operand #0 does not dominate this use}}
  memref.dealloc %a : memref<f32>
  return
}

// -----

// Blocks may come in any order, and one that is never reached is not judged.
func.func @f() {
  cf.br ^first
^second:
  memref.dealloc %a : memref<f32>
  return
^first:
  %a = memref.alloc() : memref<f32>
  cf.br ^second
^dead:
  memref.dealloc %b : memref<f32>
  %b = memref.alloc() : memref<f32>
  return
}

// -----

%a = memref.alloc() : memref<f32>
// expected-note@+1 {{required by region isolation constraints}}
func.func @f() {
  // expected-error@+1 {{'memref.dealloc' op using value defined outside the region}}
  memref.dealloc %a : memref<f32>
  return
}

// -----

// expected-error@+1 {{'builtin.module' op can only contain attributes with dialect-prefixed names, found: 'plain'}}
module attributes {plain} {
}

// -----

// expected-error@+1 {{'builtin.module' op region should have no arguments}}
module {
^entry(%a: i8):
}

// -----

// One error for each function, and none for a symbol until they all verify.
func.func @f() -> i8 {
  // expected-error@+1 {{has 0 operands, but enclosing function (@f) returns 1}}
  return
}
func.func @g(%m: memref<4xi8>) {
  call @missing() : () -> ()
  // expected-error@+1 {{incorrect number of indices for load}}
  %a = memref.load %m[] : memref<4xi8>
  %b = memref.load %m[] : memref<4xi8>
  return
}

// -----

func.func @stray_region(%x: f32) {
  // expected-error@+1 {{'arith.negf' op requires zero regions}}
  "arith.negf"(%x) ({
  }) : (f32) -> f32
  return
}

// -----

func.func @stray_result(%m: memref<f32>) {
  // expected-error@+1 {{'memref.dealloc' op requires zero results}}
  "memref.dealloc"(%m) : (memref<f32>) -> f32
  return
}

// -----

func.func @stray_operand(%x: f32) {
  // expected-error@+1 {{'arith.constant' op requires zero operands}}
  "arith.constant"(%x) <{value = 1 : i8}> : (f32) -> i8
  return
}

// -----

func.func @operand_too_few(%x: f32) {
  // expected-error@+1 {{'arith.addf' op expected 2 operands, but found 1}}
  "arith.addf"(%x) : (f32) -> f32
  return
}

// -----

func.func @no_operands() {
  // expected-error@+1 {{'memref.load' op expected 1 or more operands, but found 0}}
  "memref.load"() : () -> f32
  return
}

// -----

func.func @result_too_few(%m: memref<f32>) {
  // expected-error@+1 {{'memref.extract_strided_metadata' op expected 2 or more results}}
  "memref.extract_strided_metadata"(%m) : (memref<f32>) -> memref<f32>
  return
}

// -----

func.func @stray_successor() {
  // expected-error@+1 {{'func.return' op requires 0 successors but found 1}}
  "func.return"()[^next] : () -> ()
^next:
  return
}

// -----

func.func @branch_without_a_successor() {
  // expected-error@+1 {{'cf.br' op requires 1 successor but found 0}}
  "cf.br"() : () -> ()
}

// -----

func.func @condition_with_one_successor(%c: i1) {
  // expected-error@+1 {{'cf.cond_br' op requires 2 successors but found 1}}
  "cf.cond_br"(%c)[^next] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
^next:
  return
}

// -----

func.func @switch_without_successors(%x: i8) {
  // expected-error@+1 {{'cf.switch' op requires at least 1 successors but found 0}}
  "cf.switch"(%x) <{case_operand_segments = array<i32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i8) -> ()
}

// -----

// expected-note@+1 {{operand defined as a block argument (block #1 in the same region)}}
func.func @argument_of_a_later_block() {
  // expected-error@+1 {{operand #0 does not dominate this use}}
  %y = arith.negf %x : f32
  return
^later(%x: f32):
  return
}

// -----

func.func @defined_after_the_region() {
  scf.execute_region {
    // expected-error@+1 {{operand #0 does not dominate this use}}
    %y = arith.negf %x : f32
    scf.yield
  }
  // expected-note@+1 {{operand defined here (op in a parent region)}}
  %x = arith.constant 1.0 : f32
  return
}

// -----

func.func @defined_in_a_later_region() {
  // expected-error@+1 {{operand #0 does not dominate this use}}
  %y = arith.negf %x : f32
  scf.execute_region {
    // expected-note@+1 {{operand defined here (op in a child region)}}
    %x = arith.constant 1.0 : f32
    scf.yield
  }
  return
}

// -----

func.func @defined_in_a_sibling_region() {
  scf.execute_region {
    // expected-error@+1 {{operand #0 does not dominate this use}}
    %y = arith.negf %x : f32
    scf.yield
  }
  scf.execute_region {
    // expected-note@+1 {{operand defined here (op is neither in a parent nor in a child region)}}
    %x = arith.constant 1.0 : f32
    scf.yield
  }
  return
}

// -----

func.func @branch_out_of_a_region() {
  scf.execute_region {
    // expected-error@+1 {{reference to an undefined block}}
    cf.br ^outer
  }
  return
^outer:
  return
}

// -----

// expected-note@+1 {{previously referenced here}}
func.func @counter_hides_an_argument(%n: index) {
  // expected-error@+1 {{region entry argument '%n' is already in use}}
  scf.for %n = %n to %n step %n {
  }
  return
}

// -----

func.func @operand_type_too_few(%x: f32) {
  // expected-error@+1 {{expected 2 operand types but had 1}}
  "arith.addf"(%x, %x) : (f32) -> f32
  return
}

// -----

// expected-error@+1 {{'builtin.module' op region #0 ('bodyRegion') failed to verify constraint: region with 1 blocks}}
"builtin.module"() ({
}) : () -> ()

// -----

func.func @segments_of_no_operands_need_no_sizes() {
  %first = "memref.alloc"() : () -> memref<f32>
  %second = "memref.alloc"() : () -> memref<f32>
  return
}
