// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @apply_with_a_symbol_for_a_dim(%n: index) {
  // expected-error @+1 {{custom op 'affine.apply' dimension or symbol index mismatch}}
  %r = affine.apply affine_map<(d0) -> (d0)>()[%n]
  return
}

// -----

func.func @apply_with_two_results(%n: index) {
  // expected-error @+1 {{'affine.apply' op requires one result}}
  %r:2 = affine.apply affine_map<(d0) -> (d0, d0)>(%n)
  return
}

// -----

func.func @apply_of_a_map_with_two_results(%n: index) {
  // expected-error @+1 {{'affine.apply' op mapping must produce one value}}
  %r = "affine.apply"(%n) <{map = affine_map<(d0) -> (d0, d0)>}> : (index) -> index
  return
}

// -----

func.func @apply_of_a_set(%n: index) {
  // expected-error @+1 {{custom op 'affine.apply' invalid kind of attribute specified}}
  %r = affine.apply affine_set<(d0) : (d0 >= 0)>(%n)
  return
}

// -----

func.func @apply_with_a_dim_for_a_symbol() {
  affine.for %i = 0 to 8 {
    // expected-error @+1 {{dimensional operand cannot be used as a symbol}}
    %r = affine.apply affine_map<()[s0] -> (s0)>()[%i]
  }
  return
}

// -----

func.func @min_with_too_few_operands(%n: index) {
  // expected-error @+1 {{'affine.min' op operand count and affine map dimension and symbol count must match}}
  %r = affine.min affine_map<(d0, d1) -> (d0, d1)>(%n)
  return
}

// -----

func.func @max_of_nothing() {
  // expected-error @+1 {{'affine.max' op affine map expect at least one result}}
  %r = affine.max affine_map<() -> ()>()
  return
}

// -----

func.func @delinearize_into_too_few(%n: index) {
  // expected-error @+1 {{'affine.delinearize_index' op should return an index for each basis element and up to one extra index}}
  %r = affine.delinearize_index %n into (2, 4) : index
  return
}

// -----

func.func @delinearize_by_zero(%n: index) {
  // expected-error @+1 {{'affine.delinearize_index' op no basis element may be statically non-positive}}
  %r:2 = affine.delinearize_index %n into (2, 0) : index, index
  return
}

// -----

func.func @delinearize_with_a_stray_size(%n: index) {
  // expected-error @+1 {{'affine.delinearize_index' op mismatch between dynamic and static basis (kDynamic marker but no corresponding dynamic basis entry) -- this can only happen due to an incorrect fold/rewrite}}
  %r = "affine.delinearize_index"(%n, %n) <{static_basis = array<i64: 2>}> : (index, index) -> index
  return
}

// -----

func.func @linearize_by_too_many(%n: index) {
  // expected-error @+1 {{'affine.linearize_index' op should be passed a basis element for each index except possibly the first}}
  %r = affine.linearize_index [%n] by (2, 4) : index
  return
}

// -----

func.func @linearize_to_a_float(%n: index) {
  // expected-error @+1 {{custom op 'affine.linearize_index' invalid kind of type specified: expected builtin.index, but found 'f32'}}
  %r = affine.linearize_index [%n] by (2) : f32
  return
}

// -----

func.func @for_without_max() {
  // expected-error @+1 {{custom op 'affine.for' lower loop bound affine map with multiple results requires 'max' prefix}}
  affine.for %i = affine_map<() -> (0, 1)>() to 8 {}
  return
}

// -----

func.func @for_without_min() {
  // expected-error @+1 {{custom op 'affine.for' upper loop bound affine map with multiple results requires 'min' prefix}}
  affine.for %i = 0 to affine_map<() -> (8, 9)>() {}
  return
}

// -----

func.func @for_with_too_few_dims() {
  // expected-error @+1 {{custom op 'affine.for' dim operand count and affine map dim count must match}}
  affine.for %i = 0 to affine_map<(d0) -> (d0)>() {}
  return
}

// -----

func.func @for_with_too_few_symbols() {
  // expected-error @+1 {{custom op 'affine.for' symbol operand count and affine map symbol count must match}}
  affine.for %i = 0 to affine_map<()[s0] -> (s0)>() {}
  return
}

// -----

