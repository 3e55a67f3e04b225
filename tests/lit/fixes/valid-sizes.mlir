// A fix changes the wrong size, and keeps each number and each ? that was valid.
// RUN: cp %s %t.mlir
// RUN: memref check --fix %t.mlir
// RUN: memref-opt %t.mlir | filecheck %s
// RUN: %if mlir-opt %{ mlir-opt-22 %t.mlir | filecheck %s %}

func.func @concat(%a: tensor<?x3xf32>, %b: tensor<4x3xf32>) {
  // CHECK: -> tensor<8x3xf32>
  %0 = tensor.concat dim(0) %a, %b : (tensor<?x3xf32>, tensor<4x3xf32>) -> tensor<8x4xf32>
  // CHECK-NEXT: -> tensor<8x?xf32>
  %1 = tensor.concat dim(0) %b, %b : (tensor<4x3xf32>, tensor<4x3xf32>) -> tensor<9x?xf32>
  return
}

func.func @pad(%a: tensor<?x3xf32>, %x: f32) {
  // CHECK: to tensor<8x4xf32>
  %0 = tensor.pad %a low[1, 1] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x3xf32> to tensor<8x5xf32>
  return
}

func.func @expand(%t: tensor<?x6xf32>, %m: memref<?x6xf32>, %n: index) {
  // CHECK: into tensor<?x4x2x3xf32>
  %0 = tensor.expand_shape %t [[0, 1], [2, 3]] output_shape [%n, %n, 2, 3]
      : tensor<?x6xf32> into tensor<?x4x2x4xf32>
  // CHECK-NEXT: into tensor<?x4x2x3xf32>
  %1 = tensor.expand_shape %t [[0, 1], [2, 3]] output_shape [2, 4, 2, 3]
      : tensor<?x6xf32> into tensor<?x4x2x4xf32>
  // CHECK-NEXT: into memref<?x?x2x3xf32>
  %2 = memref.expand_shape %m [[0, 1], [2, 3]] output_shape [%n, 4, 2, 3]
      : memref<?x6xf32> into memref<?x?x2x4xf32>
  // A memref may not have a number for a value.
  // CHECK-NEXT: into memref<?x?x2x3xf32>
  %3 = memref.expand_shape %m [[0, 1], [2, 3]] output_shape [%n, %n, 2, 3]
      : memref<?x6xf32> into memref<?x4x2x4xf32>
  return
}
