// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @cast(%n: i32) {
  // expected-error @+1 {{operand type 'i32' and result type 'i64' are cast incompatible}}
  %0 = index.casts %n : i32 to i64
  return
}

// -----

func.func @poison() {
  // expected-error @+1 {{custom op 'ub.poison' invalid kind of attribute specified}}
  %0 = ub.poison <1> : i32
  return
}

// -----

func.func @unnamed_token() {
  // expected-error @+1 {{custom op 'gpu.wait' needs to be named when marked 'async'}}
  gpu.wait async
  return
}

// -----

func.func @few_arguments(%i: index) {
  // expected-error @+1 {{unexpected number of region arguments}}
  "gpu.launch"(%i, %i, %i, %i, %i, %i) ({
  ^bb0(%a: index):
    gpu.terminator
  }) {operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}
      : (index, index, index, index, index, index) -> ()
  return
}

// -----

func.func @one_cluster_size(%i: index) {
  // expected-error @+1 {{cluster size must be all present}}
  "gpu.launch"(%i, %i, %i, %i, %i, %i, %i) ({
  }) {operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0>}
      : (index, index, index, index, index, index, index) -> ()
  return
}

// -----

func.func @other_end(%i: index) {
  // expected-note @+1 {{in 'gpu.launch' body region}}
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %i, %gy = %i, %gz = %i)
      threads(%tx, %ty, %tz) in (%sx = %i, %sy = %i, %sz = %i) {
    // expected-error @+1 {{expected 'gpu.terminator' or a terminator with successors}}
    gpu.yield
  }
  return
}

// -----

func.func @scalar_attribution(%i: index) {
  // expected-error @+1 {{expected memref type in attribution}}
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %i, %gy = %i, %gz = %i)
      threads(%tx, %ty, %tz) in (%sx = %i, %sy = %i, %sz = %i) workgroup(%w : f32) {
    gpu.terminator
  }
  return
}

// -----

gpu.module @other_space {
  // expected-error @+1 {{expected memory space private in attribution}}
  gpu.func @k() private(%p : memref<4xf32, #gpu.address_space<global>>) {
    gpu.return
  }
}

// -----

func.func @stray_end() {
  // expected-error @+1 {{expects parent op 'gpu.launch'}}
  gpu.terminator
  return
}

// -----

gpu.module @unnamed {
  // expected-error @+1 {{custom op 'gpu.func' gpu.func requires named arguments}}
  gpu.func @k(f32) {
    gpu.return
  }
}

// -----

gpu.module @twice {
  // expected-error @+1 {{custom op 'gpu.func' attribute 'sym_name' occurs more than once in the attribute list}}
  gpu.func @k() attributes {sym_name = "j"} {
    gpu.return
  }
}

// -----

gpu.module @no_name {
  // expected-error @+1 {{requires string attribute 'sym_name'}}
  "gpu.func"() ({
    gpu.return
  }) {function_type = () -> ()} : () -> ()
}

// -----

gpu.module @empty {
  // expected-error @+1 {{expected body with at least one block}}
  gpu.func @k() {
  }
}

// -----

gpu.module @kernel_result {
  // expected-error @+1 {{expected void return type for kernel function}}
  gpu.func @k(%a: f32) -> f32 kernel {
    gpu.return %a : f32
  }
}

// -----

gpu.module @no_arguments {
  // expected-error @+1 {{expected at least 1 arguments to body region}}
  "gpu.func"() ({
    gpu.return
  }) {function_type = (f32) -> (), sym_name = "k"} : () -> ()
}

// -----

gpu.module @argument_type {
  // expected-error @+1 {{expected body region argument #0 to be of type 'f32', got 'i32'}}
  "gpu.func"() ({
  ^bb0(%a: i32):
    gpu.return
  }) {function_type = (f32) -> (), sym_name = "k"} : () -> ()
}

// -----

gpu.module @two_sizes {
  // expected-error @+1 {{attribute 'known_grid_size' failed to satisfy constraint: i32 dense array attribute with 3 elements (if present)}}
  gpu.func @k() attributes {known_grid_size = array<i32: 1, 2>} {
    gpu.return
  }
}

// -----

// expected-error @+1 {{gpu.known_block_size must be a dense i32 array}}
func.func private @f() attributes {gpu.known_block_size = 3}

