// RUN: not memref run %s --max-memory=-1 2>&1 | filecheck %s --check-prefix MEMORY
// MEMORY: memref: the memory of a run must not be negative
// RUN: not memref run %s --timeout=-1 2>&1 | filecheck %s --check-prefix TIME
// TIME: memref: the timeout and the steps must not be negative
// RUN: not memref run %s --vscale=0 2>&1 | filecheck %s --check-prefix SCALE
// SCALE: memref: vscale must be from 1 to 1024

func.func @main() {
  return
}
