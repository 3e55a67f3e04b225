// What the interfaces and the formats check of a user's ops.
// RUN: memref-opt %s --load %S/../run/Inputs/vague.py --split-input-file --verify-diagnostics

func.func @view(%m: memref<2x3xf32>) {
  // expected-error@+1 {{expected result type to be 'memref<3x2xf32, strided<[1, 3]>>', but got 'memref<2x3xf32>'}}
  %t = "vague.mirror"(%m) : (memref<2x3xf32>) -> memref<2x3xf32>
  return
}

// -----

func.func @no_body() {
  // expected-error@+1 {{'vague.four_times' op needs a body}}
  "vague.four_times"() ({}) : () -> ()
  return
}

// -----

func.func @no_counter() {
  // expected-error@+1 {{needs a block argument of integer type for each range, 1 in all}}
  "vague.four_times"() ({
    "vague.yield"() : () -> ()
  }) : () -> ()
  return
}

// -----

func.func @type_from_a_missing_attribute() {
  // expected-error@+1 {{custom op 'vague.bits' requires attribute 'width'}}
  %0 = vague.bits
  return
}
