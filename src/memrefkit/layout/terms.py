"""Affine expressions as sums of terms with integer coefficients, and back."""

from __future__ import annotations

from memrefkit.layout.affine_expr import (
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineSymbol,
    constant,
    is_binary,
    split_factor,
)
from memrefkit.layout.dynamic import wrap64

Terms = dict[AffineExpr, int]
"""The coefficient of each term. That of `ONE` is the constant. Compound terms keep their order."""

ONE = constant(1)


def summands(expr: AffineExpr) -> list[AffineExpr]:
    found, pending = [], [expr]
    while pending:
        node = pending.pop()
        if is_binary(node, "+"):
            pending += node.rhs, node.lhs
        else:
            found.append(node)
    return found


def read_plain_sum(expr: AffineExpr) -> Terms | None:
    """The terms of a sum such as `d0 * s1 + d1 * 4 + s0 + 2`, which needs no algebra."""
    terms: Terms = {}
    for summand in summands(expr):
        term, factor = split_factor(summand)
        if isinstance(term, AffineConstant):
            factor *= term.value
            term = ONE
        elif isinstance(term, AffineBinary) and not (
            term.kind == "*"
            and isinstance(term.lhs, AffineDim)
            and isinstance(term.rhs, AffineSymbol)
        ):
            return None
        terms[term] = wrap64(terms.get(term, 0) + factor)
    return terms


def _add_up(terms: Terms, order: list[AffineExpr]) -> AffineExpr:
    expr = constant(0)
    for term in order:
        expr += term * terms[term]
    return expr


def _flat_order(terms: Terms) -> list[AffineExpr]:
    def place(term: AffineExpr) -> tuple[int, int]:
        if isinstance(term, AffineDim | AffineSymbol):
            return term.is_symbolic, term.position
        return 3 if term == ONE else 2, 0

    return sorted((term for term, factor in terms.items() if factor), key=place)


def flat_sum(terms: Terms) -> AffineExpr:
    """Dims, symbols, compound terms, then the constant."""
    return _add_up(terms, _flat_order(terms))


def canonical_sum(written: AffineExpr, terms: Terms) -> AffineExpr:
    """The sum of the terms of `written`, in the order that MLIR's simplifier leaves them."""
    flat = flat_sum(terms)
    if written.is_pure_affine or flat == written:
        return flat

    def place(term: AffineExpr) -> tuple[float, int, int]:
        # By the position of the leading dim or symbol; at each position dims come first.
        lead, other = (term.lhs, term.rhs) if isinstance(term, AffineBinary) else (term, None)
        if not isinstance(lead, AffineDim | AffineSymbol) or isinstance(other, AffineBinary):
            return float("inf"), 0, 0
        if isinstance(lead, AffineSymbol):
            return lead.position, 3, 0
        if isinstance(other, AffineDim | AffineSymbol):
            return lead.position, 2, other.position
        return (lead.position, 0, 0) if other is None else (lead.position, 1, -age[term])

    order = _flat_order(terms)
    age = {term: index for index, term in enumerate(order)}
    return _add_up(terms, sorted(order, key=place))
