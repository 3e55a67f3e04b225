// What is said of the spellings of other releases.
// RUN: memref check %s --select old-spelling 2>&1 | filecheck %s

func.func @conversions(%t: tensor<4xf32>, %m: memref<4xf32>) {
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'bufferization.to_tensor' needs the tensor's type too
  // CHECK: help: write bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %a = bufferization.to_tensor %m : memref<4xf32>
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: release 22 has no op 'bufferization.to_memref'; it is now 'bufferization.to_buffer', which needs the tensor's type too
  // CHECK: help: write bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  %b = bufferization.to_memref %t : memref<4xf32>
  return
}

// CHECK: , 2 warnings
