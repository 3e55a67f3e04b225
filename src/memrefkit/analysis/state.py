"""What the walk knows at one point of a function."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Final, TypeAlias, cast

from memrefkit.analysis.buffers import BUFFER_TYPES, Allocation, Buffer, FreshSymbols, merged_buffer
from memrefkit.analysis.calls.callees import Callees, CallRecord
from memrefkit.analysis.events import Call, EarlyEnd, Entry, Event, argument_for
from memrefkit.analysis.integers.atoms import choice
from memrefkit.analysis.integers.conditions import (
    ANY_DEPTH,
    FOREIGN,
    HIDDEN,
    INPUT,
    Condition,
    Unknown,
    either,
    unknown_condition,
)
from memrefkit.analysis.integers.path import Path
from memrefkit.analysis.integers.terms import AtomTable, Term
from memrefkit.analysis.log import Log
from memrefkit.analysis.solving.questions import Questions
from memrefkit.ir.builtin.attributes import IntegerAttr
from memrefkit.ir.builtin.types import INDEX, BaseTensorType, IndexType, IntegerType
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.arithmetic import Arithmetic
from memrefkit.ir.interfaces.effects import Read
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.ir.interfaces.threads import Coordinate
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.symbols import SymbolTables

#: A term for an integer, read as signed; a condition for an `i1`; a buffer for a memref
#: or a tensor.
Meaning: TypeAlias = "Term | Condition | Buffer"
Handler: TypeAlias = "Callable[[State, Any], None]"

Listener: TypeAlias = "Callable[[Event | EarlyEnd], None]"
_WIDEST: Final = 128
_OPS_TO_UNROLL: Final = 2000


def ignore(event: Event | EarlyEnd) -> None:
    """The listener for events that nobody waits for."""


def width_of(type: Type) -> int:
    """The bits of an integer or an index, or 0 for a type whose values are not followed."""
    if isinstance(type, IndexType):
        return 64
    return type.width if isinstance(type, IntegerType) and type.width <= _WIDEST else 0


def is_followed(type: Type) -> bool:
    return bool(width_of(type)) or isinstance(type, BUFFER_TYPES)


def renamed(meaning: Meaning, value: Value) -> Meaning:
    """The meaning for another value that is the same, so that messages name the right one."""
    if isinstance(meaning, Buffer) and meaning.value is not value:
        return meaning.alias(value)
    return meaning


def _states_a_number(op: OpaqueOp) -> bool:
    """Then it may be a constant."""
    if op.template is None:
        entries = (*op.attributes.items(), *(op.properties.entries if op.properties else ()))
        return any(isinstance(value, IntegerAttr) for _, value in entries)
    text = "".join([part for part in op.template() if isinstance(part, str)])
    return re.search(r"\b(\d|true\b|false\b)", text) is not None


class Grid:
    """What is known of the threads that run the current op."""

    def __init__(self) -> None:
        #: By coordinate and axis. Those of the counts that nothing tells are `guessed`.
        self.terms: dict[tuple[Coordinate, int], Term] = {}
        self.guessed: set[tuple[Coordinate, int]] = set()
        #: How many loops lie around a thread's ops, the two of its launch included; else 0.
        self.depth = 0
        self.shared_bytes: Term | None = None
        self.shared_memory: Allocation | None = None


class State:
    """A value that no handler has given a meaning becomes an unknown when it is first needed."""

    def __init__(
        self,
        handlers_of: Callable[[type], list[Handler]],
        unit: Operation,
        symbols: SymbolTables,
        callees: Callees,
        skipped: frozenset[Operation],
    ) -> None:
        self.emit: Listener = ignore
        self.symbols = symbols
        self.callees = callees
        #: The function or the module that is walked.
        self.unit = unit
        self.calls = CallRecord(callees, unit)
        #: Those of the function that the current op is in.
        self.meanings: dict[Value, Meaning] = {}
        self.atoms = AtomTable()
        self.path = Path()
        self.questions = Questions(self.path)
        #: How many loops lie around the current op, and around each block.
        self.depth = 0
        self.depths: dict[Block | None, int] = {}
        self.grid = Grid()
        self._own = self.meanings, self.depths
        self.log = Log(self.path)
        self.globals: dict[Operation, Allocation] = {}
        #: A loop's body is being walked a second time, as a later trip, for the sake of its frees.
        self.is_replay = False
        self.replays = 0
        #: The bodies around the current op that are being walked trip by trip.
        self.unrolled: list[Block] = []
        self.ops_to_unroll = _OPS_TO_UNROLL
        #: Functions and modules that were met, each to be walked on its own.
        self.nested: list[Operation] = []
        #: Ops that did not verify, or that hold one outside any function.
        self.skipped = skipped
        #: The meanings of earlier walks, each with the length of the log when it was given up.
        self._forgotten: dict[tuple[Value, Call | None], list[tuple[int, Meaning]]] = {}
        self._handlers_of = handlers_of
        self._watchers: dict[Operation, Callable[[State], None]] = {}

    def watch(self, op: Operation, look: Callable[[State], None]) -> None:
        """Have `look` called each time that the walk is just before an op."""
        self._watchers[op] = look

    def is_watched(self, op: Operation | None) -> bool:
        return op in self._watchers

    def run(self, block: Block) -> None:
        self.depths[block] = self.depth
        handlers_of, skipped, watchers = self._handlers_of, self.skipped, self._watchers
        op = block.first
        while op is not None:
            if watchers and op in watchers:
                watchers[op](self)
            if skipped and op in skipped:
                self.nested += [one for one in op.walk(FunctionLike) if one is not op]
            else:
                for handler in handlers_of(type(op)):
                    handler(self, op)
            op = op.next

    @contextmanager
    def inside(self, call: Call | None) -> Iterator[None]:
        """See the values of a callee as one call has them; for None, those of the unit."""
        outer = self.log.call, self.meanings, self.depths
        self.meanings, self.depths = (call.meanings, call.depths) if call else self._own
        self.log.call = call
        yield
        self.log.call, self.meanings, self.depths = outer

    def record(self, entry: Entry) -> None:
        self.emit(entry)
        self.log.add(entry)

    def forget_inside(self, op: Operation) -> None:
        """Make ready to walk the regions of an op again."""
        self.forget([block for region in op.regions for block in region.blocks])

    def forget(self, blocks: list[Block]) -> None:
        pending = [*blocks]
        for block in pending:
            self.depths.pop(block, None)
            values: list[Value] = [*block.arguments]
            for op in block:
                values += [*op.results, *getattr(op, "bindings", ())]
                pending += [inner for region in op.regions for inner in region.blocks]
            for value in values:
                if value in self.meanings:
                    past = self._forgotten.setdefault((value, self.log.call), [])
                    past.append((len(self.log.entries), self.meanings.pop(value)))

    def meaning_at(self, value: Value, entry: Entry) -> Meaning | None:
        """The one that it had when an entry was logged, if it had any."""
        for count, meaning in self._forgotten.get((value, self.log.call), ()):
            if entry.number < count:
                return meaning
        return self.meanings.get(value)

    def meaning(self, value: Value) -> Meaning:
        found = self.meanings.get(value)
        if found is None:
            found = self.meanings[value] = self.unknown(value, self._origin(value))
        return found

    def integer(self, value: Value) -> Term:
        if value.type is not INDEX and width_of(value.type) == 1:
            return choice(self.condition(value), -1, 0)
        return cast("Term", self.meaning(value))

    def condition(self, value: Value) -> Condition:
        return cast("Condition", self.meaning(value))

    def buffer(self, value: Value) -> Buffer:
        return cast("Buffer", self.meaning(value))

    def fresh(self, value: Value, origin: str = HIDDEN) -> FreshSymbols:
        owner = value.owner
        block = owner if isinstance(owner, Block) else owner.parent
        return FreshSymbols(value, origin, self.depths.get(block, ANY_DEPTH))

    def unknown(self, value: Value, origin: str) -> Meaning:
        fresh = self.fresh(value, origin)
        if isinstance(value.type, BUFFER_TYPES):
            is_argument = origin is INPUT and isinstance(value.owner, Block)
            return fresh.buffer(kind="argument" if is_argument else "unknown")
        width = width_of(value.type) or 64
        if width == 1:
            return unknown_condition(value.name, origin, fresh.depth)
        limit = 1 << (width - 1)
        unknown = Unknown(value.name, origin, fresh.depth, -limit, limit - 1)
        unknown.is_external = origin is not HIDDEN or not (value.op is None or value.op.regions)
        return unknown

    def merged(self, value: Value, test: Condition, if_true: Meaning, if_false: Meaning) -> Meaning:
        """The meaning of a value that is one of two others."""
        if isinstance(test, bool) or if_true is if_false:
            return renamed(if_false if test is False else if_true, value)
        if isinstance(if_true, Buffer):
            return merged_buffer(self.fresh(value), test, if_true, cast("Buffer", if_false))
        if width_of(value.type) == 1:
            return either(test, cast("Condition", if_true), cast("Condition", if_false))
        return choice(test, cast("Term", if_true), cast("Term", if_false))

    def _origin(self, value: Value) -> str:
        owner = value.owner
        if isinstance(owner, Block):
            region = owner.parent
            is_entry = region is not None and region.blocks[0] is owner
            parent = owner.parent_op if is_entry else None
            if isinstance(parent, FunctionLike) and self.log.call is None:
                return INPUT
            return FOREIGN if isinstance(parent, OpaqueOp) else HIDDEN
        if isinstance(value.type, BUFFER_TYPES):
            is_own = owner.regions or (owner.is_pure and isinstance(value.type, BaseTensorType))
            return HIDDEN if is_own and not isinstance(owner, OpaqueOp) else FOREIGN
        if isinstance(owner, OpaqueOp):
            # With operands, it may well be computing a test of them.
            is_free = not owner.operands and not _states_a_number(owner)
            return FOREIGN if is_free or value in owner.bindings else HIDDEN
        if isinstance(owner, Arithmetic):
            compares_data = owner.computes == "cmpf" and any(
                one.op is None or self._loaded_from(one)
                for one, _ in (argument_for(operand, self.log.call) for operand in owner.operands)
            )
            return FOREIGN if compares_data else HIDDEN
        memref = self._loaded_from(value)
        return HIDDEN if memref is None else self.buffer(memref).origin

    def _loaded_from(self, value: Value) -> Value | None:
        op = value.op
        for effect in () if op is None or op in self.skipped else op.effects():
            if isinstance(effect, Read) and effect.data is value and not effect.is_atomic:
                return effect.value if isinstance(effect.value.type, BUFFER_TYPES) else None
        return None
