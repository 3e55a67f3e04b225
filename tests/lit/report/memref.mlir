// What `memref check` says beside the verifier's message: the wrong field, and why.
// RUN: not memref check %s --select verify 2>&1 | filecheck %s

func.func @copy(%a: memref<4xf32>, %b: memref<5xf32>) {
  // CHECK: ^ size of dim 0 is 5, but the source's is 4
  // CHECK: = a copy needs the same shape and element type on both sides; the layouts may differ
  // CHECK: = help: to copy a part, take a subview of %b with the sizes [4]
  memref.copy %a, %b : memref<4xf32> to memref<5xf32>
  return
}

func.func @indices(%a: memref<4x4xf32>, %i: index) {
  // CHECK: ^ 1 entry, should be 2
  // CHECK: = there is one index for each dim, and the memref has rank 2
  %x = memref.load %a[%i] : memref<4x4xf32>
  return
}

func.func @negative(%a: memref<4xf32>) {
  // CHECK: ^ negative
  // CHECK: = nothing counts from the end; to run backwards, start at the last index and make the third list negative
  %v = memref.subview %a[-1] [1] [1] : memref<4xf32> to memref<1xf32>
  return
}

func.func @start(%a: memref<4xf32>) {
  // CHECK: ^ starts at 5, but dim 0 has 4 elements
  // CHECK: = along dim 0 the first index is 5 >= 4
  // CHECK: = help: an offset is an index of the source: 0 to 3 in dim 0
  %v = memref.subview %a[5] [1] [1] : memref<4xf32> to memref<1xf32, strided<[1], offset: 5>>
  return
}

func.func @end(%a: memref<4xf32>) {
  // CHECK: ^ reaches index 4, but dim 0 ends at 3
  // CHECK: = along dim 0 the last index is 2 + (3-1)*1 = 4 >= 4
  // CHECK: = help: in dim 0 the size can be at most 2, or else the offset at most 1
  // CHECK: = help: a size is a count: to stop before index 3, write 1
  %v = memref.subview %a[2] [3] [1] : memref<4xf32> to memref<3xf32, strided<[1], offset: 2>>
  return
}

func.func @steps(%a: memref<8x16xf32>) {
  // CHECK: ^ these are steps, not strides in memory
  // CHECK: = strides: the source's [16, 1] times the steps [16, 1] = [256, 1]
  // CHECK: = with these steps, along dim 0 the last index is 0 + (4-1)*16 = 48 >= 8
  // CHECK: = help: a step of 1 takes every element; write the steps [1, 1] and keep the type
  // CHECK: = help: --fix leaves this type: the right one leads to an error on line {{[0-9]+}}: slice along dimension 0 runs out-of-bounds: 48 >= 8
  %v = memref.subview %a[0, 0] [4, 4] [16, 1] : memref<8x16xf32> to memref<4x4xf32, strided<[16, 1]>>
  return
}

func.func @not_strided(%a: memref<4xf32, affine_map<(i) -> (i mod 2)>>) {
  // CHECK: ^ not strided
  // CHECK: = a strided layout is one sum, `offset + stride0*d0 + stride1*d1 + ...`, with no mod or division left in it
  // CHECK: = help: %a cannot be sliced; memref.copy it into a new memref<4xf32> first
  %v = memref.subview %a[0] [2] [1] : memref<4xf32, affine_map<(i) -> (i mod 2)>> to memref<2xf32>
  return
}

func.func @gap(%a: memref<4x6xf32, strided<[16, 1]>>) {
  // CHECK: ^ stride of dim 0 is 16, would have to be 6
  // CHECK: = dims 0 and 1 do not touch: a run of dim 1 covers 6*1 = 6, but dim 0 moves by 16
  // CHECK: = a gap of 10 elements follows each run, so no one stride reaches all the elements
  // CHECK: = help: no view can merge them; memref.copy it into a new memref<4x6xf32>, and collapse that into memref<24xf32>
  %v = memref.collapse_shape %a [[0, 1]] : memref<4x6xf32, strided<[16, 1]>> into memref<24xf32>
  return
}

func.func @empty_group(%a: memref<2x3xf32>) {
  // CHECK: ^ group 1 is empty
  // CHECK: = each dim of the collapsed type needs a dim of the expanded type; MLIR 22 accepts an empty group or crashes on it, depending on the layout
  // CHECK: = help: collapse with {{\[\[}}0, 1]] into memref<6xf32>, then expand that with {{\[\[}}0, 1]] output_shape [6, 1] into memref<6x1xf32>
  %v = memref.collapse_shape %a [[0, 1], []] : memref<2x3xf32> into memref<6x1xf32>
  return
}

func.func @order(%a: memref<2x3xf32>) {
  // CHECK: ^ names the dims [1, 0]
  // CHECK: = the groups name each dim of the source once and in order: [0, 1]
  // CHECK: = help: for this shape, write the groups {{\[\[}}0, 1]]
  %v = memref.collapse_shape %a [[1, 0]] : memref<2x3xf32> into memref<6xf32>
  return
}