// -----

// expected-error @+1 {{gpu.known_grid_size must contain exactly 3 elements}}
func.func private @f() attributes {gpu.known_grid_size = array<i32: 3>}

// -----

// expected-error @+1 {{expected 'gpu.container_module' attribute to be attached to 'builtin.module'}}
func.func private @f() attributes {gpu.container_module}

// -----

gpu.module @result_count {
  // expected-note @+1 {{return type declared here}}
  gpu.func @f() -> f32 {
    // expected-error @+1 {{expected 1 result operands}}
    gpu.return
  }
}

// -----

gpu.module @result_type {
  gpu.func @f(%a: i32) -> f32 {
    // expected-error @+1 {{unexpected type `'i32'' for operand #0}}
    gpu.return %a : i32
  }
}

// -----

// expected-error @+1 {{attribute 'targets' failed to satisfy constraint: array of GPU target attributes with at least 1 elements}}
gpu.module @m [1] {
}

// -----

// expected-error @+1 {{attribute 'offloadingHandler' failed to satisfy constraint: any attribute with the `OffloadingTranslationAttrTrait` trait.}}
gpu.module @m <1> {
}

// -----

// expected-error @+1 {{region should have no arguments}}
gpu.module @m {
^bb0(%a: f32):
}

// -----

func.func @no_container(%i: index) {
  // expected-error @+1 {{expected the closest surrounding module to have the 'gpu.container_module' attribute}}
  gpu.launch_func @a::@k blocks in (%i, %i, %i) threads in (%i, %i, %i)
  return
}

// -----

