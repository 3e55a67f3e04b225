// RUN: memref-opt %s --load %S/promote_tiles.py --promote-tiles --compare-each | filecheck %s
// RUN: memref-opt %s --load %S/promote_tiles.py --promote-tiles=max-bytes=8 | filecheck %s --check-prefix=SMALL

!tile = memref<?xf32, strided<[1], offset: ?>>
!pair = memref<2xf32, strided<[1], offset: ?>>

// SMALL-NOT: memref.copy

// The last tile has 2 elements, and the local buffers have room for the largest.
// CHECK-LABEL: func.func @accumulate
// CHECK:      %[[FROM:.*]] = memref.subview %arg0
// CHECK-NEXT: %[[TO:.*]] = memref.subview %alloc
// CHECK-NEXT: %[[ROOM:.*]] = memref.alloc() : memref<4xf32>
// CHECK:      %[[IN:.*]] = memref.subview %[[ROOM]][0]
// CHECK-NEXT: memref.copy %[[FROM]], %[[IN]]
// CHECK:      memref.copy %[[TO]], %[[OUT:[a-z_0-9]+]]
// CHECK-NEXT: linalg.generic {{.*}} ins(%[[IN]] : {{.*}}) outs(%[[OUT]] :
// CHECK:      memref.copy %[[OUT]], %[[TO]]
// CHECK:      memref.dealloc %[[ROOM]]
#same = affine_map<(i) -> (i)>
func.func @accumulate(%row: memref<10xf32>, %start: f32) -> memref<10xf32> {
  %sums = memref.alloc() : memref<10xf32>
  linalg.fill ins(%start : f32) outs(%sums : memref<10xf32>)
  affine.for %i = 0 to 10 step 4 {
    %n = affine.min affine_map<(i) -> (4, 10 - i)>(%i)
    %from = memref.subview %row[%i] [%n] [1] : memref<10xf32> to !tile
    %to = memref.subview %sums[%i] [%n] [1] : memref<10xf32> to !tile
    linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
        ins(%from : !tile) outs(%to : !tile) {
    ^bb0(%x: f32, %sum: f32):
      %next = arith.addf %sum, %x : f32
      linalg.yield %next : f32
    }
  }
  return %sums : memref<10xf32>
}

// The op reads an element that it has just written, and a copy would still have the old one.
// CHECK-LABEL: func.func @smear
// CHECK-NOT:  memref.alloc
func.func @smear(%row: memref<10xf32>) {
  affine.for %i = 0 to 8 {
    %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
    %from = memref.subview %row[%i] [2] [1] : memref<10xf32> to !pair
    %to = memref.subview %row[%next] [2] [1] : memref<10xf32> to !pair
    linalg.copy ins(%from : !pair) outs(%to : !pair)
  }
  return
}
