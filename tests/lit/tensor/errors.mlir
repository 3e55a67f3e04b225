// Each error of the tensor ops.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @f() {
  // expected-error@+1 {{'tensor.empty' op incorrect number of dynamic sizes, has 0, expected 1}}
  %r = tensor.empty() : tensor<?x2xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{custom op 'tensor.empty' invalid kind of type specified: expected builtin.tensor, but found 'tensor<*xf32>'}}
  %r = tensor.empty() : tensor<*xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{'tensor.splat' op incorrect number of dynamic sizes, has 0, expected 1}}
  %r = tensor.splat %x : tensor<?xf32>
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error@+1 {{'tensor.splat' op failed to verify that operand type matches element type of result}}
  %r = "tensor.splat"(%x) : (i8) -> tensor<2xf32>
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error@+1 {{custom op 'tensor.splat' invalid kind of type specified: expected builtin.tensor, but found 'vector<2xi8>'}}
  %r = tensor.splat %x : vector<2xi8>
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error@+1 {{custom op 'tensor.from_elements' number of operands and types do not match: got 1 operands and 2 types}}
  %r = tensor.from_elements %x : tensor<2xi8>
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error@+1 {{custom op 'tensor.from_elements' invalid kind of type specified: expected builtin.tensor, but found 'vector<1xi8>'}}
  %r = tensor.from_elements %x : vector<1xi8>
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error@+1 {{custom op 'tensor.from_elements' 'result' must be statically shaped tensor of any type values, but got 'tensor<?xi8>'}}
  %r = tensor.from_elements %x : tensor<?xi8>
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error@+1 {{'tensor.from_elements' op result #0 must be statically shaped tensor of any type values, but got 'tensor<?xi8>'}}
  %r = "tensor.from_elements"(%x) : (i8) -> tensor<?xi8>
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error@+1 {{'tensor.from_elements' op failed to verify that operand types match result element type}}
  %r = "tensor.from_elements"(%x) : (i8) -> tensor<1xf32>
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error@+1 {{'tensor.generate' op incorrect number of dynamic sizes, has 0, expected 1}}
  %r = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %x : i8
  } : tensor<?xi8>
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error@+1 {{all body arguments must be index}}
  %r = tensor.generate {
  ^bb0(%i: i32):
    tensor.yield %x : i8
  } : tensor<2xi8>
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error@+1 {{must have one body argument per input dimension}}
  %r = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %x : i8
  } : tensor<2x2xi8>
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error@+1 {{'tensor.generate' op body must be terminated with a `yield` operation of the tensor element type}}
  %r = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %x : i8
  } : tensor<2xf32>
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error@+1 {{'tensor.yield' op requires a single operand}}
  %r = tensor.generate {
  ^bb0(%i: index):
    %c = arith.addi %i, %i : index
  } : tensor<2xf32>
  return
}

// -----

func.func @f(%x: i8) {
  scf.execute_region {
    // expected-error@+1 {{'tensor.yield' op expects parent op to be one of 'tensor.generate, tensor.pad'}}
    tensor.yield %x : i8
  }
  return
}

// -----

func.func @f(%t: tensor<f32>, %i: index) {
  // expected-error@+1 {{'tensor.dim' op operand #0 must be non-0-ranked or unranked tensor, but got 'tensor<f32>'}}
  %r = tensor.dim %t, %i : tensor<f32>
  return
}

// -----

func.func @f(%t: f32, %i: index) {
  // expected-error@+1 {{custom op 'tensor.dim' invalid kind of type specified}}
  %r = tensor.dim %t, %i : f32
  return
}

// -----

func.func @f(%t: f32) {
  // expected-error@+1 {{'tensor.rank' op operand #0 must be tensor of any type values, but got 'f32'}}
  %r = "tensor.rank"(%t) : (f32) -> index
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error@+1 {{'tensor.extract' op incorrect number of indices for extract_element}}
  %r = tensor.extract %t[] : tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<f32>) {
  // expected-error@+1 {{'tensor.extract' op failed to verify that result type matches element type of tensor}}
  %r = "tensor.extract"(%t) : (tensor<f32>) -> i8
  return
}

// -----

