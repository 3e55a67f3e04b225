// Each kind of access or view that can overrun.
// RUN: not memref check %s 2>&1 | filecheck %s
// RUN: %if mlir-opt %{ mlir-opt-22 %s %}

func.func @last_trip(%m: memref<6xi8>) {
  affine.for %i = 0 to 7 {
    // CHECK: :[[# @LINE + 2]]:{{.*}} error[out-of-bounds]: when %i = 6 this reads index 6, but dim 0 has 6 elements
    // CHECK: note: %i reaches 6 in this loop
    %x = affine.load %m[%i] : memref<6xi8>
  }
  return
}

func.func @masked_lane(%m: memref<6xi8>, %v: vector<4xi8>) {
  %four = arith.constant 4 : index
  %mask = vector.constant_mask [3] : vector<4xi1>
  // CHECK: :[[# @LINE + 1]]:{{.*}} error[out-of-bounds]: lane 2 is on and writes index 6 of %m, but dim 0 has 6 elements
  vector.maskedstore %m[%four], %mask, %v : memref<6xi8>, vector<4xi1>, vector<4xi8>
  return
}

func.func @transfer_past_the_end(%from: memref<6xi8>, %to: memref<16xi8, 1>, %tag: memref<1xi32>) {
  %zero = arith.constant 0 : index
  %eight = arith.constant 8 : index
  // CHECK: :[[# @LINE + 1]]:{{.*}} error[out-of-bounds]: this reads as far as element 7 of %from, which has 6
  memref.dma_start %from[%zero], %to[%zero], %eight, %tag[%zero] : memref<6xi8>, memref<16xi8, 1>, memref<1xi32>
  return
}

func.func @every_other_element(%m: memref<6xi8>) {
  %two = arith.constant 2 : index
  // CHECK: :[[# @LINE + 1]]:{{.*}} error[out-of-bounds]: the tile covers 2..6 in steps of 2, but dim 0 has 6 elements
  %tile = memref.subview %m[%two] [3] [2] : memref<6xi8> to memref<3xi8, strided<[2], offset: ?>>
  return
}

func.func @view_past_the_bytes(%bytes: memref<16xi8>) {
  %eight = arith.constant 8 : index
  // CHECK: :[[# @LINE + 1]]:{{.*}} error[out-of-bounds]: the view covers bytes 8..19, but %bytes has 16 bytes
  %words = memref.view %bytes[%eight][] : memref<16xi8> to memref<3xi32>
  return
}

func.func @element(%m: memref<6xi8>, %i: index) -> i8 {
  %x = memref.load %m[%i] : memref<6xi8>
  return %x : i8
}
func.func @in_a_callee(%m: memref<6xi8>) -> i8 {
  %six = arith.constant 6 : index
  // CHECK: :[[# @LINE + 2]]:{{.*}} error[out-of-bounds]: in this call of @element, this reads index 6, but dim 0 has 6 elements
  // CHECK: note: it happens here, in @element
  %x = call @element(%m, %six) : (memref<6xi8>, index) -> i8
  return %x : i8
}

func.func @third(%m: memref<?xi8>) -> i8 {
  %x = affine.load %m[2] : memref<?xi8>
  return %x : i8
}
func.func @relay(%m: memref<?xi8>) -> i8 {
  %x = call @third(%m) : (memref<?xi8>) -> i8
  return %x : i8
}
func.func @two_calls_down(%m: memref<2xi8>) -> i8 {
  %any = memref.cast %m : memref<2xi8> to memref<?xi8>
  // CHECK: :[[# @LINE + 4]]:{{.*}} error[out-of-bounds]: in this call of @relay, this reads index 2, but dim 0 has 2 elements
  // CHECK: note: it happens here, in @third
  // CHECK: note: @third is called here
  // CHECK: note: %any is a view of %m
  %x = call @relay(%any) : (memref<?xi8>) -> i8
  return %x : i8
}

// CHECK: , 7 errors
