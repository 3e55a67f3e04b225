// RUN: not memref compare %s 2>&1 | filecheck %s
// CHECK: CSE Failed (cse){{.*}}: the pass failed

// -----// IR Dump After Canonicalizer (canonicalize) //----- //
func.func @f() {
  return
}

// -----// IR Dump After CSE Failed (cse) //----- //
func.func @f() {
  return
}
