// Each op reads back as it was printed, in both forms, and is printed as MLIR prints it.
// RUN: memref-opt %s > %t
// RUN: memref-opt %s --mlir-print-op-generic > %t.generic
// RUN: memref-opt %t | diff - %t
// RUN: memref-opt %t.generic | diff - %t
// RUN: %if mlir-opt %{ mlir-opt-22 %s | diff - %t %}
// RUN: %if mlir-opt %{ mlir-opt-22 %s --mlir-print-op-generic | diff - %t.generic %}

func.func @index_sums(%i: index) {
  %0 = index.add %i, %i
  %1 = index.sub %0, %i
  %2 = index.mul %1, %i {note}
  return
}

func.func @index_quotients(%i: index) {
  %0 = index.divs %i, %i
  %1 = index.divu %i, %i
  %2 = index.ceildivs %i, %i
  %3 = index.ceildivu %i, %i
  %4 = index.floordivs %i, %i
  %5 = index.rems %i, %i
  %6 = index.remu %i, %i
  return
}

func.func @index_extremes(%i: index) {
  %0 = index.maxs %i, %i
  %1 = index.maxu %i, %i
  %2 = index.mins %i, %i
  %3 = index.minu %i, %i
  return
}

func.func @index_bits(%i: index) {
  %0 = index.shl %i, %i
  %1 = index.shrs %i, %i
  %2 = index.shru %i, %i
  %3 = index.and %i, %i
  %4 = index.or %i, %i
  %5 = index.xor %i, %i
  return
}

func.func @index_casts(%i: index, %n: i32) {
  %0 = index.casts %n : i32 to index
  %1 = index.castu %0 : index to ui8
  %2 = index.cmp ult(%0, %i)
  return
}

func.func @index_constants() {
  %0 = index.constant -4
  %1 = index.bool.constant true
  %2 = index.sizeof
  return
}

func.func @undefined(%b: i1) {
  %0 = ub.poison : vector<4xf32>
  %1 = ub.poison <#ub.poison> : i32
  cf.cond_br %b, ^never, ^end
^never:
  ub.unreachable
^end:
  return
}

func.func @ids() {
  %0 = gpu.thread_id x
  %1 = gpu.block_dim y upper_bound 4
  %2 = gpu.block_id z
  %3 = gpu.grid_dim x
  %4 = gpu.global_id y
  return
}

func.func @cluster_ids() {
  %0 = gpu.cluster_id x
  %1 = gpu.cluster_dim y
  %2 = gpu.cluster_block_id z
  %3 = gpu.cluster_dim_blocks x upper_bound 8
  return
}

func.func @subgroup_ids() {
  %0 = gpu.lane_id upper_bound 32
  %1 = gpu.subgroup_id : index
  %2 = gpu.num_subgroups upper_bound 2 : index
  %3 = gpu.subgroup_size : index
  return
}

func.func @launch(%i: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %i, %gy = %i, %gz = %i)
      threads(%tx, %ty, %tz) in (%sx = %i, %sy = %i, %sz = %i) {
    gpu.barrier
    gpu.terminator
  }
  return
}

func.func @launch_with_everything(%i: index, %n: i32, %t: !gpu.async.token) {
  %0 = gpu.launch async [%t]
      clusters(%cx, %cy, %cz) in (%x = %i, %y = %i, %z = %i)
      blocks(%bx, %by, %bz) in (%gx = %i, %gy = %i, %gz = %i)
      threads(%tx, %ty, %tz) in (%sx = %i, %sy = %i, %sz = %i)
      dynamic_shared_memory_size %n module(@a) function(@b)
      workgroup(%w : memref<4xf32, #gpu.address_space<workgroup>>)
      private(%p : memref<2xf32, 5>) {
    %1 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    gpu.terminator
  } {note}
  return
}

func.func @launch_is_an_affine_scope(%i: index, %d: memref<?xf32>) {
  affine.for %j = 0 to 4 {
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %i, %gy = %i, %gz = %i)
        threads(%tx, %ty, %tz) in (%sx = %i, %sy = %i, %sz = %i) {
      %0 = affine.load %d[symbol(%tx) + %j] : memref<?xf32>
      gpu.terminator
    }
  }
  return
}

gpu.module @device_function {
  gpu.func @f(%a: f32 {my.flag}) -> f32 workgroup(%w : memref<4xf32, 3> {llvm.align = 16})
      private(%p : memref<4xf32>) {
    gpu.return %a : f32
  }
}

gpu.module @kernel {
  gpu.func @k(%a: memref<4xf32>) kernel attributes {known_block_size = array<i32: 4, 2, 1>} {
    gpu.return
  }
}

gpu.module @targets [#nvvm.target] attributes {note} {
}

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @k(%a: memref<?xf32>, %x: f32) kernel {
      gpu.return
    }
  }
  func.func @launch_kernel(%i: index, %f: f32, %d: memref<?xf32>) {
    gpu.launch_func @kernels::@k blocks in (%i, %i, %i) threads in (%i, %i, %i)
        args(%d : memref<?xf32>, %f : f32)
    return
  }
}

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @k() kernel {
      gpu.return
    }
  }
  func.func @launch_later(%i: index, %n: i32, %l: i64, %t: !gpu.async.token) {
    %0 = gpu.launch_func async [%t] @kernels::@k clusters in (%n, %n, %n)
        blocks in (%n, %n, %n) threads in (%n, %n, %n) : i32
        dynamic_shared_memory_size %n
    gpu.launch_func <%l : i64> @kernels::@k blocks in (%i, %i, %i) threads in (%i, %i, %i) {note}
    return
  }
}

