"""Running the memref ops that make and free memory."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from memrefkit.dialects import affine, func, scf
from memrefkit.dialects import memref as ops
from memrefkit.ir.core import Operation
from memrefkit.ir.dense import DenseElementsAttr
from memrefkit.ir.memref_type import MemRefType
from memrefkit.layout.strided import Layout
from memrefkit.runtime.interpreter.compiler import ALLOCAS, Compiler, Frame, Step, runs
from memrefkit.runtime.interpreter.elementwise import dense_values
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.memory import WRITTEN_BYTE, Allocation, Kind, MemRef, new_memref
from memrefkit.runtime.interpreter.views import strided_reading

_Scope = (
    func.FuncOp
    | ops.AllocaScopeOp
    | affine.ForOp
    | affine.ParallelOp
    | scf.ForOp
    | scf.ParallelOp
    | scf.ForallOp
)


def _layout(type: MemRefType, sizes: Sequence[int], symbols: Sequence[int] = ()) -> Layout:
    if type.has_identity_layout:
        return Layout.row_major(sizes)
    (address,), origin = type.affine_map.results, [0] * type.rank
    offset = address.evaluate(origin, symbols)
    units = [[int(dim == unit) for dim in range(type.rank)] for unit in range(type.rank)]
    strides = [address.evaluate(unit, symbols) - offset for unit in units]
    return Layout(tuple(sizes), tuple(strides), offset)


@runs("memref.alloc", "memref.alloca")
def _allocate(compiler: Compiler, op: ops.AllocLikeOp) -> Step:
    type, is_stack = strided_reading(op.result_type), isinstance(op, ops.AllocaOp)
    sizes, symbols = compiler.reader(op.sizes), compiler.reader(op.symbols)
    kind: Kind = "stack" if is_stack else "heap"
    if is_stack:
        compiler.scopes.add(next(one for one in op.ancestors() if isinstance(one, _Scope)))

    def allocate(frame: Frame) -> list[MemRef]:
        layout = _layout(type, sizes(frame), symbols(frame))
        memref = new_memref(layout, type.element_type, kind, op, op.alignment)
        if is_stack:
            frame[ALLOCAS].add(memref.window.allocation)
        return [memref]

    return compiler.step(op, allocate)


@runs("memref.alloca_scope")
def _alloca_scope(compiler: Compiler, op: ops.AllocaScopeOp) -> Step:
    run = compiler.in_scope(op, compiler.region(op.body_region))
    return compiler.step(op, lambda frame: run(frame, ()))


def _check_freeable(allocation: Allocation) -> None:
    if allocation.kind in ("stack", "global"):
        what = "stack memory" if allocation.kind == "stack" else "a global"
        raise Fault("invalid-free", f"frees {what}", *allocation.history)
    if allocation.death is not None:
        raise Fault("double-free", "frees memory that has been freed", *allocation.history)


@runs("memref.dealloc")
def _deallocate(compiler: Compiler, op: ops.DeallocOp) -> Step:
    def free(memref: MemRef) -> None:
        _check_freeable(memref.window.allocation)
        memref.window.allocation.release(op)

    return compiler.apply(op, free)


@runs("memref.realloc")
def _reallocate(compiler: Compiler, op: ops.ReallocOp) -> Step:
    def reallocate(sources: Sequence[MemRef], sizes: Sequence[int]) -> MemRef:
        window, layout = sources[0]
        window.allocation.check_alive("reads")
        _check_freeable(window.allocation)
        new = new_memref(Layout.row_major(sizes), window.element, "heap", op, op.alignment)
        kept = (min(*sizes, *layout.sizes),)
        source = MemRef(window, layout._replace(sizes=kept))
        source.copy_to(MemRef(new.window, Layout.row_major(kept)))
        window.allocation.release(op)
        return new

    return compiler.apply(op, reallocate, [op.source], op.sizes)


def _initialize(memref: MemRef, elements: DenseElementsAttr) -> None:
    window = memref.window
    if elements.element_size == window.size and window.readable:
        rows = window.allocation.memory.reshape(-1, window.size)
        rows[:] = np.frombuffer(elements.stored_data, np.uint8).reshape(-1, window.size)
    else:
        for position, value in enumerate(dense_values(elements)):
            window.cells[position] = value
    window.allocation.marks[:] = WRITTEN_BYTE


def _global(definition: ops.GlobalOp, value: DenseElementsAttr | None) -> MemRef:
    type = strided_reading(definition.type)
    name, layout = f"@{definition.symbol_name}", Layout.row_major(type.shape)
    if definition.is_declaration:
        raise Unsupported(f"{name} is defined elsewhere")
    if not definition.is_uninitialized and value is None:
        raise Unsupported(f"the value of {name} is not in the file as dense elements")
    if not type.has_identity_layout and type.strided != layout:
        raise Unsupported(f"{name} is not laid out row by row")
    memref = new_memref(layout, type.element_type, "global", definition, definition.alignment)
    if value is not None:
        _initialize(memref, value)
    if definition.is_constant:
        memref.window.allocation.memory.flags.writeable = False
        memref.window.writable = 0
    return memref


@runs("memref.get_global")
def _get_global(compiler: Compiler, op: ops.GetGlobalOp) -> None:
    definition = op.definition(compiler.program.symbols)
    known: dict[Operation, MemRef] = compiler.program.globals
    if definition is None:
        raise Unsupported(f"{op.symbol} is not a 'memref.global'")
    if definition not in known:
        value = compiler.program.resources.elements(definition.initial_value)
        known[definition] = _global(definition, value)
    compiler.define(op.result, known[definition])
