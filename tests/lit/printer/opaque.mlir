// RUN: memref-opt %s | filecheck %s
// RUN: memref-opt %s | memref-opt | filecheck %s

// An unknown op keeps its text. Its values and maps are renamed, and its other aliases are kept.
// CHECK:      #blocked = #t.blocked<{warps = [4]}>
// CHECK-NEXT: #map = affine_map<(d0) -> (d0)>
// CHECK:      %0 = t.tile %arg0 by #map, #blocked : memref<4xf32>
// CHECK-NEXT: t.each %arg1 = %0 {
// CHECK-NEXT:   %1 = arith.addi %arg1, %arg1 : index
// CHECK-NEXT: }
#identity = affine_map<(i) -> (i)>
#blocked = #t.blocked<{warps = [4]}>
func.func @f(%buffer: memref<4xf32>) {
  %tile = t.tile %buffer by #identity, #blocked : memref<4xf32>
  t.each %i = %tile {
    %twice = arith.addi %i, %i : index
  }
  return
}
