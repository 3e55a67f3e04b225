// Terminators, dominance and isolation.
// RUN: memref-opt %s --split-input-file --verify-diagnostics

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
