"""Stopping a `while` loop, or a cycle of branches, that does not end."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from memrefkit.graphs import reachable
from memrefkit.ir.builtin.types import FloatType, IndexType, IntegerType
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.interfaces.control import BranchLike, Forwarding, WhileLike
from memrefkit.ir.interfaces.effects import Read, Require
from memrefkit.ir.interfaces.symbols import CallLike
from memrefkit.ir.verification.dominance import successors_of
from memrefkit.runtime.interpreter.faults import Fault
from memrefkit.runtime.interpreter.python_code import tuple_of

if TYPE_CHECKING:
    from memrefkit.runtime.interpreter.compiler import Compiler

#: A power of two.
_TRIPS_BETWEEN_LOOKS = 1024


class LoopWatch:
    """Counts the trips of one loop, and now and then looks at the arguments of its first block.

    If those that decide its way have come back to earlier values, it surely never ends. Threads
    and parallel iterations are not watched, as one may be waiting for another.
    """

    def __init__(
        self, compiler: Compiler, header: Block, blocks: Callable[[], Sequence[Block]]
    ) -> None:
        self._compiler, self._header, self._blocks = compiler, header, blocks
        self._trips, self._earlier = compiler.code.new_name(), compiler.code.new_name()

    def write_entry(self) -> None:
        self._compiler.code.line(f"{self._trips} = {self._earlier} = 0")

    def write_trip(self) -> None:
        """Once the arguments for the next trip are set."""
        compiler, trips, earlier = self._compiler, self._trips, self._earlier
        if compiler.mode == "serial":
            arguments = tuple_of(compiler.names(self._header.arguments))
            look = compiler.code.call(self._look, trips, earlier, arguments)
            compiler.code.line(f"{trips} += 1")
            compiler.code.line(f"if not {trips} % {_TRIPS_BETWEEN_LOOKS}: {earlier} = {look}")

    def _look(self, trips: int, earlier: object, arguments: Sequence[Any]) -> object:
        """Gives the state to compare with next time: as in Brent's method, a new one ever later."""
        budget = self._compiler.program.options.budget
        if budget and trips > budget.most_trips:
            message = f"seems never to leave its loop, which is still running after {trips} trips"
            raise Fault("endless-loop", message)
        if self._deciding is None:
            return earlier
        state = [arguments[one.position] for one in self._deciding]
        if state == earlier:
            pairs = zip(self._deciding, state, strict=True)
            values = ", ".join(f"{one.name or '?'} = {value}" for one, value in pairs)
            reason = f"it comes back to {values}" if state else "nothing that it tests changes"
            raise Fault("endless-loop", f"never leaves its loop: {reason}")
        return earlier if trips & trips - 1 else state

    @cached_property
    def _deciding(self) -> list[Value] | None:
        """The arguments on which its branches depend; None if they depend on more."""
        ops = [op for block in self._blocks() for op in block]
        has_externals = bool(self._compiler.program.options.externals)
        if not ops or (has_externals and any(op.walk(CallLike) for op in ops)):
            return None  # a Python function may end the run
        needed = _tested_values(self._header, ops)
        makers = [op for op in ops if not needed.isdisjoint(op.results)]
        if not (all(map(_is_pure, makers)) or all(map(_changes_nothing, ops))):
            return None
        deciding = [one for one in self._header.arguments if one in needed]
        is_plain = all(isinstance(v.type, IntegerType | IndexType | FloatType) for v in deciding)
        return deciding if is_plain else None


def watch_of_while(compiler: Compiler, op: WhileLike) -> LoopWatch:
    def blocks() -> list[Block]:
        return [block for region in op.regions for block in region.blocks]

    return LoopWatch(compiler, op.before_block, blocks)


def watches_of_cycles(compiler: Compiler, numbers: dict[Block, int]) -> dict[Block, LoopWatch]:
    """For each block that is branched back to. The `numbers` are in reverse postorder."""
    edges = [(target, source) for source in numbers for target in successors_of(source)]
    latches: dict[Block, list[Block]] = {}
    for target, source in edges:
        if numbers[target] <= numbers[source]:
            latches.setdefault(target, []).append(source)

    def blocks(header: Block) -> list[Block]:
        """None of a cycle that can be entered at another block."""
        inside = reachable([header, *latches[header]], [one for one in edges if one[0] != header])
        return list(inside) if min(map(numbers.__getitem__, inside)) == numbers[header] else []

    return {header: LoopWatch(compiler, header, partial(blocks, header)) for header in latches}


def _tested_values(header: Block, ops: Sequence[Operation]) -> set[Value]:
    """The conditions of a loop's branches, and all that they are computed from."""
    branches: list[Forwarding] = [op for op in ops if isinstance(op, BranchLike)]
    # A branch's operands are its conditions, and then what it hands to its successors.
    tested = [
        value
        for op in ops
        if isinstance(op, BranchLike)
        for value in op.operands[: len(op.operands) - sum(len(edge.values) for edge in op.edges)]
    ]
    if isinstance(loop := header.parent_op, WhileLike) and header is loop.before_block:
        branches.append(loop)
        tested += header.last.operands[:1] if header.last else ()
    sources = [
        pair
        for op in branches
        for flow in op.flows()
        for received in flow.received
        for passed in flow.passed
        for pair in zip(received, passed, strict=True)
    ]
    for op in ops:
        used = [value for inner in op.walk() for value in inner.operands]
        sources += [(result, value) for result in op.results for value in used]
    return reachable(tested, sources)


def _is_pure(op: Operation) -> bool:
    return all(not isinstance(one, CallLike) and not list(one.effects()) for one in op.walk())


def _changes_nothing(op: Operation) -> bool:
    return all(
        not isinstance(one, CallLike) and all(isinstance(e, Read | Require) for e in one.effects())
        for one in op.walk()
    )
