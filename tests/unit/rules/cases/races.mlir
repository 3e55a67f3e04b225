// Parallel loops.

func.func @stencil_in_place(%a: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  affine.parallel (%i) = (1) to (symbol(%n)) {
    %left = affine.load %a[%i - 1] : memref<?xf32>
    affine.store %left, %a[%i] : memref<?xf32> // <- data-race
  }
  return
}
func.func @halves(%a: memref<?xf32>, %n: index) {
  affine.parallel (%i) = (0) to (symbol(%n)) {
    %x = affine.load %a[%i] : memref<?xf32>
    affine.store %x, %a[%i + symbol(%n)] : memref<?xf32>
  }
  return
}
func.func @dynamic_reduction_dim(%a: memref<?x?xf32>, %sums: memref<?xf32>, %n: index, %m: index) {
  scf.forall (%i, %j) in (%n, %m) {
    %x = memref.load %a[%i, %j] : memref<?x?xf32>
    %old = memref.load %sums[%i] : memref<?xf32>
    %new = arith.addf %old, %x : f32
    memref.store %new, %sums[%i] : memref<?xf32> // <- data-race
  }
  return
}
func.func @hoisted_scratch(%a: memref<8x4xf32>, %b: memref<8x4xf32>) {
  %scratch = memref.alloc() : memref<4xf32>
  scf.forall (%i) in (8) {
    %from = memref.subview %a[%i, 0] [1, 4] [1, 1] : memref<8x4xf32> to memref<4xf32, strided<[1], offset: ?>>
    %to = memref.subview %b[%i, 0] [1, 4] [1, 1] : memref<8x4xf32> to memref<4xf32, strided<[1], offset: ?>>
    memref.copy %from, %scratch : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32> // <- data-race
    memref.copy %scratch, %to : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>
  }
  return
}
func.func @own_scratch(%a: memref<8x4xf32>, %b: memref<8x4xf32>) {
  scf.forall (%i) in (8) {
    %scratch = memref.alloca() : memref<4xf32>
    %from = memref.subview %a[%i, 0] [1, 4] [1, 1] : memref<8x4xf32> to memref<4xf32, strided<[1], offset: ?>>
    %to = memref.subview %b[%i, 0] [1, 4] [1, 1] : memref<8x4xf32> to memref<4xf32, strided<[1], offset: ?>>
    memref.copy %from, %scratch : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32>
    memref.copy %scratch, %to : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>
  }
  return
}
func.func @row_pitch_too_small(%a: memref<64xi32>) {
  affine.parallel (%i, %j) = (0, 0) to (8, 8) {
    %x = arith.index_cast %i : index to i32
    affine.store %x, %a[%i * 7 + %j] : memref<64xi32> // <- data-race
  }
  return
}
func.func @delinearized(%a: memref<8x8xi32>) {
  affine.parallel (%k) = (0) to (64) {
    %x = arith.index_cast %k : index to i32
    affine.store %x, %a[%k floordiv 8, %k mod 8] : memref<8x8xi32>
  }
  return
}
func.func @transposed_in_place(%a: memref<512x512xf32>) {
  %t = memref.transpose %a (i, j) -> (j, i) : memref<512x512xf32> to memref<512x512xf32, strided<[1, 512]>>
  affine.parallel (%i, %j) = (0, 0) to (512, 512) {
    %x = affine.load %t[%i, %j] : memref<512x512xf32, strided<[1, 512]>>
    affine.store %x, %a[%i, %j] : memref<512x512xf32> // <- data-race
  }
  return
}
func.func @swapped_triangles(%a: memref<512x512xf32>) {
  affine.parallel (%i) = (0) to (512) {
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      %x = affine.load %a[%j, %i] : memref<512x512xf32>
      %y = affine.load %a[%i, %j] : memref<512x512xf32>
      affine.store %x, %a[%i, %j] : memref<512x512xf32>
      affine.store %y, %a[%j, %i] : memref<512x512xf32>
    }
  }
  return
}
func.func @arena_slots_overlap(%arena: memref<1024xi8>) {
  scf.forall (%t) in (4) {
    %shift = affine.apply affine_map<(t) -> (t * 16)>(%t)
    %slot = memref.view %arena[%shift][] : memref<1024xi8> to memref<16xi32>
    %x = arith.index_cast %t : index to i32
    affine.for %i = 0 to 16 {
      affine.store %x, %slot[%i] : memref<16xi32> // <- data-race
    }
  }
  return
}
func.func @arena_slots(%arena: memref<1024xi8>) {
  scf.forall (%t) in (4) {
    %shift = affine.apply affine_map<(t) -> (t * 64)>(%t)
    %slot = memref.view %arena[%shift][] : memref<1024xi8> to memref<16xi32>
    %x = arith.index_cast %t : index to i32
    affine.for %i = 0 to 16 {
      affine.store %x, %slot[%i] : memref<16xi32>
    }
  }
  return
}

