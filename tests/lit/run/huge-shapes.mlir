// Shapes that take no memory, but that no array and no text can have.
// RUN: not memref run %s --entry empty 2>&1 | filecheck %s --check-prefix EMPTY
// RUN: not memref run %s --entry printed 2>&1 | filecheck %s --check-prefix PRINTED
// RUN: not memref compare %s %s --entry takes_empty 2>&1 | filecheck %s --check-prefix INPUT
// RUN: not memref compare %s %s --entry takes_deep 2>&1 | filecheck %s --check-prefix RANK

// EMPTY: error[limit]: 'tensor.empty' has the sizes [0, 4611686018427387904], which are too large even for an empty array
func.func @empty() {
  %t = tensor.empty() : tensor<0x4611686018427387904xf32>
  return
}

// PRINTED: error[limit]: 'func.func' needs 3298534883328 bytes, but a run may hold 4294967296
func.func @printed() -> memref<0x1099511627776xf32> {
  %m = memref.alloc() : memref<0x1099511627776xf32>
  return %m : memref<0x1099511627776xf32>
}

// INPUT: the number of elements in its inputs, 4611686018427387904 with each size of 0 taken for 1, exceeds the limit of 67108864
func.func @takes_empty(%t: tensor<0x4611686018427387904xf32>) {
  return
}

// RANK: the rank of an input, 32, exceeds the limit of 31
func.func @takes_deep(%m: memref<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32>) {
  return
}
