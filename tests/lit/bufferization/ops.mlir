// Each bufferization op, which prints alike after a round trip through the generic form.
// RUN: memref-opt %s > %t
// RUN: memref-opt %s --mlir-print-op-generic | memref-opt | diff - %t

func.func @alloc_tensor(%n: index) {
  %0 = bufferization.alloc_tensor(%n) : tensor<?x4xf32>
  %1 = bufferization.alloc_tensor() size_hint=%n {memory_space = 1 : i64} : tensor<2xi8>
  bufferization.dealloc_tensor %1 : tensor<2xi8>
  return
}
func.func @alloc_copy(%t: tensor<?x4xf32>, %n: index) {
  %0 = bufferization.alloc_tensor() copy(%t) : tensor<?x4xf32>
  return
}
func.func @clone(%m: memref<2x?xf32>) {
  %0 = bufferization.clone %m : memref<2x?xf32> to memref<2x4xf32>
  return
}
func.func @dealloc(%a: memref<2xf32>, %b: memref<?xi8>, %c: i1) {
  bufferization.dealloc (%a : memref<2xf32>) if (%c)
  %0:2 = bufferization.dealloc (%a, %b : memref<2xf32>, memref<?xi8>) if (%c, %c) retain (%b, %a : memref<?xi8>, memref<2xf32>)
  return
}
func.func @dealloc_nothing(%a: memref<*xf32>) {
  %0 = bufferization.dealloc retain (%a : memref<*xf32>) {note}
  bufferization.dealloc
  return
}
func.func @to_tensor(%m: memref<4x?xf32, strided<[?, 1]>>, %u: memref<*xi8>) {
  %0 = bufferization.to_tensor %m restrict writable : memref<4x?xf32, strided<[?, 1]>> to tensor<4x?xf32>
  %1 = bufferization.to_tensor %u : memref<*xi8> to tensor<*xi8>
  return
}
func.func @to_buffer(%t: tensor<4x2xf32>) {
  %0 = bufferization.to_buffer %t : tensor<4x2xf32> to memref<4x2xf32, 1>
  %1 = bufferization.to_buffer %t read_only : tensor<4x2xf32> to memref<4x2xf32>
  return
}
func.func @into_tensor(%s: tensor<4x2xf32>, %t: tensor<?x2xf32>) {
  %0 = bufferization.materialize_in_destination %s in %t : (tensor<4x2xf32>, tensor<?x2xf32>) -> tensor<?x2xf32>
  return
}
func.func @into_memref(%s: tensor<4xf32>, %m: memref<4xf32>) {
  bufferization.materialize_in_destination %s in restrict writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}
