func.func @fill_stops_short(%n: index, %x: f32, %out: memref<?xf32>) {
  %t = memref.alloc(%n) : memref<?xf32>
  affine.for %i = 1 to %n {
    affine.store %x, %t[%i] : memref<?xf32>
  }
  affine.for %i = 0 to %n {
    %y = affine.load %t[%i] : memref<?xf32> // <- uninitialized-read
    affine.store %y, %out[%i] : memref<?xf32>
  }
  return
}
func.func @filled_as_far_as_the_caller_says(%n: index, %x: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  affine.for %i = 0 to %n {
    affine.store %x, %t[%i] : memref<8xf32>
  }
  %y = affine.load %t[5] : memref<8xf32>
  return %y : f32
}
func.func @peeled_fill(%n: index, %x: f32, %v: vector<4xf32>) {
  %t = memref.alloc(%n) : memref<?xf32>
  %whole = affine.apply affine_map<()[n] -> (n - n mod 4)>()[%n]
  affine.for %i = 0 to %whole step 4 {
    affine.vector_store %v, %t[%i] : memref<?xf32>, vector<4xf32>
  }
  affine.for %i = %whole to %n {
    affine.store %x, %t[%i] : memref<?xf32>
  }
  affine.for %i = 0 to %n {
    %y = affine.load %t[%i] : memref<?xf32>
  }
  return
}
func.func @remainder_forgotten(%v: vector<4xf32>) {
  %t = memref.alloc() : memref<1002xf32>
  affine.for %i = 0 to 1000 step 4 {
    affine.vector_store %v, %t[%i] : memref<1002xf32>, vector<4xf32>
  }
  affine.for %i = 0 to 1002 {
    %y = affine.load %t[%i] : memref<1002xf32> // <- uninitialized-read
  }
  return
}
func.func @prefix_sums(%x: f32) {
  %t = memref.alloc() : memref<100xf32>
  affine.store %x, %t[0] : memref<100xf32>
  affine.for %i = 1 to 100 {
    %y = affine.load %t[%i - 1] : memref<100xf32>
    affine.store %y, %t[%i] : memref<100xf32>
  }
  return
}
func.func @consumer_fused_too_early(%x: f32) {
  %t = memref.alloc() : memref<100xf32>
  affine.for %i = 0 to 100 {
    affine.store %x, %t[%i] : memref<100xf32>
    %y = affine.load %t[(%i + 1) mod 100] : memref<100xf32> // <- uninitialized-read
  }
  return
}
func.func @first_trip_initializes(%x: f32) {
  %sum = memref.alloca() : memref<f32>
  affine.for %k = 0 to 9 {
    affine.if affine_set<(k) : (k == 0)>(%k) {
      affine.store %x, %sum[] : memref<f32>
    }
    %y = affine.load %sum[] : memref<f32>
    affine.store %y, %sum[] : memref<f32>
  }
  return
}
func.func @allocation_sunk_into_the_loop(%x: f32) {
  affine.for %k = 0 to 9 {
    %sum = memref.alloca() : memref<f32>
    affine.if affine_set<(k) : (k == 0)>(%k) {
      affine.store %x, %sum[] : memref<f32>
    }
    %y = affine.load %sum[] : memref<f32> // <- uninitialized-read
    affine.store %y, %sum[] : memref<f32>
  }
  return
}
func.func @branches(%flag: i1, %x: f32) {
  %t = memref.alloca() : memref<f32>
  scf.if %flag {
    memref.store %x, %t[] : memref<f32>
  }
  %maybe = memref.load %t[] : memref<f32>
  scf.if %flag {
    %sure = memref.load %t[] : memref<f32>
  } else {
    %never = memref.load %t[] : memref<f32> // <- uninitialized-read
  }
  return
}
func.func @border_not_padded(%image: memref<6x6xf32>) {
  %t = memref.alloc() : memref<8x8xf32>
  %inner = memref.subview %t[1, 1] [6, 6] [1, 1] : memref<8x8xf32> to memref<6x6xf32, strided<[8, 1], offset: 9>>
  memref.copy %image, %inner : memref<6x6xf32> to memref<6x6xf32, strided<[8, 1], offset: 9>>
  %flat = memref.collapse_shape %t [[0, 1]] : memref<8x8xf32> into memref<64xf32>
  %inside = affine.load %flat[14] : memref<64xf32>
  %border = affine.load %flat[15] : memref<64xf32> // <- uninitialized-read
  return
}
func.func @bytes(%x: i16) {
  %c0 = arith.constant 0 : index
  %arena = memref.alloc() : memref<16xi8>
  %halves = memref.view %arena[%c0][] : memref<16xi8> to memref<8xi16>
  %words = memref.view %arena[%c0][] : memref<16xi8> to memref<4xi32>
  affine.for %i = 0 to 3 {
    affine.store %x, %halves[%i] : memref<8xi16>
  }
  %whole = affine.load %words[0] : memref<4xi32>
  %half = affine.load %words[1] : memref<4xi32> // <- uninitialized-read
  return
}
func.func @counter(%one: i32) {
  %count = memref.alloca() : memref<i32>
  %old = memref.atomic_rmw addi %one, %count[] : (i32, memref<i32>) -> i32 // <- uninitialized-read
  return
}
func.func @a_copy_is_no_use_but_passes_the_fault_on() -> f32 {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  %y = affine.load %b[0] : memref<4xf32> // <- uninitialized-read
  return %y : f32
}
func.func @only_the_written_part_of_a_copy_is_used(%x: f32) {
  %a = memref.alloc() : memref<2x2xf32>
  %b = memref.alloc() : memref<2x2xf32>
  affine.store %x, %a[0, 1] : memref<2x2xf32>
  linalg.transpose ins(%a : memref<2x2xf32>) outs(%b : memref<2x2xf32>) permutation = [1, 0]
  %written = affine.load %b[1, 0] : memref<2x2xf32>
  affine.store %x, %b[0, 0] : memref<2x2xf32>
  %mended = affine.load %b[0, 0] : memref<2x2xf32>
  %blank = affine.load %b[0, 1] : memref<2x2xf32> // <- uninitialized-read
  return
}
func.func @a_later_trip_of_the_copy_overwrites(%x: f32) -> f32 {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<f32>
  affine.store %x, %a[3] : memref<4xf32>
  affine.for %i = 0 to 4 {
    %y = affine.load %a[%i] : memref<4xf32>
    affine.store %y, %b[] : memref<f32>
  }
  %last = affine.load %b[] : memref<f32>
  return %last : f32
}
func.func @copied_for_some_inputs(%x: f32, %flag: i1) -> f32 {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  affine.store %x, %b[] : memref<f32>
  scf.if %flag {
    memref.copy %a, %b : memref<f32> to memref<f32>
  }
  %y = affine.load %b[] : memref<f32>
  return %y : f32
}
func.func @copy_into_another_version(%t: tensor<4xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %blank = tensor.empty() : tensor<2xf32>
  %full = tensor.splat %x : tensor<4xf32>
  %spoilt = tensor.insert_slice %blank into %full[0] [2] [1] : tensor<2xf32> into tensor<4xf32>
  %other = tensor.insert %x into %full[%c3] : tensor<4xf32>
  %fine = tensor.extract %other[%c0] : tensor<4xf32>
  %wrong = tensor.extract %spoilt[%c0] : tensor<4xf32> // <- uninitialized-read
  return
}
func.func private @elsewhere(memref<4xf32>)
func.func @others_may_write(%x: f32, %where: memref<4xindex>) {
  %a = memref.alloc() : memref<4xf32>
  func.call @elsewhere(%a) : (memref<4xf32>) -> ()
  %ya = affine.load %a[0] : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %address = memref.extract_aligned_pointer_as_index %b : memref<4xf32> -> index
  %yb = affine.load %b[0] : memref<4xf32>
  %c = memref.alloc() : memref<4xf32>
  %descriptor = builtin.unrealized_conversion_cast %c : memref<4xf32> to !other.descriptor
  %yc = affine.load %c[0] : memref<4xf32>
  %d = memref.alloc() : memref<4xf32>
  affine.for %i = 0 to 4 {
    %j = affine.load %where[%i] : memref<4xindex>
    memref.store %x, %d[%j] : memref<4xf32>
  }
  %yd = affine.load %d[0] : memref<4xf32>
  %e = memref.realloc %d : memref<4xf32> to memref<8xf32>
  %ye = affine.load %e[0] : memref<8xf32>
  return
}
func.func @written_through_a_lost_buffer(%n: index, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  cf.br ^loop(%a, %b : memref<4xf32>, memref<4xf32>)
^loop(%p: memref<4xf32>, %q: memref<4xf32>):
  memref.store %x, %p[%c0] : memref<4xf32>
  %again = "other.test"() : () -> i1
  cf.cond_br %again, ^loop(%q, %p : memref<4xf32>, memref<4xf32>), ^end
^end:
  %y = memref.load %a[%c0] : memref<4xf32>
  return %y : f32
}
func.func @one_cause(%x: f32) -> f32 {
  %t = memref.alloc() : memref<8xf32>
  affine.for %i = 0 to 8 {
    affine.store %x, %t[%i + 1] : memref<8xf32> // <- out-of-bounds
  }
  %y = affine.load %t[0] : memref<8xf32>
  return %y : f32
}
func.func private @fill_half(%t: memref<8xf32>, %x: f32) {
  affine.for %i = 0 to 4 {
    affine.store %x, %t[%i] : memref<8xf32>
  }
  return
}
func.func @callee_fills_half(%x: f32) {
  %t = memref.alloc() : memref<8xf32>
  func.call @fill_half(%t, %x) : (memref<8xf32>, f32) -> ()
  %y = affine.load %t[3] : memref<8xf32>
  %z = affine.load %t[4] : memref<8xf32> // <- uninitialized-read
  return
}
func.func @too_few_threads_fill_the_tile(%a: memref<64xf32>) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %c63 = arith.constant 63 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1)
      workgroup(%tile: memref<64xf32, #gpu.address_space<workgroup>>) {
    %x = memref.load %a[%tx] : memref<64xf32>
    memref.store %x, %tile[%tx] : memref<64xf32, #gpu.address_space<workgroup>>
    gpu.barrier
    %mirror = arith.subi %c63, %tx : index
    %y = memref.load %tile[%mirror] : memref<64xf32, #gpu.address_space<workgroup>> // <- uninitialized-read
    gpu.terminator
  }
  return
}

