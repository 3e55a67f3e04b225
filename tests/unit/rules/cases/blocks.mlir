// Loops made of blocks, as `--convert-scf-to-cf` leaves them, and assertions in loops.
func.func @sum_was_never_cleared(%a: memref<8xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %sum = memref.alloca() : memref<f32>
  cf.br ^test(%c0 : index)
^test(%i: index):
  %more = arith.cmpi slt, %i, %c8 : index
  cf.cond_br %more, ^body, ^end
^body:
  %x = memref.load %a[%i] : memref<8xf32>
  %old = memref.load %sum[] : memref<f32> // <- uninitialized-read
  %new = arith.addf %old, %x : f32
  memref.store %new, %sum[] : memref<f32>
  %next = arith.addi %i, %c1 : index
  cf.br ^test(%next : index)
^end:
  %total = memref.load %sum[] : memref<f32>
  return %total : f32
}

func.func @each_trip_reads_what_the_last_wrote(%x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %a = memref.alloca() : memref<9xf32>
  memref.store %x, %a[%c0] : memref<9xf32>
  cf.br ^test(%c0 : index)
^test(%i: index):
  %done = arith.cmpi sge, %i, %c8 : index
  cf.cond_br %done, ^end, ^body
^body:
  %old = memref.load %a[%i] : memref<9xf32>
  %new = arith.addf %old, %x : f32
  %next = arith.addi %i, %c1 : index
  memref.store %new, %a[%next] : memref<9xf32>
  cf.br ^test(%next : index)
^end:
  return
}

func.func @free_stayed_in_the_loop(%x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %a = memref.alloc() : memref<8xf32>
  cf.br ^test(%c0 : index)
^test(%i: index):
  %more = arith.cmpi slt, %i, %c8 : index
  cf.cond_br %more, ^body, ^end
^body:
  memref.store %x, %a[%i] : memref<8xf32> // <- use-after-free
  memref.dealloc %a : memref<8xf32>
  %next = arith.addi %i, %c1 : index
  cf.br ^test(%next : index)
^end:
  return
}

func.func @freed_in_the_last_trip(%x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %a = memref.alloc() : memref<8xf32>
  cf.br ^test(%c0 : index)
^test(%i: index):
  %more = arith.cmpi slt, %i, %c8 : index
  cf.cond_br %more, ^body, ^end
^body:
  memref.store %x, %a[%i] : memref<8xf32>
  %next = arith.addi %i, %c1 : index
  %is_last = arith.cmpi eq, %next, %c8 : index
  scf.if %is_last {
    memref.dealloc %a : memref<8xf32>
  }
  cf.br ^test(%next : index)
^end:
  return
}

func.func @test_is_false_after_the_loop(%a: memref<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  cf.br ^test(%c0 : index)
^test(%i: index):
  %more = arith.cmpi slt, %i, %c8 : index
  %next = arith.addi %i, %c1 : index
  cf.cond_br %more, ^test(%next : index), ^end
^end:
  scf.if %more {
    memref.store %x, %a[%c8] : memref<8xf32>
  }
  return
}

func.func @a_middle_trip_ends_the_run(%a: memref<8xf32>, %x: f32) {
  %c3 = arith.constant 3 : index
  affine.for %i = 0 to 8 {
    %fine = arith.cmpi ne, %i, %c3 : index
    cf.assert %fine, "not 3"
  }
  affine.store %x, %a[8] : memref<8xf32>
  return
}

func.func @no_trip_ends_the_run(%a: memref<8xf32>, %x: f32) {
  %c3 = arith.constant 3 : index
  affine.for %i = 0 to 8 step 2 {
    %fine = arith.cmpi ne, %i, %c3 : index
    cf.assert %fine, "not 3"
  }
  affine.store %x, %a[8] : memref<8xf32> // <- out-of-bounds
  return
}

func.func @a_trip_of_blocks_ends_the_run(%a: memref<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  cf.br ^test(%c0 : index)
^test(%i: index):
  %more = arith.cmpi slt, %i, %c8 : index
  cf.cond_br %more, ^body, ^end
^body:
  %fine = arith.cmpi ne, %i, %c1 : index
  cf.assert %fine, "not 1"
  %next = arith.addi %i, %c1 : index
  cf.br ^test(%next : index)
^end:
  memref.store %x, %a[%c8] : memref<8xf32>
  return
}

func.func @a_trip_of_a_while_ends_the_run(%a: memref<8xf32>, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %last = scf.while (%i = %c0) : (index) -> index {
    %more = arith.cmpi slt, %i, %n : index
    scf.condition(%more) %i : index
  } do {
  ^body(%j: index):
    %fine = arith.cmpi slt, %j, %c8 : index
    cf.assert %fine, "below 8"
    %next = arith.addi %j, %c1 : index
    scf.yield %next : index
  }
  %is_long = arith.cmpi sgt, %n, %c8 : index
  scf.if %is_long {
    memref.store %x, %a[%n] : memref<8xf32>
  }
  return
}

func.func private @insists(%n: index, %is_checked: i1) {
  cf.cond_br %is_checked, ^check, ^end
^check:
  %c8 = arith.constant 8 : index
  %fits = arith.cmpi ult, %n, %c8 : index
  cf.assert %fits, "below 8"
  cf.br ^end
^end:
  return
}

func.func @a_callee_of_blocks_ends_the_run(%a: memref<8xf32>, %x: f32) {
  %c8 = arith.constant 8 : index
  %true = arith.constant true
  %false = arith.constant false
  call @insists(%c8, %false) : (index, i1) -> ()
  affine.store %x, %a[9] : memref<8xf32> // <- out-of-bounds
  call @insists(%c8, %true) : (index, i1) -> ()
  affine.store %x, %a[8] : memref<8xf32>
  return
}
