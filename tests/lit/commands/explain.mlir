%0 = arith.constant 2 : i32
memref.load ]

// RUN: not memref explain %s:1 2>&1 | filecheck %s --check-prefix SCALAR
// SCALAR: explain.mlir:1:1: error: there is no memref on this line, nor a tensor
// RUN: not memref explain %s:2 2>&1 | filecheck %s --check-prefix BROKEN
// BROKEN: explain.mlir:2:12: error[syntax]: expected SSA operand
