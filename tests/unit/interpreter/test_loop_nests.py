"""A nest that runs on whole arrays gives the very results, and faults, that its loops give."""

import random
from collections import Counter

import numpy as np
import pytest

import memrefkit as mk
from memrefkit.runtime import ExecutionError, run
from memrefkit.runtime.interpreter.loop_nests import running

MATRIX = "memref<12x12xf32>"
VIEW = "memref<10x10xf32, strided<[12, 1], offset: 14>>"
MEMREFS = {"%a": MATRIX, "%b": MATRIX, "%c": MATRIX, "%view": VIEW, "%new": MATRIX}


def random_nest(chance):
    variables, lines = [f"%i{n}" for n in range(chance.randint(1, 3))], []
    for one in variables:
        bounds = f"{chance.choice(['0', '0', '1'])} to {chance.choice(['3', '4', '5'])}"
        lower, upper = bounds.split(" to ")
        lines += chance.choices(
            [
                f"affine.for {one} = {bounds} step {chance.choice('112')} {{",
                f"affine.for {one} = {lower} to min affine_map<()[n] -> (n, {upper})>()[%n] {{",
                f"affine.parallel ({one}) = ({lower}) to ({upper}) {{",
            ],
            (4, 2, 1),
        )

    def subscript():
        one, other = chance.choices(variables, k=2)
        forms = [one] * 8 + [f"{one} + {other}", f"{one} * 3", f"5 - {one}", "2", f"{one} mod 3"]
        return chance.choice([*forms, f"{one} + symbol(%n)", f"{one} - 1"])

    def element(*weights):
        (name,) = chance.choices(list(MEMREFS), weights)
        return f"{name}[{subscript()}, {subscript()}] : {MEMREFS[name]}"

    targets = [element(0, 1, 8, 1, 1) for _ in range(chance.choice([1, 1, 2]))]
    sources = [element(6, 6, 1, 1, 1), chance.choice([*targets, element(6, 6, 1, 1, 1)])]
    lines += [f"%x{n} = affine.load {one}" for n, one in enumerate(sources)]
    lines += [
        f"%count = arith.index_cast {chance.choice(variables)} : index to i32",
        "%float = arith.sitofp %count : i32 to f32",
        "%scaled = arith.mulf %x0, %float : f32",
        "%term = arith.addf %scaled, %s : f32",
        f"%y = arith.{chance.choice(['addf', 'subf', 'maximumf'])} %x1, %term : f32",
        *[f"affine.store {v}, {one}" for v, one in zip(["%y", "%term"], targets, strict=False)],
    ]
    body = "\n".join(lines)
    return f"""func.func @main(%a: {MATRIX}, %b: {MATRIX}, %c: {MATRIX}, %n: index, %s: f32) {{
      %view = memref.subview %c[1, 2] [10, 10] [1, 1] : {MATRIX} to {VIEW}
      %new = memref.alloca() : {MATRIX}
      {body} {"}" * len(variables)}
      return }}"""


def outcome(module, **options):
    arrays = np.random.default_rng(0).random((3, 12, 12), np.float32)
    try:
        return run(module, *arrays, 4, 0.3, **options), arrays.tobytes()
    except ExecutionError as error:
        return str(error), arrays.tobytes()


@pytest.fixture
def attempts(monkeypatch):
    counts, call = Counter(), running._NestRun.__call__

    def counting(*arguments):
        counts[is_done := call(*arguments)] += 1
        return is_done

    monkeypatch.setattr(running._NestRun, "__call__", counting)
    return counts


def test_random_nests(monkeypatch, attempts):
    chance = random.Random(0)
    modules = [mk.parse(random_nest(chance)) for _ in range(300)]
    by_loops = list(map(outcome, modules))
    assert not attempts
    monkeypatch.setattr(running, "_FEWEST_POINTS", 1)
    monkeypatch.setattr(running, "_FEWEST_AT_ONCE", 1)
    for module, expected in zip(modules, by_loops, strict=True):
        assert outcome(module) == expected, str(module)
    assert min(attempts[True], attempts[False]) > 50


FLAT = """func.func @main(%a: memref<?xi32>, %b: memref<?xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %row = arith.muli %i, %n : index
    scf.for %j = %c0 to %n step %c1 {
      %at = arith.addi %row, %j : index
      %x = memref.load %a[%at] : memref<?xi32>
      %old = memref.load %b[%j] : memref<?xi32>
      %new = arith.divsi %old, %x : i32
      memref.store %new, %b[%j] : memref<?xi32>
    }
  }
  return
}"""


def test_a_nest_takes_the_steps_of_its_loops(attempts):
    a, b = -np.ones(99 * 99, np.int32), np.arange(99, dtype=np.int32)
    run(FLAT, a, b, 99, max_steps=1 + 99 + 99 * 99)
    assert (attempts, b.tolist()) == ({True: 1}, list(range(0, -99, -1)))
    with pytest.raises(ExecutionError, match="still running"):
        run(FLAT, a, b, 99, max_steps=99 + 99 * 99)


def test_a_fault_in_a_nest_is_at_its_op():
    a = np.ones(99 * 99, np.int32)
    a[5000] = 0
    with pytest.raises(ExecutionError, match=r"'arith\.divsi' divides by zero"):
        run(FLAT, a, np.ones(99, np.int32), 99)


def test_a_loop_that_carries_a_value_is_left_to_run_by_itself():
    text = """func.func @main(%m: memref<2000xindex>) {
      affine.for %i = 0 to 2000 {
        %sum = affine.for %j = 0 to 3 iter_args(%so_far = %i) -> index {
          %next = arith.addi %so_far, %j : index
          affine.yield %next : index
        }
        affine.store %sum, %m[%i] : memref<2000xindex>
      }
      return }"""
    run(text, sums := np.zeros(2000, np.int64))
    assert sums.tolist() == list(range(3, 2003))
