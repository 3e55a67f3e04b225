// A dialect's attribute may be a layout or a memory space. Only what is wrong either way is an error.
// RUN: memref-opt %s --verify-diagnostics

!grid = memref<6x10xf32, #tiles.grid<2>>
!placed = memref<6x10xf32, #tiles.grid<2>, 1>

func.func @right_as_a_layout(%m: !grid, %p: !placed, %n: index) {
  %a = memref.alloc()[%n] : !grid
  %b = memref.subview %m[2, 0] [2, 10] [1, 1] : !grid to memref<2x10xf32, #tiles.grid<1>>
  %c = memref.subview %p[2, 0] [1, 10] [1, 1] : !placed to memref<10xf32, strided<[7]>, 1>
  %d = memref.collapse_shape %m [[0, 1]] : !grid into memref<60xf32, strided<[2]>>
  %e = memref.transpose %m (i, j) -> (j, i) : !grid to memref<10x6xf32, #tiles.grid<3>>
  %f = memref.cast %m : !grid to memref<?x?xf32, strided<[?, ?], offset: ?>>
  %g = memref.reinterpret_cast %m to offset: [0], sizes: [60], strides: [1] : !grid to memref<60xf32>
  %h:6 = memref.extract_strided_metadata %m : !grid -> memref<f32>, index, index, index, index, index
  return
}

func.func @right_as_a_space(%m: !grid) {
  %a = memref.subview %m[2, 0] [1, 10] [1, 1] : !grid to memref<10xf32, strided<[1], offset: 20>, #tiles.grid<2>>
  %b = memref.memory_space_cast %m : !grid to memref<6x10xf32>
  return
}

func.func @wrong_sizes(%m: !grid) {
  // expected-error@+1 {{(mismatch of result sizes)}}
  %r = memref.subview %m[2, 0] [2, 10] [1, 1] : !grid to memref<3x10xf32, #tiles.grid<1>>
  return
}

func.func @wrong_offset_in_a_known_space(%m: !grid) {
  // expected-error@+1 {{(mismatch of result layout)}}
  %r = memref.subview %m[2, 0] [1, 10] [1, 1] : !grid to memref<10xf32, strided<[1]>, #tiles.grid<2>>
  return
}

func.func @wrong_space(%p: !placed) {
  // expected-error@+1 {{different memory spaces specified}}
  %r = memref.subview %p[2, 0] [1, 10] [1, 1] : !placed to memref<10xf32, strided<[1]>, 2>
  return
}

func.func @out_of_bounds(%p: !placed) {
  // expected-error@+1 {{slice along dimension 0 runs out-of-bounds: 6 >= 6}}
  %r = memref.subview %p[5, 0] [2, 10] [1, 1] : !placed to memref<2x10xf32, #tiles.grid<2>, 1>
  return
}

func.func @wrong_element(%p: !placed) {
  // expected-error@+1 {{expected collapsed type to be}}
  %r = memref.collapse_shape %p [[0, 1]] : !placed into memref<60xi32, #tiles.grid<2>, 1>
  return
}