// Tensors.

func.func @the_empty_tensor_stays_empty(%x: f32) {
  %c0 = arith.constant 0 : index
  %empty = tensor.empty() : tensor<4xf32>
  %one = tensor.insert %x into %empty[%c0] : tensor<4xf32>
  %y = tensor.extract %one[%c0] : tensor<4xf32>
  %z = tensor.extract %empty[%c0] : tensor<4xf32> // <- uninitialized-read
  return
}
func.func @an_empty_sparse_tensor_is_all_zeros(%i: index) {
  %empty = tensor.empty() : tensor<4xf32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>
  %y = tensor.extract %empty[%i] : tensor<4xf32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>
  return
}
func.func @a_tile_is_left_out(%part: tensor<4xf32>) {
  %c11 = arith.constant 11 : index
  %c12 = arith.constant 12 : index
  %empty = tensor.empty() : tensor<16xf32>
  %r = scf.forall (%i) = (0) to (12) step (4) shared_outs(%out = %empty) -> tensor<16xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [4] [1] : tensor<4xf32> into tensor<16xf32>
    }
  }
  %y = tensor.extract %r[%c11] : tensor<16xf32>
  %z = tensor.extract %r[%c12] : tensor<16xf32> // <- uninitialized-read
  return
}

// Vectors and linalg.

