// The views that draw.py draws. Each picture has the name of its value.
func.func @views(%image: memref<8x16xf32>, %matrix: memref<4x6xf32>, %frame: memref<1080x1920xi8>) {
  %tile = memref.subview %image[2, 4] [4, 6] [1, 1]
      : memref<8x16xf32> to memref<4x6xf32, strided<[16, 1], offset: 36>>
  %steps = memref.subview %image[1, 0] [3, 6] [2, 3]
      : memref<8x16xf32> to memref<3x6xf32, strided<[32, 3], offset: 16>>
  %column = memref.subview %matrix[0, 2] [4, 1] [1, 1]
      : memref<4x6xf32> to memref<4xf32, strided<[6], offset: 2>>
  %transposed = memref.transpose %matrix (i, j) -> (j, i)
      : memref<4x6xf32> to memref<6x4xf32, strided<[1, 6]>>
  %reversed = memref.subview %matrix[3, 0] [4, 6] [-1, 1]
      : memref<4x6xf32> to memref<4x6xf32, strided<[-6, 1], offset: 18>>
  %rows = memref.subview %matrix[1, 0] [2, 6] [1, 1]
      : memref<4x6xf32> to memref<2x6xf32, strided<[6, 1], offset: 6>>
  %flat = memref.collapse_shape %rows [[0, 1]]
      : memref<2x6xf32, strided<[6, 1], offset: 6>> into memref<12xf32, strided<[1], offset: 6>>
  %crop = memref.subview %frame[300, 640] [480, 640] [1, 1]
      : memref<1080x1920xi8> to memref<480x640xi8, strided<[1920, 1], offset: 576640>>
  return
}