func.func @for_up_to_a_set() {
  // expected-error @+1 {{custom op 'affine.for' expected valid affine map representation for loop bounds}}
  affine.for %i = 0 to affine_set<() : ()>() {}
  return
}

// -----

func.func @for_up_to_nothing() {
  // expected-error @+1 {{'affine.for' op expected upper bound map to have at least one result}}
  affine.for %i = 0 to affine_map<() -> ()>() {}
  return
}

// -----

func.func @for_with_a_negative_step() {
  // expected-error @+1 {{custom op 'affine.for' expected step to be representable as a positive signed integer}}
  affine.for %i = 0 to 8 step -1 {}
  return
}

// -----

func.func @for_with_too_many_types(%f: f32) {
  // expected-error @+1 {{custom op 'affine.for' mismatch between the number of loop-carried values and results}}
  %r:2 = affine.for %i = 0 to 8 iter_args(%a = %f) -> (f32, f32) {}
  return
}

// -----

func.func @for_with_a_wrong_counter() {
  // expected-error @+1 {{'affine.for' op expected body to have a single index argument for the induction variable}}
  "affine.for"() <{lowerBoundMap = affine_map<() -> (0)>, upperBoundMap = affine_map<() -> (4)>, step = 1 : index}> ({
  ^entry(%i: i32):
    affine.yield
  }) : () -> ()
  return
}

// -----

func.func @for_up_to_a_dim() {
  affine.for %i = 0 to 8 {
    // expected-error @+1 {{'affine.for' op operand cannot be used as a symbol}}
    affine.for %j = 0 to %i {}
  }
  return
}

// -----

func.func @for_yields_nothing(%f: f32) {
  %r = affine.for %i = 0 to 8 iter_args(%a = %f) -> f32 {
    // expected-error @+1 {{'affine.yield' op parent of yield must have same number of results as the yield operands}}
    affine.yield
  }
  return
}

// -----

func.func @for_yields_a_wrong_type(%n: index, %f: f32) {
  %r = affine.for %i = 0 to 8 iter_args(%a = %f) -> f32 {
    // expected-error @+1 {{'affine.yield' op types mismatch between yield op and its parent}}
    affine.yield %n : index
  }
  return
}

// -----

func.func @for_ends_otherwise() {
  // expected-error @+1 {{'affine.for' op expects region #0 to have 0 or 1 blocks}}
  affine.for %i = 0 to 8 {
    cf.br ^next
  ^next:
  }
  return
}

// -----

func.func @yield_in_a_function() {
  // expected-error @+1 {{'affine.yield' op only terminates affine.if/for/parallel regions}}
  affine.yield
^next:
  return
}

// -----

func.func @if_with_too_few_dims() {
  // expected-error @+1 {{custom op 'affine.if' dim operand count and integer set dim count must match}}
  affine.if affine_set<(d0) : (d0 >= 0)>() {}
  return
}

// -----

func.func @if_with_too_few_symbols() {
  // expected-error @+1 {{custom op 'affine.if' symbol operand count and integer set symbol count must match}}
  affine.if affine_set<()[s0] : (s0 >= 0)>() {}
  return
}

// -----

func.func @if_with_too_many_operands(%n: index) {
  // expected-error @+1 {{'affine.if' op operand count and condition integer set dimension and symbol count must match}}
  "affine.if"(%n) <{condition = affine_set<() : ()>}> ({
    affine.yield
  }, {}) : (index) -> ()
  return
}

// -----

func.func @if_on_a_map() {
  // expected-error @+1 {{custom op 'affine.if' invalid kind of attribute specified}}
  affine.if affine_map<() -> (0)>() {}
  return
}

// -----

func.func @if_without_else(%f: f32) {
  // expected-error @+2 {{'affine.if' op along control flow edge from parent to parent: region branch point has 0 operands, but region successor needs 1 inputs}}
  // expected-note @+1 {{region branch point}}
  %r = affine.if affine_set<() : ()>() -> f32 {
    affine.yield %f : f32
  }
  return
}

// -----

func.func @if_on_an_scf_counter(%n: index) {
  scf.for %i = %n to %n step %n {
    // expected-error @+1 {{'affine.if' op operand cannot be used as a dimension id}}
    affine.if affine_set<(d0) : (d0 >= 0)>(%i) {}
  }
  return
}

