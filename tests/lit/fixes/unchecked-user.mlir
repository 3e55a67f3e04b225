// Where `--fix` cannot vouch for its edit.
// RUN: cp %s %t.mlir
// RUN: not memref check --fix %t.mlir | filecheck %s

func.func @unchecked_user(%m: memref<8xf32>) {
  %v = memref.subview %m[2] [4] [1] : memref<8xf32> to memref<4xf32>
  // CHECK: warning{{.*}}: the fix gives %v the type memref<4xf32, strided<[1], offset: 2>>, and memrefkit cannot tell whether 'other.use' accepts that
  "other.use"(%v) : (memref<4xf32>) -> ()
  return
}
