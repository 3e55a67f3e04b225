"""Walking a module, one function at a time."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from memrefkit.analysis import branches, integer_ops, memory_ops, view_ops
from memrefkit.analysis.blocks import run_region
from memrefkit.analysis.callees import Callees
from memrefkit.analysis.conditions import INPUT
from memrefkit.analysis.events import EarlyEnd, Event
from memrefkit.analysis.foreign_ops import run_call, run_foreign
from memrefkit.analysis.loops import run_loop
from memrefkit.analysis.quantities import compute
from memrefkit.analysis.state import Handler, State, is_followed
from memrefkit.analysis.terms import interned
from memrefkit.analysis.while_loops import run_while
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.arithmetic import Arithmetic, ConstantLike
from memrefkit.ir.interfaces.control import LoopLike, RegionChoice, WhileLike
from memrefkit.ir.interfaces.values import Computation
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.symbols import SymbolTables

Listener = Callable[[Event | EarlyEnd], None]


def _ignore(state: State, op: object) -> None:
    """An op with no bearing on memory or indices."""


def _defer(state: State, op: Operation) -> None:
    if not state.is_replay:
        state.nested.append(op)


def _choose(state: State, op: RegionChoice) -> None:
    if all(len(region.blocks) <= 1 for region in op.regions):
        branches.run_choice(state, op)
    elif list(op.guards()) == [()]:
        branches.receive(state, op.results, run_region(state, op.regions[0]))
    else:
        run_foreign(state, op)


def _repeat(state: State, op: LoopLike | WhileLike) -> None:
    """With an opaque terminator, what a loop carries is not known, nor whether it goes on."""
    is_while = isinstance(op, WhileLike)
    for region in op.regions[: 1 + is_while]:
        blocks = region.blocks
        if len(blocks) != 1 or (isinstance(blocks[0].last, OpaqueOp) and (op.results or is_while)):
            run_foreign(state, op)
            return
    if isinstance(op, WhileLike):
        run_while(state, op)
    else:
        run_loop(state, op)


_BY_INTERFACE: dict[type, Handler] = {
    ConstantLike: integer_ops.run_constant,
    Computation: compute,
    RegionChoice: _choose,
    LoopLike: _repeat,
    WhileLike: _repeat,
}

_BY_NAME: dict[str, Handler] = {
    **memory_ops.HANDLERS,
    **view_ops.HANDLERS,
    "cf.assert": lambda state, op: state.path.assume(state.meaning(op.operands[0])),
    "func.call": run_call,
    "func.func": _defer,
    "builtin.module": _defer,
}


class _Handlers(dict[type, Handler]):
    """By class, since an opaque op may bear the name of a modelled one. No dialect is imported."""

    def __missing__(self, definition: type[Operation]) -> Handler:
        if issubclass(definition, OpaqueOp):
            handler: Handler = run_foreign
        elif issubclass(definition, Arithmetic):
            handler = integer_ops.HANDLERS.get(definition.computes, _ignore)
        else:
            handler = run_foreign if definition.schema.fields["regions"] else _ignore
            for base in reversed(definition.__mro__):
                handler = _BY_INTERFACE.get(base, handler)
            handler = _BY_NAME.get(definition.name, handler)
        self[definition] = handler
        return handler


_HANDLERS = _Handlers()


def walk(
    roots: Sequence[Operation], faulty: Collection[Operation], listen: Callable[[State], Listener]
) -> None:
    """Walk each function that holds no faulty op, and the ops outside functions.

    Each gets a new state, and `listen` gives the listener for its events.
    """
    symbols, skipped = SymbolTables(), frozenset(map(_spoiled_by, faulty))
    callees = Callees(symbols, skipped)
    pending, seen = [*reversed(roots)], set()
    while pending:
        unit = pending.pop()
        if unit in seen or (unit in skipped and unit.name == "func.func"):
            continue
        seen.add(unit)
        state = State(_HANDLERS, symbols, callees, skipped)
        state.emit = listen(state)
        for region in unit.regions:
            for entry in region.blocks[:1]:
                state.depths[entry] = 0
                for argument in entry.arguments:
                    if is_followed(argument.type):
                        state.meanings[argument] = state.unknown(argument, INPUT)
            run_region(state, region)
        pending += reversed(state.nested)
        # The listener refers back to the state, and the commands run with no cycle collector.
        del state.emit
        interned.cache_clear()


def _spoiled_by(faulty: Operation) -> Operation:
    """The function around a faulty op; or else the outermost op around it in its module."""
    op = faulty
    while True:
        parent = op.parent_op
        is_function = op.name == "func.func" or (op.regions and op.symbol_name is not None)
        if is_function or parent is None or parent.name == "builtin.module":
            return op
        op = parent
