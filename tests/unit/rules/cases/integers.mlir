func.func @wraps_back_into_range(%a: memref<256xf32>, %x: f32) {
  affine.for %i = 0 to 1000 {
    %byte = arith.index_cast %i : index to i8
    %j = arith.index_castui %byte : i8 to index
    memref.store %x, %a[%j] : memref<256xf32>
    %k = arith.index_cast %byte : i8 to index
    memref.store %x, %a[%k] : memref<256xf32> // <- out-of-bounds
  }
  return
}
func.func @constants_wrap(%a: memref<4xf32>, %x: f32) {
  %big = arith.constant 4611686018427387904 : index
  %c4 = arith.constant 4 : index
  %zero = arith.muli %big, %c4 : index
  memref.store %x, %a[%zero] : memref<4xf32>
  %b200 = arith.constant 200 : i8
  %b57 = arith.constant 57 : i8
  %one = arith.addi %b200, %b57 : i8
  %i = arith.index_cast %one : i8 to index
  memref.store %x, %a[%i] : memref<4xf32>
  return
}
func.func @unsigned_guard_covers_both_ends(%a: memref<8xf32>, %x: f32) {
  %c8 = arith.constant 8 : index
  affine.for %i = -4 to 400 {
    %fits = arith.cmpi ult, %i, %c8 : index
    scf.if %fits {
      memref.store %x, %a[%i] : memref<8xf32>
    }
    %small = arith.cmpi slt, %i, %c8 : index
    scf.if %small {
      memref.store %x, %a[%i] : memref<8xf32> // <- out-of-bounds
    }
  }
  return
}
func.func @remainders(%a: memref<8xf32>, %x: f32) {
  %c8 = arith.constant 8 : index
  affine.for %i = -1 to 400 {
    %u = arith.remui %i, %c8 : index
    memref.store %x, %a[%u] : memref<8xf32>
    %s = arith.remsi %i, %c8 : index
    memref.store %x, %a[%s] : memref<8xf32> // <- out-of-bounds
  }
  return
}
func.func @hash(%a: memref<16xf32>, %key: index, %x: f32) {
  %c60 = arith.constant 60 : index
  %c100 = arith.constant 100 : index
  %odd = arith.constant 6364136223846793005 : index
  %is_large = arith.cmpi sgt, %key, %c100 : index
  scf.if %is_large {
    %mixed = arith.muli %key, %odd : index
    %slot = arith.shrui %mixed, %c60 : index
    memref.store %x, %a[%slot] : memref<16xf32>
  }
  return
}
func.func @narrow_loop(%a: memref<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c9 = arith.constant 9 : i32
  scf.for %i = %c0 to %c9 step %c1 : i32 {
    %j = arith.index_cast %i : i32 to index
    memref.store %x, %a[%j] : memref<8xf32> // <- out-of-bounds
  }
  return
}
func.func @unsigned_loop(%a: memref<199xf32>, %b: memref<200xf32>, %x: f32) {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %c200 = arith.constant 200 : i8
  scf.for unsigned %i = %c0 to %c200 step %c1 : i8 {
    %j = arith.index_castui %i : i8 to index
    memref.store %x, %b[%j] : memref<200xf32>
    memref.store %x, %a[%j] : memref<199xf32> // <- out-of-bounds
  }
  return
}
func.func @not_linear(%a: memref<9801xf32>, %b: memref<128xf32>, %x: f32) {
  %c85 = arith.constant 85 : index
  %c7 = arith.constant 7 : index
  affine.for %i = 0 to 100 {
    %square = arith.muli %i, %i : index
    memref.store %x, %a[%square] : memref<9801xf32> // <- out-of-bounds
    %swizzled = arith.xori %i, %c85 : index
    memref.store %x, %b[%swizzled] : memref<128xf32>
    %never = arith.cmpi eq, %square, %c7 : index
    scf.if %never {
      affine.store %x, %b[128] : memref<128xf32>
    }
  }
  return
}
func.func @division_by_zero(%a: memref<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c9 = arith.constant 9 : index
  %i = arith.divsi %c9, %c0 : index
  memref.store %x, %a[%i] : memref<8xf32>
  return
}
func.func @delinearized(%a: memref<4x6xf32>, %b: memref<23xf32>, %x: f32) {
  affine.for %i = 0 to 24 {
    %at:2 = affine.delinearize_index %i into (4, 6) : index, index
    memref.store %x, %a[%at#0, %at#1] : memref<4x6xf32>
    memref.store %x, %a[%at#1, %at#0] : memref<4x6xf32> // <- out-of-bounds
    %flat = affine.linearize_index [%at#0, %at#1] by (4, 6) : index
    memref.store %x, %b[%flat] : memref<23xf32> // <- out-of-bounds
  }
  return
}
func.func @metadata(%a: memref<4x6xf32>, %b: memref<6xf32>, %x: f32) {
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %a
    : memref<4x6xf32> -> memref<f32>, index, index, index, index, index
  memref.store %x, %b[%sizes#0] : memref<6xf32>
  memref.store %x, %b[%strides#0] : memref<6xf32> // <- out-of-bounds
  return
}
