// RUN: memref check --format concise --select old-spelling %s | filecheck %s
// RUN: memref check --format json --select verify %s | filecheck %s --check-prefix=QUIET

// QUIET-NOT: "rule"

// CHECK: release 22 has no op 'func'; it is now 'func.func'
func @f(%m: memref<6xf32>, %i: index, %x: f32) {
  // CHECK: release 22 does not take 'offset: ..., strides: [...]' as a layout
  %v = memref.subview %m[2] [2] [1] : memref<6xf32> to memref<2xf32, offset: 2, strides: [1]>
  // CHECK: release 22 needs an 'output_shape' on 'memref.expand_shape'
  %e = memref.expand_shape %m [[0, 1]] : memref<6xf32> into memref<2x3xf32>
  // CHECK: release 22 takes the alignment only in braces; later releases write it so
  %a = memref.alloca() alignment = 64 : memref<f32>
  // CHECK: release 22 has no kind 'minf'; it is now 'minimumf'
  %y = memref.atomic_rmw minf %x, %m[%i] : (f32, memref<6xf32>) -> f32
  // CHECK: in release 22 'memref.assume_alignment' has a result
  "memref.assume_alignment"(%m) {alignment = 4 : i32} : (memref<6xf32>) -> ()
  // CHECK: release 22 does not take this spelling of 'operand_segment_sizes'
  %d = "memref.alloca"(%i) {operand_segment_sizes = dense<[1, 0]> : vector<2xi32>} : (index) -> memref<?xf32>
  // CHECK: release 22 has no op 'memref.tensor_load'; it is now 'bufferization.to_tensor'
  %t = memref.tensor_load %m : memref<6xf32>
  scf.parallel (%k) = (%i) to (%i) step (%i) {
    // CHECK: release 22 takes 'call' here only as 'func.call'
    call @f(%m, %i, %x) : (memref<6xf32>, index, f32) -> ()
    // CHECK: in release 22 the body of 'scf.parallel' ends with one 'scf.reduce' for all values
    scf.yield
  }
  return
}
// CHECK: release 22 has no terminator for a module
"module_terminator"() : () -> ()
