// Brackets that do not match, in a literal that the scanner takes for one token.
// RUN: memref-opt %s --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --verify-diagnostics %}

// expected-error@+1 {{expected ']'}}
#open = dense<[[1], [2})> : tensor<2x1xi8>
