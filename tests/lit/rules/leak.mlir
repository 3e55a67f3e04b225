// RUN: memref check %s --select leak --format concise | filecheck %s
// RUN: memref check %s --format concise --error-on-warning

func.func private @keep(memref<8xf32>)
func.func private @abort()

func.func @early_return(%is_done: i1) {
  // CHECK: leak.mlir:9:{{.*}} warning[leak]: when %is_done = true, %m is not freed, returned or handed on before the function returns
  %m = memref.alloc() : memref<8xf32>
  cf.cond_br %is_done, ^early, ^late
^early:
  return
^late:
  memref.dealloc %m : memref<8xf32>
  return
}

func.func private @make() -> memref<8xf32> {
  %new = memref.alloc() : memref<8xf32>
  return %new : memref<8xf32>
}

func.func @result_dropped() -> memref<8xf32> {
  // CHECK-NEXT: leak.mlir:25:{{.*}} in this call of @make, %new is not freed
  %lost = call @make() : () -> memref<8xf32>
  %kept = call @make() : () -> memref<8xf32>
  return %kept : memref<8xf32>
}

func.func @replaced_in_each_trip(%n: index, %first: memref<8xf32>) -> memref<8xf32> {
  %last = affine.for %i = 0 to %n iter_args(%old = %first) -> memref<8xf32> {
    // CHECK-NEXT: leak.mlir:33:{{.*}} before a trip of the loop ends
    %new = memref.alloc() : memref<8xf32>
    affine.yield %new : memref<8xf32>
  }
  return %last : memref<8xf32>
}

func.func private @try() -> i1

func.func @status_of_a_library() {
  // CHECK-NEXT: leak.mlir:43:{{.*}} when %is_ok = false, %m is not freed
  %m = memref.alloc() : memref<8xf32>
  %is_ok = call @try() : () -> i1
  scf.if %is_ok {
    memref.dealloc %m : memref<8xf32>
  }
  return
}

// CHECK-NOT: leak

func.func @freed_in_the_next_trip(%n: index) {
  %first = memref.alloc() : memref<8xf32>
  %last = affine.for %i = 0 to %n iter_args(%old = %first) -> memref<8xf32> {
    %new = memref.alloc() : memref<8xf32>
    memref.dealloc %old : memref<8xf32>
    affine.yield %new : memref<8xf32>
  }
  memref.dealloc %last : memref<8xf32>
  return
}

func.func @handed_on(%list: memref<memref<8xf32>>) {
  %passed = memref.alloc() : memref<8xf32>
  %stored = memref.alloc() : memref<8xf32>
  %unknown = memref.alloc() : memref<8xf32>
  call @keep(%passed) : (memref<8xf32>) -> ()
  memref.store %stored, %list[] : memref<memref<8xf32>>
  "other.use"(%unknown) : (memref<8xf32>) -> ()
  return
}

func.func @program_ends(%has_failed: i1) {
  affine.for %i = 0 to 4 {
    %m = memref.alloc() : memref<8xf32>
    scf.if %has_failed {
      func.call @abort() : () -> ()
    } else {
      memref.dealloc %m : memref<8xf32>
    }
  }
  return
}

func.func private @scratch(%is_freed: i1) {
  %m = memref.alloc() : memref<8xf32>
  bufferization.dealloc (%m : memref<8xf32>) if (%is_freed)
  return
}

func.func @every_caller_asks_for_the_free() {
  %true = arith.constant true
  call @scratch(%true) : (i1) -> ()
  return
}

func.func @flag_in_memory(%flag: memref<i1>) {
  %m = memref.alloc() : memref<8xf32>
  %first = memref.load %flag[] : memref<i1>
  scf.if %first {
    memref.dealloc %m : memref<8xf32>
  }
  %second = memref.load %flag[] : memref<i1>
  scf.if %second {
  } else {
    memref.dealloc %m : memref<8xf32>
  }
  return
}
