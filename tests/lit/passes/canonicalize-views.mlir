// RUN: memref-opt %s --canonicalize-views --mlir-print-local-scope | filecheck %s

// CHECK-LABEL: @constants
// CHECK-NEXT: %subview = memref.subview %arg0[2, 4] [3, 4] [1, 2] {tag} : memref<8x16xf32> to memref<3x4xf32, strided<[16, 2], offset: 36>>
// CHECK-NEXT: %cast = memref.cast %subview : {{.*}} to memref<?x4xf32, strided<[16, ?], offset: ?>>
// CHECK-NEXT: memref.load %subview[%arg1, %arg1]
// CHECK-NEXT: my.use %cast : memref<?x4xf32, strided<[16, ?], offset: ?>>
func.func @constants(%m: memref<8x16xf32>, %i: index) -> f32 {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %v = memref.subview %m[%c2, 4] [%c3, 4] [1, %c2] {tag} : memref<8x16xf32> to memref<?x4xf32, strided<[16, ?], offset: ?>>
  %x = memref.load %v[%i, %i] : memref<?x4xf32, strided<[16, ?], offset: ?>>
  my.use %v : memref<?x4xf32, strided<[16, ?], offset: ?>>
  return %x : f32
}

// CHECK-LABEL: @rank_reducing_chain
// CHECK-NEXT: %subview = memref.subview %arg0[3, 5, 3] [1, 1, 2] [1, 2, 2] : memref<8x16x8xf32> to memref<2xf32, strided<[2], offset: 427>>
// CHECK-NEXT: my.use %subview
func.func @rank_reducing_chain(%m: memref<8x16x8xf32>) {
  %a = memref.subview %m[3, 1, 1] [1, 4, 4] [1, 2, 2] : memref<8x16x8xf32> to memref<4x4xf32, strided<[16, 2], offset: 393>>
  %b = memref.subview %a[2, 1] [1, 2] [1, 1] : memref<4x4xf32, strided<[16, 2], offset: 393>> to memref<2xf32, strided<[2], offset: 427>>
  my.use %b
  return
}

// CHECK-LABEL: @dynamic_chain
// CHECK:      %0 = affine.apply affine_map<()[s0] -> (s0 * 2 + 3)>()[%arg1]
// CHECK-NEXT: memref.subview %arg0[%0] [4] [2] : memref<64xf32>
func.func @dynamic_chain(%m: memref<64xf32>, %i: index) {
  %a = memref.subview %m[3] [16] [2] : memref<64xf32> to memref<16xf32, strided<[2], offset: 3>>
  %b = memref.subview %a[%i] [4] [1] : memref<16xf32, strided<[2], offset: 3>> to memref<4xf32, strided<[2], offset: ?>>
  my.use %b
  return
}

// CHECK-LABEL: @no_ops
// CHECK-NEXT: return %arg0
func.func @no_ops(%m: memref<4x6xf32>, %e: memref<0x3xf32>, %f: memref<?x3xf32>) -> memref<4x6xf32> {
  %dead = memref.subview %m[1, 1] [2, 2] [1, 1] : memref<4x6xf32> to memref<2x2xf32, strided<[6, 1], offset: 7>>
  %a = memref.subview %m[0, 0] [4, 6] [1, 1] : memref<4x6xf32> to memref<4x6xf32, strided<[6, 1]>>
  %b = memref.transpose %a (i, j) -> (j, i) : memref<4x6xf32, strided<[6, 1]>> to memref<6x4xf32, strided<[1, 6]>>
  %c = memref.transpose %b (i, j) -> (j, i) : memref<6x4xf32, strided<[1, 6]>> to memref<4x6xf32>
  %d = memref.collapse_shape %c [[0, 1]] : memref<4x6xf32> into memref<24xf32>
  %g = memref.expand_shape %d [[0, 1]] output_shape [4, 6] : memref<24xf32> into memref<4x6xf32>
  %h = memref.cast %g : memref<4x6xf32> to memref<*xf32>
  %k = memref.cast %h : memref<*xf32> to memref<4x6xf32>
  memref.copy %k, %m : memref<4x6xf32> to memref<4x6xf32>
  memref.copy %f, %e : memref<?x3xf32> to memref<0x3xf32>
  return %k : memref<4x6xf32>
}

// CHECK-LABEL: @whole_dynamic_size
// CHECK-NEXT: return %arg0
func.func @whole_dynamic_size(%m: memref<?xf32>) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  %v = memref.subview %m[0] [%n] [1] : memref<?xf32> to memref<?xf32>
  return %v : memref<?xf32>
}

