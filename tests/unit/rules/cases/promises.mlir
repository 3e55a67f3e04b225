// What types, attributes and ops promise, with no check at run time.

func.func @left_columns(%a: memref<?x?xf32>, %rows: index, %any: index) {
  %c1 = arith.constant 1 : index
  %width = memref.dim %a, %c1 : memref<?x?xf32>
  %fewer = arith.subi %width, %c1 : index
  %gaps = memref.subview %a[0, 0] [%rows, %fewer] [1, 1] : memref<?x?xf32> to memref<?x?xf32> // <- bad-cast
  %skips = memref.subview %a[0, 0] [2, %width] [2, 1] : memref<?x?xf32> to memref<2x?xf32> // <- bad-cast
  %top = memref.subview %a[0, 0] [%rows, %width] [1, 1] : memref<?x?xf32> to memref<?x?xf32>
  %one_row = memref.subview %a[0, 0] [1, %fewer] [1, 1] : memref<?x?xf32> to memref<1x?xf32>
  %open = memref.subview %a[0, 0] [%rows, %any] [1, 1] : memref<?x?xf32> to memref<?x?xf32>
  return
}

func.func @padded_rows(%a: memref<64xf32>) {
  %c6 = arith.constant 6 : index
  %c8 = arith.constant 8 : index
  %padded = memref.reinterpret_cast %a to offset: [0], sizes: [4, %c6], strides: [%c8, 1] : memref<64xf32> to memref<4x?xf32> // <- bad-cast
  %packed = memref.reinterpret_cast %a to offset: [0], sizes: [4, %c6], strides: [%c6, 1] : memref<64xf32> to memref<4x?xf32>
  return
}

func.func @strides_that_no_address_uses(%a: memref<6x5xi8>) {
  %row = memref.subview %a[0, 0] [1, 2] [1, 1] : memref<6x5xi8> to memref<1x2xi8, strided<[5, 1]>>
  %open = memref.cast %row : memref<1x2xi8, strided<[5, 1]>> to memref<1x2xi8, strided<[?, 1]>>
  %plain = memref.cast %open : memref<1x2xi8, strided<[?, 1]>> to memref<1x2xi8>
  %rows = memref.subview %a[0, 0] [2, 2] [1, 1] : memref<6x5xi8> to memref<2x2xi8, strided<[5, 1]>>
  %both = memref.cast %rows : memref<2x2xi8, strided<[5, 1]>> to memref<2x2xi8, strided<[?, 1]>>
  %wrong = memref.cast %both : memref<2x2xi8, strided<[?, 1]>> to memref<2x2xi8> // <- bad-cast
  return
}

func.func @aligned_accesses(%unknown: memref<16xi32>, %lanes: vector<2xi32>, %x: i32) {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %a = memref.alloc() {alignment = 32} : memref<16xi32>
  %fine = memref.load %a[%c2] {alignment = 8} : memref<16xi32>
  %odd = memref.load %a[%c3] {alignment = 8} : memref<16xi32> // <- misaligned
  memref.store %x, %unknown[%c3] {alignment = 8} : memref<16xi32>
  vector.store %lanes, %a[%c2] {alignment = 8} : memref<16xi32>, vector<2xi32>
  %wide = vector.load %a[%c2] {alignment = 16 : i64} : memref<16xi32>, vector<4xi32> // <- misaligned
  %promised = memref.assume_alignment %unknown, 64 : memref<16xi32>
  affine.for %i = 0 to 16 step 2 {
    memref.store %x, %promised[%i] {alignment = 16} : memref<16xi32> // <- misaligned
  }
  return
}

