// Each function goes wrong in one way. It is stopped at the op, with the values.

// RUN: not memref run %s --entry past_the_end 4 2>&1 | filecheck %s --check-prefix END
// RUN: not memref run %s --entry past_the_end -1 2>&1 | filecheck %s --check-prefix START
func.func @past_the_end(%i: index) {
  %m = memref.alloc() : memref<4x4xindex>
  // END: faults.mlir:[[# @LINE + 2]]:3: error[out-of-bounds]: 'memref.store' writes element [4, 4] of a memref of sizes [4, 4]: index 4 is out of bounds for dim 0
  // START: index -1 is out of bounds for dim 0
  memref.store %i, %m[%i, %i] : memref<4x4xindex>
  return
}

// RUN: not memref run %s --entry past_the_allocation 2>&1 | filecheck %s --check-prefix MEMORY
func.func @past_the_allocation() {
  // MEMORY: error[out-of-bounds]: 'affine.load' reads element [3] of a memref of sizes [4], strides [2] and offset 0: position 6 is out of bounds for the 4 elements of its memory
  // MEMORY: faults.mlir:[[# @LINE + 1]]:8: note: allocated here
  %m = memref.alloc() : memref<4xf32>
  %v = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [2] : memref<4xf32> to memref<4xf32, strided<[2]>>
  %x = affine.load %v[3] : memref<4xf32, strided<[2]>>
  return
}

// RUN: not memref run %s --entry tile 6 2>&1 | filecheck %s --check-prefix TILE
// TILE: error[out-of-bounds]: 'memref.subview' takes the indices 6 to 9 of dim 0, which is out of bounds for a memref of sizes [8]
func.func @tile(%i: index) {
  %m = memref.alloc() : memref<8xf32>
  %v = memref.subview %m[%i] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  return
}

// RUN: not memref run %s --entry arena 12 2>&1 | filecheck %s --check-prefix ARENA
// RUN: not memref run %s --entry arena -4 2>&1 | filecheck %s --check-prefix SHIFT
// ARENA: position 1 is out of bounds for the 1 elements of its memory
// SHIFT: error[out-of-bounds]: 'memref.view' has the byte shift -4, which is out of bounds
func.func @arena(%shift: index) {
  %m = memref.alloc() : memref<16xi8>
  %v = memref.view %m[%shift][] : memref<16xi8> to memref<2xf32>
  %x = affine.load %v[1] : memref<2xf32>
  return
}

// RUN: not memref run %s --entry dim 1 2>&1 | filecheck %s --check-prefix DIM
// RUN: not memref run %s --entry dim -3 2>&1 | filecheck %s --check-prefix NEGATIVE
// RUN: not memref run %s --entry dim 100000000000000000 2>&1 | filecheck %s --check-prefix HUGE
// RUN: not memref run %s --entry dim 4000000000000000000 2>&1 | filecheck %s --check-prefix OVERFLOW
// DIM: error[out-of-bounds]: 'memref.dim' asks for dim 1, which is out of bounds for rank 1
// NEGATIVE: error[shape-mismatch]: 'memref.alloc' has a negative size in [-3]
// HUGE: error[limit]: 'memref.alloc' needs 400000000000000000 bytes, but a run may hold 4294967296
// OVERFLOW: error[size-overflow]: 'memref.alloc' needs 16000000000000000000 bytes for the sizes [4000000000000000000], which overflows 64 bits
func.func @dim(%n: index) {
  %m = memref.alloc(%n) : memref<?xf32>
  %d = memref.dim %m, %n : memref<?xf32>
  return
}

func.func @first(%m: memref<4xf32>) {
  %x = affine.load %m[0] : memref<4xf32>
  return
}

// RUN: not memref run %s --entry use_after_free 2>&1 | filecheck %s --check-prefix FREED
func.func @use_after_free() {
  // FREED: error[use-after-free]: 'affine.load' reads element [0] of memory that has been freed
  // FREED: faults.mlir:[[# @LINE + 4]]:3: note: freed here
  // FREED: faults.mlir:[[# @LINE + 2]]:8: note: allocated here
  // FREED: faults.mlir:[[# @LINE + 3]]:3: note: called from here
  %m = memref.alloc() : memref<4xf32>
  memref.dealloc %m : memref<4xf32>
  call @first(%m) : (memref<4xf32>) -> ()
  return
}

// RUN: not memref run %s --entry never_written 2>&1 | filecheck %s --check-prefix UNWRITTEN
// UNWRITTEN: error[uninitialized-read]: 'affine.load' reads element [0], which has never been written
func.func @never_written() {
  %m = memref.alloca() : memref<4xf32>
  call @first(%m) : (memref<4xf32>) -> ()
  return
}

