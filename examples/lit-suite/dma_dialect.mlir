// RUN: memref-opt %s --load %S/dma_dialect.py --split-input-file --verify-diagnostics | filecheck %s
// RUN: memref-opt %s --load %S/dma_dialect.py --split-input-file --verify-diagnostics --lower-dma \
// RUN:   | filecheck %s --check-prefix=LOWERED

// CHECK:   dma.send %arg0 to %arg1 channel 1 {urgent} : memref<4xf32>, memref<4xf32, 1>
// CHECK:   dma.send %arg1 to %arg0 channel 2 : memref<4xf32, 1>, memref<4xf32>
// LOWERED: memref.copy %arg0, %arg1 : memref<4xf32> to memref<4xf32, 1>
// LOWERED: memref.copy %arg1, %arg0 : memref<4xf32, 1> to memref<4xf32>
func.func @there_and_back(%host: memref<4xf32>, %device: memref<4xf32, 1>) {
  dma.send %host to %device channel 1 {urgent} : memref<4xf32>, memref<4xf32, 1>
  "dma.send"(%device, %host) <{channel = 2}> : (memref<4xf32, 1>, memref<4xf32>) -> ()
  return
}

// -----

func.func @with_gaps(%host: memref<4xf32, strided<[2]>>, %device: memref<4xf32, 1>) {
  // expected-error@+1 {{'dma.send' op needs a contiguous source}}
  dma.send %host to %device channel 1 : memref<4xf32, strided<[2]>>, memref<4xf32, 1>
  return
}

// -----

func.func @no_channel(%host: memref<4xf32>) {
  // expected-error@+1 {{'dma.send' op requires attribute 'channel'}}
  "dma.send"(%host, %host) : (memref<4xf32>, memref<4xf32>) -> ()
  return
}
