// RUN: memref-opt %s | filecheck %s

// CHECK:      %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT: arith.cmpi slt, %arg0, %c1_i32 : i32
// CHECK-NEXT: arith.maximumf %arg1, %arg1 : f32
// CHECK-NEXT: math.absf %arg1 : f32
// CHECK-NEXT: arith.extui %arg0 {nonNeg} : i32 to i64
// CHECK-NEXT: arith.index_castui %arg0 {isExact, nonNeg} : i32 to index
func.func @f(%n: i32, %x: f32) {
  %one = constant 1 : i32
  %0 = cmpi "slt", %n, %one : i32
  %1 = arith.maxf %x, %x : f32
  %2 = math.abs %x : f32
  %3 = arith.extui %n nneg : i32 to i64
  %4 = arith.index_castui %n exact nneg : i32 to index
  return
}
