// RUN: memref-opt %s --load %S/tile_copies.py --tile-copies | filecheck %s

// CHECK-LABEL: func.func @large
// CHECK:         scf.for %[[ROW:.*]] = %c0 to %c16 step %c4 {
// CHECK-NEXT:      %[[SOURCE:.*]] = memref.subview %arg0[%[[ROW]], 0] [4, 8] [1, 1]
// CHECK-SAME:        to memref<4x8xf32, strided<[8, 1], offset: ?>>
// CHECK-NEXT:      %[[TARGET:.*]] = memref.subview %arg1[%[[ROW]], 0] [4, 8] [1, 1]
// CHECK-SAME:        to memref<4x8xf32, strided<[32, 1], offset: ?>>
// CHECK-NEXT:      memref.copy %[[SOURCE]], %[[TARGET]]
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @large(%a: memref<16x8xf32>, %b: memref<16x8xf32, strided<[32, 1]>>) {
  memref.copy %a, %b : memref<16x8xf32> to memref<16x8xf32, strided<[32, 1]>>
  return
}

// CHECK-LABEL: func.func @small
// CHECK-NEXT:    memref.copy %arg0, %arg1
func.func @small(%a: memref<3x8xf32>, %b: memref<3x8xf32>) {
  memref.copy %a, %b : memref<3x8xf32> to memref<3x8xf32>
  return
}
