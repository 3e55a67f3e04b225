// A name means nothing. What a callee does is read from its body.

func.func private @exit(i32)
func.func private @note_failure()
func.func private @consume(memref<?xf32>)
func.func private @abort() { return }

func.func @names_that_sound_final(%a: memref<4xf32>, %ok: i1, %x: f32) {
  call @note_failure() : () -> ()
  call @abort() : () -> ()
  "data.exit_region"() : () -> ()
  %false = arith.constant false
  "debug.assert_logged"(%false) : (i1) -> ()
  affine.store %x, %a[4] : memref<4xf32> // <- out-of-bounds
  return
}

func.func @after_exit(%a: memref<4xf32>, %status: i32, %x: f32) {
  call @exit(%status) : (i32) -> ()
  affine.store %x, %a[4] : memref<4xf32>
  return
}

func.func private @insist(%holds: i1) {
  cf.assert %holds, "broken"
  return
}

func.func private @insist_again(%holds: i1, %again: i1) {
  scf.if %again {
    func.call @insist_again(%holds, %holds) : (i1, i1) -> ()
  }
  call @insist(%holds) : (i1) -> ()
  return
}

func.func @callee_may_end_the_loop(%a: memref<4xf32>, %x: f32) {
  %c4 = arith.constant 4 : index
  affine.for %i = 0 to 8 {
    %fits = arith.cmpi slt, %i, %c4 : index
    func.call @insist_again(%fits, %fits) : (i1, i1) -> ()
    affine.store %x, %a[%i] : memref<4xf32>
    affine.store %x, %a[7] : memref<4xf32> // <- out-of-bounds
  }
  return
}

func.func @callee_lets_the_loop_go_on(%b: memref<4xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    func.call @note_failure() : () -> ()
    affine.store %x, %b[%i] : memref<4xf32> // <- out-of-bounds
  }
  return
}

func.func @opaque_constant(%a: memref<4xf32>, %x: f32) {
  %off = "other.literal"() {value = false} : () -> i1
  scf.if %off {
    affine.store %x, %a[4] : memref<4xf32>
  }
  %coin = "other.inconstant"() : () -> i1
  scf.if %coin {
    affine.store %x, %a[5] : memref<4xf32> // <- out-of-bounds
  }
  return
}

func.func private @length(%m: memref<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %any = memref.cast %m : memref<?xf32> to memref<*xf32>
  %n = memref.dim %any, %c0 : memref<*xf32>
  return %n : index
}

func.func private @clear_some(%unused: memref<?xf32>, %m: memref<?xf32>, %n: index) {
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to %n {
    affine.store %zero, %m[%i] : memref<?xf32>
  }
  return
}

func.func private @clear(%unused: memref<?xf32>, %m: memref<?xf32>) {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  affine.for %i = 0 to %n {
    affine.store %zero, %m[%i] : memref<?xf32>
  }
  return
}

func.func private @relay(%first: memref<?xf32>, %second: memref<?xf32>) {
  call @relay(%first, %second) : (memref<?xf32>, memref<?xf32>) -> ()
  call @clear(%second, %first) : (memref<?xf32>, memref<?xf32>) -> ()
  return
}

func.func @freed_and_passed(%a: memref<?xf32>, %b: memref<?xf32>, %live: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  memref.dealloc %a : memref<?xf32>
  memref.dealloc %b : memref<?xf32>
  %n = call @length(%a) : (memref<?xf32>) -> index
  call @clear_some(%a, %a, %c0) : (memref<?xf32>, memref<?xf32>, index) -> ()
  call @relay(%live, %a) : (memref<?xf32>, memref<?xf32>) -> ()
  call @relay(%a, %live) : (memref<?xf32>, memref<?xf32>) -> () // <- use-after-free
  call @consume(%b) : (memref<?xf32>) -> () // <- use-after-free
  return
}
