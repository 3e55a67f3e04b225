// An operand or an attribute of the wrong kind, for each kind that has its own words.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

// expected-error@+1 {{'func.func' op attribute 'function_type' failed to satisfy constraint: type attribute of function type}}
"func.func"() <{function_type = i32, sym_name = "f"}> ({}) : () -> ()

// -----

// expected-error@+1 {{'func.func' op attribute 'arg_attrs' failed to satisfy constraint: Array of dictionary attributes}}
"func.func"() <{arg_attrs = [1], function_type = (i32) -> (), sym_name = "f", sym_visibility = "private"}> ({}) : () -> ()

// -----

// expected-error@+1 {{'memref.global' op attribute 'type' failed to satisfy constraint: memref type attribute}}
"memref.global"() <{sym_name = "g", type = i32}> : () -> ()

// -----

func.func @all_reduce(%x: vector<2xf32>) {
  // expected-error@+1 {{'gpu.all_reduce' op operand #0 must be Integer or Float, but got 'vector<2xf32>'}}
  %r = gpu.all_reduce add %x {} : (vector<2xf32>) -> vector<2xf32>
  return
}

// -----

func.func @subgroup_reduce(%x: index) {
  // expected-error@+1 {{'gpu.subgroup_reduce' op operand #0 must be Integer or Float or fixed-length vector of Integer or Float values of ranks 1, but got 'index'}}
  %r = gpu.subgroup_reduce add %x : (index) -> index
  return
}

// -----

func.func @launch_sizes(%x: i8) {
  // expected-error@+1 {{'gpu.launch_func' op operand #0 must be index or 32-bit signless integer or 64-bit signless integer, but got 'i8'}}
  gpu.launch_func @m::@k blocks in (%x, %x, %x) threads in (%x, %x, %x) : i8
  return
}

// -----

func.func @matrix_memory(%m: memref<32x32xi16>, %i: index) {
  // expected-error@+1 {{'gpu.subgroup_mma_load_matrix' op operand #0 must be memref of 8-bit signless integer or 32-bit signless integer or 16-bit float or 32-bit float or 64-bit float or vector of 8-bit signless integer or 32-bit signless integer or 16-bit float or 32-bit float or 64-bit float values of ranks 1 values, but got 'memref<32x32xi16>'}}
  %r = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 32 : index} : memref<32x32xi16> -> !gpu.mma_matrix<16x16xf16, "AOp">
  return
}

// -----

func.func @printf(%m: memref<f32>) {
  // expected-error@+1 {{'gpu.printf' op operand #0 must be variadic of integer or index or floating-point, but got 'memref<f32>'}}
  gpu.printf "%f", %m : memref<f32>
  return
}

// -----

func.func @generic_iterators(%m: memref<4xf32>) {
  // expected-error@+1 {{'linalg.generic' op attribute 'iterator_types' failed to satisfy constraint: Iterator type should be an enum.}}
  "linalg.generic"(%m) <{indexing_maps = [affine_map<(i) -> (i)>], iterator_types = [1], operandSegmentSizes = array<i32: 0, 1>}> ({ ^bb0(%x: f32): linalg.yield %x : f32 }) : (memref<4xf32>) -> ()
  return
}

// -----

