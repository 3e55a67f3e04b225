// Tensors, and the ops between them and buffers.

func.func @carried_sizes(%n: index, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %e = tensor.empty(%n) : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %e) -> tensor<?xf32> {
    %u = tensor.insert %x into %t[%i] : tensor<?xf32>
    scf.yield %u : tensor<?xf32>
  }
  %s = arith.addf %r, %r : tensor<?xf32>
  %y = tensor.extract %s[%n] : tensor<?xf32> // <- out-of-bounds
  return %y : f32
}

func.func @growing(%a: tensor<?xf32>, %x: f32) -> f32 {
  %c4 = arith.constant 4 : index
  %c0 = arith.constant 0 : index
  %n = tensor.dim %a, %c0 : tensor<?xf32>
  %r = affine.for %i = 0 to 3 iter_args(%t = %a) -> tensor<?xf32> {
    %u = tensor.concat dim(0) %t, %t : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    affine.yield %u : tensor<?xf32>
  }
  %y = tensor.extract %r[%n] : tensor<?xf32>
  return %y : f32
}

func.func @tile_of_other_size(%t: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %s = tensor.splat %x[%c3] : tensor<?xf32>
  %r = tensor.insert_slice %s into %t[0] [%c4] [1] : tensor<?xf32> into tensor<8xf32> // <- shape-mismatch
  return %r : tensor<8xf32>
}

func.func @padded_too_little(%t: tensor<6xf32>, %x: f32) -> tensor<8xf32> {
  %c3 = arith.constant 3 : index
  %r = tensor.pad %t low[%c3] high[0] { // <- shape-mismatch
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<6xf32> to tensor<8xf32>
  return %r : tensor<8xf32>
}

func.func @joined(%x: f32) -> tensor<?x?xf32> {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %a = tensor.splat %x[%c2] : tensor<1x?xf32>
  %b = tensor.splat %x[%c3] : tensor<1x?xf32>
  %r = tensor.concat dim(0) %a, %b : (tensor<1x?xf32>, tensor<1x?xf32>) -> tensor<?x?xf32> // <- shape-mismatch
  return %r : tensor<?x?xf32>
}

func.func @reshaped(%t: tensor<12xf32>) -> tensor<?x?xf32> {
  %c5 = arith.constant 5 : index
  %listed = tensor.from_elements %c5, %c5 : tensor<2xindex>
  %dense = arith.constant dense<[3, 4]> : tensor<2xindex>
  %a = tensor.reshape %t(%dense) : (tensor<12xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  %b = tensor.reshape %t(%listed) : (tensor<12xf32>, tensor<2xindex>) -> tensor<?x?xf32> // <- shape-mismatch
  %c = tensor.cast %a : tensor<?x?xf32> to tensor<4x3xf32> // <- bad-cast
  return %b : tensor<?x?xf32>
}

func.func @shifted(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = tensor.generate {
  ^bb0(%i: index):
    %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
    %y = tensor.extract %t[%next] : tensor<4xf32> // <- out-of-bounds
    tensor.yield %y : f32
  } : tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @moved_within(%t: tensor<8xf32>) -> tensor<8xf32> {
  %s = tensor.extract_slice %t[0] [6] [1] : tensor<8xf32> to tensor<6xf32>
  %r = tensor.insert_slice %s into %t[2] [6] [1] : tensor<6xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}

func.func @older_version(%x: f32) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %e = tensor.empty() : tensor<4xf32>
  %u = tensor.insert %x into %e[%c0] : tensor<4xf32>
  %new = tensor.extract %u[%c0] : tensor<4xf32>
  %old = tensor.extract %e[%c0] : tensor<4xf32> // <- uninitialized-read
  return %new, %old : f32, f32
}

func.func @copies_read_nothing(%x: f32) -> (tensor<4xf32>, memref<4xf32>) {
  %m = memref.alloc() : memref<4xf32>
  %c = bufferization.clone %m : memref<4xf32> to memref<4xf32>
  %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %e = tensor.empty() : tensor<2xf32>
  %r = tensor.insert_slice %e into %t[0] [2] [1] : tensor<2xf32> into tensor<4xf32>
  return %r, %c : tensor<4xf32>, memref<4xf32>
}

func.func @sizes_of_a_buffer(%t: tensor<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %m = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  %y = memref.load %m[%n] : memref<?xf32> // <- out-of-bounds
  return %y : f32
}

func.func @tensor_of_freed(%m: memref<4xf32>) -> tensor<4xf32> {
  memref.dealloc %m : memref<4xf32>
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32> // <- use-after-free
  return %t : tensor<4xf32>
}

func.func @listed_twice(%flag: i1) {
  %true = arith.constant true
  %m = memref.alloc() : memref<4xf32>
  bufferization.dealloc (%m, %m : memref<4xf32>, memref<4xf32>) if (%flag, %true)
  return
}

func.func @ownership_handed_on() {
  %true = arith.constant true
  %m = memref.alloc() : memref<4xf32>
  %owned = bufferization.dealloc (%m : memref<4xf32>) if (%true) retain (%m : memref<4xf32>)
  bufferization.dealloc (%m : memref<4xf32>) if (%owned)
  memref.dealloc %m : memref<4xf32> // <- double-free
  return
}

func.func private @view_of(memref<4xf32>) -> memref<4xf32>

func.func @perhaps_retained(%x: f32) {
  %true = arith.constant true
  %m = memref.alloc() : memref<4xf32>
  %v = func.call @view_of(%m) : (memref<4xf32>) -> memref<4xf32>
  %owned = bufferization.dealloc (%m : memref<4xf32>) if (%true) retain (%v : memref<4xf32>)
  affine.store %x, %m[0] : memref<4xf32>
  return
}
func.func @padding_falls_short(%t: tensor<10xf32>, %x: f32) {
  affine.for %i = 0 to 10 step 4 {
    %n = affine.min affine_map<(i) -> (4, 10 - i)>(%i)
    %rest = affine.apply affine_map<(n) -> (4 - n)>(%n)
    %part = tensor.extract_slice %t[%i] [%n] [1] : tensor<10xf32> to tensor<?xf32>
    %whole = tensor.pad %part low[0] high[%rest] {
    ^bb0(%j: index):
      tensor.yield %x : f32
    } : tensor<?xf32> to tensor<4xf32>
    %wide = tensor.pad %part low[0] high[%rest] { // <- shape-mismatch
    ^bb0(%j: index):
      tensor.yield %x : f32
    } : tensor<?xf32> to tensor<8xf32>
  }
  return
}
