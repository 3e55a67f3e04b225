// Values, blocks, aliases and symbols.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --allow-unregistered-dialect --split-input-file --verify-diagnostics %}

func.func @f() {
  // expected-error@+1 {{use of undeclared SSA value name}}
  memref.dealloc %m : memref<f32>
  return
}

// -----

func.func @f() {
  // expected-note@+1 {{previously defined here}}
  %a = memref.alloc() : memref<f32>
  // expected-error@+1 {{redefinition of SSA value '%a'}}
  %a = memref.alloc() : memref<f32>
  return
}

// -----

func.func @f() {
  // expected-note@+1 {{prior use here}}
  %a = memref.alloc() : memref<f32>
  // expected-error@+1 {{use of value '%a' expects different type than prior uses: 'memref<i8>' vs 'memref<f32>'}}
  memref.dealloc %a : memref<i8>
  return
}

// -----

func.func @f() {
  // expected-note@+1 {{previously used here with type 'memref<i8>'}}
  memref.dealloc %a : memref<i8>
  // expected-error@+1 {{definition of SSA value '%a#0' has type 'memref<f32>'}}
  %a = memref.alloc() : memref<f32>
  return
}

// -----

func.func @f() {
  %a:2 = "x.pair"() : () -> (i8, i8)
  // expected-error@+1 {{reference to invalid result number}}
  "x.use"(%a#2) : (i8) -> ()
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{operation defines 1 results but was provided 2 to bind}}
  %a, %b = memref.alloc() : memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error@+1 {{cannot name an operation with no results}}
  %a = memref.dealloc %m : memref<f32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{expected named operation to have at least 1 result}}
  %a:0 = "x.none"() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{reference to an undefined block}}
  cf.br ^nowhere
}

// -----

func.func @f() {
  cf.br ^twice
^twice:
  return
  // expected-error@+1 {{redefinition of block '^twice'}}
^twice:
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error@+1 {{invalid block name in region with named arguments}}
^entry:
  return
}

// -----

// expected-error@+1 {{undefined symbol alias id 'tile'}}
func.func private @f(!tile)

// -----

#a = 1
// expected-error@+1 {{redefinition of attribute alias id 'a'}}
#a = 2

// -----

!a = i8
// expected-error@+1 {{redefinition of type alias id 'a'}}
!a = i8

// -----

// expected-error@+1 {{attribute names with a '.' are reserved for dialect-defined names}}
#a.b = 1

// -----

// expected-note@+1 {{see existing symbol definition here}}
func.func private @f()
// expected-error@+1 {{redefinition of symbol named 'f'}}
func.func private @f()
