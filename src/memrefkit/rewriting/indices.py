"""Index values that add and multiply like integers, so that `layout` can compute with them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import TypeVar, cast

from memrefkit.dialects import arith
from memrefkit.dialects.memref import DimOp, ExtractStridedMetadataOp, Mixed
from memrefkit.dialects.memref.base import ranked_type
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import RewriteError
from memrefkit.ir.interfaces import quantities
from memrefkit.ir.interfaces.quantities import Quantity
from memrefkit.layout.affine_expr import ARITHMETIC
from memrefkit.layout.dynamic import DYNAMIC, DYNAMIC_SENTINEL, wrap64
from memrefkit.layout.strided import Number
from memrefkit.rewriting.rewriter import Rewriter

_Entry = TypeVar("_Entry", bound=Quantity)


def folded(entry: _Entry) -> _Entry | int:
    """The number of a constant, if a list of literals can hold it; else the entry itself."""
    number = arith.constant_integer(entry) if isinstance(entry, Value) else None
    return entry if number is None or number == DYNAMIC_SENTINEL else number


class IndexMath:
    """Emits `arith` ops at a rewriter's insertion point, folding what it can.

    It reuses an equal op that it made in the same block, so within a block the insertion point
    must only move on. What stays unused goes with the rewriter's `erase_orphans`.
    """

    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter
        self._made: dict[tuple[object, ...], Operation] = {}

    def number(self, quantity: Quantity) -> Number:
        """An `int`, or else a `Term`."""
        quantity = folded(quantity)
        if isinstance(quantity, int):
            return quantity
        if isinstance(quantity, Value):
            return Term(quantity, self)
        if isinstance(quantity, quantities.AffineResult):
            inputs, count = self.numbers(quantity.operands), quantity.map.num_dims
            result = quantity.map.results[quantity.position]
            return result.fold(inputs[:count], inputs[count:], int, self._affine)
        if isinstance(quantity, quantities.Extreme):
            kind = arith.MinSIOp if isinstance(quantity, quantities.Smallest) else arith.MaxSIOp
            return reduce(partial(self._apply, kind.build), self.numbers(quantity.choices))
        return self._metadata(quantity)

    def numbers(self, entries: Iterable[Quantity]) -> tuple[Number, ...]:
        return tuple(map(self.number, entries))

    def _affine(self, kind: str, lhs: Number, rhs: Number) -> Number:
        if kind in ("+", "*"):
            return ARITHMETIC[kind](lhs, rhs)
        if kind == "mod":
            return lhs - self._affine("floordiv", lhs, rhs) * rhs
        op = arith.FloorDivSIOp if kind == "floordiv" else arith.CeilDivSIOp
        return self._divide(op.build, ARITHMETIC[kind], lhs, rhs)

    def _metadata(self, quantity: quantities.Formula) -> Number:
        match quantity:
            case quantities.SizeOf(value=buffer, dim=int(dim)):
                size = ranked_type(buffer).shape[dim]
                is_static = size is not DYNAMIC
                return size if is_static else self._apply(DimOp.build, Term(buffer, self), dim)
            case quantities.StrideOf(value=buffer, dim=int(dim)):
                return Term(self.metadata(buffer).strides[dim], self)
            case quantities.OffsetOf(value=buffer):
                return Term(self.metadata(buffer).base_offset, self)
        raise RewriteError(f"a pass cannot work out {quantity}")

    def metadata(self, buffer: Value) -> ExtractStridedMetadataOp:
        return cast("ExtractStridedMetadataOp", self.once(ExtractStridedMetadataOp.build, buffer))

    def value(self, number: Number) -> Value:
        value = number.value if isinstance(number, Term) else self._rewriter.index(wrap64(number))
        self._rewriter.release([value])
        return value

    def entries(self, numbers: Iterable[Number], *, signed: bool = True) -> list[Mixed]:
        """For a view op's list, where only a stride may be a negative literal."""
        least = DYNAMIC_SENTINEL + 1 if signed else 0
        return [
            wrap64(n) if isinstance(n, int) and wrap64(n) >= least else self.value(n)
            for n in numbers
        ]

    def sizes(self, buffer: Value) -> tuple[Number, ...]:
        dims = range(ranked_type(buffer).rank)
        return self.numbers(quantities.SizeOf(buffer, dim) for dim in dims)

    def floordiv(self, lhs: Number, rhs: Number) -> Number:
        """For numbers that are not negative, as is `mod`."""
        if rhs == 1 or lhs == 0:
            return lhs
        return self._divide(arith.DivSIOp.build, operator.floordiv, lhs, rhs)

    def mod(self, lhs: Number, rhs: Number) -> Number:
        if rhs == 1 or lhs == 0:
            return 0
        return self._divide(arith.RemSIOp.build, operator.mod, lhs, rhs)

    def _divide(
        self, build: Callable[..., Operation], fold: Callable[..., int], lhs: Number, rhs: Number
    ) -> Number:
        is_known = isinstance(lhs, int) and isinstance(rhs, int) and rhs != 0
        return fold(lhs, rhs) if is_known else self._apply(build, lhs, rhs)

    def if_unit(self, size: Number, then: Number, otherwise: Number) -> Number:
        """`then if size == 1 else otherwise`"""
        if isinstance(size, int) or then == otherwise:
            return then if size == 1 else otherwise
        return self._apply(arith.SelectOp.build, self._apply(_equal, size, 1), then, otherwise)

    def _apply(self, build: Callable[..., Operation], *numbers: Number) -> Term:
        return Term(self.once(build, *map(self.value, numbers)).results[0], self)

    def once(self, build: Callable[..., Operation], *operands: Value) -> Operation:
        """Insert a pure op, unless this block has it already."""
        key = self._rewriter.block, build, *operands
        op = self._made.get(key)
        if op is None or op.parent is None:
            op = self._made[key] = self._rewriter.insert(build(*operands))
            self._rewriter.release(op.results[:1])
        return op


def _equal(lhs: Value, rhs: Value) -> Operation:
    return arith.CmpIOp.build("eq", lhs, rhs)


class Term:
    """A number that is known only at run time. Terms are equal if they are the same value."""

    __slots__ = ("_math", "value")

    def __init__(self, value: Value, math: IndexMath) -> None:
        self.value = value
        self._math = math

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and other.value is self.value

    def __hash__(self) -> int:
        return hash(self.value)

    def __add__(self, other: Number) -> Number:
        return self if other == 0 else self._math._apply(arith.AddIOp.build, self, other)

    def __mul__(self, other: Number) -> Number:
        if other in (0, 1):
            return self if other else 0
        return self._math._apply(arith.MulIOp.build, self, other)

    def __neg__(self) -> Number:
        return self * -1

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    def __floordiv__(self, other: Number) -> Number:
        return self._math._affine("floordiv", self, other)

    def __mod__(self, other: Number) -> Number:
        return self._math._affine("mod", self, other)

    __radd__ = __add__
    __rmul__ = __mul__


def refined(numbers: Iterable[Number], static: Iterable[object]) -> tuple[Number, ...]:
    """The numbers, but as a type states them wherever it does."""
    pairs = zip(numbers, static, strict=True)
    return tuple([number if known is DYNAMIC else known for number, known in pairs])
