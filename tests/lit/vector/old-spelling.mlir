// What is said of the spellings of other releases.
// RUN: memref check %s --select old-spelling 2>&1 | filecheck %s

func.func @vectors(%v: vector<4xf32>, %x: f32, %i: index, %m: memref<4xf32>) {
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'vector.extract' needs the result type too
  // CHECK: help: write vector.extract %v[1] : f32 from vector<4xf32>
  %a = vector.extract %v[1] : vector<4xf32>
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'vector.insert' has no types in its position
  // CHECK: help: write vector.insert %x, %v [1] : f32 into vector<4xf32>
  %c = vector.insert %x, %v[1 : i32] : f32 into vector<4xf32>
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: release 22 has no op 'vector.extractelement'; it is now 'vector.extract'
  // CHECK: help: write vector.extract %v[%i] : f32 from vector<4xf32>
  %d = vector.extractelement %v[%i : index] : vector<4xf32>
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: release 22 has no op 'vector.splat'; it is now 'vector.broadcast'
  // CHECK: help: write vector.broadcast %x : f32 to vector<4xf32>
  %f = vector.splat %x : vector<4xf32>
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'vector.interleave' needs the result type too
  // CHECK: help: write vector.interleave %v, %v : vector<4xf32> -> vector<8xf32>
  %g = vector.interleave %v, %v : vector<4xf32>
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'vector.reduction' has its kind in angle brackets
  // CHECK: help: write vector.reduction <add>, %v : vector<4xf32> into f32
  %h = vector.reduction "add", %v : vector<4xf32> into f32
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'vector.outerproduct' has an enum for its kind
  // CHECK: help: write "vector.outerproduct"(%v, %x) <{kind = #vector.kind<add>}> : (vector<4xf32>, f32) -> vector<4xf32>
  %j = "vector.outerproduct"(%v, %x) {kind = "add"} : (vector<4xf32>, f32) -> vector<4xf32>
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'vector.multi_reduction' calls 'maxf' 'maxnumf'
  // CHECK: help: write vector.multi_reduction <maxnumf>, %v, %x [0] : vector<4xf32> to f32
  %k = vector.multi_reduction <maxf>, %v, %x [0] : vector<4xf32> to f32
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'vector.transpose' has 'permutation' as a dense array
  // CHECK: help: write "vector.transpose"(%v) <{permutation = array<i64: 0>}> : (vector<4xf32>) -> vector<4xf32>
  %l = "vector.transpose"(%v) {transp = [0]} : (vector<4xf32>) -> vector<4xf32>
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'vector.contract' has enums for its iterator types
  // CHECK: help: write it as release 22's 'vector.contract'
  %o = "vector.contract"(%v, %v, %x) {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} : (vector<4xf32>, vector<4xf32>, f32) -> f32
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'vector.transfer_read' needs 'in_bounds'
  // CHECK: help: write it as release 22's 'vector.transfer_read'
  %p = "vector.transfer_read"(%m, %i, %x) {operandSegmentSizes = array<i32: 1, 1, 1, 0>, permutation_map = affine_map<(i) -> (i)>} : (memref<4xf32>, index, f32) -> vector<4xf32>
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: release 22 has no op 'vector.brodcast', so it is not checked
  // CHECK: help: did you mean 'vector.broadcast'?
  %r = vector.brodcast %x : f32 to vector<4xf32>
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: release 22 has no op 'vector.flat_transpose', so it is not checked
  // CHECK: help: it may be an op of another release
  %s = vector.flat_transpose %v {rows = 2 : i32, columns = 2 : i32} : vector<4xf32> -> vector<4xf32>
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: this is not release 22's form of 'vector.bitcast', so it is not checked
  // CHECK: help: if it is meant for release 22: expected 'to'
  %t = vector.bitcast %v : vector<4xf32> into vector<4xi32>
  return
}

// CHECK: , 14 warnings
