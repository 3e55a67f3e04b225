// Each error of the linalg dialect.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{custom op 'linalg.generic' unexpected iterator_type (serial)}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["serial"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{custom op 'linalg.generic' expected "iterator_types" array attribute}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{'linalg.generic' op requires attribute 'indexing_maps'}}
  linalg.generic {iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{'linalg.generic' op expected the number of indexing_map (2) to be equal to the number of input/output operands (1)}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{'linalg.generic' op unexpected symbols in indexing_map #0}}
  linalg.generic {indexing_maps = [affine_map<(i)[n] -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4x2xf32>) {
  // expected-error@below {{'linalg.generic' op expected operand #0 rank (2) to match the result rank of indexing_map (1)}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4x2xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{'linalg.generic' op invalid indexing maps are non-invertible: ((d0, d1) -> (d0 + d1))}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + j)>], iterator_types = ["parallel", "parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{'linalg.generic' op expected indexing_map #0 to have 2 dim(s) to match the number of loops}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel", "reduction"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{'linalg.generic' op unexpected result less than 0 at expression #0 in (d0) -> (-d0 + 2)}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (2 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : memref<4xf32>) outs(%a : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{'linalg.generic' op expected as many non-induction variable region arguments as the number of input/output operands}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%b: memref<4xi8>, %a: memref<4xf32>) {
  // expected-error@below {{'linalg.generic' op expected type of bb argument #0 ('f32') to match element or self type of the corresponding operand ('i8')}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%b : memref<4xi8>) outs(%a : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
  // expected-error@below {{'linalg.yield' op expected number of yield values (0) to match the number of inits / outs operands of the enclosing LinalgOp (1)}}
    linalg.yield
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    %i = linalg.index 0 : index
  // expected-error@below {{'linalg.yield' op type of yield operand 1 ('index') doesn't match the element type of the enclosing linalg.generic op ('f32')}}
    linalg.yield %i : index
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
  // expected-error@below {{'linalg.index' op expected dim (1) to be lower than the number of loops (1) of the enclosing LinalgOp}}
    %i = linalg.index 1 : index
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
  // expected-error@below {{'linalg.index' op attribute 'dim' failed to satisfy constraint: 64-bit signless integer attribute whose minimum value is 0}}
    %i = linalg.index -1 : index
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{'linalg.generic' op expects a non-empty block}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{'linalg.generic' op expects to have 1 region with 1 block}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{'linalg.generic' op expects region #0 to have 0 or 1 blocks}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  ^bb1:
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f() {
  // expected-error@below {{'linalg.index' op expected parent op with LinalgOp interface}}
  %i = linalg.index 0 : index
  return
}

// -----

func.func @f() {
  scf.execute_region {
  // expected-error@below {{'linalg.yield' op expected parent op with LinalgOp interface}}
    linalg.yield
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{attribute '"linalg.fast"' not supported by the linalg dialect}}
  linalg.copy {linalg.fast} ins(%a : memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{custom op 'linalg.copy' 'linalg.copy' op attribute 'cast' failed to satisfy constraint: allowed 32-bit signless integer cases: 0, 1}}
  linalg.copy {cast = 1} ins(%a : memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %b: memref<4xf32>) {
  // expected-error@below {{'linalg.copy' op expected to have pure tensor or buffer semantics}}
  linalg.copy ins(%a : tensor<4xf32>) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  // expected-error@below {{'linalg.copy' op expected the number of tensor results (0) to be equal to the number of output tensors (1)}}
  linalg.copy ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>)
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  // expected-error@below {{'linalg.copy' op expected type of operand #1 ('tensor<4xf32>') to match type of corresponding result ('tensor<?xf32>')}}
  %r = linalg.copy ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{'linalg.copy' op result #0 must be variadic of ranked tensor of any type values, but got 'memref<4xf32>'}}
  linalg.copy ins(%a : memref<4xf32>) outs(%a : memref<4xf32>) -> memref<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error@below {{'linalg.copy' op expected that operand #1 is a tensor or a memref}}
  linalg.copy ins(%v : vector<4xf32>) outs(%v : vector<4xf32>)
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@below {{'linalg.copy' op operand #1 must be variadic of shaped of any type values, but got 'f32'}}
  linalg.copy ins(%x : f32) outs(%x : f32)
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{custom op 'linalg.copy' number of operands and types do not match: got 2 operands and 1 types}}
  linalg.copy ins(%a, %a : memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{custom op 'linalg.add' [parseNamedStructuredOpRegion] ods-gen generated region expects 3 args, got 2}}
  linalg.add ins(%a : memref<4xf32>) outs(%a : memref<4xf32>) loc("a")
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4xi32>) {
  // expected-error@below {{custom op 'linalg.add' Cannot build binary Linalg operation: expects allComplex, allFloatingPoint, or allInteger, got 'f32' and 'i32'}}
  linalg.add ins(%a, %b : memref<4xf32>, memref<4xi32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xi1>) {
  // expected-error@below {{custom op 'linalg.sub' unsupported operation: sub with bools}}
  linalg.sub ins(%a, %a : memref<4xi1>, memref<4xi1>) outs(%a : memref<4xi1>)
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{custom op 'linalg.div_unsigned' unsupported operation: unsigned div not on uint}}
  linalg.div_unsigned ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xi32>) {
  // expected-error@below {{custom op 'linalg.tanh' unsupported non numeric type}}
  linalg.tanh ins(%a : memref<4xi32>) outs(%a : memref<4xi32>)
  return
}

// -----

func.func @f(%x: f64, %a: memref<4xf32>) {
  // expected-error@below {{'linalg.fill' op expected fill value type ('f64') to match output element type ('f32')}}
  linalg.fill ins(%x : f64) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%x: memref<f32>, %a: memref<4xf32>) {
  // expected-error@below {{expected op with scalar input}}
  linalg.fill ins(%x : memref<f32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%x: f32, %a: memref<4xf32>) {
  // expected-error@below {{'linalg.fill' op requires one region}}
  "linalg.fill"(%x, %a) <{operandSegmentSizes = array<i32: 1, 1>}> : (f32, memref<4xf32>) -> ()
  return
}

// -----

func.func @f(%a: memref<8x4xf32>, %b: memref<5x16xf32>, %c: memref<8x16xf32>) {
  // expected-error@below {{'linalg.matmul' op inferred input/output operand #1 has shape's dimension #0 to be 4, but found 5}}
  linalg.matmul ins(%a, %b : memref<8x4xf32>, memref<5x16xf32>) outs(%c : memref<8x16xf32>)
  return
}

// -----

func.func @f(%a: memref<4x4xf32>) {
  // expected-error@below {{custom op 'linalg.matmul' element of indexing_maps array is not an affine_map}}
  linalg.matmul indexing_maps = [1, 2, 3] ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  return
}

// -----

func.func @f(%a: memref<4x4xf32>) {
  // expected-error@below {{'linalg.matmul' op Unexpected dim expression in map result.}}
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, n)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  return
}

// -----

func.func @f(%v: memref<4xf32>, %a: memref<4x4xf32>) {
  // expected-error@below {{'linalg.matmul' op Invalid broadcast requested, should be (d2).}}
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%v, %a : memref<4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  return
}

// -----

func.func @f(%a: memref<4x4xf32>) {
  // expected-error@below {{expected indexing maps to be projected permutations}}
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, m)>] ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  return
}

// -----

func.func @f(%a: memref<4x4x4xf32>) {
  // expected-error@below {{'linalg.batch_matmul' op Indexing_map attribute must have 3 affine maps.}}
  linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>, affine_map<(b, m, n, k) -> (b, k, n)>] ins(%a, %a : memref<4x4x4xf32>, memref<4x4x4xf32>) outs(%a : memref<4x4x4xf32>)
  return
}

// -----

func.func @f(%a: memref<4x4x4xf32>) {
  // expected-error@below {{'linalg.batch_matmul' op Unexpected result dim expression (outside the set of default result dims).}}
  linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, n, k)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (b, m, n)>] ins(%a, %a : memref<4x4x4xf32>, memref<4x4x4xf32>) outs(%a : memref<4x4x4xf32>)
  return
}

// -----

func.func @f(%a: memref<4x4x4xf32>) {
  // expected-error@below {{'linalg.batch_matmul' op no. of result dim expressions exceeds 3.}}
  linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k, k)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (b, m, n)>] ins(%a, %a : memref<4x4x4xf32>, memref<4x4x4xf32>) outs(%a : memref<4x4x4xf32>)
  return
}

// -----

func.func @f(%a: memref<4x4x4xf32>) {
  // expected-error@below {{'linalg.batch_matmul' op Invalid broadcast requested.}}
  linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, m)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (b, m, n)>] ins(%a, %a : memref<4x4x4xf32>, memref<4x4x4xf32>) outs(%a : memref<4x4x4xf32>)
  return
}

