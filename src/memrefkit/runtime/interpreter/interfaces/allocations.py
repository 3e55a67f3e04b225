"""Making and freeing memory."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any
from weakref import WeakSet

from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.effects import Allocate, FreeOwned
from memrefkit.ir.interfaces.threads import owner_of
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.interfaces.quantities import sequence
from memrefkit.runtime.interpreter.python_code import tuple_of
from memrefkit.runtime.interpreter.values.layouts import allocated_layout, strided_reading
from memrefkit.runtime.interpreter.values.memory import Allocation, Kind
from memrefkit.runtime.interpreter.values.memrefs import MemRef, new_memref


def allocate(
    compiler: Compiler, op: Operation, effect: Allocate, is_of_block: bool = False
) -> None:
    if not isinstance(effect.value.type, MemRefType):
        raise Unsupported
    type = strided_reading(effect.value.type)
    sizes = effect.sizes or [size for size in type.shape if isinstance(size, int)]
    if len(sizes) != type.rank or (
        not type.has_identity_layout and len(effect.symbols) != type.affine_map.num_symbols
    ):
        raise Unsupported(f"it does not say what each '?' of '{type}' is")
    is_of_block |= belongs_to_block(compiler, effect.value)
    element = compiler.sized(type.element_type)
    kind: Kind = "stack" if effect.on_stack or is_of_block else "heap"

    def new(sizes: Sequence[int], symbols: Sequence[int], scope: WeakSet[Allocation]) -> MemRef:
        layout = allocated_layout(type, sizes, symbols)
        memref = new_memref(layout, element, kind, op, effect.alignment)
        if effect.on_stack and not is_of_block:
            scope.add(memref.window.allocation)
        return memref

    lists = sequence(compiler, sizes), sequence(compiler, effect.symbols)
    make = partial(compiler.device.of_block, effect.value, new) if is_of_block else new
    compiler.define(effect.value, compiler.code.call(make, *lists, compiler.allocas))


def belongs_to_block(compiler: Compiler, memref: Value) -> bool:
    """Whether all the threads of a block get one buffer for it, which lasts as long as they do."""
    return compiler.mode == "thread" and owner_of(memref.type) == "block"


def check_freeable(allocation: Allocation) -> None:
    if allocation.kind in ("stack", "global"):
        what = "stack memory" if allocation.kind == "stack" else "a global"
        raise Fault("invalid-free", f"frees {what}", *allocation.history)
    if allocation.death is not None:
        raise Fault("double-free", "frees memory that has been freed", *allocation.history)


def free(memref: MemRef, op: Operation) -> None:
    check_freeable(memref.window.allocation)
    memref.window.allocation.release(op)


def free_owned(compiler: Compiler, op: Operation, effect: FreeOwned) -> None:
    def run(memrefs: Sequence[MemRef], flags: Sequence[int], retained: Sequence[MemRef]) -> Any:
        owned = {
            one.window.allocation: one for one, flag in zip(memrefs, flags, strict=True) if flag
        }
        kept = [one.window.allocation for one in retained]
        for allocation, memref in owned.items():
            if allocation not in kept:
                free(memref, op)
        return [-(allocation in owned) for allocation in kept]

    lists = effect.values, effect.conditions, effect.retained
    call = compiler.code.call(run, *[tuple_of(compiler.names(values)) for values in lists])
    compiler.code.line(f"{tuple_of(compiler.names(effect.ownerships))} = {call}")