// What is no race.

func.func @one_same_value(%flag: memref<f32>, %a: memref<8xf32>, %b: memref<8xf32>, %x: f32) {
  affine.parallel (%i, %unused) = (0, 0) to (8, 4) {
    affine.store %x, %flag[] : memref<f32>
    %y = affine.load %a[%i] : memref<8xf32>
    %z = math.sqrt %y : f32
    affine.store %z, %b[%i] : memref<8xf32>
  }
  return
}
func.func @one_same_number(%a: memref<10xindex>) {
  scf.forall (%i) in (9) {
    %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
    memref.store %i, %a[%i] : memref<10xindex>
    memref.store %next, %a[%next] : memref<10xindex>
  }
  return
}
func.func @last_one_wins(%last: memref<f32>, %a: memref<8xf32>) {
  affine.parallel (%i) = (0) to (8) {
    %y = affine.load %a[%i] : memref<8xf32>
    affine.store %y, %last[] : memref<f32> // <- data-race
  }
  return
}
func.func @scatter(%to: memref<8xindex>, %a: memref<8xf32>, %b: memref<8xf32>) {
  scf.forall (%i) in (8) {
    %j = memref.load %to[%i] : memref<8xindex>
    %x = memref.load %a[%i] : memref<8xf32>
    memref.store %x, %b[%j] : memref<8xf32>
  }
  return
}
func.func @search_for_a_unique_key(%keys: memref<8xi32>, %key: i32, %found: memref<index>) {
  scf.forall (%i) in (8) {
    %one = memref.load %keys[%i] : memref<8xi32>
    %is_it = arith.cmpi eq, %one, %key : i32
    scf.if %is_it {
      memref.store %i, %found[] : memref<index>
    }
  }
  return
}
func.func private @lock()
func.func private @unlock()
func.func @locked(%sum: memref<index>) {
  scf.forall (%i) in (8) {
    func.call @lock() : () -> ()
    %old = memref.load %sum[] : memref<index>
    %new = arith.addi %old, %i : index
    memref.store %new, %sum[] : memref<index>
    func.call @unlock() : () -> ()
  }
  scf.forall (%i) in (8) {
    "other.critical"() ({
      memref.store %i, %sum[] : memref<index>
      "other.end"() : () -> ()
    }) : () -> ()
  }
  return
}
func.func @reduction(%a: memref<8xf32>, %zero: f32) -> f32 {
  %sum = affine.parallel (%i) = (0) to (8) reduce ("addf") -> f32 {
    %x = affine.load %a[%i] : memref<8xf32>
    affine.yield %x : f32
  }
  return %sum : f32
}

// Tiles of tensors.

func.func @tiles_wider_than_their_step(%t: tensor<?xf32>, %part: tensor<8xf32>, %n: index) -> tensor<?xf32> {
  %r = scf.forall (%i) = (0) to (%n) step (4) shared_outs(%out = %t) -> tensor<?xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [8] [1] : tensor<8xf32> into tensor<?xf32> // <- data-race
    }
  }
  return %r : tensor<?xf32>
}
func.func @two_results_of_one_tensor(%t: tensor<8xf32>, %part: tensor<4xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %r:2 = scf.forall (%i) = (0) to (8) step (4) shared_outs(%a = %t, %b = %t) -> (tensor<8xf32>, tensor<8xf32>) {
    %j = affine.apply affine_map<(i) -> (4 - i)>(%i)
    %old = tensor.extract_slice %a[%j] [4] [1] : tensor<8xf32> to tensor<4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %a[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
      tensor.parallel_insert_slice %old into %b[%j] [4] [1] : tensor<4xf32> into tensor<8xf32>
    }
  }
  return %r#0, %r#1 : tensor<8xf32>, tensor<8xf32>
}

// Threads and barriers.

