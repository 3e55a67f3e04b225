"""Affine expression trees. The operators rewrite each new node just as MLIR 22 does.

MLIR compares and prints these by structure, so no rewrite here may be added, dropped or reordered.
Long sums lean left, so whatever walks a tree loops down its left side and recurses to the right.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import gcd
from typing import Any, Final, Literal, SupportsIndex, TypeGuard, TypeVar

from memrefkit.frozen import Frozen
from memrefkit.layout.dynamic import INT64_MAX, INT64_MIN, wrap64

Kind = Literal["+", "*", "floordiv", "ceildiv", "mod"]
T = TypeVar("T")

#: A deeper node is hashed as it is made, so that hashing never recurses far.
_DEEPEST_UNHASHED: Final = 8


ARITHMETIC: Mapping[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "*": operator.mul,
    "floordiv": operator.floordiv,
    "ceildiv": lambda dividend, divisor: -(-dividend // divisor),
    "mod": operator.mod,
}


class AffineExpr(Frozen):
    """An `AffineDim`, an `AffineSymbol`, an `AffineConstant` or an `AffineBinary`."""

    def __init__(self, is_symbolic: bool, known_divisor: int = 1, depth: int = 1) -> None:
        #: Whether it mentions no dim.
        self.is_symbolic = is_symbolic
        self.known_divisor = known_divisor
        self.depth = depth

    def __add__(self, other: AffineExpr | SupportsIndex) -> AffineExpr:
        return binary("+", self, as_expr(other))

    def __radd__(self, other: SupportsIndex) -> AffineExpr:
        return constant(other) + self

    def __mul__(self, other: AffineExpr | SupportsIndex) -> AffineExpr:
        return binary("*", self, as_expr(other))

    def __rmul__(self, other: SupportsIndex) -> AffineExpr:
        return constant(other) * self

    def __neg__(self) -> AffineExpr:
        return self * -1

    def __sub__(self, other: AffineExpr | SupportsIndex) -> AffineExpr:
        return self + -as_expr(other)

    def __rsub__(self, other: SupportsIndex) -> AffineExpr:
        return constant(other) - self

    def floordiv(self, other: AffineExpr | SupportsIndex) -> AffineExpr:
        return binary("floordiv", self, as_expr(other))

    def ceildiv(self, other: AffineExpr | SupportsIndex) -> AffineExpr:
        return binary("ceildiv", self, as_expr(other))

    def mod(self, other: AffineExpr | SupportsIndex) -> AffineExpr:
        return binary("mod", self, as_expr(other))

    def __floordiv__(self, other: AffineExpr | SupportsIndex) -> AffineExpr:
        return self.floordiv(other)

    def __mod__(self, other: AffineExpr | SupportsIndex) -> AffineExpr:
        return self.mod(other)

    def left_side(self) -> tuple[AffineExpr, list[AffineBinary]]:
        """The leftmost leaf, and the nodes from it up to this one."""
        nodes = []
        node = self
        while isinstance(node, AffineBinary):
            nodes.append(node)
            node = node.lhs
        return node, nodes[::-1]

    def fold(
        self,
        dims: Sequence[T],
        symbols: Sequence[T],
        on_constant: Callable[[int], T],
        on_binary: Callable[[Kind, T, T], T],
    ) -> T:
        """Compute the expression over values of the caller's own kind, leaves first."""
        leaf, nodes = self.left_side()
        if isinstance(leaf, AffineConstant):
            value = on_constant(leaf.value)
        else:
            assert isinstance(leaf, (AffineDim, AffineSymbol))
            value = (symbols if leaf.is_symbolic else dims)[leaf.position]
        for node in nodes:
            rhs = node.rhs.fold(dims, symbols, on_constant, on_binary)
            value = on_binary(node.kind, value, rhs)
        return value

    def evaluate(self, dims: Sequence[Any] = (), symbols: Sequence[Any] = ()) -> Any:
        """The exact value, for integers or anything else with `+`, `*`, `//` and `%`."""
        return self.fold(dims, symbols, int, lambda kind, lhs, rhs: ARITHMETIC[kind](lhs, rhs))

    def substitute(
        self, dims: Sequence[AffineExpr | int], symbols: Sequence[AffineExpr | int] = ()
    ) -> AffineExpr:
        """The expression with each dim and symbol replaced."""
        return self.fold([*map(as_expr, dims)], [*map(as_expr, symbols)], constant, binary)

    def walk(self) -> Iterator[AffineExpr]:
        """Every node, parents first and left to right."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if isinstance(node, AffineBinary):
                pending += node.rhs, node.lhs

    @property
    def is_pure_affine(self) -> bool:
        """Whether it multiplies and divides by constants only."""
        return all(
            node.kind == "+" or isinstance(node.rhs, AffineConstant)
            for node in self.walk()
            if isinstance(node, AffineBinary)
        )

    def format(
        self, dim_names: Sequence[str] | None = None, symbol_names: Sequence[str] | None = None
    ) -> str:
        """MLIR's spelling. Without names, dims are `d0`, `d1`, ... and symbols `s0`, `s1`, ..."""

        def tight(expr: AffineExpr) -> str:
            text = expr.format(dim_names, symbol_names)
            return f"({text})" if isinstance(expr, AffineBinary) else text

        leaf, nodes = self.left_side()
        if isinstance(leaf, AffineConstant):
            text = str(leaf.value)
        elif isinstance(leaf, AffineDim):
            text = dim_names[leaf.position] if dim_names else f"d{leaf.position}"
        else:
            assert isinstance(leaf, AffineSymbol)
            text = symbol_names[leaf.position] if symbol_names else f"s{leaf.position}"
        for node in nodes:
            rhs = node.rhs
            term, factor = split_factor(rhs)
            if node.kind != "+":
                text = text if node.lhs is leaf else f"({text})"
                is_negation = split_factor(node)[1] == -1
                text = f"-{text}" if is_negation else f"{text} {node.kind} {tight(rhs)}"
            elif factor == -1:
                is_sum = is_binary(term, "+")
                text += f" - {tight(term) if is_sum else term.format(dim_names, symbol_names)}"
            elif factor < 0:
                text += f" - {tight(term)} * {wrap64(-factor)}"
            elif isinstance(rhs, AffineConstant) and rhs.value < 0:
                text += f" - {wrap64(-rhs.value)}"
            else:
                text += f" + {rhs.format(dim_names, symbol_names)}"
        return text

    def __str__(self) -> str:
        return self.format()

    def __repr__(self) -> str:
        return f"<AffineExpr {self}>"


