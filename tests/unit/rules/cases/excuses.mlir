// What excuses a fault and what does not: empty inputs, idle copies, a shared cause.

func.func @shifted_whole(%a: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %f = arith.constant 0.0 : f32
  %n = memref.dim %a, %c0 : memref<?xf32>
  %r = memref.subview %a[1] [%n] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: 1>> // <- out-of-bounds
  linalg.fill ins(%f : f32) outs(%r : memref<?xf32, strided<[1], offset: 1>>)
  return
}

func.func @shifted_whole_mended(%a: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %f = arith.constant 0.0 : f32
  %n = memref.dim %a, %c0 : memref<?xf32>
  %r = memref.subview %a[0] [%n] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: 0>>
  linalg.fill ins(%f : f32) outs(%r : memref<?xf32, strided<[1], offset: 0>>)
  return
}

func.func @too_few_bytes(%n: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %f = arith.constant 0.0 : f32
  %b = arith.muli %n, %c2 : index
  %a = memref.alloc(%b) : memref<?xi8>
  %v = memref.view %a[%c0][%n] : memref<?xi8> to memref<?xf32> // <- out-of-bounds
  linalg.fill ins(%f : f32) outs(%v : memref<?xf32>)
  return
}

func.func @too_few_bytes_mended(%n: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %f = arith.constant 0.0 : f32
  %b = arith.muli %n, %c4 : index
  %a = memref.alloc(%b) : memref<?xi8>
  %v = memref.view %a[%c0][%n] : memref<?xi8> to memref<?xf32>
  linalg.fill ins(%f : f32) outs(%v : memref<?xf32>)
  return
}

func.func @twice_as_long(%a: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %m = arith.muli %n, %c2 : index
  %b = memref.alloc(%m) : memref<?xf32>
  memref.copy %a, %b : memref<?xf32> to memref<?xf32> // <- shape-mismatch
  return
}

func.func @twice_as_long_mended(%a: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %m = arith.muli %n, %c1 : index
  %b = memref.alloc(%m) : memref<?xf32>
  memref.copy %a, %b : memref<?xf32> to memref<?xf32>
  return
}

func.func @copy_into_empty(%a: memref<?xf32>, %b: memref<0xf32>) {
  memref.copy %a, %b : memref<?xf32> to memref<0xf32>
  return
}

func.func @narrow_columns(%a: memref<?x8xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?x8xf32>
  %t = memref.subview %a[0, 0] [%n, 4] [1, 1] : memref<?x8xf32> to memref<?x4xf32, strided<[8, 1], offset: 0>>
  %u = memref.cast %t : memref<?x4xf32, strided<[8, 1], offset: 0>> to memref<?x?xf32, strided<[?, ?], offset: ?>>
  %r = memref.cast %u : memref<?x?xf32, strided<[?, ?], offset: ?>> to memref<?x?xf32> // <- bad-cast
  return
}

func.func @narrow_columns_mended(%a: memref<?x8xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?x8xf32>
  %t = memref.subview %a[0, 0] [%n, 8] [1, 1] : memref<?x8xf32> to memref<?x8xf32, strided<[8, 1], offset: 0>>
  %u = memref.cast %t : memref<?x8xf32, strided<[8, 1], offset: 0>> to memref<?x?xf32, strided<[?, ?], offset: ?>>
  %r = memref.cast %u : memref<?x?xf32, strided<[?, ?], offset: ?>> to memref<?x?xf32>
  return
}

func.func @second_row(%a: memref<?x?xf32>) {
  %t = memref.subview %a[1, 0] [1, 1] [1, 1] : memref<?x?xf32> to memref<1x1xf32, strided<[?, 1], offset: ?>>
  %r = memref.reinterpret_cast %t to offset: [0], sizes: [1], strides: [1] : memref<1x1xf32, strided<[?, 1], offset: ?>> to memref<1xf32, strided<[1], offset: 0>> // <- dropped-offset
  return
}

func.func @second_row_mended(%a: memref<?x?xf32>) {
  %t = memref.subview %a[0, 0] [1, 1] [1, 1] : memref<?x?xf32> to memref<1x1xf32, strided<[?, 1], offset: 0>>
  %r = memref.reinterpret_cast %t to offset: [0], sizes: [1], strides: [1] : memref<1x1xf32, strided<[?, 1], offset: 0>> to memref<1xf32, strided<[1], offset: 0>>
  return
}

