"""Running launches: ids, barriers, shared memory, and what threads exchange."""

import io

import numpy as np
import pytest

from memrefkit.runtime import ExecutionError, UnsupportedError, run
from support.launches import launch
from support.running import function

ROW, SHARED = "memref<?xi32>", "memref<64xi32, #gpu.address_space<workgroup>>"
OWN = f"%x = memref.load %a[%id] : {ROW}\n"
KEEP = f"memref.store %y, %a[%id] : {ROW}"
REVERSE = f"""{OWN}memref.store %x, %tile[%tx] : {SHARED}
  gpu.barrier
  %y = affine.load %tile[63 - symbol(%tx)] : {SHARED}
  {KEEP}"""


def after(body, blocks=1, threads=64, memory="", before=""):
    """The numbers from 0 on, once each thread has run the body with its own as `%a[%id]`."""
    values = np.arange(blocks * threads, dtype=np.int32)
    text = launch(f"%id = gpu.global_id x\n{body}", [blocks], [threads], memory)
    run(before + function(f"%a: {ROW}", text), values)
    return values


def stop(*arguments, **options):
    with pytest.raises(ExecutionError) as caught:
        after(*arguments, **options)
    return caught.value.diagnostic


@pytest.mark.parametrize(
    "made",
    [
        {"memory": f"workgroup(%tile : {SHARED})"},
        {"body": f"%tile = memref.alloc() : {SHARED}\n{REVERSE}\nmemref.dealloc %tile : {SHARED}"},
        {
            "before": f'memref.global "private" @tile : {SHARED} = uninitialized\n',
            "body": f"%tile = memref.get_global @tile : {SHARED}\n{REVERSE}",
        },
    ],
)
def test_each_block_has_one_workgroup_buffer(made):
    found = after(**{"body": REVERSE, **made}, blocks=3)
    assert found.tolist() == np.arange(192).reshape(3, 64)[:, ::-1].ravel().tolist()


def test_workgroup_memory_from_outside_is_no_race_between_blocks():
    body = launch(f"%id = gpu.global_id x\n{REVERSE}", [2], [64])
    values = np.arange(128, dtype=np.int32)
    run(function(f"%a: {ROW}", f"%tile = memref.alloc() : {SHARED}\n{body}"), values)
    assert values[[0, 64]].tolist() == [63, 127]


def test_a_missing_barrier_is_a_race_and_no_unwritten_read():
    error = stop(REVERSE.replace("gpu.barrier", ""), memory=f"workgroup(%tile : {SHARED})")
    assert error.rule == "data-race"
    assert error.message == (
        "'memref.store' writes element [32] in thread (32, 0, 0), which thread (31, 0, 0) reads "
        "in parallel"
    )


def test_workgroup_memory_starts_unwritten():
    error = stop(REVERSE, threads=8, memory=f"workgroup(%tile : {SHARED})")
    assert error.rule == "uninitialized-read"
    assert error.message.endswith("in thread (0, 0, 0)")


def test_a_barrier_does_not_order_blocks():
    body = f"{OWN}gpu.barrier\naffine.store %x, %a[7 - symbol(%id)] : {ROW}"
    assert after(body, 1, 8).tolist() == list(range(8))[::-1]
    assert "in block (1, 0, 0), which block (0, 0, 0) writes" in stop(body, 2, 4).message


@pytest.mark.parametrize(
    ("other", "words"), [("", "has ended"), ("else { gpu.barrier }", "waits at another op")]
)
def test_a_barrier_that_not_all_reach(other, words):
    body = "%n = index.constant 5\n%few = index.cmp slt(%tx, %n)\n"
    body += f"scf.if %few {{ gpu.barrier }} {other}"
    assert stop(body).message.endswith(f"but not by thread (5, 0, 0), which {words}")


def test_a_barrier_in_a_callee_and_in_a_parallel_loop():
    waits = "func.func @wait() {\n scf.forall (%i) in (2) { gpu.barrier }\n return\n}\n"
    body = REVERSE.replace("gpu.barrier", "func.call @wait() : () -> ()")
    assert after(body, memory=f"workgroup(%tile : {SHARED})", before=waits)[0] == 63


LANES = np.arange(64)
WIDTH = "%w = arith.constant 32 : i32\n%n = arith.constant 3 : i32\n"