module attributes {gpu.container_module} {
  func.func @no_module(%i: index) {
    // expected-error @+1 {{kernel container 'a' is undefined}}
    gpu.launch_func @a::@k blocks in (%i, %i, %i) threads in (%i, %i, %i)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  module @a {
    gpu.func @k() kernel {
      gpu.return
    }
  }
  func.func @plain_module(%i: index) {
    // expected-error @+1 {{kernel module 'a' is undefined}}
    gpu.launch_func @a::@k blocks in (%i, %i, %i) threads in (%i, %i, %i)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @a {}
  func.func @no_kernel(%i: index) {
    // expected-error @+1 {{kernel function '@a::@k' is undefined}}
    gpu.launch_func @a::@k blocks in (%i, %i, %i) threads in (%i, %i, %i)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @a {
    // expected-note @+1 {{see the kernel definition here}}
    memref.global "private" @k : memref<4xf32>
  }
  func.func @no_function(%i: index) {
    // expected-error @+1 {{referenced kernel '@a::@k' is not a function}}
    gpu.launch_func @a::@k blocks in (%i, %i, %i) threads in (%i, %i, %i)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @a {
    gpu.func @k() {
      gpu.return
    }
  }
  func.func @device_function(%i: index) {
    // expected-error @+1 {{kernel function is missing the 'gpu.kernel' attribute}}
    gpu.launch_func @a::@k blocks in (%i, %i, %i) threads in (%i, %i, %i)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @a {
    gpu.func @k() kernel {
      gpu.return
    }
  }
  func.func @operand_count(%i: index, %f: f32) {
    // expected-error @+1 {{got 1 kernel operands but expected 0}}
    gpu.launch_func @a::@k blocks in (%i, %i, %i) threads in (%i, %i, %i) args(%f : f32)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @a {
    gpu.func @k(%a: i32) kernel {
      gpu.return
    }
  }
  func.func @operand_type(%i: index, %f: f32) {
    // expected-error @+1 {{type of function argument 0 does not match}}
    gpu.launch_func @a::@k blocks in (%i, %i, %i) threads in (%i, %i, %i) args(%f : f32)
    return
  }
}

// -----

func.func @size_types(%i: index, %n: i32) {
  // expected-error @+1 {{failed to verify that all of {gridSizeX, gridSizeY, gridSizeZ, blockSizeX, blockSizeY, blockSizeZ} have same type}}
  "gpu.launch_func"(%i, %i, %i, %i, %i, %n) {kernel = @a::@k,
      operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0>}
      : (index, index, index, index, index, i32) -> ()
  return
}

// -----

func.func @dynamic_sizes(%i: index) {
  // expected-error @+1 {{incorrect number of dynamic sizes, has 1, expected 0}}
  %0 = gpu.alloc (%i) : memref<4xf32>
  return
}

// -----

func.func @symbols(%i: index) {
  // expected-error @+1 {{symbol operand count does not equal memref symbol count}}
  %0 = gpu.alloc ()[%i] : memref<4xf32>
  return
}

// -----

func.func @copy_elements(%m: memref<32x32xf16>, %d: memref<?xf32>) {
  // expected-error @+1 {{arguments have incompatible element type}}
  gpu.memcpy %d, %m : memref<?xf32>, memref<32x32xf16>
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<5xf32>) {
  // expected-error @+1 {{arguments have incompatible shape}}
  gpu.memcpy %a, %b : memref<4xf32>, memref<5xf32>
  return
}

// -----

func.func @fill(%n: i32, %d: memref<?xf32>) {
  // expected-error @+1 {{failed to verify that all of {dst, value} have same element type}}
  gpu.memset %d, %n : memref<?xf32>, i32
  return
}

// -----

func.func @shared_space() {
  // expected-error @+1 {{address space must be address_space<workgroup>}}
  %0 = gpu.dynamic_shared_memory : memref<?xi8, 3>
  return
}

// -----

func.func @shared_size() {
  // expected-error @+1 {{result memref type must be memref<?xi8, #gpu.address_space<workgroup>>}}
  %0 = gpu.dynamic_shared_memory : memref<4xi8, #gpu.address_space<workgroup>>
  return
}

// -----

func.func @kind(%f: f32) {
  // expected-error @+1 {{custom op 'gpu.all_reduce' invalid op kind}}
  %0 = gpu.all_reduce sum %f {} : (f32) -> f32
  return
}

// -----

func.func @kind_for_integers(%f: f32) {
  // expected-error @+1 {{`and` reduction operation is not compatible with type 'f32'}}
  %0 = gpu.all_reduce and %f {} : (f32) -> f32
  return
}

// -----

func.func @neither(%f: f32) {
  // expected-error @+1 {{expected either an op attribute or a non-empty body}}
  %0 = gpu.all_reduce %f {} : (f32) -> f32
  return
}

// -----

func.func @one_argument(%f: f32) {
  // expected-error @+1 {{expected two region arguments}}
  %0 = gpu.all_reduce %f {
  ^bb0(%x: f32):
    gpu.yield %x : f32
  } : (f32) -> f32
  return
}

// -----

func.func @argument_type(%f: f32) {
  // expected-error @+1 {{incorrect region argument type}}
  %0 = gpu.all_reduce %f {
  ^bb0(%x: f32, %y: i32):
    gpu.yield %x : f32
  } : (f32) -> f32
  return
}

// -----

func.func @two_yielded(%f: f32) {
  // expected-error @+1 {{expected one gpu.yield operand}}
  %0 = gpu.all_reduce %f {
  ^bb0(%x: f32, %y: f32):
    gpu.yield %x, %y : f32, f32
  } : (f32) -> f32
  return
}

// -----

func.func @yielded_type(%f: f32) {
  // expected-error @+1 {{incorrect gpu.yield type}}
  %0 = gpu.all_reduce %f {
  ^bb0(%x: f32, %y: f32):
    %1 = index.constant 0
    gpu.yield %1 : index
  } : (f32) -> f32
  return
}

// -----

func.func @no_yield(%f: f32) {
  // expected-error @+1 {{expected gpu.yield op in region}}
  %0 = gpu.all_reduce %f {
  ^bb0(%x: f32, %y: f32):
    ub.unreachable
  } : (f32) -> f32
  return
}

// -----

func.func @cluster_size(%f: f32) {
  // expected-error @+1 {{cluster size 3 is not a power of two}}
  %0 = gpu.subgroup_reduce add %f cluster(size = 3) : (f32) -> f32
  return
}

// -----

func.func @cluster_stride(%f: f32) {
  // expected-error @+1 {{cluster stride 3 is not a power of two}}
  %0 = gpu.subgroup_reduce add %f cluster(size = 4, stride = 3) : (f32) -> f32
  return
}

// -----

func.func @stride_alone(%f: f32) {
  // expected-error @+1 {{cluster stride can only be specified if cluster size is specified}}
  %0 = gpu.subgroup_reduce add %f {cluster_stride = 2 : i32} : (f32) -> f32
  return
}

// -----

func.func @shuffle_type(%n: i32, %f: f32) {
  // expected-error @+1 {{failed to verify that all of {value, shuffleResult} have same type}}
  %0, %1 = "gpu.shuffle"(%f, %n, %n) {mode = #gpu<shuffle_mode xor>} : (f32, i32, i32) -> (i32, i1)
  return
}

// -----

func.func @rotation(%f: f32) {
  // expected-error @+1 {{offset must be in the range [0, 4)}}
  %0, %1 = gpu.rotate %f, 4, 4 : f32
  return
}

// -----

func.func @no_lane(%f: f32) {
  // expected-error @+1 {{lane must be specified for `specific_lane` broadcast}}
  %0 = gpu.subgroup_broadcast %f, specific_lane : f32
  return
}

// -----

func.func @needless_lane(%n: i32, %f: f32) {
  // expected-error @+1 {{lane can only be specified for `specific_lane` broadcast}}
  %0 = gpu.subgroup_broadcast %f, first_active_lane %n : f32
  return
}

// -----

// expected-error @+1 {{MMAMatrixType must have exactly two dimensions}}
func.func private @f(!gpu.mma_matrix<16xf16, "AOp">)

// -----

// expected-error @+1 {{expected static shape}}
func.func private @f(!gpu.mma_matrix<?x4xf16, "AOp">)

// -----

// expected-error @+1 {{MMAMatrixType elements must be SI8, UI8, I32, F16, F32, or F64}}
func.func private @f(!gpu.mma_matrix<4x4xi8, "AOp">)

// -----

// expected-error @+1 {{operand expected to be one of AOp, BOp or COp}}
func.func private @f(!gpu.mma_matrix<4x4xf16, "DOp">)

// -----

func.func @f(%m: memref<8x8xf16, strided<[1, 8]>>, %i: index) {
  // expected-error @+1 {{expected source memref most minor dim must have unit stride}}
  %0 = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 8 : index}
      : memref<8x8xf16, strided<[1, 8]>> -> !gpu.mma_matrix<16x8xf16, "AOp">
  return
}

// -----

func.func @stored_role(%i: index, %m: memref<32x32xf16>, %A: !gpu.mma_matrix<16x8xf16, "AOp">) {
  // expected-error @+1 {{expected the operand matrix being stored to have 'COp' operand type}}
  gpu.subgroup_mma_store_matrix %A, %m[%i, %i] {leadDimension = 32 : index}
      : !gpu.mma_matrix<16x8xf16, "AOp">, memref<32x32xf16>
  return
}

// -----

func.func @order(%A: !gpu.mma_matrix<16x8xf16, "AOp">, %B: !gpu.mma_matrix<8x4xf16, "BOp">, %C: !gpu.mma_matrix<16x4xf16, "COp">) {
  // expected-error @+1 {{operands must be in the order AOp, BOp, COp}}
  %0 = gpu.subgroup_mma_compute %B, %A, %C
      : !gpu.mma_matrix<8x4xf16, "BOp">, !gpu.mma_matrix<16x8xf16, "AOp">
      -> !gpu.mma_matrix<16x4xf16, "COp">
  return
}

// -----

func.func @f(%A: !gpu.mma_matrix<16x8xf16, "AOp">, %B: !gpu.mma_matrix<4x4xf16, "BOp">,
    %C: !gpu.mma_matrix<16x4xf16, "COp">) {
  // expected-error @+1 {{operand shapes do not satisfy matmul constraints}}
  %0 = gpu.subgroup_mma_compute %A, %B, %C
      : !gpu.mma_matrix<16x8xf16, "AOp">, !gpu.mma_matrix<4x4xf16, "BOp">
      -> !gpu.mma_matrix<16x4xf16, "COp">
  return
}

// -----

func.func @no_matrix(%f: f32) {
  // expected-error @+1 {{custom op 'gpu.subgroup_mma_constant_matrix' 'res' must be MMAMatrix type, but got 'f32'}}
  %0 = gpu.subgroup_mma_constant_matrix %f : f32
  return
}

// -----

func.func @extracted(%i: index, %C: !gpu.mma_matrix<16x4xf16, "COp">) {
  // expected-error @+1 {{failed to verify that value type matches element type of mma_matrix}}
  %0 = gpu.subgroup_mma_extract_thread_local %C[%i] : !gpu.mma_matrix<16x4xf16, "COp"> -> f32
  return
}

// -----

func.func @warp_arguments(%i: index, %f: f32) {
  // expected-error @+1 {{expected same number op arguments and block arguments.}}
  gpu.warp_execute_on_lane_0(%i)[4] args(%f : f32) {
  }
  return
}

// -----

func.func @warp_results(%i: index) {
  // expected-error @+1 {{expected same number of yield operands and return values.}}
  %0 = gpu.warp_execute_on_lane_0(%i)[4] -> f32 {
  }
  return
}

// -----

func.func @warp_scalars(%i: index, %h: f16) {
  // expected-error @+1 {{expected vector type for distributed operands.}}
  %0 = gpu.warp_execute_on_lane_0(%i)[4] -> f32 {
    gpu.yield %h : f16
  }
  return
}

// -----

func.func @warp_rank(%i: index, %v: vector<4xf32>) {
  // expected-error @+1 {{expected distributed vectors to have same rank and element type.}}
  %0 = gpu.warp_execute_on_lane_0(%i)[4] -> vector<1x1xf32> {
    gpu.yield %v : vector<4xf32>
  }
  return
}

// -----

func.func @warp_multiple(%i: index, %v: vector<4xf32>) {
  // expected-error @+1 {{expected expanded vector dimension #0 (4) to be a multipler of the distributed vector dimension (3)}}
  %0 = gpu.warp_execute_on_lane_0(%i)[4] -> vector<3xf32> {
    gpu.yield %v : vector<4xf32>
  }
  return
}

// -----

func.func @warp_size(%i: index, %v: vector<4xf32>) {
  // expected-error @+1 {{incompatible distribution dimensions from 'vector<4xf32>' to 'vector<2xf32>' with warp size = 4}}
  %0 = gpu.warp_execute_on_lane_0(%i)[4] -> vector<2xf32> {
    gpu.yield %v : vector<4xf32>
  }
  return
}

// -----

func.func @attribution_without_a_name(%n: index) {
  // expected-error@+1 {{expected SSA operand}}
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) workgroup(memref<4xf32, 3>) {
    gpu.terminator
  }
  return
}

// -----

func.func @grid_of_two_sizes(%n: index) {
  // expected-error@+1 {{expected ','}}
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    gpu.terminator
  }
  return
}

// -----

func.func @grid_of_four_sizes(%n: index) {
  // expected-error@+1 {{expected ')'}}
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n, %z = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    gpu.terminator
  }
  return
}

// -----

func.func @attribution_with_attributes(%n: index) {
  // expected-error@+1 {{expected ')' in argument list}}
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) private(%p : memref<4xf32, 5> {my.flag}) {
    gpu.terminator
  }
  return
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @k() kernel {
      gpu.return
    }
  }
  func.func @cluster_sizes_of_two_types(%n: index, %m: i32) {
    // expected-error@+1 {{'gpu.launch_func' op expects types of the cluster dimensions must be the same}}
    "gpu.launch_func"(%n, %n, %n, %n, %n, %n, %n, %n, %m) <{kernel = @kernels::@k, operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0>}> : (index, index, index, index, index, index, index, index, i32) -> ()
    return
  }
}

// -----

func.func @product_of_another_type(%a: !gpu.mma_matrix<8x8xf16, "AOp">, %b: !gpu.mma_matrix<8x8xf16, "BOp">, %c: !gpu.mma_matrix<8x8xf16, "COp">) {
  // expected-error@+1 {{'gpu.subgroup_mma_compute' op failed to verify that all of {opC, res} have same type}}
  "gpu.subgroup_mma_compute"(%a, %b, %c) : (!gpu.mma_matrix<8x8xf16, "AOp">, !gpu.mma_matrix<8x8xf16, "BOp">, !gpu.mma_matrix<8x8xf16, "COp">) -> !gpu.mma_matrix<8x8xf32, "COp">
  return
}

// -----

// expected-error@+1 {{expected ':'}}
gpu.module @kernels [dense<1>] {
}
