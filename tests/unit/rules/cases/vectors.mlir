func.func @clipped_and_broadcast(%a: memref<6x5xf32>, %x: f32) {
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %clipped = vector.transfer_read %a[%c4, %c4], %x : memref<6x5xf32>, vector<4x4xf32>
  %spread = vector.transfer_read %a[%c4, %c4], %x {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (i, 0)>} : memref<6x5xf32>, vector<2x8xf32>
  %row = vector.transfer_read %a[%c6, %c4], %x : memref<6x5xf32>, vector<4xf32> // <- out-of-bounds
  return
}

func.func @packed(%a: memref<6xf32>, %b: memref<6xf32>, %v: vector<8xf32>, %any: vector<8xi1>) {
  %c3 = arith.constant 3 : index
  %three = arith.constant dense<[0, 1, 0, 0, 1, 0, 0, 1]> : vector<8xi1>
  %four = vector.constant_mask [4] : vector<8xi1>
  vector.compressstore %a[%c3], %three, %v : memref<6xf32>, vector<8xi1>, vector<8xf32>
  vector.compressstore %a[%c3], %any, %v : memref<6xf32>, vector<8xi1>, vector<8xf32>
  vector.compressstore %b[%c3], %four, %v : memref<6xf32>, vector<8xi1>, vector<8xf32> // <- out-of-bounds
  return
}

func.func @packed_across_rows(%a: memref<2x4xf32>, %b: memref<2x4xf32>, %v: vector<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %six = vector.constant_mask [6] : vector<8xi1>
  vector.compressstore %a[%c0, %c1], %six, %v : memref<2x4xf32>, vector<8xi1>, vector<8xf32>
  vector.compressstore %b[%c1, %c1], %six, %v : memref<2x4xf32>, vector<8xi1>, vector<8xf32> // <- out-of-bounds
  return
}

func.func @offsets(%t: tensor<3x4xf32>, %u: tensor<3x4xf32>, %v: vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %on = arith.constant dense<true> : vector<4xi1>
  %three = arith.constant dense<3> : vector<4xindex>
  %lanes = vector.step : vector<4xindex>
  %at = arith.muli %lanes, %three : vector<4xindex>
  %flat = vector.gather %t[%c0, %c0][%at], %on, %v : tensor<3x4xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %past = vector.gather %u[%c1, %c0][%at], %on, %v : tensor<3x4xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32> into vector<4xf32> // <- out-of-bounds
  return
}

// A finding holds on every machine.
func.func @scalable(%a: memref<6xf32>, %b: memref<6xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %may_fit = vector.load %a[%c0] : memref<6xf32>, vector<[4]xf32>
  %never_fits = vector.load %b[%c4] : memref<6xf32>, vector<[4]xf32> // <- out-of-bounds
  return
}

func.func @stored_mask(%a: memref<2x4xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %mask = vector.constant_mask [3, 4] : vector<4x4xi1>
  %held = memref.alloca() : memref<vector<4x4xi1>>
  memref.store %mask, %held[] : memref<vector<4x4xi1>>
  %rows = vector.type_cast %held : memref<vector<4x4xi1>> to memref<4xvector<4xi1>>
  scf.for %i = %c0 to %c4 step %c1 {
    %on = memref.load %rows[%i] : memref<4xvector<4xi1>>
    %row = vector.transfer_read %a[%i, %c0], %x, %on : memref<2x4xf32>, vector<4xf32> // <- out-of-bounds
  }
  return
}

func.func @extracted_index(%a: memref<4xf32>) {
  %table = arith.constant dense<[1, 7]> : vector<2xindex>
  %i = vector.extract %table[1] : index from vector<2xindex>
  %x = memref.load %a[%i] : memref<4xf32> // <- out-of-bounds
  return
}
