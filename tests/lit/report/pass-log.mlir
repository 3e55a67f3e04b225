// A bug that a pass brought is reported at its dump.
// RUN: not memref check %s 2>&1 | filecheck %s
// CHECK: error[out-of-bounds]: {{.*}} [IR dump After Shift (shift)]
// CHECK: it is not found in the dump before: After CSE (cse)

// -----// IR Dump After CSE (cse) //----- //
func.func @f(%m: memref<4xf32>) -> f32 {
  %x = affine.load %m[3] : memref<4xf32>
  return %x : f32
}

// -----// IR Dump After Shift (shift) //----- //
func.func @f(%m: memref<4xf32>) -> f32 {
  %x = affine.load %m[4] : memref<4xf32>
  return %x : f32
}
