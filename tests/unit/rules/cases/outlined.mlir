// Code as outlining, out-params and deallocation leave it.

!any = memref<?xf32, strided<[?], offset: ?>>

// The steps and the bounds of an outlined loop come in as arguments.
func.func private @outlined(%m: memref<?xf32>, %from: index, %to: index, %step: index, %x: f32) {
  scf.for %i = %from to %to step %step {
    memref.store %x, %m[%i] : memref<?xf32>
  }
  return
}

func.func @bounds_as_arguments(%m: memref<?xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  %more = arith.addi %n, %c1 : index
  call @outlined(%m, %c0, %n, %c1, %x) : (memref<?xf32>, index, index, index, f32) -> ()
  call @outlined(%m, %c0, %more, %c1, %x) : (memref<?xf32>, index, index, index, f32) -> () // <- out-of-bounds
  return
}

// A fault for all arguments is the callee's, and one for all of a caller's is that caller's.
func.func private @always_wrong(%m: memref<4xf32>, %x: f32) {
  affine.store %x, %m[4] : memref<4xf32> // <- out-of-bounds
  return
}

func.func private @put(%m: memref<4xf32>, %i: index, %x: f32) {
  memref.store %x, %m[%i] : memref<4xf32>
  return
}

func.func private @middle(%m: memref<4xf32>, %i: index, %x: f32) {
  %c9 = arith.constant 9 : index
  call @always_wrong(%m, %x) : (memref<4xf32>, f32) -> ()
  call @put(%m, %c9, %x) : (memref<4xf32>, index, f32) -> () // <- out-of-bounds
  call @put(%m, %i, %x) : (memref<4xf32>, index, f32) -> ()
  return
}

func.func @outermost(%m: memref<4xf32>, %other: memref<4xf32>, %x: f32) {
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  call @middle(%m, %c3, %x) : (memref<4xf32>, index, f32) -> ()
  call @middle(%other, %c5, %x) : (memref<4xf32>, index, f32) -> () // <- out-of-bounds
  %put = func.constant @put : (memref<4xf32>, index, f32) -> ()
  %c6 = arith.constant 6 : index
  func.call_indirect %put(%m, %c6, %x) : (memref<4xf32>, index, f32) -> () // <- out-of-bounds
  return
}

func.func private @fill_front(%out: memref<8xf32>, %count: index, %x: f32) {
  affine.for %i = 0 to %count {
    affine.store %x, %out[%i] : memref<8xf32>
  }
  return
}

func.func private @copy_out(%from: !any, %out: !any) {
  memref.copy %from, %out : !any to !any
  return
}

func.func @out_params(%x: f32, %long: memref<8xf32>, %short: memref<6xf32>) -> f32 {
  %c7 = arith.constant 7 : index
  %out = memref.alloca() : memref<8xf32>
  call @fill_front(%out, %c7, %x) : (memref<8xf32>, index, f32) -> ()
  %set = affine.load %out[6] : memref<8xf32>
  %unset = affine.load %out[7] : memref<8xf32> // <- uninitialized-read
  %all = memref.cast %long : memref<8xf32> to !any
  %few = memref.cast %short : memref<6xf32> to !any
  call @copy_out(%all, %few) : (!any, !any) -> () // <- shape-mismatch
  %low = memref.subview %short[0] [4] [1] : memref<6xf32> to memref<4xf32, strided<[1]>>
  %high = memref.subview %short[2] [4] [1] : memref<6xf32> to memref<4xf32, strided<[1], offset: 2>>
  %from = memref.cast %low : memref<4xf32, strided<[1]>> to !any
  %to = memref.cast %high : memref<4xf32, strided<[1], offset: 2>> to !any
  call @copy_out(%from, %to) : (!any, !any) -> () // <- overlapping-copy
  return %set : f32
}

memref.global "private" constant @weights : memref<8xf32> = dense<1.0>

func.func private @release(%m: memref<8xf32>, %is_owned: i1) {
  cf.cond_br %is_owned, ^free, ^done
^free:
  memref.dealloc %m : memref<8xf32>
  cf.br ^done
^done:
  return
}

func.func private @clone_unless(%m: memref<8xf32>, %is_kept: i1) -> (memref<8xf32>, i1) {
  %true = arith.constant true
  %false = arith.constant false
  cf.cond_br %is_kept, ^same, ^new
^same:
  return %m, %false : memref<8xf32>, i1
^new:
  %new = bufferization.clone %m : memref<8xf32> to memref<8xf32>
  return %new, %true : memref<8xf32>, i1
}

