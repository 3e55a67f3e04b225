// What is said of the spellings of other releases.
// RUN: memref check %s --select old-spelling 2>&1 | filecheck %s

func.func @tensors(%t: tensor<4xf32>, %any: tensor<?xf32>, %x: f32, %i: index) {
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: release 22 has no op 'linalg.init_tensor'; it is now 'tensor.empty'
  // CHECK: help: write tensor.empty() : tensor<4xf32>
  %a = linalg.init_tensor [4] : tensor<4xf32>
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'tensor.from_elements' has the tensor's type in the place of the element's
  // CHECK: help: write tensor.from_elements %x, %x : tensor<2xf32>
  %b = tensor.from_elements %x, %x : f32
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'tensor.pad' has its paddings in dense arrays
  // CHECK: help: write "tensor.pad"(%t) <{operandSegmentSizes = array<i32: 1, 0, 0>, static_high = array<i64: 1>, static_low = array<i64: 1>}> (
  %c = "tensor.pad"(%t) ({
  ^bb0(%k: index):
    tensor.yield %x : f32
  }) {operandSegmentSizes = array<i32: 1, 0, 0>, static_low = [1], static_high = [1]} : (tensor<4xf32>) -> tensor<6xf32>
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: release 22 needs an 'output_shape' on 'tensor.expand_shape'
  // CHECK: help: add output_shape [...], with a value for each dynamic size
  %d = tensor.expand_shape %any [[0, 1]] : tensor<?xf32> into tensor<?x?xf32>
  return
}

// -----

// CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: release 22 has no op 'func'; it is now 'func.func'
// CHECK: help: write func.func
func @of_2021(%t: tensor<4xf32>, %i: index) {
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: release 22 has no op 'dim'; for a tensor it is now 'tensor.dim'
  // CHECK: help: write tensor.dim
  %n = dim %t, %i : tensor<4xf32>
  return
}

// CHECK: , 6 warnings
