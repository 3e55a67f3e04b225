"""The types that a function's values would have if its wrong result types were right."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from memrefkit.dialects.func import FuncOp, SignatureMismatch
from memrefkit.dialects.memref import CastOp, MemorySpaceCastOp, ViewLikeOp
from memrefkit.dialects.memref.causes import CastMismatch, ResultMismatch
from memrefkit.fixes.junctions import Junction, junctions_in
from memrefkit.fixes.verdicts import Assuming
from memrefkit.fixes.view_types import TAKE_ONLY_PLAIN, choose_result_type, differ_only_in_layout
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.builtin.types import FunctionType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.element import Type
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.symbols import SymbolTables
from memrefkit.ir.unresolved import UnresolvedValue
from memrefkit.syntax.names import TypeConflict

#: In a faulty file a view may be its own source, and then its type never settles.
_MOST_VISITS = 4
_LOADS = ("memref.load", "affine.load")
_STORES = ("memref.store", "affine.store")


class Suspect(NamedTuple):
    """A value whose written type is wrong. `type` is the right one, unless its op decides that."""

    value: Value
    type: Type | None = None


def wrong_type_in(diagnostic: Diagnostic) -> Suspect | None:
    """The result or the use whose written type an error blames."""
    op, cause = diagnostic.op, diagnostic.cause
    if op is None:
        return None
    if isinstance(cause, BaseMemRefType):  # a rule has found the right type
        return Suspect(op.results[0], cause)
    if isinstance(cause, ResultMismatch) and cause.expected is not None and op.results:
        if op.name in TAKE_ONLY_PLAIN and cause.reason == "layout":
            return Suspect(op.results[0], cause.expected) if cause.is_sound else None
        return Suspect(op.results[0], None if isinstance(op, ViewLikeOp) else cause.expected)
    if isinstance(cause, CastMismatch) and isinstance(op, (CastOp, MemorySpaceCastOp)):
        # Of other sizes or elements we cannot tell which side the author meant.
        is_layout = cause.conflict.field in ("stride", "offset", "layout")
        return Suspect(op.results[0]) if is_layout else None
    if isinstance(cause, SignatureMismatch) and cause.value.op is op:
        is_layout = differ_only_in_layout(cause.value.type, cause.expected)
        return Suspect(cause.value) if is_layout else None
    if isinstance(cause, TypeConflict) and (actual := cause.use.actual) is not None:
        is_layout = differ_only_in_layout(cause.use.type, actual.type)
        return Suspect(cause.use, actual.type) if is_layout and not _is_guessed(actual) else None
    return None


def _is_guessed(value: Value) -> bool:
    """An opaque op's value has the type of its first use, which may be the wrong one."""
    owner = value.owner
    return isinstance(value, UnresolvedValue) or (
        isinstance(owner, OpaqueOp) and bool(owner.template)
    )


def by_function(diagnostics: Iterable[Diagnostic]) -> dict[Operation, list[Diagnostic]]:
    """The errors of ops under the isolated op around them, out of which no value can pass."""
    grouped = defaultdict(list)
    for diagnostic in diagnostics:
        if diagnostic.op is not None and (diagnostic.rule == "verify" or wrong_type_in(diagnostic)):
            holder = diagnostic.op
            for holder in diagnostic.op.ancestors():
                if holder.is_isolated:
                    break
            grouped[holder].append(diagnostic)
    return grouped


class Flow:
    """How the values of one function depend on each other."""

    def __init__(self, function: Operation, symbols: SymbolTables) -> None:
        self.symbols = symbols
        self.ops = _sources_first(function.walk())
        self.order = {op: number for number, op in enumerate(self.ops)}
        #: The uses of a value that are written with another type than it has.
        self.stand_ins: dict[Value, list[UnresolvedValue]] = {}
        for op in self.ops:
            for operand in op.operands:
                if isinstance(operand, UnresolvedValue) and operand.actual is not None:
                    self.stand_ins.setdefault(operand.actual, []).append(operand)
        self.passed_to: dict[Value, list[Junction]] = {}
        self.judged_by: dict[Operation, list[Junction]] = {}
        for junction in junctions_in(self.ops):
            for value in junction.passed:
                self.passed_to.setdefault(value, []).append(junction)
            for op in junction.judges:
                self.judged_by.setdefault(op, []).append(junction)

    def required_of(self, value: Value) -> Iterator[Type]:
        """The types that signatures ask of a value that is passed or returned."""
        for use in value, *self.stand_ins.get(value, ()):
            for op in use.users:
                if signature := self.signature_for(op):
                    types = signature.results if op.name == "func.return" else signature.inputs
                    pairs = zip(op.operands, types, strict=False)
                    yield from (type for operand, type in pairs if operand is use)

    def signature_for(self, op: Operation) -> FunctionType | None:
        """That of the function which a call goes to, or a return comes from."""
        function = op.parent_op if op.name == "func.return" else None
        if op.name == "func.call" and (name := getattr(op.attributes.get("callee"), "root", None)):
            function = self.symbols.lookup(op, name)
        return (
            function.signature if isinstance(function, FuncOp) and function.is_well_formed else None
        )


