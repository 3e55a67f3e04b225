"""Making and freeing memory."""

from __future__ import annotations

from collections.abc import Sequence
from weakref import WeakSet

import numpy as np

from memrefkit.dialects.memref import ReallocOp
from memrefkit.ir.builtin.dense import DenseElementsAttr
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.effects import Allocate
from memrefkit.ir.interfaces.symbols import GlobalLike
from memrefkit.layout.strided import Layout
from memrefkit.runtime.interpreter.compiler import Compiler, runs
from memrefkit.runtime.interpreter.elementwise import dense_values
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.memory import Allocation, Kind, MemRef, new_memref
from memrefkit.runtime.interpreter.quantities import sequence
from memrefkit.runtime.interpreter.views import strided_reading


def _layout(type: MemRefType, sizes: Sequence[int], symbols: Sequence[int] = ()) -> Layout:
    if type.has_identity_layout:
        return Layout.row_major(sizes)
    (address,), origin = type.affine_map.results, [0] * type.rank
    offset = address.evaluate(origin, symbols)
    units = [[int(dim == unit) for dim in range(type.rank)] for unit in range(type.rank)]
    strides = [address.evaluate(unit, symbols) - offset for unit in units]
    return Layout(tuple(sizes), tuple(strides), offset)


def allocate(compiler: Compiler, op: Operation, effect: Allocate) -> None:
    if not isinstance(effect.value.type, MemRefType):
        raise Unsupported
    type = strided_reading(effect.value.type)
    sizes = effect.sizes or [size for size in type.shape if isinstance(size, int)]
    if len(sizes) != type.rank or (
        not type.has_identity_layout and len(effect.symbols) != type.affine_map.num_symbols
    ):
        raise Unsupported(f"it does not say what each '?' of '{type}' is")
    kind: Kind = "stack" if effect.on_stack else "heap"

    def new(sizes: Sequence[int], symbols: Sequence[int], scope: WeakSet[Allocation]) -> MemRef:
        layout = _layout(type, sizes, symbols)
        memref = new_memref(layout, type.element_type, kind, op, effect.alignment)
        if effect.on_stack:
            scope.add(memref.window.allocation)
        return memref

    lists = sequence(compiler, sizes), sequence(compiler, effect.symbols)
    compiler.define(effect.value, compiler.code.call(new, *lists, compiler.allocas))


def _check_freeable(allocation: Allocation) -> None:
    if allocation.kind in ("stack", "global"):
        what = "stack memory" if allocation.kind == "stack" else "a global"
        raise Fault("invalid-free", f"frees {what}", *allocation.history)
    if allocation.death is not None:
        raise Fault("double-free", "frees memory that has been freed", *allocation.history)


def free(memref: MemRef, op: Operation) -> None:
    _check_freeable(memref.window.allocation)
    memref.window.allocation.release(op)


@runs(ReallocOp, alone=True)
def _reallocate(compiler: Compiler, op: ReallocOp) -> None:
    def reallocate(memref: MemRef, sizes: Sequence[int]) -> MemRef:
        window, layout = memref
        window.allocation.check_alive("reads")
        _check_freeable(window.allocation)
        new = new_memref(Layout.row_major(sizes), window.element, "heap", op, op.alignment)
        kept = (min(*sizes, *layout.sizes),)
        source = MemRef(window, layout._replace(sizes=kept))
        source.copy_to(MemRef(new.window, Layout.row_major(kept)))
        window.allocation.release(op)
        return new

    compiler.apply(op, reallocate, compiler.name(op.source), sequence(compiler, op.sizes))


def _initialize(memref: MemRef, elements: DenseElementsAttr) -> None:
    window = memref.window
    if elements.element_size == window.size and window.readable:
        rows = window.allocation.memory.reshape(-1, window.size)
        rows[:] = np.frombuffer(elements.stored_data, np.uint8).reshape(-1, window.size)
    else:
        for position, value in enumerate(dense_values(elements)):
            window.cells[position] = value
    window.allocation.mark_written()


def new_global(definition: GlobalLike, value: DenseElementsAttr | None) -> MemRef:
    type = strided_reading(definition.type)
    name, layout = f"@{definition.symbol_name}", Layout.row_major(type.shape)
    if definition.contents is not None and value is None:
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
