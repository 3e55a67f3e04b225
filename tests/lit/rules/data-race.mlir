// RUN: not memref check %s --select data-race 2>&1 | filecheck %s

func.func @pairs(%a: memref<10xindex>) {
  scf.forall (%i) in (9) {
    %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
    memref.store %i, %a[%i] : memref<10xindex>
    memref.store %i, %a[%next] : memref<10xindex>
  }
  return
}
// CHECK: data-race.mlir:7:5: error[data-race]: the iteration %i = 0 writes %a[1], which the iteration %i = 1 writes in parallel
// CHECK: the iteration %i = 1 writes it here
// CHECK: the parallel loop

func.func @rotate(%a: memref<4xf32>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %from = affine.apply affine_map<()[t] -> ((t + 1) mod 4)>()[%tx]
    %x = memref.load %a[%from] : memref<4xf32>
    memref.store %x, %a[%tx] : memref<4xf32>
    gpu.terminator
  }
  return
}
// CHECK: data-race.mlir:22:5: error[data-race]: the thread with %tx = 1 writes %a[1], which the thread with %tx = 0 reads in parallel

func.func @total(%a: memref<8xf32>, %sum: memref<f32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
                  iterator_types = ["parallel"]} ins(%a : memref<8xf32>) outs(%sum : memref<f32>) {
  ^bb0(%x: f32, %so_far: f32):
    %more = arith.addf %x, %so_far : f32
    linalg.yield %more : f32
  }
  return
}
// CHECK: error[data-race]: loop d0 is parallel, but its iterations 0 and 1 both update one element of %sum
// CHECK: make it a "reduction"
// CHECK: 3 errors
