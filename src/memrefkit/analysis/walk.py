"""Walking a module, one function at a time."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Final

from memrefkit.analysis.calls.callees import Callees
from memrefkit.analysis.calls.following import run_call
from memrefkit.analysis.control import branches
from memrefkit.analysis.control.branches import run_region
from memrefkit.analysis.control.loops import run_loop
from memrefkit.analysis.events import End
from memrefkit.analysis.integers.conditions import INPUT
from memrefkit.analysis.ops import effects, scalars, structured, tensors, vectors, views
from memrefkit.analysis.ops.opaque import run_opaque, run_unknown_regions
from memrefkit.analysis.ops.quantities import compute
from memrefkit.analysis.state import Grid, Handler, Listener, State, ignore, is_followed
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.arithmetic import Arithmetic, ConstantLike
from memrefkit.ir.interfaces.control import Forwarding, LoopLike, RegionChoice, WhileLike
from memrefkit.ir.interfaces.lanes import Rearrangement
from memrefkit.ir.interfaces.structured import LoopIndex, StructuredOp
from memrefkit.ir.interfaces.symbols import CallLike, FunctionLike, GlobalLike, SymbolReference
from memrefkit.ir.interfaces.threads import Launch, SharedMemory, ThreadQuery, is_kernel
from memrefkit.ir.interfaces.values import Computation, DestinationStyle, RankedType, ViewLike
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.symbols import SymbolTables


def _defer(state: State, op: Operation) -> None:
    if not state.is_replay and state.log.call is None:
        state.nested.append(op)


def _choose(state: State, op: RegionChoice) -> None:
    if all(len(region.blocks) <= 1 for region in op.regions):
        branches.run_choice(state, op)
    elif list(op.guards()) == [()]:
        branches.receive(state, op.results, run_region(state, op.regions[0]))
    else:
        run_unknown_regions(state, op)


def _repeat(state: State, op: LoopLike | WhileLike) -> None:
    """With an opaque terminator, what a loop carries is not known, nor whether it goes on."""
    is_while = isinstance(op, WhileLike)
    for region in op.regions[: 1 + is_while]:
        blocks = region.blocks
        if len(blocks) != 1 or (isinstance(blocks[0].last, OpaqueOp) and (op.results or is_while)):
            run_unknown_regions(state, op)
            return
    if isinstance(op, WhileLike):
        from memrefkit.analysis.control.while_loops import run_while

        run_while(state, op)
    else:
        run_loop(state, op)


def _run_structured(state: State, op: StructuredOp) -> None:
    """Of another dialect's type we do not know the sizes, and so not the loops."""
    if all(isinstance(one.type, RankedType) for one in op.destinations):
        structured.run_body(state, op)
    elif op.regions:
        run_unknown_regions(state, op)


def _threads() -> ModuleType:
    """Most files have no use for it."""
    return import_module("memrefkit.analysis.ops.threads")


#: For an op's regions or its results; the first that it is counts.
_BY_INTERFACE: Final[dict[type, Handler]] = {
    FunctionLike: _defer,
    RegionChoice: _choose,
    LoopLike: _repeat,
    WhileLike: _repeat,
    CallLike: run_call,
    Launch: lambda state, op: _threads().run_launch(state, op),
    ThreadQuery: lambda state, op: _threads().run_query(state, op),
    SharedMemory: lambda state, op: _threads().run_shared_memory(state, op),
    StructuredOp: _run_structured,
    LoopIndex: structured.run_index,
    ViewLike: views.run_view,
    ConstantLike: scalars.run_constant,
    Rearrangement: vectors.run_rearrangement,
    GlobalLike: effects.define_global,
    SymbolReference: effects.refer_to_global,
}


def _has_effects(definition: type[Operation]) -> bool:
    """A call's are those of its callee, unless it declares others."""
    if definition.effects is Operation.effects:
        return not (
            definition.is_pure or definition.is_terminator or issubclass(definition, CallLike)
        )
    return definition.effects is not Forwarding.effects


def _each_handler_of(definition: type[Operation]) -> Iterator[Handler]:
    if issubclass(definition, OpaqueOp):
        yield run_opaque
        return
    if _has_effects(definition):
        yield effects.run_effects
    if handler := next(
        (h for one, h in _BY_INTERFACE.items() if issubclass(definition, one)), None
    ):
        yield handler
    elif issubclass(definition, Arithmetic):
        yield tensors.or_elementwise(scalars.HANDLERS.get(definition.computes))
    elif definition.is_symbol_table:
        yield _defer
    elif definition.schema.fields["regions"]:
        yield run_unknown_regions
    elif issubclass(definition, Forwarding) and not definition.is_terminator:
        yield views.forward
    elif definition.is_pure and not issubclass(definition, Computation):
        yield effects.expose_operands
    if issubclass(definition, Computation):
        yield compute
    if issubclass(definition, DestinationStyle):
        yield tensors.tie_results
    if definition.is_terminator:
        yield effects.hand_out


@cache
def _handlers_of(definition: type[Operation]) -> list[Handler]:
    """From the interfaces that it has. No dialect is imported."""
    return list(_each_handler_of(definition))


def walk(
    roots: Sequence[Operation], faulty: Collection[Operation], listen: Callable[[State], Listener]
) -> None:
    """Walk each function that holds no faulty op, and the ops outside functions.

    Each gets a new state, and `listen` gives the listener for its events.
    """
    symbols, skipped = SymbolTables(), spoiled_by(faulty)
    callees = Callees(symbols, roots, skipped)
    pending, seen = [*reversed(roots)], set()
    while pending:
        unit = pending.pop()
        if unit not in seen and not (unit in skipped and isinstance(unit, FunctionLike)):
            seen.add(unit)
            pending += reversed(walk_unit(unit, symbols, callees, skipped, listen).nested)


def walk_unit(
    unit: Operation,
    symbols: SymbolTables,
    callees: Callees,
    skipped: frozenset[Operation],
    listen: Callable[[State], Listener | None] | None = None,
) -> State:
    """Walk one function, or the ops of a module outside its functions. Gives the last state."""
    state = State(_handlers_of, unit, symbols, callees, skipped)
    with state.atoms:
        state.emit = (listen and listen(state)) or ignore
        for region in unit.regions:
            for entry in region.blocks[:1]:
                state.depths[entry] = 0
                for argument in entry.arguments:
                    if is_followed(argument.type):
                        state.meanings[argument] = state.unknown(argument, INPUT)
            if isinstance(unit, FunctionLike) and region.blocks and is_kernel(unit):
                _threads().run_body(state, unit, Grid())
            else:
                run_region(state, region)
        state.emit(End(unit))
    # The listener refers back to the state, and the commands run with no cycle collector.
    state.emit = ignore
    return state


def spoiled_by(faulty: Collection[Operation]) -> frozenset[Operation]:
    """What must not be walked. The verifier passes over the users of a malformed op too."""
    malformed = [op for op in faulty if not op.is_well_formed]
    users = [user for op in malformed for result in op.results for user in result.users]
    return frozenset([_unit_around(op) for op in [*faulty, *users]])


def _unit_around(faulty: Operation) -> Operation:
    """The function around a faulty op; or else the outermost op around it in its module."""
    op = faulty
    while True:
        parent = op.parent_op
        is_function = isinstance(op, FunctionLike) or (op.regions and op.symbol_name is not None)
        if is_function or parent is None or parent.is_symbol_table:
            return op
        op = parent
