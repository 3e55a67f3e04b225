"""What MLIR leaves undefined stops a run, and what lies just beside it does not."""

import numpy as np
import pytest

from memrefkit.runtime import ExecutionError, run
from support.running import function

CONSTANTS = "".join(f"%c{n} = arith.constant {n} : index\n" for n in range(9))
CONSTANTS += "%x = arith.constant 1.0 : f32\n"


def stops(body, *numbers):
    """The rule that stops the body, where `%a` and `%b` are the numbers; None if none does."""
    parameters = ", ".join(f"%{name}: index" for name in "ab"[: len(numbers)])
    try:
        run(function(parameters, CONSTANTS + body), *numbers)
    except ExecutionError as error:
        return error.diagnostic.rule
    return None


@pytest.mark.parametrize(
    "body",
    [
        "scf.for %i = %c0 to %c8 step %a {}",
        "scf.for %i = %c8 to %c0 step %a {}",
        "scf.parallel (%i, %j) = (%c0, %c8) to (%c0, %c0) step (%c1, %a) { scf.reduce }",
        "scf.forall (%i) = (8) to (0) step (%a) {}",
        "%r = affine.apply affine_map<()[s] -> (7 mod s)>()[%a]",
        "%r = affine.apply affine_map<()[s] -> (7 floordiv s)>()[%a]",
        "%r = affine.min affine_map<()[s] -> (1, 7 ceildiv s)>()[%a]",
        "affine.for %i = 0 to affine_map<()[s] -> (7 ceildiv s)>()[%a] {}",
        "affine.if affine_set<()[s] : (7 mod s == 0)>()[%a] {}",
        "%m = memref.alloca() : memref<8xf32>\n"
        "affine.store %x, %m[7 mod symbol(%a)] : memref<8xf32>",
        "%r:2 = affine.delinearize_index %c7 into (%a) : index, index",
    ],
)
def test_a_step_or_a_divisor_must_be_positive(body):
    assert [stops(body, n) for n in (2, 0, -2)] == [None, *["undefined-behavior"] * 2]


@pytest.mark.parametrize(
    ("kind", "bounds"),
    [("", (0, 120, 50)), ("", (0, 101, 50)), ("unsigned", (0, 250, 100))],
)
def test_a_loop_counter_wraps_as_in_compiled_code(kind, bounds):
    body = f"""%n = scf.for {kind} %i = %low to %high step %step
        iter_args(%k = %c0) -> index : i8 {{
      %next = arith.addi %k, %c1 : index
      scf.yield %next : index
    }}"""
    text = function("%low: i8, %high: i8, %step: i8", CONSTANTS + body, "%n : index")
    counter, (_, high, step), expected = np.array([0], "u1" if kind else "i1"), bounds, 0
    while counter[0] < high:
        counter, expected = counter + step, expected + 1
    assert run(text, *bounds) == expected > high // step + 1


@pytest.mark.parametrize(
    "view",
    [
        "memref.subview %m[0, 0] [%a, %b] [1, 1]",
        "memref.reinterpret_cast %m to offset: [0], sizes: [%a, %b], strides: [%c4, 1]",
    ],
)
def test_a_view_with_no_layout_must_be_packed(view):
    body = f"""%m = memref.alloca(%c4, %c4) : memref<?x?xf32>
    %v = {view} : memref<?x?xf32> to memref<?x?xf32>"""
    sizes = (2, 2), (2, 4), (1, 2), (2, 0)
    assert [stops(body, *pair) for pair in sizes] == ["bad-cast", None, None, None]


@pytest.mark.parametrize("access", ["memref.store %x, %v[%a]", "%r = memref.load %v[%a]"])
def test_the_alignment_of_an_access(access):
    type = "memref<6xf32, strided<[1], offset: 1>>"
    body = f"""%m = memref.alloca() {{alignment = 64}} : memref<8xf32>
    affine.for %i = 0 to 8 {{ affine.store %x, %m[%i] : memref<8xf32> }}
    %v = memref.subview %m[1] [6] [1] : memref<8xf32> to {type}
    {access} {{alignment = 16}} : {type}"""
    assert [stops(body, n) for n in (3, 0, 4, 6)] == [None, *["misaligned"] * 2, "out-of-bounds"]


