// A stride that is never taken may be of any size.
// RUN: memref run %s | filecheck %s

func.func @main() {
  %input = tensor.generate {
  ^bb0(%n: index, %w: index, %c: index):
    %x = arith.index_cast %c : index to i32
    tensor.yield %x : i32
  } : tensor<64x1x64xi32>
  %start = arith.constant dense<0> : tensor<64x1x64xi32>
  %filter = arith.constant dense<2> : tensor<1x64x64xi32>
  %sum = linalg.conv_1d_nwc_wcf
      {dilations = dense<4611686018427387904> : tensor<1xi64>,
       strides = dense<4611686018427387904> : tensor<1xi64>}
      ins(%input, %filter : tensor<64x1x64xi32>, tensor<1x64x64xi32>)
      outs(%start : tensor<64x1x64xi32>) -> tensor<64x1x64xi32>
  %zero = arith.constant 0 : index
  %first = tensor.extract %sum[%zero, %zero, %zero] : tensor<64x1x64xi32>
  // CHECK: 4032
  vector.print %first : i32
  return
}
