// RUN: memref-opt %s | filecheck %s
// RUN: memref-opt %s --mlir-print-op-generic | filecheck %s --check-prefix GENERIC

// CHECK:      func.func @names(%arg0: i1) {
// CHECK-NEXT:   %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT:   %c1_i32_0 = arith.constant 1 : i32
// CHECK-NEXT:   %low, %high = arith.mulsi_extended %c1_i32, %c1_i32_0 : i32
// CHECK-NEXT:   %0:2 = "t.pair"() : () -> (i32, i32)
// CHECK-NEXT:   "t.branch"(%arg0)[^bb1, ^bb3] : (i1) -> ()
// CHECK-NEXT: ^bb1:  // pred: ^bb0
// CHECK-NEXT:   %1 = arith.addi %0#1, %high overflow<nsw, nuw> : i32
// CHECK:      ^bb2(%2: f32):  // no predecessors
// CHECK:      ^bb3:  // 3 preds: ^bb0, ^bb1, ^bb2
// CHECK-NEXT:   return
// GENERIC:    %2:2 = "arith.mulsi_extended"(%0, %1) : (i32, i32) -> (i32, i32)
// GENERIC:    "arith.addi"(%3#1, %2#1) <{overflowFlags = #arith.overflow<nsw, nuw>}>
func.func @names(%flag: i1) {
  %a = arith.constant 1 : i32
  %b = arith.constant 0x1 : i32
  %product:2 = arith.mulsi_extended %a, %b : i32
  %x, %y = "t.pair"() : () -> (i32, i32)
  "t.branch"(%flag)[^then, ^end] : (i1) -> ()
^then:
  %sum = arith.addi %y, %product#1 overflow<nuw,nsw> : i32
  "t.jump"()[^end] : () -> ()
^dead(%unused: f32):
  "t.jump"()[^end] : () -> ()
^end:
  func.return
}
