// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @if_yields_too_few(%f: f32, %c: i1) {
  // expected-error @+1 {{'scf.if' op along control flow edge from Operation scf.yield to parent: region branch point has 0 operands, but region successor needs 1 inputs}}
  %r = scf.if %c -> f32 {
    // expected-note @+1 {{region branch point}}
    scf.yield
  } else {
    scf.yield %f : f32
  }
  return
}

// -----

func.func @if_yields_a_wrong_type(%n: index, %f: f32, %c: i1) {
  // expected-error @+1 {{'scf.if' op along control flow edge from Operation scf.yield to parent: successor operand type #0 'index' should match successor input type #0 'f32'}}
  %r = scf.if %c -> f32 {
    scf.yield %f : f32
  } else {
    // expected-note @+1 {{region branch point}}
    scf.yield %n : index
  }
  return
}

// -----

func.func @if_without_else(%f: f32, %c: i1) {
  // expected-error @+1 {{'scf.if' op must have an else block if defining values}}
  %r = scf.if %c -> f32 {
    scf.yield %f : f32
  }
  return
}

// -----

func.func @if_with_arguments(%c: i1) {
  // expected-error @+1 {{'scf.if' op region #0 should have no arguments}}
  "scf.if"(%c) ({
  ^entry(%x: f32):
    scf.yield
  }, {}) : (i1) -> ()
  return
}

// -----

func.func @if_with_two_else_blocks(%c: i1) {
  // expected-error @+1 {{'scf.if' op expects region #1 to have 0 or 1 blocks}}
  scf.if %c {} else {
    cf.br ^next
  ^next:
  }
  return
}

// -----

func.func @yield_in_a_function() {
  // expected-error @+1 {{'scf.yield' op expects parent op to be one of 'scf.execute_region, scf.for, scf.if, scf.index_switch, scf.while'}}
  scf.yield
^next:
  return
}

// -----

func.func @for_yields_nothing(%n: index, %f: f32) {
  // expected-error @+1 {{'scf.for' op along control flow edge from Operation scf.yield to Region #0: region branch point has 0 operands, but region successor needs 1 inputs}}
  %r = scf.for %i = %n to %n step %n iter_args(%a = %f) -> f32 {
    // expected-note @+1 {{region branch point}}
    scf.yield
  }
  return
}

// -----

func.func @for_yields_a_wrong_type(%n: index, %f: f32) {
  // expected-error @+1 {{'scf.for' op 0-th region iter_arg and 0-th yielded value have different type: 'f32' != 'index'}}
  %r = scf.for %i = %n to %n step %n iter_args(%a = %f) -> f32 {
    scf.yield %n : index
  }
  return
}

// -----

func.func @for_yields_too_many(%n: index) {
  // expected-error @+1 {{'scf.for' op different number of region iter_args and yielded values: 0 != 1}}
  scf.for %i = %n to %n step %n {
    scf.yield %n : index
  }
  return
}

// -----

func.func @for_with_too_many_types(%n: index, %f: f32) {
  // expected-error @+1 {{custom op 'scf.for' mismatch in number of loop-carried values and defined values}}
  %r:2 = scf.for %i = %n to %n step %n iter_args(%a = %f) -> (f32, f32) {}
  return
}

// -----

func.func @for_over_floats(%f: f32) {
  // expected-error @+1 {{'scf.for' op operand #0 must be signless integer or index, but got 'f32'}}
  scf.for %i = %f to %f step %f : f32 {}
  return
}

// -----

func.func @for_with_mixed_bounds(%n: index, %k: i32) {
  // expected-error @+1 {{'scf.for' op failed to verify that all of {lowerBound, upperBound, step} have same type}}
  "scf.for"(%n, %k, %n) ({
  ^entry(%i: index):
    scf.yield
  }) : (index, i32, index) -> ()
  return
}

// -----

func.func @for_without_a_result(%n: index, %f: f32) {
  // expected-error @+1 {{'scf.for' op mismatch in number of loop-carried values and defined values}}
  "scf.for"(%n, %n, %n, %f) ({
  ^entry(%i: index, %a: f32):
    scf.yield %f : f32
  }) : (index, index, index, f32) -> ()
  return
}

