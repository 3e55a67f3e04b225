from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from memrefkit.analysis.buffers import BUFFER_TYPES
from memrefkit.analysis.events import Access, Allocate, End
from memrefkit.analysis.solving.questions import Witness
from memrefkit.rules.context import Context
from memrefkit.rules.rule import Rule
from memrefkit.rules.wording import history, name_of, note

if TYPE_CHECKING:
    from memrefkit.analysis.memory.footprints import Footprint
    from memrefkit.analysis.memory.initialization import OpenRead

_NAME = "uninitialized-read"
#: Of the reads of one allocation.
_MOST_QUESTIONS = 12


def _check(context: Context, event: End) -> None:
    log = context.state.log
    blank = [one for one in log.allocations if _is_blank(one)]
    if not any(not one.is_write for made in blank for one in log.on(made.allocation, Access)):
        return
    from memrefkit.analysis.memory.initialization import has_untraced_writes

    is_untraced = cache(lambda: has_untraced_writes(log))
    with context.path.set_aside():
        for made in blank:
            for open_read, witness in _unwritten_reads(context, made):
                entries = [*log.live_on(made.allocation), *[one.entry for one in open_read.onward]]
                is_unsure = not all(one.buffer.is_tensor for one in entries) and is_untraced()
                if is_unsure or any(map(context.is_faulty, entries)):
                    break
                _report(context, made, open_read, witness)
                if context.is_reported(_NAME, made.allocation):
                    break


def _is_blank(made: Allocate) -> bool:
    """An op that is given a buffer, as a `realloc` is, may fill the new one from it."""
    is_given_one = any(isinstance(one.type, BUFFER_TYPES) for one in made.op.operands)
    may_be_sparse = getattr(made.buffer.value.type, "encoding", None) is not None  # all zeros
    return not (is_given_one or may_be_sparse) and made.scope.is_live


def _unwritten_reads(context: Context, made: Allocate) -> Iterator[tuple[OpenRead, Witness]]:
    from memrefkit.analysis.memory.initialization import open_reads

    reads = open_reads(context.state.log, context.path, made)
    for one in islice(reads, _MOST_QUESTIONS):
        shown = [index for read in (one.read, *one.onward[-1:]) for index in read.lanes.indices]
        with context.path.extended(one.steps):
            witness = context.questions.ask_unless(one.excuses, one.first_rank, shown)
        if witness is not None:
            yield one, witness


def _report(context: Context, made: Allocate, found: OpenRead, witness: Witness) -> None:
    def element(read: Footprint) -> str:
        return f"{name_of(read.entry.buffer)}{list(map(witness.value, read.lanes.indices))}"

    buffer, use = found.read.entry.buffer, (found.read, *found.onward)[-1]
    origin = note("it starts empty here" if buffer.is_tensor else "allocated here", made.op)
    message = f"this reads {element(use)} before anything has written it"
    if found.onward:
        message = f"this reads {element(use)}, a copy of the unwritten {element(found.read)}"
    copies = [note("copied here", one.entry.op) for one in found.onward[::2]]
    notes = *copies, origin, *history(buffer)[:-1]
    with context.state.inside(use.entry.call):
        context.report(_NAME, use.entry.op, witness, message, *notes, wider_cause=made.allocation)


RULE = Rule(
    _NAME,
    "a read of an element that nothing has written",
    """
    An op reads an element of the function's own allocation, or of a `tensor.empty`, and no write
    can have reached that element before. A linalg op that adds to its output reads it, and so does
    an atomic update. A plain copy does not, nor a load that is only stored in another local buffer:
    the finding is at the op that uses the copy.

    Only the first such read of an allocation is reported. Nothing is, once an opaque op or a
    function with no body has had the buffer, or its address has been taken.
    """,
    bad="""
    func.func @total(%prices: memref<12xf64>) -> f64 {
      %sum = memref.alloca() : memref<f64>
      affine.for %i = 0 to 12 {
        %price = affine.load %prices[%i] : memref<12xf64>
        %so_far = affine.load %sum[] : memref<f64>
        %more = arith.addf %so_far, %price : f64
        affine.store %more, %sum[] : memref<f64>
      }
      %total = affine.load %sum[] : memref<f64>
      return %total : f64
    }
    """,
    good="""
    func.func @total(%prices: memref<12xf64>) -> f64 {
      %sum = memref.alloca() : memref<f64>
      %zero = arith.constant 0.0 : f64
      affine.store %zero, %sum[] : memref<f64>
      affine.for %i = 0 to 12 {
        %price = affine.load %prices[%i] : memref<12xf64>
        %so_far = affine.load %sum[] : memref<f64>
        %more = arith.addf %so_far, %price : f64
        affine.store %more, %sum[] : memref<f64>
      }
      %total = affine.load %sum[] : memref<f64>
      return %total : f64
    }
    """,
    checks={End: _check},
    severity="warning",
)
