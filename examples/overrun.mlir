// mlir-opt accepts this, though the last tile runs off the end.
func.func @overrun(%a: memref<100xf32>) {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %c100 = arith.constant 100 : index
  scf.for %i = %c0 to %c100 step %c32 {
    %t = memref.subview %a[%i] [32] [1] : memref<100xf32> to memref<32xf32, strided<[1], offset: ?>>
    "accel.send"(%t) : (memref<32xf32, strided<[1], offset: ?>>) -> ()
  }
  return
}