def _sources_first(ops: list[Operation]) -> list[Operation]:
    """As written, but with no view before its source's op, which a later block may hold."""
    unplaced = set(ops)
    ordered: list[Operation] = []
    for first in ops:
        chain = []
        op: Operation | None = first
        while op in unplaced:
            assert op is not None
            unplaced.remove(op)
            chain.append(op)
            source = op.operands[0] if isinstance(op, ViewLikeOp) and op.operands else None
            source = source.actual if isinstance(source, UnresolvedValue) else source
            op = source.op if source else None
        ordered += reversed(chain)
    return ordered


class Retyping:
    """One pass from the suspects along the flow. The values in `kept` stay as they are written."""

    def __init__(
        self, flow: Flow, suspects: Sequence[Suspect], kept: Collection[Value] = ()
    ) -> None:
        #: The changed values that each changed value takes its type from.
        self.sources: dict[Value, list[Value]] = {}
        self._flow, self._kept = flow, kept
        self._queue: list[int] = []
        self._queued: set[int] = set()
        self._visits = Counter[int]()
        self._settled: set[Value] = set()
        with Assuming({}) as self._state:
            for value, type in suspects:
                if type is not None:
                    self._change(value, type, [])
                elif value.op is not None:
                    self._enqueue(value.op)
            while self._queue:
                number = heappop(self._queue)
                self._queued.remove(number)
                self._visit(flow.ops[number])
            #: The new type of each value that has one.
            self.types = {
                value: value.type for value, old in self._state.written.items() if value.type != old
            }

    def _enqueue(self, op: Operation) -> None:
        number = self._flow.order.get(op)
        if number is None or number in self._queued:
            return
        if self._visits[number] < _MOST_VISITS:
            self._visits[number] += 1
            self._queued.add(number)
            heappush(self._queue, number)

    def _written(self, value: Value) -> Type:
        return self._state.written.get(value, value.type)

    def _change(self, value: Value, type: Type, sources: list[Value]) -> None:
        # A list and no recursion: blocks may hand a value on a thousand times.
        pending = [(value, type, sources)]
        while pending:
            value, type, sources = pending.pop()
            if value in self._kept:
                continue
            self.sources[value] = [one for one in sources if one.type != self._written(one)]
            if value.type == type:
                continue
            self._state.assume(value, type)
            for user in value.users:
                self._enqueue(user)
            pending += [(use, type, [value]) for use in self._flow.stand_ins.get(value, ())]
            for _, received, _ in self._flow.passed_to.get(value, ()):
                # The first to arrive decides, or a loop that moves its view would never end.
                if received[0] not in self._settled:
                    self._settled.add(received[0])
                    pending += [(one, type, [value]) for one in received]

    def _visit(self, op: Operation) -> None:
        if isinstance(op, ViewLikeOp) and op.operands and op.results:
            source, result = op.operands[0], op.results[0]
            hinted = dict.fromkeys(map(self._written, self._flow.stand_ins.get(result, ())))
            required = dict.fromkeys(self._flow.required_of(result))
            with Assuming({result: self._written(result)}):
                type = choose_result_type(op, self._written(source), required, hinted)
            self._change(result, type, [source])
        elif op.name == "func.call" and (signature := self._flow.signature_for(op)):
            for result, type in zip(op.results, signature.results, strict=False):
                if differ_only_in_layout(result.type, type):
                    self._change(result, type, [])
        elif op.name in _LOADS and op.operands and op.results:
            self._follow_element_type(op.results[0], op.operands[0])
        elif (
            op.name in _STORES
            and len(op.operands) > 1
            and isinstance(op.operands[0], UnresolvedValue)
        ):
            actual = op.operands[0].actual
            if actual is not None and actual.type == _element_type(op.operands[1].type):
                self._follow_element_type(op.operands[0], op.operands[1])

    def _follow_element_type(self, value: Value, memref: Value) -> None:
        element = _element_type(memref.type)
        if element is not None and self._written(value) == _element_type(self._written(memref)):
            self._change(value, element, [memref])


def _element_type(type: Type) -> Type | None:
    return type.element_type if isinstance(type, BaseMemRefType) else None