@pytest.mark.parametrize(
    ("op", "expected"),
    [
        ("%y = gpu.all_reduce add %x {} : (i32) -> i32", np.full(64, 2016)),
        (
            "%y = gpu.all_reduce %x { ^bb0(%p: i32, %q: i32):\n"
            "%r = arith.maxsi %p, %q : i32\n gpu.yield %r : i32 } : (i32) -> i32",
            np.full(64, 63),
        ),
        ("%y = gpu.subgroup_reduce minsi %x : (i32) -> i32", LANES // 32 * 32),
        ("%y = gpu.subgroup_reduce or %x cluster(size = 2, stride = 4) : (i32) -> i32", LANES | 4),
        ("%y, %ok = gpu.shuffle xor %x, %n, %w : i32", LANES ^ 3),
        ("%y, %ok = gpu.shuffle idx %x, %n, %w : i32", LANES // 32 * 32 + 3),
        ("%y, %ok = gpu.shuffle up %x, %n, %w : i32", LANES - 3 * (LANES % 32 >= 3)),
        (
            "%z, %ok = gpu.shuffle down %x, %n, %w : i32\n%y = arith.select %ok, %z, %n : i32",
            np.where(LANES % 32 < 29, LANES + 3, 3),
        ),
        (
            """%v = vector.broadcast %x : i32 to vector<2xi32>
            %sums = gpu.subgroup_reduce add %v cluster(size = 2) : (vector<2xi32>) -> vector<2xi32>
            %y = vector.extract %sums[1] : i32 from vector<2xi32>""",
            LANES // 2 * 4 + 1,
        ),
        (
            """%lane = affine.apply affine_map<()[t] -> (t mod 4)>()[%tx]
            %v = vector.broadcast %x : i32 to vector<1xi32>
            %r, %first = gpu.warp_execute_on_lane_0(%lane)[4] args(%v : vector<1xi32>)
                -> (vector<1xi32>, i32) {
            ^bb0(%all: vector<4xi32>):
              %back = vector.shuffle %all, %all [3, 2, 1, 0] : vector<4xi32>, vector<4xi32>
              gpu.yield %back, %x : vector<4xi32>, i32
            }
            %z = vector.extract %r[0] : i32 from vector<1xi32>
            %y = arith.addi %z, %first : i32""",
            (LANES ^ 3) + LANES // 4 * 4,
        ),
        ("%y, %ok = gpu.rotate %x, 5, 32 : i32", LANES // 32 * 32 + (LANES + 5) % 32),
        ("%y = gpu.subgroup_broadcast %x, specific_lane %n : i32", LANES // 32 * 32 + 3),
        (
            """%odd = arith.trunci %x : i32 to i1
            %z = scf.if %odd -> i32 {
              %first = gpu.subgroup_broadcast %x, first_active_lane : i32
              scf.yield %first : i32
            } else { scf.yield %n : i32 }
            %y = gpu.subgroup_reduce add %z : (i32) -> i32""",
            (LANES // 32 * 32 + 1 + 3) * 16,
        ),
    ],
)
def test_exchanges(op, expected):
    assert after(f"{WIDTH}{OWN}{op}\n{KEEP}").tolist() == expected.tolist()


def test_ids_and_printing():
    body = """%lane = gpu.lane_id
      %f = arith.constant 0.5 : f32
      %n = arith.constant -1 : i32
      gpu.printf "%d.%d %2ld%% %.1f %x|", %by, %ty, %lane, %f, %n : index, index, index, f32, i32"""
    run(function("", launch(body, [1, 2], [1, 2])), output=(output := io.StringIO()))
    assert output.getvalue() == "".join(f"{b}.{t}  {t}% 0.5 ffffffff|" for b in "01" for t in "01")


KERNELS = """module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @count(%a: memref<6xindex>) private(%own : memref<index>) kernel attributes
        {known_block_size = array<i32: 3, 1, 1>, known_grid_size = array<i32: 2, 1, 1>} {
      %id = gpu.global_id x
      memref.store %id, %own[] : memref<index>
      gpu.barrier
      %same = memref.load %own[] : memref<index>
      memref.store %same, %a[%id] : memref<6xindex>
      gpu.return
    }
  }
  func.func @main(%host: memref<6xindex>, %blocks: index) {
    %c1 = index.constant 1
    %c3 = index.constant 3
    %device, %t0 = gpu.alloc async () : memref<6xindex>
    %t1 = gpu.memset async [%t0] %device, %c1 : memref<6xindex>, index
    %t2 = gpu.launch_func async [%t1] @kernels::@count blocks in (%blocks, %c1, %c1)
        threads in (%c3, %c1, %c1) args(%device : memref<6xindex>)
    %t3 = gpu.memcpy async [%t2] %host, %device : memref<6xindex>, memref<6xindex>
    %t4 = gpu.dealloc async [%t3] %device : memref<6xindex>
    gpu.wait [%t4]
    return
  }
}"""


@pytest.mark.parametrize(("entry", "more"), [("main", [2]), ("count", [])])
def test_a_kernel_runs_from_its_launch_or_by_its_known_sizes(entry, more):
    run(KERNELS, values := np.zeros(6, np.int64), *more, entry=entry, leaks=True)
    assert values.tolist() == list(range(6))


def test_promises_of_sizes_are_held():
    with pytest.raises(
        ExecutionError, match=r"\(1, 1, 1\), but the known_grid_size is \(2, 1, 1\)"
    ):
        run(KERNELS, np.zeros(6, np.int64), 1)
    assert "gives 8, but its upper_bound is 8" in stop("%t = gpu.thread_id x upper_bound 8").message


def test_an_id_needs_a_launch():
    with pytest.raises(UnsupportedError, match="it is not inside a launch"):
        run(function("", "%t = gpu.thread_id x"))


def test_matrices_are_multiplied_once_for_a_subgroup():
    a, b, c = (f'!gpu.mma_matrix<16x16xf16, "{role}Op">' for role in "ABC")
    place = "[%bx, %bx] {leadDimension = 20 : index}"
    body = f"""%a = gpu.subgroup_mma_load_matrix %m{place} : memref<16x20xf16> -> {a}
      %b = gpu.subgroup_mma_load_matrix %m{place[:-1]}, transpose}} : memref<16x20xf16> -> {b}
      %c = gpu.subgroup_mma_load_matrix %m{place} : memref<16x20xf16> -> {c}
      %d = gpu.subgroup_mma_compute %a, %b, %c : {a}, {b} -> {c}
      %one = arith.constant 1.0 : f16
      %ones = gpu.subgroup_mma_constant_matrix %one : {c}
      %e = gpu.subgroup_mma_elementwise subf %d, %ones : ({c}, {c}) -> {c}
      gpu.subgroup_mma_store_matrix %e, %m{place} : {c}, memref<16x20xf16>"""
    values = np.random.default_rng(0).integers(-3, 4, (16, 20)).astype(np.float16)
    square = values[:, :16].copy()
    run(function("%m: memref<16x20xf16>", launch(body, [1], [32])), values)
    assert np.array_equal(values[:, :16], square @ square.T + square - 1)
