#id = affine_map<(i) -> (i)>
#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#each = {indexing_maps = [#id], iterator_types = ["parallel"]}
#pair = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}

// Sizes that one loop ties.

func.func @static_sizes_that_mlir_skips(%a: memref<?x4xf32>, %b: memref<3x5xf32>) {
  linalg.copy ins(%a : memref<?x4xf32>) outs(%b : memref<3x5xf32>) // <- shape-mismatch
  return
}
func.func @one_longer(%a: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %more = affine.apply affine_map<()[n] -> (n + 1)>()[%n]
  %b = memref.alloc(%more) : memref<?xf32>
  linalg.exp ins(%a : memref<?xf32>) outs(%b : memref<?xf32>) // <- shape-mismatch
  return
}
func.func @the_callers_choice(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}
func.func @known_from_then_on(%a: memref<?xf32>, %b: memref<4xf32>) -> f32 {
  linalg.copy ins(%a : memref<?xf32>) outs(%b : memref<4xf32>)
  %x = affine.load %a[4] : memref<?xf32> // <- out-of-bounds
  return %x : f32
}
func.func @not_known_after_a_branch(%a: memref<?xf32>, %b: memref<4xf32>, %c: i1) -> f32 {
  scf.if %c {
    linalg.copy ins(%a : memref<?xf32>) outs(%b : memref<4xf32>)
  }
  %x = affine.load %a[4] : memref<?xf32>
  return %x : f32
}
func.func @a_mismatch_hides_nothing(%b: memref<4xf32>) -> f32 {
  %c5 = arith.constant 5 : index
  %a = memref.alloc(%c5) : memref<?xf32>
  linalg.copy ins(%b : memref<4xf32>) outs(%a : memref<?xf32>) // <- shape-mismatch
  %x = affine.load %b[4] : memref<4xf32> // <- out-of-bounds
  return %x : f32
}
func.func @too_few_tiles(%a: tensor<?xf32>, %pad: f32) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %a, %c0 : tensor<?xf32>
  %count = affine.apply affine_map<()[n] -> (n ceildiv 4 + 1)>()[%n]
  %e = tensor.empty(%count) : tensor<?x4xf32>
  %p = linalg.pack %a padding_value(%pad : f32) inner_dims_pos = [0] inner_tiles = [4] into %e : tensor<?xf32> -> tensor<?x4xf32> // <- shape-mismatch
  return %p : tensor<?x4xf32>
}
func.func @enough_tiles(%a: tensor<?xf32>, %pad: f32) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %a, %c0 : tensor<?xf32>
  %count = affine.apply affine_map<()[n] -> (n ceildiv 4)>()[%n]
  %e = tensor.empty(%count) : tensor<?x4xf32>
  %p = linalg.pack %a padding_value(%pad : f32) inner_dims_pos = [0] inner_tiles = [4] into %e : tensor<?xf32> -> tensor<?x4xf32>
  %f = tensor.empty(%n) : tensor<?xf32>
  %u = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %f : tensor<?x4xf32> -> tensor<?xf32>
  return %u : tensor<?xf32>
}
func.func @a_partial_tile_with_no_padding() -> tensor<2x4xf32> {
  %c7 = arith.constant 7 : index
  %a = tensor.empty(%c7) : tensor<?xf32>
  %e = tensor.empty() : tensor<2x4xf32>
  %p = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %e : tensor<?xf32> -> tensor<2x4xf32> // <- shape-mismatch
  return %p : tensor<2x4xf32>
}
func.func @softmax(%a: memref<2x8xf32>) {
  %c7 = arith.constant 7 : index
  %b = memref.alloc(%c7) : memref<2x?xf32>
  linalg.softmax dimension(1) ins(%a : memref<2x8xf32>) outs(%b : memref<2x?xf32>) // <- shape-mismatch
  return
}

// Maps and bodies.

func.func @halo(%a: memref<?xf32>, %f: memref<3xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %short = affine.apply affine_map<()[n] -> (n + 1)>()[%n]
  %long = affine.apply affine_map<()[n] -> (n + 2)>()[%n]
  %zero = arith.constant 0.0 : f32
  %b = memref.alloc(%long) : memref<?xf32>
  linalg.fill ins(%zero : f32) outs(%b : memref<?xf32>)
  linalg.conv_1d ins(%b, %f : memref<?xf32>, memref<3xf32>) outs(%a : memref<?xf32>)
  %c = memref.subview %b[0] [%short] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
  linalg.conv_1d ins(%c, %f : memref<?xf32, strided<[1]>>, memref<3xf32>) outs(%a : memref<?xf32>) // <- out-of-bounds
  return
}
func.func @between_the_corners(%a: memref<3xf32>, %b: memref<5xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i mod 4)>, #id], iterator_types = ["parallel"]} ins(%a : memref<3xf32>) outs(%b : memref<5xf32>) { // <- out-of-bounds
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}
func.func @neighbours(%a: tensor<8xf32>, %b: tensor<8xf32>, %c: tensor<7xf32>) {
  %fits = linalg.generic #each outs(%c : tensor<7xf32>) {
  ^bb0(%y: f32):
    %i = linalg.index 0 : index
    %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
    %x = tensor.extract %a[%next] : tensor<8xf32>
    linalg.yield %x : f32
  } -> tensor<7xf32>
  %overruns = linalg.generic #each outs(%b : tensor<8xf32>) {
  ^bb0(%y: f32):
    %i = linalg.index 0 : index
    %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
    %x = tensor.extract %a[%next] : tensor<8xf32> // <- out-of-bounds
    linalg.yield %x : f32
  } -> tensor<8xf32>
  return
}
func.func @guarded_by_data(%keep: memref<9xi1>, %a: memref<4xf32>, %b: memref<9xf32>) {
  linalg.generic #pair ins(%keep : memref<9xi1>) outs(%b : memref<9xf32>) {
  ^bb0(%k: i1, %y: f32):
    %i = linalg.index 0 : index
    %r = scf.if %k -> f32 {
      %x = memref.load %a[%i] : memref<4xf32>
      scf.yield %x : f32
    } else {
      scf.yield %y : f32
    }
    linalg.yield %r : f32
  }
  return
}

