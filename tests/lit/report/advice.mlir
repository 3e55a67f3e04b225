// The arithmetic and the advice for a wrong result type, cast or use.
// RUN: not memref check %s --select verify 2>&1 | filecheck %s

!odd = memref<4xf32, affine_map<(i) -> (i mod 2)>>
!tail = memref<4xf32, strided<[1], offset: 4>>
func.func private @plain(memref<4xf32>)

func.func @space_cast(%a: memref<4xf32>) {
  // CHECK: ^ size of dim 0 is 5, but the source's is 4
  // CHECK: = a memory_space_cast changes the memory space alone
  // CHECK: = help: write memref<4xf32, 1>
  %v = memref.memory_space_cast %a : memref<4xf32> to memref<5xf32, 1>
  return
}

func.func @cast_of_map(%a: !odd) {
  // CHECK: ^ layout is none, but the source's is affine_map<(d0) -> (d0 mod 2)>
  // CHECK: = a cast needs two strided layouts, or the same layout twice
  // CHECK: = a type with no layout means strides [1] and offset 0
  // CHECK: = help: write memref<4xf32, affine_map<(d0) -> (d0 mod 2)>>
  // CHECK: = help: if %a must become plain, memref.copy it into a new memref<4xf32>
  %v = memref.cast %a : !odd to memref<4xf32>
  return
}

func.func @cast_of_offset(%a: !tail) {
  // CHECK: ^ offset is 0, but the source's is 4
  // CHECK: = a cast moves no data: it can turn a number into ? or back, and nothing else
  // CHECK: = a type with no layout means strides [1] and offset 0
  // CHECK: = help: write memref<4xf32, strided<[1], offset: 4>>
  // CHECK: = help: if %a must become plain, memref.copy it into a new memref<4xf32>
  %v = memref.cast %a : !tail to memref<4xf32>
  return
}

func.func @no_number(%a: memref<?x4xf32>, %b: memref<4x2xf32>) {
  // CHECK: ^ size of dim 1 is 2, should be ?
  // CHECK: = loop d1 runs over dim 0 of %a, which has the size ?, and over dim 1 of %b, which has the size 2
  // CHECK: = %b is indexed by (d0, d1) -> (d0, d1)
  // CHECK: = help: this op takes no ? for a number: cast one of the two operands
  linalg.transpose ins(%a : memref<?x4xf32>) outs(%b : memref<4x2xf32>) permutation = [1, 0]
  return
}

func.func @implied_body(%a: memref<4xf32>, %b: memref<4xf64>) {
  // CHECK: ^ f32, but the output has f64
  // CHECK: = the error is in the body that 'linalg.add' implies, which takes f32 and f32 and must give f64
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%b : memref<4xf64>)
  return
}

func.func @collapse_offset(%a: memref<2x2xf32, strided<[2, 1], offset: 4>>) {
  // CHECK: ^ offset is 0, should be 4
  // CHECK: = offset: the source's, 4
  // CHECK: = help: write memref<4xf32, strided<[1], offset: 4>>
  %v = memref.collapse_shape %a [[0, 1]] : memref<2x2xf32, strided<[2, 1], offset: 4>> into memref<4xf32>
  return
}

func.func @collapse_spelling(%a: memref<2x2xf32>) {
  // CHECK: ^ layout is strided<[1]>, should be none
  // CHECK: = the result has no layout if the source has none, and else `strided<...>`
  // CHECK: = help: this type has the right strides and offset, so it is sound, but MLIR 22 refuses its spelling; it takes memref<4xf32>
  %v = memref.collapse_shape %a [[0, 1]] : memref<2x2xf32> into memref<4xf32, strided<[1]>>
  return
}