func.func @next_trip_overwrites_the_tile(%a: memref<?x32xf32>, %out: memref<?x32xf32>, %rows: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c31 = arith.constant 31 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1)
      workgroup(%tile: memref<32xf32, #gpu.address_space<workgroup>>) {
    %mirror = arith.subi %c31, %tx : index
    scf.for %k = %c0 to %rows step %c1 {
      %x = memref.load %a[%k, %tx] : memref<?x32xf32>
      memref.store %x, %tile[%tx] : memref<32xf32, #gpu.address_space<workgroup>>
      gpu.barrier
      %y = memref.load %tile[%mirror] : memref<32xf32, #gpu.address_space<workgroup>> // <- data-race
      memref.store %y, %out[%k, %tx] : memref<?x32xf32>
    }
    gpu.terminator
  }
  return
}
func.func @double_buffered(%a: memref<?x32xf32>, %out: memref<?x32xf32>, %rows: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c31 = arith.constant 31 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1)
      workgroup(%tile: memref<2x32xf32, #gpu.address_space<workgroup>>) {
    %mirror = arith.subi %c31, %tx : index
    scf.for %k = %c0 to %rows step %c1 {
      %side = arith.remui %k, %c2 : index
      %x = memref.load %a[%k, %tx] : memref<?x32xf32>
      memref.store %x, %tile[%side, %tx] : memref<2x32xf32, #gpu.address_space<workgroup>>
      gpu.barrier
      %y = memref.load %tile[%side, %mirror] : memref<2x32xf32, #gpu.address_space<workgroup>>
      memref.store %y, %out[%k, %tx] : memref<?x32xf32>
    }
    gpu.terminator
  }
  return
}
func.func @barrier_orders_no_blocks(%a: memref<65xf32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %i = affine.apply affine_map<()[b, t] -> (b * 32 + t)>()[%bx, %tx]
    %next = arith.addi %i, %c1 : index
    %x = memref.load %a[%next] : memref<65xf32>
    gpu.barrier
    memref.store %x, %a[%i] : memref<65xf32> // <- data-race
    gpu.terminator
  }
  return
}
func.func @tree_reduction_without_barrier(%a: memref<64xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %end = scf.while (%s = %c32) : (index) -> index {
      %more = arith.cmpi ugt, %s, %c0 : index
      scf.condition(%more) %s : index
    } do {
    ^bb0(%half: index):
      %is_active = arith.cmpi ult, %tx, %half : index
      scf.if %is_active {
        %other = arith.addi %tx, %half : index
        %x = memref.load %a[%other] : memref<64xf32> // <- data-race
        %y = memref.load %a[%tx] : memref<64xf32>
        %z = arith.addf %x, %y : f32
        memref.store %z, %a[%tx] : memref<64xf32>
      }
      %next = arith.shrui %half, %c1 : index
      scf.yield %next : index
    }
    gpu.terminator
  }
  return
}
func.func @tree_reduction(%a: memref<64xf32>, %out: memref<32xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    scf.for %k = %c0 to %c6 step %c1 {
      %half = arith.shrui %c32, %k : index
      %is_active = arith.cmpi ult, %tx, %half : index
      scf.if %is_active {
        %other = arith.addi %tx, %half : index
        %x = memref.load %a[%other] : memref<64xf32>
        %y = memref.load %a[%tx] : memref<64xf32>
        %z = arith.addf %x, %y : f32
        memref.store %z, %a[%tx] : memref<64xf32>
      }
      gpu.barrier
    }
    %sum = memref.load %a[%c0] : memref<64xf32>
    memref.store %sum, %out[%tx] : memref<32xf32>
    gpu.terminator
  }
  return
}
func.func @shifted_tree_without_barrier(%a: memref<64xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    scf.for %k = %c0 to %c6 step %c1 {
      %half = arith.shrui %c32, %k : index
      %is_active = arith.cmpi ult, %tx, %half : index
      scf.if %is_active {
        %other = arith.addi %tx, %half : index
        %x = memref.load %a[%other] : memref<64xf32>
        memref.store %x, %a[%tx] : memref<64xf32> // <- data-race
      }
    }
    gpu.terminator
  }
  return
}
func.func @counter_read_too_early(%out: memref<32xi32>, %one: i32, %zero: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1)
      workgroup(%count: memref<i32, #gpu.address_space<workgroup>>) {
    %is_first = arith.cmpi eq, %tx, %c0 : index
    scf.if %is_first {
      memref.store %zero, %count[] : memref<i32, #gpu.address_space<workgroup>>
    }
    gpu.barrier
    %old = memref.atomic_rmw addi %one, %count[] : (i32, memref<i32, #gpu.address_space<workgroup>>) -> i32
    %total = memref.load %count[] : memref<i32, #gpu.address_space<workgroup>> // <- data-race
    memref.store %total, %out[%tx] : memref<32xi32>
    gpu.terminator
  }
  return
}
func.func @grid_stride(%a: memref<?xf32>, %blocks: index, %y: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %y, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %first = affine.apply affine_map<()[b, t] -> (b * 64 + t)>()[%bx, %tx]
    %all = arith.muli %gx, %sx : index
    scf.for %i = %first to %n step %all {
      %x = memref.load %a[%i] : memref<?xf32>
      %z = arith.negf %x : f32
      memref.store %z, %a[%i] : memref<?xf32>
    }
    gpu.terminator
  }
  return
}
func.func @stride_of_a_block(%a: memref<4096xf32>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c64 = arith.constant 64 : index
  %n = arith.constant 4096 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %first = affine.apply affine_map<()[b, t] -> (b * 64 + t)>()[%bx, %tx]
    scf.for %i = %first to %n step %sx {
      %x = memref.load %a[%i] : memref<4096xf32>
      %z = arith.negf %x : f32
      memref.store %z, %a[%i] : memref<4096xf32> // <- data-race
    }
    gpu.terminator
  }
  return
}

