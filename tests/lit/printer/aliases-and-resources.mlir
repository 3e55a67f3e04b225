// RUN: memref-opt %s | filecheck %s
// RUN: memref-opt %s --mlir-print-local-scope | filecheck %s --check-prefix LOCAL

// Maps are numbered in MLIR's order: a generic op's regions, then its types, then its attributes.
// CHECK:      #map = affine_map<(d0) -> (d0 + 2)>
// CHECK-NEXT: #map1 = affine_map<(d0) -> (d0 + 3)>
// CHECK-NEXT: #map2 = affine_map<(d0) -> (d0 + 1)>
// CHECK-NEXT: module {
// CHECK-NEXT:   %0 = "t.outer"() ({
// CHECK-NEXT:     "t.inner"() {a = #map} : () -> ()
// CHECK-NEXT:   }) {a = #map2} : () -> memref<4xf32, #map1>
// LOCAL-NOT:  #map
// LOCAL:      {a = affine_map<(d0) -> (d0 + 2)>}
#unused = affine_map<(d0) -> (d0)>
%m = "t.outer"() ({
  "t.inner"() {a = affine_map<(i) -> (i + 2)>} : () -> ()
}) {a = affine_map<(i) -> (1 + i)>} : () -> memref<4xf32, affine_map<(i) -> (i + 3)>>

// CHECK-NEXT:   %cst = arith.constant dense_resource<weights> : tensor<1xi8>
%w = arith.constant dense_resource<weights> : tensor<1xi8>

// Only the blobs that are used are written.
// CHECK:      dialect_resources: {
// CHECK-NEXT:   builtin: {
// CHECK-NEXT:     weights: "0x01000000AB"
// CHECK-NEXT:   }
{-# dialect_resources: {builtin: {unused: "0x0100000001", weights: "0x01000000ab"}} #-}
