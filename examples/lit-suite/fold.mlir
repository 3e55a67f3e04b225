// RUN: memref-opt %s --fold-memref-alias-ops | filecheck %s

// CHECK-LABEL: func.func @corner
// CHECK-SAME:    (%[[IMAGE:[a-z0-9]+]]: memref<8x16xf32>)
// CHECK-NOT:     memref.subview
// CHECK:         %[[PIXEL:.*]] = memref.load %[[IMAGE]][%c2, %c4] : memref<8x16xf32>
// CHECK:         my.consume %[[PIXEL]] : f32
func.func @corner(%image: memref<8x16xf32>) {
  %c0 = arith.constant 0 : index
  %tile = memref.subview %image[2, 4] [4, 4] [1, 1] : memref<8x16xf32> to memref<4x4xf32, strided<[16, 1], offset: 36>>
  %pixel = memref.load %tile[%c0, %c0] : memref<4x4xf32, strided<[16, 1], offset: 36>>
  my.consume %pixel : f32
  return
}
