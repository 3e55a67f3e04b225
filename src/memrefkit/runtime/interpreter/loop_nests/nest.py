"""Recognising a perfect nest: loads, then arithmetic and stores, at linear subscripts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import INDEX
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.arithmetic import ConstantLike
from memrefkit.ir.interfaces.control import LoopLike, Range
from memrefkit.ir.interfaces.effects import Access, Elements, Read, Write
from memrefkit.ir.interfaces.running import Runnable
from memrefkit.runtime.interpreter.compiler import defined_outside
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.loop_nests.polynomials import Polynomial, Polynomials, split_by
from memrefkit.runtime.interpreter.values.numbers import is_number

_MOST_LOOPS, _MOST_OPS = 12, 500


class Element(NamedTuple):
    memref: Value
    #: For each dim: the factor of each induction variable, and the rest.
    subscripts: Sequence[Sequence[Polynomial]]

    @property
    def loops(self) -> list[int]:
        """Those on which it depends."""
        return sorted({at for parts in self.subscripts for at, one in enumerate(parts[:-1]) if one})


class Nest:
    """Raises `Unsupported` if the loop and those in it are no such nest."""

    def __init__(self, outermost: LoopLike) -> None:
        self.variables: list[Value] = []
        self.ranges: list[Range] = []
        #: All but the loops and their terminators, in order.
        self.ops: list[Operation] = []
        self._parallel: list[int] = []
        innermost = self._add_loops(outermost)
        self.polynomials = Polynomials(set(self.ops))
        #: By the value that is loaded; and each element that is stored, with its value.
        self.loads: dict[Value, Element] = {}
        self.stores: list[tuple[Element, Value]] = []
        arithmetic = [op for op in self.ops if not self._add_access(op, op in innermost)]
        if not self.stores:
            raise Unsupported
        #: The ops that compute what is stored, and the values that they get from elsewhere.
        self.computing, self.captured = self._needed(arithmetic)

    def _add_loops(self, loop: LoopLike) -> set[Operation]:
        """Gives the ops of the innermost."""
        while True:
            variables, ranges = loop.induction_variables, loop.ranges()
            is_plain = not (loop.results or loop.is_unsigned or list(loop.effects()))
            if not is_plain or [one.type for one in variables] != [INDEX] * len(ranges):
                raise Unsupported
            if loop.is_parallel:
                self._parallel += range(len(self.ranges), len(self.ranges) + len(ranges))
            self.variables += variables
            self.ranges += ranges
            ops = [op for op in loop.body if not op.is_terminator]
            inner = ops.pop() if ops and isinstance(ops[-1], LoopLike) else None
            self.ops += ops
            if len(self.ranges) > _MOST_LOOPS or len(self.ops) > _MOST_OPS:
                raise Unsupported
            if not isinstance(inner, LoopLike):
                return set(ops)
            loop = inner

    def _add_access(self, op: Operation, is_innermost: bool) -> bool:
        """Whether the op is one."""
        if isinstance(op, Runnable):
            raise Unsupported
        if not (effects := list(op.effects())):
            try:
                self.polynomials.add(op)
            except Unsupported:
                if not (is_innermost or isinstance(op, ConstantLike)):
                    raise
            return False
        effect = effects[0]
        if len(effects) > 1 or not (is_innermost and isinstance(effect, Read | Write)):
            raise Unsupported
        element, data = self._element_of(effect)
        if isinstance(effect, Read) and list(op.results) == [data] and not self.stores:
            self.loads[data] = element
        elif isinstance(effect, Write) and not op.results and self._may_store(element):
            self.stores.append((element, data))
        else:
            raise Unsupported
        return True

    def _may_store(self, element: Element) -> bool:
        """Point by point, a race is reported and the order of two stores is kept."""
        is_new = all(element != other for other, _ in self.stores)
        return is_new and set(self._parallel) <= set(element.loops)

    def _element_of(self, effect: Access) -> tuple[Element, Value]:
        memref, elements, data = effect.value, effect.elements, effect.data
        if not (isinstance(memref.type, MemRefType) and isinstance(elements, Elements)):
            raise Unsupported
        if data is None or data.type != memref.type.element_type or not is_number(data.type):
            raise Unsupported
        is_plain = elements.is_plain and not (effect.alignment or effect.is_atomic)
        if not is_plain or memref.op in self.ops or len(elements.indices) != memref.type.rank:
            raise Unsupported
        indices = map(self.polynomials.of, elements.indices)
        return Element(memref, [split_by(one, self.variables) for one in indices]), data

    def _needed(self, ops: Sequence[Operation]) -> tuple[list[Operation], list[Value]]:
        used = dict.fromkeys(value for _, value in self.stores)
        computing = []
        for op in reversed(ops):
            if any(result in used for result in op.results):
                computing.append(op)
                used.update(dict.fromkeys(value for one in op.walk() for value in one.operands))
            elif not isinstance(op, ConstantLike):
                self.polynomials.add(op)  # which shows that it cannot fault
        captured = [one for one in defined_outside(self.ops, used) if one not in self.variables]
        if not all(is_number(one.type) for one in captured):
            raise Unsupported
        return computing[::-1], captured