// What is read.

func.func @a_window_is_not_read(%a: tensor<1x4x1xf32>, %o: tensor<1x3x1xf32>) -> tensor<1x3x1xf32> {
  %w = tensor.empty() : tensor<2xf32>
  %r = linalg.pooling_nwc_max ins(%a, %w : tensor<1x4x1xf32>, tensor<2xf32>) outs(%o : tensor<1x3x1xf32>) -> tensor<1x3x1xf32>
  return %r : tensor<1x3x1xf32>
}
func.func @a_sum_into_nothing(%a: tensor<4x3xf32>) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %r = linalg.reduce { arith.addf } ins(%a : tensor<4x3xf32>) outs(%e : tensor<4xf32>) dimensions = [1] // <- uninitialized-read
  return %r : tensor<4xf32>
}
func.func @moves_are_no_reads(%b: memref<3x4xf32>, %c: memref<4x3x2xf32>) {
  %a = memref.alloc() : memref<4x3xf32>
  linalg.transpose ins(%a : memref<4x3xf32>) outs(%b : memref<3x4xf32>) permutation = [1, 0]
  linalg.broadcast ins(%a : memref<4x3xf32>) outs(%c : memref<4x3x2xf32>) dimensions = [2]
  linalg.exp ins(%a : memref<4x3xf32>) outs(%a : memref<4x3xf32>) // <- uninitialized-read
  return
}
func.func @only_the_diagonal(%v: memref<3xf32>) -> (f32, f32) {
  %a = memref.alloc() : memref<3x3xf32>
  linalg.generic {indexing_maps = [#id, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]} ins(%v : memref<3xf32>) outs(%a : memref<3x3xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  %on = affine.load %a[1, 1] : memref<3x3xf32>
  %off = affine.load %a[1, 2] : memref<3x3xf32> // <- uninitialized-read
  return %on, %off : f32, f32
}
!sparse = tensor<4xf32, #sparse_tensor.encoding<{map = (d0) -> (d0 : compressed)}>>
func.func @a_sparse_tensor_starts_as_zeros(%a: tensor<4x3xf32>) -> !sparse {
  %e = tensor.empty() : !sparse
  %r = linalg.reduce { arith.addf } ins(%a : tensor<4x3xf32>) outs(%e : !sparse) dimensions = [1]
  return %r : !sparse
}
func.func @an_opaque_op_may_ignore_it(%a: tensor<4x3xf32>) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %r = linalg.reduce { my.start_or_add } ins(%a : tensor<4x3xf32>) outs(%e : tensor<4xf32>) dimensions = [1]
  return %r : tensor<4xf32>
}
func.func @no_trips(%a: memref<4x0xf32>, %b: memref<0x4xf32>) {
  %c = memref.alloc() : memref<4x4xf32>
  linalg.matmul ins(%a, %b : memref<4x0xf32>, memref<0x4xf32>) outs(%c : memref<4x4xf32>)
  return
}

// Races.

func.func @all_fill_alike(%a: memref<8xf32>, %x: f32) {
  scf.forall (%i) in (4) {
    linalg.fill ins(%x : f32) outs(%a : memref<8xf32>)
  }
  return
}
func.func @all_add_to_one(%a: memref<4x8xf32>, %s: memref<8xf32>) {
  scf.forall (%i) in (4) {
    %row = memref.subview %a[%i, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32, strided<[1], offset: ?>>
    linalg.add ins(%row, %s : memref<8xf32, strided<[1], offset: ?>>, memref<8xf32>) outs(%s : memref<8xf32>) // <- data-race
  }
  return
}
func.func @sizes_differ_in_the_last_trip_of_an_outer_loop(%a: memref<10x8xf32>, %b: memref<12x8xf32>) {
  affine.for %i = 0 to 10 step 4 {
    affine.for %j = 0 to 8 step 4 {
      %n = affine.min affine_map<(i)->(4,10-i)>(%i)
      %m = affine.min affine_map<(i)->(4,12-i)>(%i)
      %x = memref.subview %a[%i,%j][%n,4][1,1] : memref<10x8xf32> to memref<?x4xf32, strided<[8,1],offset:?>>
      %y = memref.subview %b[%i,%j][%m,4][1,1] : memref<12x8xf32> to memref<?x4xf32, strided<[8,1],offset:?>>
      linalg.exp ins(%x: memref<?x4xf32, strided<[8,1],offset:?>>) outs(%y: memref<?x4xf32, strided<[8,1],offset:?>>) // <- shape-mismatch
    }
  }
  return
}