func.func @ownership(%flag: i1, %x: f32) {
  %true = arith.constant true
  %c8 = arith.constant 8 : index
  %weights = memref.get_global @weights : memref<8xf32>
  call @fill_front(%weights, %c8, %x) : (memref<8xf32>, index, f32) -> () // <- write-to-constant
  %m, %is_owned = call @clone_unless(%weights, %flag) : (memref<8xf32>, i1) -> (memref<8xf32>, i1)
  call @release(%m, %is_owned) : (memref<8xf32>, i1) -> ()
  call @release(%weights, %true) : (memref<8xf32>, i1) -> () // <- invalid-free
  %scratch = memref.alloc() : memref<8xf32>
  affine.for %trip = 0 to 2 {
    func.call @release(%scratch, %true) : (memref<8xf32>, i1) -> () // <- double-free
  }
  return
}

func.func private @zeros(%n: index) -> (memref<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %m = memref.alloc(%n) : memref<?xf32>
  cf.br ^test(%c0 : index)
^test(%i: index):
  %goes_on = arith.cmpi slt, %i, %n : index
  cf.cond_br %goes_on, ^body, ^done
^body:
  memref.store %zero, %m[%i] : memref<?xf32>
  %next = arith.addi %i, %c1 : index
  cf.br ^test(%next : index)
^done:
  %last = arith.subi %n, %c1 : index
  return %m, %last : memref<?xf32>, index
}

func.func @returned_allocation(%n: index) {
  %m, %last = call @zeros(%n) : (index) -> (memref<?xf32>, index)
  %c5 = arith.constant 5 : index
  %five, %four = call @zeros(%c5) : (index) -> (memref<?xf32>, index)
  %fine = memref.load %five[%four] : memref<?xf32>
  %past = memref.load %m[%n] : memref<?xf32> // <- out-of-bounds
  memref.dealloc %m : memref<?xf32>
  memref.dealloc %five : memref<?xf32>
  return
}

func.func private @store_at(%m: memref<8xindex>, %i: index, %v: index) {
  memref.store %v, %m[%i] : memref<8xindex>
  return
}

func.func @outlined_parallel_bodies(%m: memref<8xindex>, %v: index) {
  %c0 = arith.constant 0 : index
  scf.forall (%i) in (8) {
    func.call @store_at(%m, %i, %i) : (memref<8xindex>, index, index) -> ()
  }
  scf.forall (%i) in (8) {
    func.call @store_at(%m, %c0, %v) : (memref<8xindex>, index, index) -> ()
    memref.store %v, %m[%c0] : memref<8xindex>
  }
  scf.forall (%i) in (8) {
    func.call @store_at(%m, %c0, %i) : (memref<8xindex>, index, index) -> () // <- data-race
  }
  return
}

func.func private @if_positive(%m: memref<4xf32>, %i: index, %x: f32) {
  %zero = arith.constant 0.0 : f32
  %is_positive = arith.cmpf ogt, %x, %zero : f32
  scf.if %is_positive {
    memref.store %x, %m[%i] : memref<4xf32>
  }
  return
}

func.func private @require_all_below(%n: index, %limit: index) {
  affine.for %i = 0 to %n {
    %fits = arith.cmpi slt, %i, %limit : index
    cf.assert %fits, "too many"
  }
  return
}

func.func @never_gets_there(%m: memref<4xf32>) {
  %c4 = arith.constant 4 : index
  %c9 = arith.constant 9 : index
  %negative = arith.constant -1.0 : f32
  call @if_positive(%m, %c9, %negative) : (memref<4xf32>, index, f32) -> ()
  call @require_all_below(%c9, %c4) : (index, index) -> ()
  %x = affine.load %m[8] : memref<4xf32>
  return
}

func.func private @store_tail(%m: memref<10xf32>, %mask: vector<4xi1>, %v: vector<4xf32>) {
  %c8 = arith.constant 8 : index
  vector.maskedstore %m[%c8], %mask, %v : memref<10xf32>, vector<4xi1>, vector<4xf32>
  return
}

func.func @mask_as_an_argument(%m: memref<10xf32>, %v: vector<4xf32>) {
  %two = vector.constant_mask [2] : vector<4xi1>
  %three = vector.constant_mask [3] : vector<4xi1>
  call @store_tail(%m, %two, %v) : (memref<10xf32>, vector<4xi1>, vector<4xf32>) -> ()
  call @store_tail(%m, %three, %v) : (memref<10xf32>, vector<4xi1>, vector<4xf32>) -> () // <- out-of-bounds
  return
}
