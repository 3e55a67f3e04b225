// What is said of the spellings of other releases.
// RUN: memref check %s --select old-spelling 2>&1 | filecheck %s

func.func @bodies(%m: memref<4xf32>) {
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'linalg.map' has an argument for the element of its output too
  // CHECK: help: write linalg.map ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) (%x: f32, %unused_init: f32)
  linalg.map ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) (%x: f32) {
    linalg.yield %x : f32
  }
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'linalg.generic' calls a "window" loop a "reduction"
  // CHECK: help: write linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["reduction"]} outs(%m : memref<4xf32>)
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["window"]} outs(%m : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// CHECK: , 2 warnings
