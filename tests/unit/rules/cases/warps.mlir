// A matrix that all threads load and store alike is the warp's. A row is each thread's.

func.func @accumulate(%tile: memref<16x16xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %all = vector.load %tile[%c0, %c0] : memref<16x16xf32>, vector<16x16xf32>
    %twice = arith.addf %all, %all : vector<16x16xf32>
    vector.store %twice, %tile[%c0, %c0] : memref<16x16xf32>, vector<16x16xf32>
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %row = vector.load %tile[%c0, %c0] : memref<16x16xf32>, vector<16xf32>
    %twice = arith.addf %row, %row : vector<16xf32>
    vector.store %twice, %tile[%c0, %c0] : memref<16x16xf32>, vector<16xf32> // <- data-race
    gpu.terminator
  }
  return
}
