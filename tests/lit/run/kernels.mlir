// Kernels that cannot be run as they are launched.

module attributes {gpu.container_module} {
  gpu.module @kernels {
// RUN: not memref run %s --entry no_sizes 2>&1 | filecheck %s --check-prefix NO-SIZES
// NO-SIZES: error[unsupported]: cannot run 'gpu.func': it is a kernel with no known_block_size and known_grid_size, so it needs a launch
    gpu.func @no_sizes() kernel {
      gpu.return
    }
    gpu.func @four() kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
      gpu.return
    }
    func.func private @declared() attributes {gpu.kernel}
    func.func @of_a_float(%x: f32) attributes {gpu.kernel} {
      return
    }
  }

// RUN: not memref run %s --entry other_sizes 1 2>&1 | filecheck %s --check-prefix OTHER-SIZES
// OTHER-SIZES: error[undefined-behavior]: 'gpu.launch_func' has the sizes (1, 1, 1), but the known_block_size is (4, 1, 1)
  func.func @other_sizes(%n: index) {
    gpu.launch_func @kernels::@four blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }

// RUN: not memref run %s --entry no_body 1 2>&1 | filecheck %s --check-prefix NO-BODY
// NO-BODY: error[unsupported]: cannot run 'gpu.launch_func': it is not known what @kernels::@declared is
  func.func @no_body(%n: index) {
    gpu.launch_func @kernels::@declared blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }

// RUN: not memref run %s --entry other_operands 1 2>&1 | filecheck %s --check-prefix OTHER-OPERANDS
// OTHER-OPERANDS: error[unsupported]: cannot run 'gpu.launch_func': its operands are not those that @kernels::@of_a_float takes
  func.func @other_operands(%n: index) {
    gpu.launch_func @kernels::@of_a_float blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}
