memref.global "private" @counts : memref<4xi32> = dense<0>
memref.global "private" constant @table : memref<4xi32> = dense<1>
func.func private @use(memref<4xi32>)
func.func @one_free_one_finding(%x: i32) {
  %a = memref.alloc() : memref<4xi32>
  %any = memref.cast %a : memref<4xi32> to memref<*xi32>
  memref.dealloc %any : memref<*xi32>
  call @use(%a) : (memref<4xi32>) -> () // <- use-after-free
  affine.store %x, %a[0] : memref<4xi32>
  affine.store %x, %a[1] : memref<4xi32>
  return
}
func.func @argument(%a: memref<4xi32>, %b: memref<4xi32>) {
  memref.dealloc %a : memref<4xi32>
  memref.copy %b, %a : memref<4xi32> to memref<4xi32> // <- use-after-free
  memref.dealloc %b : memref<4xi32>
  memref.dealloc %b : memref<4xi32> // <- double-free
  return
}
func.func @reallocated(%x: i32) {
  %a = memref.alloc() : memref<4xi32>
  %b = memref.realloc %a : memref<4xi32> to memref<8xi32>
  affine.store %x, %b[7] : memref<8xi32>
  affine.store %x, %a[0] : memref<4xi32> // <- use-after-free
  memref.dealloc %b : memref<8xi32>
  return
}
func.func @freed_on_one_side(%flag: i1, %other: i1, %x: i32) {
  %a = memref.alloc() : memref<4xi32>
  scf.if %flag {
    memref.dealloc %a : memref<4xi32>
  } else {
    affine.store %x, %a[0] : memref<4xi32>
  }
  scf.if %other {
    affine.store %x, %a[0] : memref<4xi32>
  }
  scf.if %flag {
    affine.store %x, %a[0] : memref<4xi32> // <- use-after-free
  }
  return
}
func.func @freed_on_both_sides(%flag: i1) {
  %a = memref.alloc() : memref<4xi32>
  scf.if %flag {
    memref.dealloc %a : memref<4xi32>
  } else {
    memref.dealloc %a : memref<4xi32>
  }
  memref.dealloc %a : memref<4xi32> // <- double-free
  return
}
func.func @one_of_two(%flag: i1) {
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  %first = arith.select %flag, %a, %b : memref<4xi32>
  %second = arith.select %flag, %b, %a : memref<4xi32>
  memref.dealloc %first : memref<4xi32>
  memref.dealloc %second : memref<4xi32>
  memref.dealloc %a : memref<4xi32> // <- double-free
  return
}
func.func @freed_in_an_earlier_trip(%x: i32) {
  %a = memref.alloc() : memref<4xi32>
  affine.for %i = 0 to 4 {
    affine.store %x, %a[%i] : memref<4xi32> // <- use-after-free
    affine.if affine_set<(i) : (i - 2 == 0)>(%i) {
      memref.dealloc %a : memref<4xi32>
    }
  }
  return
}
func.func @freed_in_the_last_trip(%x: i32) {
  %a = memref.alloc() : memref<4xi32>
  affine.for %i = 0 to 4 {
    affine.store %x, %a[%i] : memref<4xi32>
    affine.if affine_set<(i) : (i - 3 == 0)>(%i) {
      memref.dealloc %a : memref<4xi32>
    }
  }
  memref.dealloc %a : memref<4xi32> // <- double-free
  return
}
func.func @loops_that_may_be_right(%n: index, %flags: memref<4xi1>) {
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  %c = memref.alloc() : memref<4xi32>
  affine.for %i = 0 to 1 {
    memref.dealloc %a : memref<4xi32>
  }
  affine.for %i = 0 to %n {
    memref.dealloc %b : memref<4xi32>
  }
  memref.dealloc %b : memref<4xi32>
  affine.for %i = 0 to 4 {
    %is_last = affine.load %flags[%i] : memref<4xi1>
    scf.if %is_last {
      memref.dealloc %c : memref<4xi32>
    }
  }
  return
}
func.func @replaced_in_each_trip(%x: i32) {
  %a = memref.alloc() : memref<4xi32>
  %last = affine.for %i = 0 to 4 iter_args(%old = %a) -> memref<4xi32> {
    %new = memref.alloc() : memref<4xi32>
    memref.copy %old, %new : memref<4xi32> to memref<4xi32>
    memref.dealloc %old : memref<4xi32>
    affine.yield %new : memref<4xi32>
  }
  affine.store %x, %last[0] : memref<4xi32>
  memref.dealloc %last : memref<4xi32>
  return
}
func.func @carried_unchanged(%n: index, %x: i32) {
  %a = memref.alloc() : memref<4xi32>
  %same = affine.for %i = 0 to %n iter_args(%it = %a) -> memref<4xi32> {
    affine.yield %it : memref<4xi32>
  }
  memref.dealloc %a : memref<4xi32>
  affine.store %x, %same[0] : memref<4xi32> // <- use-after-free
  return
}
func.func @opaque_region_may_not_run(%x: i32) {
  %a = memref.alloc() : memref<4xi32>
  "other.on_error"() ({
    memref.dealloc %a : memref<4xi32>
    "other.end"() : () -> ()
  }) : () -> ()
  affine.store %x, %a[0] : memref<4xi32>
  memref.dealloc %a : memref<4xi32>
  return
}
func.func @blocks(%flag: i1, %x: i32) {
  %a = memref.alloc() : memref<4xi32>
  cf.cond_br %flag, ^left, ^right
^left:
  memref.dealloc %a : memref<4xi32>
  cf.br ^join(%a : memref<4xi32>)
^right:
  affine.store %x, %a[0] : memref<4xi32>
  memref.dealloc %a : memref<4xi32>
  cf.br ^join(%a : memref<4xi32>)
^join(%b: memref<4xi32>):
  affine.store %x, %b[0] : memref<4xi32> // <- use-after-free
  return
}
func.func @not_on_the_heap(%flag: i1) {
  %counts = memref.get_global @counts : memref<4xi32>
  %stack = memref.alloca() : memref<4xi32>
  %heap = memref.alloc() : memref<4xi32>
  %either = arith.select %flag, %counts, %stack : memref<4xi32>
  memref.dealloc %either : memref<4xi32> // <- invalid-free
  %maybe = arith.select %flag, %heap, %stack : memref<4xi32>
  memref.dealloc %maybe : memref<4xi32>
  return
}
func.func @scopes() -> memref<4xi32> {
  %outer = memref.alloca() : memref<4xi32>
  %same = memref.alloca_scope -> memref<4xi32> {
    memref.alloca_scope.return %outer : memref<4xi32>
  }
  %gone = memref.alloca_scope -> memref<4xi32> {
    %inner = memref.alloca() : memref<4xi32>
    memref.alloca_scope.return %inner : memref<4xi32> // <- escaping-alloca
  }
  return %same : memref<4xi32> // <- escaping-alloca
}
func.func @constants(%a: memref<4xi32>, %flag: i1, %x: i32) {
  %c0 = arith.constant 0 : index
  %table = memref.get_global @table : memref<4xi32>
  memref.copy %table, %a : memref<4xi32> to memref<4xi32>
  memref.copy %a, %table : memref<4xi32> to memref<4xi32> // <- write-to-constant
  %old = memref.atomic_rmw addi %x, %table[%c0] : (i32, memref<4xi32>) -> i32 // <- write-to-constant
  %lanes = vector.load %table[%c0] : memref<4xi32>, vector<4xi32>
  vector.store %lanes, %table[%c0] : memref<4xi32>, vector<4xi32> // <- write-to-constant
  %maybe = arith.select %flag, %a, %table : memref<4xi32>
  affine.store %x, %maybe[0] : memref<4xi32>
  return
}
func.func @dangling() -> memref<4xi32> {
  %a = memref.alloc() : memref<4xi32>
  memref.dealloc %a : memref<4xi32>
  return %a : memref<4xi32> // <- use-after-free
}