// RUN: not memref run %s --entry double_free 2>&1 | filecheck %s --check-prefix TWICE
// TWICE: error[double-free]: 'memref.dealloc' frees memory that has been freed
func.func @double_free() {
  %m = memref.alloc() : memref<4xf32>
  %larger = memref.realloc %m : memref<4xf32> to memref<8xf32>
  memref.dealloc %m : memref<4xf32>
  return
}

// RUN: not memref run %s --entry free_the_stack 2>&1 | filecheck %s --check-prefix STACK
// STACK: error[invalid-free]: 'memref.dealloc' frees stack memory
func.func @free_the_stack() {
  %m = memref.alloca() : memref<4xf32>
  memref.dealloc %m : memref<4xf32>
  return
}

memref.global "private" constant @table : memref<4xf32> = dense<1.0>

// RUN: not memref run %s --entry free_a_global 2>&1 | filecheck %s --check-prefix GLOBAL
// GLOBAL: error[invalid-free]: 'memref.dealloc' frees a global
func.func @free_a_global() {
  %m = memref.get_global @table : memref<4xf32>
  memref.dealloc %m : memref<4xf32>
  return
}

// RUN: not memref run %s --entry write_a_constant 2.5 2>&1 | filecheck %s --check-prefix CONSTANT
// CONSTANT: error[write-to-constant]: 'affine.store' writes element [2] of a read-only memref
// CONSTANT: note: the global is defined here
func.func @write_a_constant(%x: f32) {
  %m = memref.get_global @table : memref<4xf32>
  affine.store %x, %m[2] : memref<4xf32>
  return
}

// RUN: not memref run %s --entry return_the_stack 2>&1 | filecheck %s --check-prefix RETURN
// RETURN: error[escaping-alloca]: 'func.return' returns the function's own stack memory
func.func @return_the_stack() -> memref<4xf32> {
  %m = memref.alloca() : memref<4xf32>
  return %m : memref<4xf32>
}

// RUN: not memref run %s --entry leave_a_scope 2>&1 | filecheck %s --check-prefix SCOPE
// SCOPE: error[escaping-alloca]: 'affine.load' reads element [0] of stack memory whose scope has ended
// SCOPE: note: its scope ended here
func.func @leave_a_scope() {
  %gone = memref.alloca_scope -> memref<4xf32> {
    %m = memref.alloca() : memref<4xf32>
    memref.alloca_scope.return %m : memref<4xf32>
  }
  call @first(%gone) : (memref<4xf32>) -> ()
  return
}

// RUN: not memref run %s --entry cast 0 3 1 2>&1 | filecheck %s --check-prefix SIZE
// RUN: not memref run %s --entry cast 0 4 2 2>&1 | filecheck %s --check-prefix STRIDE
// RUN: not memref run %s --entry cast 1 4 1 2>&1 | filecheck %s --check-prefix OFFSET
// RUN: not memref run %s --entry cast 0 4 1 2>&1 | filecheck %s --check-prefix RANK
// SIZE: error[bad-cast]: 'memref.cast' casts a memref of sizes [3], strides [1] and offset 0 to 'memref<4xf32>', but the size of dim 0 is 3, not 4
// STRIDE: but the stride of dim 0 is 2, not 1
// OFFSET: but the offset is 1, not 0
// RANK: but the rank is 1, not 2
func.func @cast(%offset: index, %size: index, %step: index) {
  %m = memref.alloc() : memref<8xf32>
  %v = memref.subview %m[%offset] [%size] [%step] : memref<8xf32> to memref<?xf32, strided<[?], offset: ?>>
  %plain = memref.cast %v : memref<?xf32, strided<[?], offset: ?>> to memref<4xf32>
  %unranked = memref.cast %plain : memref<4xf32> to memref<*xf32>
  %square = memref.cast %unranked : memref<*xf32> to memref<?x?xf32>
  return
}

// RUN: not memref run %s --entry sizes 5 2>&1 | filecheck %s --check-prefix EXPAND
// RUN: not memref run %s --entry sizes 4 2>&1 | filecheck %s --check-prefix COPY
// EXPAND: error[shape-mismatch]: 'memref.expand_shape' splits dim 0 of size 5 into the sizes [2, 2]
// COPY: error[shape-mismatch]: 'memref.copy' copies a memref of sizes [4] to one of sizes [8]
func.func @sizes(%n: index) {
  %two = arith.constant 2 : index
  %m = memref.alloc(%n) : memref<?xf32>
  %e = memref.expand_shape %m [[0, 1]] output_shape [%two, 2] : memref<?xf32> into memref<?x2xf32>
  %target = memref.alloc() : memref<8xf32>
  memref.copy %m, %target : memref<?xf32> to memref<8xf32>
  return
}