func.func @f(%t: tensor<2xf32>, %x: f32) {
  // expected-error@+1 {{'tensor.insert' op incorrect number of indices}}
  %r = tensor.insert %x into %t[] : tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<f32>, %x: i8) {
  // expected-error@+1 {{'tensor.insert' op failed to verify that scalar type matches element type of dest}}
  %r = "tensor.insert"(%x, %t) : (i8, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<f32>, %x: i8) {
  // expected-error@+1 {{'tensor.insert' op failed to verify that result type matches type of dest}}
  %r = "tensor.insert"(%x, %t) : (i8, tensor<f32>) -> tensor<i8>
  return
}

// -----

func.func @f(%t: tensor<8xf32>) {
  // expected-error@+1 {{expected rank to be smaller or equal to the other rank.}}
  %r = tensor.extract_slice %t[0] [2] [1] : tensor<8xf32> to tensor<2x1xf32>
  return
}

// -----

func.func @f(%t: tensor<8xf32>) {
  // expected-error@+1 {{expected type to be 'tensor<2xf32>' or a rank-reduced version. (size mismatch)}}
  %r = tensor.extract_slice %t[0] [2] [1] : tensor<8xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<8xf32, "e">) {
  // expected-error@+1 {{expected type to be 'tensor<2xf32, "e">' or a rank-reduced version. (size mismatch)}}
  %r = tensor.extract_slice %t[0] [2] [1] : tensor<8xf32, "e"> to tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<8xf32>) {
  // expected-error@+1 {{expected element type to be 'f32'}}
  %r = tensor.extract_slice %t[0] [2] [1] : tensor<8xf32> to tensor<2xi8>
  return
}

// -----

func.func @f(%t: tensor<8xf32>) {
  // expected-error@+1 {{offset 0 is out-of-bounds: 8 >= 8}}
  %r = tensor.extract_slice %t[8] [1] [1] : tensor<8xf32> to tensor<1xf32>
  return
}

// -----

func.func @f(%t: tensor<8xf32>) {
  // expected-error@+1 {{slice along dimension 0 runs out-of-bounds: 8 >= 8}}
  %r = tensor.extract_slice %t[2] [4] [2] : tensor<8xf32> to tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<8xf32>) {
  // expected-error@+1 {{expected offsets to be non-negative, but got -1}}
  %r = tensor.extract_slice %t[-1] [4] [1] : tensor<8xf32> to tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x2xf32>) {
  // expected-error@+1 {{expected 2 offset values, got 1}}
  %r = tensor.extract_slice %t[0] [4] [1] : tensor<8x2xf32> to tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x2xf32>) {
  // expected-error@+1 {{expected mixed offsets rank to match mixed sizes rank (1 vs 2) so the rank of the result type is well-formed.}}
  %r = tensor.extract_slice %t[0] [4, 1] [1, 1] : tensor<8x2xf32> to tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x2xf32>) {
  // expected-error@+1 {{expected mixed sizes rank to match mixed strides rank (2 vs 1) so the rank of the result type is well-formed.}}
  %r = tensor.extract_slice %t[0, 0] [4, 1] [1] : tensor<8x2xf32> to tensor<4xf32>
  return
}

// -----

func.func @f(%s: tensor<?xf32>, %t: tensor<8xf32>) {
  // expected-error@+1 {{expected type to be 'tensor<2xf32>' or a rank-reduced version. (size mismatch)}}
  %r = tensor.insert_slice %s into %t[0] [2] [1] : tensor<?xf32> into tensor<8xf32>
  return
}

// -----

func.func @f(%s: tensor<2xi8>, %t: tensor<8xf32>) {
  // expected-error@+1 {{expected element type to be 'f32'}}
  %r = tensor.insert_slice %s into %t[0] [2] [1] : tensor<2xi8> into tensor<8xf32>
  return
}

// -----

func.func @f(%s: tensor<2xf32>, %t: tensor<8xf32>) {
  // expected-error@+1 {{slice along dimension 0 runs out-of-bounds: 8 >= 8}}
  %r = tensor.insert_slice %s into %t[7] [2] [1] : tensor<2xf32> into tensor<8xf32>
  return
}

// -----

func.func @f(%s: tensor<2xf32>, %t: tensor<8xf32>) {
  // expected-error@+1 {{expected 1 offset values, got 2}}
  %r = tensor.insert_slice %s into %t[0, 0] [1, 2] [1, 1] : tensor<2xf32> into tensor<8xf32>
  return
}

// -----

func.func @f(%s: tensor<2xf32>, %t: tensor<8xf32>) {
  %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> (tensor<8xf32>) {
    scf.forall.in_parallel {
      // expected-error@+1 {{'tensor.parallel_insert_slice' op may only insert into an output block argument}}
      tensor.parallel_insert_slice %s into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  return
}

// -----

func.func @f() {
  scf.forall (%i) in (4) {
    // expected-error@+1 {{'scf.forall.in_parallel' op expected only ParallelCombiningOpInterface ops}}
    scf.forall.in_parallel {
      %e = tensor.empty() : tensor<f32>
    }
  }
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error@+1 {{'tensor.collapse_shape' op expected the expanded type, 'tensor<4xf32>' to have a higher (or same) rank than the collapsed type, 'tensor<2x2xf32>'.}}
  %r = tensor.collapse_shape %t [[0]] : tensor<4xf32> into tensor<2x2xf32>
  return
}

// -----

func.func @f(%t: tensor<2x2xf32>) {
  // expected-error@+1 {{'tensor.collapse_shape' op expected collapsed rank (1) to equal the number of reassociation maps (2).}}
  %r = tensor.collapse_shape %t [[0], [1]] : tensor<2x2xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<2x2xf32>) {
  // expected-error@+1 {{'tensor.collapse_shape' op reassociation indices must not be empty}}
  %r = tensor.collapse_shape %t [[0, 1], []] : tensor<2x2xf32> into tensor<4x1xf32>
  return
}

// -----

func.func @f(%t: tensor<2x2xf32>) {
  // expected-error@+1 {{'tensor.collapse_shape' op expected reassociation map #0 to have size equal to the expanded rank (2), but it is  1.}}
  %r = tensor.collapse_shape %t [[0]] : tensor<2x2xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<2x2xf32>) {
  // expected-error@+1 {{'tensor.collapse_shape' op expected reassociation map #0 to be valid and contiguous.}}
  %r = tensor.collapse_shape %t [[1, 0]] : tensor<2x2xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<2x2xf32>) {
  // expected-error@+1 {{'tensor.collapse_shape' op expected dimension 0 of collapsed type to be static value of 4}}
  %r = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<2x?xf32>) {
  // expected-error@+1 {{'tensor.collapse_shape' op expected dimension 0 of collapsed type to be dynamic since one or more of the corresponding dimensions in the expanded type is dynamic}}
  %r = tensor.collapse_shape %t [[0, 1]] : tensor<2x?xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<2x2xf32>) {
  // expected-error@+1 {{'tensor.collapse_shape' op expected collapsed type to be 'tensor<4xf32>', but got 'tensor<4xi8>'}}
  %r = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into tensor<4xi8>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error@+1 {{'tensor.expand_shape' op expected number of static shape dims to be equal to the output rank (2) but found 1 inputs instead}}
  %r = tensor.expand_shape %t [[0, 1]] output_shape [2] : tensor<4xf32> into tensor<2x2xf32>
  return
}

// -----

func.func @f(%t: tensor<?xf32>) {
  // expected-error@+1 {{'tensor.expand_shape' op mismatch in dynamic dims in output_shape and static_output_shape: static_output_shape has 1 dynamic dims while output_shape has 0 values}}
  %r = "tensor.expand_shape"(%t) <{reassociation = [[0]], static_output_shape = array<i64: -9223372036854775808>}> : (tensor<?xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %s: tensor<1xi32>) {
  // expected-error@+1 {{'tensor.reshape' op element types of source and destination tensor types should be the same}}
  %r = tensor.reshape %t(%s) : (tensor<4xf32>, tensor<1xi32>) -> tensor<4xi8>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %s: tensor<1xi32>) {
  // expected-error@+1 {{'tensor.reshape' op source and destination tensor should have the same number of elements}}
  %r = tensor.reshape %t(%s) : (tensor<4xf32>, tensor<1xi32>) -> tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %s: tensor<?xi32>) {
  // expected-error@+1 {{'tensor.reshape' op cannot use shape operand with dynamic length to reshape to statically-ranked tensor type}}
  %r = tensor.reshape %t(%s) : (tensor<4xf32>, tensor<?xi32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %s: tensor<2xi32>) {
  // expected-error@+1 {{'tensor.reshape' op length of shape operand differs from the result's tensor rank}}
  %r = tensor.reshape %t(%s) : (tensor<4xf32>, tensor<2xi32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %s: tensor<1xf32>) {
  // expected-error@+1 {{'tensor.reshape' op operand #1 must be 1D tensor of signless integer or index values, but got 'tensor<1xf32>'}}
  %r = tensor.reshape %t(%s) : (tensor<4xf32>, tensor<1xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error@+1 {{'tensor.cast' op operand type 'tensor<4xf32>' and result type 'tensor<5xf32>' are cast incompatible}}
  %r = tensor.cast %t : tensor<4xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error@+1 {{'tensor.bitcast' op operand type 'tensor<4xf32>' and result type 'tensor<4xi8>' are cast incompatible}}
  %r = tensor.bitcast %t : tensor<4xf32> to tensor<4xi8>
  return
}

// -----

func.func @f(%t: tensor<4xindex>) {
  // expected-error@+1 {{'tensor.bitcast' op operand #0 must be tensor of signless integer or unsigned integer or signed integer or floating-point values, but got 'tensor<4xindex>'}}
  %r = tensor.bitcast %t : tensor<4xindex> to tensor<4xi64>
  return
}

// -----

func.func @f(%t: tensor<4xi8>, %x: i8) {
  // expected-error@+1 {{failed to infer expectedType from sourceType 'tensor<4xi8>', specified resultType is 'tensor<6xi8>'}}
  %r = tensor.pad %t low[1, 1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : i8
  } : tensor<4xi8> to tensor<6xi8>
  return
}

// -----

func.func @f(%t: tensor<4xi8>, %x: i8) {
  // expected-error@+1 {{specified type 'tensor<7xi8>' does not match the inferred type 'tensor<6xi8>'}}
  %r = tensor.pad %t low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : i8
  } : tensor<4xi8> to tensor<7xi8>
  return
}

// -----

func.func @f(%t: tensor<4xi8>, %x: i8) {
  // expected-error@+1 {{specified type 'tensor<?xi8>' does not match the inferred type 'tensor<6xi8>'}}
  %r = tensor.pad %t low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : i8
  } : tensor<4xi8> to tensor<?xi8>
  return
}

// -----

func.func @f(%t: tensor<4xi8>, %x: i8) {
  // expected-error@+1 {{expected the block to have 1 arguments}}
  %r = tensor.pad %t low[1] high[1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : i8
  } : tensor<4xi8> to tensor<6xi8>
  return
}

// -----

func.func @f(%t: tensor<4xi8>, %x: i8) {
  // expected-error@+1 {{'tensor.pad' op expected block argument 1 to be an index}}
  %r = tensor.pad %t low[1] high[1] {
  ^bb0(%i: i32):
    tensor.yield %x : i8
  } : tensor<4xi8> to tensor<6xi8>
  return
}

// -----

func.func @f(%t: tensor<4xi8>, %x: f32) {
  // expected-error@+1 {{'tensor.pad' op expected yield type to match shape element type}}
  %r = tensor.pad %t low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xi8> to tensor<6xi8>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{'tensor.concat' op requires at least one input}}
  %r = tensor.concat dim(0) : () -> tensor<0xi8>
  return
}

// -----

func.func @f(%a: tensor<2xi8>) {
  // expected-error@+1 {{'tensor.concat' op rank of concatenated inputs must match result rank}}
  %r = tensor.concat dim(0) %a : (tensor<2xi8>) -> tensor<2x1xi8>
  return
}

// -----

func.func @f(%a: tensor<2xi8>) {
  // expected-error@+1 {{'tensor.concat' op inputs and result element type must match}}
  %r = tensor.concat dim(0) %a : (tensor<2xi8>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xi8>) {
  // expected-error@+1 {{'tensor.concat' op concatenation dim must be less than the tensor rank}}
  %r = tensor.concat dim(1) %a : (tensor<2xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @f(%a: tensor<2x2xi8>, %b: tensor<2x3xi8>) {
  // expected-error@+1 {{'tensor.concat' op static concatenation size mismatch along non-concatenated dimension 1}}
  %r = tensor.concat dim(0) %a, %b : (tensor<2x2xi8>, tensor<2x3xi8>) -> tensor<4x2xi8>
  return
}

// -----

func.func @f(%a: tensor<2xi8>) {
  // expected-error@+1 {{'tensor.concat' op result type 'tensor<5xi8>'does not match inferred shape 'tensor<4xi8>' static sizes}}
  %r = tensor.concat dim(0) %a, %a : (tensor<2xi8>, tensor<2xi8>) -> tensor<5xi8>
  return
}

// -----

func.func @f(%t: tensor<4x5xi8>, %at: tensor<3x1xindex>) {
  // expected-error@+1 {{'tensor.gather' op gather_dims must be non-empty}}
  %r = tensor.gather %t[%at] gather_dims([]) : (tensor<4x5xi8>, tensor<3x1xindex>) -> tensor<3xi8>
  return
}

// -----

func.func @f(%t: tensor<4x5xi8>, %at: tensor<3x3xindex>) {
  // expected-error@+1 {{'tensor.gather' op gather_dims overflow source rank}}
  %r = tensor.gather %t[%at] gather_dims([0, 1, 2]) : (tensor<4x5xi8>, tensor<3x3xindex>) -> tensor<3xi8>
  return
}

// -----

func.func @f(%t: tensor<4x5xi8>, %at: tensor<3x2xindex>) {
  // expected-error@+1 {{'tensor.gather' op gather_dims length must match the size of last dimension of indices}}
  %r = tensor.gather %t[%at] gather_dims([0]) : (tensor<4x5xi8>, tensor<3x2xindex>) -> tensor<3xi8>
  return
}

// -----

func.func @f(%t: tensor<4x5xi8>, %at: tensor<3x1xindex>) {
  // expected-error@+1 {{'tensor.gather' op gather_dims value must be non-negative}}
  %r = tensor.gather %t[%at] gather_dims([-1]) : (tensor<4x5xi8>, tensor<3x1xindex>) -> tensor<3xi8>
  return
}

// -----

func.func @f(%t: tensor<4x5xi8>, %at: tensor<3x1xindex>) {
  // expected-error@+1 {{'tensor.gather' op gather_dims value must be smaller than source rank}}
  %r = tensor.gather %t[%at] gather_dims([2]) : (tensor<4x5xi8>, tensor<3x1xindex>) -> tensor<3xi8>
  return
}

// -----

func.func @f(%t: tensor<4x5xi8>, %at: tensor<3x2xindex>) {
  // expected-error@+1 {{'tensor.gather' op gather_dims values must be strictly increasing}}
  %r = tensor.gather %t[%at] gather_dims([1, 0]) : (tensor<4x5xi8>, tensor<3x2xindex>) -> tensor<3xi8>
  return
}

// -----

func.func @f(%t: tensor<4x5xi8>, %at: tensor<3x1xindex>) {
  // expected-error@+1 {{'tensor.gather' op result type mismatch: expected 'tensor<3x1x5xi8>' or its rank-reduced variant 'tensor<3x5xi8>' (got: 'tensor<3xi8>')}}
  %r = tensor.gather %t[%at] gather_dims([0]) : (tensor<4x5xi8>, tensor<3x1xindex>) -> tensor<3xi8>
  return
}

// -----

func.func @f(%s: tensor<3xi8>, %t: tensor<4x5xi8>, %at: tensor<3x1xindex>) {
  // expected-error@+1 {{'tensor.scatter' op scatter_dims value must be smaller than dest rank}}
  %r = tensor.scatter %s into %t[%at] scatter_dims([2]) unique : (tensor<3xi8>, tensor<4x5xi8>, tensor<3x1xindex>) -> tensor<4x5xi8>
  return
}

// -----

func.func @f(%s: tensor<3xi8>, %t: tensor<4x5xi8>, %at: tensor<3x1xindex>) {
  // expected-error@+1 {{'tensor.scatter' op requires 'unique' attribute to be set}}
  %r = tensor.scatter %s into %t[%at] scatter_dims([0]) : (tensor<3xi8>, tensor<4x5xi8>, tensor<3x1xindex>) -> tensor<4x5xi8>
  return
}

// -----

func.func @f(%s: tensor<3xi8>, %t: tensor<4x5xi8>, %at: tensor<3x1xindex>) {
  // expected-error@+1 {{'tensor.scatter' op source type mismatch: expected 'tensor<3x1x5xi8>' or its rank-reduced variant 'tensor<3x5xi8>' (got: 'tensor<3xi8>')}}
  %r = tensor.scatter %s into %t[%at] scatter_dims([0]) unique : (tensor<3xi8>, tensor<4x5xi8>, tensor<3x1xindex>) -> tensor<4x5xi8>
  return
}

// -----

func.func @insert_slice_with_another_result(%t: tensor<6xf32>) {
  // expected-error@+1 {{'tensor.insert_slice' op failed to verify that expected result type to match dest type}}
  "tensor.insert_slice"(%t, %t) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 6>, static_strides = array<i64: 1>}> : (tensor<6xf32>, tensor<6xf32>) -> tensor<7xf32>
  return
}
