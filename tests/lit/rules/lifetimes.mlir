// Memory that is used or freed when it must not be.
// RUN: not memref check %s 2>&1 | filecheck %s
// RUN: %if mlir-opt %{ mlir-opt-22 %s %}

func.func @returned() -> memref<6xi8> {
  %m = memref.alloca() : memref<6xi8>
  // CHECK: :[[# @LINE + 3]]:{{.*}} error[escaping-alloca]: %m is returned, but its stack memory ends with this function
  // CHECK: help: allocate it with `memref.alloc`, or outside
  // CHECK: note: allocated on the stack here
  return %m : memref<6xi8>
}

func.func @out_of_a_scope() {
  %r = memref.alloca_scope -> (memref<6xi8>) {
    %m = memref.alloca() : memref<6xi8>
    // CHECK: :[[# @LINE + 3]]:{{.*}} error[escaping-alloca]: %m is returned, but its stack memory ends with this scope
    // CHECK: help: allocate it with `memref.alloc`, or outside
    // CHECK: note: allocated on the stack here
    memref.alloca_scope.return %m : memref<6xi8>
  }
  return
}

func.func @on_the_stack() {
  %m = memref.alloca() : memref<6xi8>
  // CHECK: :[[# @LINE + 2]]:{{.*}} error[invalid-free]: this frees %m, which lies on the stack and not on the heap
  // CHECK: note: its memory comes from here
  memref.dealloc %m : memref<6xi8>
  return
}

func.func @twice() {
  %m = memref.alloc() : memref<6xi8>
  memref.dealloc %m : memref<6xi8>
  // CHECK: :[[# @LINE + 3]]:{{.*}} error[double-free]: this frees %m, whose memory was freed on line {{[0-9]+}}
  // CHECK: note: freed here
  // CHECK: note: %m is defined here
  memref.dealloc %m : memref<6xi8>
  return
}

func.func @in_each_trip() {
  %m = memref.alloc() : memref<6xi8>
  affine.for %i = 0 to 3 {
    // CHECK: :[[# @LINE + 4]]:{{.*}} error[double-free]: when %i = 1 this frees %m, whose memory was freed on line {{[0-9]+}} in an earlier trip of the loop
    // CHECK: note: freed here
    // CHECK: note: %m is defined here
    // CHECK: note: %i reaches 1 in this loop
    memref.dealloc %m : memref<6xi8>
  }
  return
}

func.func @release(%m: memref<i8>) {
  memref.dealloc %m : memref<i8>
  return
}
func.func private @make() -> memref<i8> {
  %new = memref.alloc() : memref<i8>
  return %new : memref<i8>
}
func.func @freed_by_a_callee() -> i8 {
  %m = call @make() : () -> memref<i8>
  call @release(%m) : (memref<i8>) -> ()
  // CHECK: :[[# @LINE + 5]]:{{.*}} error[use-after-free]: this reads %m, whose memory was freed on line {{[0-9]+}}
  // CHECK: note: freed here
  // CHECK: note: in this call
  // CHECK: note: %m is returned by this call
  // CHECK: note: %new is defined here
  %x = memref.load %m[] : memref<i8>
  return %x : i8
}

// CHECK: , 6 errors
