// Casts and views that assert what is not so.
// RUN: not memref check %s 2>&1 | filecheck %s
// RUN: %if mlir-opt %{ mlir-opt-22 %s %}

func.func @size_is_another() {
  %m = memref.alloca() : memref<6xi8>
  %any = memref.cast %m : memref<6xi8> to memref<?xi8>
  // CHECK: :[[# @LINE + 4]]:{{.*}} error[bad-cast]: the cast asserts that the size of dim 0 is 7, but for %any it is 6
  // CHECK: help: a cast moves no data: keep `?` in the type, or copy into a new buffer
  // CHECK: note: %any is a view of %m
  // CHECK: note: %m is defined here
  %seven = memref.cast %any : memref<?xi8> to memref<7xi8>
  return
}

func.func @rows_with_gaps() {
  %three = arith.constant 3 : index
  %five = arith.constant 5 : index
  %whole = memref.alloca(%five, %five) : memref<?x?xi8>
  // CHECK: :[[# @LINE + 3]]:{{.*}} error[bad-cast]: a type with no layout asserts that the stride of dim 0 is 3, but for %corner it is 5
  // CHECK: help: the rows are not packed: write memref<?x?xi8, strided<[?, 1]>>
  // CHECK: note: %whole is defined here
  %corner = memref.subview %whole[0, 0] [%three, %three] [1, 1] : memref<?x?xi8> to memref<?x?xi8>
  return
}

func.func @same_operand_twice(%m: memref<6xi8>) {
  // CHECK: :[[# @LINE + 1]]:{{.*}} error[bad-cast]: this asserts that its operands do not alias, but %m is given twice
  %r:2 = memref.distinct_objects %m, %m : memref<6xi8>, memref<6xi8>
  return
}

func.func @part_and_whole(%m: memref<6xi8>) {
  %tail = memref.subview %m[4] [2] [1] : memref<6xi8> to memref<2xi8, strided<[1], offset: 4>>
  // CHECK: :[[# @LINE + 2]]:{{.*}} error[bad-cast]: this asserts that its operands do not alias, but %m[4] is also %tail[0]
  // CHECK: note: %tail is a view of %m
  %r:2 = memref.distinct_objects %m, %tail : memref<6xi8>, memref<2xi8, strided<[1], offset: 4>>
  return
}

func.func @flatten_a_row(%m: memref<3x5xi8>) {
  %row = memref.subview %m[2, 0] [1, 5] [1, 1] : memref<3x5xi8> to memref<1x5xi8, strided<[5, 1], offset: 10>>
  // CHECK: :[[# @LINE + 3]]:{{.*}} warning[dropped-offset]: %row starts at offset 10, but offset 0 here goes back to the start of its allocation
  // CHECK: help: to stay in place, pass on the offset that `memref.extract_strided_metadata` gives
  // CHECK: note: %row is a view of %m
  %flat = memref.reinterpret_cast %row to offset: [0], sizes: [5], strides: [1] : memref<1x5xi8, strided<[5, 1], offset: 10>> to memref<5xi8>
  return
}

func.func @words_at_byte_three(%bytes: memref<32xi8>) {
  %three = arith.constant 3 : index
  // CHECK: :[[# @LINE + 2]]:{{.*}} error[misaligned]: the view starts at byte 3, but i32 needs a multiple of 4
  // CHECK: help: round the byte shift up: the next that suits is 1 further on
  %words = memref.view %bytes[%three][] : memref<32xi8> to memref<2xi32>
  return
}

func.func @promise_for_a_tail() {
  %m = memref.alloca() {alignment = 32} : memref<16xi32>
  %tail = memref.subview %m[1] [4] [1] : memref<16xi32> to memref<4xi32, strided<[1], offset: 1>>
  // CHECK: :[[# @LINE + 3]]:{{.*}} error[misaligned]: %tail starts 4 bytes after a multiple of 32, so it is not aligned to 16
  // CHECK: note: aligned to 32 here
  // CHECK: note: %tail is a view of %m
  %r = memref.assume_alignment %tail, 16 : memref<4xi32, strided<[1], offset: 1>>
  return
}

// CHECK: , 6 errors, 1 warning
