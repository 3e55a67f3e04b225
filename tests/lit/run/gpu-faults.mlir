// Each launch goes wrong in one way.

// RUN: not memref run %s --entry sizes -1 2>&1 | filecheck %s --check-prefix NEGATIVE
// NEGATIVE: error[undefined-behavior]: 'gpu.launch' has a negative size in (1, 1, 1) blocks of (-1, 1, 1) threads, 0 bytes
// RUN: not memref run %s --entry sizes 65537 2>&1 | filecheck %s --check-prefix MANY
// MANY: error[limit]: 'gpu.launch' cannot be run: the number of threads in a block of (65537, 1, 1) exceeds the limit of 65536
// RUN: not memref run %s --entry sizes 5 2>&1 | filecheck %s --check-prefix BOUND
// BOUND: error[undefined-behavior]: 'gpu.thread_id' gives 4, but its upper_bound is 4, in thread (4, 0, 0)
// BOUND: note: launched here, in block (0, 0, 0)
func.func @sizes(%n: index) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {
    %id = gpu.thread_id x upper_bound 4
    gpu.terminator
  }
  return
}

// RUN: not memref run %s --entry clusters 2 3 2>&1 | filecheck %s --check-prefix CLUSTERS
// CLUSTERS: error[undefined-behavior]: 'gpu.launch' cannot split (3, 1, 1) blocks into clusters of (2, 1, 1)
func.func @clusters(%size: index, %blocks: index) {
  %c1 = arith.constant 1 : index
  gpu.launch clusters(%cx, %cy, %cz) in (%x = %size, %y = %c1, %z = %c1)
      blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    gpu.terminator
  }
  return
}

// RUN: not memref run %s --entry ended 2 2>&1 | filecheck %s --check-prefix ENDED
// ENDED: error[undefined-behavior]: 'gpu.barrier' is reached by thread (0, 0, 0), but not by thread (1, 0, 0), which has ended
// ENDED: note: launched here, in block (0, 0, 0)
func.func @ended(%n: index) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {
    %is_first = arith.cmpi ult, %tx, %c1 : index
    scf.if %is_first {
      gpu.barrier
    }
    gpu.terminator
  }
  return
}

// RUN: not memref run %s --entry elsewhere 2 2>&1 | filecheck %s --check-prefix ELSEWHERE
// ELSEWHERE: error[undefined-behavior]: 'gpu.barrier' is reached by thread (0, 0, 0), but not by thread (1, 0, 0), which waits at another op
// ELSEWHERE: note: it waits here
// ELSEWHERE: note: launched here, in block (0, 0, 0)
func.func @elsewhere(%n: index) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {
    %is_first = arith.cmpi ult, %tx, %c1 : index
    scf.if %is_first {
      gpu.barrier
    } else {
      gpu.barrier
    }
    gpu.terminator
  }
  return
}

// RUN: not memref run %s --entry warp 3 2>&1 | filecheck %s --check-prefix WARP
// WARP: error[undefined-behavior]: 'gpu.warp_execute_on_lane_0' is for 4 lanes, but is run by the lanes [0, 1, 2]
// WARP: note: launched here, in block (0, 0, 0)
func.func @warp(%n: index) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {
    gpu.warp_execute_on_lane_0(%tx)[4] {
    }
    gpu.terminator
  }
  return
}

// RUN: not memref run %s --entry matrix 32 2>&1 | filecheck %s --check-prefix MATRIX
// MATRIX: error[uninitialized-read]: 'gpu.subgroup_mma_load_matrix' reads a matrix at [1, 1], some of which has never been written
// MATRIX: note: allocated here
// MATRIX: note: launched here, in block (0, 0, 0)
func.func @matrix(%n: index) {
  %m = memref.alloc() : memref<32x32xf16>
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {
    %a = gpu.subgroup_mma_load_matrix %m[%c1, %c1] {leadDimension = 32 : index}
        : memref<32x32xf16> -> !gpu.mma_matrix<16x8xf16, "AOp">
    gpu.terminator
  }
  return
}

// RUN: not memref run %s --entry race 2 2>&1 | filecheck %s --check-prefix RACE
// RACE: error[data-race]: 'memref.store' writes element [1] in thread (1, 0, 0), which thread (0, 0, 0) writes in parallel
// RACE: note: they run in parallel here
// RACE: note: launched here, in block (0, 0, 0)
func.func @race(%n: index) {
  %m = memref.alloc() : memref<4xindex>
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {
    memref.store %tx, %m[%c1] : memref<4xindex>
    gpu.terminator
  }
  return
}
