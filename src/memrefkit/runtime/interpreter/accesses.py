"""Running the memref ops that read and write elements."""

from __future__ import annotations

from collections.abc import Sequence
from operator import lt, mul
from typing import Any

from memrefkit.dialects import memref as ops
from memrefkit.dialects.memref.base import memref_type
from memrefkit.ir.core import Operation, Value
from memrefkit.layout.strided import Layout
from memrefkit.runtime.interpreter.compiler import Compiler, Frame, Reader, Step, runs
from memrefkit.runtime.interpreter.elementwise import combiner
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.memory import WRITTEN, MemRef, check_sizes


def _locate_any(layout: Layout, indices: Sequence[int]) -> int:
    sizes, strides, offset = layout
    if min(indices, default=0) >= 0 and all(map(lt, indices, sizes)):
        return int(sum(map(mul, indices, strides), offset))
    return -1


def _locate_1d(layout: Any, indices: Sequence[int]) -> Any:
    ((size,), (stride,), offset), (index,) = layout, indices
    return offset + index * stride if 0 <= index < size else -1


def _locate_2d(layout: Any, indices: Sequence[int]) -> Any:
    ((rows, columns), (down, across), offset), (row, column) = layout, indices
    return (
        offset + row * down + column * across if 0 <= row < rows and 0 <= column < columns else -1
    )


def _locator(memref: Value) -> Any:
    """`Layout.address`, or -1 for indices out of bounds. Most of a run's time is spent in these.

    On any doubt an access takes the long way, through `MemRef`, which says what is wrong.
    """
    return {1: _locate_1d, 2: _locate_2d}.get(getattr(memref.type, "rank", 0), _locate_any)


def load(compiler: Compiler, memref: Value, indices: Reader, result: Value) -> Step:
    source, target, locate = compiler.slot(memref), compiler.slot(result), _locator(memref)

    def step(frame: Frame) -> None:
        window, layout = frame[source]
        position = locate(layout, indices(frame))
        if 0 <= position < window.readable and window.marks[position] == WRITTEN:
            frame[target] = window.cells[position]
        else:
            frame[target] = frame[source].load(indices(frame))

    return step


def store(compiler: Compiler, memref: Value, indices: Reader, value: Value) -> Step:
    target, source, locate = compiler.slot(memref), compiler.slot(value), _locator(memref)

    def step(frame: Frame) -> None:
        window, layout = frame[target]
        position = locate(layout, indices(frame))
        if 0 <= position < window.writable:
            window.cells[position] = frame[source]
            window.marks[position] = WRITTEN
        else:
            frame[target].store(indices(frame), frame[source])

    return step


def _aligned(compiler: Compiler, op: ops.LoadOp | ops.StoreOp, access: Step) -> Step:
    alignment, read = op.alignment, compiler.reader([op.memref, *op.indices])
    if not alignment:
        return access

    def step(frame: Frame) -> None:
        memref, *indices = read(frame)
        memref.check_alignment(alignment, indices, is_write=isinstance(op, ops.StoreOp))
        access(frame)

    return step


@runs("memref.load")
def _load(compiler: Compiler, op: ops.LoadOp) -> Step:
    return _aligned(compiler, op, load(compiler, op.memref, compiler.reader(op.indices), op.result))


@runs("memref.store")
def _store(compiler: Compiler, op: ops.StoreOp) -> Step:
    return _aligned(compiler, op, store(compiler, op.memref, compiler.reader(op.indices), op.value))


@runs("memref.atomic_rmw")
def _atomic(compiler: Compiler, op: ops.AtomicRMWOp) -> Step:
    combine = combiner(op.kind, op.result.type)
    may_be_unwritten = op.kind == "assign" and not op.result.is_used

    def update(value: Any, memref: MemRef, *indices: int) -> Any:
        old = None if may_be_unwritten else memref.load(indices)
        memref.store(indices, combine(old, value))
        return old

    return compiler.apply(op, update)


@runs("memref.generic_atomic_rmw")
def _generic_atomic(compiler: Compiler, op: ops.GenericAtomicRMWOp) -> Step:
    read, run = compiler.reader(op.operands), compiler.region(op.body_region)

    def update(frame: Frame) -> list[Any]:
        memref, *indices = read(frame)
        old = memref.load(indices)
        memref.store(indices, *run(frame, [old]))
        return [old]

    return compiler.step(op, update)


@runs("memref.copy")
def _copy(compiler: Compiler, op: ops.CopyOp) -> Step:
    def copy(source: MemRef, target: MemRef) -> None:
        have, want = list(source.layout.sizes), list(target.layout.sizes)
        if have != want:
            raise Fault("shape-mismatch", f"copies a memref of sizes {have} to one of sizes {want}")
        source.copy_to(target)

    return compiler.apply(op, copy)


def check_tag(compiler: Compiler, tag: Value, indices: Reader) -> Step:
    slot = compiler.slot(tag)
    return lambda frame: frame[slot].position(indices(frame))


def transfer(
    compiler: Compiler,
    source: tuple[Value, Reader],
    target: tuple[Value, Reader],
    tag: tuple[Value, Reader],
    counts: Sequence[Value],
) -> Step:
    """A DMA, done at once. The stride applies in the slower memory, whose space is the lower."""
    types = [memref_type(memref) for memref, _ in (source, target)]
    if types[0].element_type != types[1].element_type:
        raise Unsupported("the element types of its source and its target differ")
    spaces = [getattr(type.memory_space, "value", 0) for type in types]
    strided_end = int(all(isinstance(space, int) for space in spaces) and spaces[1] < spaces[0])
    ends = [(compiler.slot(memref), indices) for memref, indices in (source, target)]
    read, signal = compiler.reader(counts), check_tag(compiler, *tag)

    def step(frame: Frame) -> None:
        count, *striding = read(frame)
        check_sizes([count])
        signal(frame)
        if not count:
            return
        stride, run = striding or (count, count)
        if run <= 0 or count % run:
            raise Fault("shape-mismatch", f"cannot move {count} elements in runs of {run}")
        parts = []
        for number, (slot, indices) in enumerate(ends):
            start = frame[slot].position(indices(frame), is_write=number == 1)
            strides = (stride if number == strided_end else run, 1)
            parts.append(MemRef(frame[slot].window, Layout((count // run, run), strides, start)))
            (low, high), (first, end) = parts[-1].layout.bounds, frame[slot].layout.bounds
            if low < first or high > end:
                raise Fault(
                    "out-of-bounds",
                    f"moves {count} elements from element {list(indices(frame))} on, which is out "
                    f"of bounds for a memref of {frame[slot].describe()}",
                )
        parts[0].copy_to(parts[1])

    return step


@runs("memref.dma_start")
def _dma_start(compiler: Compiler, op: ops.DmaStartOp) -> Step:
    places = op.source, op.target, op.tag
    source, target, tag = ((memref, compiler.reader(indices)) for memref, indices in places)
    return transfer(compiler, source, target, tag, [op.num_elements, *op.striding])


@runs("memref.dma_wait")
def _dma_wait(compiler: Compiler, op: ops.DmaWaitOp) -> Step:
    return check_tag(compiler, op.tag.memref, compiler.reader(op.tag.indices))


@runs("memref.prefetch")
def _nothing(compiler: Compiler, op: Operation) -> None:
    return None
