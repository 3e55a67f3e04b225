// Values that loops carry without a formula.

memref.global "private" constant @K : memref<8xf32> = dense<1.0>

memref.global "private" @G : memref<8xf32> = dense<1.0>

func.func private @use(memref<8xf32>)

func.func @doubling(%a: memref<16xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %f = arith.constant 0.0 : f32
  %r = scf.for %i = %c0 to %c6 step %c1 iter_args(%p = %c1) -> (index) {
    memref.store %f, %a[%p] : memref<16xf32> // <- out-of-bounds
    %q = arith.muli %p, %c2 : index
    scf.yield %q : index
  }
  return
}

func.func @doubling_mended(%a: memref<16xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %f = arith.constant 0.0 : f32
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%p = %c1) -> (index) {
    memref.store %f, %a[%p] : memref<16xf32>
    %q = arith.muli %p, %c2 : index
    scf.yield %q : index
  }
  return
}

func.func @ring(%a: memref<2xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %f = arith.constant 0.0 : f32
  %r = scf.for %i = %c0 to %c8 step %c1 iter_args(%p = %c0) -> (index) {
    memref.store %f, %a[%p] : memref<2xf32> // <- out-of-bounds
    %q = arith.addi %p, %c1 : index
    %u = arith.remui %q, %c3 : index
    scf.yield %u : index
  }
  return
}

func.func @ring_mended(%a: memref<2xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %f = arith.constant 0.0 : f32
  %r = scf.for %i = %c0 to %c8 step %c1 iter_args(%p = %c0) -> (index) {
    memref.store %f, %a[%p] : memref<2xf32>
    %q = arith.addi %p, %c1 : index
    %u = arith.remui %q, %c2 : index
    scf.yield %u : index
  }
  return
}

func.func @free_old() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %a = memref.alloc() : memref<8xf32>
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%p = %a) -> (memref<8xf32>) {
    %n = memref.alloc() : memref<8xf32>
    memref.copy %p, %n : memref<8xf32> to memref<8xf32>
    memref.dealloc %p : memref<8xf32>
    scf.yield %n : memref<8xf32>
  }
  %l7 = memref.load %a[%c0] : memref<8xf32> // <- use-after-free
  return
}

func.func @free_old_mended() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %a = memref.alloc() : memref<8xf32>
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%p = %a) -> (memref<8xf32>) {
    %n = memref.alloc() : memref<8xf32>
    memref.copy %p, %n : memref<8xf32> to memref<8xf32>
    memref.dealloc %p : memref<8xf32>
    scf.yield %n : memref<8xf32>
  }
  %l7 = memref.load %r[%c0] : memref<8xf32>
  return
}

func.func @first_trip(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<8xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%p = %a) -> (memref<8xf32>) {
    %x = memref.alloc() : memref<8xf32>
    memref.dealloc %p : memref<8xf32>
    memref.copy %p, %x : memref<8xf32> to memref<8xf32> // <- use-after-free
    scf.yield %x : memref<8xf32>
  }
  return
}

func.func @first_trip_mended(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<8xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%p = %a) -> (memref<8xf32>) {
    %x = memref.alloc() : memref<8xf32>
    memref.copy %p, %x : memref<8xf32> to memref<8xf32>
    scf.yield %x : memref<8xf32>
  }
  return
}

func.func @nested_through(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<8xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%p = %a) -> (memref<8xf32>) {
    %s = scf.for %j = %c0 to %n step %c1 iter_args(%q = %p) -> (memref<8xf32>) {
      scf.yield %q : memref<8xf32>
    }
    scf.yield %s : memref<8xf32>
  }
  memref.dealloc %a : memref<8xf32>
  %l8 = memref.load %r[%c0] : memref<8xf32> // <- use-after-free
  return
}

