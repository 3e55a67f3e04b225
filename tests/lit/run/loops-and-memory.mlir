// Faults of a run as a whole: of its loops, of its limits, and of what it does with memory.

!deep = memref<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32>

// RUN: not memref run %s --entry spin true 2>&1 | filecheck %s --check-prefix SPIN
// SPIN: error[endless-loop]: 'scf.while' never leaves its loop: nothing that it tests changes
func.func @spin(%go: i1) {
  scf.while : () -> () {
    scf.condition(%go)
  } do {
    scf.yield
  }
  return
}

// RUN: not memref run %s --entry cycle 0 2 7 2>&1 | filecheck %s --check-prefix CYCLE
// CYCLE: error[endless-loop]: 'cf.cond_br' never leaves its loop: it comes back to %i = 0
func.func @cycle(%start: i8, %step: i8, %end: i8) {
  cf.br ^loop(%start : i8)
^loop(%i: i8):
  %next = arith.addi %i, %step : i8
  %is_done = arith.cmpi eq, %next, %end : i8
  cf.cond_br %is_done, ^done, ^loop(%next : i8)
^done:
  return
}

// RUN: not memref run %s --entry slow 3 --timeout 0.1 2>&1 | filecheck %s --check-prefix SLOW
// SLOW: error[limit]: 'affine.for' is still running after 0.1 s
func.func @slow(%start: index) -> index {
  %r = affine.for %i = 0 to 1000000000000 iter_args(%x = %start) -> index {
    %y = arith.muli %x, %i : index
    %z = arith.xori %y, %start : index
    affine.yield %z : index
  }
  return %r : index
}

// RUN: not memref run %s --entry together --max-memory 1 2>&1 | filecheck %s --check-prefix TOGETHER
// TOGETHER: error[limit]: 'memref.alloc' needs 1200{{...}} bytes in all, but a run may hold 1048576
func.func @together() {
  %a = memref.alloc() : memref<600000xi8>
  %b = memref.alloc() : memref<600000xi8>
  memref.dealloc %a : memref<600000xi8>
  return
}

// RUN: not memref run %s --entry no_machine --max-memory 8000000000000 2>&1 | filecheck %s --check-prefix NO-MACHINE
// NO-MACHINE: error[limit]: 'memref.alloc' cannot be run: cannot allocate 4000000000000000000 bytes on this machine
func.func @no_machine() {
  %m = memref.alloc() : memref<4000000000000000000xi8>
  return
}

// RUN: not memref run %s --entry dims 1 2>&1 | filecheck %s --check-prefix DIMS
// DIMS: error[limit]: 'tensor.reshape' has 32 dims, and at most 31 can be run
func.func @dims(%one: index) {
  %t = tensor.empty() : tensor<1xf32>
  %shape = tensor.splat %one : tensor<32xindex>
  %r = tensor.reshape %t(%shape) : (tensor<1xf32>, tensor<32xindex>) -> tensor<*xf32>
  return
}

// RUN: not memref run %s --entry rank 2>&1 | filecheck %s --check-prefix RANK
// RANK: error[limit]: 'memref.copy' cannot be run: NumPy cannot hold this buffer
func.func @rank() {
  %m = memref.alloc() : !deep
  memref.copy %m, %m : !deep to !deep
  return
}

// RUN: not memref run %s --entry leaks --leaks 2>&1 | filecheck %s --check-prefix LEAKS
// LEAKS: error[leak]: 'memref.alloc' makes 3 buffers that are neither freed nor returned
// LEAKS: note: this makes a buffer that is neither freed nor returned
func.func @leaks() {
  affine.for %i = 0 to 3 {
    %a = memref.alloc() : memref<4xf32>
  }
  %b = memref.alloc() : memref<4xf32>
  return
}

// RUN: not memref run %s --entry unreachable 2>&1 | filecheck %s --check-prefix UNREACHABLE
// UNREACHABLE: error[undefined-behavior]: 'ub.unreachable' is reached
func.func @unreachable() {
  ub.unreachable
}

// RUN: not memref run %s --entry distinct 2>&1 | filecheck %s --check-prefix DISTINCT
// DISTINCT: error[bad-cast]: 'memref.distinct_objects' has the operands #0 and #1, which share an element
// DISTINCT: note: allocated here
func.func @distinct() {
  %m = memref.alloc() : memref<4xf32>
  %a, %b = memref.distinct_objects %m, %m : memref<4xf32>, memref<4xf32>
  return
}

// RUN: not memref run %s --entry dma 5 2>&1 | filecheck %s --check-prefix DMA
// DMA: error[out-of-bounds]: 'affine.dma_start' moves 5 elements from element [4] on, which is out of bounds for a memref of sizes [8], strides [1] and offset 0
func.func @dma(%count: index) {
  %a = memref.alloc() : memref<8xf32>
  %b = memref.alloc() : memref<8xf32, 1>
  %tag = memref.alloc() : memref<1xi32>
  affine.dma_start %a[4], %b[0], %tag[0], %count : memref<8xf32>, memref<8xf32, 1>, memref<1xi32>
  return
}

// RUN: not memref run %s --entry strides 2 4 2>&1 | filecheck %s --check-prefix STRIDES
// STRIDES: error[bad-cast]: 'memref.reinterpret_cast' makes a 'memref<2x?xf32>' of sizes [2, 2], strides [4, 1] and offset 0, but the stride of dim 0 is 4, not 2
func.func @strides(%n: index, %row: index) {
  %m = memref.alloc() : memref<8xf32>
  %v = memref.reinterpret_cast %m to offset: [0], sizes: [2, %n], strides: [%row, 1]
      : memref<8xf32> to memref<2x?xf32>
  return
}

// RUN: not memref run %s --entry one_address 2>&1 | filecheck %s --check-prefix ONE-ADDRESS
// ONE-ADDRESS: error[limit]: 'memref.alloc' cannot be run: the layout (d0) -> (d0 floordiv 2) gives two elements one address
func.func @one_address() {
  %m = memref.alloc() : memref<4xf32, affine_map<(i) -> (i floordiv 2)>>
  return
}

// RUN: not memref run %s --entry no_memref 0 7 2>&1 | filecheck %s --check-prefix NO-MEMREF
// NO-MEMREF: error[undefined-behavior]: 'memref.load' reads a memref from bytes that are not one
func.func @no_memref(%zero: index, %x: i8) {
  %bytes = memref.alloc() : memref<256xi8>
  linalg.fill ins(%x : i8) outs(%bytes : memref<256xi8>)
  %table = memref.view %bytes[%zero][] : memref<256xi8> to memref<1xmemref<4xf32>>
  %m = memref.load %table[%zero] : memref<1xmemref<4xf32>>
  return
}

// RUN: not memref run %s --entry in_python --load %S/Inputs/vague.py 2>&1 | filecheck %s --check-prefix IN-PYTHON
// IN-PYTHON: error[uninitialized-read]: 'vague.show' reads element [0] of operand #0, which has never been written
func.func @in_python() {
  %m = memref.alloc() : memref<4xf32>
  "vague.show"(%m) : (memref<4xf32>) -> ()
  return
}
