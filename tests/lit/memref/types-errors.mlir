// Errors in the text of a memref type.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

// expected-error@+1 {{expected 'x' in dimension list}}
func.func private @f(memref<4f32>)

// -----

// expected-error@+1 {{expected '<' in memref type}}
func.func private @f(memref)

// -----

// expected-error@+1 {{expected ',' or '>' in memref type}}
func.func private @f(memref<4xf32 1>)

// -----

// expected-error@+1 {{expected list element}}
func.func private @f(memref<4xf32, >)

// -----

// expected-error@+1 {{expected ',' or '>'}}
func.func private @f(memref<4xf32, strided<[1]> 1>)

// -----

// expected-error@+1 {{expected '<' after 'strided'}}
func.func private @f(memref<4xf32, strided>)

// -----

// expected-error@+1 {{expected '['}}
func.func private @f(memref<4xf32, strided<1>>)

// -----

// expected-error@+1 {{expected ','}}
func.func private @f(memref<4xf32, strided<[1] offset: 2>>)

// -----

// expected-error@+1 {{expected 'offset' after comma}}
func.func private @f(memref<4xf32, strided<[1], 2>>)

// -----

// expected-error@+1 {{expected ':' after 'offset'}}
func.func private @f(memref<4xf32, strided<[1], offset 2>>)

// -----

// expected-error@+1 {{expected a 64-bit signed integer or '?'}}
func.func private @f(memref<4xf32, strided<[1], offset: n>>)

// -----

// expected-error@+1 {{expected a 64-bit signed integer or '?'}}
func.func private @f(memref<4xf32, strided<[-9223372036854775808]>>)

// -----

// expected-error@+1 {{expected the number of strides to match the rank}}
func.func private @f(memref<4xf32, strided<[4, 1]>>)

// -----

// expected-error@+1 {{memref layout mismatch between rank and affine map: 1 != 2}}
func.func private @f(memref<4xf32, affine_map<(d0, d1) -> (d0)>>)

// -----

// expected-error@+1 {{invalid memref element type}}
func.func private @f(memref<4xtensor<f32>>)

// -----

// expected-error@+1 {{unsupported memory space Attribute}}
func.func private @f(memref<4xf32, i8>)

// -----

// expected-error@+1 {{multiple memory spaces specified in memref type}}
func.func private @f(memref<4xf32, 1, 2>)

// -----

// expected-error@+1 {{expected memory space to be last in memref type}}
func.func private @f(memref<4xf32, 1, strided<[1]>>)

// -----

// expected-error@+1 {{cannot have affine map for unranked memref type}}
func.func private @f(memref<*xf32, strided<[1]>>)
