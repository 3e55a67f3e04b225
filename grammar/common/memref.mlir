memref.alloca_scope {}
%r = memref.alloca_scope -> (f32) {}
%r = memref.alloca_scope -> f32 {}
memref.dma_start %m[%a], %n[%a], %b, %t[%a] : memref<4xf32>, memref<4xf32, 1>, memref<1xi32>
memref.global @g : memref<4xf32>
memref.global @g : memref<4xf32> = dense<1.0>
memref.global @g : memref<4xf32> = uninitialized
memref.global constant @g : memref<4xf32> = dense<1.0>
memref.global "private" @g : memref<4xf32>
memref.global "public" @g : memref<4xf32>
memref.global "private" @g : memref<4xf32> = uninitialized
memref.global "private" @g : memref<4xf32> = dense<1.0>
memref.global "private" @g : memref<4xf32> = dense<1.0> {alignment = 64 : i64}
memref.global "private" constant @g : memref<4xf32> = dense<1.0>
memref.global "private" constant @g : memref<4xf32> = dense<1.0> {alignment = 64 : i64}
memref.global "private" constant @g : memref<4xf32> = dense_resource<blob> {alignment = 64 : i64}
%r:6 = memref.extract_strided_metadata %m : memref<4x4xf32> -> memref<f32>, index, index, index, index, index
%r:8 = memref.extract_strided_metadata %m : memref<4x4x4xf32> -> memref<f32>, index, index, index, index, index, index, index
%r = memref.transpose %m (d0, d1) -> (d1, d0) : memref<2x2xf32> to memref<2x2xf32, strided<[1, 2]>>
%r:10 = memref.extract_strided_metadata %m : memref<4x4x4x4xf32> -> memref<f32>, index, index, index, index, index, index, index, index, index
