"""Running an op from the effects that it declares."""

from __future__ import annotations

from itertools import combinations

from memrefkit.ir.builtin.attributes import quote
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.effects import (
    Access,
    Allocate,
    Barrier,
    Capture,
    Distinct,
    Elements,
    Free,
    FreeOwned,
    Read,
    Require,
    Unreachable,
    Write,
)
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.device import wait_for_block
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.interfaces import accesses, allocations, copies
from memrefkit.runtime.interpreter.values.memrefs import MemRef


@runs(Operation)
def _effects(compiler: Compiler, op: Operation) -> None:
    code, effects = compiler.code, list(op.effects())
    # A copy reads a memref, and then names it as the data that it writes.
    written = [effect.data for effect in effects if isinstance(effect, Write)]
    copied: dict[Value, Read] = {}
    for effect in effects:
        if isinstance(effect, Read) and effect.data is None and effect.value in written:
            copied[effect.value] = effect
        elif isinstance(effect, Write) and effect.data and _is_copy(effect, effect.data):
            copies.copy(compiler, copied.get(effect.data, Read(effect.data)), effect)
        elif isinstance(effect, Access):
            accesses.access(compiler, effect)
        elif isinstance(effect, Allocate):
            allocations.allocate(compiler, op, effect)
        elif isinstance(effect, Free):
            if not allocations.belongs_to_block(compiler, effect.value):
                code.line(
                    code.call(allocations.free, compiler.name(effect.value), code.constant(op))
                )
        elif isinstance(effect, Barrier):
            wait_for_block(compiler, op)
        elif isinstance(effect, Unreachable):
            code.line(code.call(_refuse_to_go_on))
        elif isinstance(effect, FreeOwned):
            allocations.free_owned(compiler, op, effect)
        elif isinstance(effect, Require):
            failure = code.call(_fail, code.constant(effect.message))
            code.line(f"if not {compiler.name(effect.condition)}: {failure}")
        elif isinstance(effect, Distinct):
            code.line(code.call(_check_distinct, *compiler.names(effect.values)))
        elif not isinstance(effect, Capture):
            raise Unsupported


def _is_copy(write: Write, data: Value) -> bool:
    return isinstance(data.type, BaseMemRefType) and not isinstance(write.elements, Elements)


def _fail(message: str) -> None:
    raise Fault("assertion", f"fails: {quote(message)}")


def _refuse_to_go_on() -> None:
    raise Fault("undefined-behavior", "is reached")


def _check_distinct(*memrefs: MemRef) -> None:
    for (first, one), (second, other) in combinations(enumerate(memrefs), 2):
        if one.overlaps(other):
            message = f"has the operands #{first} and #{second}, which share an element"
            raise Fault("bad-cast", message, *one.window.allocation.history)
