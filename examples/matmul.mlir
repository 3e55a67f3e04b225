// A tiled matmul whose last tiles are clamped. `memref check` proves every access safe.
#clamp = affine_map<(d0) -> (16, 100 - d0)>
!rows = memref<?x64xf32, strided<[64, 1], offset: ?>>
!out = memref<?x32xf32, strided<[32, 1], offset: ?>>

func.func @matmul(%a: memref<100x64xf32>, %b: memref<64x32xf32>, %c: memref<100x32xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  %c100 = arith.constant 100 : index
  scf.for %top = %c0 to %c100 step %c16 {
    %height = affine.min #clamp(%top)
    %rows = memref.subview %a[%top, 0] [%height, 64] [1, 1] : memref<100x64xf32> to !rows
    %out = memref.subview %c[%top, 0] [%height, 32] [1, 1] : memref<100x32xf32> to !out
    scf.for %i = %c0 to %height step %c1 {
      scf.for %j = %c0 to %c32 step %c1 {
        scf.for %k = %c0 to %c64 step %c1 {
          %x = memref.load %rows[%i, %k] : !rows
          %y = memref.load %b[%k, %j] : memref<64x32xf32>
          %old = memref.load %out[%i, %j] : !out
          %product = arith.mulf %x, %y : f32
          %new = arith.addf %old, %product : f32
          memref.store %new, %out[%i, %j] : !out
        }
      }
    }
  }
  return
}
