// The gpu ops that MLIR accepts and that cannot be run.
// RUN: not memref run %s 2>&1 | filecheck %s

func.func @main() {
  %n = arith.constant 32 : index
  %x = arith.constant 1.0 : f32
  %bytes = memref.alloc() : memref<32xi8>
  %vectors = memref.alloc() : memref<32x32xvector<2xf16>>
  // CHECK: error[unsupported]: cannot run 'gpu.thread_id': it is not inside a launch
  %id = gpu.thread_id x
  %pair = arith.constant dense<0> : vector<2xi8>
  // CHECK: note: cannot run 'gpu.memset': its value is no element of its memref
  gpu.memset %bytes, %pair : memref<32xi8>, vector<2xi8>
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {
    // CHECK: note: cannot run 'gpu.printf': it cannot print a value of type 'f32' as '%s'
    gpu.printf "%s", %x : f32
    // CHECK: note: cannot run 'gpu.printf': its format has more conversions than it has operands
    gpu.printf "%f %f", %x : f32
    // CHECK: note: cannot run 'gpu.warp_execute_on_lane_0': a subgroup has 32 lanes
    gpu.warp_execute_on_lane_0(%tx)[5] {
    }
    // CHECK: note: cannot run 'gpu.subgroup_mma_load_matrix': its memref does not have an element for each of the matrix
    %a = gpu.subgroup_mma_load_matrix %vectors[%c1, %c1] {leadDimension = 32 : index}
        : memref<32x32xvector<2xf16>> -> !gpu.mma_matrix<16x8xf16, "COp">
    // CHECK: note: cannot run 'gpu.subgroup_mma_elementwise': its operands are not those of 'addf'
    %b = gpu.subgroup_mma_elementwise addf %a
        : (!gpu.mma_matrix<16x8xf16, "COp">) -> !gpu.mma_matrix<16x8xf16, "COp">
    // CHECK: note: cannot run 'gpu.launch': a thread cannot launch others
    gpu.launch blocks(%0, %1, %2) in (%3 = %c1, %4 = %c1, %5 = %c1)
        threads(%6, %7, %8) in (%9 = %c1, %10 = %c1, %11 = %c1) {
      gpu.terminator
    }
    gpu.terminator
  }
  return
}
