"""Miscompiles that show only on a wider machine, or on an empty array."""

import io

import numpy as np
import pytest

from memrefkit import compare
from memrefkit.runtime import run
from support.oracle import mlir_opt

HEAD = """func.func @f(%a: memref<?xf32>, %b: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  %n = memref.dim %b, %c0 : memref<?xf32>"""
PLAIN = f"""{HEAD}
  scf.for %i = %c0 to %n step %c1 {{
    %x = memref.load %a[%i] : memref<?xf32>
    %y = memref.load %b[%i] : memref<?xf32>
    %z = arith.addf %x, %y : f32
    memref.store %z, %b[%i] : memref<?xf32>
  }}
  return }}"""
SCALABLE = f"""{HEAD}
  %vscale = vector.vscale
  %lanes = arith.muli %vscale, %c4 : index
  scf.for %i = %c0 to %n step %lanes {{
    %x = vector.transfer_read %a[%i], %zero : memref<?xf32>, vector<[4]xf32>
    %y = vector.transfer_read %b[%i], %zero : memref<?xf32>, vector<[4]xf32>
    %z = arith.addf %x, %y : vector<[4]xf32>
    vector.transfer_write %z, %b[%i] : vector<[4]xf32>, memref<?xf32>
  }}
  return }}"""


@pytest.mark.parametrize("before", [PLAIN, SCALABLE])
def test_a_scalable_tiling_is_tried_on_wider_machines(before, tmp_path):
    assert compare(before, SCALABLE.replace("%x, %y", "%y, %x"))
    wrong = SCALABLE.replace("step %lanes", "step %c4")
    (finding,) = compare(before, wrong, save_inputs=tmp_path).findings
    assert "with vscale = 2; they agree with vscale = 1" in finding.explanation
    assert all("--vscale=2" in line for line in finding.help)


def test_scalable_dims_grow_with_vscale():
    output = io.StringIO()
    text = """func.func @main() {
      %step = vector.step : vector<[2]xindex>
      %ones = arith.constant dense<1> : vector<2x[2]xindex>
      %rows = vector.insert %step, %ones[1] : vector<[2]xindex> into vector<2x[2]xindex>
      %flat = vector.shape_cast %rows : vector<2x[2]xindex> to vector<[4]xindex>
      vector.print %flat : vector<[4]xindex>
      %sum = vector.reduction <add>, %flat : vector<[4]xindex> into index
      vector.print %sum : index
      %mask = vector.constant_mask [2] : vector<[2]xi1>
      vector.print %mask : vector<[2]xi1>
      return }"""
    run(text, output=output, vscale=2)
    assert output.getvalue() == "( 1, 1, 1, 1, 0, 1, 2, 3 )\n10\n( 1, 1, 1, 1 )\n"


@pytest.mark.oracle
def test_scalable_vectors_may_be_kept_in_memory():
    text = """func.func @f(%a: memref<2x?xf32>, %b: memref<2x?xf32>) {
      %c0 = arith.constant 0 : index
      %zero = arith.constant 0.0 : f32
      %x = vector.transfer_read %a[%c0, %c0], %zero : memref<2x?xf32>, vector<2x[2]xf32>
      vector.transfer_write %x, %b[%c0, %c0] : vector<2x[2]xf32>, memref<2x?xf32>
      return }"""
    lowered = mlir_opt(text, "--convert-vector-to-scf").stdout
    assert "memref<2xvector<[2]xf32>>" in lowered
    target = np.zeros((2, 7), np.float32)
    run(lowered, np.ones((2, 7), np.float32), target, entry="f", vscale=3)
    assert target.tolist() == [[1, 1, 1, 1, 1, 1, 0]] * 2


def test_a_loop_that_now_always_has_a_trip_differs():
    wrong = PLAIN.replace("scf.for", "%some = arith.maxsi %n, %c1 : index scf.for")
    (finding,) = compare(PLAIN, wrong.replace("to %n", "to %some")).findings
    assert finding.rule == "out-of-bounds"
    assert "%b of sizes [0]" in finding.explanation[0]


def test_a_new_sparse_tensor_is_all_zeros():
    type = "tensor<4xf32, #sparse_tensor.encoding<{ map = (d0) -> (d0 : compressed) }>>"
    text = f"""func.func @main() -> f32 {{
      %c1 = arith.constant 1 : index
      %t = tensor.empty() : {type}
      %x = tensor.extract %t[%c1] : {type}
      return %x : f32 }}"""
    assert run(text) == 0