// -----

func.func @f(%a: memref<4x4x4xf32>) {
  // expected-error@below {{'linalg.batch_matmul' op Invalid batch dimension expression.}}
  linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (m, b, k)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (b, m, n)>] ins(%a, %a : memref<4x4x4xf32>, memref<4x4x4xf32>) outs(%a : memref<4x4x4xf32>)
  return
}

// -----

func.func @f(%a: memref<4x4x4xf32>) {
  // expected-error@below {{'linalg.batch_matmul' op Invalid output map result dimension.}}
  linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (b, n, m)>] ins(%a, %a : memref<4x4x4xf32>, memref<4x4x4xf32>) outs(%a : memref<4x4x4xf32>)
  return
}

// -----

func.func @f(%a: memref<4x4x4xf32>) {
  // expected-error@below {{'linalg.batch_reduce_matmul' op expects 2 dims, but got (3).}}
  linalg.batch_reduce_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (b, m, n)>] ins(%a, %a : memref<4x4x4xf32>, memref<4x4x4xf32>) outs(%a : memref<4x4x4xf32>)
  return
}

// -----

func.func @f(%a: memref<4x4xf32>) {
  // expected-error@below {{custom op 'linalg.contract' expected 'indexing_maps' attribute}}
  linalg.contract ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  return
}

