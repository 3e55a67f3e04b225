"""Running atomic updates and `memref.realloc`."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.dialects.memref import AtomicRMWOp, GenericAtomicRMWOp, ReallocOp
from memrefkit.layout.strided import Layout
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.interfaces.accesses import write_load, write_store
from memrefkit.runtime.interpreter.interfaces.allocations import check_freeable
from memrefkit.runtime.interpreter.interfaces.elementwise import combine
from memrefkit.runtime.interpreter.interfaces.quantities import sequence
from memrefkit.runtime.interpreter.values.memrefs import MemRef, new_memref


@runs(AtomicRMWOp, alone=True)
def _atomic(compiler: Compiler, op: AtomicRMWOp) -> None:
    indices, old = compiler.names(op.indices), compiler.name(op.result)
    if op.kind == "assign" and not op.result.is_used:  # so it may never have been written
        new = compiler.name(op.value)
    else:
        new = compiler.code.new_name()
        write_load(compiler, op.memref, indices, old)
        combine(compiler.code, op.kind, op.result.type, [old, compiler.name(op.value)], new)
    write_store(compiler, op.memref, indices, new)


@runs(GenericAtomicRMWOp, alone=True)
def _generic_atomic(compiler: Compiler, op: GenericAtomicRMWOp) -> None:
    indices, old = compiler.names(op.indices), compiler.name(op.result)
    write_load(compiler, op.memref, indices, old)
    compiler.define(op.current_value, old)
    compiler.region(op.body_region, [new := compiler.code.new_name()])
    write_store(compiler, op.memref, indices, new)


@runs(ReallocOp, alone=True)
def _reallocate(compiler: Compiler, op: ReallocOp) -> None:
    def reallocate(memref: MemRef, sizes: Sequence[int]) -> MemRef:
        window, layout = memref
        window.allocation.check_alive("reads")
        check_freeable(window.allocation)
        new = new_memref(Layout.row_major(sizes), window.element, "heap", op, op.alignment)
        kept = (min(*sizes, *layout.sizes),)
        source = MemRef(window, layout._replace(sizes=kept))
        source.copy_to(MemRef(new.window, Layout.row_major(kept)))
        window.allocation.release(op)
        return new

    compiler.apply(op, reallocate, compiler.name(op.source), sequence(compiler, op.sizes))