// RUN: not memref run %s --entry reshape 5 1 2>&1 | filecheck %s --check-prefix COUNT
// RUN: not memref run %s --entry reshape 4 2 2>&1 | filecheck %s --check-prefix GAPS
// RUN: not memref run %s --entry reshape 4 1 2>&1 | filecheck %s --check-prefix STATED
// COUNT: error[shape-mismatch]: 'memref.reshape' reshapes a memref of sizes [2, 2], strides [2, 1] and offset 0 to the sizes [5]
// GAPS: error[non-contiguous]: 'memref.reshape' {{.*}}, but it is not contiguous
// STATED: to the sizes [4], which are not those of 'memref<3xf32>'
func.func @reshape(%n: index, %gap: index) {
  %two = arith.constant 2 : index
  %pitch = arith.muli %gap, %two : index
  %m = memref.alloc() : memref<8xf32>
  %v = memref.reinterpret_cast %m to offset: [0], sizes: [2, %two], strides: [%pitch, 1] : memref<8xf32> to memref<2x?xf32, strided<[?, 1]>>
  %u = memref.cast %v : memref<2x?xf32, strided<[?, 1]>> to memref<*xf32>
  %shape = memref.alloca() : memref<1xindex>
  affine.store %n, %shape[0] : memref<1xindex>
  %r = memref.reshape %u(%shape) : (memref<*xf32>, memref<1xindex>) -> memref<3xf32>
  return
}

// RUN: not memref run %s --entry collapse 3 2>&1 | filecheck %s --check-prefix COLLAPSE
// COLLAPSE: error[non-contiguous]: 'memref.collapse_shape' merges dims of a memref of sizes [2, 3], strides [4, 1] and offset 0, but the stride of dim 0 would have to be 3
func.func @collapse(%n: index) {
  %m = memref.alloc() : memref<2x4xf32>
  %v = memref.subview %m[0, 0] [2, %n] [1, 1] : memref<2x4xf32> to memref<2x?xf32, strided<[4, 1]>>
  %c = memref.collapse_shape %v [[0, 1]] : memref<2x?xf32, strided<[4, 1]>> into memref<?xf32, strided<[?]>>
  return
}

// RUN: not memref run %s --entry dma 3 2>&1 | filecheck %s --check-prefix DMA
// DMA: error[shape-mismatch]: 'affine.dma_start' cannot move 4 elements in runs of 3
func.func @dma(%run: index) {
  %four = arith.constant 4 : index
  %m = memref.alloc() : memref<8xf32>
  affine.dma_start %m[0], %m[4], %m[0], %four, %four, %run : memref<8xf32>, memref<8xf32>, memref<8xf32>
  return
}

// RUN: not memref run %s --entry divide 1 0 2>&1 | filecheck %s --check-prefix ZERO
// RUN: not memref run %s --entry divide -128 -1 2>&1 | filecheck %s --check-prefix WIDE
// RUN: not memref run %s --entry divide -6 -2 2>&1 | filecheck %s --check-prefix STEP
// ZERO: error[undefined-behavior]: 'arith.divsi' divides by zero
// WIDE: error[undefined-behavior]: 'arith.divsi' divides -128 by -1, which overflows 8 bits
// STEP: error[undefined-behavior]: 'scf.for' counts from -6 to 3 by the step -2, which is not positive
func.func @divide(%a: i8, %b: i8) {
  %q = arith.divsi %a, %b : i8
  scf.for %i = %a to %q step %b : i8 {}
  return
}

// RUN: not memref run %s --entry delinearize 0 2>&1 | filecheck %s --check-prefix BASIS
// BASIS: error[undefined-behavior]: 'affine.delinearize_index' computes 0 floordiv 0, but a divisor must be positive
func.func @delinearize(%n: index) {
  %r:2 = affine.delinearize_index %n into (4, %n) : index, index
  return
}

// RUN: memref run %s --entry assertion true
// RUN: not memref run %s --entry assertion false 2>&1 | filecheck %s --check-prefix ASSERT
// ASSERT: error[assertion]: 'cf.assert' fails: "too small"
func.func @assertion(%holds: i1) {
  cf.assert %holds, "too small"
  return
}

// RUN: not memref run %s --entry forever 2>&1 | filecheck %s --check-prefix DEEP
// DEEP: error[limit]: 'func.call' is nested in too many calls
func.func @forever() {
  call @forever() : () -> ()
  return
}

// RUN: not memref run %s --entry aligned 1 2>&1 | filecheck %s --check-prefix ALIGNED
// RUN: memref run %s --entry aligned 4
// ALIGNED: error[misaligned]: 'memref.assume_alignment' states the alignment 16, but the first element is 4 bytes into its memory
func.func @aligned(%i: index) {
  %m = memref.alloc() : memref<8xf32>
  %v = memref.subview %m[%i] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  %a = memref.assume_alignment %v, 16 : memref<4xf32, strided<[1], offset: ?>>
  return
}
