// The tile's type lacks its offset. `memref check --fix` writes it, here and in the copy.
func.func @tile(%a: memref<8x16x4xf32>, %out: memref<8x4xf32>) {
  %t = memref.subview %a[0, 2, 0] [1, 8, 4] [1, 1, 1] : memref<8x16x4xf32> to memref<8x4xf32>
  memref.copy %t, %out : memref<8x4xf32> to memref<8x4xf32>
  return
}