class AffineDim(AffineExpr):
    def __init__(self, position: int) -> None:
        super().__init__(is_symbolic=False)
        self.position = position

    def _fields(self) -> tuple[object, ...]:
        return self.position, "d"

    def __reduce__(self) -> tuple[Any, ...]:
        return dim, (self.position,)


class AffineSymbol(AffineExpr):
    def __init__(self, position: int) -> None:
        super().__init__(is_symbolic=True)
        self.position = position

    def _fields(self) -> tuple[object, ...]:
        return self.position, "s"

    def __reduce__(self) -> tuple[Any, ...]:
        return symbol, (self.position,)


class AffineConstant(AffineExpr):
    def __init__(self, value: int) -> None:
        super().__init__(is_symbolic=True, known_divisor=abs(value))
        self.value = value

    def _fields(self) -> tuple[object, ...]:
        return (self.value,)


class AffineBinary(AffineExpr):
    """A node just as given. The operators and `binary` simplify first."""

    def __init__(self, kind: Kind, lhs: AffineExpr, rhs: AffineExpr) -> None:
        if kind == "*":
            divisor = wrap64(lhs.known_divisor * rhs.known_divisor)
        elif kind in ("+", "mod"):
            divisor = gcd(lhs.known_divisor % 2**64, rhs.known_divisor % 2**64)
        elif isinstance(rhs, AffineConstant) and rhs.value and lhs.known_divisor % rhs.value == 0:
            divisor = abs(lhs.known_divisor // rhs.value)
        else:
            divisor = 1
        depth = 1 + max(lhs.depth, rhs.depth)
        super().__init__(lhs.is_symbolic and rhs.is_symbolic, divisor, depth)
        self.kind = kind
        self.lhs = lhs
        self.rhs = rhs
        if depth > _DEEPEST_UNHASHED:
            hash(self)

    def _fields(self) -> tuple[object, ...]:
        return self.kind, self.lhs, self.rhs

    def __eq__(self, other: object) -> bool:
        node: AffineExpr = self
        while isinstance(node, AffineBinary) and node is not other:
            if not (isinstance(other, AffineBinary) and hash(node) == hash(other)):
                return False
            if node.kind != other.kind or not node.rhs.__eq__(other.rhs):
                return False
            node, other = node.lhs, other.lhs
        return node is other or node == other

    def __hash__(self) -> int:
        return super().__hash__()

    def __reduce__(self) -> tuple[Any, ...]:
        leaf, nodes = self.left_side()
        return _from_left_side, (leaf, [(node.kind, node.rhs) for node in nodes])


def _from_left_side(expr: AffineExpr, steps: list[tuple[Kind, AffineExpr]]) -> AffineExpr:
    for kind, rhs in steps:
        expr = AffineBinary(kind, expr, rhs)
    return expr


def dim(position: SupportsIndex) -> AffineExpr:
    return AffineDim(_integer(position))


def symbol(position: SupportsIndex) -> AffineExpr:
    return AffineSymbol(_integer(position))


def constant(value: SupportsIndex) -> AffineExpr:
    return AffineConstant(wrap64(_integer(value)))


def _integer(value: SupportsIndex) -> int:
    return value if type(value) is int else operator.index(value)


def as_expr(value: AffineExpr | SupportsIndex) -> AffineExpr:
    return value if isinstance(value, AffineExpr) else constant(value)


def is_binary(expr: AffineExpr, kind: Kind) -> TypeGuard[AffineBinary]:
    return isinstance(expr, AffineBinary) and expr.kind == kind


def split_factor(expr: AffineExpr) -> tuple[AffineExpr, int]:
    """`(e, c)` for `e * c`; anything else is itself times 1."""
    return _split_constant(expr, "*") or (expr, 1)


def _split_constant(expr: AffineExpr, kind: Kind) -> tuple[AffineExpr, int] | None:
    if is_binary(expr, kind) and isinstance(expr.rhs, AffineConstant):
        return expr.lhs, expr.rhs.value
    return None


def binary(kind: Kind, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    """`lhs kind rhs`, simplified."""
    if kind not in ("+", "*"):
        simplify = _simplify_mod if kind == "mod" else _simplify_division
        simpler = isinstance(rhs, AffineConstant) and simplify(kind, lhs, rhs.value)
        return simpler or AffineBinary(kind, lhs, rhs)
    if isinstance(lhs, AffineConstant) and isinstance(rhs, AffineConstant):
        return _exact(kind, lhs.value, rhs.value) or AffineBinary(kind, lhs, rhs)
    if isinstance(lhs, AffineConstant) or (lhs.is_symbolic and not rhs.is_symbolic):
        lhs, rhs = rhs, lhs
    if result := (_simplify_sum if kind == "+" else _simplify_product)(lhs, rhs):
        return result
    if (
        isinstance(lhs, (AffineDim, AffineSymbol))
        and isinstance(rhs, (AffineDim, AffineSymbol))
        and type(rhs) is type(lhs)
        and rhs.position < lhs.position
    ):
        lhs, rhs = rhs, lhs
    return AffineBinary(kind, lhs, rhs)


def _exact(kind: Kind, lhs: int, rhs: int) -> AffineExpr | None:
    value = ARITHMETIC[kind](lhs, rhs)
    return AffineConstant(value) if INT64_MIN <= value <= INT64_MAX else None


def _simplify_sum(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    shifted = _split_constant(lhs, "+")
    if isinstance(rhs, AffineConstant):
        if rhs.value == 0:
            return lhs
        if shifted:
            return shifted[0] + (shifted[1] + rhs.value)
    (left_term, left_factor), (right_term, right_factor) = split_factor(lhs), split_factor(rhs)
    if left_term == right_term:
        return left_term * (left_factor + right_factor)
    if shifted:
        return shifted[0] + rhs + shifted[1]
    return _recognize_remainder(lhs, rhs) if isinstance(rhs, AffineBinary) else None


def _recognize_remainder(lhs: AffineExpr, rhs: AffineBinary) -> AffineExpr | None:
    """`e - (e floordiv q) * q` is `e mod q`."""
    inner = rhs.lhs
    if is_binary(inner, "*") and isinstance(rhs.rhs, AffineConstant) and rhs.rhs.value == -1:
        quotient = inner.lhs
        if is_binary(quotient, "floordiv") and (quotient.lhs, quotient.rhs) == (lhs, inner.rhs):
            return lhs.mod(inner.rhs)
    if rhs.kind != "*" or not is_binary(inner, "floordiv"):
        return None
    divisor = inner.rhs
    is_positive = isinstance(divisor, AffineConstant) and divisor.value > 0
    if is_positive and lhs == inner.lhs and divisor == -rhs.rhs:
        return lhs.mod(divisor)
    if is_binary(lhs, "+"):
        last = lhs.rhs
        must_swap = last.is_symbolic and not rhs.is_symbolic
        if tail := rhs + last if must_swap else _simplify_sum(last, rhs):
            return lhs.lhs + tail
    return None


def _simplify_product(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    if not rhs.is_symbolic:
        return None
    if isinstance(rhs, AffineConstant) and rhs.value in (0, 1):
        return lhs if rhs.value else rhs
    if not (scaled := _split_constant(lhs, "*")):
        return None
    if isinstance(rhs, AffineConstant):
        return scaled[0] * (scaled[1] * rhs.value)
    return scaled[0] * rhs * scaled[1]


def _simplify_division(kind: Kind, lhs: AffineExpr, divisor: int) -> AffineExpr | None:
    if divisor == 0:
        return None
    if isinstance(lhs, AffineConstant):
        return _exact(kind, lhs.value, divisor)
    if divisor == 1:
        return lhs
    if (scaled := _split_constant(lhs, "*")) and scaled[1] % divisor == 0:
        return scaled[0] * (scaled[1] // divisor)
    if (
        kind == "floordiv"
        and is_binary(lhs, "+")
        and 0 in (lhs.lhs.known_divisor % divisor, lhs.rhs.known_divisor % divisor)
    ):
        return lhs.lhs.floordiv(divisor) + lhs.rhs.floordiv(divisor)
    return None


def _simplify_mod(kind: Kind, lhs: AffineExpr, modulus: int) -> AffineExpr | None:
    if modulus < 1:
        return None
    if isinstance(lhs, AffineConstant):
        return _exact(kind, lhs.value, modulus)
    if lhs.known_divisor % modulus == 0:
        return constant(0)
    if is_binary(lhs, "+"):
        if lhs.lhs.known_divisor % modulus == 0:
            return lhs.rhs.mod(modulus)
        if lhs.rhs.known_divisor % modulus == 0:
            return lhs.lhs.mod(modulus)
    if (inner := _split_constant(lhs, "mod")) and inner[1] >= 1 and inner[1] % modulus == 0:
        return inner[0].mod(modulus)
    return None
