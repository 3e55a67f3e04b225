// What is said of the spellings of other releases.
// RUN: memref check %s --select old-spelling 2>&1 | filecheck %s

func.func @threads(%x: f32, %n: i32, %i: index) {
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'gpu.thread_id' has an enum for its 'dimension'
  // CHECK: help: write "gpu.thread_id"() <{dimension = #gpu<dim x>}> : () -> index
  %a = "gpu.thread_id"() {dimension = "x"} : () -> index
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'gpu.shuffle' names its mode first
  // CHECK: help: write gpu.shuffle xor %x, %n, %n : f32
  %b, %ok = gpu.shuffle %x, %n, %n xor : f32
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'gpu.printf' has a comma after its format
  // CHECK: help: write gpu.printf "%d", %n : i32
  gpu.printf "%d" %n : i32
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'gpu.barrier' takes 'address_spaces' only in braces
  // CHECK: help: write gpu.barrier {address_spaces = [#gpu.address_space<workgroup>]}
  gpu.barrier memfence [#gpu.address_space<workgroup>]
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'gpu.launch' has 11 groups of operands
  // CHECK: help: write "gpu.launch"(%i, %i, %i, %i, %i, %i) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> (
  "gpu.launch"(%i, %i, %i, %i, %i, %i) ({
  ^bb0(%0: index, %1: index, %2: index, %3: index, %4: index, %5: index, %6: index, %7: index, %8: index, %9: index, %10: index, %11: index):
    gpu.terminator
  }) {operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 1, 0>} : (index, index, index, index, index, index) -> ()
  return
}

gpu.module @kernels {
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'gpu.func' has a 'function_type'
  // CHECK: help: write "gpu.func"() <{function_type = () -> ()}> (
  "gpu.func"() ({
    gpu.return
  }) {sym_name = "k", type = () -> ()} : () -> ()
}

// CHECK: , 6 warnings
