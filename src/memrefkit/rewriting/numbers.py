"""Arithmetic whose op is chosen by its operands' type."""

from __future__ import annotations

from numbers import Integral, Real
from typing import Any

from memrefkit.dialects import arith
from memrefkit.dialects.arith.base import Elementwise
from memrefkit.ir.builtin.types import F64, INDEX, FloatType
from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import RewriteError
from memrefkit.rewriting.arguments import as_value
from memrefkit.rewriting.op_builder import OpBuilder

Operand = Value | float

_RELATIONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


class NumberBuilder(OpBuilder):
    """Either operand may be a number, which gets the other's type. Integers count as signed."""

    def add(self, lhs: Operand, rhs: Operand) -> Value:
        return self._binary(arith.AddIOp, arith.AddFOp, lhs, rhs)

    def sub(self, lhs: Operand, rhs: Operand) -> Value:
        return self._binary(arith.SubIOp, arith.SubFOp, lhs, rhs)

    def mul(self, lhs: Operand, rhs: Operand) -> Value:
        return self._binary(arith.MulIOp, arith.MulFOp, lhs, rhs)

    def div(self, lhs: Operand, rhs: Operand, *, unsigned: bool = False) -> Value:
        """Of integers, it rounds toward zero."""
        return self._binary(arith.DivUIOp if unsigned else arith.DivSIOp, arith.DivFOp, lhs, rhs)

    def rem(self, lhs: Operand, rhs: Operand, *, unsigned: bool = False) -> Value:
        """What `div` leaves, with the sign of `lhs`."""
        return self._binary(arith.RemUIOp if unsigned else arith.RemSIOp, arith.RemFOp, lhs, rhs)

    def floordiv(self, lhs: Operand, rhs: Operand) -> Value:
        return self._binary(arith.FloorDivSIOp, None, lhs, rhs)

    def ceildiv(self, lhs: Operand, rhs: Operand, *, unsigned: bool = False) -> Value:
        return self._binary(arith.CeilDivUIOp if unsigned else arith.CeilDivSIOp, None, lhs, rhs)

    def min(self, lhs: Operand, rhs: Operand, *, unsigned: bool = False) -> Value:
        """Of floats, a NaN wins."""
        return self._binary(
            arith.MinUIOp if unsigned else arith.MinSIOp, arith.MinimumFOp, lhs, rhs
        )

    def max(self, lhs: Operand, rhs: Operand, *, unsigned: bool = False) -> Value:
        return self._binary(
            arith.MaxUIOp if unsigned else arith.MaxSIOp, arith.MaximumFOp, lhs, rhs
        )

    def compare(
        self, predicate: str, lhs: Operand, rhs: Operand, *, unsigned: bool = False
    ) -> Value:
        """`<`, `lt`, or arith's own `slt` or `olt`. As in Python, only `!=` holds for a NaN."""
        lhs, rhs = self._alike(lhs, rhs)
        is_float, word = _is_float(lhs), _RELATIONS.get(predicate, predicate)
        if word in _RELATIONS.values() and is_float:
            word = "une" if word == "ne" else f"o{word}"
        elif word in ("lt", "le", "gt", "ge"):
            word = f"u{word}" if unsigned else f"s{word}"
        return self._value((arith.CmpFOp if is_float else arith.CmpIOp).build(word, lhs, rhs))

    def select(self, condition: Value, if_true: Operand, if_false: Operand) -> Value:
        condition = as_value(condition)
        return self._value(arith.SelectOp.build(condition, *self._alike(if_true, if_false)))

    def _binary(
        self,
        of_integers: type[Elementwise],
        of_floats: type[Elementwise] | None,
        lhs: Operand,
        rhs: Operand,
    ) -> Value:
        lhs, rhs = self._alike(lhs, rhs)
        definition = of_floats if _is_float(lhs) else of_integers
        if definition is None:
            raise RewriteError(f"'{of_integers.name}' needs integers, but got '{lhs.type}'")
        return self._value(definition.build(lhs, rhs))

    def _alike(self, lhs: Operand, rhs: Operand) -> tuple[Value, Value]:
        """Two integers are indices."""
        given: tuple[Any, Any] = lhs, rhs
        values = [as_value(one) for one in given if not isinstance(one, Real)]
        are_integers = isinstance(lhs, Integral) and isinstance(rhs, Integral)
        type = values[0].type if values else INDEX if are_integers else F64
        return self._of_type(lhs, type), self._of_type(rhs, type)


def _is_float(value: Value) -> bool:
    return isinstance(getattr(value.type, "element_type", value.type), FloatType)
