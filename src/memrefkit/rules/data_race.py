from __future__ import annotations

from memrefkit.analysis.events import End
from memrefkit.analysis.integers.conditions import below
from memrefkit.analysis.integers.path import steps_to
from memrefkit.analysis.log import Scope
from memrefkit.ir.interfaces.structured import StructuredOp
from memrefkit.rules.context import Context
from memrefkit.rules.rule import Rule


def _check(context: Context, event: End) -> None:
    if loops := [one for one in context.state.log.loops if one.order != "sequential"]:
        from memrefkit.rules.races import report_race

        with context.path.set_aside():
            for loop in loops:
                report_race(context, loop)
    for loop in context.state.log.loops:
        if isinstance(loop.op, StructuredOp) and loop.is_live:
            _check_iterators(context, loop, loop.op)


def _check_iterators(context: Context, loop: Scope, op: StructuredOp) -> None:
    """A loop in all of whose trips the op updates one element is a reduction."""
    for position in range(len(op.inputs), len(op.operands)):
        indexing = op.indexing_maps[position].projection
        if indexing is None or len(indexing) == len(loop.trips):
            continue
        for dim, kind in enumerate(op.iterator_types):
            if kind == "parallel" and dim not in indexing and op.uses_elements()[position]:
                _report_reduction(context, loop, dim, position)


def _report_reduction(context: Context, loop: Scope, dim: int, position: int) -> None:
    write = context.state.log.entries[loop.start - 1] if loop.start else None
    if write is None or write.op is not loop.op:
        return
    with context.path.set_aside(), context.path.extended(steps_to(write.path)):
        witness = context.certain(True, assumed=below(1, loop.spans[dim]))
    if witness:
        message = (
            f"loop d{dim} is parallel, but its iterations 0 and 1 both update "
            f"one element of {write.op.operands[position].name or 'the output'}"
        )
        with context.state.inside(write.call):
            context.report("data-race", write.op, witness, message, help='make it a "reduction"')


RULE = Rule(
    "data-race",
    "two parallel iterations that touch one element, which one of them writes",
    """
    Two iterations of a parallel loop, or two GPU threads with no barrier between them, touch one
    element and one of them writes it; or two tiles of `tensor.parallel_insert_slice` overlap. The
    result then depends on which comes first. A barrier orders the threads of one block only. The
    finding names both iterations, and there is one for each nest of loops. A `parallel` loop of a
    linalg op races if the op reads an output that the loop does not index.

    Atomic updates do not race with each other, nor do reductions, nor stores of one same value, as
    when vectors or copies that overlap compute each element alike. Tiles of a tensor count as that
    only if one number fills them: bufferization computes others in place, where they do race.
    A race is reported if it happens for every input that gives the loop a second iteration. So
    an index or a test that comes from loaded data gives no finding. An opaque op, or a call to a
    function with no body, may be a barrier or a lock; and a loop in an opaque op's region is not
    judged, since that op may give each iteration its own buffers. Threads that all take one same
    matrix as a vector are taken to do so as a warp.
    """,
    bad="""
    func.func @row_sums(%table: memref<6x9xi32>, %sums: memref<6xi32>) {
      affine.parallel (%row, %column) = (0, 0) to (6, 9) {
        %entry = affine.load %table[%row, %column] : memref<6x9xi32>
        %so_far = affine.load %sums[%row] : memref<6xi32>
        %more = arith.addi %so_far, %entry : i32
        affine.store %more, %sums[%row] : memref<6xi32>
      }
      return
    }
    """,
    good="""
    func.func @row_sums(%table: memref<6x9xi32>, %sums: memref<6xi32>) {
      affine.parallel (%row, %column) = (0, 0) to (6, 9) {
        %entry = affine.load %table[%row, %column] : memref<6x9xi32>
        %old = memref.atomic_rmw addi %entry, %sums[%row] : (i32, memref<6xi32>) -> i32
      }
      return
    }
    """,
    checks={End: _check},
)
