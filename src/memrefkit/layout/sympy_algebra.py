"""The affine algebra that sympy does. Import this module only on need; `symbolic` is its front.

Expressions are built from the tree, never from text.
"""

from __future__ import annotations

from math import gcd

import sympy

from memrefkit.layout.affine import AffineMap
from memrefkit.layout.affine_expr import (
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineSymbol,
    Kind,
    binary,
    constant,
)
from memrefkit.layout.dynamic import wrap64
from memrefkit.layout.terms import ONE, Terms, canonical_sum, flat_sum, summands

_MOST_QUOTIENTS = 4  # in a dividend that is written out twice to spell its remainder


class _UndefinedError(Exception):
    """A division by a constant that is not positive, which MLIR leaves as written."""


class _LinearForms:
    """Makes an expression linear by naming each quotient and product with a sympy symbol.

    sympy then expands and cancels. Left to its own `floor`, it would prove more maps strided than
    MLIR does, and the user's compiler would refuse what we had accepted.
    """

    def __init__(self) -> None:
        self._symbols: dict[AffineExpr, sympy.Expr] = {ONE: sympy.S.One}

    def _name(self, term: AffineExpr) -> sympy.Expr:
        if term not in self._symbols:
            self._symbols[term] = sympy.Symbol(f"t{len(self._symbols)}")
        return self._symbols[term]

    def terms(self, form: sympy.Expr) -> Terms:
        factors = form.as_coefficients_dict()
        return {
            term: wrap64(int(factors[name]))
            for term, name in self._symbols.items()
            if name in factors
        }

    def of(self, expr: AffineExpr) -> sympy.Expr:
        if isinstance(expr, AffineConstant):
            return sympy.Integer(expr.value)
        if not isinstance(expr, AffineBinary):
            return self._name(expr)
        if expr.kind == "+":
            return sympy.Add(*map(self.of, summands(expr)))
        lhs = self.of(expr.lhs)
        if not isinstance(expr.rhs, AffineConstant):
            rhs = flat_sum(self.terms(self.of(expr.rhs)))
            return self._name_compound(binary(expr.kind, flat_sum(self.terms(lhs)), rhs))
        value = expr.rhs.value
        if expr.kind == "*":
            return lhs * value
        if value <= 0:
            raise _UndefinedError
        if expr.kind == "mod":
            return lhs - value * self._quotient("floordiv", lhs, value)
        return self._quotient(expr.kind, lhs, value)

    def _name_compound(self, term: AffineExpr) -> sympy.Expr:
        return sympy.Integer(term.value) if isinstance(term, AffineConstant) else self._name(term)

    def _quotient(self, kind: Kind, dividend: sympy.Expr, divisor: int) -> sympy.Expr:
        common = gcd(divisor, *self.terms(dividend).values())
        reduced = dividend / common
        if common == divisor:
            return reduced
        quotient = binary(kind, flat_sum(self.terms(reduced)), constant(divisor // common))
        return self._name_compound(quotient)


def simplify(expr: AffineExpr) -> AffineExpr:
    if not expr.is_pure_affine:
        expr = _cancel_symbols(expr)
    forms = _LinearForms()
    try:
        return canonical_sum(expr, forms.terms(forms.of(expr)))
    except _UndefinedError:
        return expr


def _cancel_symbols(expr: AffineExpr) -> AffineExpr:
    """`(d0 * s0) floordiv s0` is `d0`, and `(d0 * s0) mod s0` is 0."""
    result, nodes = expr.left_side()
    for node in nodes:
        lhs, rhs = result, _cancel_symbols(node.rhs)
        result = binary(node.kind, lhs, rhs)
        if node.kind in ("+", "*") or not isinstance(rhs, AffineSymbol):
            continue
        if _divide(node.lhs, rhs, node.kind):
            result = constant(0) if node.kind == "mod" else _divide(lhs, rhs, node.kind) or result
    return result


def _divide(
    expr: AffineExpr, divisor: AffineSymbol, kind: Kind, *, in_product: bool = False
) -> AffineExpr | None:
    """`expr` over `divisor`, if its structure shows that a division of this kind cancels."""
    if not isinstance(expr, AffineBinary):
        return ONE if expr == divisor else expr if expr == constant(0) else None
    if expr.kind == "*":
        if lhs := _divide(expr.lhs, divisor, kind, in_product=True):
            return lhs * expr.rhs
        rhs = _divide(expr.rhs, divisor, kind, in_product=True)
        return rhs and expr.lhs * rhs
    if expr.kind in ("+", "mod"):
        inner: Kind = kind if expr.kind == "+" else "mod"
        lhs = _divide(expr.lhs, divisor, inner, in_product=in_product)
        rhs = _divide(expr.rhs, divisor, inner, in_product=in_product)
        return lhs and rhs and binary(expr.kind, lhs, rhs)
    lhs = _divide(expr.lhs, divisor, kind) if expr.kind == kind and not in_product else None
    return lhs and binary(kind, lhs, expr.rhs)


def _apply(kind: Kind, lhs: sympy.Expr, rhs: sympy.Expr) -> sympy.Expr:
    if kind == "+":
        return lhs + rhs
    if kind == "*":
        return lhs * rhs
    if kind == "ceildiv":
        return -sympy.floor(sympy.expand(-lhs / rhs))
    if kind == "mod" and lhs.count(sympy.floor) > _MOST_QUOTIENTS:
        return sympy.Mod(lhs, rhs, evaluate=False)
    quotient = sympy.floor(sympy.expand(lhs / rhs))
    return quotient if kind == "floordiv" else lhs - rhs * quotient


def to_sympy(expr: AffineExpr) -> sympy.Expr:
    inputs = (leaf for leaf in expr.walk() if isinstance(leaf, AffineDim | AffineSymbol))
    count = 1 + max((leaf.position for leaf in inputs), default=0)
    dims, symbols = (sympy.symbols(f"{letter}:{count}", integer=True) for letter in "ds")
    return sympy.expand(expr.fold(dims, symbols, sympy.Integer, _apply))


def map_to_sympy(layout: AffineMap) -> sympy.Expr:
    results = [to_sympy(result) for result in layout.results]
    return results[0] if len(results) == 1 else sympy.Tuple(*results)


def are_equal(first: AffineExpr, second: AffineExpr) -> bool:
    return bool(to_sympy(first) - to_sympy(second) == 0)