func.func @distinct(%a: memref<?xf32>, %b: memref<?xf32>, %m: memref<4x4xf32>) {
  %0:2 = memref.distinct_objects %a, %b : memref<?xf32>, memref<?xf32>
  %1:3 = memref.distinct_objects %a, %b, %a : memref<?xf32>, memref<?xf32>, memref<?xf32> // <- bad-cast
  %top = memref.subview %m[0, 0] [2, 4] [1, 1] : memref<4x4xf32> to memref<2x4xf32, strided<[4, 1]>>
  %last = memref.subview %m[3, 0] [1, 4] [1, 1] : memref<4x4xf32> to memref<4xf32, strided<[1], offset: 12>>
  %2:2 = memref.distinct_objects %top, %last : memref<2x4xf32, strided<[4, 1]>>, memref<4xf32, strided<[1], offset: 12>>
  %3:2 = memref.distinct_objects %m, %last : memref<4x4xf32>, memref<4xf32, strided<[1], offset: 12>> // <- bad-cast
  return
}

func.func @transfers(%far: memref<8x8xf32>, %near: memref<16xf32, 1>, %tag: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  memref.dma_start %far[%c2, %c0], %near[%c0], %c16, %tag[%c0] : memref<8x8xf32>, memref<16xf32, 1>, memref<2xi32>
  memref.dma_start %far[%c0, %c8], %near[%c0], %c2, %tag[%c0] : memref<8x8xf32>, memref<16xf32, 1>, memref<2xi32> // <- out-of-bounds
  memref.dma_start %far[%c0, %c0], %near[%c2], %c16, %tag[%c0] : memref<8x8xf32>, memref<16xf32, 1>, memref<2xi32> // <- out-of-bounds
  memref.dma_start %far[%c0, %c0], %near[%c16], %c0, %tag[%c0] : memref<8x8xf32>, memref<16xf32, 1>, memref<2xi32>
  memref.dma_start %far[%c4, %c4], %near[%c0], %c16, %tag[%c0], %c8, %c4 : memref<8x8xf32>, memref<16xf32, 1>, memref<2xi32>
  memref.dma_start %far[%c5, %c4], %near[%c0], %c16, %tag[%c0], %c8, %c4 : memref<8x8xf32>, memref<16xf32, 1>, memref<2xi32> // <- out-of-bounds
  memref.dma_wait %tag[%c2], %c16 : memref<2xi32> // <- out-of-bounds
  affine.dma_start %far[0, 0], %near[0], %tag[3], %c16 : memref<8x8xf32>, memref<16xf32, 1>, memref<2xi32> // <- out-of-bounds
  affine.dma_wait %tag[-1], %c16 : memref<2xi32> // <- out-of-bounds
  return
}

func.func @stack_and_loops(%n: index, %flag: i1) {
  %outer = memref.alloca() : memref<2xi8>
  %0 = affine.for %i = 0 to %n iter_args(%last = %outer) -> memref<2xi8> {
    %chosen = scf.if %flag -> memref<2xi8> {
      %inner = memref.alloca() : memref<2xi8>
      scf.yield %inner : memref<2xi8>
    } else {
      %other = memref.alloca() : memref<2xi8>
      scf.yield %other : memref<2xi8>
    }
    affine.yield %chosen : memref<2xi8> // <- escaping-alloca
  }
  %1 = affine.for %i = 0 to %n iter_args(%last = %outer) -> memref<2xi8> {
    %local = memref.alloca() : memref<2xi8>
    affine.yield %outer : memref<2xi8>
  }
  return
}

func.func @hardware_checks(%fat: memref<6xf32, #amdgpu.address_space<fat_raw_buffer>>, %global: memref<6xf32, #gpu.address_space<global>>) {
  affine.for %i = 0 to 6 step 4 {
    %tail = vector.load %fat[%i] : memref<6xf32, #amdgpu.address_space<fat_raw_buffer>>, vector<4xf32>
    %past = affine.load %fat[%i + 4] : memref<6xf32, #amdgpu.address_space<fat_raw_buffer>>
    %wild = vector.load %global[%i] : memref<6xf32, #gpu.address_space<global>>, vector<4xf32> // <- out-of-bounds
  }
  return
}