func.func @mask_leaves_lanes_unwritten(%v: vector<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %t = memref.alloca() : memref<8xf32>
  %six = vector.constant_mask [6] : vector<8xi1>
  vector.maskedstore %t[%c0], %six, %v : memref<8xf32>, vector<8xi1>, vector<8xf32>
  %same = vector.transfer_read %t[%c0], %x, %six : memref<8xf32>, vector<8xf32>
  %staged = memref.alloca() : memref<8xf32>
  %moved = vector.load %t[%c0] : memref<8xf32>, vector<8xf32>
  vector.store %moved, %staged[%c0] : memref<8xf32>, vector<8xf32>
  %all = vector.transfer_read %t[%c0], %x : memref<8xf32>, vector<8xf32> // <- uninitialized-read
  return
}
func.func @fill_of_another_tensor(%a: tensor<4x4xf32>, %zero: f32) {
  %empty = tensor.empty() : tensor<4x4xf32>
  %filled = linalg.fill ins(%zero : f32) outs(%empty : tensor<4x4xf32>) -> tensor<4x4xf32>
  %right = linalg.matmul ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%filled : tensor<4x4xf32>) -> tensor<4x4xf32>
  %sum = linalg.add ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%empty : tensor<4x4xf32>) -> tensor<4x4xf32>
  %wrong = linalg.matmul ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%empty : tensor<4x4xf32>) -> tensor<4x4xf32> // <- uninitialized-read
  return
}
func.func @tiled_product_into_an_empty_tensor(%a: tensor<?x8xf32>, %b: tensor<8x8xf32>) -> tensor<?x8xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = tensor.dim %a, %c0 : tensor<?x8xf32>
  %empty = tensor.empty(%n) : tensor<?x8xf32>
  %r = scf.for %i = %c0 to %n step %c4 iter_args(%out = %empty) -> tensor<?x8xf32> {
    %rows = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%n]
    %left = tensor.extract_slice %a[%i, 0] [%rows, 8] [1, 1] : tensor<?x8xf32> to tensor<?x8xf32>
    %tile = tensor.extract_slice %out[%i, 0] [%rows, 8] [1, 1] : tensor<?x8xf32> to tensor<?x8xf32>
    %part = linalg.matmul ins(%left, %b : tensor<?x8xf32>, tensor<8x8xf32>) outs(%tile : tensor<?x8xf32>) -> tensor<?x8xf32> // <- uninitialized-read
    %next = tensor.insert_slice %part into %out[%i, 0] [%rows, 8] [1, 1] : tensor<?x8xf32> into tensor<?x8xf32>
    scf.yield %next : tensor<?x8xf32>
  }
  return %r : tensor<?x8xf32>
}
func.func @promoted_tile_is_not_padded(%a: memref<3x4xf32>, %b: memref<4x4xf32>, %c: memref<4x4xf32>) {
  %blank = memref.alloc() : memref<4x4xf32>
  linalg.copy ins(%blank : memref<4x4xf32>) outs(%c : memref<4x4xf32>)
  %full = memref.alloc() : memref<4x4xf32>
  %part = memref.subview %full[0, 0] [3, 4] [1, 1] : memref<4x4xf32> to memref<3x4xf32, strided<[4, 1]>>
  linalg.copy ins(%a : memref<3x4xf32>) outs(%part : memref<3x4xf32, strided<[4, 1]>>)
  linalg.matmul ins(%full, %b : memref<4x4xf32>, memref<4x4xf32>) outs(%c : memref<4x4xf32>) // <- uninitialized-read
  return
}
func.func @pooling_window_is_only_a_shape(%a: tensor<1x8x1xf32>, %out: tensor<1x7x1xf32>) -> tensor<1x7x1xf32> {
  %window = tensor.empty() : tensor<2xf32>
  %r = linalg.pooling_nwc_max ins(%a, %window : tensor<1x8x1xf32>, tensor<2xf32>) outs(%out : tensor<1x7x1xf32>) -> tensor<1x7x1xf32>
  return %r : tensor<1x7x1xf32>
}
func.func @one_half_is_inserted_twice(%a: tensor<4xf32>, %o: tensor<8xf32>) -> tensor<8xf32> {
  %e = tensor.empty() : tensor<8xf32>
  %x = tensor.insert_slice %a into %e[0][4][1] : tensor<4xf32> into tensor<8xf32>
  %y = tensor.insert_slice %a into %x[0][4][1] : tensor<4xf32> into tensor<8xf32>
  %r = linalg.exp ins(%y: tensor<8xf32>) outs(%o: tensor<8xf32>) -> tensor<8xf32> // <- uninitialized-read
  return %r : tensor<8xf32>
}
func.func @last_tile_is_never_inserted(%a: tensor<4xf32>, %o: tensor<16xf32>) -> tensor<16xf32> {
  %e = tensor.empty() : tensor<16xf32>
  %y = scf.forall (%i) = (0) to (12) step (4) shared_outs(%s = %e) -> tensor<16xf32> {
    scf.forall.in_parallel { tensor.parallel_insert_slice %a into %s[%i][4][1] : tensor<4xf32> into tensor<16xf32> }
  }
  %r = linalg.exp ins(%y: tensor<16xf32>) outs(%o: tensor<16xf32>) -> tensor<16xf32> // <- uninitialized-read
  return %r : tensor<16xf32>
}
func.func @last_lane_of_a_copy_wins(%x: f32) {
  %a = memref.alloc() : memref<2xf32>
  %b = memref.alloc() : memref<f32>
  affine.store %x, %a[1] : memref<2xf32>
  linalg.generic {indexing_maps=[affine_map<(i)->(i)>,affine_map<(i)->()>],iterator_types=["reduction"]} ins(%a:memref<2xf32>) outs(%b:memref<f32>) {
  ^b(%p:f32,%q:f32):
    linalg.yield %p : f32
  }
  %z = affine.load %b[] : memref<f32>
  return
}
func.func @target_was_exposed_before_the_copy(%o: memref<4xf32>) {
  %e = memref.alloc() : memref<4xf32>
  %s = memref.alloc() : memref<4xf32>
  %p = memref.extract_aligned_pointer_as_index %s : memref<4xf32> -> index
  memref.copy %e, %s : memref<4xf32> to memref<4xf32>
  "foo.write"(%p) : (index) -> ()
  linalg.exp ins(%s: memref<4xf32>) outs(%o: memref<4xf32>)
  return
}
func.func @copy_is_transposed_on_its_way(%x: f32) {
  %c0 = arith.constant 0 : index
  %a = memref.alloc() : memref<2x2xf32>
  %b = memref.alloc() : memref<2x2xf32>
  affine.store %x, %a[0,1] : memref<2x2xf32>
  %v = vector.transfer_read %a[%c0,%c0], %x {permutation_map = affine_map<(i,j)->(j,i)>} : memref<2x2xf32>, vector<2x2xf32>
  vector.transfer_write %v, %b[%c0,%c0] : vector<2x2xf32>, memref<2x2xf32>
  %y = affine.load %b[1,0] : memref<2x2xf32>
  return
}
func.func @clone_of_an_unwritten_buffer(%o: memref<4xf32>) {
  %e = memref.alloc() : memref<4xf32>
  %s = bufferization.clone %e : memref<4xf32> to memref<4xf32>
  linalg.exp ins(%s: memref<4xf32>) outs(%o: memref<4xf32>) // <- uninitialized-read
  return
}
func.func @only_later_trips_use_the_copy(%x: f32, %o: memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %c0 = arith.constant 0 : index
  affine.for %t = 0 to 4 {
    memref.copy %a, %b : memref<4xf32> to memref<4xf32>
    %later = arith.cmpi ne, %t, %c0 : index
    scf.if %later { linalg.exp ins(%b: memref<4xf32>) outs(%o: memref<4xf32>) }
    linalg.fill ins(%x: f32) outs(%a: memref<4xf32>)
  }
  return
}
!row = memref<?xf32, strided<[1], offset: ?>>
func.func @lowered_rows_of_a_dynamic_matrix(%m: index, %n: index, %x: f32) {
  %a = memref.alloc(%m, %n) : memref<?x?xf32>
  affine.for %k = 0 to 3 {
    affine.for %i = 0 to %m {
      %at = arith.muli %i, %n : index
      %row = memref.reinterpret_cast %a to offset: [%at], sizes: [%n], strides: [1] : memref<?x?xf32> to !row
      affine.for %j = 0 to %n {
        %old = affine.load %row[%j] : !row // <- uninitialized-read
        %new = arith.addf %old, %x : f32
        affine.store %new, %row[%j] : !row
      }
    }
    linalg.fill ins(%x : f32) outs(%a : memref<?x?xf32>)
  }
  return
}
