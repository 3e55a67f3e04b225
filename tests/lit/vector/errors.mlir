// Each error of the vector ops.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @f(%x: f32) {
  // expected-error@+1 {{'vector.broadcast' op failed to verify that source operand and result have same element type}}
  vector.broadcast %x : f32 to vector<4xi32>
  return
}

// -----

func.func @f(%v: memref<4xf32>) {
  // expected-error@+1 {{'vector.broadcast' op source type is not a vector}}
  vector.broadcast %v : memref<4xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>) {
  // expected-error@+1 {{'vector.broadcast' op source rank higher than destination rank}}
  vector.broadcast %v : vector<2x4xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<[1]xf32>) {
  // expected-error@+1 {{'vector.broadcast' op dimension mismatch ([1] vs. [4])}}
  vector.broadcast %v : vector<[1]xf32> to vector<[4]xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{'vector.broadcast' invalid kind of type specified: expected builtin.vector, but found 'f32'}}
  vector.broadcast %x : f32 to f32
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.shape_cast' op has different source and result element types}}
  vector.shape_cast %v : vector<4xf32> to vector<2x2xi32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.shape_cast' op has different number of elements at source (4) and result (6)}}
  vector.shape_cast %v : vector<4xf32> to vector<2x3xf32>
  return
}

// -----

func.func @f(%v: vector<[4]xf32>) {
  // expected-error@+1 {{'vector.shape_cast' op has different number of scalable dims at source (1) and result (2)}}
  vector.shape_cast %v : vector<[4]xf32> to vector<[2]x[2]xf32>
  return
}

// -----

func.func @f(%v: vector<2x3xf32>) {
  // expected-error@+1 {{'vector.transpose' op vector result rank mismatch: 1}}
  vector.transpose %v, [1, 0] : vector<2x3xf32> to vector<6xf32>
  return
}

// -----

func.func @f(%v: vector<2x3xf32>) {
  // expected-error@+1 {{'vector.transpose' op transposition length mismatch: 1}}
  vector.transpose %v, [1] : vector<2x3xf32> to vector<3x2xf32>
  return
}

// -----

func.func @f(%v: vector<2x3xf32>) {
  // expected-error@+1 {{'vector.transpose' op transposition index out of range: 2}}
  vector.transpose %v, [2, 0] : vector<2x3xf32> to vector<3x2xf32>
  return
}

// -----

func.func @f(%v: vector<2x2xf32>) {
  // expected-error@+1 {{'vector.transpose' op duplicate position index: 0}}
  vector.transpose %v, [0, 0] : vector<2x2xf32> to vector<2x2xf32>
  return
}

// -----

func.func @f(%v: vector<2x3xf32>) {
  // expected-error@+1 {{'vector.transpose' op dimension size mismatch at: 1}}
  vector.transpose %v, [1, 0] : vector<2x3xf32> to vector<2x3xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>, %w: vector<2xi8>) {
  // expected-error@+1 {{'vector.shuffle' op failed to verify that second operand v2 and result have same element type}}
  vector.shuffle %v, %w [0] : vector<2xf32>, vector<2xi8>
  return
}

// -----

func.func @f(%v: vector<2xf32>, %w: vector<f32>) {
  // expected-error@+1 {{'vector.shuffle' op rank mismatch}}
  vector.shuffle %v, %w [0] : vector<2xf32>, vector<f32>
  return
}

// -----

