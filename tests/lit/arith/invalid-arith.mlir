// RUN: memref-opt %s --split-input-file --verify-diagnostics
// MLIR follows an unknown flag with a second error.
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics=only-expected %}

func.func @integer_op_on_floats(%a: f32) {
  // expected-error @+1 {{'arith.addi' op operand #0 must be signless-integer-like, but got 'f32'}}
  %0 = arith.addi %a, %a : f32
  return
}

// -----

func.func @float_op_on_integers(%a: i32) {
  // expected-error @+1 {{'arith.mulf' op operand #0 must be floating-point-like, but got 'i32'}}
  %0 = arith.mulf %a, %a : i32
  return
}

// -----

func.func @unknown_overflow_flag(%a: i32) {
  // expected-error @+1 {{custom op 'arith.addi' expected ::mlir::arith::IntegerOverflowFlags to be one of: none, nsw, nuw}}
  %0 = arith.addi %a, %a overflow<wrap> : i32
  return
}

// -----

func.func @unknown_fastmath_flag(%a: f32) {
  // expected-error @+1 {{custom op 'arith.addf' expected ::mlir::arith::FastMathFlags to be one of: none, reassoc, nnan, ninf, nsz, arcp, contract, afn, fast}}
  %0 = arith.addf %a, %a fastmath<quick> : f32
  return
}

// -----

func.func @overflow_of_wrong_kind(%a: i32) {
  // expected-error @+1 {{'arith.addi' op attribute 'overflowFlags' failed to satisfy constraint: Integer overflow arith flags}}
  %0 = "arith.addi"(%a, %a) {overflowFlags = 1} : (i32, i32) -> i32
  return
}

// -----

func.func @fastmath_of_wrong_kind(%a: f32) {
  // expected-error @+1 {{'arith.negf' op attribute 'fastmath' failed to satisfy constraint: Floating point fast math flags}}
  %0 = "arith.negf"(%a) {fastmath = 1} : (f32) -> f32
  return
}

// -----

func.func @unknown_rounding_mode(%a: f32) {
  // expected-error @+1 {{custom op 'arith.truncf' invalid roundingmode attribute specification: "sideways"}}
  %0 = arith.truncf %a "sideways" : f32 to f16
  return
}

// -----

func.func @rounding_mode_out_of_range(%a: f32) {
  // expected-error @+1 {{'arith.truncf' op attribute 'roundingmode' failed to satisfy constraint: Floating point rounding mode}}
  %0 = "arith.truncf"(%a) {roundingmode = 9 : i32} : (f32) -> f16
  return
}

// -----

func.func @mixed_types(%a: f32, %b: f64) {
  // expected-error @+1 {{'arith.addf' op requires the same type for all operands and results}}
  %0 = "arith.addf"(%a, %b) : (f32, f64) -> f32
  return
}

// -----

func.func @mixed_encodings(%a: tensor<2xf32, 1>) {
  // expected-error @+1 {{'arith.negf' op requires the same encoding for all operands and results}}
  %0 = "arith.negf"(%a) : (tensor<2xf32, 1>) -> tensor<2xf32, 2>
  return
}

// -----

func.func @mixed_containers(%a: tensor<2xf32>) {
  // expected-error @+1 {{'arith.negf' op all non-scalar operands/results must have the same shape and base type}}
  %0 = "arith.negf"(%a) : (tensor<2xf32>) -> vector<2xf32>
  return
}

// -----

