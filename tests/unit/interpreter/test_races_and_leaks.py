"""What a run says of races, held to a comparison of all pairs of accesses; and of leaks."""

import random
from itertools import combinations, product

import numpy as np
import pytest

from memrefkit.runtime import ExecutionError, run
from support.launches import launch
from support.running import function

ROW = "memref<64xi32>"
LOAD = f"%x = affine.load %a[0] : {ROW}\n"
CONSTANT = "%k = arith.constant 7 : i32\n"
VARYING = "%k = arith.index_cast %i : index to i32\n"
STORE = f"affine.store %k, %a[0] : {ROW}\n"
ADD = f"%c0 = index.constant 0\n%old = memref.atomic_rmw addi %k, %a[%c0] : (i32, {ROW}) -> i32\n"
WINDOW = "memref<2xi32, strided<[1], offset: ?>>"


def rule_of(body, before="", **options):
    try:
        run(before + function(f"%a: {ROW}", body), np.arange(64, dtype=np.int32), **options)
    except ExecutionError as error:
        return error.diagnostic.rule
    return None


def copy_to(start, source):
    return f"""%at = affine.apply affine_map<(i) -> ({start})>(%i)
      %from = affine.apply affine_map<(i) -> ({source})>(%i)
      %to = memref.subview %a[%at] [2] [1] : {ROW} to {WINDOW}
      %source = memref.subview %a[%from] [2] [1] : {ROW} to {WINDOW}
      memref.copy %source, %to : {WINDOW} to {WINDOW}"""


@pytest.mark.parametrize(
    ("body", "races"),
    [
        (LOAD, False),
        (VARYING + STORE, True),
        (CONSTANT + STORE, False),
        (CONSTANT + STORE + LOAD + STORE, False),
        (CONSTANT + LOAD + STORE, True),
        (VARYING + ADD, False),
        (VARYING + ADD + LOAD, True),
        (VARYING + "func.call @put(%a, %k) : (memref<64xi32>, i32) -> ()", True),
        (VARYING + f"%own = memref.alloca() : {ROW}\n" + STORE.replace("%a[", "%own["), False),
        (copy_to("i * 2", "i * 2 + 32"), False),
        (copy_to("i", "i * 2 + 32"), True),
        (copy_to("i * 2", "i * 2 + 2"), True),
        (copy_to("0", "32"), False),
    ],
)
def test_races_of_a_loop(body, races):
    put = f"func.func @put(%a: {ROW}, %k: i32) {{\n{STORE}return\n}}\n"
    found = rule_of(f"affine.parallel (%i) = (0) to (3) {{\n{body}\n}}", put)
    assert found == ("data-race" if races else None)


def test_a_race_names_both_iterations():
    body = f"scf.forall (%j, %i) = (1, 2) to (3, 9) step (1, 3) {{\n{VARYING}{STORE}}}"
    with pytest.raises(ExecutionError) as caught:
        run(function(f"%a: {ROW}", body), np.zeros(64, np.int32))
    assert caught.value.diagnostic.message == (
        "'affine.store' writes element [0] in the iteration %j = 1, %i = 5, which the iteration "
        "%j = 1, %i = 2 writes in parallel"
    )


@pytest.mark.parametrize(("size", "rule"), [(1, None), (2, "data-race")])
def test_tiles_of_a_tensor(size, rule):
    body = f"""%empty = tensor.empty() : tensor<8xindex>
      %all = scf.forall (%i) in (4) shared_outs(%out = %empty) -> tensor<8xindex> {{
        %tile = tensor.splat %i : tensor<{size}xindex>
        scf.forall.in_parallel {{
          tensor.parallel_insert_slice %tile into %out[%i] [{size}] [1]
              : tensor<{size}xindex> into tensor<8xindex>
        }}
      }}"""
    assert rule_of(body) == rule


def _random_steps(chance):
    """Barriers, and accesses at `block * b + thread * t + c`."""
    steps = []
    for _ in range(chance.randint(1, 4)):
        kind = chance.choice(["load", "load", "store", "store", "barrier", "barrier"])
        steps.append(
            (
                kind,
                chance.choice([0, 4, 4, 4]),
                chance.choice([0, 1, 1, 1]),
                chance.choice([0, 0, 1, 16]),
            )
        )
    return steps


def _has_race(steps, blocks, threads):
    accesses = []
    for block, thread, (at, (kind, b, t, c)) in product(
        range(blocks), range(threads), enumerate(steps)
    ):
        phase = sum(step[0] == "barrier" for step in steps[:at])
        accesses += [(block * b + thread * t + c, kind, block, thread, phase)] * (kind != "barrier")
    return any(
        one[0] == other[0]
        and "store" in (one[1], other[1])
        and (one[2] != other[2] or (one[3] != other[3] and one[4] == other[4]))
        for one, other in combinations(accesses, 2)
    )


def test_random_launches_race_as_their_accesses_do():
    chance, verdicts = random.Random(0), []
    for _ in range(150):
        steps, blocks, threads = _random_steps(chance), chance.randint(1, 3), chance.randint(1, 4)
        lines = []
        for at, (kind, b, t, c) in enumerate(steps):
            element = f"%a[symbol(%bx) * {b} + symbol(%tx) * {t} + {c}] : {ROW}"
            distinct = f"affine_map<()[b, t] -> (b * 100 + t * 10 + {at + 100})>()[%bx, %tx]"
            lines += {
                "barrier": ["gpu.barrier"],
                "load": [f"%x{at} = affine.load {element}"],
                "store": [
                    f"%n{at} = affine.apply {distinct}",
                    f"%x{at} = index.casts %n{at} : index to i32",
                    f"affine.store %x{at}, {element}",
                ],
            }[kind]
        verdicts.append(_has_race(steps, blocks, threads))
        found = rule_of(launch("\n".join(lines), [blocks], [threads]))
        assert found == ("data-race" if verdicts[-1] else None), (steps, blocks, threads)
    assert 30 < sum(verdicts) < 120


NEW = "%m = memref.alloc() : memref<4xi8>\n"
FREE = "memref.dealloc %m : memref<4xi8>\n"


@pytest.mark.parametrize(
    ("body", "results", "message"),
    [
        (NEW + FREE, "", None),
        (NEW, "%m : memref<4xi8>", None),
        (NEW.replace("alloc", "alloca"), "", None),
        (NEW, "", "'memref.alloc' makes a buffer that is neither freed nor returned"),
        (f"affine.for %i = 0 to 3 {{\n{NEW}}}", "", "makes 3 buffers that are neither"),
        (
            f"{NEW}%c = bufferization.clone %m : memref<4xi8> to memref<4xi8>\n{FREE}",
            "",
            "'bufferization.clone' makes a buffer",
        ),
    ],
)
def test_leaks_are_found_on_request(body, results, message):
    text = function("", body, results)
    run(text)
    if message is None:
        run(text, leaks=True)
    else:
        with pytest.raises(ExecutionError, match=message) as caught:
            run(text, leaks=True)
        assert caught.value.diagnostic.rule == "leak"
