!any = memref<?x?xf32, strided<[?, ?], offset: ?>>
!rows = memref<4x?xf32, strided<[?, 1], offset: ?>>
!line = memref<?xf32, strided<[?], offset: ?>>
memref.global "private" constant @shape : memref<2xindex> = dense<[5, 5]>
memref.global "private" @huge : memref<4294967296x4294967296xi8> // <- size-overflow
func.func @casts(%a: memref<4x8xf32>, %open: !any) {
  %unranked = memref.cast %a : memref<4x8xf32> to memref<*xf32>
  %same = memref.cast %unranked : memref<*xf32> to memref<4x?xf32>
  %flat = memref.cast %unranked : memref<*xf32> to memref<32xf32> // <- bad-cast
  %left = memref.subview %a[0, 0] [4, 4] [1, 1] : memref<4x8xf32> to memref<4x4xf32, strided<[8, 1]>>
  %dense = memref.cast %left : memref<4x4xf32, strided<[8, 1]>> to memref<?x?xf32> // <- bad-cast
  %row = memref.subview %a[0, 0] [1, 4] [1, 1] : memref<4x8xf32> to memref<1x4xf32, strided<[8, 1]>>
  %harmless = memref.cast %row : memref<1x4xf32, strided<[8, 1]>> to memref<?x?xf32>
  %trusted = memref.cast %open : !any to memref<4x8xf32>
  %erased = memref.cast %a : memref<4x8xf32> to !any
  %turned = memref.transpose %erased (i, j) -> (j, i) : !any to !any
  %plain = memref.cast %turned : !any to memref<8x4xf32> // <- bad-cast
  %nothing_more = affine.load %plain[8, 0] : memref<8x4xf32>
  return
}
func.func @cast_in_a_loop(%a: memref<8xf32>, %at: index) {
  affine.for %i = 0 to 8 step 4 {
    %t = memref.subview %a[%i] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
    %p = memref.cast %t : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32> // <- bad-cast
  }
  %t = memref.subview %a[%at] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  %p = memref.cast %t : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32>
  return
}
func.func @shapes(%a: memref<24xf32>, %b: memref<?xf32>, %n: index, %dims: memref<2xindex>) {
  %c5 = arith.constant 5 : index
  %minus = arith.constant -2 : index
  memref.copy %a, %b : memref<24xf32> to memref<?xf32>
  %any = memref.cast %a : memref<24xf32> to memref<?xf32>
  %five = memref.alloc(%c5) : memref<?xf32>
  memref.copy %any, %five : memref<?xf32> to memref<?xf32> // <- shape-mismatch
  %fours = memref.expand_shape %any [[0, 1]] output_shape [%n, 4] : memref<?xf32> into memref<?x4xf32>
  %fives = memref.expand_shape %any [[0, 1]] output_shape [%n, 5] : memref<?xf32> into memref<?x5xf32> // <- shape-mismatch
  %open = memref.reshape %a(%dims) : (memref<24xf32>, memref<2xindex>) -> memref<?x?xf32>
  %square = memref.reshape %a(%dims) : (memref<24xf32>, memref<2xindex>) -> memref<5x5xf32> // <- shape-mismatch
  %global = memref.get_global @shape : memref<2xindex>
  %given = memref.reshape %a(%global) : (memref<24xf32>, memref<2xindex>) -> memref<?x?xf32> // <- shape-mismatch
  %negative = memref.alloc(%minus) : memref<?xf32> // <- shape-mismatch
  %nothing_more = affine.load %negative[0] : memref<?xf32>
  return
}
func.func @stored_shape(%a: memref<24xf32>) {
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %dims = memref.alloca() : memref<2xindex>
  affine.store %c4, %dims[0] : memref<2xindex>
  affine.store %c6, %dims[1] : memref<2xindex>
  %right = memref.reshape %a(%dims) : (memref<24xf32>, memref<2xindex>) -> memref<?x?xf32>
  %past = affine.load %right[4, 0] : memref<?x?xf32> // <- out-of-bounds
  affine.store %c4, %dims[1] : memref<2xindex>
  %wrong = memref.reshape %a(%dims) : (memref<24xf32>, memref<2xindex>) -> memref<?x?xf32> // <- shape-mismatch
  return
}
func.func @allocations(%argument: memref<8xf32>, %n: index) {
  %a = memref.alloc() : memref<8xf32>
  %head = memref.subview %a[0] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1]>>
  %all = memref.reinterpret_cast %head to offset: [0], sizes: [8], strides: [1] : memref<2xf32, strided<[1]>> to memref<8xf32>
  %back = memref.reinterpret_cast %a to offset: [6], sizes: [8], strides: [-1] : memref<8xf32> to !line // <- out-of-bounds
  %empty = memref.reinterpret_cast %a to offset: [99], sizes: [0], strides: [1] : memref<8xf32> to !line
  %open = memref.reinterpret_cast %argument to offset: [0], sizes: [9], strides: [1] : memref<8xf32> to !line
  %b = memref.alloc(%n) : memref<?xf32>
  %one_more = affine.apply affine_map<()[n] -> (n + 1)>()[%n]
  %long = memref.reinterpret_cast %b to offset: [0], sizes: [%one_more], strides: [1] : memref<?xf32> to !line // <- out-of-bounds
  return
}
func.func @offsets(%a: memref<8xf32>, %open: !line) {
  %tail = memref.subview %a[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %lost = memref.reinterpret_cast %tail to offset: [0], sizes: [4], strides: [1] // <- dropped-offset
    : memref<4xf32, strided<[1], offset: 4>> to memref<4xf32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %tail
    : memref<4xf32, strided<[1], offset: 4>> -> memref<f32>, index, index, index
  %meant = memref.reinterpret_cast %base to offset: [0], sizes: [4], strides: [1] : memref<f32> to memref<4xf32>
  %unknown = memref.reinterpret_cast %open to offset: [0], sizes: [4], strides: [1] : !line to memref<4xf32>
  return
}
func.func @alignments(%shift: index, %given: memref<64xf32>) {
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %pool = memref.alloc() {alignment = 64} : memref<256xi8>
  %odd = memref.view %pool[%c1][] : memref<256xi8> to memref<128xi8>
  %even_again = memref.view %odd[%c7][] : memref<128xi8> to memref<2xi64>
  %open = memref.view %pool[%shift][] : memref<256xi8> to memref<2xi64>
  %eight = memref.assume_alignment %even_again, 8 : memref<2xi64>
  %sixteen = memref.assume_alignment %even_again, 16 : memref<2xi64> // <- misaligned
  affine.for %i = 0 to 120 step 12 {
    %word = memref.view %pool[%i][] : memref<256xi8> to memref<f32>
    %long = memref.view %pool[%i][] : memref<256xi8> to memref<f64> // <- misaligned
  }
  %rest = memref.subview %given[1] [8] [1] : memref<64xf32> to memref<8xf32, strided<[1], offset: 1>>
  %may_be = memref.assume_alignment %rest, 32 : memref<8xf32, strided<[1], offset: 1>>
  %promised = memref.assume_alignment %given, 64 : memref<64xf32>
  %later = memref.subview %promised[1] [8] [1] : memref<64xf32> to memref<8xf32, strided<[1], offset: 1>>
  %is_not = memref.assume_alignment %later, 32 : memref<8xf32, strided<[1], offset: 1>> // <- misaligned
  return
}
func.func @copies(%square: memref<40x40xf32>, %other: memref<40x40xf32>, %i: index) {
  %a = memref.cast %square : memref<40x40xf32> to !any
  %c20 = arith.constant 20 : index
  %c40 = arith.constant 40 : index
  %left = memref.subview %a[0, 0] [%c40, %c20] [1, 1] : !any to !any
  %right = memref.subview %a[0, 20] [%c40, %c20] [1, 1] : !any to !any
  %middle = memref.subview %a[0, 19] [%c40, %c20] [1, 1] : !any to !any
  %open = memref.subview %a[0, %i] [%c40, %c20] [1, 1] : !any to !any
  %turned = memref.transpose %a (i, j) -> (j, i) : !any to !any
  memref.copy %left, %right : !any to !any
  memref.copy %left, %open : !any to !any
  memref.copy %left, %middle : !any to !any // <- overlapping-copy
  memref.copy %a, %turned : !any to !any // <- overlapping-copy
  memref.copy %a, %square : !any to memref<40x40xf32>
  memref.copy %square, %other : memref<40x40xf32> to memref<40x40xf32>
  return
}
func.func @copies_of_bytes() {
  %c0 = arith.constant 0 : index
  %c12 = arith.constant 12 : index
  %c16 = arith.constant 16 : index
  %pool = memref.alloc() : memref<64xi8>
  %first = memref.view %pool[%c0][] : memref<64xi8> to memref<4xf32>
  %next = memref.view %pool[%c16][] : memref<64xi8> to memref<4xf32>
  %early = memref.view %pool[%c12][] : memref<64xi8> to memref<4xf32>
  memref.copy %first, %next : memref<4xf32> to memref<4xf32>
  memref.copy %first, %early : memref<4xf32> to memref<4xf32> // <- overlapping-copy
  return
}
func.func @vectors(%a: memref<4x4xf32>, %packed: memref<2xvector<8xf32>>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %rows = vector.load %a[%c1, %c0] : memref<4x4xf32>, vector<12xf32>
  %past = vector.load %a[%c3, %c1] : memref<4x4xf32>, vector<4xf32> // <- out-of-bounds
  %block = vector.load %a[%c3, %c0] : memref<4x4xf32>, vector<2x4xf32> // <- out-of-bounds
  %whole = vector.load %packed[%c1] : memref<2xvector<8xf32>>, vector<8xf32>
  %made = "other.buffer"() : () -> memref<6xf32>
  affine.for %i = 0 to 6 step 4 {
    %some = affine.vector_load %made[%i] : memref<6xf32>, vector<4xf32> // <- out-of-bounds
  }
  return
}
func.func @copies_of_open_rows(%a: memref<?x?xf32>, %i: index) {
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c1 : memref<?x?xf32>
  %i2 = affine.apply affine_map<()[i] -> (i + 2)>()[%i]
  %i4 = affine.apply affine_map<()[i] -> (i + 4)>()[%i]
  %top = memref.subview %a[%i, 0] [4, %n] [1, 1] : memref<?x?xf32> to !rows
  %middle = memref.subview %a[%i2, 0] [4, %n] [1, 1] : memref<?x?xf32> to !rows
  %bottom = memref.subview %a[%i4, 0] [4, %n] [1, 1] : memref<?x?xf32> to !rows
  memref.copy %top, %bottom : !rows to !rows
  memref.copy %middle, %top : !rows to !rows // <- overlapping-copy
  return
}
func.func @rounded_up_by_flattening(%x: f32) {
  %c0 = arith.constant 0 : index
  %a = memref.alloc() : memref<4x8xf32>
  %corner = memref.subview %a[2, 4] [2, 4] [1, 1] : memref<4x8xf32> to memref<2x4xf32, strided<[8, 1], offset: 20>>
  %flat = memref.reinterpret_cast %corner to offset: [20], sizes: [16], strides: [1]
    : memref<2x4xf32, strided<[8, 1], offset: 20>> to memref<16xf32, strided<[1], offset: 20>>
  memref.store %x, %flat[%c0] : memref<16xf32, strided<[1], offset: 20>>
  %longer = memref.reinterpret_cast %corner to offset: [20], sizes: [17], strides: [1] // <- out-of-bounds
    : memref<2x4xf32, strided<[8, 1], offset: 20>> to memref<17xf32, strided<[1], offset: 20>>
  memref.store %x, %longer[%c0] : memref<17xf32, strided<[1], offset: 20>>
  return
}
