func.func @inner_loop(%a: memref<?xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  affine.for %i = 0 to %n step 32 {
    affine.for %j = 0 to 32 {
      affine.store %x, %a[%i + %j] : memref<?xf32> // <- partial-tile
    }
  }
  return
}
func.func @unrolled(%n: index, %x: f32) {
  %a = memref.alloc(%n) : memref<?xf32>
  affine.for %i = 0 to %n step 3 {
    affine.store %x, %a[%i] : memref<?xf32>
    affine.store %x, %a[%i + 1] : memref<?xf32> // <- partial-tile
    affine.store %x, %a[%i + 2] : memref<?xf32>
  }
  return
}
func.func @a_trip_for_each_tile(%t: tensor<?x8xf32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?x8xf32>
  %tiles = affine.apply affine_map<()[n] -> (n ceildiv 16)>()[%n]
  scf.forall (%k) in (%tiles) {
    %i = affine.apply affine_map<(k) -> (k * 16)>(%k)
    %tile = tensor.extract_slice %t[%i, 0] [16, 8] [1, 1] : tensor<?x8xf32> to tensor<16x8xf32> // <- partial-tile
  }
  return
}
func.func @a_block_for_each_tile(%a: memref<?xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c128 = arith.constant 128 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %blocks = arith.ceildivui %n, %c128 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c128, %sy = %c1, %sz = %c1) {
    %first = arith.muli %bx, %sx : index
    %i = arith.addi %first, %tx : index
    memref.store %x, %a[%i] : memref<?xf32> // <- partial-tile
    gpu.terminator
  }
  return
}
func.func @tile_with_a_halo(%a: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  affine.for %i = 0 to affine_map<()[n] -> (n - 2)>()[%n] step 8 {
    %tile = memref.subview %a[%i] [10] [1] : memref<?xf32> to memref<10xf32, strided<[1], offset: ?>> // <- partial-tile
  }
  return
}
func.func @vectors_in_a_clamped_tile(%a: memref<?xf32>, %v: vector<8xf32>) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c64 = arith.constant 64 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c64 {
    %size = affine.min affine_map<(i)[n] -> (64, n - i)>(%i)[%n]
    %tile = memref.subview %a[%i] [%size] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    scf.for %j = %c0 to %size step %c8 {
      vector.store %v, %tile[%j] : memref<?xf32, strided<[1], offset: ?>>, vector<8xf32> // <- partial-tile
    }
  }
  return
}
func.func @asserted(%a: memref<?xf32>, %v: vector<8xf32>) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %rest = arith.remui %n, %c8 : index
  %fits = arith.cmpi eq, %rest, %c0 : index
  cf.assert %fits, "whole tiles"
  affine.for %i = 0 to %n step 8 {
    affine.vector_store %v, %a[%i] : memref<?xf32>, vector<8xf32>
  }
  return
}
func.func @asserted_of_too_small_a_tile(%a: memref<?xf32>, %v: vector<8xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %rest = arith.remui %n, %c4 : index
  %fits = arith.cmpi eq, %rest, %c0 : index
  cf.assert %fits, "whole tiles"
  affine.for %i = 0 to %n step 8 {
    affine.vector_store %v, %a[%i] : memref<?xf32>, vector<8xf32> // <- partial-tile
  }
  return
}
func.func @guarded(%a: memref<?xf32>, %v: vector<8xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  affine.for %i = 0 to %n step 8 {
    affine.if affine_set<(i)[n] : (n - i - 8 >= 0)>(%i)[%n] {
      affine.vector_store %v, %a[%i] : memref<?xf32>, vector<8xf32>
    }
  }
  return
}
func.func @padded(%a: memref<?xf32>, %n: index, %v: vector<8xf32>) {
  %size = affine.apply affine_map<()[n] -> ((n ceildiv 8) * 8)>()[%n]
  %own = memref.alloc(%size) : memref<?xf32>
  affine.for %i = 0 to %n step 8 {
    affine.vector_store %v, %own[%i] : memref<?xf32>, vector<8xf32>
    affine.vector_store %v, %a[%i] : memref<?xf32>, vector<8xf32>
  }
  return
}
func.func @an_opaque_op_gives_the_size(%v: vector<8xf32>) {
  %c0 = arith.constant 0 : index
  %a = "other.binding"() : () -> memref<?xf32>
  %n = memref.dim %a, %c0 : memref<?xf32>
  affine.for %i = 0 to %n step 8 {
    affine.vector_store %v, %a[%i] : memref<?xf32>, vector<8xf32>
  }
  return
}
func.func @masks(%a: memref<?xf32>, %b: memref<?xf32>, %v: vector<8xf32>) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c8 {
    %left = arith.subi %n, %i : index
    %mask = vector.create_mask %left : vector<8xi1>
    vector.maskedstore %a[%i], %mask, %v : memref<?xf32>, vector<8xi1>, vector<8xf32>
    vector.transfer_write %v, %a[%i] : vector<8xf32>, memref<?xf32>
  }
  scf.for %i = %c0 to %n step %c8 {
    %mask = vector.create_mask %n : vector<8xi1>
    vector.maskedstore %a[%i], %mask, %v : memref<?xf32>, vector<8xi1>, vector<8xf32> // <- partial-tile
  }
  return
}
func.func @sizes_that_an_op_has_tied(%a: memref<?xf32>, %b: memref<?xf32>, %v: vector<8xf32>) {
  %c0 = arith.constant 0 : index
  linalg.exp ins(%a : memref<?xf32>) outs(%b : memref<?xf32>)
  %n = memref.dim %a, %c0 : memref<?xf32>
  affine.for %i = 0 to %n step 8 {
    affine.vector_store %v, %b[%i] : memref<?xf32>, vector<8xf32> // <- partial-tile
  }
  return
}
func.func @scalable_unmasked(%a: memref<?xf32>, %v: vector<[4]xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %s = vector.vscale
  %w = arith.muli %s, %c4 : index
  scf.for %i = %c0 to %n step %w {
    vector.transfer_write %v, %a[%i] {in_bounds=[true]} : vector<[4]xf32>, memref<?xf32> // <- partial-tile
  }
  return
}
func.func @scalable_masked(%a: memref<?xf32>, %v: vector<[4]xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %s = vector.vscale
  %w = arith.muli %s, %c4 : index
  scf.for %i = %c0 to %n step %w {
    %left = arith.subi %n, %i : index
    %mask = vector.create_mask %left : vector<[4]xi1>
    vector.transfer_write %v, %a[%i], %mask {in_bounds=[true]} : vector<[4]xf32>, memref<?xf32>
  }
  return
}
!slice = memref<?xf32, strided<[1], offset: ?>>
func.func @slice_is_clamped_but_the_mask_is_gone(%a: memref<?xf32>, %v: vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  affine.for %i = 0 to %n step 4 {
    %size = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%n]
    %tile = memref.subview %a[%i] [%size] [1] : memref<?xf32> to !slice
    %mask = vector.create_mask %size : vector<4xi1>
    vector.transfer_write %v, %tile[%c0], %mask {in_bounds = [true]} : vector<4xf32>, !slice
    vector.transfer_write %v, %tile[%c0] : vector<4xf32>, !slice
    vector.transfer_write %v, %tile[%c0] {in_bounds = [true]} : vector<4xf32>, !slice // <- partial-tile
  }
  return
}