@pytest.mark.parametrize("dialect", ["memref", "affine"])
@pytest.mark.parametrize(
    ("dma", "last_good"),
    [
        ("dma_start %part[%a], %fast[%c0], COUNT_AND_TAG[%c0]", 2),
        ("dma_start %part[%c0], %fast[%a], COUNT_AND_TAG[%c0]", 4),
        ("dma_start %part[%c0], %fast[%c0], COUNT_AND_TAG[%a]", 1),
        ("dma_wait %tag[%a], %c4 : memref<2xi32>", 1),
    ],
)
def test_the_indices_and_tags_of_a_dma(dialect, dma, last_good):
    part = "memref<6xf32, strided<[1]>>"
    if "start" in dma:
        dma = dma.replace("COUNT_AND_TAG", "%c4, %tag" if dialect == "memref" else "%tag")
        dma += ", %c4" * (dialect == "affine") + f" : {part}, memref<8xf32, 1>, memref<2xi32>"
    body = f"""%slow = memref.alloc() : memref<99xf32>
    %part = memref.subview %slow[0] [6] [1] : memref<99xf32> to {part}
    %fast = memref.alloc() : memref<8xf32, 1>
    %tag = memref.alloc() : memref<2xi32>
    {dialect}.{dma}"""
    assert [stops(body, n) for n in (last_good, last_good + 1, -1)] == [
        None,
        *["out-of-bounds"] * 2,
    ]


@pytest.mark.parametrize(
    ("loop", "dialect"),
    [("scf.for %i = %c0 to %a step %c1", "scf"), ("affine.for %i = 0 to %a", "affine")],
)
def test_the_body_of_a_loop_is_an_allocation_scope(loop, dialect):
    body = f"""%outer = memref.alloca() : memref<f32>
    memref.store %x, %outer[] : memref<f32>
    %r = {loop} iter_args(%p = %outer) -> memref<f32> {{
      %inner = memref.alloca() : memref<f32>
      memref.copy %p, %inner : memref<f32> to memref<f32>
      {dialect}.yield YIELDED : memref<f32>
    }}\n"""
    leaving, use = body.replace("YIELDED", "%inner"), "memref.load %r[] : memref<f32>"
    assert [stops(leaving + use, n) for n in (0, 1)] == [None, "escaping-alloca"]
    assert [stops(leaving, n) for n in (1, 2)] == [None, "escaping-alloca"]
    assert stops(body.replace("YIELDED", "%outer") + use, 2) is None


def test_the_body_of_a_parallel_loop_is_one_but_a_branch_is_not():
    inner = """%inner = memref.alloca() : memref<f32>
    memref.store %x, %inner[] : memref<f32>"""
    parallel = f"""%outer = memref.alloca() : memref<f32>
    %r = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init (%outer) -> memref<f32> {{
      {inner}
      scf.reduce(%inner : memref<f32>) {{
      ^bb0(%p: memref<f32>, %q: memref<f32>):
        scf.reduce.return %q : memref<f32>
      }}
    }}"""
    branch = f"%r = scf.execute_region -> memref<f32> {{ {inner}\nscf.yield %inner : memref<f32> }}"
    use = "\nmemref.load %r[] : memref<f32>"
    assert (stops(parallel + use), stops(branch + use)) == ("escaping-alloca", None)


def test_distinct_objects_share_no_element():
    type = "memref<3xf32, strided<[2], offset: ?>>"
    body = f"""%m = memref.alloc() : memref<16xf32>
    %other = memref.alloc() : memref<16xf32>
    %p = memref.subview %m[%a] [3] [2] : memref<16xf32> to {type}
    %q = memref.subview %m[%b] [3] [2] : memref<16xf32> to {type}
    %r:3 = memref.distinct_objects %p, %other, %q : {type}, memref<16xf32>, {type}"""
    offsets = (0, 0), (0, 4), (0, 1), (0, 6)
    assert [stops(body, *pair) for pair in offsets] == ["bad-cast", "bad-cast", None, None]


def test_two_arguments_that_are_one_array_are_not_distinct():
    body = "%r:2 = memref.distinct_objects %p, %q : memref<?xf64>, memref<?xf64>"
    text, array = function("%p: memref<?xf64>, %q: memref<?xf64>", body), np.zeros(8)
    assert run(text, array[:4], array[4:]) is None
    with pytest.raises(ExecutionError, match="share an element"):
        run(text, array[:5], array[4:])
