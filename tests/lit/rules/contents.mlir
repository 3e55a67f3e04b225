// Reads and writes that make no sense of what the memory holds.
// RUN: not memref check %s 2>&1 | filecheck %s
// RUN: %if mlir-opt %{ mlir-opt-22 %s %}

func.func @shift_by_one(%m: memref<6xi8>) {
  %head = memref.subview %m[0] [5] [1] : memref<6xi8> to memref<5xi8, strided<[1]>>
  %tail = memref.subview %m[1] [5] [1] : memref<6xi8> to memref<5xi8, strided<[1], offset: 1>>
  // CHECK: :[[# @LINE + 4]]:{{.*}} error[overlapping-copy]: the source element %head[1] is also the target element %tail[0]
  // CHECK: help: copy through a temporary buffer
  // CHECK: note: %head is a view of %m
  // CHECK: note: %tail is a view of %m
  memref.copy %head, %tail : memref<5xi8, strided<[1]>> to memref<5xi8, strided<[1], offset: 1>>
  return
}

memref.global "private" constant @primes : memref<3xi8> = dense<[2, 3, 5]>
func.func @overwrite(%x: i8) {
  %primes = memref.get_global @primes : memref<3xi8>
  // CHECK: :[[# @LINE + 4]]:{{.*}} error[write-to-constant]: this writes %primes, which lies in the constant global @primes
  // CHECK: help: drop `constant` from the global, or write to a copy
  // CHECK: note: declared constant here
  // CHECK: note: %primes is defined here
  affine.store %x, %primes[0] : memref<3xi8>
  return
}

func.func @empty_tensor() {
  %t = tensor.empty() : tensor<i8>
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[uninitialized-read]: this reads %t[] before anything has written it
  // CHECK: note: it starts empty here
  %x = tensor.extract %t[] : tensor<i8>
  return
}

func.func @threads_write_one_element(%m: memref<index>) {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  gpu.launch blocks(%a, %b, %c) in (%d = %one, %e = %one, %f = %one) threads(%x, %y, %z) in (%g = %two, %h = %one, %i = %one) {
    // CHECK: :[[# @LINE + 2]]:{{.*}} error[data-race]: the thread with %x = 1 writes %m[], which the thread with %x = 0 writes in parallel
    // CHECK: note: what each thread runs
    memref.store %x, %m[] : memref<index>
    gpu.terminator
  }
  return
}

// CHECK: , 3 errors, 1 warning
