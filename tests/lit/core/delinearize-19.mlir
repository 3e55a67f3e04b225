// Release 19 has no `static_basis`.
// RUN: memref-opt %s | filecheck %s

// CHECK: affine.delinearize_index %arg0 into (%arg1, %arg1) : index, index
func.func @f(%i: index, %n: index) {
  %r:2 = "affine.delinearize_index"(%i, %n, %n) : (index, index, index) -> (index, index)
  return
}