func.func @collapse_gap(%a: memref<2x2xf32, strided<[8, 1]>>) {
  // CHECK: ^ does not fit the source
  // CHECK: = the source has 2*2 = 4 in dims 0 and 1, but the result has 5 in dim 0
  // CHECK: = no result type would mend it: dims 0 and 1 do not touch: a run of dim 1 covers 2*1 = 2, but dim 0 moves by 8
  // CHECK: = help: no view can merge them; memref.copy it into a new memref<2x2xf32>, and collapse that into memref<4xf32>
  %v = memref.collapse_shape %a [[0, 1]] : memref<2x2xf32, strided<[8, 1]>> into memref<5xf32>
  return
}

func.func @other_way(%a: memref<6xf32>) {
  // CHECK: ^ names the dims [0, 1]
  // CHECK: = the groups name each dim of the source once and in order: [0]
  // CHECK: = help: the rank changes the other way: use memref.expand_shape
  %v = memref.collapse_shape %a [[0, 1]] : memref<6xf32> into memref<2x3xf32>
  return
}

func.func @neighbours(%a: memref<2x3x5xf32>) {
  // CHECK: ^ names the dims [0, 2, 1]
  // CHECK: = the groups name each dim of the source once and in order: [0, 1, 2]
  // CHECK: = help: only neighbours can be grouped; memref.transpose reorders dims
  %v = memref.collapse_shape %a [[0, 2], [1]] : memref<2x3x5xf32> into memref<10x3xf32>
  return
}

