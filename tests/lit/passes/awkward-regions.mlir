// Each pass verifies its output, so it is enough that these end without an error.
// RUN: memref-opt %s --canonicalize-views | filecheck %s
// RUN: memref-opt %s --canonicalize-layouts | filecheck %s
// RUN: memref-opt %s --fold-memref-alias-ops | filecheck %s
// RUN: memref-opt %s --expand-strided-metadata | filecheck %s

!any = memref<?xf32, strided<[1], offset: ?>>

// CHECK-LABEL: @views_of_each_other
// CHECK-COUNT-3: memref.subview
func.func @views_of_each_other(%n: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  return %zero : f32
^unreachable:
  %a = memref.subview %b[1] [%n] [1] : !any to !any
  %b = memref.subview %a[1] [%n] [1] : !any to !any
  %c = memref.subview %b[1] [%n] [1] : !any to !any
  %x = memref.load %c[%n] : !any
  return %x : f32
}

// CHECK-LABEL: @used_above_its_definition
func.func @used_above_its_definition(%m: !any, %n: index) -> f32 {
  cf.br ^first
^second:
  %b = memref.subview %a[%n] [%n] [1] : !any to !any
  %x = memref.load %b[%n] : !any
  return %x : f32
^first:
  %a = memref.subview %m[%n] [%n] [1] : !any to !any
  cf.br ^second
}

// The dim of a subview in a loop is an affine symbol. That of a reinterpret_cast is not.
// CHECK-LABEL: @dim_as_symbol
func.func @dim_as_symbol(%m: !any, %n: index) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 4 {
    %v = memref.subview %m[%i] [%n] [1] : !any to !any
    %size = memref.dim %v, %c0 : !any
    affine.for %j = 0 to %size {
      %x = affine.load %v[%j] : !any
    }
  }
  return
}
