"""How the types of some functions' values depend on each other."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from memrefkit.fixes.retyping.assumptions import result_slots
from memrefkit.fixes.retyping.signatures import Callers
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.builtin.types import BaseTensorType, FunctionType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.control import BranchLike, Flow, Forwarding
from memrefkit.ir.interfaces.symbols import CallLike, FunctionLike
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.ir.symbols import SymbolTables
from memrefkit.ir.unresolved import UnresolvedValue, defined_value
from memrefkit.ir.verification.verifier import first_error

#: The types whose changes are carried on. Any other type changes only as an element of these.
CARRIED = (BaseMemRefType, BaseTensorType)


class Junction(NamedTuple):
    """The `passed` and the `received` values must all have one type, as the `verifying_ops` ask."""

    passed: list[Value]
    received: list[Value]
    verifying_ops: list[Operation]


class TypeFlow:
    def __init__(
        self, functions: Sequence[Operation], symbols: SymbolTables, callers: Callers | None = None
    ) -> None:
        """With `callers`, types flow through the signatures that may change too."""
        self.symbols = symbols
        self.ops = _sources_first(list(dict.fromkeys(op for one in functions for op in one.walk())))
        self.order = {op: number for number, op in enumerate(self.ops)}
        #: The uses of a value that are written with another type than it has.
        self.mistyped_uses: dict[Value, list[UnresolvedValue]] = {}
        self.passed_to: dict[Value, list[Junction]] = {}
        self.verified_by: dict[Operation, list[Junction]] = {}
        self._by_receiver: dict[Value, Junction] = {}
        for op in self.ops:
            for operand in op.operands:
                if isinstance(operand, UnresolvedValue) and operand.actual is not None:
                    self.mistyped_uses.setdefault(operand.actual, []).append(operand)
            if isinstance(op, Forwarding) and _has_flows(op):
                for flow in op.flows():
                    self._add(flow, [op])
        #: For each function whose signature may change, the values that stand for its results.
        self.result_slots: dict[Operation, Sequence[Value]] = {}
        for function in functions:
            if callers and callers.may_change(function) and isinstance(function, FunctionLike):
                self._add_signature(function, callers.calls_of(function))

    def _add_signature(self, function: FunctionLike, calls: Sequence[CallLike]) -> None:
        slots = self.result_slots[function] = result_slots(function)
        ends = (block.last for block in function.regions[0].blocks)
        returns = [op for op in ends if op and returned_from(op)]
        arguments = function.arguments[: len(function.signature.inputs)]
        self._add(Flow([call.call_arguments for call in calls], [arguments]), calls)
        received = [slots, *[call.results for call in calls]]
        self._add(Flow([op.operands for op in returns], received), [*returns, *calls])

    def _add(self, flow: Flow, ops: Sequence[Operation]) -> None:
        if len({len(values) for values in (*flow.passed, *flow.received)}) != 1:
            return
        for position, first in enumerate(flow.received[0]):
            if isinstance(first.type, CARRIED):
                received = [values[position] for values in flow.received]
                # The branches to one block share a junction.
                junction = self._by_receiver.setdefault(first, Junction([], received, []))
                junction.verifying_ops.extend(ops)
                for op in ops:
                    self.verified_by.setdefault(op, []).append(junction)
                for values in flow.passed:
                    junction.passed.append(values[position])
                    self.passed_to.setdefault(values[position], []).append(junction)

    def touched_by(self, changed: Collection[Value]) -> dict[Operation, list[Value]]:
        """The ops whose verdict may change, each with the changed values that it depends on."""
        touched: dict[Operation, list[Value]] = {}
        for value in changed:
            ops = [*value.users, *([value.op] if value.op else [])]
            for junction in self.passed_to.get(value, ()):
                if junction.received[0] not in changed:
                    ops += junction.verifying_ops
            if own := self._by_receiver.get(value):
                ops += own.verifying_ops
            for op in dict.fromkeys(ops):
                touched.setdefault(op, []).append(value)
        return touched

    def dissent_from(self, value: Value, types: Mapping[Value, Type]) -> Value | None:
        """A value that is passed to this one, and would have another type."""
        junction, type = self._by_receiver.get(value), types.get(value, value.type)
        passed = junction.passed if junction else ()
        return next((one for one in passed if types.get(one, one.type) != type), None)

    def required_of(self, value: Value) -> Iterator[Type]:
        """The types that signatures ask of a value that is passed or returned."""
        for use in value, *self.mistyped_uses.get(value, ()):
            for op in use.users:
                pairs: Iterator[tuple[Value, Type]] = iter(())
                if isinstance(op, CallLike) and (signature := self.signature_of_callee(op)):
                    pairs = zip(op.call_arguments, signature.inputs, strict=False)
                elif function := returned_from(op):
                    pairs = zip(op.operands, function.signature.results, strict=False)
                yield from (type for operand, type in pairs if operand is use)

    def signature_of_callee(self, op: CallLike) -> FunctionType | None:
        if not op.is_well_formed or isinstance(target := op.call_target, Value):
            return None
        function = self.symbols.lookup(op, target.root)
        return function.signature if isinstance(function, FunctionLike) else None


def receiver_of(op: Operation) -> Operation | None:
    """The op that gets this one's operands: itself, or the one whose region it leaves."""
    return op.parent_op if op.is_terminator and not op.successors else op


def returned_from(op: Operation) -> FunctionLike | None:
    """The function that the op gives its operands to as results."""
    parent = receiver_of(op) if op.is_terminator else None
    return parent if isinstance(parent, FunctionLike) and parent.is_well_formed else None


def _has_flows(op: Forwarding) -> bool:
    """A branch's attributes may say which operands go where."""
    return first_error(op) is None if isinstance(op, BranchLike) else op.is_well_formed


def _sources_first(ops: list[Operation]) -> list[Operation]:
    """As written, but with no view before its source's op, which a later block may hold."""
    unplaced = set(ops)
    ordered: list[Operation] = []
    for first in ops:
        chain = []
        op: Operation | None = first
        while op is not None and op in unplaced:
            unplaced.remove(op)
            chain.append(op)
            is_view = isinstance(op, ViewLike) and op.operands
            op = defined_value(op.operands[0]).op if is_view else None
        ordered += reversed(chain)
    return ordered