// Equal types do not make a subview the whole source.
// CHECK-LABEL: @same_type_other_offset
// CHECK-NEXT: memref.subview %arg0[%arg1] [4] [1]
func.func @same_type_other_offset(%m: memref<4xf32, strided<[1], offset: ?>>, %i: index) {
  %v = memref.subview %m[%i] [4] [1] : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32, strided<[1], offset: ?>>
  my.use %v
  return
}

// MLIR would refuse these once the numbers were literals.
// CHECK-LABEL: @would_not_verify
// CHECK:      memref.subview %arg0[%c8] [0] [1]
// CHECK:      memref.subview %arg0[%c-1] [2] [1]
// CHECK:      memref.copy %cast, %arg1
func.func @would_not_verify(%m: memref<8xf32>, %five: memref<5xf32>) {
  %c8 = arith.constant 8 : index
  %minus = arith.constant -1 : index
  %empty = memref.subview %m[%c8] [0] [1] : memref<8xf32> to memref<0xf32, strided<[1], offset: ?>>
  %before = memref.subview %m[%minus] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
  %any = memref.cast %m : memref<8xf32> to memref<?xf32>
  memref.copy %any, %five : memref<?xf32> to memref<5xf32>
  my.use %empty, %before
  return
}

// With both sizes a literal 1, the type would not tell which dim is dropped.
// CHECK-LABEL: @unclear_drop
// CHECK: memref.subview %arg0[0, 0] [%c1, 1] [1, 1]
func.func @unclear_drop(%m: memref<?x?xf32, strided<[?, ?]>>) {
  %c1 = arith.constant 1 : index
  %v = memref.subview %m[0, 0] [%c1, 1] [1, 1] : memref<?x?xf32, strided<[?, ?]>> to memref<?xf32, strided<[?]>>
  my.use %v
  return
}

// CHECK-LABEL: @reinterpret_and_view
// CHECK:      memref.reinterpret_cast %arg0 to offset: [2], sizes: [2], strides: [1]
// CHECK:      memref.view %arg0[%c2][] : memref<64xi8> to memref<2xi16>
func.func @reinterpret_and_view(%m: memref<64xi8>) {
  %c2 = arith.constant 2 : index
  %a = memref.subview %m[8] [8] [1] : memref<64xi8> to memref<8xi8, strided<[1], offset: 8>>
  %b = memref.reinterpret_cast %a to offset: [%c2], sizes: [%c2], strides: [1] : memref<8xi8, strided<[1], offset: 8>> to memref<?xi8, strided<[1], offset: ?>>
  %c = memref.view %m[%c2][%c2] : memref<64xi8> to memref<?xi16>
  my.use %b, %c
  return
}

// CHECK-LABEL: @promise_stays
// CHECK-NEXT: memref.assume_alignment %arg0, 16
func.func @promise_stays(%m: memref<8xf32>) {
  %a = memref.assume_alignment %m, 16 : memref<8xf32>
  return
}

// The attribute may be a layout.
// CHECK-LABEL: @unknown_layout
// CHECK-NEXT: memref.subview %arg0[0] [8] [1]
func.func @unknown_layout(%m: memref<8xf32, #my.tiled>) {
  %v = memref.subview %m[0] [8] [1] : memref<8xf32, #my.tiled> to memref<8xf32, #my.tiled>
  my.use %v
  return
}

// CHECK-LABEL: func.func @empty_by_its_operand
// CHECK-NOT: memref.copy
// CHECK: return
func.func @empty_by_its_operand(%target: memref<?xf32>) {
  %none = arith.constant 0 : index
  %empty = memref.alloc(%none) : memref<?xf32>
  memref.copy %empty, %target : memref<?xf32> to memref<?xf32>
  return
}

// CHECK-LABEL: @other_dialects
// CHECK-NOT:  memref.cast
// CHECK:      linalg.fill ins(%arg3 : f32) outs(%arg0 : memref<8xf32>)
// CHECK-NEXT: vector.transfer_read %arg0[%arg2]
// CHECK-NEXT: return %0, %arg2
func.func @other_dialects(%m: memref<8xf32>, %t: tensor<?xf32>, %n: index, %x: f32) -> (vector<4xf32>, index) {
  %c0 = arith.constant 0 : index
  %any = memref.cast %m : memref<8xf32> to memref<?xf32>
  linalg.fill ins(%x : f32) outs(%any : memref<?xf32>)
  %lanes = vector.transfer_read %any[%n], %x : memref<?xf32>, vector<4xf32>
  %part = tensor.extract_slice %t[1] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %size = tensor.dim %part, %c0 : tensor<?xf32>
  return %lanes, %size : vector<4xf32>, index
}
