// Accesses that some input makes overrun.
// RUN: memref check %s --select unproven-bounds 2>&1 | filecheck %s
// RUN: %if mlir-opt %{ mlir-opt-22 %s %}

func.func @index_of_the_caller(%m: memref<6xi8>, %i: index) {
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[unproven-bounds]: when %i = 6 this reads index 6, but dim 0 has 6 elements
  // CHECK: help: the caller must promise that %i is at least 0, and that %i is at most 5
  %x = memref.load %m[%i] : memref<6xi8>
  return
}

func.func @index_from_memory(%m: memref<6xi8>, %place: memref<index>) {
  %i = memref.load %place[] : memref<index>
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[unproven-bounds]: when %i = 6 this reads index 6, but dim 0 has 6 elements
  // CHECK: help: the caller must promise that %i is at least 0, and that %i is at most 5
  %x = memref.load %m[%i] : memref<6xi8>
  return
}

// CHECK: , 2 warnings