func.func @hidden_number(%a: memref<8xf32>) -> memref<4xf32, strided<[1], offset: ?>> {
  // CHECK: ^ offset is ?, should be 4
  // CHECK: = a number that is known may not be written as ?; a memref.cast after the op can hide it
  // CHECK: = offset: 4*1 = 4
  // CHECK: = help: write memref<4xf32, strided<[1], offset: 4>>
  // CHECK: = help: %v is returned from @hidden_number, whose signature must agree
  // CHECK: = help: --fix leaves this type: the right one does not fit the signature of @hidden_number, which asks for memref<4xf32, strided<[1], offset: ?>> on line {{[0-9]+}}
  %v = memref.subview %a[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  return %v : memref<4xf32, strided<[1], offset: ?>>
}

func.func @size_as_value(%a: memref<8xf32>, %n: index) {
  // CHECK: ^ size of dim 0 is 4, should be ?
  // CHECK: = the shape is the sizes [%n], of which each 1 may be dropped
  // CHECK: = a size that is a value is ? in the type, even if it is a constant
  // CHECK: = help: write memref<?xf32, strided<[1]>>
  %v = memref.subview %a[0] [%n] [1] : memref<8xf32> to memref<4xf32>
  return
}

func.func @all_strides(%a: memref<8x8xf32>) {
  // CHECK: ^ strides are [2, 1], should be [16, 2]
  // CHECK: = strides: the source's [8, 1] times the steps [2, 2] = [16, 2]
  // CHECK: = a type with no layout means strides [2, 1] and offset 0
  // CHECK: = help: write memref<2x2xf32, strided<[16, 2]>>
  %v = memref.subview %a[0, 0] [2, 2] [2, 2] : memref<8x8xf32> to memref<2x2xf32>
  return
}

func.func @map_as_result(%a: memref<8xf32>) {
  // CHECK: ^ layout is affine_map<(d0) -> (d0 mod 2)>, should be strided<[1]>
  // CHECK: = the written layout is not strided, and that of a subview always is
  // CHECK: = offset: 0*1 = 0
  // CHECK: = strides: the source's [1] times the steps [1] = [1]
  // CHECK: = help: write memref<4xf32, strided<[1]>>
  %v = memref.subview %a[0] [4] [1] : memref<8xf32> to !odd
  return
}

func.func @overrun(%a: memref<8xf32>) {
  // CHECK: ^ offset is 0, should be 6
  // CHECK: = offset: 6*1 = 6
  // CHECK: = no result type would mend it: along dim 0 the last index is 6 + (4-1)*1 = 9 >= 8
  // CHECK: = help: in dim 0 the size can be at most 2, or else the offset at most 4
  // CHECK: = help: --fix leaves this type: the right one leads to an error on line {{[0-9]+}}: slice along dimension 0 runs out-of-bounds: 9 >= 8
  %v = memref.subview %a[6] [4] [1] : memref<8xf32> to memref<4xf32>
  return
}

func.func @steps(%a: memref<8x16xf32>) {
  // CHECK: ^ these are steps, not strides in memory
  // CHECK: = offset: 1*16 + 0*1 = 16
  // CHECK: = strides: the source's [16, 1] times the steps [16, 1] = [256, 1]
  // CHECK: = with these steps, along dim 0 the last index is 1 + (4-1)*16 = 49 >= 8
  // CHECK: = help: a step of 1 takes every element; write the steps [1, 1] and the type memref<4x4xf32, strided<[16, 1], offset: 16>>
  // CHECK: = help: --fix leaves this type: the right one leads to an error on line {{[0-9]+}}: slice along dimension 0 runs out-of-bounds: 49 >= 8
  %v = memref.subview %a[1, 0] [4, 4] [16, 1] : memref<8x16xf32> to memref<4x4xf32, strided<[16, 1]>>
  return
}

func.func @inserted_elements(%s: tensor<4xi32>, %t: tensor<8xf32>) {
  // CHECK: ^ element type is i32, should be f32
  // CHECK: = the source has the destination's element type
  %r = tensor.insert_slice %s into %t[0] [4] [1] : tensor<4xi32> into tensor<8xf32>
  return
}

func.func @inserted_sizes(%s: tensor<?xf32>, %t: tensor<8xf32>) {
  // CHECK: ^ size of dim 0 is ?, should be 4
  // CHECK: = the shape is the sizes [4], of which each 1 may be dropped
  // CHECK: = help: if it has those sizes at run time, cast it first: tensor.cast %s : tensor<?xf32> to tensor<4xf32>
  %r = tensor.insert_slice %s into %t[0] [4] [1] : tensor<?xf32> into tensor<8xf32>
  return
}

func.func @pad(%t: tensor<4xf32>, %x: f32) {
  // CHECK: ^ size of dim 0 is 6, should be 7
  // CHECK: = dim 0: 1 before + 4 + 2 after = 7
  // CHECK: = help: write tensor<7xf32>
  %r = tensor.pad %t low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<6xf32>
  return
}

func.func @concat(%t: tensor<4xf32>) {
  // CHECK: ^ size of dim 0 is 9, should be 8
  // CHECK: = along dim 0 the inputs have 4 + 4 = 8; in other dims they keep their size
  // CHECK: = help: write tensor<8xf32>
  %r = tensor.concat dim(0) %t, %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<9xf32>
  return
}

func.func @use_of_wrong_view(%a: memref<8xf32>) {
  // CHECK: ^ offset is 0, should be 4
  // CHECK: = offset: 4*1 = 4
  // CHECK: = help: write memref<4xf32, strided<[1], offset: 4>>
  %v = memref.subview %a[4] [4] [1] : memref<8xf32> to memref<4xf32>
  %w = memref.subview %v[0] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1]>>
  // CHECK: ^ size of dim 0 is 2, but @plain takes 4
  // CHECK: = help: first mend the type of %w, which should be memref<2xf32, strided<[1], offset: 4>>
  call @plain(%w) : (memref<2xf32, strided<[1]>>) -> ()
  return
}

func.func @passed_as_written(%a: memref<8xf32>) {
  %v = memref.subview %a[0] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2]>>
  // CHECK: ^ stride of dim 0 is 1, but %v has 2
  // CHECK: = the strides of %v are the source's [1] times the steps [2] = [2]
  // CHECK: = a type with no layout means strides [1] and offset 0
  // CHECK: = help: if the signature has memref<4xf32, strided<[2]>>, write that here
  // CHECK: = help: if it has memref<4xf32>, change the signature to memref<4xf32, strided<[2]>>, or memref.copy it into a new memref<4xf32>
  // CHECK: = help: --fix leaves this type: the right one does not fit the signature of @plain, which asks for memref<4xf32> on line {{[0-9]+}}
  call @plain(%v) : (memref<4xf32>) -> ()
  return
}

