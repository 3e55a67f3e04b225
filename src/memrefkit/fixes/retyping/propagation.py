"""The types that a function's values would have if some of them had other types."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from memrefkit.fixes.retyping.assumptions import Assuming, is_valid_with
from memrefkit.fixes.retyping.flow import TypeFlow
from memrefkit.fixes.retyping.view_types import choose_result_type, differ_only_in_layout
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.control import Forwarding
from memrefkit.ir.interfaces.effects import Access
from memrefkit.ir.interfaces.symbols import CallLike
from memrefkit.ir.interfaces.values import BufferType, DestinationStyle, RankedType, ViewLike
from memrefkit.ir.unresolved import UnresolvedValue
from memrefkit.layout.dynamic import DYNAMIC, Size

#: In a faulty file a view may be its own source, and then its type never settles.
_MOST_VISITS = 4


class Suspect(NamedTuple):
    """A value that is to have another `type`; with none, the one that its op calls for."""

    value: Value
    type: Type | None = None


class Retyping:
    """One pass from the suspects along the flow. The values in `kept` stay as they are written."""

    def __init__(
        self, flow: TypeFlow, suspects: Sequence[Suspect], kept: Collection[Value] = ()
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
            pending += [(use, type, [value]) for use in self._flow.mistyped_uses.get(value, ())]
            for _, received, _ in self._flow.passed_to.get(value, ()):
                # The first to arrive decides, or a loop that moves its view would never end.
                if received[0] not in self._settled:
                    self._settled.add(received[0])
                    pending += [(one, type, [value]) for one in received]

    def _visit(self, op: Operation) -> None:
        if isinstance(op, ViewLike) and op.is_well_formed:
            source, result = op.operands[0], op.results[0]
            hinted = dict.fromkeys(map(self._written, self._flow.mistyped_uses.get(result, ())))
            required = dict.fromkeys(self._flow.required_of(result))
            with Assuming({result: self._written(result)}):
                type = choose_result_type(op, self._written(source), required, hinted)
            self._change(result, type, [source])
        elif isinstance(op, CallLike) and (signature := self._flow.signature_of_callee(op)):
            for result, type in zip(op.results, signature.results, strict=False):
                if differ_only_in_layout(result.type, type):
                    self._change(result, type, [])
        elif isinstance(op, DestinationStyle) and op.is_well_formed and op.results:
            for result, destination in op.tied_results().items():
                self._change(result, destination.type, [destination])
        else:
            self._follow_shape(op)
            self._follow_elements(op)

    def _follow_shape(self, op: Operation) -> None:
        """The results that had an operand's shape, as in a conversion, if that mends the op."""
        reshaped = (one for one in op.operands if _shape(one.type) != _shape(self._written(one)))
        if (operand := next(reshaped, None)) is None or isinstance(op, Forwarding):
            return
        old, new = _shape(self._written(operand)), _shape(operand.type)
        if new is None or is_valid_with(op, {}):
            return
        types = {
            result: type
            for result in op.results
            if _shape(result.type) == old and (type := _with_shape(result.type, new))
        }
        if is_valid_with(op, types):
            for result, type in types.items():
                self._change(result, type, [operand])

    def _follow_elements(self, op: Operation) -> None:
        if any(_element_type(v.type) != _element_type(self._written(v)) for v in op.operands):
            is_valid = is_valid_with(op, {v: self._written(v) for v in (*op.operands, *op.results)})
            for effect in list(op.effects()) if is_valid else ():
                if isinstance(effect, Access) and effect.data is not None:
                    self._follow_element_type(effect.data, effect.value, op)

    def _follow_element_type(self, data: Value, memref: Value, op: Operation) -> None:
        """A loaded value gets the new element type, and so does a stored one that has it anyway."""
        element = _element_type(memref.type)
        actual = data.actual if isinstance(data, UnresolvedValue) else None
        may_change = data.op is op or (actual is not None and actual.type == element)
        if element and may_change and self._written(data) == _element_type(self._written(memref)):
            self._change(data, element, [memref])


def _element_type(type: Type) -> Type | None:
    return type.element_type if isinstance(type, BufferType) else None


def _shape(type: Type) -> tuple[Size, ...] | None:
    return type.shape if isinstance(type, RankedType) else None


def _with_shape(type: Type, shape: Sequence[Size]) -> Type | None:
    """None if its layout may have been chosen for its old shape."""
    if not isinstance(type, MemRefType) or type.layout is None:
        return type.with_shape(shape) if isinstance(type, RankedType) else None
    if type.is_strided and type.strides == (DYNAMIC,) * len(shape):
        return MemRefType(shape, type.element_type, type.layout, type.memory_space)
    return None
