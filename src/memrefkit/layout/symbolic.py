"""Layout maps: their strides, their canonical form, and whether two are the same function.

sympy does the algebra (see `sympy_algebra`). It is slow to import, so it loads only for a map
that is not already a plain sum of terms.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from memrefkit.layout.affine import AffineMap
from memrefkit.layout.affine_expr import (
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    constant,
    dim,
    symbol,
)
from memrefkit.layout.dynamic import DYNAMIC, Dynamic, Size, wrap_size
from memrefkit.layout.terms import ONE, Terms, canonical_sum, read_plain_sum

if TYPE_CHECKING:
    import sympy

_CACHED_MAPS = 4096
_MOST_NODES = 20_000


def strided_map(strides: Sequence[Size], offset: Size = 0) -> AffineMap:
    """The map of a strided layout. Each `?` becomes a symbol, the offset's first."""
    symbols: list[AffineExpr] = []

    def coefficient(value: Size) -> AffineExpr:
        if not isinstance(value, Dynamic):
            return constant(value)
        symbols.append(symbol(len(symbols)))
        return symbols[-1]

    expr = coefficient(offset)
    for position, stride in enumerate(strides):
        expr += dim(position) * coefficient(stride)
    return AffineMap(len(strides), len(symbols), [expr])


@lru_cache(_CACHED_MAPS)
def simplify(expr: AffineExpr) -> AffineExpr:
    """`expr` expanded, with like terms and divisions cancelled, as MLIR 22 would leave it."""
    if (terms := read_plain_sum(expr)) is not None:
        return canonical_sum(expr, terms)
    from memrefkit.layout import sympy_algebra

    return sympy_algebra.simplify(expr)


def canonical_map(layout: AffineMap) -> AffineMap:
    """The map with its results simplified. Each nested `mod` doubles one, so a huge one is kept."""
    results = [simplify(result) for result in layout.results]
    if any(next(islice(result.walk(), _MOST_NODES, None), None) for result in results):
        return layout
    return AffineMap(layout.num_dims, layout.num_symbols, results)


@lru_cache(_CACHED_MAPS)
def strides_and_offset(layout: AffineMap) -> tuple[tuple[Size, ...], Size] | None:
    """The strides and offset of a map with one result, or None if MLIR 22 finds it not strided.

    The strides of an identity depend on the shape, so that case is the caller's.
    """
    if len(layout.results) != 1:
        return None
    terms = read_plain_sum(layout.results[0])
    if terms is not None and (found := _constant_strides(terms, layout.num_dims)):
        return found
    strides = [constant(0)] * layout.num_dims
    offset = constant(0)
    pending = [(simplify(layout.results[0]), ONE)]
    while pending:
        expr, factor = pending.pop()
        if isinstance(expr, AffineDim):
            strides[expr.position] += factor
        elif not isinstance(expr, AffineBinary):
            offset += expr * factor
        elif expr.kind == "+":
            pending += (expr.rhs, factor), (expr.lhs, factor)
        elif expr.kind != "*":
            return None
        elif expr.lhs.is_symbolic:
            pending.append((expr.rhs, factor * expr.lhs))
        else:
            pending.append((expr.lhs, factor * expr.rhs))
    return tuple(map(_static_value, strides)), _static_value(offset)


def _constant_strides(terms: Terms, rank: int) -> tuple[tuple[Size, ...], Size] | None:
    """A short cut for the usual sum, which has no symbol."""
    strides: list[Size] = [0] * rank
    offset: Size = 0
    for term, factor in terms.items():
        if isinstance(term, AffineDim):
            strides[term.position] = wrap_size(factor)
        elif term is ONE:
            offset = wrap_size(factor)
        else:
            return None
    return tuple(strides), offset


def _static_value(expr: AffineExpr) -> Size:
    expr = simplify(expr) if isinstance(expr, AffineBinary) else expr
    return wrap_size(expr.value) if isinstance(expr, AffineConstant) else DYNAMIC


@lru_cache(_CACHED_MAPS)
def is_same_function(first: AffineMap, second: AffineMap) -> bool:
    """Whether algebra shows that two maps agree at every point, whatever their spelling."""
    if (first.num_dims, len(first.results)) != (second.num_dims, len(second.results)):
        return False
    if canonical_map(first).results == canonical_map(second).results:
        return True
    from memrefkit.layout import sympy_algebra

    return all(map(sympy_algebra.are_equal, first.results, second.results))


def address_expression(layout: AffineMap) -> sympy.Expr:
    """The map over sympy's integer symbols `d0`, ... and `s0`, ...; a Tuple for several results."""
    from memrefkit.layout import sympy_algebra

    return sympy_algebra.map_to_sympy(layout)