func.func @more_static_result(%a: tensor<?xf32>) {
  // expected-error @+2 {{failed to infer returned types}}
  // expected-error @+1 {{'arith.negf' op inferred type(s) 'tensor<?xf32>' are incompatible with return type(s) of operation 'tensor<2xf32>'}}
  %0 = "arith.negf"(%a) : (tensor<?xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @extension_that_narrows(%a: i32) {
  // expected-error @+1 {{'arith.extsi' op operand type 'i32' and result type 'i16' are cast incompatible}}
  %0 = arith.extsi %a : i32 to i16
  return
}

// -----

func.func @truncation_that_widens(%a: f32) {
  // expected-error @+1 {{'arith.truncf' op operand type 'f32' and result type 'f64' are cast incompatible}}
  %0 = arith.truncf %a : f32 to f64
  return
}

// -----

func.func @extension_of_an_index(%a: index) {
  // expected-error @+1 {{'arith.extui' op operand #0 must be signless-fixed-width-integer-like, but got 'index'}}
  %0 = arith.extui %a : index to i128
  return
}

// -----

func.func @scaling_that_narrows(%a: f32) {
  // expected-error @+1 {{'arith.scaling_extf' op operand types 'f32', 'f32' and result type 'f16' are cast incompatible}}
  %0 = arith.scaling_extf %a, %a : f32, f32 to f16
  return
}

// -----

func.func @cast_to_another_shape(%a: vector<2xi8>) {
  // expected-error @+1 {{'arith.extsi' op requires the same shape for all operands and results}}
  %0 = arith.extsi %a : vector<2xi8> to vector<3xi16>
  return
}

// -----

func.func @cast_to_other_dimensions(%a: tensor<?xi8>) {
  // expected-error @+1 {{'arith.extsi' op failed to verify that input and output have the same tensor dimensions}}
  %0 = arith.extsi %a : tensor<?xi8> to tensor<2xi16>
  return
}

// -----

func.func @index_cast_without_an_index(%a: i32) {
  // expected-error @+1 {{'arith.index_cast' op operand type 'i32' and result type 'i64' are cast incompatible}}
  %0 = arith.index_cast %a : i32 to i64
  return
}

// -----

func.func @index_cast_of_a_float(%a: f32) {
  // expected-error @+1 {{'arith.index_cast' op operand #0 must be signless-integer-like or memref of signless-integer, but got 'f32'}}
  %0 = arith.index_cast %a : f32 to index
  return
}

// -----

func.func @bitcast_to_another_width(%a: i32) {
  // expected-error @+1 {{'arith.bitcast' op operand type 'i32' and result type 'f16' are cast incompatible}}
  %0 = arith.bitcast %a : i32 to f16
  return
}

// -----

func.func @bitcast_of_an_index(%a: index) {
  // expected-error @+1 {{'arith.bitcast' op operand #0 must be signless-integer-or-float-like or memref of signless-integer or float, but got 'index'}}
  %0 = arith.bitcast %a : index to i64
  return
}

// -----

func.func @unknown_predicate(%a: i32) {
  // expected-error @+1 {{custom op 'arith.cmpi' expected string or keyword containing one of the following enum values for attribute 'predicate' [eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge]}}
  %0 = arith.cmpi less, %a, %a : i32
  return
}

// -----

func.func @unknown_quoted_predicate(%a: f32) {
  // expected-error @+1 {{custom op 'arith.cmpf' invalid predicate attribute specification: "less"}}
  %0 = arith.cmpf "less", %a, %a : f32
  return
}

// -----

func.func @predicate_out_of_range(%a: i32) {
  // expected-error @+1 {{'arith.cmpi' op attribute 'predicate' failed to satisfy constraint: allowed 64-bit signless integer cases: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9}}
  %0 = "arith.cmpi"(%a, %a) {predicate = 10} : (i32, i32) -> i1
  return
}

// -----

func.func @missing_predicate(%a: i32) {
  // expected-error @+1 {{'arith.cmpi' op requires attribute 'predicate'}}
  %0 = "arith.cmpi"(%a, %a) : (i32, i32) -> i1
  return
}

// -----

func.func @comparison_with_wide_result(%a: i32) {
  // expected-error @+1 {{'arith.cmpi' op result #0 must be bool-like, but got 'i8'}}
  %0 = "arith.cmpi"(%a, %a) {predicate = 1} : (i32, i32) -> i8
  return
}

// -----

func.func @comparison_with_shaped_result(%a: i32) {
  // expected-error @+1 {{'arith.cmpi' op failed to verify that result type has i1 element type and same shape as operands}}
  %0 = "arith.cmpi"(%a, %a) {predicate = 1} : (i32, i32) -> vector<2xi1>
  return
}

// -----

func.func @comparison_of_two_types(%a: i32, %b: i8) {
  // expected-error @+1 {{'arith.cmpi' op requires all operands to have the same type}}
  %0 = "arith.cmpi"(%a, %b) {predicate = 1} : (i32, i8) -> i1
  return
}

// -----

func.func @shaped_carry(%a: i32) {
  // expected-error @+1 {{'arith.addui_extended' op if a result is non-scalar, then at least one operand must be non-scalar}}
  %0:2 = arith.addui_extended %a, %a : i32, vector<2xi1>
  return
}

// -----

func.func @scalar_carry(%a: vector<2xi32>) {
  // expected-error @+1 {{'arith.addui_extended' op if an operand is non-scalar, then all results must be non-scalar}}
  %0:2 = arith.addui_extended %a, %a : vector<2xi32>, i1
  return
}

// -----

func.func @narrow_sum(%a: i32) {
  // expected-error @+1 {{'arith.addui_extended' op failed to verify that all of {lhs, rhs, sum} have same type}}
  %0:2 = "arith.addui_extended"(%a, %a) : (i32, i32) -> (i8, i1)
  return
}

// -----

func.func @narrow_product(%a: i32) {
  // expected-error @+1 {{'arith.mului_extended' op failed to verify that all of {lhs, rhs, low, high} have same type}}
  %0:2 = "arith.mului_extended"(%a, %a) : (i32, i32) -> (i32, i8)
  return
}

// -----

func.func @select_of_two_types(%a: i1, %b: i32, %c: i8) {
  // expected-error @+1 {{'arith.select' op failed to verify that all of {true_value, false_value, result} have same type}}
  %0 = "arith.select"(%a, %b, %c) : (i1, i32, i8) -> i32
  return
}

// -----

func.func @select_with_short_condition(%a: vector<2xi1>, %b: vector<3xi32>) {
  // expected-error @+1 {{'arith.select' op failed to verify that condition is signless i1 or has matching shape}}
  %0 = arith.select %a, %b, %b : vector<2xi1>, vector<3xi32>
  return
}

// -----

func.func @select_with_unencoded_condition(%a: tensor<2xi1>, %b: tensor<2xi32, 1>) {
  // expected-error @+1 {{'arith.select' op expected condition type to have the same shape as the result type, expected 'tensor<2xi1, 1 : i64>', but got 'tensor<2xi1>'}}
  %0 = arith.select %a, %b, %b : tensor<2xi1>, tensor<2xi32, 1>
  return
}

// -----

func.func @select_of_memrefs_by_lane(%a: vector<2xi1>, %b: memref<2xi32>) {
  // expected-error @+1 {{'arith.select' op if an operand is non-scalar, then there must be at least one non-scalar result}}
  %0 = arith.select %a, %b, %b : vector<2xi1>, memref<2xi32>
  return
}

// -----

func.func @signed_constant() {
  // expected-error @+1 {{'arith.constant' op integer return type must be signless}}
  %0 = arith.constant 1 : si32
  return
}

// -----

func.func @string_constant() {
  // expected-error @+1 {{'arith.constant' op value must be an integer, float, or elements attribute}}
  %0 = arith.constant "one"
  return
}

// -----

func.func @array_constant() {
  // expected-error @+1 {{custom op 'arith.constant' invalid kind of attribute specified}}
  %0 = arith.constant [1]
  return
}

// -----

func.func @untyped_constant() {
  // expected-error @+1 {{'arith.constant' op attribute 'value' failed to satisfy constraint: TypedAttr instance}}
  %0 = "arith.constant"() {value = unit} : () -> i32
  return
}

// -----

func.func @constant_of_another_type() {
  // expected-error @+1 {{'arith.constant' op failed to verify that all of {value, result} have same type}}
  %0 = "arith.constant"() {value = 1} : () -> i32
  return
}

// -----

func.func @scalable_constant() {
  // expected-error @+1 {{'arith.constant' op intializing scalable vectors with elements attribute is not supported unless it's a vector splat}}
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi32>
  return
}
