"""Simplifying a whole affine expression, to the form that MLIR gives a composed one."""

from __future__ import annotations

from functools import lru_cache
from math import gcd

from memrefkit.layout.affine_expr import AffineConstant, AffineExpr, Kind, binary, constant
from memrefkit.layout.terms import ONE, Terms, canonical_sum, flat_sum

#: A remainder is written with its dividend twice, so nested ones would grow exponentially.
_DEEPEST_SPELLED_OUT = 8


@lru_cache(maxsize=4096)
def simplified(expr: AffineExpr) -> AffineExpr:
    return canonical_sum(expr, _flattened(expr))


def _flattened(expr: AffineExpr) -> Terms:
    leaf, nodes = expr.left_side()
    terms = {ONE: leaf.value} if isinstance(leaf, AffineConstant) else {leaf: 1}
    for node in nodes:
        rhs = _flattened(node.rhs)
        terms = _add(terms, rhs) if node.kind == "+" else _combined(node.kind, terms, rhs)
    return terms


def _add(total: Terms, more: Terms) -> Terms:
    for term, factor in more.items():
        total[term] = total.get(term, 0) + factor
    return total


def _combined(kind: Kind, lhs: Terms, rhs: Terms) -> Terms:
    right = flat_sum(rhs)
    if isinstance(right, AffineConstant) and kind == "*":
        return {term: factor * right.value for term, factor in lhs.items()}
    left = flat_sum(lhs)
    if not isinstance(right, AffineConstant) or right.value < 1:
        return {binary(kind, left, right): 1}
    common = gcd(right.value, *lhs.values())
    dividend = {term: factor // common for term, factor in lhs.items()}
    divisor = constant(right.value // common)
    if kind != "mod":
        return dividend if divisor == ONE else {binary(kind, flat_sum(dividend), divisor): 1}
    if divisor == ONE or left.depth > _DEEPEST_SPELLED_OUT:
        return {left.mod(right): 1}
    return _add(lhs, {flat_sum(dividend).floordiv(divisor): -right.value})
