// RUN: memref-opt %s --pack-constants | filecheck %s
// RUN: memref-opt %s --pack-constants | memref-opt --pack-constants | filecheck %s
// RUN: memref-opt %s --pack-constants | memref check -

// CHECK: memref.global "private" constant @__constant_pool_1 : memref<28xi8>
// CHECK-SAME: = dense<[7, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 0, 0, -1, -1, -1, 0]> {alignment = 64 : i64}
memref.global "private" constant @three : memref<3xi8> = dense<[1, 2, 3]>
memref.global "private" constant @equal : memref<3xi8> = dense<"0x010203">
memref.global "private" constant @blob : memref<3xi8> = dense_resource<bytes>
memref.global "private" constant @equal_once_padded : memref<4xi8> = dense<[1, 2, 3, 0]>
memref.global "private" constant @aligned : memref<i16> = dense<7> {alignment = 64}
memref.global "private" constant @odd_width : memref<1xi24> = dense<-1>
// CHECK-NEXT: constant @__constant_pool_2 : memref<3xi8, 3> = dense<[1, 2, 3]> {alignment = 8 : i64}
memref.global "private" constant @elsewhere : memref<3xi8, 3> = dense<[1, 2, 3]>

// CHECK-NEXT: @__constant_pool : memref<1xi8>
// CHECK-NEXT: @variable
// CHECK-NEXT: @named
// CHECK-NEXT: @named_in_attribute
// CHECK-NEXT: @declared
// CHECK-NEXT: @huge_splat
// CHECK-NEXT: @elided
memref.global constant @__constant_pool : memref<1xi8> = dense<1>
memref.global "private" @variable : memref<1xi8> = dense<1>
memref.global "private" constant @named : memref<1xi8> = dense<1>
memref.global "private" constant @named_in_attribute : memref<1xi8> = dense<1>
memref.global "private" constant @declared : memref<1xi8>
memref.global "private" constant @huge_splat : memref<1000000000000xf32> = dense<0.0>
memref.global "private" constant @elided : memref<3xi8> = dense_resource<__elided__>

// CHECK-LABEL: func.func @read
// CHECK: memref.view %{{.*}}[%c8][] : memref<28xi8> to memref<3xi8>
// CHECK: memref.view %{{.*}}[%c8][] : memref<28xi8> to memref<3xi8>
// CHECK: memref.view %{{.*}}[%c16][] : memref<28xi8> to memref<4xi8>
// CHECK: memref.view %{{.*}}[%c0][] : memref<28xi8> to memref<i16>
// CHECK: memref.view %{{.*}}[%c0][] : memref<3xi8, 3> to memref<3xi8, 3>
// CHECK: memref.get_global @named
func.func @read() {
  %0 = memref.get_global @three : memref<3xi8>
  %1 = memref.get_global @equal : memref<3xi8>
  %2 = memref.get_global @equal_once_padded : memref<4xi8>
  %3 = memref.get_global @aligned : memref<i16>
  %4 = memref.get_global @elsewhere : memref<3xi8, 3>
  %5 = memref.get_global @named : memref<1xi8>
  my.prefetch @named
  "my.table"() <{entries = [#my.entry<@named_in_attribute>]}> : () -> ()
  // CHECK: memref.view %{{.*}}[%c8][] : memref<28xi8> to memref<3xi8>
  %6 = memref.get_global @blob : memref<3xi8>
  return
}

// CHECK-NOT: dialect_resources
{-# dialect_resources: { builtin: { bytes: "0x01000000010203" } } #-}
