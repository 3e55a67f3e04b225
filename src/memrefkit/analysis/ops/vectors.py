"""What the lanes of a vector of integers hold. They are worked out when they are asked for."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from math import prod
from typing import Any, Final, cast

from memrefkit.analysis.events import argument_for
from memrefkit.analysis.integers.arithmetic import apply_result, computed
from memrefkit.analysis.integers.atoms import choice, extreme
from memrefkit.analysis.integers.conditions import (
    HIDDEN,
    LANE_DEPTH,
    Condition,
    Unknown,
    all_of,
    any_of,
    at_most,
    below,
    either,
    unknown_condition,
)
from memrefkit.analysis.integers.terms import Term
from memrefkit.analysis.ops.quantities import terms_of, vector_scale
from memrefkit.analysis.ops.scalars import HANDLERS
from memrefkit.analysis.state import State, width_of
from memrefkit.ir.builtin.types import VectorType
from memrefkit.ir.core import Value
from memrefkit.ir.interfaces.arithmetic import Arithmetic, ConstantLike
from memrefkit.ir.interfaces.lanes import LaneNumbers, PrefixMask, Rearrangement
from memrefkit.layout.affine import AffineExpr, AffineMap
from memrefkit.layout.strided import Layout

#: How many ops one question may go back through, and how many cases one of them may have.
_MOST_OPS: Final = 200
_MOST_CASES: Final = 32
_MOST_CONSTANTS: Final = 4096

#: A condition for an i1, and else a term. None if it is not known.
Held = Any


def lane_is_on(state: State, mask: Value, lane: Sequence[Term]) -> Condition:
    """When one lane of a vector of i1 is true. `lane` has a term for each of its dims."""
    return cast("Condition", _Lanes(state, LANE_DEPTH).held_or_unknown(mask, lane))


def lane_term(state: State, vector: Value, lane: Sequence[Term]) -> Term:
    held = _Lanes(state, LANE_DEPTH).held_or_unknown(vector, lane)
    return choice(held, -1, 0) if _width(vector) == 1 else cast("Term", held)


def count_of_lanes_on(state: State, mask: Value) -> Term:
    shape = cast("VectorType", mask.type).shape
    if len(shape) == 1 and isinstance(mask.op, PrefixMask):
        bound = terms_of(state, mask.op.mask_bounds())[0]
        return extreme([extreme([bound, 0], False), shape[0]], True)
    if len(shape) == 1 and shape[0] <= 2 * _MOST_CASES:
        flags = [lane_is_on(state, mask, [lane]) for lane in range(shape[0])]
        if all(isinstance(flag, bool) for flag in flags):
            return flags.count(True)
    return Unknown(None, HIDDEN, state.depth, 0, prod(shape))


def run_rearrangement(state: State, op: Rearrangement) -> None:
    """An integer that is taken out of a vector may become an index or a test."""
    for result in op.results[:_MOST_CASES]:
        if (
            width_of(result.type)
            and (held := _Lanes(state, state.depth).held(result, ())) is not None
        ):
            state.meanings[result] = held


def _width(value: Value) -> int:
    return width_of(value.type.element_type if isinstance(value.type, VectorType) else value.type)


class _Lanes:
    """One question. What it cannot follow becomes an unknown of this `depth`."""

    def __init__(self, state: State, depth: int) -> None:
        self._state, self._depth = state, depth
        self._answers: dict[object, Held] = {}
        self._ops_left = _MOST_OPS

    def held_or_unknown(self, value: Value, lane: Sequence[Term]) -> Held:
        if not isinstance(value.type, VectorType) and _width(value):
            return self._state.meaning(value)
        key = value, *lane
        if key not in self._answers:
            held = self.held(value, lane)
            self._answers[key] = self._unknown(value) if held is None else held
        return self._answers[key]

    def _unknown(self, value: Value) -> Held:
        if (width := _width(value) or 64) == 1:
            return unknown_condition(None, HIDDEN, self._depth)
        return Unknown(None, HIDDEN, self._depth, -(1 << width - 1), (1 << width - 1) - 1)

    def held(self, value: Value, lane: Sequence[Term]) -> Held:
        state, op = self._state, value.op
        self._ops_left -= 1
        given, call = argument_for(value, state.log.call)
        if given is not value:
            with state.inside(call):
                return self.held_or_unknown(given, lane)
        if op is None or op in state.skipped or self._ops_left < 0 or not _width(value):
            return None
        if isinstance(op, PrefixMask):
            return all_of(*map(below, lane or [0], terms_of(state, op.mask_bounds())))
        if isinstance(op, LaneNumbers):
            return lane[0]
        if isinstance(op, ConstantLike):
            return _constant_lane(op, lane, is_flag=_width(value) == 1)
        if isinstance(op, Rearrangement):
            return self._moved(op, value, lane)
        if isinstance(op, Arithmetic):
            return self._computed(op, lane)
        from memrefkit.analysis.ops.contents import stored_vector

        if stored := stored_vector(state, value):
            vector, start = stored
            return self.held_or_unknown(vector, [*start, *lane])
        return None

    def _moved(self, op: Rearrangement, result: Value, lane: Sequence[Term]) -> Held:
        operands = [*lane, vector_scale(), *terms_of(self._state, op.lane_symbols)]

        def terms(expressions: Sequence[AffineExpr]) -> list[Term]:
            map = AffineMap(len(lane), len(operands) - len(lane), expressions)
            return [apply_result(map, position, operands) for position in range(len(expressions))]

        cases: list[tuple[Condition, Held]] = []
        for source in op.lane_sources(result.position):
            if (applies := all_of(*[at_most(0, one) for one in terms(source.where)])) is False:
                continue
            if len(cases) == _MOST_CASES:
                return None
            cases.append((applies, self.held_or_unknown(source.value, terms(source.lane))))
            if applies is True:
                break
        held = cases.pop()[1] if cases and cases[-1][0] is True else self._unknown(result)
        merge: Any = either if _width(result) == 1 else choice
        for applies, other in reversed(cases):
            held = merge(applies, other, held)
        return held

    def _computed(self, op: Arithmetic, lane: Sequence[Term]) -> Held:
        """What the same op computes of scalars that hold the operands' lanes."""
        state, handler = self._state, HANDLERS.get(op.computes)
        if handler is None or not all(map(_width, op.operands)):
            return None
        scalars = [Value(getattr(one.type, "element_type", one.type), op) for one in op.operands]
        element = cast("VectorType", op.results[0].type).element_type
        twin = type(op)(scalars, [element], op.attributes)
        for scalar, operand in zip(scalars, op.operands, strict=True):
            state.meanings[scalar] = self.held_or_unknown(operand, lane)
        handler(state, twin)
        for scalar in scalars:
            del state.meanings[scalar]
        return state.meanings.pop(twin.results[0], None)


