"""What the grammar's affine rules mean.

An expression is read before it is known what its names stand for, so it means a function from
the meaning of names to an `AffineExpr`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from memrefkit import limits
from memrefkit.ir.builtin.attributes import AffineMapAttr, IntegerSetAttr
from memrefkit.ir.draft import SyntaxFault
from memrefkit.layout.affine import AffineExpr, AffineMap, IntegerSet, constant, dim, symbol
from memrefkit.syntax.literals import whole_number

#: Takes a name, and whether it was written as `symbol(%name)`.
Names = Callable[[str, bool], AffineExpr]
Written = Callable[[Names], AffineExpr]


def bind_values(expressions: Sequence[Written]) -> tuple[AffineMap, list[str]]:
    """The map for expressions over SSA values, and its operands: the dims, then the symbols."""
    bound: dict[str, AffineExpr] = {}
    dims: list[str] = []
    symbols: list[str] = []

    def meaning(name: str, is_symbol: bool) -> AffineExpr:
        if name[0] != "%":
            raise SyntaxFault("use of undeclared identifier", name)
        if name not in bound:
            bound[name] = symbol(len(symbols)) if is_symbol else dim(len(dims))
            (symbols if is_symbol else dims).append(name)
        return bound[name]

    results = tuple([expression(meaning) for expression in expressions])
    return AffineMap(len(dims), len(symbols), results), dims + symbols


def _declared(dims: Sequence[str], symbols: Sequence[str]) -> Names:
    declared: dict[str, AffineExpr] = {}
    for names, make in (dims, dim), (symbols, symbol):
        for position, name in enumerate(names):
            if name in declared:
                raise SyntaxFault(f"redefinition of identifier '{name}'")
            declared[name] = make(position)

    def meaning(name: str, is_symbol: bool) -> AffineExpr:
        if name not in declared:
            is_value = name[0] == "%"
            message = "unexpected ssa identifier" if is_value else "use of undeclared identifier"
            raise SyntaxFault(message, name)
        return declared[name]

    return meaning


def _map(
    dims: Sequence[str], symbols: Sequence[str] | None, results: Sequence[Written]
) -> AffineMap:
    names = _declared(dims, symbols or ())
    return AffineMap(len(dims), len(symbols or ()), tuple([result(names) for result in results]))


def _set(
    dims: Sequence[str],
    symbols: Sequence[str] | None,
    written: Sequence[tuple[Written, str, Written]],
) -> IntegerSetAttr:
    names = _declared(dims, symbols or ())
    constraints = tuple(
        right(names) - left(names) if comparison == "<" else left(names) - right(names)
        for left, comparison, right in written
    )
    is_equality = tuple(comparison == "=" for _, comparison, _ in written)
    if not written:  # MLIR stores no constraint as `0 == 0`
        constraints, is_equality = (constant(0),), (True,)
    return IntegerSetAttr(IntegerSet(len(dims), len(symbols or ()), constraints, is_equality))


def _apply(left: AffineExpr, operator: str, right: AffineExpr) -> AffineExpr:
    if operator == "+":
        return left + right
    if operator == "-":
        return left - right
    if operator == "*":
        if not (left.is_symbolic or right.is_symbolic):
            raise SyntaxFault(
                "non-affine expression: at least one of the multiply operands has to be either a "
                "constant or symbolic",
                operator,
            )
        return left * right
    if not right.is_symbolic:
        raise SyntaxFault(
            f"non-affine expression: right operand of {operator} has to be either a constant or "
            "symbolic",
            operator,
        )
    if operator == "mod":
        return left.mod(right)
    return left.floordiv(right) if operator == "floordiv" else left.ceildiv(right)


def _chain(first: Written, *rest: Any) -> Written:
    def build(names: Names) -> AffineExpr:
        result = first(names)
        for position in range(0, len(rest), 2):
            result = _apply(result, rest[position], rest[position + 1](names))
            if result.depth > limits.EXPRESSION_DEPTH:
                what = "the nesting of an affine expression"
                raise SyntaxFault(limits.exceeded(what, limits.EXPRESSION_DEPTH))
        return result

    return build


def _constant(digits: str) -> Written:
    value = whole_number(digits)
    if value >= 2**63:
        raise SyntaxFault("constant too large for index", digits)
    return lambda names: constant(value)


def _name(name: str, is_symbol: bool = False) -> Written:
    return lambda names: names(name, is_symbol)


def _negation(operand: Written) -> Written:
    return lambda names: -operand(names)


ACTIONS: dict[str, Callable[..., Any]] = {
    "affine_map": AffineMapAttr,
    "bare_affine_map": _map,
    "affine_set": _set,
    "affine_expr": _chain,
    "affine_term": _chain,
    "affine_name": _name,
    "affine_symbol": partial(_name, is_symbol=True),
    "affine_constant": _constant,
    "affine_negation": _negation,
}
