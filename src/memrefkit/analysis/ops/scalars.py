"""The meaning of arithmetic on integers, by the operator that an op declares."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Final

from memrefkit.analysis.integers.arithmetic import ceil_divide, computed, floor_divide, modulo
from memrefkit.analysis.integers.atoms import choice, extreme, remainder
from memrefkit.analysis.integers.conditions import (
    Condition,
    all_of,
    any_of,
    at_most,
    below,
    differs,
    either,
    equal,
    negation,
)
from memrefkit.analysis.integers.terms import Term, highest, lowest
from memrefkit.analysis.integers.wrapping import multiply, unsigned, wrapped
from memrefkit.analysis.state import Handler, State, is_followed, width_of
from memrefkit.ir.builtin.attributes import IntegerAttr
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.arithmetic import Arithmetic, ConstantLike, Operator

#: From the state, two operands and their width to the result, which may still need wrapping.
Binary = Callable[[State, Term, Term, int], "Term | None"]


def _set_integer(state: State, result: Value, term: Term) -> None:
    is_flag = width_of(result.type) == 1
    state.meanings[result] = differs(remainder(term, 2), 0) if is_flag else term


def run_constant(state: State, op: ConstantLike) -> None:
    value = op.constant
    if isinstance(value, IntegerAttr) and (width := width_of(value.type)):
        if width == 1:  # in one expression with an integer, mypyc would make it one too
            state.meanings[op.results[0]] = bool(value.value)
        else:
            state.meanings[op.results[0]] = value.value


def _binary(compute: Binary, on_flags: Callable[..., Condition] | None = None) -> Handler:
    def handle(state: State, op: Operation) -> None:
        (left, right), result, meanings = op.operands, op.results[0], state.meanings
        width = width_of(result.type)
        # Most such ops work on loaded data, which never becomes an index.
        if not width or (1 < width < 64 and left not in meanings and right not in meanings):
            return
        if width == 1 and on_flags:
            meanings[result] = on_flags(state.condition(left), state.condition(right))
            return
        term = compute(state, state.integer(left), state.integer(right), width)
        if term is not None:
            _set_integer(state, result, wrapped(term, width, state.path))

    return handle


def _signed(compute: Callable[[Term, Term], Term]) -> Binary:
    return lambda state, left, right, width: compute(left, right)


def _unsigned(compute: Callable[[Term, Term], Term]) -> Binary:
    def on_unsigned(state: State, left: Term, right: Term, width: int) -> Term:
        return compute(unsigned(left, width, state.path), unsigned(right, width, state.path))

    return on_unsigned


def _multiply(state: State, left: Term, right: Term, width: int) -> Term:
    return multiply(left, right, width)


def _least(left: Term, right: Term) -> Term:
    return extreme([left, right], True)


def _greatest(left: Term, right: Term) -> Term:
    return extreme([left, right], False)


def _toward_zero(compute: Callable[[Term, Term], Term], follows_divisor: bool) -> Binary:
    """A division or a remainder as C has it, from the one that rounds down."""

    def by_sign(state: State, term: Term, then: Callable[[Term], Term], flips: bool) -> Term:
        if state.path.proves_non_negative(term):
            return then(term)
        return choice(at_most(0, term), then(term), then(-term) * (-1 if flips else 1))

    return lambda state, left, right, width: by_sign(
        state,
        right,
        lambda divisor: by_sign(state, left, lambda one: compute(one, divisor), True),
        follows_divisor,
    )


def _shift(compute: Binary) -> Binary:
    def by_power(state: State, left: Term, right: Term, width: int) -> Term | None:
        if lowest(right) < 0 or highest(right) >= width:
            return None
        power = computed(operator.lshift, (1, right), 1 << lowest(right), 1 << highest(right))
        return compute(state, left, power, width)

    return by_power


def _bitwise(function: Callable[[int, int], int]) -> Binary:
    def compute(state: State, left: Term, right: Term, width: int) -> Term:
        if isinstance(left, int):
            left, right = right, left
        if isinstance(right, int) and function is operator.and_:
            if right >= 0 and right & (right + 1) == 0:
                return remainder(left, right + 1)
            if right < 0 and -right & (-right - 1) == 0:
                return left - remainder(left, -right)
        tops = [highest(one) for one in (left, right) if lowest(one) >= 0]
        if tops and function is operator.and_:
            return computed(function, (left, right), 0, min(tops))
        if len(tops) == 2:
            return computed(function, (left, right), 0, (1 << max(tops).bit_length()) - 1)
        return computed(function, (left, right), -(1 << (width - 1)), (1 << (width - 1)) - 1)

    return compute


def _compare(state: State, op: Arithmetic) -> None:
    width = width_of(op.operands[0].type)
    if not width:
        return
    left, right = map(state.integer, op.operands)
    predicate = op.predicate
    if predicate in ("eq", "ne"):
        test, is_negated = equal(left, right), predicate == "ne"
    else:
        if predicate[1:] in ("gt", "le"):
            left, right = right, left
        test, is_negated = below(left, right), predicate[2] == "e"
        if predicate[0] == "u":
            test = _below_unsigned(state, left, right, test)
    state.meanings[op.results[0]] = negation(test) if is_negated else test


def _below_unsigned(state: State, left: Term, right: Term, signed: Condition) -> Condition:
    """A negative number is above all the others."""
    left_is_small, right_is_small = (
        state.path.proves_non_negative(term) or at_most(0, term) for term in (left, right)
    )
    return either(right_is_small, all_of(left_is_small, signed), any_of(left_is_small, signed))


def _select(state: State, op: Operation) -> None:
    test, if_true, if_false = op.operands
    result = op.results[0]
    if is_followed(result.type):
        arms = state.meaning(if_true), state.meaning(if_false)
        state.meanings[result] = state.merged(result, state.condition(test), *arms)


def _cast(is_signed: bool) -> Handler:
    def handle(state: State, op: Operation) -> None:
        source, result = op.operands[0], op.results[0]
        before, after = width_of(source.type), width_of(result.type)
        if before and after:
            term = state.integer(source)
            if after < before:
                term = wrapped(term, after, state.path)
            elif after > before and not is_signed:
                term = -term if before == 1 else unsigned(term, before, state.path)
            _set_integer(state, result, term)

    return handle


HANDLERS: Final[dict[Operator, Handler]] = {
    "addi": _binary(_signed(operator.add)),
    "subi": _binary(_signed(operator.sub)),
    "muli": _binary(_multiply),
    "divs": _binary(_toward_zero(floor_divide, follows_divisor=True)),
    "rems": _binary(_toward_zero(modulo, follows_divisor=False)),
    "floordivs": _binary(_signed(floor_divide)),
    "ceildivs": _binary(_signed(ceil_divide)),
    "divu": _binary(_unsigned(floor_divide)),
    "ceildivu": _binary(_unsigned(ceil_divide)),
    "remu": _binary(_unsigned(modulo)),
    "mins": _binary(_signed(_least)),
    "maxs": _binary(_signed(_greatest)),
    "minu": _binary(_unsigned(_least)),
    "maxu": _binary(_unsigned(_greatest)),
    "shl": _binary(_shift(_multiply)),
    "shrs": _binary(_shift(_signed(floor_divide))),
    "shru": _binary(_shift(_unsigned(floor_divide))),
    "andi": _binary(_bitwise(operator.and_), all_of),
    "ori": _binary(_bitwise(operator.or_), any_of),
    "xori": _binary(_bitwise(operator.xor), lambda a, b: either(a, negation(b), b)),
    "cmpi": _compare,
    "select": _select,
    "casts": _cast(is_signed=True),
    "castu": _cast(is_signed=False),
}
