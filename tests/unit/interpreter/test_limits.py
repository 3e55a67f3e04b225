"""Runs that would never end, or would take all the memory."""

import numpy as np
import pytest

from memrefkit import compare
from memrefkit.runtime import ExecutionError, run

CONSTANTS = "%c0 = arith.constant 0 : i32\n%c1 = arith.constant 1 : i32\n"


def branching(step, test="slt", body=""):
    return f"""func.func @main(%n: i32, %m: memref<i32>) -> i32 {{ {CONSTANTS}
      cf.br ^head(%c0, %c0 : i32, i32)
    ^head(%i: i32, %count: i32):
      %goes_on = arith.cmpi {test}, %i, %n : i32
      cf.cond_br %goes_on, ^body, ^end
    ^body:
      {body}
      %next = {step} : i32
      %more = arith.addi %count, %c1 : i32
      cf.br ^head(%next, %more : i32, i32)
    ^end:
      return %count : i32 }}"""


def waiting(body):
    """It tests only what is in memory."""
    return f"""func.func @main(%n: i32, %m: memref<i32>) -> i32 {{ {CONSTANTS}
      %last = scf.while : () -> i32 {{
        %i = memref.load %m[] : memref<i32>
        %goes_on = arith.cmpi slt, %i, %n : i32
        scf.condition(%goes_on) %i : i32
      }} do {{
      ^body(%i: i32):
        %next = arith.addi %i, %c1 : i32
        {body}
        scf.yield
      }}
      return %last : i32 }}"""


STORE = "memref.store %count, %m[] : memref<i32>"
RIGHT = branching("arith.addi %i, %c1")


def fault_of(text, *arguments, **options):
    with pytest.raises(ExecutionError) as caught:
        run(text, *arguments, **options)
    return caught.value.diagnostic


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (branching("arith.muli %i, %c1"), "it comes back to %i = 0"),
        (branching("arith.subi %c1, %i", body=STORE), "it comes back to %i = 0"),
        (waiting(""), "nothing that it tests changes"),
    ],
)
def test_a_loop_that_repeats_itself_is_stopped(text, reason):
    fault = fault_of(text, 5000, np.zeros((), np.int32), timeout=20)
    assert fault.rule == "endless-loop"
    assert fault.message.endswith(reason)


@pytest.mark.parametrize(
    "text",
    [
        RIGHT,
        waiting("memref.store %next, %m[] : memref<i32>"),
        # The counter stays at 0 until another one, or memory, moves it.
        branching(
            "arith.select %is_late, %n, %i",
            body="%late = arith.subi %n, %c1 : i32 %is_late = arith.cmpi eq, %count, %late : i32",
        ),
        branching(
            "arith.select %is_late, %n, %i",
            body="""%old = memref.load %m[] : memref<i32> %new = arith.addi %old, %c1 : i32
            memref.store %new, %m[] : memref<i32> %is_late = arith.cmpi eq, %new, %n : i32""",
        ),
    ],
)
def test_a_long_loop_ends(text):
    assert run(text, 5000, np.zeros((), np.int32)) == 5000


@pytest.mark.parametrize(
    ("step", "words"),
    [("arith.addi %i, %c0", "never leaves"), ("arith.subi %i, %c1", "seems never to leave")],
)
def test_a_second_side_that_does_not_end_differs(step, words):
    (finding,) = compare(RIGHT, branching(step)).findings
    assert finding.rule == "endless-loop"
    assert words in finding.message


def test_a_loop_in_the_place_of_a_formula_is_not_endless():
    formula = f"""func.func @main(%n: i32, %m: memref<i32>) -> i32 {{ {CONSTANTS}
      %r = arith.maxsi %n, %c0 : i32 return %r : i32 }}"""
    assert compare(formula, RIGHT, inputs=[100_000, np.zeros((), np.int32)])


def main(body):
    return f"func.func @main() {{ %one = arith.constant 1.0 : f32\n{body}\nreturn }}"


@pytest.mark.parametrize(
    "body",
    [
        "%m = memref.alloc() : memref<40000x40000xf32>",
        "%t = tensor.splat %one : tensor<40000x40000xf32>",
        "%t = arith.constant dense<1.0> : tensor<40000x40000xf32>",
        """%t = arith.constant dense<1> : tensor<40000x40000xi8>
        %wide = arith.extsi %t : tensor<40000x40000xi8> to tensor<40000x40000xi32>""",
        """%m = memref.alloc() : memref<f32>
        %all = memref.reinterpret_cast %m to offset: [0], sizes: [1600000000], strides: [0]
          : memref<f32> to memref<1600000000xf32, strided<[0]>>
        %t = bufferization.to_tensor %all
          : memref<1600000000xf32, strided<[0]>> to tensor<1600000000xf32>""",
    ],
)
def test_a_huge_shape_is_refused(body):
    fault = fault_of(main(body))
    assert fault.rule == "limit"
    assert "needs 6400000000 bytes, but a run may hold 4294967296" in fault.message


MEBIBYTE = 2**20
ALLOC = "memref.alloc() : memref<100000xf32>"
TENSORS = "%t0 = arith.constant dense<1.0> : tensor<100000xf32>\n" + "".join(
    f"%t{n + 1} = arith.negf %t{n} : tensor<100000xf32>\n" for n in range(5)
)


def test_the_limit_is_on_all_that_a_run_holds():
    uses = "".join(f"%u{n} = arith.negf %t{n} : tensor<100000xf32>\n" for n in range(5))
    for body in f"%a = {ALLOC} %b = {ALLOC} %c = {ALLOC}", TENSORS + uses:
        assert "1200" in fault_of(main(body), max_memory=MEBIBYTE).message


@pytest.mark.parametrize("body", [f"affine.for %i = 0 to 5 {{ %lost = {ALLOC} }}", TENSORS])
def test_what_a_run_can_no_longer_reach_does_not_count(body):
    assert run(main(body), max_memory=MEBIBYTE) is None