func.func @passed_slice(%a: memref<8xf32>, %i: index) {
  %v = memref.subview %a[%i] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  // CHECK: ^ offset is ?, but @plain takes 0
  // CHECK: = %v is a slice at the offset %i*1 = ?
  // CHECK: = a type with no layout means strides [1] and offset 0
  // CHECK: = help: change the parameter of @plain to memref<4xf32, strided<[1], offset: ?>>, or memref.copy it into a new memref<4xf32>
  // CHECK: = help: a cast would verify, but reach the wrong elements unless the offset is 0 at run time
  call @plain(%v) : (memref<4xf32, strided<[1], offset: ?>>) -> ()
  return
}

func.func @source_as_written(%a: !tail) {
  // CHECK: ^ offset is 0, but %a has 4
  // CHECK: = help: write memref<4xf32, strided<[1], offset: 4>>, and as the result memref<2xf32, strided<[1], offset: 4>>
  %v = memref.subview %a[0] [2] [1] : memref<4xf32> to memref<2xf32>
  return
}

func.func @vector_type(%v: vector<2x4xf32>) {
  // CHECK: ^ size of dim 0 is 2, should be 4
  // CHECK: = dim 0 of the result is dim 1 of the source
  // CHECK: = help: the result would fit as a vector<4x2xf32>
  %r = vector.transpose %v, [1, 0] : vector<2x4xf32> to vector<2x4xf32>
  return
}

func.func @bitcast(%v: vector<2x4xf32>) {
  // CHECK: ^ size of dim 0 is 4, should be 2
  // CHECK: = only the last dim changes
  // CHECK: = help: the result would fit as a vector<2x4xf16>
  %r = vector.bitcast %v : vector<2x4xf32> to vector<4x4xf16>
  return
}

func.func @lanes(%v: vector<4xf32>) {
  // CHECK: ^ dim 0 has 4 lanes
  // CHECK: = the op names the lanes 2..4 of that dim
  %r = vector.extract_strided_slice %v {offsets = [2], sizes = [3], strides = [1]} : vector<4xf32> to vector<3xf32>
  return
}

func.func @mask(%a: memref<8xf32>, %i: index, %x: f32, %on: vector<8xi1>) {
  // CHECK: = the mask has the dims that are transferred, in the order that they have in memory
  // CHECK: = help: make a mask of the type vector<4xi1>
  %r = vector.transfer_read %a[%i], %x, %on : memref<8xf32>, vector<4xf32>
  return
}

func.func @transposed_sizes(%a: memref<2x3xf32, strided<[3, 1], offset: 4>>) {
  // CHECK: ^ size of dim 0 is 2, should be 3
  // CHECK: = sizes: the source's [2, 3] in the order [1, 0] = [3, 2]
  // CHECK: = strides: the source's [3, 1] in the order [1, 0] = [1, 3]; no element moves
  // CHECK: = offset: the source's, 4
  // CHECK: = help: write memref<3x2xf32, strided<[1, 3], offset: 4>>
  %v = memref.transpose %a (i, j) -> (j, i) : memref<2x3xf32, strided<[3, 1], offset: 4>> to memref<2x3xf32>
  return
}

func.func @transposed_symbols(%a: memref<?x?xf32, strided<[?, ?]>>) {
  // CHECK: ^ layout is affine_map<(d0, d1)[s0, s1] -> (d0 * s1 + d1 * s0)>, should be strided<[?, ?]>
  // CHECK: = MLIR compares the layouts as affine maps, in which each ? is a numbered symbol
  // CHECK: = help: this type has the right strides and offset, so it is sound, but MLIR 22 refuses its spelling; it takes memref<?x?xf32, strided<[?, ?]>>
  %v = memref.transpose %a (i, j) -> (j, i)
      : memref<?x?xf32, strided<[?, ?]>> to memref<?x?xf32, affine_map<(i, j)[s, t] -> (i * t + j * s)>>
  return
}

