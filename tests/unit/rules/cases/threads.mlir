// Launches, kernels and the memory of devices.
// RUN: %if mlir-opt %{ mlir-opt-22 %s --mlir-print-op-generic | diff - %t.generic %}

func.func @one_block_too_many(%a: memref<60xi8>, %x: i8) {
  %c1 = index.constant 1
  %c4 = index.constant 4
  %c16 = index.constant 16
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c16, %sy = %c1, %sz = %c1) {
    %id = gpu.global_id x
    memref.store %x, %a[%id] : memref<60xi8> // <- out-of-bounds
    gpu.terminator
  }
  return
}

func.func @sizes_follow_the_buffer(%a: memref<?xi8>, %x: i8) {
  %c0 = index.constant 0
  %c1 = index.constant 1
  %n = memref.dim %a, %c0 : memref<?xi8>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {
    memref.store %x, %a[%tx] : memref<?xi8>
    gpu.barrier
    %next = index.add %tx, %c1
    %y = memref.load %a[%next] : memref<?xi8> // <- out-of-bounds
    gpu.terminator
  }
  return
}

func.func @shared_tile(%a: memref<4x16xi8>) {
  %c1 = index.constant 1
  %c4 = index.constant 4
  %c16 = index.constant 16
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c16, %sy = %c1, %sz = %c1)
      workgroup(%tile : memref<16xi8, 3>) private(%own : memref<i8, 5>) {
    %x = memref.load %a[%bx, %tx] : memref<4x16xi8>
    memref.store %x, %own[] : memref<i8, 5>
    %y = memref.load %own[] : memref<i8, 5>
    memref.store %y, %tile[%tx] : memref<16xi8, 3>
    gpu.barrier
    %z = affine.load %tile[15 - symbol(%tx)] : memref<16xi8, 3>
    memref.store %z, %a[%bx, %tx] : memref<4x16xi8>
    gpu.terminator
  }
  return
}

func.func @tile_half_filled(%x: i8) {
  %c1 = index.constant 1
  %c4 = index.constant 4
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) workgroup(%tile : memref<8xi8, 3>) {
    memref.store %x, %tile[%tx] : memref<8xi8, 3>
    gpu.barrier
    %y = affine.load %tile[7 - symbol(%tx)] : memref<8xi8, 3> // <- uninitialized-read
    gpu.terminator
  }
  return
}

func.func @each_thread_allocates_the_same_tile(%x: i8) {
  %c1 = index.constant 1
  %c4 = index.constant 4
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %tile = memref.alloc() : memref<4xi8, #gpu.address_space<workgroup>>
    memref.store %x, %tile[%tx] : memref<4xi8, #gpu.address_space<workgroup>>
    gpu.barrier
    %y = affine.load %tile[3 - symbol(%tx)] : memref<4xi8, #gpu.address_space<workgroup>>
    memref.dealloc %tile : memref<4xi8, #gpu.address_space<workgroup>>
    gpu.terminator
  }
  return
}

func.func @other_threads_fill_the_tile(%x: i8) {
  %tile = memref.alloc() : memref<4xi8, 3>
  %id = gpu.thread_id x upper_bound 4
  memref.store %x, %tile[%id] : memref<4xi8, 3>
  gpu.barrier
  %y = affine.load %tile[3 - symbol(%id)] : memref<4xi8, 3>
  return
}

func.func @a_barrier_orders_no_blocks(%a: memref<4xi8>, %x: i8) {
  %c1 = index.constant 1
  %c4 = index.constant 4
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    memref.store %x, %a[%bx] : memref<4xi8>
    gpu.barrier
    %y = affine.load %a[3 - symbol(%bx)] : memref<4xi8> // <- data-race
    gpu.terminator
  }
  return
}

func.func @each_block_has_its_own_copy(%tile: memref<4xindex, 3>) {
  %c1 = index.constant 1
  %c4 = index.constant 4
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    memref.store %bx, %tile[%tx] : memref<4xindex, 3>
    gpu.terminator
  }
  return
}

func.func @all_store_the_same_sum(%sum: memref<i32>) {
  %c1 = index.constant 1
  %c4 = index.constant 4
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %own = index.casts %tx : index to i32
    %total = gpu.all_reduce add %own {} : (i32) -> i32
    memref.store %total, %sum[] : memref<i32>
    gpu.terminator
  }
  return
}

func.func @too_few_shared_bytes() {
  %c1 = index.constant 1
  %c4 = index.constant 4
  %c16 = index.constant 16
  %bytes = arith.constant 16 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) dynamic_shared_memory_size %bytes {
    %all = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %x = memref.load %all[%c16] : memref<?xi8, #gpu.address_space<workgroup>> // <- out-of-bounds
    gpu.terminator
  }
  return
}

func.func @device_memory(%host: memref<4xi8>, %x: i8) {
  %device = gpu.alloc () : memref<4xi8>
  gpu.memset %device, %x : memref<4xi8>, i8
  gpu.dealloc %device : memref<4xi8>
  gpu.memcpy %host, %device : memref<4xi8>, memref<4xi8> // <- use-after-free
  return
}

func.func @unreachable_guards(%a: memref<4xi8>, %i: index) {
  %c4 = index.constant 4
  %fits = index.cmp ult(%i, %c4)
  cf.cond_br %fits, ^read, ^never
^never:
  ub.unreachable
^read:
  %past = index.add %i, %c4
  %x = memref.load %a[%past] : memref<4xi8> // <- out-of-bounds
  return
}

gpu.module @kernels {
  gpu.func @a_bound_refutes_nothing(%a: memref<4xi8>, %x: i8) kernel {
    %id = gpu.thread_id x upper_bound 16
    memref.store %x, %a[%id] : memref<4xi8>
    gpu.return
  }
  gpu.func @some_threads_may_call_it(%a: memref<4xi8>, %x: i8)
      attributes {known_block_size = array<i32: 16, 1, 1>} {
    %id = gpu.thread_id x
    memref.store %x, %a[%id] : memref<4xi8>
    gpu.return
  }
  gpu.func @all_store_one_argument(%a: memref<f32>, %b: memref<16xf32>, %x: f32) kernel
      attributes {known_block_size = array<i32: 16, 1, 1>} {
    %id = gpu.thread_id x
    memref.store %x, %a[] : memref<f32>
    memref.store %x, %b[%id] : memref<16xf32>
    gpu.return
  }
  gpu.func @rows_of_a_matrix(%a: memref<20x16xf16>) kernel {
    %c0 = index.constant 0
    %c8 = index.constant 8
    %m = gpu.subgroup_mma_load_matrix %a[%c8, %c0] {leadDimension = 16 : index} // <- out-of-bounds
        : memref<20x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
    gpu.return
  }
}
