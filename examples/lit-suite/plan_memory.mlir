// RUN: memref-opt %s --load %S/plan_memory.py --plan-memory --compare-each | filecheck %s

!row = memref<16xf32>

// The first buffer is dead when the third is first used, so they share the bytes from 0 on.
// CHECK-LABEL: func.func @stages
// CHECK:      %[[ARENA:.*]] = memref.alloc() {alignment = 64 : i64} : memref<128xi8>
// CHECK-NEXT: memref.view %[[ARENA]][%c0][]
// CHECK-NEXT: memref.view %[[ARENA]][%c64][]
// CHECK-NEXT: memref.view %[[ARENA]][%c0][]
// CHECK-NEXT: %[[RESULT:.*]] = memref.alloc() : memref<16xf32>
// CHECK:      outs(%[[RESULT]] :
// CHECK-NEXT: memref.dealloc %[[ARENA]]
// CHECK-NEXT: return %[[RESULT]]
func.func @stages(%x: !row) -> !row {
  %a = memref.alloc() : !row
  %b = memref.alloc() : !row
  %c = memref.alloc() : !row
  %result = memref.alloc() : !row
  linalg.add ins(%x, %x : !row, !row) outs(%a : !row)
  linalg.mul ins(%a, %x : !row, !row) outs(%b : !row)
  linalg.sub ins(%b, %x : !row, !row) outs(%c : !row)
  linalg.add ins(%c, %b : !row, !row) outs(%result : !row)
  memref.dealloc %a : !row
  memref.dealloc %b : !row
  memref.dealloc %c : !row
  return %result : !row
}

// A buffer in a loop gets room for its largest size. In a parallel loop, each trip needs its own.
// CHECK-LABEL: func.func @loops
// CHECK:      %[[ARENA:.*]] = memref.alloc() {alignment = 64 : i64} : memref<64xi8>
// CHECK:      affine.for %[[N:.*]] = 1 to 17
// CHECK-NEXT:   memref.view %[[ARENA]][%c0][%[[N]]] : memref<64xi8> to memref<?xf32>
// CHECK:      affine.parallel
// CHECK-NEXT:   memref.alloc() : memref<f32>
func.func @loops(%x: !row, %fill: f32) {
  affine.for %n = 1 to 17 {
    %some = memref.alloc(%n) : memref<?xf32>
    linalg.fill ins(%fill : f32) outs(%some : memref<?xf32>)
    %last = affine.load %some[%n - 1] : memref<?xf32>
    affine.store %last, %x[%n - 1] : !row
    memref.dealloc %some : memref<?xf32>
  }
  affine.parallel (%i) = (0) to (16) {
    %cell = memref.alloc() : memref<f32>
    %old = affine.load %x[%i] : !row
    affine.store %old, %cell[] : memref<f32>
    memref.dealloc %cell : memref<f32>
  }
  return
}