func.func @no_permutation(%a: memref<2x2xf32>) {
  // CHECK: = the map names each of the source's 2 dims once, as (d0, d1) -> (d1, d0) does
  %v = memref.transpose %a (i, j) -> (i, i) : memref<2x2xf32> to memref<2x2xf32>
  return
}

func.func @reinterpreted(%a: memref<8xf32>) {
  // CHECK: ^ offset is 0, should be 6
  // CHECK: = the type repeats the op's own `offset: [6]`
  // CHECK: = a type with no layout means strides [1] and offset 0
  // CHECK: = no result type would mend it: the lists reach the positions 6 to 9, and %a has 8 elements
  // CHECK: = help: change the op's offset, sizes or strides
  %v = memref.reinterpret_cast %a to offset: [6], sizes: [4], strides: [1] : memref<8xf32> to memref<4xf32>
  return
}

func.func @default_layout(%a: memref<2x2xf32, strided<[2, 1]>>, %shape: memref<1xindex>) {
  // CHECK: ^ the source must have no layout
  // CHECK: = help: this layout is the default one, so the op is sound, but MLIR 22 refuses it; memref.cast %a to memref<2x2xf32> first
  %v = memref.reshape %a(%shape) : (memref<2x2xf32, strided<[2, 1]>>, memref<1xindex>) -> memref<4xf32>
  return
}

func.func @unclear_operand(%a: memref<8xf32>, %b: memref<4xf32>) {
  // CHECK: ^ offset is 0, should be 4
  // CHECK: = offset: 4*1 = 4
  // CHECK: = help: write memref<4xf32, strided<[1], offset: 4>>
  // CHECK: = help: --fix leaves this type: on line {{[0-9]+}}, it is not plain which type in 'other.use' is the operand's
  %v = memref.subview %a[4] [4] [1] : memref<8xf32> to memref<4xf32>
  other.use %v, %b : memref<4xf32>
  return
}

func.func @handed_on(%a: memref<8xf32>) {
  // CHECK: ^ offset is 0, should be 4
  // CHECK: = offset: 4*1 = 4
  // CHECK: = help: write memref<4xf32, strided<[1], offset: 4>>
  // CHECK: = help: --fix leaves this type: on line {{[0-9]+}}, 'other.jump' hands the value on in a way that is not known
  %v = memref.subview %a[4] [4] [1] : memref<8xf32> to memref<4xf32>
  "other.jump"(%v)[^next] : (memref<4xf32>) -> ()
^next(%w: memref<4xf32>):
  return
}

func.func @tied(%a: memref<8xf32>) {
  // CHECK: ^ offset is 0, should be 4
  // CHECK: = offset: 4*1 = 4
  // CHECK: = help: write memref<4xf32, strided<[1], offset: 4>>
  // CHECK: = help: --fix leaves this type: on line {{[0-9]+}}, 'other.call' ties the type to that of a 'func.func'
  %v = memref.subview %a[4] [4] [1] : memref<8xf32> to memref<4xf32>
  other.call @plain(%v) : (memref<4xf32>) -> ()
  return
}

func.func @materialized(%s: tensor<4xf32>, %t: tensor<5xf32>) {
  // CHECK: ^ size of dim 0 is 5, but the source's is 4
  // CHECK: = bufferization.materialize_in_destination keeps the size
  %r = bufferization.materialize_in_destination %s in %t : (tensor<4xf32>, tensor<5xf32>) -> tensor<5xf32>
  return
}

func.func @loaded_element(%a: memref<4xf32>, %i: index) {
  // CHECK: = help: write memref<2xf32, strided<[1]>>
  // CHECK: = help: --fix leaves this type: on line {{[0-9]+}}, 'other.use' would get an operand or a result of another type
  %v = memref.subview %a[0] [2] [1] : memref<4xf32> to memref<2xi32>
  %x = memref.load %v[%i] : memref<2xi32>
  other.use %x : i32
  return
}
