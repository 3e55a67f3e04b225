// A file gets one warning for each op, so these cannot stand in old-spelling.mlir.
// RUN: memref check %s --select old-spelling 2>&1 | filecheck %s

func.func @iterators(%m: memref<4xf32>) {
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'linalg.generic' has `#linalg.iterator_type<...>` in the place of each string
  // CHECK: help: write "linalg.generic"(%m) <{indexing_maps = [affine_map<(i) -> (i)>], iterator_types = [#linalg.iterator_type<parallel>], operandSegmentSizes = array<i32: 0, 1>}> (
  "linalg.generic"(%m) ({
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }) {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"], operandSegmentSizes = array<i32: 0, 1>} : (memref<4xf32>) -> ()
  return
}

func.func @fill(%m: memref<4xf32>, %x: f32) {
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'linalg.fill' needs `operandSegmentSizes`
  // CHECK: help: write "linalg.fill"(%x, %m) <{operandSegmentSizes = array<i32: 1, 1>}> (
  "linalg.fill"(%x, %m) ({
  ^bb0(%new: f32, %old: f32):
    linalg.yield %new : f32
  }) : (f32, memref<4xf32>) -> ()
  return
}

// CHECK: , 2 warnings
