"""The meaning of launches: a parallel loop over blocks, around one over the threads of each."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.analysis.buffers import Allocation, Place
from memrefkit.analysis.control.branches import run_region
from memrefkit.analysis.integers.atoms import Trip
from memrefkit.analysis.integers.conditions import FOREIGN, Unknown, at_most, below
from memrefkit.analysis.integers.terms import Term, highest
from memrefkit.analysis.log import Order, Scope
from memrefkit.analysis.ops.effects import allocate
from memrefkit.analysis.ops.quantities import size_of
from memrefkit.analysis.state import Grid, State
from memrefkit.ir.builtin.types import INDEX
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.effects import Allocate
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.ir.interfaces.threads import (
    COUNT_OF,
    KNOWN_SIZES,
    Coordinate,
    Launch,
    SharedMemory,
    ThreadBody,
    ThreadQuery,
    known_size,
)

#: No device has more, so a global id does not overflow.
_MOST: dict[Coordinate, int] = {
    "block_dim": 2**16,
    "num_subgroups": 2**16,
    "subgroup_size": 128,
}
_MOST_OF_OTHERS = 2**31 - 1


def run_launch(state: State, op: Launch) -> None:
    assert isinstance(op, ThreadBody)
    run_body(state, op, launch_grid(state, op))


def launch_grid(state: State, op: Launch) -> Grid:
    grid = Grid()
    levels = op.block_size, op.grid_size, op.cluster_size
    for count, values in zip(KNOWN_SIZES, levels, strict=True):
        grid.terms |= {(count, axis): size_of(state, one) for axis, one in enumerate(values)}
    grid.shared_bytes = 0 if op.shared_bytes is None else size_of(state, op.shared_bytes)
    return grid


def run_body(state: State, op: Operation, grid: Grid) -> None:
    """Walk what each thread of a launch runs. An empty `grid` stands for any launch of a kernel."""
    if any(highest(size) <= 0 for size in grid.terms.values()):
        return
    outer, state.grid, start = state.grid, grid, len(state.path.steps)
    body = op if isinstance(op, ThreadBody) else None
    arguments = {place: value for value, place in body.coordinates().items()} if body else {}
    sizes = {
        count: [_count(state, op, count, axis) for axis in range(3)]
        for count in ("grid_dim", "block_dim")
    }
    scopes = []
    levels: Sequence[tuple[Coordinate, Order, Sequence[Value]]] = (
        ("block_id", "unsynchronized", body.workgroup_memory if body else ()),
        ("thread_id", "parallel", body.private_memory if body else ()),
    )
    for level, order, memory in levels:
        state.depth += 1
        scopes.append(scope := state.log.open(order))
        _begin(state, op, scope, level, sizes[COUNT_OF[level]], arguments)
        for value in memory:
            allocate(state, op, Allocate(value, on_stack=True))
    grid.depth = state.depth
    for (coordinate, axis), value in arguments.items():
        state.meanings[value] = _coordinate(state, op, coordinate, axis)
    run_region(state, op.regions[0])
    for scope in reversed(scopes):
        state.log.close(scope, ran=True)
        state.depth -= 1
    state.path.leave(start)
    state.grid = outer


def _begin(
    state: State,
    op: Operation,
    scope: Scope,
    level: Coordinate,
    sizes: Sequence[Term],
    arguments: dict[tuple[Coordinate, int], Value],
) -> None:
    trips = []
    for axis, size in enumerate(sizes):
        state.grid.terms[level, axis] = 0
        if size != 1:
            name = f"{level}.{'xyz'[axis]}"
            variable = arguments.get((level, axis)) or Value(INDEX, op.regions[0].blocks[0], name)
            trips.append(Trip(size, 1, state.depth, 0, variable))
            state.grid.terms[level, axis] = trips[-1]
    state.path.steps += trips
    scope.op, scope.loop_depth, scope.spans = op, state.depth, sizes
    # A kernel that says nothing of its sizes may be meant for a single thread.
    scope.trips = () if (COUNT_OF[level], 0) in state.grid.guessed else trips


def run_query(state: State, op: ThreadQuery) -> None:
    coordinate, axis, limit = op.coordinate, op.axis, op.limit
    term = state.meanings[op.results[0]] = _coordinate(state, op, coordinate, axis)
    count = COUNT_OF.get(coordinate)
    if isinstance(term, Trip) and count and (variable := term.variable) and not variable.is_used:
        # Messages call an id by the name that the program has for it.
        term.variable = Value(INDEX, variable.owner, op.results[0].name or variable.name)
    elif isinstance(term, Unknown):
        term.name = term.name or op.results[0].name
    size = term if count is None else state.grid.terms.get((count, axis))
    if isinstance(term, Unknown) and count and size is not None:
        state.path.assume(below(term, size))
    if limit is not None and limit > 0 and not isinstance(term, int):
        if not isinstance(term, Trip):
            state.path.assume(at_most(term, limit - bool(count or coordinate == "global_id")))
        elif not isinstance(term.span, int):
            state.path.assume(at_most(term.span, limit))


def _coordinate(state: State, op: Operation, coordinate: Coordinate, axis: int) -> Term:
    grid = state.grid
    if (known := grid.terms.get((coordinate, axis))) is not None:
        return known
    if coordinate == "global_id":
        parts: Sequence[Coordinate] = "block_id", "block_dim", "thread_id"
        block, size, thread = [_coordinate(state, op, one, axis) for one in parts]
        return block * size + thread if grid.depth else _unknown(state, 0, 2**47)
    if coordinate not in COUNT_OF:
        return _count(state, op, coordinate, axis)
    term = _unknown(state, 0, highest(_count(state, op, COUNT_OF[coordinate], axis)) - 1)
    if state.depth == grid.depth:  # the iterations of a parallel loop may be other threads
        grid.terms[coordinate, axis] = term
    return term


def _unknown(state: State, low: int, high: int) -> Term:
    return low if low >= high else Unknown(None, FOREIGN, state.depth, low, high)


def _count(state: State, op: Operation, count: Coordinate, axis: int) -> Term:
    terms = state.grid.terms
    if (count, axis) not in terms:
        function = next((one for one in (op, *op.ancestors()) if isinstance(one, FunctionLike)), op)
        promised = known_size(function, count) if count in KNOWN_SIZES else None
        if promised and promised[axis] > 0:
            terms[count, axis] = promised[axis]
        else:
            # One that only bounds an id would be noise in a witness.
            name = None if isinstance(op, ThreadQuery) else f"{count}.{'xyz'[axis]}"
            terms[count, axis] = Unknown(name, FOREIGN, 0, 1, _MOST.get(count, _MOST_OF_OTHERS))
            state.grid.guessed.add((count, axis))
    return terms[count, axis]


def run_shared_memory(state: State, op: SharedMemory) -> None:
    grid, value = state.grid, op.results[0]
    if grid.shared_bytes is None:
        grid.shared_bytes = Unknown("the shared bytes", FOREIGN, 0, 0, _MOST_OF_OTHERS)
    sizes = [grid.shared_bytes]
    if grid.shared_memory is None:
        grid.shared_memory = Allocation("global", op, max(grid.depth - 1, 0))
        grid.shared_memory.describe(value.type, sizes, None)
    state.meanings[value] = state.fresh(value).of_sizes([Place(True, grid.shared_memory)], sizes)
