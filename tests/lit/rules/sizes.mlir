// Sizes that do not fit together, or in 64 bits.
// RUN: not memref check %s 2>&1 | filecheck %s
// RUN: %if mlir-opt %{ mlir-opt-22 %s %}

func.func @negative_size() {
  %n = arith.constant -2 : index
  // CHECK: :[[# @LINE + 1]]:{{.*}} error[shape-mismatch]: dim 0 of %m gets the negative size -2
  %m = memref.alloca(%n) : memref<?xi8>
  return
}

func.func @copy_to_a_longer_one(%from: memref<6xi8>) {
  %n = arith.constant 7 : index
  %to = memref.alloca(%n) : memref<?xi8>
  // CHECK: :[[# @LINE + 2]]:{{.*}} error[shape-mismatch]: the source %from has 6 elements, but the target %to has 7 elements
  // CHECK: note: %to is defined here
  memref.copy %from, %to : memref<6xi8> to memref<?xi8>
  return
}

func.func @loop_over_two_lengths(%from: memref<6xi8>) {
  %n = arith.constant 7 : index
  %to = memref.alloca(%n) : memref<?xi8>
  // CHECK: :[[# @LINE + 2]]:{{.*}} error[shape-mismatch]: dim 0 of %to has 7 elements, but dim 0 of %from has 6, and loop d0 runs over both
  // CHECK: note: %to is defined here
  linalg.copy ins(%from : memref<6xi8>) outs(%to : memref<?xi8>)
  return
}

func.func @too_few_tiles(%from: tensor<6xi8>) {
  %n = arith.constant 2 : index
  %to = tensor.empty(%n) : tensor<?x2xi8>
  // CHECK: :[[# @LINE + 2]]:{{.*}} error[shape-mismatch]: dim 0 of %to has 2 elements, but the op needs 3
  // CHECK: note: %to is defined here
  %r = linalg.pack %from inner_dims_pos = [0] inner_tiles = [2] into %to : tensor<6xi8> -> tensor<?x2xi8>
  return
}

func.func @pairs_of_seven() {
  %three = arith.constant 3 : index
  %seven = arith.constant 7 : index
  %m = memref.alloca(%seven) : memref<?xi8>
  // CHECK: :[[# @LINE + 2]]:{{.*}} error[shape-mismatch]: the shape 3x2 holds 6 elements, but dim 0 of %m has 7
  // CHECK: note: %m is defined here
  %pairs = memref.expand_shape %m [[0, 1]] output_shape [%three, 2] : memref<?xi8> into memref<?x2xi8>
  return
}

func.func @square() {
  %n = arith.constant 4000000000 : index
  // CHECK: :[[# @LINE + 1]]:{{.*}} error[size-overflow]: 4000000000x4000000000 elements of 4 bytes take at least 2^65 bytes, but a size must be below 2^63
  %m = memref.alloc(%n, %n) : memref<?x?xi32>
  return
}

// CHECK: , 6 errors
