"""Copying whole memrefs, and bursts of elements."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.dialects.memref.base import memref_type
from memrefkit.ir.interfaces.effects import Burst, Read, Write
from memrefkit.layout.strided import Layout
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.interfaces.accesses import subscripts
from memrefkit.runtime.interpreter.interfaces.quantities import numbers
from memrefkit.runtime.interpreter.python_code import tuple_of
from memrefkit.runtime.interpreter.values.memrefs import MemRef
from memrefkit.runtime.interpreter.values.quota import check_sizes


def copy(compiler: Compiler, read: Read, write: Write) -> None:
    """Of whole memrefs, or of a burst, which is done at once."""
    code, source, target = compiler.code, read.elements, write.elements
    if memref_type(read.value).element_type != memref_type(write.value).element_type:
        raise Unsupported("the element types of its source and its target differ")
    if source is None and target is None:
        code.line(code.call(_copy_all, *compiler.names([read.value, write.value])))
        return
    if not (isinstance(source, Burst) and isinstance(target, Burst)):
        raise Unsupported
    count, *striding = numbers(compiler, [source.count, *(source.striding or target.striding)])
    run, ends = striding[1] if striding else count, []
    for memref, burst in (read.value, source), (write.value, target):
        stride = numbers(compiler, burst.striding)[0] if burst.striding else run
        ends.append(
            tuple_of([compiler.name(memref), tuple_of(subscripts(compiler, memref, burst)), stride])
        )
    code.line(code.call(_transfer, count, run, *ends))


def _copy_all(source: MemRef, target: MemRef) -> None:
    have, want = list(source.layout.sizes), list(target.layout.sizes)
    if have != want:
        raise Fault("shape-mismatch", f"copies a memref of sizes {have} to one of sizes {want}")
    source.copy_to(target)


def _transfer(count: int, run: int, *ends: tuple[MemRef, Sequence[int], int]) -> None:
    """Each end has the indices of its first element, and the stride from one run to the next."""
    check_sizes([count])
    if not count:
        return
    if run <= 0 or count % run:
        raise Fault("shape-mismatch", f"cannot move {count} elements in runs of {run}")
    source, target = [
        burst_of(memref, indices, count // run, run, stride, is_write=bool(number))
        for number, (memref, indices, stride) in enumerate(ends)
    ]
    source.copy_to(target)


def burst_of(
    memref: MemRef, indices: Sequence[int], runs: int, run: int, stride: int, is_write: bool = False
) -> MemRef:
    """Some runs of elements that follow each other in memory, as the rows of a matrix."""
    layout = Layout((runs, run), (stride, 1), memref.position(indices, is_write))
    (low, high), (first, end) = layout.bounds, memref.layout.bounds
    if low < first or high > end:
        raise Fault(
            "out-of-bounds",
            f"moves {runs * run} elements from element {list(indices)} on, which is out of bounds "
            f"for a memref of {memref.describe()}",
        )
    return MemRef(memref.window, layout)
