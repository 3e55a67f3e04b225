// Each tensor op, which prints alike after a round trip through the generic form.
// RUN: memref-opt %s > %t
// RUN: memref-opt %s --mlir-print-op-generic | memref-opt | diff - %t

func.func @empty(%n: index) {
  %0 = tensor.empty() : tensor<3x5xf32>
  %1 = tensor.empty(%n) : tensor<?x2xi8, "rows">
  return
}
func.func @splat(%x: f32, %n: index) {
  %0 = tensor.splat %x : tensor<2x3xf32>
  %1 = tensor.splat %x[%n] {note} : tensor<?x3xf32>
  return
}
func.func @from_elements(%a: i32, %b: i32) {
  %0 = tensor.from_elements %a, %b, %b, %a : tensor<2x2xi32>
  %1 = tensor.from_elements %a : tensor<i32>
  %2 = tensor.from_elements : tensor<0xi32>
  return
}
func.func @generate(%n: index) {
  %0 = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    tensor.yield %j : index
  } : tensor<?x3xindex>
  return
}
func.func @generate_static(%x: f32) {
  %0 = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } {note} : tensor<4xf32>
  return
}
func.func @sizes(%t: tensor<?x4xf32>, %u: tensor<*xf32>, %i: index) {
  %0 = tensor.dim %t, %i : tensor<?x4xf32>
  %1 = tensor.dim {note} %u, %i : tensor<*xf32>
  %2 = tensor.rank %t : tensor<?x4xf32>
  return
}
func.func @extract(%t: tensor<2x?xf32>, %s: tensor<i8>, %i: index) {
  %0 = tensor.extract %t[%i, %i] : tensor<2x?xf32>
  %1 = tensor.extract %s[] : tensor<i8>
  return
}
func.func @insert(%t: tensor<2x3xf32>, %x: f32, %i: index) {
  %0 = tensor.insert %x into %t[%i, %i] : tensor<2x3xf32>
  return
}
func.func @extract_slice(%t: tensor<8x16xf32>, %i: index) {
  %0 = tensor.extract_slice %t[%i, 2] [4, 7] [1, 2] : tensor<8x16xf32> to tensor<4x7xf32>
  return
}
func.func @extract_row(%t: tensor<4x?x8xf32>, %i: index) {
  %0 = tensor.extract_slice %t[3, 0, 0] [1, %i, 1] [1, %i, 1] : tensor<4x?x8xf32> to tensor<?x1xf32>
  return
}
func.func @insert_slice(%s: tensor<2x4xi32>, %t: tensor<8x1x8xi32>, %i: index) {
  %0 = tensor.insert_slice %s into %t[%i, 0, 4] [2, 1, 4] [3, 1, 1] : tensor<2x4xi32> into tensor<8x1x8xi32>
  return
}
func.func @parallel_insert_slice(%s: tensor<2xf32>, %t: tensor<4x2xf32>) {
  %0 = scf.forall (%i) in (4) shared_outs(%o = %t) -> (tensor<4x2xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %o[%i, 0] [1, 2] [1, 1] : tensor<2xf32> into tensor<4x2xf32>
    }
  }
  return
}
func.func @constant_bounds(%t: tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = scf.forall (%i) = (%c0) to (4) step (%c1) shared_outs(%o = %t) -> (tensor<4xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
    }
  }
  return
}
func.func @collapse(%t: tensor<2x3x?x4xf32>) {
  %0 = tensor.collapse_shape %t [[0, 1], [2, 3]] : tensor<2x3x?x4xf32> into tensor<6x?xf32>
  return
}
func.func @to_rank_0(%t: tensor<1x1xf32>) {
  %0 = tensor.collapse_shape %t [] : tensor<1x1xf32> into tensor<f32>
  %1 = tensor.expand_shape %0 [] output_shape [1] : tensor<f32> into tensor<1xf32>
  return
}
func.func @expand(%t: tensor<6x?xf32>, %n: index) {
  %0 = tensor.expand_shape %t [[0, 1], [2, 3]] output_shape [2, 3, %n, 4] : tensor<6x?xf32> into tensor<2x3x?x4xf32>
  return
}
func.func @reshape(%t: tensor<2x6xf32>, %s: tensor<2xi32>) {
  %0 = tensor.reshape %t(%s) : (tensor<2x6xf32>, tensor<2xi32>) -> tensor<3x4xf32>
  return
}
func.func @reshape_unranked(%t: tensor<*xf32>, %s: tensor<?xindex>) {
  %0 = tensor.reshape %t(%s) : (tensor<*xf32>, tensor<?xindex>) -> tensor<*xf32>
  return
}
func.func @cast(%t: tensor<4x?xf32>) {
  %0 = tensor.cast %t : tensor<4x?xf32> to tensor<?x8xf32>
  %1 = tensor.cast %t : tensor<4x?xf32> to tensor<*xf32>
  return
}
func.func @bitcast(%t: tensor<4x2xf32>) {
  %0 = tensor.bitcast %t : tensor<4x2xf32> to tensor<4x?xi32>
  return
}
func.func @pad(%t: tensor<4x?xf32>, %x: f32, %n: index) {
  %0 = tensor.pad %t low[1, %n] high[2, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<4x?xf32> to tensor<7x?xf32>
  return
}
func.func @pad_nofold(%t: tensor<3xi8>, %x: i8) {
  %0 = tensor.pad %t nofold low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : i8
  } {note} : tensor<3xi8> to tensor<4xi8>
  return
}
func.func @concat(%a: tensor<2x3xf32>, %b: tensor<?x5xf32>, %c: tensor<2x1xf32>) {
  %0 = tensor.concat dim(1) %a, %b, %c : (tensor<2x3xf32>, tensor<?x5xf32>, tensor<2x1xf32>) -> tensor<2x9xf32>
  return
}
func.func @gather(%t: tensor<4x5x6xf32>, %at: tensor<3x2xindex>) {
  %0 = tensor.gather %t[%at] gather_dims([0, 2]) : (tensor<4x5x6xf32>, tensor<3x2xindex>) -> tensor<3x1x5x1xf32>
  %1 = tensor.gather %t[%at] gather_dims([1, 2]) unique : (tensor<4x5x6xf32>, tensor<3x2xindex>) -> tensor<3x4xf32>
  return
}
func.func @scatter(%s: tensor<3x5xf32>, %t: tensor<4x5xf32>, %at: tensor<3x1xi32>) {
  %0 = tensor.scatter %s into %t[%at] scatter_dims([0]) unique : (tensor<3x5xf32>, tensor<4x5xf32>, tensor<3x1xi32>) -> tensor<4x5xf32>
  return
}
