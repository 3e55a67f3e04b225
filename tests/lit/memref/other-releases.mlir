// Other releases' spellings are read, and printed as release 22's.
// RUN: memref-opt %s | filecheck %s
// RUN: %if mlir-opt %{ memref-opt %s | mlir-opt-22 %}

// CHECK: memref.global "private" constant @steps : memref<2xi32> = dense<[3, 5]> {alignment = 16 : i64}
memref.global "private" constant @steps : memref<2xi32> = dense<[3, 5]> alignment = 16

// CHECK-LABEL: @after_22
func.func @after_22(%n: index) {
  // CHECK-NEXT: memref.alloc(%arg0) {alignment = 64 : i64} : memref<?xf32>
  %a = memref.alloc(%n) alignment = 64 : memref<?xf32>
  // CHECK-NEXT: memref.realloc %alloc {alignment = 8 : i64} : memref<?xf32> to memref<9xf32>
  %b = memref.realloc %a alignment = 8 : memref<?xf32> to memref<9xf32>
  return
}

// CHECK-LABEL: @no_output_shape
func.func @no_output_shape(%fixed: memref<35xf32>, %open: memref<?x?xf32>) {
  // CHECK-NEXT: memref.expand_shape %arg0 {{\[\[}}0, 1]] output_shape [5, 7]
  %a = memref.expand_shape %fixed [[0, 1]] : memref<35xf32> into memref<5x7xf32>
  // CHECK-NEXT: memref.expand_shape %arg0 {{\[\[}}0, 1]] output_shape [7, 5]
  %b = "memref.expand_shape"(%fixed) {reassociation = [[0, 1]]} : (memref<35xf32>) -> memref<7x5xf32>
  // CHECK-NEXT: %c0 = arith.constant 0 : index
  // CHECK-NEXT: %dim = memref.dim %arg1, %c0
  // CHECK-NEXT: %c1 = arith.constant 1 : index
  // CHECK-NEXT: %[[COLUMNS:.*]] = memref.dim %arg1, %c1
  // CHECK-NEXT: %c6 = arith.constant 6 : index
  // CHECK-NEXT: %[[TILES:.*]] = arith.divsi %[[COLUMNS]], %c6
  // CHECK-NEXT: output_shape [%dim, 2, %[[TILES]], 3]
  %c = memref.expand_shape %open [[0], [1, 2, 3]] : memref<?x?xf32> into memref<?x2x?x3xf32>
  // CHECK: output_shape [%dim_{{[0-9]+}}, %dim_{{[0-9]+}}, 1]
  %d = "memref.expand_shape"(%open) {reassociation = [[0], [1, 2]]} : (memref<?x?xf32>) -> memref<?x?x1xf32>
  return
}

// CHECK-LABEL: @older_generic_forms
func.func @older_generic_forms(%m: memref<9xf32>, %n: index) {
  // CHECK-NEXT: memref.subview %arg0[0] [%arg1] [1] : memref<9xf32> to memref<?xf32>
  %a = "memref.subview"(%m, %n) {operand_segment_sizes = dense<[1, 0, 1, 0]> : vector<4xi32>, static_offsets = [0], static_sizes = [-1], static_strides = [1]} : (memref<9xf32>, index) -> memref<?xf32>
  // CHECK-NEXT: %assume_align = memref.assume_alignment %arg0, 32
  "memref.assume_alignment"(%m) {alignment = 32 : i32} : (memref<9xf32>) -> ()
  return
}

// CHECK-LABEL: @of_2021
func @of_2021(%n: index, %x: f32) {
  // CHECK-NEXT: %alloc = memref.alloc() : memref<6x10xf32>
  %a = alloc() : memref<6x10xf32>
  // CHECK-NEXT: memref.assume_alignment %alloc, 16
  assume_alignment %a, 16 : memref<6x10xf32>
  // CHECK-NEXT: memref.subview {{.*}} to memref<10xf32, strided<[1], offset: 20>>
  %row = subview %a[2, 0][1, 10][1, 1] : memref<6x10xf32> to memref<10xf32, offset: 20, strides: [1]>
  // CHECK-NEXT: memref.cast %alloc
  %open = memref_cast %a : memref<6x10xf32> to memref<?x?xf32>
  // CHECK-NEXT: memref.atomic_rmw maximumf %arg1, %alloc[%arg0, %arg0]
  %old = atomic_rmw "maxf" %x, %a[%n, %n] : (f32, memref<6x10xf32>) -> f32
  // CHECK-NEXT: memref.dealloc %alloc
  dealloc %a : memref<6x10xf32>
  return
}