// -----

func.func @parallel_with_too_few_bounds() {
  // expected-error @+1 {{'affine.parallel' op the number of region arguments (2) and the number of map groups for lower (1) and upper bound (1), and the number of steps (2) must all match}}
  affine.parallel (%i, %j) = (0) to (8) {}
  return
}

// -----

func.func @parallel_with_a_variable_step(%n: index) {
  // expected-error @+1 {{custom op 'affine.parallel' steps must be constant integers}}
  affine.parallel (%i) = (0) to (8) step (%n) {}
  return
}

// -----

func.func @parallel_with_an_unknown_reduction() {
  // expected-error @+1 {{custom op 'affine.parallel' invalid reduction value: "mean"}}
  %r = affine.parallel (%i) = (0) to (8) reduce ("mean") -> f32 {}
  return
}

// -----

func.func @parallel_without_a_reduction(%f: f32) {
  // expected-error @+1 {{'affine.parallel' op a reduction must be specified for each output}}
  %r = affine.parallel (%i) = (0) to (8) -> f32 {
    affine.yield %f : f32
  }
  return
}

// -----

func.func @parallel_adds_floats_as_integers(%f: f32) {
  // expected-error @+1 {{'affine.parallel' op result type cannot match reduction attribute}}
  %r = affine.parallel (%i) = (0) to (8) reduce ("addi") -> f32 {
    affine.yield %f : f32
  }
  return
}

// -----

func.func @parallel_with_a_signless_maximum(%k: i32) {
  // expected-error @+1 {{'affine.parallel' op result type cannot match reduction attribute}}
  %r = affine.parallel (%i) = (0) to (8) reduce ("maxs") -> i32 {
    affine.yield %k : i32
  }
  return
}

// -----

func.func @parallel_with_wrong_groups() {
  // expected-error @+1 {{'affine.parallel' op expected lower bounds map to have 2 results}}
  "affine.parallel"() <{lowerBoundsGroups = dense<2> : tensor<1xi32>, lowerBoundsMap = affine_map<() -> (0)>, reductions = [], steps = [1], upperBoundsGroups = dense<1> : tensor<1xi32>, upperBoundsMap = affine_map<() -> (8)>}> ({
  ^entry(%i: index):
    affine.yield
  }) : () -> ()
  return
}

// -----

func.func @parallel_up_to_a_dim() {
  affine.for %i = 0 to 8 {
    // expected-error @+1 {{'affine.parallel' op operand cannot be used as a symbol}}
    affine.parallel (%j) = (0) to (symbol(%i)) {}
  }
  return
}

// -----

func.func @load_with_too_few_subscripts(%m: memref<8x8xf32>) {
  // expected-error @+1 {{'affine.load' op affine map num results must equal memref rank}}
  %r = affine.load %m[0] : memref<8x8xf32>
  return
}

// -----

func.func @load_from_a_tensor(%t: tensor<4xf32>) {
  // expected-error @+1 {{custom op 'affine.load' invalid kind of type specified: expected builtin.memref, but found 'tensor<4xf32>'}}
  %r = affine.load %t[0] : tensor<4xf32>
  return
}

// -----

func.func @load_of_a_wrong_type(%m: memref<8x8xf32>) {
  // expected-error @+1 {{'affine.load' op result type must match element type of memref}}
  %r = "affine.load"(%m) <{map = affine_map<() -> (0, 0)>}> : (memref<8x8xf32>) -> i32
  return
}

// -----

func.func @load_with_too_many_operands(%n: index, %m: memref<8x8xf32>) {
  // expected-error @+1 {{'affine.load' op expects as many subscripts as affine map inputs}}
  %r = "affine.load"(%m, %n) <{map = affine_map<() -> (0, 0)>}> : (memref<8x8xf32>, index) -> f32
  return
}

// -----

func.func @load_at_a_sum_of_counters(%m: memref<8x8xf32>) {
  affine.for %i = 0 to 4 {
    %sum = arith.addi %i, %i : index
    // expected-error @+1 {{'affine.load' op operand cannot be used as a dimension id}}
    %r = affine.load %m[%sum, 0] : memref<8x8xf32>
  }
  return
}

// -----

