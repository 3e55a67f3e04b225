"""Memory planning: memref-opt input.mlir --load plan_memory.py --plan-memory"""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

import memrefkit as mk
from memrefkit.dialects.func import FuncOp, ReturnOp
from memrefkit.dialects.memref import AllocOp, DeallocOp


class Buffer(NamedTuple):
    alloc: AllocOp
    frees: list[mk.Operation]
    size: int
    #: The numbers of the ops during which it is in use.
    alive: range


@mk.register_pass
def plan_memory(function: FuncOp, *, alignment: int = 64) -> None:
    """Put temporary buffers in one arena, where those that are never live at once share bytes."""
    facts = mk.analyze(function)
    with facts.unchanged():
        buffers = list(temporaries(function, facts, alignment))
    placed: list[tuple[int, Buffer]] = []
    for buffer in sorted(buffers, key=lambda buffer: -buffer.size):
        placed.append((first_gap(buffer, placed), buffer))
    if not placed:
        return
    b = mk.Rewriter().at_start(function)
    size = max(offset + buffer.size for offset, buffer in placed)
    arena = b.alloc(mk.MemRefType([size], mk.I8), alignment=alignment)
    for offset, (alloc, frees, _, _) in placed:
        for free in frees:
            b.erase(free)
        element = alloc.result.type.element_type
        b.replace(alloc, b.before(alloc).view(arena, offset, alloc.sizes, element))
    for end in function.walk(ReturnOp):
        b.before(end).dealloc(arena)
    b.erase_orphans()


def temporaries(function: FuncOp, facts: mk.Facts, alignment: int) -> Iterator[Buffer]:
    numbers = {op: number for number, op in enumerate(function.walk())}
    for alloc in function.walk(AllocOp):
        type = alloc.result.type
        if type.layout or type.memory_space or alignment % (alloc.alignment or 1):
            continue
        frees, live = facts.frees(alloc.result), facts.live_range(alloc.result)
        size = type.with_shape(facts.largest_shape(alloc.result)).byte_size
        if frees is None or live is None or size is mk.DYNAMIC:
            continue
        if runs_in_turn(alloc, function) and all(isinstance(op, DeallocOp) for op in frees):
            alive = range(numbers[live.first], numbers[live.last.walk()[-1]] + 1)
            yield Buffer(alloc, frees, size + -size % alignment, alive)


def runs_in_turn(op: mk.Operation, function: FuncOp) -> bool:
    """Not in a parallel loop or a kernel, whose threads each need a buffer of their own."""
    return all(
        isinstance(outer, mk.RegionChoice | mk.WhileLike)
        or (isinstance(outer, mk.LoopLike) and not outer.is_parallel)
        for outer in takewhile(lambda outer: outer is not function, op.ancestors())
    )


def first_gap(buffer: Buffer, placed: list[tuple[int, Buffer]]) -> int:
    """The lowest offset at which it meets no buffer that is in use at the same time."""
    offset = 0
    for start, other in sorted(placed, key=lambda pair: pair[0]):
        meets = buffer.alive.start < other.alive.stop and other.alive.start < buffer.alive.stop
        if meets and start < offset + buffer.size:
            offset = max(offset, start + other.size)
    return offset
