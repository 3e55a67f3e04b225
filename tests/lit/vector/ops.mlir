// Each vector op, which prints alike after a round trip through the generic form.
// RUN: memref-opt %s > %t
// RUN: memref-opt %s --mlir-print-op-generic | memref-opt | diff - %t
// RUN: %if mlir-opt %{ mlir-opt-22 %s | diff - %t %}

func.func @broadcast(%x: f32, %row: vector<1x4xf32>, %lone: vector<f32>) {
  %0 = vector.broadcast %x : f32 to vector<2x[4]xf32>
  %1 = vector.broadcast %row : vector<1x4xf32> to vector<2x3x4xf32>
  %2 = vector.broadcast %lone : vector<f32> to vector<4xf32>
  return
}
func.func @shape_cast(%v: vector<2x[4]xi8>, %w: vector<4x2xf32>) {
  %0 = vector.shape_cast %v : vector<2x[4]xi8> to vector<[8]xi8>
  %1 = vector.shape_cast %w : vector<4x2xf32> to vector<2x1x4xf32>
  return
}
func.func @transpose(%v: vector<2x3x4xf32>) {
  %0 = vector.transpose %v, [2, 0, 1] : vector<2x3x4xf32> to vector<4x2x3xf32>
  return
}
func.func @shuffle(%a: vector<2x4xf32>, %b: vector<3x4xf32>, %lone: vector<i32>) {
  %0 = vector.shuffle %a, %b [4, -1, 0] : vector<2x4xf32>, vector<3x4xf32>
  %1 = vector.shuffle %lone, %lone [1, 0] : vector<i32>, vector<i32>
  return
}
func.func @interleave(%a: vector<2x[4]xf32>, %lone: vector<i8>) {
  %0 = vector.interleave %a, %a : vector<2x[4]xf32> -> vector<2x[8]xf32>
  %1 = vector.interleave %lone, %lone : vector<i8> -> vector<2xi8>
  return
}
func.func @deinterleave(%a: vector<3x8xf32>) {
  %res1, %res2 = vector.deinterleave %a : vector<3x8xf32> -> vector<3x4xf32>
  return
}
func.func @bitcast(%a: vector<2x4xf32>, %lone: vector<i32>) {
  %0 = vector.bitcast %a : vector<2x4xf32> to vector<2x16xi8>
  %1 = vector.bitcast %lone : vector<i32> to vector<f32>
  return
}
func.func @type_cast(%a: memref<2x4xf32>, %b: memref<vector<3x8xi1>, 1>) {
  %0 = vector.type_cast %a : memref<2x4xf32> to memref<vector<2x4xf32>>
  %1 = vector.type_cast %b : memref<vector<3x8xi1>, 1> to memref<3xvector<8xi1>, 1>
  return
}
func.func @extract(%v: vector<2x3x4xf32>, %i: index) {
  %0 = vector.extract %v[1] : vector<3x4xf32> from vector<2x3x4xf32>
  %1 = vector.extract %v[%i, 2, -1] : f32 from vector<2x3x4xf32>
  return
}
func.func @extract_lone(%v: vector<f32>, %w: vector<2x1xi8>) {
  %0 = vector.extract %v[] : f32 from vector<f32>
  %1 = vector.extract %w[1] : i8 from vector<2x1xi8>
  return
}
func.func @insert(%x: f32, %row: vector<4xf32>, %v: vector<3x4xf32>, %i: index) {
  %0 = vector.insert %x, %v [2, %i] : f32 into vector<3x4xf32>
  %1 = vector.insert %row, %v [1] : vector<4xf32> into vector<3x4xf32>
  return
}
func.func @elements(%v: vector<1x2xf32>, %x: i32) {
  %0:2 = vector.to_elements %v : vector<1x2xf32>
  %1 = vector.from_elements %x, %x, %x : vector<3xi32>
  return
}
func.func @extract_strided_slice(%v: vector<4x8x[2]xf32>) {
  %0 = vector.extract_strided_slice %v {offsets = [1, 4], sizes = [2, 4], strides = [1, 1]} : vector<4x8x[2]xf32> to vector<2x4x[2]xf32>
  return
}
func.func @extract_scalable_dim(%v: vector<3x[4]xf32>) {
  %0 = vector.extract_strided_slice %v {offsets = [1, 0], sizes = [2, 4], strides = [1, 1]} : vector<3x[4]xf32> to vector<2x[4]xf32>
  return
}
func.func @insert_strided_slice(%part: vector<2x4xf32>, %v: vector<3x4x8xf32>) {
  %0 = vector.insert_strided_slice %part, %v {offsets = [2, 1, 4], strides = [1, 1]} : vector<2x4xf32> into vector<3x4x8xf32>
  return
}
func.func @insert_scalable_dim(%part: vector<[4]xf32>, %v: vector<3x[4]xf32>) {
  %0 = vector.insert_strided_slice %part, %v {offsets = [2, 0], strides = [1]} : vector<[4]xf32> into vector<3x[4]xf32>
  return
}
func.func @scalable(%part: vector<4xf32>, %v: vector<[8]xf32>) {
  %0 = vector.scalable.insert %part, %v[4] : vector<4xf32> into vector<[8]xf32>
  %1 = vector.scalable.extract %v[2] : vector<[2]xf32> from vector<[8]xf32>
  return
}
func.func @numbers(%v: vector<2x4xf16>) {
  %0 = vector.fma %v, %v, %v : vector<2x4xf16>
  %1 = vector.step : vector<[4]xindex>
  %vscale = vector.vscale
  return
}
func.func @scalable_sizes() {
  %c4 = arith.constant 4 : index
  %vscale = vector.vscale
  %c4_vscale = arith.muli %vscale, %c4 : index
  return
}
func.func @print(%v: vector<2xf32>, %i: index) {
  vector.print %v : vector<2xf32>
  vector.print %i : index punctuation <comma>
  vector.print str "done\0A"
  vector.print punctuation <close>
  vector.print
  return
}
func.func @reduction(%v: vector<8xf32>, %w: vector<[4]xi32>, %x: f32) {
  %0 = vector.reduction <maximumf>, %v, %x fastmath<nnan,ninf> : vector<8xf32> into f32
  %1 = vector.reduction <xor>, %w : vector<[4]xi32> into i32
  return
}
func.func @multi_reduction(%v: vector<2x3x4xf32>, %acc: vector<3xf32>, %x: f32) {
  %0 = vector.multi_reduction <add>, %v, %acc [0, 2] : vector<2x3x4xf32> to vector<3xf32>
  %1 = vector.multi_reduction <mul>, %v, %x [0, 1, 2] : vector<2x3x4xf32> to f32
  return
}
func.func @scan(%v: vector<2x3xi32>, %first: vector<2xi32>) {
  %dest, %accumulated_value = vector.scan <maxsi>, %v, %first {inclusive = false, reduction_dim = 1 : i64} : vector<2x3xi32>, vector<2xi32>
  return
}
func.func @matmul(%a: vector<2x3xf16>, %b: vector<3x4xf16>, %c: vector<2x4xf32>) {
  %0 = vector.contract {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %a, %b, %c {tag} : vector<2x3xf16>, vector<3x4xf16> into vector<2x4xf32>
  return
}
func.func @batch_dot(%a: vector<2x3xi32>, %b: vector<3x2xi32>, %c: vector<2xi32>, %m: vector<2x3xi1>) {
  %0 = vector.mask %m { vector.contract {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<minui>} %a, %b, %c : vector<2x3xi32>, vector<3x2xi32> into vector<2xi32> } : vector<2x3xi1> -> vector<2xi32>
  return
}
func.func @dot(%a: vector<4xf32>, %b: vector<4xf32>, %c: f32) {
  %0 = vector.contract {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<add>} %a, %b, %c : vector<4xf32>, vector<4xf32> into f32
  return
}
func.func @outerproduct(%a: vector<2xf32>, %b: vector<[4]xf32>, %c: vector<2x[4]xf32>, %x: f32) {
  %0 = vector.outerproduct %a, %b, %c {kind = #vector.kind<maxnumf>} : vector<2xf32>, vector<[4]xf32>
  %1 = vector.outerproduct %a, %x : vector<2xf32>, f32
  return
}
func.func @masks(%n: index) {
  %0 = vector.create_mask %n, %n : vector<2x[4]xi1>
  %1 = vector.constant_mask [1, 4] : vector<3x[4]xi1>
  return
}
func.func @lone_masks(%n: index) {
  %0 = vector.create_mask %n : vector<i1>
  %1 = vector.constant_mask [1] : vector<i1>
  return
}
func.func @masked_reduction(%m: vector<8xi1>, %v: vector<8xf32>) {
  %0 = vector.mask %m { vector.reduction <add>, %v : vector<8xf32> into f32 } : vector<8xi1> -> f32
  return
}
func.func @masked_read(%m: vector<4x2xi1>, %a: tensor<?x?xf32>, %i: index, %x: f32, %rest: vector<2x4xf32>) {
  %0 = vector.mask %m, %rest { vector.transfer_read %a[%i, %i], %x {permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : tensor<?x?xf32>, vector<2x4xf32> } {tag} : vector<4x2xi1> -> vector<2x4xf32>
  return
}
func.func @masked_write(%m: vector<4xi1>, %a: memref<?xf32>, %i: index, %v: vector<4xf32>) {
  vector.mask %m { vector.transfer_write %v, %a[%i] {in_bounds = [true]} : vector<4xf32>, memref<?xf32> } : vector<4xi1>
  return
}
func.func @empty_mask(%m: vector<4xi1>, %v: vector<4xf32>) {
  vector.mask %m { vector.yield } : vector<4xi1>
  %0 = vector.mask %m { vector.yield %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}
func.func @transfer_read(%a: memref<?x8x?xf32>, %i: index, %x: f32, %m: vector<4x2xi1>) {
  %0 = vector.transfer_read %a[%i, %i, %i], %x : memref<?x8x?xf32>, vector<2x[4]xf32>
  %1 = vector.transfer_read %a[%i, %i, %i], %x, %m {in_bounds = [false, true, true], permutation_map = affine_map<(d0, d1, d2) -> (d2, 0, d0)>} : memref<?x8x?xf32>, vector<2x3x4xf32>
  return
}
func.func @transfer_lone(%a: tensor<f32>, %x: f32) {
  %0 = vector.transfer_read %a[], %x : tensor<f32>, vector<f32>
  %1 = vector.transfer_read %a[], %x {permutation_map = affine_map<() -> (0)>} : tensor<f32>, vector<1xf32>
  %2 = vector.transfer_write %0, %a[] : vector<f32>, tensor<f32>
  return
}
func.func @transfer_rows(%a: memref<?xvector<4xf32>>, %i: index, %x: vector<4xf32>) {
  %0 = vector.transfer_read %a[%i], %x : memref<?xvector<4xf32>>, vector<2x4xf32>
  vector.transfer_write %0, %a[%i] : vector<2x4xf32>, memref<?xvector<4xf32>>
  return
}
func.func @transfer_write(%a: tensor<8x?xi8>, %i: index, %v: vector<2x4xi8>, %m: vector<4x2xi1>) {
  %0 = vector.transfer_write %v, %a[%i, %i], %m {in_bounds = [true, false], permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : vector<2x4xi8>, tensor<8x?xi8>
  return
}
func.func @load_and_store(%a: memref<8x?xf32>, %i: index) {
  %0 = vector.load %a[%i, %i] {alignment = 16 : i64} : memref<8x?xf32>, vector<2x4xf32>
  vector.store %0, %a[%i, %i] {nontemporal = true} : memref<8x?xf32>, vector<2x4xf32>
  return
}
func.func @load_element(%a: memref<3xvector<4xf32>>, %b: memref<4xi8, strided<[2]>>, %i: index) {
  %0 = vector.load %a[%i] : memref<3xvector<4xf32>>, vector<4xf32>
  vector.store %0, %a[%i] : memref<3xvector<4xf32>>, vector<4xf32>
  %1 = vector.load %b[%i] : memref<4xi8, strided<[2]>>, vector<1xi8>
  return
}
func.func @maskedload(%a: memref<?xf32>, %i: index, %m: vector<8xi1>, %v: vector<8xf32>) {
  %0 = vector.maskedload %a[%i], %m, %v : memref<?xf32>, vector<8xi1>, vector<8xf32> into vector<8xf32>
  return
}
func.func @maskedstore(%a: memref<?xf32>, %i: index, %m: vector<8xi1>, %v: vector<8xf32>) {
  vector.maskedstore %a[%i], %m, %v {alignment = 4 : i64} : memref<?xf32>, vector<8xi1>, vector<8xf32>
  return
}
func.func @expandload(%a: memref<?xf32>, %i: index, %m: vector<8xi1>, %v: vector<8xf32>) {
  %0 = vector.expandload %a[%i], %m, %v : memref<?xf32>, vector<8xi1>, vector<8xf32> into vector<8xf32>
  return
}
func.func @compressstore(%a: memref<?xf32>, %i: index, %m: vector<8xi1>, %v: vector<8xf32>) {
  vector.compressstore %a[%i], %m, %v : memref<?xf32>, vector<8xi1>, vector<8xf32>
  return
}
func.func @gather(%a: tensor<4x?xf32>, %i: index, %at: vector<2x4xi32>, %m: vector<2x4xi1>, %v: vector<2x4xf32>) {
  %0 = vector.gather %a[%i, %i] [%at], %m, %v : tensor<4x?xf32>, vector<2x4xi32>, vector<2x4xi1>, vector<2x4xf32> into vector<2x4xf32>
  return
}
func.func @scatter(%a: memref<?xf32>, %b: tensor<8xf32>, %i: index, %at: vector<4xindex>, %m: vector<4xi1>, %v: vector<4xf32>) {
  vector.scatter %a[%i] [%at], %m, %v : memref<?xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32>
  %0 = vector.scatter %b[%i] [%at], %m, %v : tensor<8xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32> -> tensor<8xf32>
  return
}