func.func @load_at_a_carried_value(%n: index, %m: memref<8x8xf32>) {
  %r = affine.for %i = 0 to 4 iter_args(%a = %n) -> index {
    // expected-error @+1 {{'affine.load' op operand cannot be used as a dimension id}}
    %x = affine.load %m[%a, 0] : memref<8x8xf32>
    affine.yield %a : index
  }
  return
}

// -----

func.func @load_at_a_quotient(%n: index, %m: memref<8x8xf32>) {
  affine.for %i = 0 to 4 {
    %q = arith.divui %n, %n : index
    // expected-error @+1 {{'affine.load' op operand cannot be used as a dimension id}}
    %r = affine.load %m[%q, 0] : memref<8x8xf32>
  }
  return
}

// -----

func.func @load_at_a_varying_size(%m: memref<8x8xf32>) {
  %zero = arith.constant 0 : index
  affine.for %i = 0 to 4 {
    %a = memref.alloc(%i) : memref<?xf32>
    %size = memref.dim %a, %zero : memref<?xf32>
    // expected-error @+1 {{'affine.load' op operand cannot be used as a dimension id}}
    %r = affine.load %m[%size, 0] : memref<8x8xf32>
  }
  return
}

// -----

func.func @store_of_a_wrong_type(%k: i32, %m: memref<8x8xf32>) {
  // expected-error @+1 {{'affine.store' op value to store must have the same type as memref element type}}
  "affine.store"(%k, %m) <{map = affine_map<() -> (0, 0)>}> : (i32, memref<8x8xf32>) -> ()
  return
}

// -----

func.func @store_with_a_dim_for_a_symbol(%f: f32, %m: memref<8x8xf32>) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{'affine.store' op operand cannot be used as a symbol}}
    affine.store %f, %m[symbol(%i), 0] : memref<8x8xf32>
  }
  return
}

// -----

func.func @vector_load_of_other_elements(%m: memref<8x8xf32>) {
  // expected-error @+1 {{'affine.vector_load' op requires memref and vector types of the same elemental type}}
  %r = affine.vector_load %m[0, 0] : memref<8x8xf32>, vector<4xi32>
  return
}

// -----

func.func @vector_load_of_a_scalar(%m: memref<8x8xf32>) {
  // expected-error @+1 {{custom op 'affine.vector_load' invalid kind of type specified: expected builtin.vector, but found 'f32'}}
  %r = affine.vector_load %m[0, 0] : memref<8x8xf32>, f32
  return
}

// -----

func.func @prefetch_to_run(%m: memref<8x8xf32>) {
  // expected-error @+1 {{custom op 'affine.prefetch' rw specifier has to be 'read' or 'write'}}
  affine.prefetch %m[0, 0], run, locality<3>, data : memref<8x8xf32>
  return
}

// -----

func.func @prefetch_to_disk(%m: memref<8x8xf32>) {
  // expected-error @+1 {{custom op 'affine.prefetch' cache type has to be 'data' or 'instr'}}
  affine.prefetch %m[0, 0], read, locality<3>, disk : memref<8x8xf32>
  return
}

// -----

func.func @prefetch_too_near(%m: memref<8x8xf32>) {
  // expected-error @+1 {{'affine.prefetch' op attribute 'localityHint' failed to satisfy constraint: 32-bit signless integer attribute whose minimum value is 0 whose maximum value is 3}}
  affine.prefetch %m[0, 0], read, locality<4>, data : memref<8x8xf32>
  return
}

// -----

func.func @prefetch_with_too_few_subscripts(%m: memref<8x8xf32>) {
  // expected-error @+1 {{'affine.prefetch' op affine.prefetch affine map num results must equal memref rank}}
  affine.prefetch %m[0], read, locality<3>, data : memref<8x8xf32>
  return
}

// -----

func.func @prefetch_at_an_scf_counter(%n: index, %m: memref<8x8xf32>) {
  scf.for %i = %n to %n step %n {
    // expected-error @+1 {{'affine.prefetch' op index must be a valid dimension or symbol identifier}}
    affine.prefetch %m[%i, 0], read, locality<3>, data : memref<8x8xf32>
  }
  return
}

// -----

