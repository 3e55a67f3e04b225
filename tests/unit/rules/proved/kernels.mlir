// Each function has one access, which is in bounds.
func.func @tiles_of_an_argument(%n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %a = memref.alloc(%n) : memref<?xf32>
  scf.for %i = %c0 to %n step %c16 {
    %left = arith.subi %n, %i : index
    %size = arith.minsi %left, %c16 : index
    scf.for %j = %c0 to %size step %c1 {
      %at = arith.addi %i, %j : index
      memref.store %x, %a[%at] : memref<?xf32>
    }
  }
  return
}
func.func @padded_and_guarded(%n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %size = arith.addi %n, %c1 : index
  %blocks = arith.ceildivsi %size, %c16 : index
  %a = memref.alloc(%size) : memref<?xf32>
  scf.for %b = %c0 to %blocks step %c1 {
    scf.for %t = %c0 to %c16 step %c1 {
      %start = arith.muli %b, %c16 : index
      %at = arith.addi %start, %t : index
      %fits = arith.cmpi sle, %at, %n : index
      scf.if %fits {
        memref.store %x, %a[%at] : memref<?xf32>
      }
    }
  }
  return
}
func.func @linearized_arguments(%l: index, %m: index, %n: index, %x: f32) {
  %plane = arith.muli %m, %n : index
  %size = arith.muli %l, %plane : index
  %a = memref.alloc(%size) : memref<?xf32>
  affine.for %i = 0 to %l {
    affine.for %j = 0 to %m {
      affine.for %k = 0 to %n {
        %0 = arith.muli %i, %m : index
        %1 = arith.addi %0, %j : index
        %2 = arith.muli %1, %n : index
        %at = arith.addi %2, %k : index
        memref.store %x, %a[%at] : memref<?xf32>
      }
    }
  }
  return
}
func.func @linearized_dims(%a: memref<?x?x?xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %l = memref.dim %a, %c0 : memref<?x?x?xf32>
  %m = memref.dim %a, %c1 : memref<?x?x?xf32>
  %n = memref.dim %a, %c2 : memref<?x?x?xf32>
  %flat = memref.collapse_shape %a [[0, 1, 2]] : memref<?x?x?xf32> into memref<?xf32>
  scf.parallel (%i, %j, %k) = (%c0, %c0, %c0) to (%l, %m, %n) step (%c1, %c1, %c1) {
    %at = affine.linearize_index [%i, %j, %k] by (%l, %m, %n) : index
    memref.store %x, %flat[%at] : memref<?xf32>
  }
  return
}
func.func @wide_rows(%a: memref<?x100000xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %m = memref.dim %a, %c0 : memref<?x100000xf32>
  %flat = memref.collapse_shape %a [[0, 1]] : memref<?x100000xf32> into memref<?xf32>
  affine.for %i = 0 to %m {
    affine.for %j = 0 to 100000 {
      affine.store %x, %flat[%i * 100000 + %j] : memref<?xf32>
    }
  }
  return
}
func.func @counted_in_32_bits(%a: memref<?xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %dim = memref.dim %a, %c0 : memref<?xf32>
  %n = arith.index_cast %dim : index to i32
  scf.for %i = %one to %n step %one : i32 {
    %before = arith.subi %i, %one : i32
    %at = arith.index_cast %before : i32 to index
    memref.store %x, %a[%at] : memref<?xf32>
  }
  return
}
func.func @reversed_in_32_bits(%n: i32, %x: f32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %size = arith.index_cast %n : i32 to index
  %a = memref.alloc(%size) : memref<?xf32>
  %last = arith.subi %n, %one : i32
  scf.for %i = %zero to %n step %one : i32 {
    %back = arith.subi %last, %i : i32
    %at = arith.index_cast %back : i32 to index
    memref.store %x, %a[%at] : memref<?xf32>
  }
  return
}
func.func @checked_range(%a: memref<?xf32>, %offset: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %end = arith.addi %offset, %c4 : index
  %starts = arith.cmpi ult, %offset, %n : index
  %ends = arith.cmpi sle, %end, %n : index
  %fits = arith.andi %starts, %ends : i1
  cf.assert %fits, "too far"
  %t = memref.subview %a[%offset] [4] [1] : memref<?xf32> to memref<4xf32, strided<[1], offset: ?>>
  return
}
func.func @stencil(%n: index, %x: f32) {
  %c1 = arith.constant 1 : index
  %a = memref.alloc(%n) : memref<?xf32>
  %last = arith.subi %n, %c1 : index
  scf.for %i = %c1 to %last step %c1 {
    %next = arith.addi %i, %c1 : index
    memref.store %x, %a[%next] : memref<?xf32>
  }
  return
}
func.func @step_from_an_argument(%a: memref<?xf32>, %step: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %is_positive = arith.cmpi sgt, %step, %c0 : index
  cf.assert %is_positive, "no step"
  scf.for %i = %c0 to %n step %step {
    memref.store %x, %a[%i] : memref<?xf32>
  }
  return
}
func.func @carried_position(%m: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %size = arith.muli %m, %c3 : index
  %a = memref.alloc(%size) : memref<?xf32>
  %end = scf.for %i = %c0 to %m step %c1 iter_args(%at = %c0) -> index {
    memref.store %x, %a[%at] : memref<?xf32>
    %next = arith.addi %at, %c3 : index
    scf.yield %next : index
  }
  return
}
func.func @hashed(%a: memref<1024xf32>, %key: i64, %x: f32) {
  %prime = arith.constant 1099511628211 : i64
  %c54 = arith.constant 54 : i64
  %square = arith.muli %key, %key : i64
  %mixed = arith.muli %square, %prime : i64
  %top = arith.shrui %mixed, %c54 : i64
  %at = arith.index_cast %top : i64 to index
  memref.store %x, %a[%at] : memref<1024xf32>
  return
}
func.func @large_tiles(%a: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %count = affine.apply affine_map<()[n] -> (n ceildiv 1048576)>()[%n]
  affine.for %b = 0 to %count {
    %at = affine.apply affine_map<(b) -> (b * 1048576)>(%b)
    %size = affine.min affine_map<(b)[n] -> (n - b * 1048576, 1048576)>(%b)[%n]
    %t = memref.subview %a[%at] [%size] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
  }
  return
}
func.func @search_with_a_break(%a: memref<?xi32>, %key: i32) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  cf.br ^test(%c0 : index)
^test(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^end
^body:
  %x = memref.load %a[%i] : memref<?xi32>
  %found = arith.cmpi eq, %x, %key : i32
  %next = arith.addi %i, %c1 : index
  cf.cond_br %found, ^end, ^test(%next : index)
^end:
  return %i : index
}
func.func @search_with_a_flag(%a: memref<?xi32>, %key: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  %n = memref.dim %a, %c0 : memref<?xi32>
  %at = scf.while (%i = %c0, %missing = %true) : (index, i1) -> index {
    %more = arith.cmpi slt, %i, %n : index
    %goes_on = arith.andi %more, %missing : i1
    scf.condition(%goes_on) %i : index
  } do {
  ^body(%j: index):
    %x = memref.load %a[%j] : memref<?xi32>
    %differs = arith.cmpi ne, %x, %key : i32
    %next = arith.addi %j, %c1 : index
    scf.yield %next, %differs : index, i1
  }
  return
}
func.func @each_trip_makes_a_tensor_as_long(%first: tensor<?xf32>, %steps: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %first, %c0 : tensor<?xf32>
  %last = scf.for %step = %c0 to %steps step %c1 iter_args(%now = %first) -> tensor<?xf32> {
    %length = tensor.dim %now, %c0 : tensor<?xf32>
    %new = tensor.empty(%length) : tensor<?xf32>
    scf.yield %new : tensor<?xf32>
  }
  scf.for %i = %c0 to %n step %c1 {
    %x = tensor.extract %last[%i] : tensor<?xf32>
  }
  return
}
func.func @gather_of_every_other(%a: memref<16xf32>, %mask: vector<8xi1>, %else: vector<8xf32>) {
  %c1 = arith.constant 1 : index
  %lanes = vector.step : vector<8xindex>
  %twice = arith.addi %lanes, %lanes : vector<8xindex>
  %odd = vector.gather %a[%c1][%twice], %mask, %else
    : memref<16xf32>, vector<8xindex>, vector<8xi1>, vector<8xf32> into vector<8xf32>
  return
}
func.func @fixed_rows_of_any_length(%n: index, %x: f32) {
  %c8 = arith.constant 8 : index
  %size = arith.muli %n, %c8 : index
  %a = memref.alloc(%size) : memref<?xf32>
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to %n {
      %row = arith.muli %i, %n : index
      %at = arith.addi %row, %j : index
      memref.store %x, %a[%at] : memref<?xf32>
    }
  }
  return
}
