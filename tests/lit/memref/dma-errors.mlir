// Each error of memref.dma_start and memref.dma_wait.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @f(%m: memref<f32>, %n: index) {
  // expected-error@+1 {{custom op 'memref.dma_start' expected two stride related operands}}
  memref.dma_start %m[], %m[], %n, %m[], %n : memref<f32>, memref<f32>, memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>, %n: index) {
  // expected-error@+1 {{custom op 'memref.dma_start' fewer/more types expected}}
  memref.dma_start %m[], %m[], %n, %m[] : memref<f32>, memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error@+1 {{'memref.dma_start' op expected at least 4 operands}}
  "memref.dma_start"(%m) : (memref<f32>) -> ()
  return
}

// -----

func.func @f(%m: memref<f32>, %n: index) {
  // expected-error@+1 {{'memref.dma_start' op expected source to be of memref type}}
  memref.dma_start %n[], %m[], %n, %m[] : index, memref<f32>, memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>, %v: memref<3xf32>, %n: index) {
  // expected-error@+1 {{'memref.dma_start' op expected at least 5 operands}}
  memref.dma_start %v[], %m[], %n, %m[] : memref<3xf32>, memref<f32>, memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>, %v: memref<3xf32>, %n: index) {
  // expected-error@+1 {{'memref.dma_start' op expected source indices to be of index type}}
  memref.dma_start %v[], %m[], %n, %v[%n] : memref<3xf32>, memref<f32>, memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<f32>, %n: index) {
  // expected-error@+1 {{'memref.dma_start' op expected destination to be of memref type}}
  memref.dma_start %m[], %n[], %n, %m[] : memref<f32>, index, memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>, %v: memref<3xf32>, %n: index) {
  // expected-error@+1 {{'memref.dma_start' op expected destination indices to be of index type}}
  "memref.dma_start"(%m, %v, %m, %n, %m) : (memref<f32>, memref<3xf32>, memref<f32>, index, memref<f32>) -> ()
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error@+1 {{'memref.dma_start' op expected num elements to be of index type}}
  "memref.dma_start"(%m, %m, %m, %m) : (memref<f32>, memref<f32>, memref<f32>, memref<f32>) -> ()
  return
}

// -----

func.func @f(%m: memref<f32>, %n: index) {
  // expected-error@+1 {{'memref.dma_start' op expected tag to be of memref type}}
  memref.dma_start %m[], %m[], %n, %n[] : memref<f32>, memref<f32>, index
  return
}

// -----

func.func @f(%m: memref<f32>, %v: memref<3xf32>, %n: index) {
  // expected-error@+1 {{'memref.dma_start' op expected tag indices to be of index type}}
  "memref.dma_start"(%m, %m, %n, %v, %m) : (memref<f32>, memref<f32>, index, memref<3xf32>, memref<f32>) -> ()
  return
}

// -----

func.func @f(%m: memref<f32>, %n: index) {
  // expected-error@+1 {{'memref.dma_start' op incorrect number of operands}}
  memref.dma_start %m[], %m[], %n, %m[%n] : memref<f32>, memref<f32>, memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>, %n: index) {
  // expected-error@+1 {{'memref.dma_start' op expected stride and num elements per stride to be of type index}}
  "memref.dma_start"(%m, %m, %n, %m, %n, %m) : (memref<f32>, memref<f32>, index, memref<f32>, index, memref<f32>) -> ()
  return
}

// -----

func.func @f(%v: memref<3xi32>, %n: index) {
  // expected-error@+1 {{'memref.dma_wait' op expected tagIndices to have the same number of elements as the tagMemRef rank, expected 1, but got 0}}
  memref.dma_wait %v[], %n : memref<3xi32>
  return
}
