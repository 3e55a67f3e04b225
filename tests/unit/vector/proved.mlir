func.func @scalable_tail(%a: memref<?xf32>, %v: vector<[4]xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %vscale = vector.vscale
  %width = arith.muli %vscale, %c4 : index
  scf.for %i = %c0 to %n step %width {
    %left = arith.subi %n, %i : index
    %on = vector.create_mask %left : vector<[4]xi1>
    vector.maskedstore %a[%i], %on, %v : memref<?xf32>, vector<[4]xi1>, vector<[4]xf32>
  }
  return
}

func.func @compared_lanes(%a: memref<?xf32>, %v: vector<8xf32>) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %ends = vector.broadcast %n : index to vector<8xindex>
  %lanes = vector.step : vector<8xindex>
  scf.for %i = %c0 to %n step %c8 {
    %start = vector.broadcast %i : index to vector<8xindex>
    %at = arith.addi %start, %lanes : vector<8xindex>
    %on = arith.cmpi ult, %at, %ends : vector<8xindex>
    vector.scatter %a[%c0][%at], %on, %v : memref<?xf32>, vector<8xindex>, vector<8xi1>, vector<8xf32>
  }
  return
}

func.func @clamped_table_lookup(%table: memref<16xf32>, %keys: vector<4xi32>, %on: vector<4xi1>, %v: vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %low_bits = arith.constant dense<15> : vector<4xi32>
  %at = arith.andi %keys, %low_bits : vector<4xi32>
  %found = vector.gather %table[%c0][%at], %on, %v : memref<16xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return
}

func.func @lane_by_lane(%a: memref<?xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %on = vector.create_mask %n : vector<4xi1>
  %is_on = vector.extract %on[3] : i1 from vector<4xi1>
  scf.if %is_on {
    memref.store %x, %a[%c3] : memref<?xf32>
  }
  return
}
