// A subview with no dialect prefix gets the messages of its own release.
// RUN: memref-opt %s --verify-diagnostics

func @rank(%m: memref<6xf32>) {
  // expected-error-re@+1 {{expected result rank to be smaller or equal to the source rank.{{$}}}}
  %r = subview %m[0][2][1] : memref<6xf32> to memref<1x2xf32>
  return
}

func @sizes(%m: memref<6x10xf32>) {
  // expected-error@+1 {{to be 'memref<2x5xf32, affine_map<(d0, d1) -> (d0 * 10 + d1 + 13)>>' or a rank-reduced version. (mismatch of result sizes)}}
  %r = subview %m[1, 3][2, 5][1, 1] : memref<6x10xf32> to memref<5xf32>
  return
}

func @element(%m: memref<6xf32>) {
  // expected-error-re@+1 {{expected result element type to be 'f32'{{$}}}}
  %r = subview %m[0][2][1] : memref<6xf32> to memref<2xi32>
  return
}

func @strides_come_before_the_offset(%m: memref<6x10xf32>) {
  // expected-error@+1 {{(mismatch of result strides)}}
  %r = subview %m[0, 3][6, 1][1, 1] : memref<6x10xf32> to memref<6xf32>
  return
}

func @offset(%m: memref<6x10xf32>) {
  // expected-error@+1 {{(mismatch of result affine map)}}
  %r = subview %m[3, 0][1, 10][1, 1] : memref<6x10xf32> to memref<10xf32>
  return
}