func.func @dma_with_one_stride_operand(%n: index, %m: memref<8x8xf32>) {
  // expected-error @+1 {{custom op 'affine.dma_start' expected two stride related operands}}
  affine.dma_start %m[0, 0], %m[1, 0], %m[2, 0], %n, %n : memref<8x8xf32>, memref<8x8xf32>, memref<8x8xf32>
  return
}

// -----

func.func @dma_with_two_types(%n: index, %m: memref<8x8xf32>) {
  // expected-error @+1 {{custom op 'affine.dma_start' expected three types}}
  affine.dma_start %m[0, 0], %m[1, 0], %m[2, 0], %n : memref<8x8xf32>, memref<8x8xf32>
  return
}

// -----

func.func @dma_to_a_tensor(%n: index, %m: memref<8x8xf32>, %t: tensor<4xf32>) {
  // expected-error @+1 {{'affine.dma_start' op expected DMA destination to be of memref type}}
  affine.dma_start %m[0, 0], %t[0], %m[2, 0], %n : memref<8x8xf32>, tensor<4xf32>, memref<8x8xf32>
  return
}

// -----

func.func @dma_at_an_scf_counter(%n: index, %m: memref<8x8xf32>) {
  scf.for %i = %n to %n step %n {
    // expected-error @+1 {{'affine.dma_start' op dst index must be a valid dimension or symbol identifier}}
    affine.dma_start %m[0, 0], %m[%i, 0], %m[2, 0], %n : memref<8x8xf32>, memref<8x8xf32>, memref<8x8xf32>
  }
  return
}

// -----

func.func @dma_waits_for_a_tensor(%n: index, %t: tensor<4xf32>) {
  // expected-error @+1 {{custom op 'affine.dma_wait' expected tag to be of memref type}}
  affine.dma_wait %t[0], %n : tensor<4xf32>
  return
}

// -----

func.func @dma_waits_at_a_float(%n: index, %f: f32, %m: memref<8x8xf32>) {
  // expected-error @+1 {{'affine.dma_wait' op index to dma_wait must have 'index' type}}
  "affine.dma_wait"(%m, %f, %n) {tag_map = affine_map<(d0) -> (d0, d0)>} : (memref<8x8xf32>, f32, index) -> ()
  return
}

// -----

func.func @prefetch_without_its_index(%m: memref<6xf32>) {
  // expected-error@+1 {{'affine.prefetch' op too few operands}}
  "affine.prefetch"(%m) <{isDataCache = true, isWrite = false, localityHint = 1 : i32, map = affine_map<(i) -> (i)>}> : (memref<6xf32>) -> ()
  return
}

// -----

func.func @dma_wait_on_a_number(%t: i32, %n: index) {
  // expected-error@+1 {{'affine.dma_wait' op expected DMA tag to be of memref type}}
  "affine.dma_wait"(%t, %n) {tag_map = affine_map<() -> (0)>} : (i32, index) -> ()
  return
}

// -----

func.func @empty_bound_group() {
  // expected-error@+1 {{'affine.parallel' op expected lower bound map to have at least one result}}
  "affine.parallel"() <{lowerBoundsGroups = dense<0> : tensor<1xi32>, lowerBoundsMap = affine_map<() -> ()>, reductions = [], steps = [1], upperBoundsGroups = dense<1> : tensor<1xi32>, upperBoundsMap = affine_map<() -> (6)>}> ({
  ^bb0(%i: index):
    affine.yield
  }) : () -> ()
  return
}

// -----

func.func @index_is_a_bare_name(%m: memref<6xf32>) {
  // expected-error@+1 {{use of undeclared identifier}}
  affine.load %m[i] : memref<6xf32>
  return
}

// -----

func.func @bounds_lack_a_comma() {
  // expected-error@+1 {{expected ')'}}
  affine.parallel (%i, %j) = (0, 0) to (6 6) {
  }
  return
}

// -----

func.func @bound_lacks_an_expression(%n: index) {
  // expected-error@+1 {{expected affine expression}}
  affine.parallel (%i) = (0) to (min(%n,)) {
  }
  return
}

// -----

func.func @result_is_missing() {
  // expected-error@+1 {{expected affine expression}}
  return {a = affine_map<(i) -> (i,)>}
}

// -----

func.func @results_lack_a_comma() {
  // expected-error@+1 {{expected ')' in affine map range}}
  return {a = affine_map<(i) -> (i i)>}
}