func.func @short_output_shape(%a: memref<6xf32>) {
  // CHECK: ^ 1 entry for a result of rank 2
  // CHECK: = output_shape [2] must repeat the shape [2, 3], with a value for each ?
  // CHECK: = help: write output_shape [2, 3]
  %v = memref.expand_shape %a [[0, 1]] output_shape [2] : memref<6xf32> into memref<2x3xf32>
  return
}

func.func @other_output_shape(%a: memref<6xf32>) {
  // CHECK: ^ the result type has 2 here
  // CHECK: = output_shape [3, 2] must repeat the shape [2, 3], with a value for each ?
  // CHECK: = help: write output_shape [2, 3]
  // CHECK: = help: if output_shape is meant, write memref<3x2xf32>
  %v = memref.expand_shape %a [[0, 1]] output_shape [3, 2] : memref<6xf32> into memref<2x3xf32>
  return
}

func.func @view_with_layout(%a: memref<64xi8>, %i: index) {
  // CHECK: ^ the result of a view has no layout
  // CHECK: = a type with no layout means strides [1] and offset 0
  // CHECK: = help: view it as memref<7xf32>, then reinterpret_cast that to offset: [0], sizes: [4], strides: [2]
  // CHECK: = help: if the layout is not meant, write memref<4xf32>
  %v = memref.view %a[%i][] : memref<64xi8> to memref<4xf32, strided<[2]>>
  return
}

func.func @view_of_layout(%a: memref<64xi8, strided<[2]>>, %i: index) {
  // CHECK: ^ the source must have no layout
  // CHECK: = a type with no layout means strides [1] and offset 0
  // CHECK: = help: %a is not laid out so; memref.copy it into a new memref<64xi8> first
  %v = memref.view %a[%i][] : memref<64xi8, strided<[2]>> to memref<4xf32>
  return
}

func.func @integer_as_index(%a: memref<4xf32>, %i: i32) {
  // CHECK: ^ has type i32, but index is needed here
  // CHECK: = help: convert it: arith.index_cast %i : i32 to index
  // CHECK: note: prior use here
  %x = memref.load %a[%i] : memref<4xf32>
  return
}

func.func private @callee(memref<4xf32>) -> memref<4xf32>

func.func @argument(%a: memref<5xf32>) {
  // CHECK: ^ size of dim 0 is 5, but @callee takes 4
  // CHECK: = help: change the parameter of @callee to memref<5xf32>
  // CHECK: = help: memref.subview takes a part of a memref
  // CHECK: note: @callee is declared here
  %r = call @callee(%a) : (memref<5xf32>) -> memref<4xf32>
  return
}

func.func @result(%a: memref<4xf32>) {
  // CHECK: ^ size of dim 0 is 5, but @callee returns 4
  // CHECK: = note: op result types: 'memref<5xf32>'
  // CHECK: = note: function result types: 'memref<4xf32>'
  // CHECK: = help: write memref<4xf32>
  // CHECK: note: @callee is declared here
  %r = call @callee(%a) : (memref<4xf32>) -> memref<5xf32>
  return
}

func.func @unranked(%a: memref<*xf32>) {
  // CHECK: ^ unranked, like the source
  // CHECK: = help: this changes nothing, so it is sound, but MLIR 22 refuses it; use the operand
  %v = memref.cast %a : memref<*xf32> to memref<*xf32>
  return
}

func.func @columns(%a: memref<4x6xf32, strided<[1, 4]>>) {
  // CHECK: ^ stride of dim 0 is 1, would have to be 24
  // CHECK: = dims 0 and 1 do not touch: a run of dim 1 covers 6*4 = 24, but dim 0 moves by 1
  // CHECK: = the dims overlap in memory, or lie there in another order, so no one stride reaches all the elements
  // CHECK: = help: no view can merge them; memref.copy it into a new memref<4x6xf32>, and collapse that into memref<24xf32>
  %v = memref.collapse_shape %a [[0, 1]] : memref<4x6xf32, strided<[1, 4]>> into memref<24xf32>
  return
}

func.func @higher_rank(%a: memref<4xf32, #other.layout, 1>) {
  // CHECK: ^ does not fit the source
  // CHECK: = the shape is the sizes [2], of which each 1 may be dropped
  %v = memref.subview %a[0] [2] [1] : memref<4xf32, #other.layout, 1> to memref<3xf32, #other.layout, 1>
  return
}

func.func @sound(%a: memref<2x3x9xf32>, %step: index) {
  // CHECK: ^ sound, but refused
  // CHECK: = strides: the source's [27, 9, 1] times the steps [%step, 1, %step] = [?, 9, ?]; dim 2 is dropped
  // CHECK: = help: dropping dim 2 is sound, but MLIR 22 refuses it: it drops the first of unit dims with equal strides; it takes all dims kept, memref<1x3x1xf32, strided<[?, 9, ?]>>, or all unit dims dropped, memref<3xf32, strided<[9]>>
  %v = memref.subview %a[0, 0, 0] [1, 3, 1] [%step, 1, %step]
      : memref<2x3x9xf32> to memref<1x3xf32, strided<[?, 9]>>
  return
}