func.func @further_on(%a: memref<16xf32, strided<[1], offset: ?>>) {
  %t = memref.subview %a[4] [4] [1] : memref<16xf32, strided<[1], offset: ?>> to memref<4xf32, strided<[1], offset: ?>>
  %m, %mo, %mz0, %ms0 = memref.extract_strided_metadata %t : memref<4xf32, strided<[1], offset: ?>> -> memref<f32>, index, index, index
  %r = memref.reinterpret_cast %t to offset: [0], sizes: [4], strides: [1] : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32, strided<[1], offset: 0>> // <- dropped-offset
  return
}

func.func @further_on_mended(%a: memref<16xf32, strided<[1], offset: ?>>) {
  %t = memref.subview %a[4] [4] [1] : memref<16xf32, strided<[1], offset: ?>> to memref<4xf32, strided<[1], offset: ?>>
  %m, %mo, %mz0, %ms0 = memref.extract_strided_metadata %t : memref<4xf32, strided<[1], offset: ?>> -> memref<f32>, index, index, index
  %r = memref.reinterpret_cast %t to offset: [%mo], sizes: [4], strides: [1] : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32, strided<[1], offset: ?>>
  return
}

func.func @row_onto_itself(%a: memref<8x8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %s = memref.subview %a[0, 0] [1, 8] [1, 1] : memref<8x8xf32> to memref<8xf32, strided<[1], offset: 0>>
    %t = memref.subview %a[%i, 0] [1, 8] [1, 1] : memref<8x8xf32> to memref<8xf32, strided<[1], offset: ?>>
    memref.copy %s, %t : memref<8xf32, strided<[1], offset: 0>> to memref<8xf32, strided<[1], offset: ?>> // <- overlapping-copy
  }
  return
}

func.func @row_onto_itself_mended(%a: memref<8x8xf32>) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c1 to %c8 step %c1 {
    %s = memref.subview %a[0, 0] [1, 8] [1, 1] : memref<8x8xf32> to memref<8xf32, strided<[1], offset: 0>>
    %t = memref.subview %a[%i, 0] [1, 8] [1, 1] : memref<8x8xf32> to memref<8xf32, strided<[1], offset: ?>>
    memref.copy %s, %t : memref<8xf32, strided<[1], offset: 0>> to memref<8xf32, strided<[1], offset: ?>>
  }
  return
}

func.func @dynamic_pitch(%a: memref<?x?xf32>) {
  %s = memref.subview %a[0, 0] [4, 4] [1, 1] : memref<?x?xf32> to memref<4x4xf32, strided<[?, 1], offset: 0>>
  %t = memref.subview %a[2, 0] [4, 4] [1, 1] : memref<?x?xf32> to memref<4x4xf32, strided<[?, 1], offset: ?>>
  memref.copy %s, %t : memref<4x4xf32, strided<[?, 1], offset: 0>> to memref<4x4xf32, strided<[?, 1], offset: ?>> // <- overlapping-copy
  return
}

func.func @dynamic_pitch_mended(%a: memref<?x?xf32>) {
  %s = memref.subview %a[0, 0] [4, 4] [1, 1] : memref<?x?xf32> to memref<4x4xf32, strided<[?, 1], offset: 0>>
  %t = memref.subview %a[4, 0] [4, 4] [1, 1] : memref<?x?xf32> to memref<4x4xf32, strided<[?, 1], offset: ?>>
  memref.copy %s, %t : memref<4x4xf32, strided<[?, 1], offset: 0>> to memref<4x4xf32, strided<[?, 1], offset: ?>>
  return
}

func.func @idle_copy(%a: memref<64xf32>, %n: index, %m: index) {
  %x = arith.minsi %n, %m : index
  %c = arith.cmpi slt, %m, %n : index
  %y = arith.select %c, %m, %n : index
  %s = memref.subview %a[%x] [8] [1] : memref<64xf32> to memref<8xf32, strided<[1], offset: ?>>
  %t = memref.subview %a[%y] [8] [1] : memref<64xf32> to memref<8xf32, strided<[1], offset: ?>>
  memref.copy %s, %t : memref<8xf32, strided<[1], offset: ?>> to memref<8xf32, strided<[1], offset: ?>>
  return
}