func.func @generic_maps(%m: memref<4xf32>) {
  // expected-error@+1 {{'linalg.generic' op attribute 'indexing_maps' failed to satisfy constraint: AffineMap array attribute}}
  "linalg.generic"(%m) <{indexing_maps = [1], iterator_types = [#linalg.iterator_type<parallel>], operandSegmentSizes = array<i32: 0, 1>}> ({ ^bb0(%x: f32): linalg.yield %x : f32 }) : (memref<4xf32>) -> ()
  return
}

// -----

func.func @transposed_scalar(%x: f32, %m: memref<f32>) {
  // expected-error@+1 {{'linalg.transpose' op operand #0 must be memref of any type values or ranked tensor of any type values, but got 'f32'}}
  "linalg.transpose"(%x, %m) <{permutation = array<i64>}> ({ ^bb0(%a: f32, %b: f32): linalg.yield %a : f32 }) : (f32, memref<f32>) -> ()
  return
}

// -----

func.func @tensor_indices(%t: tensor<4xf32>, %at: tensor<2x1xf32>) {
  // expected-error@+1 {{'tensor.gather' op operand #1 must be ranked tensor of signless integer or index values, but got 'tensor<2x1xf32>'}}
  %r = tensor.gather %t[%at] gather_dims([0]) : (tensor<4xf32>, tensor<2x1xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @vector_offsets(%m: memref<4xf32>, %i: index, %v: vector<4xf32>, %on: vector<4xi1>) {
  // expected-error@+1 {{'vector.gather' op operand #2 must be vector of integer or index values, but got 'vector<4xf32>'}}
  %r = vector.gather %m[%i] [%v], %on, %v : memref<4xf32>, vector<4xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @fma(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.fma' op failed to verify that all of {lhs, rhs, acc, result} have same type}}
  %r = "vector.fma"(%v, %v, %v) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<2xf32>
  return
}

// -----

func.func @in_bounds(%m: memref<4xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.transfer_read' op attribute 'in_bounds' failed to satisfy constraint: 1-bit boolean array attribute}}
  %r = vector.transfer_read %m[%i], %x {in_bounds = [1]} : memref<4xf32>, vector<4xf32>
  return
}

// -----

func.func @rank_of_cast(%x: f32) {
  // expected-error@+1 {{'memref.cast' op operand #0 must be ranked or unranked memref of any type values, but got 'f32'}}
  %r = "memref.cast"(%x) : (f32) -> memref<f32>
  return
}

// -----

func.func @parallel_groups() {
  // expected-error@+1 {{'affine.parallel' op attribute 'lowerBoundsGroups' failed to satisfy constraint: 32-bit signless integer elements attribute}}
  "affine.parallel"() ({ affine.yield }) {lowerBoundsGroups = 1, lowerBoundsMap = affine_map<() -> ()>, reductions = [], steps = [], upperBoundsGroups = dense<> : tensor<0xi32>, upperBoundsMap = affine_map<() -> ()>} : () -> ()
  return
}

// -----

func.func @switch_cases(%x: i32) {
  // expected-error@+1 {{'cf.switch' op attribute 'case_values' failed to satisfy constraint: integer elements attribute}}
  "cf.switch"(%x)[^end] {case_operand_segments = array<i32>, case_values = dense<1.0> : vector<1xf32>, operandSegmentSizes = array<i32: 1, 0, 0>} : (i32) -> ()
^end:
  return
}

// -----

func.func @kernel_name(%x: index) {
  // expected-error@+1 {{'gpu.launch_func' op attribute 'kernel' failed to satisfy constraint: symbol reference attribute}}
  "gpu.launch_func"(%x, %x, %x, %x, %x, %x) {kernel = 1, operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0>} : (index, index, index, index, index, index) -> ()
  return
}

// -----

func.func @print_text() {
  // expected-error@+1 {{'vector.print' op attribute 'stringLiteral' failed to satisfy constraint: An Attribute containing a string}}
  "vector.print"() {stringLiteral = 1} : () -> ()
  return
}

// -----

func.func @nested_callee() {
  // expected-error@+1 {{'func.call' op attribute 'callee' failed to satisfy constraint: flat symbol reference attribute}}
  "func.call"() {callee = @a::@b} : () -> ()
  return
}

// -----

// expected-error@+1 {{'memref.global' op attribute 'constant' failed to satisfy constraint: unit attribute}}
"memref.global"() {constant = 1, sym_name = "g", type = memref<f32>} : () -> ()

// -----

// expected-error@+1 {{'affine.apply' op attribute 'map' failed to satisfy constraint: AffineMap attribute}}
%r = "affine.apply"() {map = 1} : () -> index

// -----

// expected-error@+1 {{'affine.if' op attribute 'condition' failed to satisfy constraint: IntegerSet attribute}}
"affine.if"() ({ affine.yield }, {}) {condition = 1} : () -> ()

// -----

// expected-error@+1 {{'affine.parallel' op attribute 'reductions' failed to satisfy constraint: Reduction ops}}
"affine.parallel"() ({ affine.yield }) {lowerBoundsGroups = dense<> : tensor<0xi32>, lowerBoundsMap = affine_map<() -> ()>, reductions = ["a"], steps = [], upperBoundsGroups = dense<> : tensor<0xi32>, upperBoundsMap = affine_map<() -> ()>} : () -> ()

// -----

// expected-error@+1 {{'ub.poison' op attribute 'value' failed to satisfy constraint: PoisonAttrInterface instance}}
%r = "ub.poison"() {value = 1} : () -> i32
