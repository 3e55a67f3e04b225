"""Index values as sums of products of other values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container
from typing import TypeAlias

from memrefkit.ir.builtin.attributes import IntegerAttr
from memrefkit.ir.builtin.types import INDEX
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.arithmetic import Arithmetic, ConstantLike
from memrefkit.ir.interfaces.quantities import AffineResult, Quantity
from memrefkit.ir.interfaces.values import Computation
from memrefkit.runtime.interpreter.faults import Unsupported

#: The coefficient of each product, whose factors are sorted. It does not wrap around.
Polynomial: TypeAlias = dict[tuple[Value, ...], int]

_MOST_FACTORS = 64
_OPERATORS = {"addi": "+", "subi": "-", "muli": "*"}


class Polynomials:
    """Of the results of some ops, in terms of the values from elsewhere."""

    def __init__(self, ops: Container[Operation]) -> None:
        self._ops = ops
        self._known: dict[Value, Polynomial] = {}

    def add(self, op: Operation) -> None:
        """Raises `Unsupported` if its result is none. Its operands' ops must have been added."""
        if [result.type for result in op.results] != [INDEX]:
            raise Unsupported
        (result,) = op.results
        if isinstance(op, ConstantLike) and isinstance(op.constant, IntegerAttr):
            self._known[result] = self.of(op.constant.value)
        elif isinstance(op, Arithmetic) and op.computes in _OPERATORS:
            self._known[result] = _combined(_OPERATORS[op.computes], *map(self.of, op.operands))
        elif isinstance(op, Computation) and result in (formulas := op.formulas()):
            self._known[result] = self.of(formulas[result])
        else:
            raise Unsupported

    def of(self, quantity: Quantity) -> Polynomial:
        if isinstance(quantity, int):
            return {(): quantity} if quantity else {}
        if isinstance(quantity, AffineResult):
            inputs, dims = list(map(self.of, quantity.operands)), quantity.map.num_dims
            expression = quantity.map.results[quantity.position]
            return expression.fold(inputs[:dims], inputs[dims:], self.of, _combined)
        if isinstance(quantity, Value) and quantity in self._known:
            return self._known[quantity]
        if isinstance(quantity, Value) and quantity.op not in self._ops:
            return {(quantity,): 1}
        raise Unsupported


def _combined(operator: str, left: Polynomial, right: Polynomial) -> Polynomial:
    total: Counter[tuple[Value, ...]] = Counter()
    if operator == "*":
        for ours, first in left.items():
            for theirs, second in right.items():
                total[tuple(sorted(ours + theirs, key=id))] += first * second
    elif operator in "+-":
        total.update(left)
        (total.update if operator == "+" else total.subtract)(right)
    else:
        raise Unsupported
    if sum(map(len, total)) > _MOST_FACTORS or any(abs(one) > 2**64 for one in total.values()):
        raise Unsupported
    return {factors: coefficient for factors, coefficient in total.items() if coefficient}


def split_by(polynomial: Polynomial, variables: list[Value]) -> list[Polynomial]:
    """The factor of each variable, and then the rest. Raises `Unsupported` if it is not linear."""
    parts: list[Polynomial] = [{} for _ in range(len(variables) + 1)]
    for factors, coefficient in polynomial.items():
        found = [one for one in factors if one in variables]
        if len(found) > 1:
            raise Unsupported
        others = tuple([one for one in factors if one not in found])
        parts[variables.index(found[0]) if found else -1][others] = coefficient
    return parts
