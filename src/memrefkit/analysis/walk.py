"""Walking a module, one function at a time."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from memrefkit.analysis import branches, integer_ops, loops, memory_ops, view_ops
from memrefkit.analysis.blocks import run_region
from memrefkit.analysis.callees import Callees
from memrefkit.analysis.conditions import INPUT
from memrefkit.analysis.events import EarlyEnd, Event
from memrefkit.analysis.foreign_ops import run_call, run_foreign
from memrefkit.analysis.state import Handler, State, is_followed
from memrefkit.analysis.terms import interned
from memrefkit.ir.core import Operation
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.symbols import SymbolTables

Listener = Callable[[Event | EarlyEnd], None]


def _ignore(state: State, op: object) -> None:
    """An op with no bearing on memory or indices."""


def _defer(state: State, op: Operation) -> None:
    if not state.is_replay:
        state.nested.append(op)


def _execute_region(state: State, op: Operation) -> None:
    branches.receive(state, op.results, run_region(state, op.regions[0]))


def _unless_opaquely_ended(handler: Handler) -> Handler:
    """With an opaque terminator, what a loop carries is not known, nor whether it goes on."""

    def handle(state: State, op: Operation) -> None:
        ends = [block.last for region in op.regions for block in region.blocks]
        is_opaque = any(isinstance(end, OpaqueOp) for end in ends)
        (run_foreign if is_opaque and (op.results or len(ends) > 1) else handler)(state, op)

    return handle


_BY_NAME: dict[str, Handler] = {
    **integer_ops.HANDLERS,
    **memory_ops.HANDLERS,
    **view_ops.HANDLERS,
    **branches.HANDLERS,
    **{name: _unless_opaquely_ended(handler) for name, handler in loops.HANDLERS.items()},
    "scf.execute_region": _execute_region,
    "func.call": run_call,
    "func.func": _defer,
    "builtin.module": _defer,
}


class _Handlers(dict[type, Handler]):
    """By class, since an opaque op may bear the name of a modelled one. No dialect is imported."""

    def __missing__(self, definition: type[Operation]) -> Handler:
        if issubclass(definition, OpaqueOp):
            handler: Handler = run_foreign
        else:
            default = run_foreign if definition.schema.fields["regions"] else _ignore
            handler = _BY_NAME.get(definition.name, default)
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