func.func @two_buffers(%a: memref<8xf32>, %b: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %f = arith.constant 0.0 : f32
  scf.for %i = %c0 to %c9 step %c1 {
    %l1 = memref.load %a[%i] : memref<8xf32> // <- out-of-bounds
    memref.store %f, %b[%i] : memref<8xf32>
  }
  return
}

func.func @two_buffers_mended(%a: memref<8xf32>, %b: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %f = arith.constant 0.0 : f32
  scf.for %i = %c0 to %c8 step %c1 {
    %l1 = memref.load %a[%i] : memref<8xf32>
    memref.store %f, %b[%i] : memref<8xf32>
  }
  return
}

func.func @two_tiles(%a: memref<100xf32>, %b: memref<32xf32>) {
  %c0 = arith.constant 0 : index
  %c100 = arith.constant 100 : index
  %c32 = arith.constant 32 : index
  scf.for %i = %c0 to %c100 step %c32 {
    %z = affine.min affine_map<(i) -> (32, 128 - i)>(%i)
    %t = memref.subview %a[%i] [%z] [1] : memref<100xf32> to memref<?xf32, strided<[1], offset: ?>> // <- out-of-bounds
    %u = memref.subview %b[0] [%z] [1] : memref<32xf32> to memref<?xf32, strided<[1], offset: 0>>
    memref.copy %t, %u : memref<?xf32, strided<[1], offset: ?>> to memref<?xf32, strided<[1], offset: 0>>
  }
  return
}

func.func @two_tiles_mended(%a: memref<100xf32>, %b: memref<32xf32>) {
  %c0 = arith.constant 0 : index
  %c100 = arith.constant 100 : index
  %c32 = arith.constant 32 : index
  scf.for %i = %c0 to %c100 step %c32 {
    %z = affine.min affine_map<(i) -> (32, 100 - i)>(%i)
    %t = memref.subview %a[%i] [%z] [1] : memref<100xf32> to memref<?xf32, strided<[1], offset: ?>>
    %u = memref.subview %b[0] [%z] [1] : memref<32xf32> to memref<?xf32, strided<[1], offset: 0>>
    memref.copy %t, %u : memref<?xf32, strided<[1], offset: ?>> to memref<?xf32, strided<[1], offset: 0>>
  }
  return
}

func.func @rounded_and_touched() {
  %c7 = arith.constant 7 : index
  %f = arith.constant 0.0 : f32
  %a = memref.alloc() : memref<4x4xf32>
  %t = memref.subview %a[2, 2] [2, 2] [1, 1] : memref<4x4xf32> to memref<2x2xf32, strided<[4, 1], offset: 10>>
  %r = memref.reinterpret_cast %t to offset: [10], sizes: [8], strides: [1] : memref<2x2xf32, strided<[4, 1], offset: 10>> to memref<8xf32, strided<[1], offset: 10>> // <- out-of-bounds
  memref.store %f, %r[%c7] : memref<8xf32, strided<[1], offset: 10>>
  return
}

func.func @rounded_and_touched_mended() {
  %c5 = arith.constant 5 : index
  %f = arith.constant 0.0 : f32
  %a = memref.alloc() : memref<4x4xf32>
  %t = memref.subview %a[2, 2] [2, 2] [1, 1] : memref<4x4xf32> to memref<2x2xf32, strided<[4, 1], offset: 10>>
  %r = memref.reinterpret_cast %t to offset: [10], sizes: [8], strides: [1] : memref<2x2xf32, strided<[4, 1], offset: 10>> to memref<8xf32, strided<[1], offset: 10>>
  memref.store %f, %r[%c5] : memref<8xf32, strided<[1], offset: 10>>
  return
}

func.func @vector_element() {
  %c8 = arith.constant 8 : index
  %a = memref.alloc() {alignment = 64} : memref<64xi8>
  %w = memref.view %a[%c8][] : memref<64xi8> to memref<2xvector<4xf32>> // <- misaligned
  return
}

func.func @vector_element_mended() {
  %c16 = arith.constant 16 : index
  %a = memref.alloc() {alignment = 64} : memref<64xi8>
  %w = memref.view %a[%c16][] : memref<64xi8> to memref<2xvector<4xf32>>
  return
}
