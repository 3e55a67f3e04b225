// Each error of the bufferization ops.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @f() {
  // expected-error@+1 {{'bufferization.alloc_tensor' op incorrect number of dynamic sizes, has 0, expected 1}}
  %r = bufferization.alloc_tensor() : tensor<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{custom op 'bufferization.alloc_tensor' invalid kind of type specified}}
  %r = bufferization.alloc_tensor() : memref<2xf32>
  return
}

// -----

func.func @f(%t: tensor<?xf32>, %n: index) {
  // expected-error@+1 {{dynamic sizes not needed when copying a tensor}}
  %r = bufferization.alloc_tensor(%n) copy(%t) : tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<?xf32>) {
  // expected-error@+1 {{expected that `copy` and return type match}}
  %r = "bufferization.alloc_tensor"(%t) <{operandSegmentSizes = array<i32: 0, 1, 0>}> : (tensor<?xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>, %c: i1) {
  // expected-error@+1 {{'bufferization.dealloc' op must have the same number of conditions as memrefs to deallocate}}
  bufferization.dealloc (%m : memref<2xf32>) if (%c, %c)
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error@+1 {{'bufferization.dealloc' op must have the same number of updated conditions (results) as retained operands}}
  "bufferization.dealloc"(%m) <{operandSegmentSizes = array<i32: 0, 0, 1>}> : (memref<2xf32>) -> ()
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error@+2 {{failed to verify that specified tensor and buffer types match}}
  // expected-error@+1 {{shapes do not match}}
  %r = bufferization.to_tensor %m : memref<2xf32> to tensor<?xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error@+2 {{failed to verify that specified tensor and buffer types match}}
  // expected-error@+1 {{shapes do not match}}
  %r = bufferization.to_tensor %m : memref<2xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error@+2 {{failed to verify that specified tensor and buffer types match}}
  // expected-error@+1 {{shapes do not match}}
  %r = bufferization.to_tensor %m : memref<2xf32> to tensor<*xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error@+2 {{failed to verify that specified tensor and buffer types match}}
  // expected-error@+1 {{element types do not match}}
  %r = bufferization.to_tensor %m : memref<2xf32> to tensor<2xi8>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error@+1 {{custom op 'bufferization.to_tensor' invalid kind of type specified}}
  %r = bufferization.to_tensor %m : memref<2xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error@+2 {{failed to verify that specified tensor and buffer types match}}
  // expected-error@+1 {{shapes do not match}}
  %r = bufferization.to_buffer %t : tensor<2xf32> to memref<2x1xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error@+1 {{'bufferization.to_buffer' op result #0 must be BufferLikeType instance, but got 'tensor<2xf32>'}}
  %r = "bufferization.to_buffer"(%t) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error@+1 {{'bufferization.to_tensor' op operand #0 must be BufferLikeType instance, but got 'tensor<2xf32>'}}
  %r = "bufferization.to_tensor"(%t) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%t: memref<2xf32>) {
  // expected-error@+1 {{'bufferization.to_buffer' op operand #0 must be TensorLikeType instance, but got 'memref<2xf32>'}}
  %r = "bufferization.to_buffer"(%t) : (memref<2xf32>) -> memref<2xf32>
  return
}

// -----

func.func @f(%s: tensor<2xf32>, %d: tensor<2xi8>) {
  // expected-error@+1 {{'bufferization.materialize_in_destination' op failed to verify that all of {source, dest} have same element type}}
  %r = bufferization.materialize_in_destination %s in %d : (tensor<2xf32>, tensor<2xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @f(%s: tensor<2xf32>, %d: vector<2xf32>) {
  // expected-error@+1 {{'bufferization.materialize_in_destination' op 'dest' must be a tensor or a memref}}
  bufferization.materialize_in_destination %s in %d : (tensor<2xf32>, vector<2xf32>) -> ()
  return
}

// -----

func.func @f(%s: tensor<2xf32>, %d: f32) {
  // expected-error@+1 {{'bufferization.materialize_in_destination' op operand #1 must be shaped of any type values, but got 'f32'}}
  bufferization.materialize_in_destination %s in %d : (tensor<2xf32>, f32) -> ()
  return
}

// -----

func.func @f(%s: tensor<2xf32>, %d: tensor<2xf32>) {
  // expected-error@+1 {{'bufferization.materialize_in_destination' op tensor 'dest' implies exactly one tensor result}}
  bufferization.materialize_in_destination %s in %d : (tensor<2xf32>, tensor<2xf32>) -> ()
  return
}

// -----

func.func @f(%s: tensor<2xf32>, %d: tensor<2xf32>) {
  // expected-error@+1 {{'bufferization.materialize_in_destination' op result and 'dest' types must match}}
  %r = bufferization.materialize_in_destination %s in %d : (tensor<2xf32>, tensor<2xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @f(%s: tensor<2xf32>, %d: memref<2xf32>) {
  // expected-error@+1 {{'bufferization.materialize_in_destination' op memref 'dest' implies zero results}}
  %r = bufferization.materialize_in_destination %s in writable %d : (tensor<2xf32>, memref<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%s: tensor<2xf32>, %d: tensor<2xf32>) {
  // expected-error@+1 {{'bufferization.materialize_in_destination' op 'restrict' is valid only for memref destinations}}
  %r = bufferization.materialize_in_destination %s in restrict %d : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%s: tensor<2xf32>, %d: memref<2xf32>) {
  // expected-error@+1 {{'bufferization.materialize_in_destination' op 'writable' must be specified if and only if the destination is of memref type}}
  bufferization.materialize_in_destination %s in %d : (tensor<2xf32>, memref<2xf32>) -> ()
  return
}

// -----

func.func @f(%s: tensor<2xf32>, %d: memref<*xf32>) {
  // expected-error@+1 {{'bufferization.materialize_in_destination' op source/destination shapes are incompatible}}
  bufferization.materialize_in_destination %s in writable %d : (tensor<2xf32>, memref<*xf32>) -> ()
  return
}

// -----

func.func @f(%s: tensor<2xf32>, %d: memref<2x1xf32>) {
  // expected-error@+1 {{'bufferization.materialize_in_destination' op rank mismatch between source and destination shape}}
  bufferization.materialize_in_destination %s in writable %d : (tensor<2xf32>, memref<2x1xf32>) -> ()
  return
}

// -----

func.func @f(%s: tensor<2xf32>, %d: memref<3xf32>) {
  // expected-error@+1 {{'bufferization.materialize_in_destination' op source/destination shapes are incompatible}}
  bufferization.materialize_in_destination %s in writable %d : (tensor<2xf32>, memref<3xf32>) -> ()
  return
}

// -----

// expected-error@+1 {{is expected to be a boolean attribute}}
func.func private @f(tensor<2xf32> {bufferization.writable = 3})

// -----

// expected-error@+1 {{is invalid on external functions}}
func.func private @f(tensor<2xf32> {bufferization.writable = true})

// -----

// expected-error@+1 {{is expected to be a string attribute}}
func.func private @f(tensor<2xf32> {bufferization.access = 3})

// -----

// expected-error@+1 {{invalid value for 'bufferization.access'}}
func.func private @f(tensor<2xf32> {bufferization.access = "some"})

// -----

// expected-error@+1 {{is expected to be a memref layout attribute}}
func.func private @f(tensor<2xf32> {bufferization.buffer_layout = 3})

// -----

// expected-error@+1 {{'bufferization.writable' is expected to be a boolean attribute}}
func.func @writable_is_a_number(%t: tensor<6xf32> {bufferization.writable = 1}) {
  return
}

// -----

// expected-error@+1 {{'bufferization.writable' is invalid on external functions}}
func.func private @writable_declaration(tensor<6xf32> {bufferization.writable = true})

// -----

// expected-error@+1 {{'bufferization.access' is expected to be a string attribute}}
func.func @access_is_a_number(%t: tensor<6xf32> {bufferization.access = 1}) {
  return
}

// -----

// expected-error@+1 {{'bufferization.buffer_layout' is expected to be a memref layout attribute}}
func.func @layout_is_a_number(%t: tensor<6xf32> {bufferization.buffer_layout = 1}) {
  return
}

// -----

// expected-error@+1 {{attribute 'bufferization.buffer_layout' not supported as a region arg attribute by the bufferization dialect}}
func.func @unknown_argument_attribute(%t: tensor<6xf32> {bufferization.readable = true}) {
  return
}

// -----

func.func @manual_deallocation_of_a_constant() {
  // expected-error@+1 {{'arith.constant' op attribute 'bufferization.manual_deallocation' can be used only on ops that have an allocation and/or free side effect}}
  arith.constant {bufferization.manual_deallocation} 1 : i8
  return
}

// -----

func.func @unknown_op_attribute() {
  // expected-error@+1 {{attribute '"bufferization.pinned"' not supported as an op attribute by the bufferization dialect}}
  arith.constant {bufferization.pinned} 1 : i8
  return
}
