// The second side is this file with three mistakes.
// RUN: sed -e 's/divsi %%x, %%two/floordivsi %%x, %%two/' -e 's/constant 4/constant 0/' -e 's/str .old./str "new"/' %s > %t.mlir

// RUN: not memref compare %s %t.mlir --entry half --inputs -7 2>&1 | filecheck %s --check-prefix HALF
// HALF: error[changed-result]: the result of @half is -4, but was -3
// HALF: ^ the value comes from here
// HALF: the input: %x = -7
// RUN: not memref run %s --entry half 1.5 2>&1 | filecheck %s --check-prefix FLOAT
// FLOAT: argument 1 of @half must be a 'i32'
// RUN: not memref compare %s %t.mlir --entry half --inputs 1 2 2>&1 | filecheck %s --check-prefix TWO
// TWO: it takes 1 argument, not 2
func.func @half(%x: i32) -> i32 {
  %two = arith.constant 2 : i32
  %y = arith.divsi %x, %two : i32
  return %y : i32
}

// RUN: not memref compare %s %t.mlir --entry ratio --inputs 0 2>&1 | filecheck %s --check-prefix RATIO
// RATIO: it does not run on the given inputs: 'arith.divsi' divides by zero
func.func @ratio(%x: i32) -> i32 {
  %y = arith.divsi %x, %x : i32
  return %y : i32
}

// RUN: not memref compare %s %t.mlir --entry shift --inputs 40 2>&1 | filecheck %s --check-prefix SHIFT
// SHIFT: gives poison, as 40 is not from 0 up to 32
func.func @shift(%x: i32) -> i32 {
  %y = arith.shli %x, %x : i32
  return %y : i32
}

// RUN: not memref compare %s %t.mlir --entry count 2>&1 | filecheck %s --check-prefix ENDLESS
// ENDLESS: error[endless-loop]: 'cf.cond_br' seems never to leave its loop, which is still running after {{[0-9]+}} trips
// ENDLESS: the first side ends after 5 steps
func.func @count() -> i64 {
  %one = arith.constant 1 : i64
  %end = arith.constant 4 : i64
  cf.br ^loop(%one : i64)
^loop(%i: i64):
  %next = arith.addi %i, %one : i64
  %is_done = arith.cmpi eq, %next, %end : i64
  cf.cond_br %is_done, ^done, ^loop(%next : i64)
^done:
  return %next : i64
}

// RUN: not memref compare %s %t.mlir --entry greet 2>&1 | filecheck %s --check-prefix PRINTS
// PRINTS: error[changed-result]: @greet prints 'new' on line 1, but printed 'old'
func.func @greet() {
  vector.print str "old"
  return
}