func.func @nested_through_mended(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<8xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%p = %a) -> (memref<8xf32>) {
    %s = scf.for %j = %c0 to %n step %c1 iter_args(%q = %p) -> (memref<8xf32>) {
      scf.yield %q : memref<8xf32>
    }
    scf.yield %s : memref<8xf32>
  }
  %l8 = memref.load %r[%c0] : memref<8xf32> // <- uninitialized-read
  return
}

func.func @swap(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<8xf32>
  %b = memref.alloc() : memref<8xf32>
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %y = %b) -> (memref<8xf32>, memref<8xf32>) {
    scf.yield %y, %x : memref<8xf32>, memref<8xf32>
  }
  memref.dealloc %a : memref<8xf32>
  memref.dealloc %b : memref<8xf32>
  %l8 = memref.load %r#0[%c0] : memref<8xf32> // <- use-after-free
  return
}

func.func @swap_mended(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<8xf32>
  %b = memref.alloc() : memref<8xf32>
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %y = %b) -> (memref<8xf32>, memref<8xf32>) {
    scf.yield %y, %x : memref<8xf32>, memref<8xf32>
  }
  memref.dealloc %a : memref<8xf32>
  %l8 = memref.load %r#0[%c0] : memref<8xf32>
  return
}

func.func @through_branch(%n: index, %p: i1) -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloca() : memref<8xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a) -> (memref<8xf32>) {
    %s = scf.if %p -> (memref<8xf32>) {
      scf.yield %x : memref<8xf32>
    } else {
      scf.yield %x : memref<8xf32>
    }
    scf.yield %s : memref<8xf32>
  }
  return %r : memref<8xf32> // <- escaping-alloca
}

func.func @through_branch_mended(%n: index, %p: i1) -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<8xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a) -> (memref<8xf32>) {
    %s = scf.if %p -> (memref<8xf32>) {
      scf.yield %x : memref<8xf32>
    } else {
      scf.yield %x : memref<8xf32>
    }
    scf.yield %s : memref<8xf32>
  }
  return %r : memref<8xf32>
}

func.func @swap_constant(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %f = arith.constant 0.0 : f32
  %g = memref.get_global @K : memref<8xf32>
  %r:2 = scf.for %i = %c0 to %c4 step %c1 iter_args(%x = %g, %y = %a) -> (memref<8xf32>, memref<8xf32>) {
    memref.store %f, %y[%c0] : memref<8xf32> // <- write-to-constant
    scf.yield %y, %x : memref<8xf32>, memref<8xf32>
  }
  return
}

func.func @swap_constant_mended(%a: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %f = arith.constant 0.0 : f32
  %g = memref.get_global @G : memref<8xf32>
  %r:2 = scf.for %i = %c0 to %c4 step %c1 iter_args(%x = %g, %y = %a) -> (memref<8xf32>, memref<8xf32>) {
    memref.store %f, %y[%c0] : memref<8xf32>
    scf.yield %y, %x : memref<8xf32>, memref<8xf32>
  }
  return
}

func.func @while_frees() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %a = memref.alloc() : memref<8xf32>
  %r = scf.while (%i = %c0) : (index) -> index {
    %c = arith.cmpi slt, %i, %c2 : index
    scf.condition(%c) %i : index
  } do {
  ^bb0(%j: index):
    memref.dealloc %a : memref<8xf32> // <- double-free
    %k = arith.addi %j, %c1 : index
    scf.yield %k : index
  }
  return
}

func.func @while_frees_mended() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<8xf32>
  %r = scf.while (%i = %c0) : (index) -> index {
    %c = arith.cmpi slt, %i, %c1 : index
    scf.condition(%c) %i : index
  } do {
  ^bb0(%j: index):
    memref.dealloc %a : memref<8xf32>
    %k = arith.addi %j, %c1 : index
    scf.yield %k : index
  }
  return
}

func.func @while_result(%a: memref<16xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %f = arith.constant 0.0 : f32
  %r = scf.while (%i = %c0) : (index) -> index {
    %c = arith.cmpi slt, %i, %c16 : index
    scf.condition(%c) %i : index
  } do {
  ^bb0(%j: index):
    %k = arith.addi %j, %c1 : index
    scf.yield %k : index
  }
  memref.store %f, %a[%r] : memref<16xf32> // <- out-of-bounds
  return
}

