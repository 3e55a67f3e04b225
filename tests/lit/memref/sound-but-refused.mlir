// MLIR 22 refuses these though they are sound, and the help says what it takes.
// RUN: not memref check %s 2>&1 | filecheck %s

func.func @cast_to_itself(%m: memref<*xi8>) {
  // CHECK: :[[# @LINE + 2]]:{{.*}} error[verify]: 'memref.cast' op operand type 'memref<*xi8>' and result type 'memref<*xi8>' are cast incompatible
  // CHECK: help: this changes nothing, so it is sound, but MLIR 22 refuses it; use the operand
  %r = memref.cast %m : memref<*xi8> to memref<*xi8>
  return
}

func.func @stride_of_a_unit_dim(%m: memref<1x4xi8, strided<[9, 1]>>) {
  // CHECK: :[[# @LINE + 2]]:{{.*}} error[verify]: 'memref.cast' op operand type 'memref<1x4xi8, strided<[9, 1]>>' and result type 'memref<1x4xi8>' are cast incompatible
  // CHECK: help: only the strides of unit dims differ, so this is sound, but MLIR 22 refuses it; it takes a cast to memref<1x4xi8, strided<[?, 1]>> and another from there
  %r = memref.cast %m : memref<1x4xi8, strided<[9, 1]>> to memref<1x4xi8>
  return
}

func.func @other_spelling(%m: memref<2x3xi8>) {
  // CHECK: :[[# @LINE + 2]]:{{.*}} error[verify]: 'memref.collapse_shape' op expected collapsed type to be 'memref<6xi8>' but found 'memref<6xi8, strided<[1]>>'
  // CHECK: help: this type has the right strides and offset, so it is sound, but MLIR 22 refuses its spelling; it takes memref<6xi8>
  %r = memref.collapse_shape %m [[0, 1]] : memref<2x3xi8> into memref<6xi8, strided<[1]>>
  return
}

func.func @equal_strides(%m: memref<2x4x2xi8, strided<[?, 1, ?]>>) {
  // CHECK: :[[# @LINE + 2]]:{{.*}} error[verify]: expected result type to be 'memref<1x4x1xi8, strided<[?, 1, ?]>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<1x4xi8, strided<[?, 1]>>'
  // CHECK: help: dropping dim 2 is sound, but MLIR 22 refuses it: it drops the first of unit dims with equal strides; it takes all dims kept, memref<1x4x1xi8, strided<[?, 1, ?]>>, or all unit dims dropped, memref<4xi8, strided<[1]>>
  %r = memref.subview %m[0, 0, 0] [1, 4, 1] [1, 1, 1] : memref<2x4x2xi8, strided<[?, 1, ?]>> to memref<1x4xi8, strided<[?, 1]>>
  return
}

// CHECK: , 4 errors
