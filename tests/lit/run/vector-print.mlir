// The expected text is mlir-runner's.
// RUN: memref run %s | filecheck %s --match-full-lines

memref.global "private" constant @weights : memref<2xf32> = dense_resource<blob>

func.func @main() {
  %true = arith.constant true
  %last = arith.constant -1 : index
  %small = arith.constant -1 : i4
  %square = arith.constant dense<[[1.5, 2.0], [-0.0, 0x7FC00000]]> : vector<2x2xf32>
  %lone = arith.constant dense<-3> : vector<i8>
  // CHECK: 1
  vector.print %true : i1
  // CHECK-NEXT: ( 18446744073709551615, -1 )
  vector.print punctuation <open>
  "vector.print"(%last) <{punctuation = #vector.punctuation<comma>}> : (index) -> ()
  vector.print %small : i4 punctuation <no_punctuation>
  vector.print punctuation <close>
  vector.print
  // CHECK-NEXT: ( ( 1.5, 2 ), ( -0, nan ) )
  vector.print %square : vector<2x2xf32>
  // CHECK-NEXT: punctuation <open> and ( -3 )
  vector.print str "punctuation <open>"
  "vector.print"() <{stringLiteral = " and "}> : () -> ()
  vector.print %lone : vector<i8>
  // CHECK-NEXT: 2
  %weights = memref.get_global @weights : memref<2xf32>
  %weight = affine.load %weights[1] : memref<2xf32>
  vector.print %weight : f32
  return
}

{-# dialect_resources: { builtin: { blob: "0x040000000000803F00000040" } } #-}