func.func @while_result_mended(%a: memref<16xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c15 = arith.constant 15 : index
  %f = arith.constant 0.0 : f32
  %r = scf.while (%i = %c0) : (index) -> index {
    %c = arith.cmpi slt, %i, %c15 : index
    scf.condition(%c) %i : index
  } do {
  ^bb0(%j: index):
    %k = arith.addi %j, %c1 : index
    scf.yield %k : index
  }
  memref.store %f, %a[%r] : memref<16xf32>
  return
}

func.func @guard_of_input(%a: memref<16xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %f = arith.constant 0.0 : f32
  %r = scf.for %i = %c0 to %c8 step %c1 iter_args(%p = %c1) -> (index) {
    %c = arith.cmpi slt, %i, %n : index
    scf.if %c {
      memref.store %f, %a[%p] : memref<16xf32>
    }
    %q = arith.muli %p, %c2 : index
    scf.yield %q : index
  }
  return
}

func.func @asserted(%a: memref<16xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %f = arith.constant 0.0 : f32
  %r = scf.for %i = %c0 to %c8 step %c1 iter_args(%p = %c1) -> (index) {
    %c = arith.cmpi slt, %i, %c3 : index
    cf.assert %c, "x"
    memref.store %f, %a[%p] : memref<16xf32>
    %q = arith.muli %p, %c2 : index
    scf.yield %q : index
  }
  memref.store %f, %a[%r] : memref<16xf32>
  return
}

func.func @opaque_guard(%a: memref<16xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %f = arith.constant 0.0 : f32
  %r = scf.for %i = %c0 to %c8 step %c1 iter_args(%p = %c1) -> (index) {
    "x.if"(%i) ({
      memref.store %f, %a[%p] : memref<16xf32>
      "x.end"() : () -> ()
    }) : (index) -> ()
    %q = arith.muli %p, %c2 : index
    scf.yield %q : index
  }
  return
}

func.func @masked_outer_trip(%a: memref<16xf32>, %m: memref<8xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %f = arith.constant 0.0 : f32
  scf.for %j = %c0 to %c8 step %c1 {
    %v = memref.load %m[%j] : memref<8xindex>
    %c = arith.cmpi sgt, %v, %c0 : index
    scf.if %c {
      %r = scf.for %i = %c0 to %c8 step %c1 iter_args(%p = %c1) -> (index) {
        %d = arith.cmpi eq, %i, %j : index
        scf.if %d {
          memref.store %f, %a[%p] : memref<16xf32>
        }
        %q = arith.muli %p, %c2 : index
        scf.yield %q : index
      }
    }
  }
  return
}

func.func @empty_in_late_trips(%a: memref<16x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %n = memref.dim %a, %c1 : memref<16x?xf32>
  %r = scf.for %i = %c0 to %c8 step %c1 iter_args(%p = %c1) -> (index) {
    %z = affine.max affine_map<(n, i) -> (n - i, 0)>(%n, %i)
    %t = memref.subview %a[%p, 0] [1, %z] [1, 1] : memref<16x?xf32> to memref<1x?xf32, strided<[?, 1], offset: ?>>
    %q = arith.muli %p, %c2 : index
    scf.yield %q : index
  }
  return
}

func.func @call_in_later_trip() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %a = memref.alloc() : memref<8xf32>
  scf.for %i = %c0 to %c2 step %c1 {
    func.call @use(%a) : (memref<8xf32>) -> () // <- use-after-free
    memref.dealloc %a : memref<8xf32>
  }
  return
}

func.func @call_in_later_trip_mended() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<8xf32>
  scf.for %i = %c0 to %c1 step %c1 {
    func.call @use(%a) : (memref<8xf32>) -> ()
    memref.dealloc %a : memref<8xf32>
  }
  return
}
