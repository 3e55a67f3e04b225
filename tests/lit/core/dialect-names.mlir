// A near miss of the name of a modelled dialect's attribute or type is a mistake.
// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: %if mlir-opt %{ mlir-opt-22 %s --split-input-file --verify-diagnostics %}
// RUN: grep -v expected- %s | not memref check - | filecheck %s

// CHECK: did you mean '#gpu.address_space'?
// expected-error@+1 {{unknown attribute `adress_space` in dialect `gpu`}}
func.func private @space(memref<4xf32, #gpu.adress_space<workgroup>>)

// -----

// expected-error@+1 {{unknown attribute `wrap` in dialect `gpu`}}
func.func private @long_form() attributes {mapping = [#gpu<wrap<x>>]}

// -----

// CHECK: did you mean '!gpu.mma_matrix'?
// expected-error@+1 {{unknown gpu type: mma_matirx}}
func.func private @matrix(!gpu.mma_matirx<4x4xf16, "AOp">)

// -----

// expected-error@+1 {{unknown attribute `fastmth` in dialect `arith`}}
func.func private @flags() attributes {flags = #arith.fastmth<fast>}

// -----

// expected-error@+1 {{unknown attribute `knd` in dialect `vector`}}
func.func private @kind() attributes {kind = #vector.knd<add>}

// -----

// expected-error@+1 {{unknown attribute `typ_fn` in dialect `linalg`}}
func.func private @cast() attributes {cast = #linalg.typ_fn<cast_signed>}

// -----

func.func private @right(!gpu.async.token, !gpu.sparse.spmat_handle) attributes {
  a = #gpu.mask<3>, b = #gpu.select_object<1>, c = #gpu<dim x>, d = #gpu<shuffle_mode xor>,
  e = #gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0), bound = (d0) -> (d0)>,
  f = #index<cmp_predicate eq>, g = #ub.poison, h = #gpu<mat_transpose_mode TRANSPOSE>
}