def _constant_lane(op: ConstantLike, lane: Sequence[Term], is_flag: bool) -> Held:
    shape = cast("VectorType", op.results[0].type).shape
    is_small = getattr(op.constant, "is_splat", False) or prod(shape) <= _MOST_CONSTANTS
    values = list(getattr(op.constant, "stored_values", ())) if is_small else []
    if len(values) < 2:
        return None if not values else bool(values[0]) if is_flag else values[0]
    rows = Layout.row_major(shape)
    position: Term = rows.address(lane)
    if isinstance(position, int):
        held = values[position] if 0 <= position < len(values) else None
        return bool(held) if is_flag and held is not None else held
    if is_flag:
        return _is_in_a_run(values, position)
    steps = [
        values[at] - values[0] if n > 1 else 0 for n, at in zip(shape, rows.strides, strict=True)
    ]
    evenly: list[int] = [values[0]]
    for size, step in zip(shape, steps, strict=True):
        evenly = [first + index * step for first in evenly for index in range(size)]
    if evenly == values:
        return cast("Term", Layout(shape, tuple(steps), values[0]).address(lane))
    if len(values) > _MOST_CASES:
        return computed(lambda at: values[at % len(values)], (position,), min(values), max(values))
    return _looked_up(values, position, 0)


def _is_in_a_run(flags: Sequence[int], position: Term) -> Condition:
    runs, start = [], 0
    for is_on, run in groupby(flags):
        end = start + len(list(run))
        if is_on:
            runs.append(all_of(at_most(start, position), below(position, end)))
        start = end
    return any_of(*runs)


def _looked_up(values: Sequence[int], position: Term, start: int) -> Term:
    if min(values) == max(values):
        return values[0]
    half = len(values) // 2
    low = _looked_up(values[:half], position, start)
    return choice(
        below(position, start + half), low, _looked_up(values[half:], position, start + half)
    )