// -----

func.func @for_with_a_wrong_argument(%n: index, %f: f32) {
  // expected-error @+1 {{'scf.for' op 0-th init and 0-th region iter_arg have different type: 'f32' != 'index'}}
  %r = "scf.for"(%n, %n, %n, %f) ({
  ^entry(%i: index, %a: index):
    scf.yield %f : f32
  }) : (index, index, index, f32) -> f32
  return
}

// -----

func.func @for_with_too_few_arguments(%n: index, %f: f32) {
  // expected-error @+1 {{'scf.for' op different number of inits and region iter_args: 1 != 0}}
  %r = "scf.for"(%n, %n, %n, %f) ({
  ^entry(%i: index):
    scf.yield %f : f32
  }) : (index, index, index, f32) -> f32
  return
}

// -----

func.func @for_with_a_wrong_result(%n: index) {
  // expected-error @+1 {{'scf.for' op 0-th region iter_arg and 0-th loop result have different type: 'index' != 'f32'}}
  %r = "scf.for"(%n, %n, %n, %n) ({
  ^entry(%i: index, %a: index):
    scf.yield %n : index
  }) : (index, index, index, index) -> f32
  return
}

// -----

func.func @for_with_a_wrong_counter(%n: index) {
  // expected-error @+1 {{'scf.for' op expected induction variable to be same type as bounds and step}}
  "scf.for"(%n, %n, %n) ({
  ^entry(%i: i32):
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @for_with_two_blocks(%n: index) {
  // expected-error @+1 {{'scf.for' op expects region #0 to have 0 or 1 blocks}}
  scf.for %i = %n to %n step %n {
    cf.br ^next
  ^next:
  }
  return
}

// -----

func.func @for_with_an_empty_block(%n: index) {
  // expected-error @+1 {{'scf.for' op expects a non-empty block}}
  "scf.for"(%n, %n, %n) ({
  ^entry(%i: index):
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @for_without_a_block(%n: index) {
  // expected-error @+1 {{'scf.for' op region #0 ('region') failed to verify constraint: region with 1 blocks}}
  "scf.for"(%n, %n, %n) ({}) : (index, index, index) -> ()
  return
}

// -----

func.func @region_yields_a_wrong_type(%n: index) {
  // expected-error @+1 {{'scf.execute_region' op along control flow edge from Operation scf.yield to parent: successor operand type #0 'index' should match successor input type #0 'f32'}}
  %r = scf.execute_region -> f32 {
    // expected-note @+1 {{region branch point}}
    scf.yield %n : index
  }
  return
}

// -----

func.func @region_without_a_block() {
  // expected-error @+1 {{'scf.execute_region' op region needs to have at least one block}}
  scf.execute_region {}
  return
}

// -----

func.func @region_with_arguments() {
  // expected-error @+1 {{'scf.execute_region' op region cannot have any arguments}}
  scf.execute_region {
  ^entry(%x: f32):
    scf.yield
  }
  return
}

// -----

func.func @while_with_too_many_types(%f: f32) {
  // expected-error @+1 {{custom op 'scf.while' expected as many input types as operands (expected 1 got 2)}}
  scf.while (%a = %f) : (f32, f32) -> () {} do {}
  return
}

// -----

func.func @while_passes_on_too_few(%c: i1) {
  // expected-error @+1 {{'scf.while' op along control flow edge from Operation scf.condition to parent: region branch point has 0 operands, but region successor needs 1 inputs}}
  %r = scf.while : () -> f32 {
    // expected-note @+1 {{region branch point}}
    scf.condition(%c)
  } do {
  ^entry(%x: f32):
    scf.yield
  }
  return
}

// -----

func.func @while_with_a_wrong_argument(%f: f32, %c: i1) {
  // expected-error @+1 {{'scf.while' op along control flow edge from Operation scf.condition to Region #1: successor operand type #0 'f32' should match successor input type #0 'index'}}
  %r = scf.while : () -> f32 {
    // expected-note @+1 {{region branch point}}
    scf.condition(%c) %f : f32
  } do {
  ^entry(%x: index):
    scf.yield
  }
  return
}

// -----

func.func @while_yields_a_wrong_type(%n: index, %f: f32, %c: i1) {
  // expected-error @+1 {{'scf.while' op along control flow edge from Operation scf.yield to Region #0: successor operand type #0 'index' should match successor input type #0 'f32'}}
  scf.while (%a = %f) : (f32) -> () {
    scf.condition(%c)
  } do {
    // expected-note @+1 {{region branch point}}
    scf.yield %n : index
  }
  return
}

// -----

func.func @while_with_a_wrong_init(%f: f32, %c: i1) {
  // expected-error @+2 {{'scf.while' op along control flow edge from parent to Region #0: region branch point has 1 operands, but region successor needs 0 inputs}}
  // expected-note @+1 {{region branch point}}
  "scf.while"(%f) ({
    scf.condition(%c)
  }, {
    scf.yield
  }) : (f32) -> ()
  return
}

// -----

func.func @while_without_a_condition() {
  // expected-error @+1 {{'scf.while' op expects the 'before' region to terminate with 'scf.condition'}}
  scf.while : () -> () {
    // expected-note @+1 {{terminator here}}
    scf.yield
  } do {
    scf.yield
  }
  return
}

// -----

func.func @while_without_a_yield(%c: i1) {
  // expected-error @+1 {{'scf.while' op expects the 'after' region to terminate with 'scf.yield'}}
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    // expected-note @+1 {{terminator here}}
    scf.condition(%c)
  }
  return
}

// -----

func.func @switch_yields_a_wrong_type(%n: index, %f: f32) {
  // expected-error @+1 {{'scf.index_switch' op expected result #0 of each region to be 'f32'}}
  %r = scf.index_switch %n -> f32
  case 1 {
    // expected-note @+1 {{case region #0 returns 'index' here}}
    scf.yield %n : index
  }
  default {
    scf.yield %f : f32
  }
  return
}

// -----

func.func @switch_yields_too_few(%n: index) {
  // expected-error @+1 {{'scf.index_switch' op expected each region to return 1 values, but default region returns 0}}
  %r = scf.index_switch %n -> f32
  default {
    // expected-note @+1 {{see yield operation here}}
    scf.yield
  }
  return
}

// -----

func.func @switch_repeats_a_case(%n: index) {
  // expected-error @+1 {{'scf.index_switch' op has duplicate case value: 1}}
  scf.index_switch %n
  case 1 {
    scf.yield
  }
  case 1 {
    scf.yield
  }
  default {}
  return
}

// -----

func.func @switch_without_a_region(%n: index) {
  // expected-error @+1 {{'scf.index_switch' op has 0 case regions but 1 case values}}
  "scf.index_switch"(%n) <{cases = array<i64: 1>}> ({
    scf.yield
  }) : (index) -> ()
  return
}

// -----

func.func @switch_ends_otherwise(%n: index) {
  // expected-error @+1 {{'scf.index_switch' op expected region to end with scf.yield, but got func.return}}
  scf.index_switch %n
  default {
    func.return
  }
  return
}

// -----

func.func @switch_case_without_a_yield(%n: index) {
  // expected-error @+1 {{'scf.index_switch' op region #1 ('caseRegions') failed to verify constraint: region with 1 blocks}}
  scf.index_switch %n
  case 1 {
  }
  default {}
  return
}

// -----

func.func @parallel_with_too_few_bounds(%n: index) {
  // expected-error @+1 {{custom op 'scf.parallel' expected 2 operands}}
  scf.parallel (%i, %j) = (%n) to (%n) step (%n) {}
  return
}

// -----

func.func @parallel_without_dims() {
  // expected-error @+1 {{'scf.parallel' op needs at least one tuple element for lowerBound, upperBound and step}}
  scf.parallel () = () to () step () {}
  return
}

// -----

func.func @parallel_with_a_zero_step(%n: index) {
  %zero = arith.constant 0 : index
  // expected-error @+1 {{'scf.parallel' op constant step operand must be positive}}
  scf.parallel (%i) = (%n) to (%n) step (%zero) {}
  return
}

// -----

func.func @parallel_with_too_many_arguments(%n: index) {
  // expected-error @+1 {{'scf.parallel' op expects the same number of induction variables: 2 as bound and step values: 1}}
  "scf.parallel"(%n, %n, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({
  ^entry(%i: index, %j: index):
    scf.reduce
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @parallel_with_a_wrong_counter(%n: index) {
  // expected-error @+1 {{'scf.parallel' op expects arguments for the induction variable to be of index type}}
  "scf.parallel"(%n, %n, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({
  ^entry(%i: i32):
    scf.reduce
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @parallel_yields_a_value(%n: index, %f: f32) {
  // expected-error @+1 {{'scf.parallel' op expects body to terminate with 'scf.reduce'}}
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    // expected-note @+1 {{terminator here}}
    scf.yield %f : f32
  }
  return
}

// -----

func.func @parallel_without_a_reduction(%n: index, %f: f32) {
  // expected-error @+1 {{'scf.parallel' op expects number of results: 1 to be the same as number of reductions: 0}}
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%f) -> f32 {}
  return
}

// -----

func.func @parallel_without_an_init(%n: index, %f: f32) {
  // expected-error @+1 {{custom op 'scf.parallel' number of operands and types do not match: got 0 operands and 1 types}}
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) -> f32 {
    scf.reduce(%f : f32) {
    ^entry(%x: f32, %y: f32):
      scf.reduce.return %x : f32
    }
  }
  return
}

// -----

func.func @reduce_of_a_wrong_type(%n: index, %f: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%f) -> f32 {
    // expected-error @+1 {{'scf.reduce' op expects type of 0-th reduction operand: 'index' to be the same as the 0-th result type: 'f32'}}
    scf.reduce(%n : index) {
    ^entry(%x: index, %y: index):
      scf.reduce.return %x : index
    }
  }
  return
}

// -----

func.func @reduce_of_too_many(%n: index, %f: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%f) -> f32 {
    // expected-error @+1 {{'scf.reduce' op expects number of reduction regions: 1 to be the same as number of reduction operands: 2}}
    scf.reduce(%f, %f : f32, f32) {
    ^entry(%x: f32, %y: f32):
      scf.reduce.return %x : f32
    }
  }
  return
}

// -----

func.func @reduce_returns_a_wrong_type(%n: index, %f: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%f) -> f32 {
    scf.reduce(%f : f32) {
    ^entry(%x: f32, %y: f32):
      // expected-error @+1 {{'scf.reduce.return' op must have type 'f32' (the type of the reduction inputs)}}
      scf.reduce.return %n : index
    }
  }
  return
}

// -----

func.func @reduce_with_one_argument(%n: index, %f: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%f) -> f32 {
    // expected-error @+1 {{'scf.reduce' op expected two block arguments with type 'f32' in the 0-th reduction region}}
    scf.reduce(%f : f32) {
    ^entry(%x: f32):
      scf.reduce.return %x : f32
    }
  }
  return
}

// -----

func.func @forall_with_too_few_bounds(%n: index) {
  // expected-error @+1 {{expected 2 upper bound values, got 1}}
  scf.forall (%i, %j) in (%n) {}
  return
}

// -----

func.func @forall_with_too_few_types(%t: tensor<4xf32>) {
  // expected-error @+1 {{custom op 'scf.forall' number of operands and types do not match: got 2 operands and 1 types}}
  %r = scf.forall (%i) in (4) shared_outs(%a = %t, %b = %t) -> tensor<4xf32> {}
  return
}

// -----

func.func @forall_shares_a_memref(%m: memref<8x8xf32>) {
  // expected-error @+1 {{'scf.forall' op operand #0 must be variadic of ranked tensor of any type values, but got 'memref<8x8xf32>'}}
  %r = scf.forall (%i) in (4) shared_outs(%a = %m) -> memref<8x8xf32> {}
  return
}

// -----

func.func @forall_with_a_wrong_mapping() {
  // expected-error @+1 {{'scf.forall' op attribute 'mapping' failed to satisfy constraint: Device Mapping array attribute}}
  scf.forall (%i) in (2) {} {mapping = [1]}
  return
}

// -----

func.func @forall_maps_too_many() {
  // expected-error @+1 {{'scf.forall' op mapping attribute size must match op rank}}
  scf.forall (%i) in (2) {} {mapping = [#gpu.thread<x>, #gpu.thread<y>]}
  return
}

// -----

func.func @forall_with_two_masks() {
  // expected-error @+1 {{'scf.forall' op "mapping" supports at most one device masking attribute}}
  scf.forall (%i) in (2) {} {mapping = [#gpu.thread<linear_dim_0>, #gpu.mask<1>, #gpu.mask<2>]}
  return
}

// -----

func.func @forall_with_too_many_arguments() {
  // expected-error @+1 {{'scf.forall' op region expects 1 arguments}}
  scf.forall (%i, %j) = (0) to (2) step (1) {}
  return
}

// -----

func.func @forall_without_an_output() {
  // expected-error @+1 {{'scf.forall' op produces 1 results, but has only 0 outputs}}
  %r = "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 2>}> ({
  ^entry(%i: index):
    scf.forall.in_parallel {}
  }) : () -> tensor<4xf32>
  return
}

// -----

func.func @forall_with_a_wrong_counter() {
  // expected-error @+1 {{'scf.forall' op expects 0-th block argument to be an index}}
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 2>}> ({
  ^entry(%i: i32):
    scf.forall.in_parallel {}
  }) : () -> ()
  return
}

// -----

func.func @forall_with_a_wrong_argument(%t: tensor<4xf32>) {
  // expected-error @+1 {{'scf.forall' op type mismatch between 0-th output and corresponding block argument}}
  %r = "scf.forall"(%t) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 2>}> ({
  ^entry(%i: index, %a: f32):
    scf.forall.in_parallel {}
  }) : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @forall_with_a_wrong_result(%t: tensor<4xf32>) {
  // expected-error @+1 {{'scf.forall' op expected type of operand #0 ('tensor<4xf32>') to match type of corresponding result ('tensor<5xf32>')}}
  %r = "scf.forall"(%t) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 2>}> ({
  ^entry(%i: index, %a: tensor<4xf32>):
    scf.forall.in_parallel {}
  }) : (tensor<4xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @forall_with_a_stray_bound(%n: index) {
  // expected-error @+1 {{expected 0 dynamic upper bound values}}
  "scf.forall"(%n) <{operandSegmentSizes = array<i32: 0, 1, 0, 0>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 2>}> ({
  ^entry(%i: index):
    scf.forall.in_parallel {}
  }) : (index) -> ()
  return
}

// -----

func.func @in_parallel_with_arithmetic() {
  scf.forall (%i) in (2) {
    // expected-error @+1 {{'scf.forall.in_parallel' op expected only ParallelCombiningOpInterface ops}}
    scf.forall.in_parallel {
      %zero = arith.constant 0 : index
    }
  }
  return
}

// -----

func.func @reduction_ends_in_another_op(%n: index, %x: f32) {
  scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    // expected-error@+1 {{'scf.reduce' op reduction bodies must be terminated with an 'scf.reduce.return' op}}
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      ub.unreachable
    }
  }
  return
}

// -----

func.func @for_ends_in_another_op(%n: index) {
  // expected-error@+2 {{'scf.for' op expects regions to end with 'scf.yield', found 'ub.unreachable'}}
  // expected-note@+1 {{in custom textual format, the absence of terminator implies 'scf.yield'}}
  "scf.for"(%n, %n, %n) ({
  ^bb0(%i: index):
    ub.unreachable
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @parallel_without_a_block(%n: index) {
  // expected-error@+1 {{'scf.parallel' op region #0 ('region') failed to verify constraint: region with 1 blocks}}
  "scf.parallel"(%n, %n, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @switch_without_regions(%n: index) {
  // expected-error@+1 {{'scf.index_switch' op expected 1 or more regions}}
  "scf.index_switch"(%n) <{cases = array<i64>}> : (index) -> ()
  return
}
