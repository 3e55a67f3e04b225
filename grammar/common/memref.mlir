%r = memref.alloc() : memref<4xf32>
%r = memref.alloc(%a) {alignment = 64 : i64} : memref<?xf32>
%r = memref.alloc(%a)[%b] : memref<?xf32, strided<[?]>>
%r = memref.alloc() alignment = 64 : memref<4xf32>
%r = memref.alloca() : memref<4xf32>
%r = memref.alloca(%a) {alignment = 64 : i64} : memref<?xf32>
%r = memref.realloc %m : memref<4xf32> to memref<8xf32>
%r = memref.realloc %m(%a) : memref<4xf32> to memref<?xf32>
memref.dealloc %m : memref<4xf32>
memref.dealloc %m {a = 1} : memref<4xf32>
memref.alloca_scope {}
%r = memref.alloca_scope -> (f32) {}
%r = memref.alloca_scope -> f32 {}
memref.alloca_scope.return
memref.alloca_scope.return %a : f32
%r = memref.load %m[%a] : memref<4xf32>
%r = memref.load %m[%a] {nontemporal = true} : memref<4xf32>
memref.store %v, %m[%a] : memref<4xf32>
memref.store %v, %m[%a] {nontemporal = true} : memref<4xf32>
memref.copy %m, %n : memref<4xf32> to memref<4xf32>
memref.copy %m, %n {a = 1} : memref<4xf32> to memref<4xf32>
memref.prefetch %m[%a], read, locality<3>, data : memref<4xf32>
memref.prefetch %m[%a], write, locality<3>, data : memref<4xf32>
%r = memref.atomic_rmw addf %v, %m[%a] : (f32, memref<4xf32>) -> f32
%r = memref.atomic_rmw addi %v, %m[%a] : (i32, memref<4xi32>) -> i32
%r = memref.generic_atomic_rmw %m[%a] : memref<4xf32> {}
memref.atomic_yield %v : f32
memref.dma_start %m[%a], %n[%a], %b, %t[%a] : memref<4xf32>, memref<4xf32, 1>, memref<1xi32>
memref.dma_wait %t[%a], %b : memref<1xi32>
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
%r = memref.get_global @g : memref<4xf32>
%r = memref.dim %m, %a : memref<4xf32>
%r = memref.rank %m : memref<*xf32>
%r = memref.extract_aligned_pointer_as_index %m : memref<4xf32> -> index
%r:2 = memref.extract_strided_metadata %m : memref<f32> -> memref<f32>, index
%r:4 = memref.extract_strided_metadata %m : memref<4xf32> -> memref<f32>, index, index, index
%r:6 = memref.extract_strided_metadata %m : memref<4x4xf32> -> memref<f32>, index, index, index, index, index
%r:8 = memref.extract_strided_metadata %m : memref<4x4x4xf32> -> memref<f32>, index, index, index, index, index, index, index
%r = memref.assume_alignment %m, 64 : memref<4xf32>
%r:2 = memref.distinct_objects %m, %n : memref<4xf32>, memref<4xf32>
%r = memref.cast %m : memref<4xf32> to memref<?xf32>
%r = memref.memory_space_cast %m : memref<4xf32> to memref<4xf32, 1>
%r = memref.subview %m[%a] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: ?>>
%r = memref.subview %m[0] [2] [1] {a = 1} : memref<4xf32> to memref<2xf32, strided<[1]>>
%r = memref.reinterpret_cast %m to offset: [0], sizes: [2, 2], strides: [2, 1] : memref<4xf32> to memref<2x2xf32>
%r = memref.collapse_shape %m [[0, 1]] : memref<2x2xf32> into memref<4xf32>
%r = memref.expand_shape %m [[0, 1]] output_shape [2, 2] : memref<4xf32> into memref<2x2xf32>
%r = memref.expand_shape %m [[0, 1]] : memref<4xf32> into memref<2x2xf32>
%r = memref.transpose %m (d0, d1) -> (d1, d0) : memref<2x2xf32> to memref<2x2xf32, strided<[1, 2]>>
%r = memref.view %m[%a][] : memref<16xi8> to memref<4xf32>
%r = memref.reshape %m(%s) : (memref<4xf32>, memref<2xindex>) -> memref<2x2xf32>