// -----

func.func @f(%a: memref<4x4xf32>) {
  // expected-error@below {{provided affine_map is not a projected permutation}}
  linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k + 1)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  return
}

// -----

func.func @f(%a: memref<4x4xf32>) {
  // expected-error@below {{ranks of shaped operand and results of corresponding affine_map differ}}
  linalg.contract indexing_maps = [affine_map<(m, n, k) -> (k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  return
}

// -----

func.func @f(%x: f32, %a: memref<4x4xf32>) {
  // expected-error@below {{affine_map specifies shaped access while operand has non-shaped type}}
  linalg.contract indexing_maps = [affine_map<(m, n, k) -> (k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%x, %a : f32, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  return
}

// -----

func.func @f(%a: memref<4x4xf32>) {
  // expected-error@below {{iteration spaces of provided affine_maps differ}}
  linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(b, m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  return
}

// -----

func.func @f(%a: memref<4x4xf32>) {
  // expected-error@below {{iteration space dim at index 0 not used to access any operand}}
  linalg.contract indexing_maps = [affine_map<(b, m, n, k) -> (m, k)>, affine_map<(b, m, n, k) -> (k, n)>, affine_map<(b, m, n, k) -> (m, n)>] ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  return
}

// -----

func.func @f(%a: memref<4x4xf32>) {
  // expected-error@below {{iteration space dim at index 2 is neither a contracting dim nor of parallel iteration type}}
  linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (m, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{'indexing_maps' do not specify a contracting dimension}}
  linalg.contract indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>] ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>, %c: memref<complex<f32>>) {
  // expected-error@below {{expected add/mul op in the body}}
  linalg.dot ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%c : memref<complex<f32>>)
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{custom op 'linalg.elementwise' expected ElementwiseKind attribute}}
  linalg.elementwise kind=#linalg.type_fn<cast_signed> ins(%a : memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<8xf32>, %f: memref<3xf32>, %o: memref<7xf32>) {
  // expected-error@below {{'linalg.conv_1d' op inferred input/output operand #0 has shape's dimension #0 to be greater than or equal to 9, but found 8}}
  linalg.conv_1d ins(%a, %f : memref<8xf32>, memref<3xf32>) outs(%o : memref<7xf32>)
  return
}

// -----

func.func @f(%a: memref<1x1x1xf32>) {
  // expected-error@below {{custom op 'linalg.conv_1d_nwc_wcf' 'linalg.conv_1d_nwc_wcf' op attribute 'strides' failed to satisfy constraint: 64-bit signless int elements attribute of shape [1]}}
  linalg.conv_1d_nwc_wcf {strides = dense<1> : tensor<2xi64>} ins(%a, %a : memref<1x1x1xf32>, memref<1x1x1xf32>) outs(%a : memref<1x1x1xf32>)
  return
}

// -----

func.func @f(%a: memref<1x1x1xf32>) {
  // expected-error@below {{unexpected loop dimension for convolution op}}
  linalg.conv_1d_nwc_wcf {strides = dense<0> : tensor<1xi64>} ins(%a, %a : memref<1x1x1xf32>, memref<1x1x1xf32>) outs(%a : memref<1x1x1xf32>)
  return
}

// -----

func.func @f(%a: memref<1xf32>) {
  // expected-error@below {{unexpected input index map for convolutions}}
  linalg.conv_1d {linalg.memoized_indexing_maps = [affine_map<(i, j) -> (i * 2)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i)>]} ins(%a, %a : memref<1xf32>, memref<1xf32>) outs(%a : memref<1xf32>)
  return
}

// -----

func.func @f(%a: memref<1xf32>) {
  // expected-error@below {{expected output/filter indexing maps to be projected permutations}}
  linalg.conv_1d {linalg.memoized_indexing_maps = [affine_map<(i, j) -> (i + j)>, affine_map<(i, j) -> (j + 1)>, affine_map<(i, j) -> (i)>]} ins(%a, %a : memref<1xf32>, memref<1xf32>) outs(%a : memref<1xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{'linalg.map' op expects number of operands to match the arity of mapper, but got: 2 and 3}}
  linalg.map ins(%a : memref<4xf32>) outs(%a : memref<4xf32>) (%x: f32, %y: f32, %z: f32) {
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%b: memref<4xf64>, %a: memref<4xf32>) {
  // expected-error@below {{'linalg.map' op expected element type of input 'f64' to match bbArg type 'f32'}}
  linalg.map ins(%b : memref<4xf64>) outs(%a : memref<4xf32>) (%x: f32, %y: f32) {
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%b: memref<?xf32>, %a: memref<4xf32>) {
  // expected-error@below {{'linalg.map' op expected shape of input (-9223372036854775808) to match shape of output (4)}}
  linalg.map { math.absf } ins(%b : memref<?xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{'arith.addf' op expected 2 operands, but found 1}}
  linalg.map { arith.addf } ins(%a : memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4x2xf32>, %b: memref<f32>) {
  // expected-error@below {{'linalg.reduce' op attribute 'dimensions' failed to satisfy constraint: i64 dense array attribute should be in increasing order}}
  linalg.reduce { arith.addf } ins(%a : memref<4x2xf32>) outs(%b : memref<f32>) dimensions = [1, 0]
  return
}

// -----

func.func @f(%a: memref<4x2xf32>, %b: memref<4xf32>) {
  // expected-error@below {{'linalg.reduce' op dimensions for reduction should be in the range [0, 1].}}
  linalg.reduce { arith.addf } ins(%a : memref<4x2xf32>) outs(%b : memref<4xf32>) dimensions = [2]
  return
}

// -----

func.func @f(%a: memref<4x2xf32>, %b: memref<f32>) {
  // expected-error@below {{'linalg.reduce' op number of dimensions after reduction 1 doesn't match the init rank 0}}
  linalg.reduce { arith.addf } ins(%a : memref<4x2xf32>) outs(%b : memref<f32>) dimensions = [1]
  return
}

// -----

func.func @f(%a: memref<4x2xf32>, %b: memref<2xf32>) {
  // expected-error@below {{'linalg.reduce' op init dimensions [2] doesn't match input dimensions after reduction [4]}}
  linalg.reduce { arith.addf } ins(%a : memref<4x2xf32>) outs(%b : memref<2xf32>) dimensions = [1]
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<2xf32>, %c: memref<f32>) {
  // expected-error@below {{'linalg.reduce' op expects all inputs to have the same shapes. Shape at input-index 1 is not equal to the shape at input-index 0.}}
  linalg.reduce { arith.addf } ins(%a, %b : memref<4xf32>, memref<2xf32>) outs(%c, %c : memref<f32>, memref<f32>) dimensions = [0]
  return
}

// -----

func.func @f(%a: memref<4xf32>, %c: memref<f32>) {
  // expected-error@below {{'linalg.reduce' op expects all outputs to have the same shapes. Shape at output-index 1 is not equal to the shape at output-index 0.}}
  linalg.reduce { arith.addf } ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%c, %a : memref<f32>, memref<4xf32>) dimensions = [0]
  return
}

// -----

func.func @f(%a: memref<4xf32>, %c: memref<f32>) {
  // expected-error@below {{'linalg.reduce' op mismatching number of operands and block arguments}}
  linalg.reduce ins(%a : memref<4xf32>) outs(%c : memref<f32>) dimensions = [0] (%x: f32) {
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>, %c: memref<f32>) {
  // expected-error@below {{'linalg.reduce' op input element type 'f32' does not match corresponding block argument type 'f64'}}
  linalg.reduce ins(%a : memref<4xf32>) outs(%c : memref<f32>) dimensions = [0] (%x: f64, %y: f32) {
    linalg.yield %y : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>, %c: memref<f32>) {
  // expected-error@below {{'linalg.reduce' op output element type 'f32' does not match corresponding block argument type 'f64'}}
  linalg.reduce ins(%a : memref<4xf32>) outs(%c : memref<f32>) dimensions = [0] (%x: f32, %y: f64) {
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4x4xf32>) {
  // expected-error@below {{'linalg.transpose' op permutation is not valid}}
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%a : memref<4x4xf32>) permutation = [1, 1]
  return
}

// -----

func.func @f(%a: memref<4x4xf32>, %b: memref<4xf32>) {
  // expected-error@below {{'linalg.transpose' op input rank 2 does not match init rank 1}}
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%b : memref<4xf32>) permutation = [1, 0]
  return
}

// -----

func.func @f(%a: memref<4x4xf32>) {
  // expected-error@below {{'linalg.transpose' op size of permutation 1 does not match the argument rank 2}}
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%a : memref<4x4xf32>) permutation = [0]
  return
}

// -----

func.func @f(%a: memref<4x2xf32>) {
  // expected-error@below {{'linalg.transpose' op dim(result, 0) = 4 doesn't match dim(input, permutation[0]) = 2}}
  linalg.transpose ins(%a : memref<4x2xf32>) outs(%a : memref<4x2xf32>) permutation = [1, 0]
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4x2xf32>) {
  // expected-error@below {{'linalg.broadcast' op input rank plus added dimensions does not match init rank. input rank: 1, dimensions size: 2, init rank: 2}}
  linalg.broadcast ins(%a : memref<4xf32>) outs(%b : memref<4x2xf32>) dimensions = [0, 1]
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4x2xf32>) {
  // expected-error@below {{'linalg.broadcast' op dimension 0 is out of range. expected range: [0, 1], got: 2}}
  linalg.broadcast ins(%a : memref<4xf32>) outs(%b : memref<4x2xf32>) dimensions = [2]
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4x2xf32>) {
  // expected-error@below {{'linalg.broadcast' op input dim 0 should match init dim 1. input: 4, init: 2}}
  linalg.broadcast ins(%a : memref<4xf32>) outs(%b : memref<4x2xf32>) dimensions = [0]
  return
}

// -----

func.func @f(%a: tensor<8xf32>, %b: tensor<2x4xf32>) {
  // expected-error@below {{invalid zero tile factor}}
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [0] into %b : tensor<8xf32> -> tensor<2x4xf32>
  return
}

// -----

func.func @f(%a: tensor<8xf32>, %b: tensor<2x4xf32>) {
  // expected-error@below {{invalid inner_dims_pos vector}}
  %r = linalg.pack %a inner_dims_pos = [1] inner_tiles = [4] into %b : tensor<8xf32> -> tensor<2x4xf32>
  return
}

// -----

func.func @f(%a: tensor<8xf32>, %b: tensor<2x4xf32>) {
  // expected-error@below {{invalid outer_dims_perm vector}}
  %r = linalg.pack %a outer_dims_perm = [1] inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<8xf32> -> tensor<2x4xf32>
  return
}

// -----

func.func @f(%a: tensor<8x3xf32>, %b: tensor<2x3x4xf32>) {
  // expected-error@below {{outer_dims_perm must be a permutation or empty}}
  %r = linalg.pack %a outer_dims_perm = [1] inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<8x3xf32> -> tensor<2x3x4xf32>
  return
}

// -----

func.func @f(%a: tensor<8xf32>, %b: tensor<2x4xf32>) {
  // expected-error@below {{tiling factors must be less than or equal to the input rank for pack or output rank for unpack}}
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4, 2] into %b : tensor<8xf32> -> tensor<2x4xf32>
  return
}

// -----

func.func @f(%a: tensor<8x2xf32>, %b: tensor<2x1x4x2xf32>) {
  // expected-error@below {{tiling factors must equal the number of dimensions to tile}}
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4, 2] into %b : tensor<8x2xf32> -> tensor<2x1x4x2xf32>
  return
}

// -----

func.func @f(%a: tensor<8xf32>, %b: tensor<2x1x4xf32>) {
  // expected-error@below {{packed rank != (unpacked rank + num tiling factors), got 3 != 2}}
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<8xf32> -> tensor<2x1x4xf32>
  return
}

// -----

func.func @f(%a: tensor<8xf32>, %b: tensor<2x?xf32>) {
  // expected-error@below {{mismatch in inner tile sizes specified and shaped of tiled dimension in the packed type}}
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<8xf32> -> tensor<2x?xf32>
  return
}

// -----

func.func @f(%a: tensor<8xf32>, %b: tensor<3x4xf32>) {
  // expected-error@below {{expected 'tensor<2x4xf32>' for the packed domain value, got 'tensor<3x4xf32>'}}
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<8xf32> -> tensor<3x4xf32>
  return
}

// -----

func.func @f(%a: tensor<7xf32>, %b: tensor<2x4xf32>) {
  // expected-error@below {{'linalg.pack' op invalid tile factor or output size provided. Only full tiles are supported when padding_value is not set}}
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<7xf32> -> tensor<2x4xf32>
  return
}

// -----

func.func @f(%x: i32, %a: tensor<7xf32>, %b: tensor<2x4xf32>) {
  // expected-error@below {{'linalg.pack' op expected padding_value has 'f32' but got: 'i32'}}
  %r = linalg.pack %a padding_value(%x : i32) inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<7xf32> -> tensor<2x4xf32>
  return
}

// -----

func.func @f(%a: tensor<2x4xf32>, %b: tensor<9xf32>) {
  // expected-error@below {{expected 'tensor<3x4xf32>' for the packed domain value, got 'tensor<2x4xf32>'}}
  %r = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<2x4xf32> -> tensor<9xf32>
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4xf64>) {
  // expected-error@below {{'linalg.softmax' op failed to verify that input and output have same element type}}
  linalg.softmax dimension(0) ins(%a : memref<4xf32>) outs(%b : memref<4xf64>)
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<5xf32>) {
  // expected-error@below {{'linalg.softmax' op incompatible output shape}}
  linalg.softmax dimension(0) ins(%a : memref<4xf32>) outs(%b : memref<5xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@below {{'linalg.softmax' op incorrect dimension specified}}
  linalg.softmax dimension(1) ins(%a : memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%a: tensor<1x2x3x1xf32>, %b: tensor<4x4x1x1xf32>) {
  // expected-error@below {{'linalg.winograd_filter_transform' op expect filter height either equals to r or 1}}
  %r = linalg.winograd_filter_transform fmr(F_2_3) ins(%a : tensor<1x2x3x1xf32>) outs(%b : tensor<4x4x1x1xf32>) -> tensor<4x4x1x1xf32>
  return
}

// -----

func.func @f(%a: tensor<1x3x2x1xf32>, %b: tensor<4x4x1x1xf32>) {
  // expected-error@below {{'linalg.winograd_filter_transform' op expect filter width either equals to r or 1}}
  %r = linalg.winograd_filter_transform fmr(F_2_3) ins(%a : tensor<1x3x2x1xf32>) outs(%b : tensor<4x4x1x1xf32>) -> tensor<4x4x1x1xf32>
  return
}

// -----

func.func @f(%a: tensor<1x1x1x1xf32>, %b: tensor<1x1x1x1xf32>) {
  // expected-error@below {{'linalg.winograd_filter_transform' op expect either filter height or width equals to r}}
  %r = linalg.winograd_filter_transform fmr(F_2_3) ins(%a : tensor<1x1x1x1xf32>) outs(%b : tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>
  return
}

// -----

func.func @f(%a: tensor<1x3x3x1xf32>, %b: tensor<4x4x1x1xf64>) {
  // expected-error@below {{'linalg.winograd_filter_transform' op failed to verify that all of {filter, output} have same element type}}
  %r = linalg.winograd_filter_transform fmr(F_2_3) ins(%a : tensor<1x3x3x1xf32>) outs(%b : tensor<4x4x1x1xf64>) -> tensor<4x4x1x1xf64>
  return
}

// -----

func.func @f(%a: tensor<1x6x6x1xf32>, %b: tensor<4x4x2x3x1x1xf32>) {
  // expected-error@below {{'linalg.winograd_input_transform' op the output shape is not expected}}
  %r = linalg.winograd_input_transform fmr(F_2_3) ins(%a : tensor<1x6x6x1xf32>) outs(%b : tensor<4x4x2x3x1x1xf32>) -> tensor<4x4x2x3x1x1xf32>
  return
}

// -----

func.func @f(%a: tensor<1x6x6xf32>, %b: tensor<4x4x2x2x1x1xf32>) {
  // expected-error@below {{'linalg.winograd_input_transform' op operand #0 must be 4D tensor of any type values, but got 'tensor<1x6x6xf32>'}}
  %r = linalg.winograd_input_transform fmr(F_2_3) ins(%a : tensor<1x6x6xf32>) outs(%b : tensor<4x4x2x2x1x1xf32>) -> tensor<4x4x2x2x1x1xf32>
  return
}

// -----

func.func @f(%a: tensor<3x4x2x2x1x1xf32>, %b: tensor<1x4x4x1xf32>) {
  // expected-error@below {{'linalg.winograd_output_transform' op expect input height equals to input tile size}}
  %r = linalg.winograd_output_transform fmr(F_2_3) ins(%a : tensor<3x4x2x2x1x1xf32>) outs(%b : tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>
  return
}

// -----

func.func @f(%a: tensor<4x3x2x2x1x1xf32>, %b: tensor<1x4x4x1xf32>) {
  // expected-error@below {{'linalg.winograd_output_transform' op expect input width equals to input tile size}}
  %r = linalg.winograd_output_transform fmr(F_2_3) ins(%a : tensor<4x3x2x2x1x1xf32>) outs(%b : tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>
  return
}

// -----

func.func @operand_among_the_types(%a: memref<6xf32>) {
  // expected-error@+1 {{expected non-function type}}
  linalg.add ins(%a : memref<6xf32>, %a : memref<6xf32>) outs(%a : memref<6xf32>)
  return
}

// -----

func.func @type_without_an_operand(%a: memref<6xf32>) {
  // expected-error@+1 {{expected ':'}}
  linalg.copy ins(memref<6xf32>) outs(%a : memref<6xf32>)
  return
}

// -----

func.func @operand_without_a_type(%a: memref<6xf32>) {
  // expected-error@+1 {{expected ':'}}
  linalg.copy ins(%a) outs(%a : memref<6xf32>)
  return
}

// -----

func.func @attribute_given_twice(%a: memref<6xf32>) {
  // expected-error@+1 {{custom op 'linalg.transpose' attribute 'permutation' occurs more than once in the attribute list}}
  linalg.transpose ins(%a : memref<6xf32>) outs(%a : memref<6xf32>) permutation = [0] {permutation = array<i64: 0>}
  return
}

// -----

func.func @body_ends_in_another_op(%a: memref<6xf32>) {
  // expected-error@+2 {{'linalg.generic' op expects regions to end with 'linalg.yield', found 'ub.unreachable'}}
  // expected-note@+1 {{in custom textual format, the absence of terminator implies 'linalg.yield'}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<6xf32>) {
  ^bb0(%x: f32):
    ub.unreachable
  }
  return
}

// -----

func.func @quotient_of_flags(%a: memref<6xi1>) {
  // expected-error@+1 {{custom op 'linalg.div' unsupported operation: div with bools}}
  linalg.div ins(%a, %a : memref<6xi1>, memref<6xi1>) outs(%a : memref<6xi1>)
  return
}

// -----

func.func @unsigned_quotient_of_floats(%a: memref<6xf32>) {
  // expected-error@+1 {{custom op 'linalg.div_unsigned' unsupported operation: unsigned div not on uint}}
  linalg.div_unsigned ins(%a, %a : memref<6xf32>, memref<6xf32>) outs(%a : memref<6xf32>)
  return
}

// -----

func.func @convolution_without_a_filter(%a: memref<6xf32>) {
  // expected-error@+1 {{expected op with 2 inputs and 1 output}}
  "linalg.conv_1d"(%a, %a) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }) : (memref<6xf32>, memref<6xf32>) -> ()
  return
}

// -----

func.func @dot_of_one_input(%a: memref<6xf32>, %s: memref<f32>) {
  // expected-error@+1 {{expected op with 2 inputs and 1 output}}
  "linalg.dot"(%a, %a, %s) <{operandSegmentSizes = array<i32: 1, 2>}> ({
  ^bb0(%x: f32, %y: f32, %z: f32):
    linalg.yield %x, %y : f32, f32
  }) : (memref<6xf32>, memref<6xf32>, memref<f32>) -> ()
  return
}

// -----

func.func @fill_without_a_value(%a: memref<6xf32>) {
  // expected-error@+1 {{expected op with 1 input and 1 output}}
  "linalg.fill"(%a) <{operandSegmentSizes = array<i32: 0, 1>}> ({
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }) : (memref<6xf32>) -> ()
  return
}

// -----

#traits = 3
func.func @traits_are_a_number(%a: memref<6xf32>) {
  // expected-error@+1 {{custom op 'linalg.generic' invalid kind of attribute specified}}
  linalg.generic #traits outs(%a : memref<6xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

#maps = 3
func.func @maps_are_a_number(%a: memref<6x6xf32>) {
  // expected-error@+1 {{custom op 'linalg.matmul' invalid kind of attribute specified}}
  linalg.matmul indexing_maps = #maps ins(%a, %a : memref<6x6xf32>, memref<6x6xf32>) outs(%a : memref<6x6xf32>)
  return
}

// -----

#kind = 3
func.func @kind_is_a_number(%a: memref<6xf32>) {
  // expected-error@+1 {{custom op 'linalg.elementwise' expected ElementwiseKind attribute}}
  linalg.elementwise kind = #kind ins(%a : memref<6xf32>) outs(%a : memref<6xf32>)
  return
}

// -----

func.func @yield_in_an_if(%c: i1) {
  "scf.if"(%c) ({
    // expected-error@+1 {{'linalg.yield' op expected single non-empty parent region}}
    linalg.yield
  }, {
  }) : (i1) -> ()
  return
}

// -----

func.func @pack_of_a_vector(%v: vector<6xf32>, %t: tensor<3x2xf32>) {
  // expected-error@+1 {{custom op 'linalg.pack' invalid kind of type specified: expected builtin.tensor, but found 'vector<6xf32>'}}
  linalg.pack %v inner_dims_pos = [0] inner_tiles = [2] into %t : vector<6xf32> -> tensor<3x2xf32>
  return
}

// -----

func.func @map_of_two_ops(%a: memref<6xf32>) {
  // expected-error@+1 {{expected '}'}}
  linalg.map { math.exp, math.log } ins(%a : memref<6xf32>) outs(%a : memref<6xf32>)
  return
}

// -----

func.func @map_of_no_op(%a: memref<6xf32>) {
  // expected-error@+1 {{expected bare identifier or keyword}}
  linalg.map { } ins(%a : memref<6xf32>) outs(%a : memref<6xf32>)
  return
}

// -----

func.func @type_after_an_operand(%a: memref<6xf32>) {
  // expected-error@+1 {{expected SSA operand}}
  linalg.copy ins(%a, memref<6xf32>) outs(%a : memref<6xf32>)
  return
}

// -----

func.func @trait_given_twice(%a: memref<6xf32>) {
  // expected-error@+1 {{custom op 'linalg.generic' attribute 'a' occurs more than once in the attribute list}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"], a} outs(%a : memref<6xf32>) attrs = {a} {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}
