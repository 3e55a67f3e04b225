// Old spellings whose upgrade does more than rename.
// RUN: memref check %s --select old-spelling | filecheck %s

func.func @f(%t: tensor<4xf32>, %m: memref<4xf32>, %i: index) {
  // CHECK: warning[old-spelling]: in release 22 'linalg.map' has an argument for the element of its output too
  // CHECK: help: add the argument %init{{.*}}: f32
  %0 = "linalg.map"(%t, %t) ({
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  // CHECK: warning[old-spelling]: release 22 has no op 'memref.tensor_store'; it is now 'bufferization.materialize_in_destination'
  memref.tensor_store %t, %m : memref<4xf32>
  "scf.parallel"(%i, %i, %i) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({
  ^bb0(%j: index):
    // CHECK: help: end it with scf.reduce
    "scf.yield"() : () -> ()
  }) : (index, index, index) -> ()
  return
}
