"""The sizes that are found for functions whose ops tie them together."""

import time
from math import prod

import pytest

import memrefkit as mk
from memrefkit.comparing.cases import CaseMaker
from memrefkit.comparing.execution import Executable
from memrefkit.comparing.traits import traits_of
from memrefkit.comparing.trials import Allowance, Trials
from memrefkit.runtime.interpreter.program import Options

V, M, IMAGE = (f"tensor<{'?x' * rank}f32>" for rank in (1, 2, 4))
CONVOLUTION = f"""func.func @f(%i: {IMAGE}, %k: {IMAGE}, %o: {IMAGE}) -> {IMAGE} {{
  %r = linalg.conv_2d_nhwc_hwcf {{strides = dense<2> : tensor<2xi64>}}
    ins(%i, %k : {IMAGE}, {IMAGE}) outs(%o : {IMAGE}) -> {IMAGE}
  return %r : {IMAGE}
}}"""
WEIGHTS = ", ".join(f"%w{n}: {M}, %o{n}: {M}" for n in range(3))
LAYERS = f"""func.func @f(%x: {M}, {WEIGHTS}) -> {M} {{
  %0 = linalg.matmul ins(%x, %w0 : {M}, {M}) outs(%o0 : {M}) -> {M}
  %1 = linalg.matmul ins(%0, %w1 : {M}, {M}) outs(%o1 : {M}) -> {M}
  %2 = linalg.matmul ins(%1, %w2 : {M}, {M}) outs(%o2 : {M}) -> {M}
  return %2 : {M}
}}"""
PADDED = f"""func.func @f(%a: {V}, %b: {V}, %x: f32) -> {V} {{
  %p = tensor.pad %a low[20] high[3] {{
  ^bb0(%i: index):
    tensor.yield %x : f32
  }} : {V} to {V}
  %r = linalg.add ins(%p, %b : {V}, {V}) outs(%b : {V}) -> {V}
  return %r : {V}
}}"""
FLATTENED = f"""func.func @f(%a: {M}, %b: {V}) -> {V} {{
  %flat = tensor.collapse_shape %a [[0, 1]] : {M} into {V}
  %r = linalg.add ins(%flat, %b : {V}, {V}) outs(%b : {V}) -> {V}
  return %r : {V}
}}"""
BLOCKS = f"""func.func @f(%a: {V}) -> tensor<?x16xf32> {{
  %c0 = arith.constant 0 : index
  %n = tensor.dim %a, %c0 : {V}
  %rows = affine.apply affine_map<(n) -> (n floordiv 16)>(%n)
  %r = tensor.expand_shape %a [[0, 1]] output_shape [%rows, 16] : {V} into tensor<?x16xf32>
  return %r : tensor<?x16xf32>
}}"""
LOOPS = """func.func @f(%a: memref<?x?xf32>, %b: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.dim %b, %c0 : memref<?x?xf32>
  %n = memref.dim %b, %c1 : memref<?x?xf32>
  affine.parallel (%i, %j) = (0, 0) to (%m, %n) {
    %x = affine.load %a[%j + 2, %i * 2] : memref<?x?xf32>
    affine.store %x, %b[%i, %j] : memref<?x?xf32>
  }
  return
}"""


def shapes_for(text, seed):
    (function,) = mk.parse(text).body
    traits, late = traits_of([function]), time.monotonic() + 100
    trials = Trials(Executable(function, Options()), traits, seed, Allowance(late, late))
    cases = CaseMaker(trials, traits, 4, seed).cases()
    return [[array.shape for array in case.inputs.arguments] for case in cases]


WANTED = {
    "a window moves in both dims": (
        CONVOLUTION,
        lambda i, k, o: min(*k[:2], *o[1:3]) > 1 and i[1] != i[2],
    ),
    "channels past a tile": (CONVOLUTION, lambda i, k, o: i[3] > 8 and i[3] != o[3]),
    "each width is its own": (LAYERS, lambda *shapes: len(set(sum(shapes, ()))) > 3),
    "a batch past a tile": (LAYERS, lambda x, *rest: x[0] > 8),
    "an offset": (PADDED, lambda a, b, x: a[0] > 8 and a[0] % 4),
    "a product": (FLATTENED, lambda a, b: min(a) > 4 and a[0] != a[1] and prod(a) == b[0]),
    "a multiple": (BLOCKS, lambda a: a[0] > 16),
    "nothing to spare": (LOOPS, lambda a, b: min(b) > 4 and a[0] == b[1] + 2),
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", WANTED)
def test_some_input_has_sizes_that_test_much(name, seed):
    text, is_wanted = WANTED[name]
    found = shapes_for(text, seed)
    assert any(is_wanted(*shapes) for shapes in found), found