// Through calls.

func.func private @add_to(%sums: memref<4xf32>, %i: index, %x: f32) {
  %old = memref.load %sums[%i] : memref<4xf32>
  %new = arith.addf %old, %x : f32
  memref.store %new, %sums[%i] : memref<4xf32>
  return
}
func.func private @put(%to: memref<f32>, %x: f32) {
  memref.store %x, %to[] : memref<f32>
  return
}
func.func @calls(%sums: memref<4xf32>, %last: memref<f32>, %x: f32) {
  scf.forall (%i) in (4) {
    func.call @add_to(%sums, %i, %x) : (memref<4xf32>, index, f32) -> ()
    func.call @put(%last, %x) : (memref<f32>, f32) -> ()
  }
  scf.forall (%i, %j) in (4, 2) {
    func.call @add_to(%sums, %i, %x) : (memref<4xf32>, index, f32) -> () // <- data-race
  }
  scf.forall (%i) in (4) {
    %y = memref.load %sums[%i] : memref<4xf32>
    func.call @put(%last, %y) : (memref<f32>, f32) -> () // <- data-race
  }
  return
}

// Vectors and linalg.

!band = memref<8x4xf32, strided<[16, 1], offset: ?>>
!depth = memref<4x8xf32, strided<[8, 1], offset: ?>>
func.func @split_along_the_reduction(%a: memref<8x16xf32>, %b: memref<16x8xf32>, %c: memref<8x8xf32>) {
  scf.forall (%k) = (0) to (16) step (4) {
    %left = memref.subview %a[0, %k] [8, 4] [1, 1] : memref<8x16xf32> to !band
    %right = memref.subview %b[%k, 0] [4, 8] [1, 1] : memref<16x8xf32> to !depth
    linalg.matmul ins(%left, %right : !band, !depth) outs(%c : memref<8x8xf32>) // <- data-race
  }
  return
}
func.func @fills_of_one_value_and_of_several(%a: memref<8x16xf32>, %x: f32) {
  scf.forall (%k) = (0) to (12) step (2) {
    %tile = memref.subview %a[0, %k] [8, 4] [1, 1] : memref<8x16xf32> to !band
    linalg.fill ins(%x : f32) outs(%tile : !band)
  }
  scf.forall (%k) = (0) to (12) step (2) {
    %tile = memref.subview %a[0, %k] [8, 4] [1, 1] : memref<8x16xf32> to !band
    %number = arith.index_cast %k : index to i32
    %y = arith.sitofp %number : i32 to f32
    linalg.fill ins(%y : f32) outs(%tile : !band) // <- data-race
  }
  return
}
func.func @vectors_wider_than_their_step(%a: memref<64xf32>, %b: memref<64xf32>, %x: f32) {
  %c3 = arith.constant 3 : index
  scf.forall (%i) = (0) to (60) step (3) {
    %mask = vector.create_mask %c3 : vector<4xi1>
    %v = vector.transfer_read %a[%i], %x, %mask : memref<64xf32>, vector<4xf32>
    %w = arith.negf %v : vector<4xf32>
    vector.transfer_write %w, %a[%i], %mask : vector<4xf32>, memref<64xf32>
    vector.transfer_write %w, %b[%i] : vector<4xf32>, memref<64xf32> // <- data-race
  }
  return
}
func.func @privatized_by_an_opaque_op(%a: memref<f32>) {
  "other.private"(%a) ({
  ^bb0(%own: memref<f32>):
    scf.forall (%i) in (8) {
      %x = memref.load %own[] : memref<f32>
      memref.store %x, %own[] : memref<f32>
    }
    "other.end"() : () -> ()
  }) : (memref<f32>) -> ()
  return
}
func.func @last_vector_is_shifted_inwards(%a: memref<30xf32>, %b: memref<30xf32>, %c: memref<30xf32>, %x: f32) {
  scf.forall (%t) in (4) {
    %i = affine.min affine_map<(t) -> (t * 8, 22)>(%t)
    %v = vector.transfer_read %a[%i], %x : memref<30xf32>, vector<8xf32>
    %scale = vector.broadcast %x : f32 to vector<8xf32>
    %w = arith.mulf %v, %scale : vector<8xf32>
    vector.store %w, %b[%i] : memref<30xf32>, vector<8xf32>
    %reversed = vector.shuffle %w, %w [7, 6, 5, 4, 3, 2, 1, 0] : vector<8xf32>, vector<8xf32>
    vector.store %reversed, %c[%i] : memref<30xf32>, vector<8xf32> // <- data-race
  }
  return
}
!tile = memref<8xf32, strided<[1], offset: ?>>
func.func @tiles_overlap_and_agree(%a: memref<30xf32>, %b: memref<30xf32>, %c: memref<30xf32>, %d: memref<30xf32>) {
  scf.forall (%i) = (0) to (22) step (6) {
    %from = memref.subview %a[%i] [8] [1] : memref<30xf32> to !tile
    %copy = memref.subview %b[%i] [8] [1] : memref<30xf32> to !tile
    memref.copy %from, %copy : !tile to !tile
    %power = memref.subview %c[%i] [8] [1] : memref<30xf32> to !tile
    linalg.exp ins(%from : !tile) outs(%power : !tile)
    %first = memref.subview %a[0] [8] [1] : memref<30xf32> to memref<8xf32, strided<[1]>>
    %shifted = memref.subview %d[%i] [8] [1] : memref<30xf32> to !tile
    linalg.exp ins(%first : memref<8xf32, strided<[1]>>) outs(%shifted : !tile) // <- data-race
  }
  return
}
func.func @one_number_fills_the_tiles(%t: tensor<30xf32>, %x: f32) -> tensor<30xf32> {
  %r = scf.forall (%i) = (0) to (22) step (6) shared_outs(%out = %t) -> tensor<30xf32> {
    %old = tensor.extract_slice %out[%i] [8] [1] : tensor<30xf32> to tensor<8xf32>
    %new = linalg.fill ins(%x : f32) outs(%old : tensor<8xf32>) -> tensor<8xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %out[%i] [8] [1] : tensor<8xf32> into tensor<30xf32>
    }
  }
  return %r : tensor<30xf32>
}
func.func @reduction_is_marked_parallel(%a: memref<8x4xf32>, %b: memref<8xf32>) {
  linalg.generic {indexing_maps=[affine_map<(i,j)->(i,j)>,affine_map<(i,j)->(i)>],iterator_types=["parallel","parallel"]} ins(%a:memref<8x4xf32>) outs(%b:memref<8xf32>) { // <- data-race
  ^b(%x:f32,%y:f32):
    %s = arith.addf %x,%y : f32
    linalg.yield %s : f32
  }
  return
}
func.func @parallel_loop_has_one_trip(%a: memref<8x1xf32>, %b: memref<8xf32>) {
  linalg.generic {indexing_maps=[affine_map<(i,j)->(i,j)>,affine_map<(i,j)->(i)>],iterator_types=["parallel","parallel"]} ins(%a:memref<8x1xf32>) outs(%b:memref<8xf32>) {
  ^b(%x:f32,%y:f32):
    %s = arith.addf %x,%y : f32
    linalg.yield %s : f32
  }
  return
}
