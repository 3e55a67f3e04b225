// RUN: memref-opt %s --canonicalize-layouts --mlir-print-local-scope | filecheck %s

#rows = affine_map<(d0, d1) -> (d0 * 4 + d1)>
#tile = affine_map<(d0, d1)[s0] -> (d0 * 16 + s0 + d1)>
#tiled = affine_map<(d0, d1) -> (d0 floordiv 2, d1)>
!rows = memref<4x4xf32, #rows>
!tile = memref<4x4xf32, #tile>

// CHECK: memref.global "private" @state : memref<4x4xf32> = uninitialized
memref.global "private" @state : !rows = uninitialized

// CHECK: func.func private @callee(memref<4x4xf32, strided<[16, 1], offset: ?>>) -> memref<4x4xf32>
func.func private @callee(!tile) -> !rows

// CHECK-LABEL: func.func @through_signatures
// CHECK-NOT:   affine_map
// CHECK:       return %{{.*}} : memref<4x4xf32>
func.func @through_signatures(%t: !tile, %n: index, %c: i1) -> !rows {
  %a = call @callee(%t) : (!tile) -> !rows
  %g = memref.get_global @state : !rows
  %b = scf.for %i = %n to %n step %n iter_args(%x = %a) -> !rows {
    %y = arith.select %c, %x, %g : !rows
    scf.yield %y : !rows
  }
  cf.br ^end(%b : !rows)
^end(%r: !rows):
  return %r : !rows
}

// CHECK-LABEL: func.func @not_strided(%arg0: memref<4x4xf32, affine_map<(d0, d1) -> (d0 floordiv 2, d1)>>)
func.func @not_strided(%m: memref<4x4xf32, #tiled>) {
  return
}

// CHECK-LABEL: func.func @opaque_user
// CHECK-SAME:    (%arg0: memref<4x4xf32, affine_map<(d0, d1) -> (d0 * 4 + d1)>>, %arg1: memref<4x4xf32>)
func.func @opaque_user(%kept: !rows, %free: !rows) {
  "my.use"(%kept) : (!rows) -> ()
  return
}

// CHECK-LABEL: func.func @its_caller
// CHECK-SAME:    (%arg0: memref<4x4xf32, affine_map<(d0, d1) -> (d0 * 4 + d1)>>, %arg1: memref<4x4xf32>)
func.func @its_caller(%kept: !rows, %free: !rows) {
  call @opaque_user(%kept, %free) : (!rows, !rows) -> ()
  return
}

// CHECK: func.func private @launched(memref<4x4xf32, affine_map
// CHECK: func.func private @address_taken(memref<4x4xf32, affine_map
func.func private @launched(!rows)
func.func private @address_taken(!rows)
func.func @launcher() {
  my.launch @launched
  %f = constant @address_taken : (!rows) -> ()
  return
}

// MLIR takes one spelling for a collapse's result.
// CHECK-LABEL: func.func @collapses
// CHECK-SAME:    -> (memref<16xf32>, memref<4xf32>)
// CHECK-NEXT:    memref<4x4xf32> into memref<16xf32>
// CHECK-NEXT:    into memref<4xf32, strided<[1]>>
// CHECK-NEXT:    memref.cast {{.*}} to memref<4xf32>
func.func @collapses(%m: !rows, %row: memref<1x4xf32, strided<[9, 1]>>) -> (memref<16xf32, strided<[1]>>, memref<4xf32, strided<[1]>>) {
  %a = memref.collapse_shape %m [[0, 1]] : !rows into memref<16xf32, strided<[1]>>
  %b = memref.collapse_shape %row [[0, 1]] : memref<1x4xf32, strided<[9, 1]>> into memref<4xf32, strided<[1]>>
  return %a, %b : memref<16xf32, strided<[1]>>, memref<4xf32, strided<[1]>>
}

// In `strided<>` the offset's symbol comes first, so only the first keeps its meaning.
// CHECK-LABEL: func.func @symbols
// CHECK-NEXT:    memref.alloc()[%arg0] : memref<4x4xf32, strided<[16, 1], offset: ?>>
// CHECK-NEXT:    memref.alloc()[%arg0, %arg1] : memref<4xf32, affine_map
func.func @symbols(%a: index, %b: index) {
  %m = memref.alloc()[%a] : !tile
  %n = memref.alloc()[%a, %b] : memref<4xf32, affine_map<(d0)[s0, s1] -> (d0 * s0 + s1)>>
  return
}

// CHECK-LABEL: func.func @as_element
// CHECK-SAME:    %arg1: memref<4x4xf32, affine_map
func.func @as_element(%table: memref<!rows>, %m: !rows) {
  memref.store %m, %table[] : memref<!rows>
  return
}

// CHECK-LABEL: @other_dialects(%arg0: memref<4x8xf32, strided<[16, 1]>>, %arg1: memref<4x8xf32, strided<[16, 1]>>,
!padded = memref<4x8xf32, affine_map<(i, j) -> (i * 16 + j)>>
func.func @other_dialects(%a: !padded, %b: !padded, %i: index) -> vector<4xf32> {
  linalg.map ins(%a : !padded) outs(%b : !padded) (%x: f32, %old: f32) {
    linalg.yield %x : f32
  }
  gpu.memcpy %a, %b : !padded, !padded
  %lanes = vector.load %a[%i, %i] : !padded, vector<4xf32>
  return %lanes : vector<4xf32>
}
