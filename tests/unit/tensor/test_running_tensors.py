"""The tensor and bufferization dialects in the interpreter, and layouts without strides."""

import io
import os
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import memrefkit as mk
from memrefkit.runtime import run
from memrefkit.runtime.interpreter.values.tensors import Tensor
from support import runner
from support.oracle import mlir_opt
from support.running import function
from support.tensor_programs import TensorProgram


def _printed(text):
    run(text, output=(output := io.StringIO()))
    return output.getvalue()


def _fault(text, *arguments):
    with pytest.raises(mk.MemrefkitError) as caught:
        run(text, *arguments)
    return caught.value.diagnostic.rule, caught.value.diagnostic.message


@pytest.mark.oracle
def test_random_programs_print_what_the_runner_prints():
    chance = random.Random(os.environ.get("MEMREFKIT_SEED", 0))
    texts = [
        TensorProgram(chance).text for _ in range(int(os.environ.get("MEMREFKIT_PROGRAMS", 12)))
    ]
    passes = "--one-shot-bufferize", "--scf-forall-to-for", "--convert-linalg-to-loops"
    lowered = mlir_opt("// -----\n".join(texts), "--split-input-file", *passes)
    assert lowered.returncode == 0, lowered.stderr[:2000]
    for text, theirs in zip(texts, runner.run_all(lowered.stdout.split("// -----\n")), strict=True):
        assert _printed(text) == theirs, text


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 59), st.booleans()), max_size=40))
def test_no_update_changes_an_older_tensor(steps):
    values, unwritten = np.zeros((60, 200), int), np.ones((60, 200), bool)
    versions = [(Tensor(values.copy(), unwritten.copy()), values, unwritten)]
    for number, (age, row, is_written) in enumerate(steps, 1):
        tensor, values, unwritten = versions[max(len(versions) - 1 - age // 2 * row, 0)]
        values, unwritten = values.copy(), unwritten.copy()
        values[row], unwritten[row] = number, not is_written
        mask = None if is_written else unwritten[row].copy()
        versions.append((tensor.updated(row, number, mask), values, unwritten))
    for tensor, values, unwritten in versions:
        ours, mask = tensor.arrays()
        assert (ours == values).all()
        assert ((False if mask is None else mask) == unwritten).all()


def test_a_tiled_loop_copies_its_tensor_a_few_times_at_most(monkeypatch):
    copies, copy = [], Tensor._copy
    monkeypatch.setattr(Tensor, "_copy", lambda self: copies.append(1) or copy(self))
    body = """
    %r = affine.for %i = 0 to 512 iter_args(%to = %t) -> tensor<512x1024xi8> {
      %row = tensor.extract_slice %to[%i, 0] [1, 1024] [1, 1]
        : tensor<512x1024xi8> to tensor<1024xi8>
      %twice = arith.addi %row, %row : tensor<1024xi8>
      %next = tensor.insert_slice %twice into %to[%i, 0] [1, 1024] [1, 1]
        : tensor<1024xi8> into tensor<512x1024xi8>
      affine.yield %next : tensor<512x1024xi8>
    }"""
    given = np.ones((512, 1024), np.int8)
    result = run(function("%t: tensor<512x1024xi8>", body, "%r : tensor<512x1024xi8>"), given)
    assert (result == 2).all()
    assert (given == 1).all()
    assert len(copies) <= 2


def test_gather_and_scatter():
    body = """
    %g = tensor.gather %t[%at] gather_dims([0, 2])
      : (tensor<2x3x4xf32>, tensor<2x2xi32>) -> tensor<2x3xf32>
    %n = arith.negf %g : tensor<2x3xf32>
    %s = tensor.scatter %n into %t[%at] scatter_dims([0, 2]) unique
      : (tensor<2x3xf32>, tensor<2x3x4xf32>, tensor<2x2xi32>) -> tensor<2x3x4xf32>"""
    results = "%g, %s : tensor<2x3xf32>, tensor<2x3x4xf32>"
    text = function("%t: tensor<2x3x4xf32>, %at: tensor<2x2xi32>", body, results)
    whole = np.arange(24, dtype="f4").reshape(2, 3, 4)
    gathered, scattered = run(text, whole, np.array([[1, 3], [0, 1]], "i4"))
    assert gathered.tolist() == [[15, 19, 23], [1, 5, 9]]
    assert sorted(-scattered[scattered < 0]) == [1, 5, 9, 15, 19, 23]
    assert _fault(text, whole, np.array([[1, 4], [0, 1]], "i4"))[0] == "out-of-bounds"
    assert _fault(text, whole, np.array([[1, 3], [1, 3]], "i4"))[0] == "undefined-behavior"


@pytest.mark.parametrize(("step", "wanted"), [(-2, [4, 2, 0]), (0, [4, 4, 4])])
def test_a_slice_may_run_backwards_or_stand_still(step, wanted):
    body = "%r = tensor.extract_slice %t[4] [3] [%by] : tensor<?xi64> to tensor<3xi64>"
    text = function("%t: tensor<?xi64>, %by: index", body, "%r : tensor<3xi64>")
    assert run(text, np.arange(5), step).tolist() == wanted


@pytest.mark.parametrize("element", ["i1", "i4", "i24", "i128", "bf16", "f8E5M2", "index"])
def test_each_element_type_survives_a_tensor_and_a_buffer(element):
    one = "true" if element == "i1" else f"-3{'.0' * ('f' in element)} : {element}"
    tensor, memref = f"tensor<2x{element}>", f"memref<2x{element}>"
    body = f"""
    %x = arith.constant {one}
    %i = arith.constant 1 : index
    %t = arith.constant dense<{one.split()[0]}> : {tensor}
    %u = tensor.insert %x into %t[%i] : {tensor}
    %m = bufferization.to_buffer %u : {tensor} to {memref}
    %y = affine.load %m[0] : {memref}
    %z = tensor.extract %u[%i] : {tensor}"""
    first, second, third = run(function("", body, f"%x, %y, %z : {', '.join([element] * 3)}"))
    assert first == second == third


def test_unwritten_elements_may_be_moved_and_computed_with_but_not_read():
    body = """
    %e = tensor.empty() : tensor<4xi64>
    %p = tensor.insert_slice %t into %e[0] [2] [1] : tensor<2xi64> into tensor<4xi64>
    %q = arith.divsi %p, %p : tensor<4xi64>
    %m = bufferization.to_buffer %q : tensor<4xi64> to memref<4xi64>
    %b = bufferization.to_tensor %m : memref<4xi64> to tensor<4xi64>
    %x = tensor.extract %b[%i] : tensor<4xi64>"""
    text = function("%t: tensor<2xi64>, %i: index", body, "%x : i64")
    assert run(text, np.array([5, 6]), 1) == 1
    assert _fault(text, np.array([5, 6]), 2)[0] == "uninitialized-read"


_ONE = "tensor<?xi64>"


@pytest.mark.parametrize(
    ("op", "rule", "words"),
    [
        (f"tensor.extract %t[%n] : {_ONE}", "out-of-bounds", "index 4 is out"),
        (f"tensor.dim %t, %n : {_ONE}", "out-of-bounds", "dim 4"),
        (f"tensor.extract_slice %t[1] [%n] [1] : {_ONE} to {_ONE}", "out-of-bounds", "1 to 4"),
        (
            f"tensor.insert_slice %t into %t[0] [%n] [1] : {_ONE} into {_ONE}",
            "shape-mismatch",
            "[3]",
        ),
        (f"tensor.cast %t : {_ONE} to tensor<4xi64>", "bad-cast", "[3]"),
        (
            f"tensor.expand_shape %t [[0, 1]] output_shape [%n, 2] : {_ONE} into tensor<?x2xi64>",
            "shape-mismatch",
            "size 3 into the sizes [4, 2]",
        ),
        ("tensor.empty() : tensor<1000000000000000xi8>", "limit", "a run may hold"),
    ],
)
def test_faults(op, rule, words):
    found = _fault(function(f"%t: {_ONE}, %n: index", f"%r = {op}"), np.arange(3), 4)
    assert found[0] == rule
    assert words in found[1]


def test_dealloc_frees_once_by_its_flags_and_spares_what_is_retained():
    body = """
    %a = memref.alloc() : memref<2xi8>
    %v = memref.cast %a : memref<2xi8> to memref<?xi8>
    %b = bufferization.clone %a : memref<2xi8> to memref<2xi8>
    %kept = bufferization.dealloc (%a, %v, %b : memref<2xi8>, memref<?xi8>, memref<2xi8>)
      if (%first, %first, %second) retain (%b : memref<2xi8>)
    memref.dealloc %b : memref<2xi8>
    scf.if %again { memref.dealloc %a : memref<2xi8> }"""
    text = function("%first: i1, %second: i1, %again: i1", body, "%kept : i1")
    assert run(text, True, True, False) is True
    assert run(text, False, False, True) is False
    assert _fault(text, True, False, True)[0] == "double-free"


def test_a_tensor_is_materialized_in_a_memref():
    body = """bufferization.materialize_in_destination %t in writable %m
      : (tensor<?xi64>, memref<?xi64>) -> ()"""
    text, target = function("%t: tensor<?xi64>, %m: memref<?xi64>", body), np.zeros(3, int)
    run(text, np.arange(3), target)
    assert target.tolist() == [0, 1, 2]
    assert _fault(text, np.arange(2), target)[0] == "shape-mismatch"


def test_memrefs_of_memrefs():
    rows = "memref<2xmemref<?xi64>>"
    body = f"""
    %rows = memref.alloc() : {rows}
    %copy = memref.alloca() : {rows}
    %own = bufferization.clone %row : memref<?xi64> to memref<?xi64>
    affine.store %own, %rows[0] : {rows}
    memref.copy %rows, %copy : {rows} to {rows}
    memref.dealloc %rows : {rows}
    scf.if %frees {{ memref.dealloc %own : memref<?xi64> }}
    %found = memref.load %copy[%i] : {rows}
    %x = affine.load %found[2] : memref<?xi64>"""
    text = function("%row: memref<?xi64>, %i: index, %frees: i1", body, "%x : i64")
    assert run(text, np.array([5, 6, 7]), 0, False) == 7
    assert _fault(text, np.array([5, 6, 7]), 1, False)[0] == "uninitialized-read"
    assert _fault(text, np.array([5, 6, 7]), 0, True)[0] == "use-after-free"


def _through_layout(results):
    mapped = f"memref<4x6xi64, affine_map<(i, j) -> ({results})>>"
    body = f"""
    %m = memref.alloc() : {mapped}
    memref.copy %a, %m : {mapped} to {mapped}
    %x = affine.load %m[3, 1] : {mapped}
    affine.store %x, %m[0, 5] : {mapped}"""
    return function(f"%a: {mapped}", body, f"%m : {mapped}")


@pytest.mark.parametrize("results", ["j, i", "i floordiv 2, j floordiv 4, i mod 2, j mod 4"])
def test_layouts_without_strides(results):
    wanted = np.arange(24).reshape(4, 6)
    result = run(_through_layout(results), wanted)
    wanted[0, 5] = 19
    assert (result == wanted).all()


def test_a_layout_that_is_not_one_to_one_is_refused():
    assert "one address" in _fault(_through_layout("i, j mod 2"), np.zeros((4, 6), int))[1]