func.func @f(%v: vector<2x2xf32>, %w: vector<2x3xf32>) {
  // expected-error@+1 {{'vector.shuffle' op dimension mismatch}}
  vector.shuffle %v, %w [0] : vector<2x2xf32>, vector<2x3xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error@+1 {{'vector.shuffle' op invalid mask length}}
  vector.shuffle %v, %v [] : vector<2xf32>, vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error@+1 {{'vector.shuffle' op mask index #2 out of range}}
  vector.shuffle %v, %v [0, 4] : vector<2xf32>, vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<[2]xf32>) {
  // expected-error@+1 {{'vector.shuffle' op operand #0 must be fixed-length vector of any type values, but got 'vector<[2]xf32>'}}
  vector.shuffle %v, %v [0] : vector<[2]xf32>, vector<[2]xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error@+1 {{'vector.shuffle' op mask length mismatch}}
  "vector.shuffle"(%v, %v) <{mask = array<i64: 0>}> : (vector<2xf32>, vector<2xf32>) -> vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error@+1 {{'vector.interleave' op failed to verify that type of 'result' is double the width of the inputs}}
  vector.interleave %v, %v : vector<2xf32> -> vector<3xf32>
  return
}

// -----

func.func @f(%v: vector<3xf32>) {
  // expected-error@+1 {{'vector.deinterleave' op failed to verify that the trailing dimension of the source vector has an even number of elements}}
  vector.deinterleave %v : vector<3xf32> -> vector<1xf32>
  return
}

// -----

func.func @f(%v: vector<f32>) {
  // expected-error@+1 {{'vector.deinterleave' op operand #0 must be vector of any type values, but got 'vector<f32>'}}
  vector.deinterleave %v : vector<f32> -> vector<f32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.deinterleave' op failed to verify that the trailing dimension of the results is half the width of source trailing dimension}}
  vector.deinterleave %v : vector<4xf32> -> vector<[2]xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.deinterleave' op failed to verify that all of {res1, res2} have same type}}
  "vector.deinterleave"(%v) : (vector<4xf32>) -> (vector<2xf32>, vector<2xi32>)
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.bitcast' op failed to verify that all of {source, result} have same rank}}
  vector.bitcast %v : vector<4xf32> to vector<2x2xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>) {
  // expected-error@+1 {{'vector.bitcast' op dimension size mismatch at: 0}}
  vector.bitcast %v : vector<2x4xf32> to vector<4x2xf32>
  return
}

// -----

func.func @f(%v: vector<f32>) {
  // expected-error@+1 {{'vector.bitcast' op source/result bitwidth of the 0-D vector element types must be equal}}
  vector.bitcast %v : vector<f32> to vector<f16>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.bitcast' op source/result bitwidth of the minor 1-D vectors must be equal}}
  vector.bitcast %v : vector<4xf32> to vector<4xf16>
  return
}

// -----

func.func @f(%a: memref<?xf32>) {
  // expected-error@+1 {{'vector.type_cast' op operand #0 must be statically shaped memref of any type values, but got 'memref<?xf32>'}}
  vector.type_cast %a : memref<?xf32> to memref<vector<4xf32>>
  return
}

// -----

func.func @f(%a: memref<4xf32, strided<[2]>>) {
  // expected-error@+1 {{'vector.type_cast' op expects operand to be a memref with identity layout}}
  vector.type_cast %a : memref<4xf32, strided<[2]>> to memref<vector<4xf32>>
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@+1 {{'vector.type_cast' op expects result to be a memref with identity layout}}
  vector.type_cast %a : memref<4xf32> to memref<vector<4xf32>, strided<[], offset: 1>>
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@+1 {{'vector.type_cast' op expects result in same memory space}}
  vector.type_cast %a : memref<4xf32> to memref<vector<4xf32>, 1>
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@+1 {{'vector.type_cast' op expects result and operand with same underlying scalar type: 'memref<vector<4xi32>>'}}
  vector.type_cast %a : memref<4xf32> to memref<vector<4xi32>>
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@+1 {{'vector.type_cast' op expects concatenated result and operand shapes to be equal: 'memref<vector<8xf32>>'}}
  vector.type_cast %a : memref<4xf32> to memref<vector<8xf32>>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{expected a scalar instead of a 0-d vector as the result type}}
  vector.extract %v[0] : vector<f32> from vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.extract' op expected position attribute of rank no greater than vector rank}}
  vector.extract %v[0, 0] : f32 from vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.extract' op expected position attribute #1 to be a non-negative integer smaller than the corresponding vector dimension or poison (-1)}}
  vector.extract %v[4] : f32 from vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>) {
  // expected-error@+2 {{'vector.extract' op inferred type(s) 'vector<4xf32>' are incompatible with return type(s) of operation 'vector<2xf32>'}}
  // expected-error@+1 {{'vector.extract' op failed to infer returned types}}
  vector.extract %v[1] : vector<2xf32> from vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %i: index) {
  // expected-error@+1 {{'vector.extract' op mismatch between dynamic and static positions (kDynamic marker but no corresponding dynamic position) -- this can only happen due to an incorrect fold/rewrite}}
  "vector.extract"(%v, %i) <{static_position = array<i64: 1>}> : (vector<4xf32>, index) -> f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %x: vector<f32>) {
  // expected-error@+1 {{expected a scalar instead of a 0-d vector as the source operand}}
  vector.insert %x, %v [0] : vector<f32> into vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{'vector.insert' op expected position attribute of rank no greater than dest vector rank}}
  vector.insert %x, %v [0, 0] : f32 into vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.insert' op expected position attribute rank + source rank to match dest vector rank}}
  vector.insert %v, %v [0] : vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>, %x: f32) {
  // expected-error@+1 {{'vector.insert' op expected position attribute rank to match the dest vector rank}}
  vector.insert %x, %v [0] : f32 into vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{'vector.insert' op expected position attribute #1 to be a non-negative integer smaller than the corresponding dest vector dimension}}
  vector.insert %x, %v [-2] : f32 into vector<4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{'vector.from_elements' number of operands and types do not match: got 1 operands and 2 types}}
  vector.from_elements %x : vector<2xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{'vector.from_elements' 'dest' must be fixed-length vector of any type values, but got 'vector<[1]xf32>'}}
  vector.from_elements %x : vector<[1]xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{'vector.from_elements' invalid kind of type specified: expected builtin.vector, but found 'f32'}}
  vector.from_elements %x : f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{'vector.from_elements' op failed to verify that shaped type 'dest' matches 'elements' element count and types}}
  "vector.from_elements"(%x) : (f32) -> vector<1xi32>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error@+1 {{'vector.to_elements' op failed to verify that shaped type 'source' matches 'elements' element count and types}}
  "vector.to_elements"(%v) : (vector<2xf32>) -> f32
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.extract_strided_slice' op expected offsets, sizes and strides attributes of same size}}
  vector.extract_strided_slice %v {offsets = [0], sizes = [2, 2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.extract_strided_slice' op expected offsets attribute of rank no greater than vector rank}}
  vector.extract_strided_slice %v {offsets = [0, 0], sizes = [2, 2], strides = [1, 1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.extract_strided_slice' op expected offsets dimension 0 to be confined to [0, 4)}}
  vector.extract_strided_slice %v {offsets = [4], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.extract_strided_slice' op expected sizes dimension 0 to be confined to [1, 5)}}
  vector.extract_strided_slice %v {offsets = [0], sizes = [5], strides = [1]} : vector<4xf32> to vector<5xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.extract_strided_slice' op expected strides to be confined to [1, 2)}}
  vector.extract_strided_slice %v {offsets = [0], sizes = [2], strides = [2]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.extract_strided_slice' op expected sum(offsets, sizes) dimension 0 to be confined to [1, 5)}}
  vector.extract_strided_slice %v {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4x3xf32>) {
  // expected-error@+1 {{'vector.extract_strided_slice' op expected result type to be 'vector<2x3xf32>'}}
  vector.extract_strided_slice %v {offsets = [0], sizes = [2], strides = [1]} : vector<4x3xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<[4]xf32>) {
  // expected-error@+1 {{'vector.extract_strided_slice' op expected size at idx=0 to match the corresponding base size from the input vector (2 vs 4)}}
  vector.extract_strided_slice %v {offsets = [0], sizes = [2], strides = [1]} : vector<[4]xf32> to vector<[2]xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.insert_strided_slice' op expected offsets of same size as destination vector rank}}
  vector.insert_strided_slice %v, %v {offsets = [0, 0], strides = [1]} : vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.insert_strided_slice' op expected strides of same size as source vector rank}}
  vector.insert_strided_slice %v, %v {offsets = [0], strides = []} : vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<1x4xf32>, %w: vector<4xf32>) {
  // expected-error@+1 {{'vector.insert_strided_slice' op expected source rank to be no greater than destination rank}}
  vector.insert_strided_slice %v, %w {offsets = [0], strides = [1, 1]} : vector<1x4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.insert_strided_slice' op expected sum(offsets, source vector shape) dimension 0 to be confined to [1, 5)}}
  vector.insert_strided_slice %v, %v {offsets = [1], strides = [1]} : vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %w: vector<[4]xf32>) {
  // expected-error@+1 {{'vector.insert_strided_slice' op mismatching scalable flags (at source vector idx=0)}}
  vector.insert_strided_slice %v, %w {offsets = [0], strides = [1]} : vector<4xf32> into vector<[4]xf32>
  return
}

// -----

func.func @f(%v: vector<[2]xf32>, %w: vector<[4]xf32>) {
  // expected-error@+1 {{'vector.insert_strided_slice' op expected size at idx=0 to match the corresponding base size from the input vector (2 vs 4)}}
  vector.insert_strided_slice %v, %w {offsets = [0], strides = [1]} : vector<[2]xf32> into vector<[4]xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %w: vector<[8]xf32>) {
  // expected-error@+1 {{'vector.scalable.insert' op failed to verify that position is a multiple of the source length.}}
  vector.scalable.insert %v, %w[2] : vector<4xf32> into vector<[8]xf32>
  return
}

// -----

func.func @f(%w: vector<[8]xf32>) {
  // expected-error@+1 {{'vector.scalable.extract' op failed to verify that position is a multiple of the result length.}}
  vector.scalable.extract %w[3] : vector<2xf32> from vector<[8]xf32>
  return
}

// -----

func.func @f(%v: vector<4xi32>) {
  // expected-error@+1 {{'vector.fma' op operand #0 must be vector of floating-point values, but got 'vector<4xi32>'}}
  vector.fma %v, %v, %v : vector<4xi32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{'vector.step' op result #0 must be vector of index values of ranks 1, but got 'vector<2x2xindex>'}}
  vector.step : vector<2x2xindex>
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@+1 {{'vector.print' op operand #0 must be , but got 'memref<4xf32>'}}
  vector.print %a : memref<4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{'vector.print' op failed to verify that `source` or `punctuation` are not set when printing strings}}
  vector.print %x : f32 str "x"
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{'vector.print' op failed to verify that `source` or `punctuation` are not set when printing strings}}
  vector.print str "x" punctuation <comma>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.reduction' op unsupported reduction type ''f32'' for kind 'and'}}
  vector.reduction <and>, %v : vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<2x2xf32>) {
  // expected-error@+1 {{'vector.reduction' op unsupported reduction rank: 2}}
  vector.reduction <add>, %v : vector<2x2xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %x: i32) {
  // expected-error@+1 {{'vector.reduction' op failed to verify that dest and acc have the same type}}
  "vector.reduction"(%v, %x) <{kind = #vector.kind<add>}> : (vector<4xf32>, i32) -> f32
  return
}

// -----

func.func @f(%v: vector<2x4xf32>, %w: vector<2xf32>) {
  // expected-error@+1 {{'vector.multi_reduction' op destination type 'vector<2xf32>' is incompatible with source type 'vector<2x4xf32>'}}
  vector.multi_reduction <add>, %v, %w [0] : vector<2x4xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %x: vector<f32>) {
  // expected-error@+1 {{'vector.scan' op reduction dimension 1 has to be less than 1}}
  vector.scan <add>, %v, %x {inclusive = true, reduction_dim = 1} : vector<4xf32>, vector<f32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.scan' op initial value rank 1 has to be equal to 0}}
  vector.scan <add>, %v, %v {inclusive = true, reduction_dim = 0} : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<2x3xf32>, %w: vector<2xf32>) {
  // expected-error@+1 {{'vector.scan' op incompatible input/initial value shapes}}
  vector.scan <add>, %v, %w {inclusive = true, reduction_dim = 0} : vector<2x3xf32>, vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %x: vector<f32>) {
  // expected-error@+1 {{'vector.scan' op unsupported reduction type 'f32' for kind 'or'}}
  vector.scan <or>, %v, %x {inclusive = true, reduction_dim = 0} : vector<4xf32>, vector<f32>
  return
}

// -----

#i = affine_map<(i) -> (i)>
#none = affine_map<(i) -> ()>
func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{'vector.contract' expected "iterator_types" array attribute}}
  vector.contract {indexing_maps = [#i, #i, #none]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

#i = affine_map<(i) -> (i)>
#none = affine_map<(i) -> ()>
func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{'vector.contract' unexpected iterator_type (window)}}
  vector.contract {indexing_maps = [#i, #i, #none], iterator_types = ["window"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

#i = affine_map<(i) -> (i)>
#none = affine_map<(i) -> ()>
func.func @f(%v: vector<4xui8>, %x: ui8) {
  // expected-error@+1 {{'vector.contract' op only supports signless integer types}}
  vector.contract {indexing_maps = [#i, #i, #none], iterator_types = ["reduction"]} %v, %v, %x : vector<4xui8>, vector<4xui8> into ui8
  return
}

// -----

#i = affine_map<(i) -> (i)>
func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{'vector.contract' op expected an indexing map for each vector operand}}
  vector.contract {indexing_maps = [#i, #i], iterator_types = ["reduction"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

#i = affine_map<(i) -> (i)>
#none = affine_map<(i) -> ()>
func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{'vector.contract' op expected indexing map 0 to have no symbols}}
  vector.contract {indexing_maps = [affine_map<(i)[s] -> (i)>, #i, #none], iterator_types = ["reduction"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

#i = affine_map<(i) -> (i)>
#none = affine_map<(i) -> ()>
func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{'vector.contract' op expected indexing map 0 to have 0 number of inputs}}
  vector.contract {indexing_maps = [#i, #i, #none], iterator_types = []} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

#i = affine_map<(i) -> (i)>
func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{'vector.contract' op expected indexing map 2 to have 0 number of outputs}}
  vector.contract {indexing_maps = [#i, #i, #i], iterator_types = ["reduction"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

#i = affine_map<(i) -> (i)>
#none = affine_map<(i) -> ()>
func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{'vector.contract' op expected indexing map 1 to be a projected permutation of its inputs}}
  vector.contract {indexing_maps = [#i, affine_map<(i) -> (0)>, #none], iterator_types = ["reduction"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

#i = affine_map<(i) -> (i)>
#none = affine_map<(i) -> ()>
func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{'vector.contract' op expected at least one contracting dimension pair}}
  vector.contract {indexing_maps = [#i, #i, #none], iterator_types = ["parallel"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

#i = affine_map<(i) -> (i)>
#none = affine_map<(i) -> ()>
func.func @f(%v: vector<4xf32>, %w: vector<3xf32>, %x: f32) {
  // expected-error@+1 {{'vector.contract' op invalid contracting dimension map}}
  vector.contract {indexing_maps = [#i, #i, #none], iterator_types = ["reduction"]} %v, %w, %x : vector<4xf32>, vector<3xf32> into f32
  return
}

// -----

#ij = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @f(%v: vector<2x4xf32>, %w: vector<3x4xf32>, %x: vector<2xf32>) {
  // expected-error@+1 {{'vector.contract' op invalid batch dimension map}}
  vector.contract {indexing_maps = [#ij, #ij, #row], iterator_types = ["parallel", "reduction"]} %v, %w, %x : vector<2x4xf32>, vector<3x4xf32> into vector<2xf32>
  return
}

// -----

#i = affine_map<(i) -> (i)>
func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.contract' op invalid accumulator/result vector shape}}
  vector.contract {indexing_maps = [#i, #i, #i], iterator_types = ["reduction"]} %v, %v, %v : vector<4xf32>, vector<4xf32> into vector<4xf32>
  return
}

// -----

#ij = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @f(%v: vector<2x4xf32>, %x: vector<3xf32>) {
  // expected-error@+1 {{'vector.contract' op invalid accumulator/result vector shape, expected: 'vector<2xf32>'}}
  vector.contract {indexing_maps = [#ij, #ij, #row], iterator_types = ["parallel", "reduction"]} %v, %v, %x : vector<2x4xf32>, vector<2x4xf32> into vector<3xf32>
  return
}

// -----

func.func @f(%v: vector<2x4xf32>, %x: vector<2xf32>) {
  // expected-error@+1 {{'vector.contract' op expected all dimensions to be either a LHS or a RHS dimension}}
  vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, j)>, affine_map<(i, j, k) -> (i, j)>, affine_map<(i, j, k) -> (k)>], iterator_types = ["parallel", "reduction", "parallel"]} %v, %v, %x : vector<2x4xf32>, vector<2x4xf32> into vector<2xf32>
  return
}

// -----

#row = affine_map<(i, j) -> (i)>
func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{'vector.contract' op invalid indexing maps are non-invertible: ((d0, d1) -> (d0, d0))}}
  vector.contract {indexing_maps = [#row, #row, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

#i = affine_map<(i) -> (i)>
#none = affine_map<(i) -> ()>
func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{'vector.contract' op unsupported contraction type}}
  vector.contract {indexing_maps = [#i, #i, #none], iterator_types = ["reduction"], kind = #vector.kind<xor>} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.outerproduct' expected at least 2 operands}}
  vector.outerproduct %v : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{'vector.outerproduct' expected vector type for operand #1}}
  vector.outerproduct %x, %x : f32, f32
  return
}

// -----

func.func @f(%v: vector<2x2xf32>, %x: f32) {
  // expected-error@+1 {{'vector.outerproduct' op expected 1-d vector for operand #1}}
  vector.outerproduct %v, %x : vector<2x2xf32>, f32
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.outerproduct' op expected 2-d vector result}}
  "vector.outerproduct"(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.outerproduct' op expected #2 operand dim to match result dim #2}}
  "vector.outerproduct"(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<4x3xf32>
  return
}

// -----

func.func @f(%v: vector<[4]xf32>, %w: vector<4xf32>) {
  // expected-error@+1 {{'vector.outerproduct' op expected either both or only #2 operand dim to be scalable}}
  vector.outerproduct %v, %w : vector<[4]xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.outerproduct' op expected operand #3 of same type as result type}}
  "vector.outerproduct"(%v, %v, %v) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4x4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.outerproduct' op unsupported outerproduct type}}
  vector.outerproduct %v, %v {kind = #vector.kind<and>} : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%n: index) {
  // expected-error@+1 {{'vector.create_mask' op must specify an operand for each result vector dimension}}
  vector.create_mask %n : vector<2x2xi1>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{'vector.create_mask' op must specify exactly one operand for 0-D create_mask}}
  vector.create_mask : vector<i1>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{array attr must have length 1 for 0-D vectors}}
  vector.constant_mask [] : vector<i1>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{mask dim size must be either 0 or 1 for 0-D vectors}}
  vector.constant_mask [2] : vector<i1>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{'vector.constant_mask' op must specify array attr of size equal vector result rank}}
  vector.constant_mask [1] : vector<2x2xi1>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{'vector.constant_mask' op array attr of size out of bounds of vector result dimension size}}
  vector.constant_mask [5] : vector<4xi1>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{'vector.constant_mask' op only supports 'none set' or 'all set' scalable dimensions}}
  vector.constant_mask [2] : vector<[4]xi1>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{'vector.constant_mask' op expected all mask dim sizes to be zeros, as a result of conjunction with zero mask dim}}
  vector.constant_mask [0, 2] : vector<2x2xi1>
  return
}

// -----

func.func @f(%m: vector<4xi1>, %v: vector<4xf32>) {
  // expected-error@+1 {{'vector.mask' expects a result if passthru operand is provided}}
  vector.mask %m, %v { } : vector<4xi1>
  return
}

// -----

func.func @f(%m: vector<4xi1>) {
  // expected-error@+1 {{'vector.mask' op expects only one operation to mask}}
  vector.mask %m { vector.print vector.print } : vector<4xi1>
  return
}

// -----

func.func @f(%m: vector<4xi1>) {
  // expected-error@+1 {{'vector.mask' op expects number of results to match mask region yielded values}}
  vector.mask %m { } : vector<4xi1> -> f32
  return
}

// -----

func.func @f(%m: vector<4xi1>) {
  // expected-error@+1 {{'vector.mask' op expects a MaskableOpInterface within the mask region}}
  vector.mask %m { vector.print } : vector<4xi1>
  return
}

// -----

func.func @f(%m: vector<4xi1>) {
  // expected-error@+1 {{'vector.mask' op expects a terminator within the mask region}}
  "vector.mask"(%m) ({ vector.print }) : (vector<4xi1>) -> ()
  return
}

// -----

func.func @f(%m: vector<4xi1>, %v: vector<4xf32>) {
  // expected-error@+1 {{'vector.mask' op expects number of results to match maskable operation number of results}}
  vector.mask %m { %s = vector.reduction <add>, %v : vector<4xf32> into f32 vector.yield } : vector<4xi1>
  return
}

// -----

func.func @f(%m: vector<4xi1>, %v: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{'vector.mask' op expects all the results from the MaskableOpInterface to match all the values returned by the terminator}}
  vector.mask %m { %s = vector.reduction <add>, %v : vector<4xf32> into f32 vector.yield %x : f32 } : vector<4xi1> -> f32
  return
}

// -----

func.func @f(%m: vector<4xi1>, %v: vector<4xf32>) {
  // expected-error@+1 {{'vector.mask' op expects result type to match maskable operation result type}}
  vector.mask %m { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> i32
  return
}

// -----

func.func @f(%m: vector<4xi1>, %v: vector<4xf32>) {
  // expected-error@+1 {{'vector.mask' op expects number of results to match mask region yielded values}}
  vector.mask %m { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1>
  return
}

// -----

func.func @f(%m: vector<8xi1>, %v: vector<4xf32>) {
  // expected-error@+1 {{'vector.mask' op expects a 'vector<4xi1>' mask for the maskable operation}}
  vector.mask %m { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<8xi1> -> f32
  return
}

// -----

func.func @f(%m: vector<4xi1>, %v: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{'vector.mask' op doesn't expect a passthru argument for this maskable operation}}
  vector.mask %m, %x { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return
}

// -----

func.func @f(%m: vector<i1>) {
  // expected-error@+1 {{'vector.mask' op operand #0 must be vector of 1-bit signless integer values, but got 'vector<i1>'}}
  vector.mask %m { } : vector<i1>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.transfer_read' requires two types}}
  vector.transfer_read %a[%i], %x : memref<?xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.transfer_read' requires vector type}}
  vector.transfer_read %a[%i], %x : memref<?xf32>, f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.transfer_read' requires memref or ranked tensor type}}
  vector.transfer_read %v[%i], %x : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.transfer_read' expected a custom permutation_map when rank(source) != rank(destination)}}
  vector.transfer_read %a[%i], %x : memref<?xf32>, vector<2x2xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.transfer_read' op requires 1 indices}}
  vector.transfer_read %a[%i, %i], %x : memref<?xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.transfer_read' op requires the bitwidth of the minor 1-D vector to be an integral multiple of the bitwidth of the source element type}}
  vector.transfer_read %a[%i], %x : memref<?xf32>, vector<3xi8>
  return
}

// -----

#none = affine_map<(i) -> ()>
func.func @f(%a: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.transfer_read' op requires a permutation_map with result dims of the same rank as the vector type}}
  vector.transfer_read %a[%i], %x {permutation_map = #none} : memref<?xf32>, vector<4xf32>
  return
}

// -----

#none = affine_map<(i) -> ()>
func.func @f(%a: memref<?xf32>, %i: index, %x: f32, %m: vector<4xi1>) {
  // expected-error@+1 {{'vector.transfer_read' expected the same rank for the vector and the results of the permutation map}}
  vector.transfer_read %a[%i], %x, %m {permutation_map = #none} : memref<?xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.transfer_read' op requires permutation_map without symbols}}
  vector.transfer_read %a[%i], %x {permutation_map = affine_map<(i)[s] -> (i)>} : memref<?xf32>, vector<4xf32>
  return
}

// -----

#row = affine_map<(i, j) -> (i)>
func.func @f(%a: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.transfer_read' op requires a permutation_map with input dims of the same rank as the source type}}
  vector.transfer_read %a[%i], %x {permutation_map = #row} : memref<?xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.transfer_read' op requires a projected permutation_map (at most one dim or the zero constant can appear in each result)}}
  vector.transfer_read %a[%i], %x {permutation_map = affine_map<(i) -> (i + 1)>} : memref<?xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.transfer_read' op requires a permutation_map that is a permutation (found one dim used more than once)}}
  vector.transfer_read %a[%i], %x {permutation_map = affine_map<(i) -> (i, i)>} : memref<?xf32>, vector<4x4xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.transfer_read' op expects the in_bounds attr of same rank as permutation_map results: affine_map<(d0) -> (d0)> vs inBounds of size: 2}}
  vector.transfer_read %a[%i], %x {in_bounds = [true, true]} : memref<?xf32>, vector<4xf32>
  return
}

// -----

#i = affine_map<(i) -> (i)>
func.func @f(%a: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.transfer_read' op requires formal padding and source of the same elemental type}}
  "vector.transfer_read"(%a, %i, %i) <{in_bounds = [true], operandSegmentSizes = array<i32: 1, 1, 1, 0>, permutation_map = #i}> : (memref<?xf32>, index, index) -> vector<4xf32>
  return
}

// -----

#i = affine_map<(i) -> (i)>
func.func @f(%a: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.transfer_read' op requires valid padding vector elemental type}}
  "vector.transfer_read"(%a, %i, %a) <{in_bounds = [true], operandSegmentSizes = array<i32: 1, 1, 1, 0>, permutation_map = #i}> : (memref<?xf32>, index, memref<?xf32>) -> vector<4xf32>
  return
}

// -----

#i = affine_map<(i) -> (i)>
func.func @f(%a: memref<?xf32>, %i: index, %x: f32, %m: vector<8xi1>) {
  // expected-error@+1 {{'vector.transfer_read' op inferred mask type ('vector<4xi1>') and mask operand type ('vector<8xi1>') don't match}}
  "vector.transfer_read"(%a, %i, %x, %m) <{in_bounds = [true], operandSegmentSizes = array<i32: 1, 1, 1, 1>, permutation_map = #i}> : (memref<?xf32>, index, f32, vector<8xi1>) -> vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<?xvector<4xf32>>, %i: index, %x: vector<4xf32>) {
  // expected-error@+1 {{'vector.transfer_read' op requires the bitwidth of the minor 1-D vector to be an integral multiple of the bitwidth of the minor 1-D vector of the source}}
  vector.transfer_read %a[%i], %x : memref<?xvector<4xf32>>, vector<2x3xf32>
  return
}

// -----

#i = affine_map<(i) -> (i)>
func.func @f(%a: memref<?xvector<2x4xf32>>, %i: index, %x: vector<2x4xf32>) {
  // expected-error@+1 {{'vector.transfer_read' op requires source vector element and vector result ranks to match.}}
  vector.transfer_read %a[%i], %x {permutation_map = #i} : memref<?xvector<2x4xf32>>, vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<?xvector<4xf32>>, %i: index, %x: vector<4xf32>, %m: vector<2xi1>) {
  // expected-error@+1 {{'vector.transfer_read' does not support masks with vector element type}}
  vector.transfer_read %a[%i], %x, %m : memref<?xvector<4xf32>>, vector<2x4xf32>
  return
}

// -----

#i = affine_map<(i) -> (i)>
func.func @f(%a: memref<?xvector<4xf32>>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.transfer_read' op requires source element type and padding type to match.}}
  "vector.transfer_read"(%a, %i, %x) <{in_bounds = [true], operandSegmentSizes = array<i32: 1, 1, 1, 0>, permutation_map = #i}> : (memref<?xvector<4xf32>>, index, f32) -> vector<2x4xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %v: vector<4xf32>) {
  // expected-error@+1 {{'vector.transfer_write' op should not have broadcast dimensions}}
  vector.transfer_write %v, %a[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<4xf32>, memref<?xf32>
  return
}

// -----

#i = affine_map<(i) -> (i)>
func.func @f(%a: memref<?xf32>, %i: index, %v: vector<4xf32>) {
  // expected-error@+1 {{'vector.transfer_write' op requires source to be a memref or ranked tensor type}}
  "vector.transfer_write"(%v, %v, %i) <{in_bounds = [true], operandSegmentSizes = array<i32: 1, 1, 1, 0>, permutation_map = #i}> : (vector<4xf32>, vector<4xf32>, index) -> ()
  return
}

// -----

#i = affine_map<(i) -> (i)>
func.func @f(%a: memref<?xf32>, %i: index, %v: vector<4xf32>) {
  // expected-error@+1 {{'vector.transfer_write' op expected the number of tensor results (1) to be equal to the number of output tensors (0)}}
  "vector.transfer_write"(%v, %a, %i) <{in_bounds = [true], operandSegmentSizes = array<i32: 1, 1, 1, 0>, permutation_map = #i}> : (vector<4xf32>, memref<?xf32>, index) -> tensor<?xf32>
  return
}

// -----

#i = affine_map<(i) -> (i)>
func.func @f(%a: memref<?xf32>, %i: index, %v: vector<4xf32>, %t: tensor<4xf32>) {
  // expected-error@+1 {{'vector.transfer_write' op expected type of operand #1 ('tensor<4xf32>') to match type of corresponding result ('tensor<?xf32>')}}
  "vector.transfer_write"(%v, %t, %i) <{in_bounds = [true], operandSegmentSizes = array<i32: 1, 1, 1, 0>, permutation_map = #i}> : (vector<4xf32>, tensor<4xf32>, index) -> tensor<?xf32>
  return
}

// -----

func.func @f(%a: memref<8xf32, strided<[2]>>, %i: index) {
  // expected-error@+1 {{'vector.load' op most minor memref dim must have unit stride}}
  vector.load %a[%i] : memref<8xf32, strided<[2]>>, vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.load' op destination memref has lower rank than the result vector}}
  vector.load %a[%i] : memref<?xf32>, vector<2x2xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.load' op base and result element types should match}}
  vector.load %a[%i] : memref<?xf32>, vector<4xi32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.load' op requires 1 indices}}
  vector.load %a[] : memref<?xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{'vector.load' 'vector.load' op attribute 'alignment' failed to satisfy constraint: 64-bit signless integer attribute whose value is positive and whose value is a power of two > 0}}
  vector.load %a[%i] {alignment = 3} : memref<?xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<?xvector<4xf32>>, %i: index) {
  // expected-error@+1 {{'vector.load' op base memref and result vector types should match}}
  vector.load %a[%i] : memref<?xvector<4xf32>>, vector<8xf32>
  return
}

// -----

func.func @f(%a: memref<f32>, %v: vector<4xf32>) {
  // expected-error@+1 {{'vector.store' op source memref has lower rank than the vector to store}}
  vector.store %v, %a[] : memref<f32>, vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<?xi32>, %i: index, %v: vector<4xf32>) {
  // expected-error@+1 {{'vector.store' op base and valueToStore element type should match}}
  vector.store %v, %a[%i] : memref<?xi32>, vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %v: vector<4xf32>, %m: vector<8xi1>) {
  // expected-error@+1 {{'vector.maskedload' op expected result shape to match mask shape}}
  vector.maskedload %a[%i], %m, %v : memref<?xf32>, vector<8xi1>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %v: vector<4xf32>, %m: vector<8xi1>) {
  // expected-error@+1 {{'vector.maskedload' op expected pass_thru of same type as result type}}
  vector.maskedload %a[%i], %m, %v : memref<?xf32>, vector<8xi1>, vector<4xf32> into vector<8xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %v: vector<4xf32>, %m: vector<8xi1>) {
  // expected-error@+1 {{'vector.compressstore' op expected valueToStore dim to match mask dim}}
  vector.compressstore %a[%i], %m, %v : memref<?xf32>, vector<8xi1>, vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %v: vector<4xf32>, %m: vector<[4]xi1>) {
  // expected-error@+1 {{'vector.expandload' op operand #2 must be fixed-length vector of 1-bit signless integer values, but got 'vector<[4]xi1>'}}
  vector.expandload %a[%i], %m, %v : memref<?xf32>, vector<[4]xi1>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %v: vector<4xf32>, %m: vector<4xi1>, %at: vector<8xi32>) {
  // expected-error@+1 {{'vector.gather' op expected result dim to match indices dim}}
  vector.gather %a[%i] [%at], %m, %v : memref<?xf32>, vector<8xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %v: vector<4xf32>, %m: vector<4xi1>, %at: vector<4xi32>) {
  // expected-error@+1 {{'vector.gather' op operand #0 must be Tensor or MemRef of any type values, but got 'vector<4xf32>'}}
  vector.gather %v[%i] [%at], %m, %v : vector<4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %v: vector<4xf32>, %m: vector<8xi1>, %at: vector<4xi32>) {
  // expected-error@+1 {{'vector.scatter' op expected valueToStore dim to match mask dim}}
  vector.scatter %a[%i] [%at], %m, %v : memref<?xf32>, vector<4xi32>, vector<8xi1>, vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<?xf32>, %i: index, %v: vector<4xf32>, %m: vector<4xi1>, %at: vector<4xi32>, %t: tensor<*xf32>) {
  // expected-error@+1 {{'vector.scatter' op requires base to be a memref or ranked tensor type}}
  vector.scatter %t[%i] [%at], %m, %v : tensor<*xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  return
}

// -----

func.func @mask_region_with_an_argument(%m: vector<4xi1>) {
  // expected-error@+1 {{'vector.mask' op region should have no arguments}}
  "vector.mask"(%m) ({
  ^bb0(%x: f32):
    vector.yield
  }) : (vector<4xi1>) -> ()
  return
}

// -----

func.func @passthru_of_another_type(%m: vector<4xi1>, %a: memref<6xf32>, %i: index, %x: f32, %p: vector<4xf16>) {
  // expected-error@+1 {{'vector.mask' op expects passthru type to match result type}}
  "vector.mask"(%m, %p) ({
    %v = vector.transfer_read %a[%i], %x : memref<6xf32>, vector<4xf32>
    vector.yield %v : vector<4xf32>
  }) : (vector<4xi1>, vector<4xf16>) -> vector<4xf32>
  return
}

// -----

#traits = 3
func.func @traits_are_a_number(%v: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{custom op 'vector.contract' invalid kind of attribute specified}}
  vector.contract #traits %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @contraction_without_an_accumulator(%v: vector<4xf32>) {
  // expected-error@+1 {{expected ','}}
  vector.contract {iterator_types = ["reduction"]} %v, %v : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @contraction_with_one_mask(%v: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{custom op 'vector.contract' expected zero or exactly 2 vector mask operands}}
  vector.contract {iterator_types = ["reduction"]} %v, %v, %x, %v : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @shuffle_of_no_lanes(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.shuffle' op invalid mask length}}
  "vector.shuffle"(%v, %v) <{mask = array<i64>}> : (vector<4xf32>, vector<4xf32>) -> vector<1xf32>
  return
}

// -----

func.func @scalable_shuffle(%v: vector<4xf32>) {
  // expected-error@+2 {{'vector.shuffle' op inferred type(s) 'vector<1xf32>' are incompatible with return type(s) of operation 'vector<[1]xf32>'}}
  // expected-error@+1 {{'vector.shuffle' op failed to infer returned types}}
  "vector.shuffle"(%v, %v) <{mask = array<i64: 0>}> : (vector<4xf32>, vector<4xf32>) -> vector<[1]xf32>
  return
}

// -----

func.func @read_of_an_unranked_memref(%a: memref<*xf32>, %x: f32) {
  // expected-error@+1 {{custom op 'vector.transfer_read' requires memref or ranked tensor type}}
  vector.transfer_read %a[], %x : memref<*xf32>, vector<4xf32>
  return
}

// -----

func.func @masked_read_of_vectors(%a: memref<6xvector<4xf32>>, %i: index, %x: vector<4xf32>, %m: vector<2xi1>) {
  // expected-error@+1 {{'vector.transfer_read' op does not support masks with vector element type}}
  "vector.transfer_read"(%a, %i, %x, %m) <{in_bounds = [false], operandSegmentSizes = array<i32: 1, 1, 1, 1>, permutation_map = affine_map<(i) -> (i)>}> : (memref<6xvector<4xf32>>, index, vector<4xf32>, vector<2xi1>) -> vector<2x4xf32>
  return
}

// -----

func.func @write_of_a_scalar(%a: memref<6xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{custom op 'vector.transfer_write' requires vector type}}
  vector.transfer_write %x, %a[%i] : f32, memref<6xf32>
  return
}

// -----

func.func @reduction_of_two_kinds(%v: vector<4xf32>) {
  // expected-error@+1 {{expected '>'}}
  vector.reduction <add, mul>, %v : vector<4xf32> into f32
  return
}

// -----

#kind = 3
func.func @kind_alias_is_a_number(%v: vector<4xf32>) {
  // expected-error@+1 {{custom op 'vector.reduction' invalid kind of attribute specified}}
  vector.reduction #kind, %v : vector<4xf32> into f32
  return
}

// -----

func.func @slice_without_sizes(%v: vector<4xf32>) {
  // expected-error@+1 {{'vector.extract_strided_slice' op requires attribute 'sizes'}}
  vector.extract_strided_slice %v {offsets = [0], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @write_to_a_scalar(%a: f32, %v: vector<4xf32>) {
  // expected-error@+1 {{custom op 'vector.transfer_write' requires memref or ranked tensor type}}
  vector.transfer_write %v, %a[] : vector<4xf32>, f32
  return
}
