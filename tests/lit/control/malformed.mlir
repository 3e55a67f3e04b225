// mlir-opt accepts these, crashes on them or has other words.
// RUN: memref-opt %s --split-input-file --verify-diagnostics

func.func @for_with_a_stray_operand(%n: index) {
  // expected-error @+1 {{expected as many lower bound operands as its map has dims and symbols}}
  "affine.for"(%n) <{lowerBoundMap = affine_map<() -> (0)>, upperBoundMap = affine_map<() -> (4)>, step = 1 : index, operandSegmentSizes = array<i32: 1, 0, 0>}> ({
  ^entry(%i: index):
    affine.yield
  }) : (index) -> ()
  return
}

// -----

func.func @parallel_without_its_operand() {
  // expected-error @+1 {{expected as many operands as the bounds have dims and symbols}}
  "affine.parallel"() <{lowerBoundsGroups = dense<1> : tensor<1xi32>, lowerBoundsMap = affine_map<(d0) -> (d0)>, reductions = [], steps = [1], upperBoundsGroups = dense<1> : tensor<1xi32>, upperBoundsMap = affine_map<() -> (8)>}> ({
  ^entry(%i: index):
    affine.yield
  }) : () -> ()
  return
}

// -----

func.func @dma_without_a_count(%m: memref<1xi32>) {
  // expected-error @+1 {{'affine.dma_wait' op incorrect number of operands}}
  "affine.dma_wait"(%m) {tag_map = affine_map<() -> (0)>} : (memref<1xi32>) -> ()
  return
}

// -----

func.func @switch_with_arguments(%n: index) {
  // expected-error @+1 {{'scf.index_switch' op region #0 should have no arguments}}
  "scf.index_switch"(%n) <{cases = array<i64>}> ({
  ^entry(%i: index):
    scf.yield
  }) : (index) -> ()
  return
}

// -----

func.func @parallel_without_a_lower_bound(%n: index) {
  // expected-error @+1 {{expects the same number of induction variables: 1 as bound and step values: 0}}
  "scf.parallel"(%n, %n) <{operandSegmentSizes = array<i32: 0, 1, 1, 0>}> ({
  ^entry(%i: index):
    scf.reduce
  }) : (index, index) -> ()
  return
}

// -----

func.func @for_without_a_counter(%n: index) {
  // expected-error @+1 {{expected body to have an argument for the induction variable}}
  "scf.for"(%n, %n, %n) ({
    scf.yield
  }) : (index, index, index) -> ()
  return
}
