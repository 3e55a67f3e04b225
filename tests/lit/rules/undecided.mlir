// Why an access counts as undecided.
// RUN: not memref check %s --statistics 2>&1 | filecheck %s

// CHECK: undecided accesses:

func.func @bits_of_two_indices(%m: memref<6xi8>, %i: index, %j: index) {
  %k = arith.xori %i, %j : index
  // CHECK: :[[# @LINE + 1]]:{{.*}} memref.load: it depends on %j and %i, in a way that no simple promise settles
  %x = memref.load %m[%k] : memref<6xi8>
  return
}

func.func @longer_view(%m: memref<6xi8>) {
  // CHECK: :[[# @LINE + 1]]:{{.*}} memref.reinterpret_cast: the size of its allocation is not known
  %long = memref.reinterpret_cast %m to offset: [0], sizes: [9], strides: [1] : memref<6xi8> to memref<9xi8>
  return
}

func.func @row_of_four(%m: memref<3x3xi8>) {
  %zero = arith.constant 0 : index
  // CHECK: :[[# @LINE + 1]]:{{.*}} vector.load: it may run on from one row into the next
  %v = vector.load %m[%zero, %zero] : memref<3x3xi8>, vector<4xi8>
  return
}

func.func private @element(%m: memref<6xi8>, %i: index) -> i8 {
  // CHECK: :[[# @LINE + 1]]:{{.*}} memref.load: as @judged_by_its_call calls it on line {{[0-9]+}}, the caller must promise that %n is at least 0, and that %n is at most 5
  %x = memref.load %m[%i] : memref<6xi8>
  return %x : i8
}
func.func @judged_by_its_call(%m: memref<6xi8>, %n: index) -> i8 {
  %x = call @element(%m, %n) : (memref<6xi8>, index) -> i8
  return %x : i8
}

func.func @index_from_another_dialect(%m: memref<6xi8>) {
  %i = "my.index"() : () -> index
  // CHECK: :[[# @LINE + 1]]:{{.*}} memref.load: nothing shows that %i is at least 0, and that %i is at most 5
  %x = memref.load %m[%i] : memref<6xi8>
  return
}

func.func @after_a_bad_cast(%m: memref<6xi8>) {
  %any = memref.cast %m : memref<6xi8> to memref<?xi8>
  %seven = memref.cast %any : memref<?xi8> to memref<7xi8>
  // CHECK: :[[# @LINE + 1]]:{{.*}} affine.load: %seven comes from an op that has a finding
  %x = affine.load %seven[6] : memref<7xi8>
  return
}
