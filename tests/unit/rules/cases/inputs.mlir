// What comes from outside is a finding only if no value of it is right.
func.func @index_from_argument(%a: memref<8xf32>, %i: index, %x: f32) {
  memref.store %x, %a[%i] : memref<8xf32>
  return
}
func.func @bound_from_argument(%a: memref<8xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to %n {
    affine.store %x, %a[%i] : memref<8xf32>
  }
  return
}
func.func @own_fault_inside_open_loop(%a: memref<?x8xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to 9 {
      affine.store %x, %a[%i, %j] : memref<?x8xf32> // <- out-of-bounds
    }
  }
  return
}
func.func @first_trip_is_wrong(%a: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to %n {
    affine.store %x, %a[%i - 1] : memref<?xf32> // <- out-of-bounds
  }
  return
}
func.func @last_trip_is_wrong(%n: index, %x: f32) {
  %a = memref.alloc(%n) : memref<?xf32>
  affine.for %i = 0 to %n {
    affine.store %x, %a[%i + 1] : memref<?xf32> // <- out-of-bounds
  }
  return
}
func.func @tile_may_divide(%a: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  affine.for %i = 0 to %n step 7 {
    %t = memref.subview %a[%i] [7] [1] : memref<?xf32> to memref<7xf32, strided<[1], offset: ?>> // <- partial-tile
  }
  return
}
func.func @guard_admits_only_wrong_values(%a: memref<8xf32>, %i: index, %x: f32) {
  %c8 = arith.constant 8 : index
  %large = arith.cmpi sge, %i, %c8 : index
  scf.if %large {
    memref.store %x, %a[%i] : memref<8xf32> // <- out-of-bounds
  }
  return
}
func.func @flag_does_not_excuse(%a: memref<8xf32>, %flag: i1, %x: f32) {
  scf.if %flag {
    affine.store %x, %a[8] : memref<8xf32> // <- out-of-bounds
  }
  return
}
func.func @empty_slices(%a: memref<8xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %s = memref.subview %a[%c8] [%c0] [1] : memref<8xf32> to memref<?xf32, strided<[1], offset: ?>>
  %t = memref.subview %a[%c8] [%n] [1] : memref<8xf32> to memref<?xf32, strided<[1], offset: ?>>
  return
}
func.func @other_dim_is_dynamic(%a: memref<10x?xf32>, %n: index) {
  affine.for %i = 0 to 10 step 4 {
    %t = memref.subview %a[%i, 0] [4, %n] [1, 1] // <- out-of-bounds
      : memref<10x?xf32> to memref<4x?xf32, strided<[?, 1], offset: ?>>
  }
  return
}
func.func @step_from_argument(%a: memref<8xf32>, %step: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c9 = arith.constant 9 : index
  scf.for %i = %c0 to %c9 step %step {
    memref.store %x, %a[%i] : memref<8xf32>
  }
  return
}
func.func @linearized(%m: index, %n: index, %x: f32) {
  %size = arith.muli %m, %n : index
  %a = memref.alloc(%size) : memref<?xf32>
  affine.for %i = 0 to %m {
    affine.for %j = 0 to %n {
      %row = arith.muli %i, %n : index
      %at = arith.addi %row, %j : index
      memref.store %x, %a[%at] : memref<?xf32>
    }
  }
  memref.store %x, %a[%size] : memref<?xf32> // <- out-of-bounds
  return
}
