// An op is verified, and its error explained, though an operand is undefined or has another type.
// RUN: not memref check %s | filecheck %s

func.func @undefined() {
  // CHECK: error[verify]: 'vector.extract' op expected position attribute #1
  // CHECK: use of undeclared SSA value name
  vector.extract %v[4] : f32 from vector<4xf32>
  return
}

func.func @of_another_type(%v: vector<4xf32>) {
  // CHECK: error[verify]: 'vector.shuffle' op failed to verify that second operand v2 and result have same element type
  // CHECK: use of value '%v' expects different type than prior uses
  vector.shuffle %v, %v [0] : vector<4xf32>, vector<4xf64>
  return
}
