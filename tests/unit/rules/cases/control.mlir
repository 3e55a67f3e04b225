func.func private @abort()
func.func @never_runs(%a: memref<8xf32>, %n: index, %x: f32) {
  %false = arith.constant false
  affine.for %i = 9 to 9 {
    affine.store %x, %a[%i] : memref<8xf32>
  }
  affine.for %i = %n to %n {
    affine.store %x, %a[8] : memref<8xf32>
  }
  scf.if %false {
    affine.store %x, %a[8] : memref<8xf32>
  }
  affine.for %i = 0 to 1000 step 2 {
    affine.if affine_set<(i) : (i mod 4 - 3 == 0)>(%i) {
      affine.store %x, %a[8] : memref<8xf32>
    }
  }
  return
}
func.func @affine_else(%a: memref<8xf32>, %x: f32) {
  affine.parallel (%i) = (0) to (16) {
    affine.if affine_set<(i) : (7 - i >= 0)>(%i) {
      affine.store %x, %a[%i] : memref<8xf32>
    } else {
      affine.store %x, %a[%i - 7] : memref<8xf32> // <- out-of-bounds
    }
  }
  return
}
func.func @guard_on_data(%a: memref<8xf32>, %mask: memref<16xi1>, %x: f32) {
  affine.for %i = 0 to 16 {
    %wanted = affine.load %mask[%i] : memref<16xi1>
    scf.if %wanted {
      affine.store %x, %a[%i] : memref<8xf32>
      affine.for %j = 0 to 9 {
        affine.store %x, %a[%j] : memref<8xf32> // <- out-of-bounds
      }
    }
  }
  return
}
func.func @guard_through_memory(%a: memref<8xf32>, %x: f32) {
  %false = arith.constant false
  %cell = memref.alloca() : memref<i1>
  memref.store %false, %cell[] : memref<i1>
  %flag = memref.load %cell[] : memref<i1>
  scf.if %flag {
    affine.store %x, %a[8] : memref<8xf32>
  }
  return
}
func.func @opaque_guards(%a: memref<8xf32>, %x: f32) {
  %c8 = arith.constant 8 : index
  %fits = "other.fits"(%c8, %a) : (index, memref<8xf32>) -> i1
  scf.if %fits {
    memref.store %x, %a[%c8] : memref<8xf32>
  }
  affine.for %i = 0 to 16 {
    "other.when_small"(%i) ({
      memref.store %x, %a[%i] : memref<8xf32>
      "other.end"() : () -> ()
    }) : (index) -> ()
  }
  return
}
func.func @asserted(%a: memref<8xf32>, %b: memref<8xf32>, %x: f32) {
  %c8 = arith.constant 8 : index
  affine.for %i = 0 to 16 {
    %fits = arith.cmpi slt, %i, %c8 : index
    cf.assert %fits, "too far"
    memref.store %x, %a[%i] : memref<8xf32>
  }
  affine.for %i = 0 to 16 {
    %too_far = arith.cmpi sge, %i, %c8 : index
    scf.if %too_far {
      func.call @abort() : () -> ()
    }
    memref.store %x, %b[%i] : memref<8xf32>
  }
  return
}
func.func @asserted_for_the_next_trip(%a: memref<8xf32>, %b: memref<8xf32>, %x: f32) {
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  affine.for %i = 0 to 16 {
    memref.store %x, %a[%i] : memref<8xf32>
    %has_next = arith.cmpi slt, %i, %c7 : index
    cf.assert %has_next, "full"
  }
  memref.store %x, %a[%c8] : memref<8xf32>
  return
}
func.func @asserted_one_trip_too_late(%b: memref<8xf32>, %x: f32) {
  %c8 = arith.constant 8 : index
  affine.for %i = 0 to 16 {
    %fits = arith.cmpi sle, %i, %c8 : index
    cf.assert %fits, "too far"
    memref.store %x, %b[%i] : memref<8xf32> // <- out-of-bounds
  }
  return
}
func.func @results_of_branches(%a: memref<8xf32>, %flag: i1, %k: index, %x: f32) {
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %c9 = arith.constant 9 : index
  %maybe = arith.select %flag, %c7, %c8 : index
  memref.store %x, %a[%maybe] : memref<8xf32>
  scf.if %flag {
  } else {
    memref.store %x, %a[%maybe] : memref<8xf32> // <- out-of-bounds
  }
  %always = scf.index_switch %k -> index
  case 0 { scf.yield %c8 : index }
  default { scf.yield %c9 : index }
  memref.store %x, %a[%always] : memref<8xf32> // <- out-of-bounds
  return
}
func.func @carried_index(%a: memref<30xf32>, %b: memref<27xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %end = affine.for %i = 0 to 10 iter_args(%at = %c0) -> index {
    memref.store %x, %a[%at] : memref<30xf32>
    memref.store %x, %b[%at] : memref<27xf32> // <- out-of-bounds
    %c3 = arith.constant 3 : index
    %next = arith.addi %c3, %at : index
    affine.yield %next : index
  }
  memref.store %x, %a[%end] : memref<30xf32> // <- out-of-bounds
  return
}
func.func @carried_beyond_us(%a: memref<8xf32>, %x: f32) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %end = affine.for %i = 0 to 3 iter_args(%power = %c1) -> index {
    memref.store %x, %a[%power] : memref<8xf32>
    %never = arith.cmpi eq, %power, %c3 : index
    scf.if %never {
      affine.store %x, %a[8] : memref<8xf32>
    }
    %next = arith.addi %power, %power : index
    affine.yield %next : index
  }
  return
}
func.func @early_return(%a: memref<8xf32>, %i: index, %x: f32) {
  %c8 = arith.constant 8 : index
  %fits = arith.cmpi ult, %i, %c8 : index
  cf.cond_br %fits, ^inside, ^outside
^inside:
  memref.store %x, %a[%i] : memref<8xf32>
  return
^unreachable:
  memref.store %x, %a[%c8] : memref<8xf32>
  return
^outside:
  memref.store %x, %a[%i] : memref<8xf32> // <- out-of-bounds
  return
}
func.func @loop_of_blocks(%a: memref<8xf32>, %b: memref<9xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  cf.br ^head(%c0 : index)
^head(%i: index):
  %more = arith.cmpi sle, %i, %c8 : index
  cf.cond_br %more, ^body, ^end
^body:
  memref.store %x, %b[%i] : memref<9xf32>
  memref.store %x, %a[%i] : memref<8xf32> // <- out-of-bounds
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next : index)
^end:
  memref.store %x, %b[%i] : memref<9xf32> // <- out-of-bounds
  return
}
func.func @loop_with_a_break(%a: memref<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c99 = arith.constant 99 : index
  cf.br ^head(%c0 : index)
^head(%i: index):
  %more = arith.cmpi slt, %i, %c99 : index
  cf.cond_br %more, ^body, ^end
^body:
  memref.store %x, %a[%i] : memref<8xf32>
  %done = arith.cmpi eq, %i, %c7 : index
  %next = arith.addi %i, %c1 : index
  cf.cond_br %done, ^end, ^head(%next : index)
^end:
  return
}
func.func @asserted_in_tested_loops(%a: memref<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c16 = arith.constant 16 : index
  %end = scf.while (%i = %c0) : (index) -> index {
    %more = arith.cmpi slt, %i, %c16 : index
    scf.condition(%more) %i : index
  } do {
  ^body(%j: index):
    memref.store %x, %a[%j] : memref<8xf32>
    %has_next = arith.cmpi slt, %j, %c7 : index
    cf.assert %has_next, "full"
    %next = arith.addi %j, %c1 : index
    scf.yield %next : index
  }
  cf.br ^head(%c0 : index)
^head(%k: index):
  %is_done = arith.cmpi sge, %k, %c16 : index
  cf.cond_br %is_done, ^end, ^body
^body:
  memref.store %x, %a[%k] : memref<8xf32>
  %has_room = arith.cmpi slt, %k, %c7 : index
  cf.assert %has_room, "full"
  %following = arith.addi %k, %c1 : index
  cf.br ^head(%following : index)
^end:
  return
}
func.func @counting_down(%a: memref<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %end = scf.while (%i = %c7) : (index) -> index {
    %more = arith.cmpi sge, %i, %c0 : index
    scf.condition(%more) %i : index
  } do {
  ^body(%j: index):
    memref.store %x, %a[%j] : memref<8xf32>
    %next = arith.subi %j, %c1 : index
    memref.store %x, %a[%next] : memref<8xf32> // <- out-of-bounds
    scf.yield %next : index
  }
  return
}
"other.kernel"() ({
^entry(%a: memref<8xf32>, %x: f32):
  %c8 = arith.constant 8 : index
  memref.store %x, %a[%c8] : memref<8xf32> // <- out-of-bounds
  "other.end"() : () -> ()
}) {sym_name = "kernel"} : () -> ()
"other.device"() ({
  func.func @inside(%a: memref<8xf32>, %x: f32) {
    affine.store %x, %a[8] : memref<8xf32> // <- out-of-bounds
    return
  }
  "other.end"() : () -> ()
}) : () -> ()
%outside = memref.alloc() : memref<4xf32>
memref.dealloc %outside : memref<4xf32>
memref.dealloc %outside : memref<4xf32> // <- double-free
