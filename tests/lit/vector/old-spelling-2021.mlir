// A file gets one warning for each op, so these cannot stand in old-spelling.mlir.
// RUN: memref check %s --select old-spelling 2>&1 | filecheck %s

func.func @vectors(%v: vector<4xf32>, %x: f32, %n: i32) {
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: in release 22 'vector.extract' needs the result type too, and has no types in its position
  // CHECK: help: write vector.extract %v[1] : f32 from vector<4xf32>
  %a = vector.extract %v[1 : i32] : vector<4xf32>
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: release 22 has no op 'vector.extractelement', so it is not checked
  // CHECK: help: it is now 'vector.extract', in another form
  %b = vector.extractelement %v[%n : i32] : vector<4xf32>
  // CHECK: :[[# @LINE + 2]]:{{.*}} warning[old-spelling]: this is not release 22's form of 'vector.contract', so it is not checked
  // CHECK: help: it may be the form of another release
  %c = vector.contract {iterator_types = ["reduction"]} %v, %v, %x, %v, %v : vector<4xf32>, vector<4xf32> into f32
  return
}

// CHECK: , 3 warnings
