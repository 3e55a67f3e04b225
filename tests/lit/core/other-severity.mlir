// RUN: not memref-opt %s --verify-diagnostics 2>&1 | filecheck %s
// RUN: %if mlir-opt %{ not mlir-opt-22 %s --verify-diagnostics 2>&1 | filecheck %s %}

// CHECK: error: 'error' diagnostic emitted when expecting a 'warning'
// expected-warning@+1 {{public visibility}}
func.func @f()