func.func @tokens(%t: !gpu.async.token) {
  %0 = gpu.wait async
  %1 = gpu.wait async [%0, %t]
  gpu.wait [%1]
  gpu.wait
  return
}

func.func @alloc(%i: index) {
  %0 = gpu.alloc (%i) : memref<?x4xf32>
  gpu.dealloc %0 : memref<?x4xf32>
  return
}

func.func @alloc_later(%i: index, %d: memref<?xf32>, %t: !gpu.async.token) {
  %0, %1 = gpu.alloc async [%t] host_shared ()[%i] : memref<4xf32, strided<[1], offset: ?>>
  %2 = gpu.dealloc async [%1] %d : memref<?xf32>
  return
}

func.func @copy(%a: memref<4x?xf32>, %b: memref<4x8xf32, 1>) {
  %0 = gpu.memcpy async %a, %b : memref<4x?xf32>, memref<4x8xf32, 1>
  return
}

func.func @fill(%f: f32, %d: memref<?xf32>) {
  gpu.memset %d, %f : memref<?xf32>, f32
  return
}

func.func @driver(%n: i32, %u: memref<*xf32>) {
  gpu.host_register %u : memref<*xf32>
  gpu.host_unregister %u : memref<*xf32>
  gpu.set_default_device %n
  return
}

func.func @print(%i: index, %f: f32, %d: memref<?xf32>) {
  gpu.printf "done\n"
  gpu.printf "%d: %f\n", %i, %f : index, f32
  return
}

func.func @all_reduce(%n: i32) {
  %0 = gpu.all_reduce maxsi %n uniform {} : (i32) -> i32
  return
}

func.func @all_reduce_by_region(%f: f32) {
  %0 = gpu.all_reduce %f {
  ^bb0(%x: f32, %y: f32):
    gpu.yield %y : f32
  } : (f32) -> f32
  return
}

func.func @subgroup_reduce(%n: i32, %v: vector<4xf32>) {
  %0 = gpu.subgroup_reduce minnumf %v uniform cluster(size = 4, stride = 2) : (vector<4xf32>) -> vector<4xf32>
  %1 = gpu.subgroup_reduce xor %n cluster(size = 8) : (i32) -> i32
  return
}

func.func @exchange(%n: i32, %f: f32, %v: vector<4xf32>) {
  %0, %1 = gpu.shuffle down %f, %n, %n : f32
  %2, %3 = gpu.rotate %v, 3, 4 : vector<4xf32>
  return
}

func.func @broadcast(%n: i32, %f: f32, %v: vector<4xf32>) {
  %0 = gpu.subgroup_broadcast %f, first_active_lane : f32
  %1 = gpu.subgroup_broadcast %v, specific_lane %n : vector<4xf32>
  return
}

func.func @load_matrix(%i: index, %m: memref<32x32xf16>) {
  %0 = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 32 : index, transpose}
      : memref<32x32xf16> -> !gpu.mma_matrix<16x8xf16, "AOp">
  return
}

func.func @store_matrix(%i: index, %m: memref<32x32xf16>, %C: !gpu.mma_matrix<16x4xf16, "COp">) {
  gpu.subgroup_mma_store_matrix %C, %m[%i, %i] {leadDimension = 32 : index}
      : !gpu.mma_matrix<16x4xf16, "COp">, memref<32x32xf16>
  return
}

func.func @multiply(%A: !gpu.mma_matrix<16x8xf16, "AOp">, %B: !gpu.mma_matrix<8x4xf16, "BOp">, %C: !gpu.mma_matrix<16x4xf16, "COp">) {
  %0 = gpu.subgroup_mma_compute %A, %B, %C
      : !gpu.mma_matrix<16x8xf16, "AOp">, !gpu.mma_matrix<8x4xf16, "BOp">
      -> !gpu.mma_matrix<16x4xf16, "COp">
  return
}

func.func @matrix_elements(%i: index, %h: f16) {
  %0 = gpu.subgroup_mma_constant_matrix %h : !gpu.mma_matrix<16x4xf16, "COp">
  %1 = gpu.subgroup_mma_extract_thread_local %0[%i] : !gpu.mma_matrix<16x4xf16, "COp"> -> f16
  %2 = gpu.subgroup_mma_insert_thread_local %1, %0[%i]
      : f16, !gpu.mma_matrix<16x4xf16, "COp"> -> !gpu.mma_matrix<16x4xf16, "COp">
  return
}

func.func @elementwise(%C: !gpu.mma_matrix<16x4xf16, "COp">) {
  %0 = gpu.subgroup_mma_elementwise negatef %C
      : (!gpu.mma_matrix<16x4xf16, "COp">) -> !gpu.mma_matrix<16x4xf16, "COp">
  return
}

func.func @lane_zero(%i: index) {
  gpu.warp_execute_on_lane_0(%i)[32] {
  } {note}
  return
}

func.func @distributed(%i: index, %v: vector<4xf32>) {
  %0 = gpu.warp_execute_on_lane_0(%i)[4] args(%v : vector<4xf32>) -> (vector<4xf32>) {
  ^bb0(%whole: vector<16xf32>):
    gpu.yield %whole : vector<16xf32>
  }
  return
}
