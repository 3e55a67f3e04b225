// Ops of unknown dialects keep their text, and the memref ops inside them are verified.
// RUN: memref-opt %s -split-input-file -verify-diagnostics | filecheck %s

// CHECK-LABEL: func.func @kernel
// CHECK:      %0:2 = accel.launch tile(%arg1) in (%arg2 = %c4) args(%arg0 : memref<8xf32>) attributes {id = 1} {
// CHECK-NEXT:   %1 = memref.load %arg0[%arg1] : memref<8xf32>
// CHECK-NEXT:   yield %1, %arg2
// CHECK-NEXT: } -> (f32, index)
// CHECK-NEXT: return %0#0 : f32
func.func @kernel(%data: memref<8xf32>) -> f32 {
  %four = arith.constant 4 : index
  %sum, %count =
    accel.launch tile(%x) in (%size = %four)
      args(%data : memref<8xf32>) // on the device
      attributes {id = 1} {
      %one = memref.load %data[%x] : memref<8xf32>
      yield %one, %size
    } -> (f32, index)
  return %sum : f32
}

// -----

accel.device @chip {
  %buffer = accel.buffer : memref<8xf32>
  accel.core {
    // expected-error@+1 {{mismatch of result layout}}
    %half = memref.subview %buffer[4] [4] [1] : memref<8xf32> to memref<4xf32>
  }
}

// -----

// A value of unknown type takes that of its first typed use.
func.func @first_use() {
  // expected-note@+1 {{prior use here}}
  %buffer = accel.buffer
  memref.dealloc %buffer : memref<8xf32>
  // expected-error@+1 {{use of value '%buffer' expects different type than prior uses}}
  memref.dealloc %buffer : memref<4xf32>
  return
}

// -----

// An op with no region binds no name.
func.func @typo(%data: memref<8xf32>) {
  // expected-error@+1 {{use of undeclared SSA value name}}
  accel.flush %daat : memref<8xf32>
  return
}
