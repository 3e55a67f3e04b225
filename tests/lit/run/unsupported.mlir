// What cannot be run is named before anything is printed. What cannot be reached does not matter.
// RUN: not memref run %s 2>&1 | filecheck %s

func.func private @printNewline()
func.func private @printI64(f32)
func.func private @elsewhere()
memref.global "private" @external : memref<4xf32>
memref.global "private" @blob : memref<4xf32> = dense_resource<weights>
memref.global "private" @spaced : memref<4xf32, strided<[2]>> = uninitialized

func.func @unused() {
  "other.op"() : () -> ()
  return
}

func.func @main() {
  call @printNewline() : () -> ()
  %x = arith.constant 1.0 : f32
  %m = memref.alloc() : memref<4xi32>
  %n = arith.constant 1 : index
  // CHECK-NOT: other.op
  // CHECK: unsupported.mlir:[[# @LINE + 1]]:3: error[unsupported]: cannot run 'other.fill': the interpreter does not know what it does
  other.fill ins(%x : f32) outs(%m : memref<4xi32>)
  // CHECK: note: cannot run 'func.call': @elsewhere has no body, and is none of the runner's functions
  call @elsewhere() : () -> ()
  // CHECK: note: cannot run 'func.call': the runner's @printI64 has the type (i64) -> ()
  call @printI64(%x) : (f32) -> ()
  %lanes = vector.broadcast %x : f32 to vector<4xf32>
  // CHECK: note: cannot run 'vector.multi_reduction': cannot combine elements of type 'f32' by 'maxui'
  %most = vector.multi_reduction <maxui>, %lanes, %x [0] : vector<4xf32> to f32
  // CHECK: note: cannot run 'arith.extf': values of type 'f128' are not supported
  %wide = arith.extf %x : f32 to f128
  // CHECK: note: cannot run 'arith.constant': the number of elements of {{.*}} exceeds the limit of 16777216
  %huge = arith.constant dense<1> : vector<99999999999xi32>
  // CHECK: note: cannot run 'vector.store': the number of elements of
  vector.store %huge, %m[%n] : memref<4xi32>, vector<99999999999xi32>
  // CHECK: note: cannot run 'arith.constant': its value is not in the file as dense elements
  %resource = arith.constant dense_resource<weights> : tensor<4xf32>
  // CHECK: note: cannot run 'arith.index_cast': casts of whole memrefs are not supported
  %indices = arith.index_cast %m : memref<4xi32> to memref<4xindex>
  // CHECK: note: cannot run 'memref.get_global': @external is defined elsewhere
  %external = memref.get_global @external : memref<4xf32>
  // CHECK: note: cannot run 'memref.get_global': the value of @blob is not in the file as dense elements
  %blob = memref.get_global @blob : memref<4xf32>
  // CHECK: note: cannot run 'memref.get_global': @spaced is not laid out row by row
  %spaced = memref.get_global @spaced : memref<4xf32, strided<[2]>>
  // CHECK: note: cannot run 'affine.dma_start': the element types of its source and its target differ
  affine.dma_start %m[0], %blob[0], %m[0], %n : memref<4xi32>, memref<4xf32>, memref<4xi32>
  // CHECK: note: cannot run 'affine.vector_load': the vector has more dims than the memref
  %square = affine.vector_load %m[0] : memref<4xi32>, vector<2x2xi32>
  return
}
