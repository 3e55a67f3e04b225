"""Indices that add and multiply like integers, so that `layout` can compute with them.

A computation makes no op until its value is asked for. Then it is one `affine.apply`, composed
with those that define its operands. Its operands are in the order in which they were first used,
and so the maps are those that `mlir-opt` writes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple, TypeVar

from memrefkit.dialects import affine, arith
from memrefkit.dialects.memref import DimOp, ExtractStridedMetadataOp, Mixed
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import RewriteError
from memrefkit.ir.interfaces import quantities
from memrefkit.ir.interfaces.quantities import Quantity
from memrefkit.layout.affine import AffineMap
from memrefkit.layout.affine_expr import (
    ARITHMETIC,
    AffineBinary,
    AffineConstant,
    AffineExpr,
    Kind,
    binary,
    constant,
    dim,
    is_binary,
    symbol,
)
from memrefkit.layout.dynamic import DYNAMIC, DYNAMIC_SENTINEL, wrap64
from memrefkit.layout.flattening import simplified
from memrefkit.layout.strided import Number
from memrefkit.rewriting.rewriter import Rewriter

_Entry = TypeVar("_Entry", bound=Quantity)

#: Limits on one composition, so that a long chain of applies is not read again for each link.
_MOST_COMPOSED = 16
_MOST_NODES = 96

_dim, _symbol = lru_cache(maxsize=256)(dim), lru_cache(maxsize=256)(symbol)


def folded(entry: _Entry) -> _Entry | int:
    """The number of a constant, if a list of literals can hold it; else the entry itself."""
    number = arith.constant_integer(entry) if isinstance(entry, Value) else None
    return entry if number is None or number == DYNAMIC_SENTINEL else number


def refined(numbers: Iterable[Number], static: Iterable[object]) -> tuple[Number, ...]:
    """The numbers, but as a type states them wherever it does."""
    pairs = zip(numbers, static, strict=True)
    return tuple([number if known is DYNAMIC else known for number, known in pairs])


def number(quantity: Quantity) -> Number:
    """An `int`, or else a `Term`."""
    if isinstance(quantity, quantities.AffineResult):
        inputs, count = numbers(quantity.operands), quantity.map.num_dims
        result = quantity.map.results[quantity.position]
        return result.fold(inputs[:count], inputs[count:], int, _combined)
    if isinstance(quantity, quantities.Extreme) and len(quantity.choices) == 1:
        return number(quantity.choices[0])
    return quantity if isinstance(quantity, int) else Term([quantity])


def numbers(entries: Iterable[Quantity]) -> tuple[Number, ...]:
    return tuple(map(number, entries))


def _combined(kind: Kind, lhs: Number, rhs: Number) -> Number:
    if kind == "*" and 0 in (lhs, rhs):
        return 0
    if isinstance(lhs, int) and isinstance(rhs, int) and (rhs or kind == "+"):
        return wrap64(ARITHMETIC[kind](lhs, rhs))
    (left, first), (right, second) = _parts(lhs), _parts(rhs)
    return Term([*first, *second], _joined(kind, left, len(first), right, len(second)))


def _parts(number: Number) -> tuple[AffineExpr | int, Sequence[Quantity]]:
    return (number, ()) if isinstance(number, int) else (number.expr or _symbol(0), number.operands)


@lru_cache(maxsize=4096)
def _joined(
    kind: Kind, lhs: AffineExpr | int, before: int, rhs: AffineExpr | int, after: int
) -> AffineExpr:
    """The symbols of `rhs` follow those of `lhs`. A product leans left."""
    left, right = (constant(one) if isinstance(one, int) else one for one in (lhs, rhs))
    factors = [right.substitute((), [*map(_symbol, range(before, before + after))])]
    while kind == "*" and is_binary(first := factors[0], "*"):
        factors[:1] = first.lhs, first.rhs
    return reduce(lambda total, factor: binary(kind, total, factor), factors, left)


def _operators(kind: Kind) -> tuple[Callable[[Term, Number], Number], ...]:
    """The method, and its reflected twin."""
    return (
        lambda term, rhs: _combined(kind, term, rhs),
        lambda term, lhs: _combined(kind, lhs, term),
    )


class Term:
    """An `expr` whose symbols are the `operands`; with no `expr`, the one operand as it is."""

    __slots__ = ("expr", "operands")

    def __init__(self, operands: Sequence[Quantity], expr: AffineExpr | None = None) -> None:
        self.operands, self.expr = operands, expr

    __add__, __radd__ = _operators("+")
    __mul__, __rmul__ = _operators("*")
    __floordiv__, __rfloordiv__ = _operators("floordiv")
    __mod__, __rmod__ = _operators("mod")

    def __neg__(self) -> Number:
        return _combined("*", self, -1)

    def __sub__(self, other: Number) -> Number:
        return _combined("+", self, -other)

    def __rsub__(self, other: Number) -> Number:
        return -self + other


class _Input(NamedTuple):
    quantity: Quantity
    is_dim: bool


class _Composed(NamedTuple):
    expr: AffineExpr
    dims: Sequence[Quantity]
    symbols: Sequence[Quantity]


class IndexMath:
    """Makes the ops for numbers before `place`. Those that stay unused go with `erase_orphans`."""

    def __init__(self, rewriter: Rewriter, place: Operation) -> None:
        self.rewriter = rewriter.before(place)
        self._place = place

    def literal(self, number: Number) -> int | None:
        """Its value, if that is the same in every run. This makes no op."""
        if isinstance(number, int):
            return wrap64(number)
        expr = self._composed(number).expr
        return expr.value if isinstance(expr, AffineConstant) else None

    def value(self, number: Number) -> Value:
        value = self.rewriter.index(self._entry(number))
        self.rewriter.release([value])
        return value

    def entries(self, numbers: Iterable[Number], least: int = DYNAMIC_SENTINEL + 1) -> list[Mixed]:
        """For an op's mixed list, which takes no literal below `least`."""
        entries = map(self._entry, numbers)
        return [self.value(one) if isinstance(one, int) and one < least else one for one in entries]

    def settled(self, entries: Iterable[Number]) -> tuple[Number, ...]:
        """The same numbers, as integers and values."""
        return numbers(map(self._entry, entries))

    def if_unit(self, size: Number, then: Number, otherwise: Number) -> Number:
        """`then if size == 1 else otherwise`"""
        if (known := self.literal(size)) is not None or self.literal(then - otherwise) == 0:
            return then if known == 1 else otherwise
        is_unit = self._made(arith.CmpIOp.build("eq", self.value(size), self.value(1)))
        choices = self.value(then), self.value(otherwise)
        return number(self._made(arith.SelectOp.build(is_unit, *choices)))

    def metadata(self, buffer: Value) -> ExtractStridedMetadataOp:
        self._made(op := ExtractStridedMetadataOp.build(buffer))
        return op

    def must_be_dim(self, value: Value) -> bool:
        """MLIR refuses such a value as a symbol of an `affine.apply`."""
        return self._is_in_affine_op and any(
            affine.is_valid_dim(value, self._place, if_unknown)
            and not affine.is_valid_symbol(value, self._place, if_unknown)
            for if_unknown in (False, True)
        )

    @cached_property
    def _is_in_affine_op(self) -> bool:
        return any(op.dialect == "affine" for op in self._place.ancestors())

    def _made(self, op: Operation) -> Value:
        self.rewriter.release(self.rewriter.insert(op).results[:1])
        return op.results[0]

    def _entry(self, number: Number) -> Mixed:
        if isinstance(number, int):
            return wrap64(number)
        if number.expr is None:
            return self._operand(number.operands[0])
        composed = self._composed(number)
        expr, *inputs = composed if _can_be_written(composed.expr) else self._composed(number, 0)
        if isinstance(expr, AffineConstant):
            return expr.value
        dims, symbols = ([*map(self._operand, some)] for some in inputs)
        if isinstance(expr, AffineBinary) and _can_be_written(expr):
            applied = AffineMap(len(dims), len(symbols), [expr])
            return self._made(affine.ApplyOp.build(applied, [*dims, *symbols]))
        return expr.fold(dims, symbols, self.value, self._arith)

    def _arith(self, kind: Kind, lhs: Value, rhs: Value) -> Value:
        if kind == "mod":
            whole = self._arith("*", self._arith("floordiv", lhs, rhs), rhs)
            return self._made(arith.SubIOp.build(lhs, whole))
        return self._made(_ARITH[kind].build(lhs, rhs))

    def _operand(self, quantity: Quantity) -> Value:
        match quantity:
            case Value():
                return quantity
            case quantities.Extreme(choices=choices):
                kind = arith.MinSIOp if isinstance(quantity, quantities.Smallest) else arith.MaxSIOp
                values = map(self.value, numbers(choices))
                return reduce(lambda lhs, rhs: self._made(kind.build(lhs, rhs)), values)
            case quantities.SizeOf(value=buffer, dim=along):
                return self._made(DimOp.build(buffer, self.value(number(along))))
            case quantities.StrideOf(value=buffer, dim=int(along)):
                return self.metadata(buffer).strides[along]
            case quantities.OffsetOf(value=buffer):
                return self.metadata(buffer).base_offset
        raise RewriteError(f"a pass cannot work out {quantity}")

    def _composed(self, term: Term, budget: int = _MOST_COMPOSED) -> _Composed:
        expr, inputs = term.expr or _symbol(0), [_Input(one, False) for one in term.operands]
        for position, (quantity, _) in enumerate(inputs):
            op = quantity.op if isinstance(quantity, Value) else None
            if isinstance(op, affine.ApplyOp) and budget:
                budget -= 1
                if inlined := self._inlined(op, expr, position, len(inputs)):
                    expr = inlined[0]
                    inputs += inlined[1]
        return self._numbered(expr, inputs)

    def _inlined(
        self, op: affine.ApplyOp, expr: AffineExpr, position: int, count: int
    ) -> tuple[AffineExpr, list[_Input]] | None:
        """`expr` with the op's map for one of its `count` symbols, and the inputs that follow."""
        applied = op.map
        if max(_size(applied.results[0]), applied.num_inputs, _size(expr)) > _MOST_NODES:
            return None
        placed = self._placed(
            [_Input(v, at < applied.num_dims) for at, v in enumerate(op.operands)]
        )
        order = list(placed)
        inner = tuple([_symbol(count + order.index(at)) for at in range(len(order))])
        symbols = [*map(_symbol, range(count))]
        dims = applied.num_dims
        symbols[position] = _substituted(applied.results[0], inner[:dims], inner[dims:])
        expr = _substituted(expr, (), tuple(symbols))
        return (expr, list(placed.values())) if _size(expr) <= _MOST_NODES else None

    def _placed(self, inputs: Sequence[_Input]) -> dict[int, _Input]:
        """Each as a symbol if it is one and as a dim if it must be; those that change come last."""
        kept, moved = dict[int, _Input](), dict[int, _Input]()
        for position, (quantity, is_dim) in enumerate(inputs):
            moves = isinstance(quantity, Value) and (
                affine.is_valid_symbol(quantity, self._place, if_unknown=False)
                if is_dim
                else self.must_be_dim(quantity)
            )
            (moved if moves else kept)[position] = _Input(quantity, is_dim != moves)
        return kept | moved

    def _numbered(self, expr: AffineExpr, inputs: Sequence[_Input]) -> _Composed:
        dims: dict[Quantity, AffineExpr] = {}
        symbols: dict[Quantity, AffineExpr] = {}
        replacements: list[AffineExpr | int] = [0] * len(inputs)
        used = _symbols_in(expr)
        for position, (quantity, is_dim) in self._placed(inputs).items():
            if isinstance(entry := folded(quantity), int):
                replacements[position] = entry
            elif position in used:
                seen, new = (dims, _dim) if is_dim else (symbols, _symbol)
                replacements[position] = seen.setdefault(entry, new(len(seen)))
        expr = simplified(_substituted(expr, (), tuple(replacements)))
        return _Composed(expr, list(dims), list(symbols))


_ARITH: dict[str, type[arith.AddIOp | arith.MulIOp | arith.FloorDivSIOp | arith.CeilDivSIOp]] = {
    "+": arith.AddIOp,
    "*": arith.MulIOp,
    "floordiv": arith.FloorDivSIOp,
    "ceildiv": arith.CeilDivSIOp,
}

_substituted = lru_cache(maxsize=4096)(AffineExpr.substitute)


@lru_cache(maxsize=4096)
def _size(expr: AffineExpr) -> int:
    return sum(1 for _ in expr.walk())


@lru_cache(maxsize=4096)
def _symbols_in(expr: AffineExpr) -> frozenset[int]:
    return frozenset([getattr(node, "position", -1) for node in expr.walk()])


@lru_cache(maxsize=4096)
def _can_be_written(expr: AffineExpr) -> bool:
    """MLIR reads no product of dims, no division by one, and not the lowest 64-bit integer."""
    return not any(
        node == constant(DYNAMIC_SENTINEL)
        or (isinstance(node, AffineBinary) and node.kind != "+" and not node.rhs.is_symbolic)
        for node in expr.walk()
    )
