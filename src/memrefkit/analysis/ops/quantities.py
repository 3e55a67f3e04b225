"""The terms of the quantities that ops declare, and the conditions of their guards."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final

from memrefkit.analysis.buffers import BUFFER_TYPES
from memrefkit.analysis.integers.arithmetic import apply_result
from memrefkit.analysis.integers.atoms import choice, extreme
from memrefkit.analysis.integers.conditions import (
    HIDDEN,
    INPUT,
    Condition,
    Unknown,
    all_of,
    at_most,
    equal,
    negation,
)
from memrefkit.analysis.integers.sizes import as_size
from memrefkit.analysis.integers.terms import Term, interned
from memrefkit.analysis.state import State, width_of
from memrefkit.ir.core import Value
from memrefkit.ir.interfaces import quantities
from memrefkit.ir.interfaces.control import Comparison, Guard
from memrefkit.ir.interfaces.quantities import Quantity
from memrefkit.ir.interfaces.values import Computation
from memrefkit.layout.dynamic import INT64_MAX, INT64_MIN

_MOST_DIMS_TO_CHOOSE_FROM: Final = 8
#: That of the widest RISC-V vectors.
_LARGEST_VECTOR_SCALE: Final = 1024


def known_term(state: State, quantity: Quantity) -> Term | None:
    """None for what is not followed, such as an address or the size of an unranked memref."""
    if isinstance(quantity, Value):
        return state.integer(quantity)
    if isinstance(quantity, int):
        return quantity
    formula = _FORMULAS.get(type(quantity))
    return formula(state, quantity) if formula else None


def term_of(state: State, quantity: Quantity) -> Term:
    term = known_term(state, quantity)
    return Unknown(None, HIDDEN, state.depth, INT64_MIN, INT64_MAX) if term is None else term


def terms_of(state: State, entries: Sequence[Quantity]) -> list[Term]:
    return [one if isinstance(one, int) else term_of(state, one) for one in entries]


def size_of(state: State, quantity: Quantity) -> Term:
    """The term of a quantity that is used as a size or as a loop's bound; see `as_size`."""
    if not isinstance(quantity, Value):
        return as_size(term_of(state, quantity))
    term = state.integer(quantity)
    if not isinstance(term, int) and width_of(quantity.type) == 64:
        term = state.meanings[quantity] = as_size(term)
    return term


def compute(state: State, op: Computation) -> None:
    for result, quantity in op.formulas().items():
        if (term := known_term(state, quantity)) is not None:
            state.meanings[result] = term


def conditions_of(state: State, guards: Sequence[Guard]) -> list[Condition]:
    """When each of some ways is taken."""
    tests = [None if guard is None else _holds(state, guard) for guard in guards]
    are_exclusive = _are_cases(guards)
    taken: list[Condition | None] = []
    no_other: Condition = True
    for test in tests:
        taken.append(test if test is None or are_exclusive else all_of(no_other, test))
        if test is not None:
            no_other = all_of(no_other, negation(test))
    return [no_other if test is None else test for test in taken]


def _are_cases(guards: Sequence[Guard]) -> bool:
    """Whether each guard compares one value with another constant, as those of a switch do."""
    lists = [guard for guard in guards if guard is not None]
    cases = [one[0] for one in lists if not isinstance(one, Value) and len(one) == 1]
    bounds = {one.bound for one in cases if one.is_equality and one.quantity is cases[0].quantity}
    return len(bounds) == len(lists)


def _holds(state: State, guard: Value | Sequence[Comparison]) -> Condition:
    if isinstance(guard, Value):
        return state.condition(guard)
    tests = []
    for one in guard:
        term, bound = term_of(state, one.quantity), one.bound
        if isinstance(one.quantity, Value) and width_of(one.quantity.type) == 1:
            bound = -(bound & 1)
        tests.append(equal(term, bound) if one.is_equality else at_most(bound, term))
    return all_of(*tests)


def vector_scale() -> Term:
    """It is the machine's choice, so a finding has to hold for any."""
    return interned(Unknown, "vscale", INPUT, 0, 1, _LARGEST_VECTOR_SCALE)


def _affine_result(state: State, result: quantities.AffineResult) -> Term:
    return apply_result(result.map, result.position, terms_of(state, result.operands))


def _extreme(state: State, formula: quantities.Extreme) -> Term | None:
    terms = [term_of(state, one) for one in formula.choices]
    return extreme(terms, isinstance(formula, quantities.Smallest)) if terms else None


def _sizes(state: State, value: Value) -> Sequence[Term] | None:
    return state.buffer(value).sizes if isinstance(value.type, BUFFER_TYPES) else None


def _entry(entries: Sequence[Term] | None, index: Term) -> Term | None:
    if not entries:
        return None
    if isinstance(index, int):
        return entries[index] if 0 <= index < len(entries) else None
    if len(entries) > _MOST_DIMS_TO_CHOOSE_FROM:
        return None
    entry = entries[-1]
    for dim, other in enumerate(entries[:-1]):
        entry = choice(equal(index, dim), other, entry)
    return entry


def _size(state: State, size: quantities.SizeOf) -> Term | None:
    return _entry(_sizes(state, size.value), term_of(state, size.dim))


def _stride(state: State, stride: quantities.StrideOf) -> Term | None:
    layout = state.buffer(stride.value).layout
    return None if layout is None else _entry(layout.strides, term_of(state, stride.dim))


def _offset(state: State, offset: quantities.OffsetOf) -> Term | None:
    layout = state.buffer(offset.value).layout
    return None if layout is None else layout.offset


def _rank(state: State, rank: quantities.RankOf) -> Term | None:
    sizes = _sizes(state, rank.value)
    return None if sizes is None else len(sizes)


_FORMULAS: Final[dict[type, Callable[[State, Any], Term | None]]] = {
    quantities.AffineResult: _affine_result,
    quantities.Smallest: _extreme,
    quantities.Largest: _extreme,
    quantities.SizeOf: _size,
    quantities.StrideOf: _stride,
    quantities.OffsetOf: _offset,
    quantities.RankOf: _rank,
    quantities.VectorScale: lambda state, scale: vector_scale(),
}
