// The second side is this file with the marked lines switched on or changed.
// RUN: sed -e 's|// second: ||' -e 's/constant 4/constant 3/' %s > %t.mlir

// RUN: not memref compare %s %t.mlir --entry frees 2>&1 | filecheck %s --check-prefix FREES
// FREES: error[changed-result]: argument 1 of @frees is now freed
func.func @frees(%m: memref<4xf32>) {
  // second: memref.dealloc %m : memref<4xf32>
  return
}

// RUN: not memref compare %s %t.mlir --entry shrinks 2>&1 | filecheck %s --check-prefix SHRINKS
// SHRINKS: error[changed-result]: the result of @shrinks has the sizes [3], but had [4]
func.func @shrinks(%x: f32) -> tensor<?xf32> {
  %n = arith.constant 4 : index
  %t = tensor.splat %x[%n] : tensor<?xf32>
  return %t : tensor<?xf32>
}

// RUN: not memref compare %s %t.mlir --entry lanes 2>&1 | filecheck %s --check-prefix LANES
// LANES: error[changed-result]: the result of @lanes is 5, but was 6
// LANES: = with vscale = 2; they agree with vscale = 1
func.func @lanes() -> index {
  %scale = vector.vscale
  %one = arith.constant 1 : index
  %more = arith.subi %scale, %one : index
  %factor = arith.constant 4 : index
  %extra = arith.muli %more, %factor : index
  %r = arith.addi %extra, %scale : index
  return %r : index
}
