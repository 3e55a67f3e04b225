"""Values that a loop carries from one trip to the next."""

from __future__ import annotations

from collections.abc import Callable

from memrefkit.analysis.arithmetic import wrapped
from memrefkit.analysis.atoms import Trip, extreme
from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.conditions import (
    HIDDEN,
    Condition,
    Unknown,
    all_of,
    either,
    equal,
    inequalities,
    negation,
)
from memrefkit.analysis.state import Meaning, State, renamed, width_of
from memrefkit.analysis.terms import Term
from memrefkit.analysis.view_ops import HANDLERS as VIEW_HANDLERS
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.memref_type import BaseMemRefType
from memrefkit.ir.opaque import OpaqueOp

_LONGEST_CHAIN = 32


def _modelled_op(value: Value) -> Operation | None:
    return None if isinstance(value.op, OpaqueOp) else value.op


def invariant(state: State, value: Value) -> Term | None:
    """The term of a value that is the same in all trips of a loop which has not been entered."""
    op = _modelled_op(value)
    if op is not None and op.name == "arith.constant":
        number = getattr(op.attributes["value"], "value", None)
        return number if isinstance(number, int) else None
    owner = value.owner
    is_outside = (owner.parent if isinstance(owner, Operation) else owner) in state.depths
    return state.integer(value) if is_outside else None


def increment(state: State, is_argument: Callable[[Value], bool], passed: Value) -> Term | None:
    """What each trip adds to a carried integer, if that is always the same."""
    total: Term = 0
    for _ in range(_LONGEST_CHAIN):
        if is_argument(passed):
            return total
        op = _modelled_op(passed)
        if op is None or op.name not in ("arith.addi", "arith.subi"):
            return None
        passed, other = op.operands
        if (
            op.name == "arith.addi"
            and not is_argument(passed)
            and (is_argument(other) or invariant(state, other) is None)
        ):
            passed, other = other, passed
        amount = None if is_argument(other) else invariant(state, other)
        if amount is None:
            return None
        total = total + amount if op.name == "arith.addi" else total - amount
    return None


def is_view_of(passed: Value, is_argument: Callable[[Value], bool]) -> bool:
    for _ in range(_LONGEST_CHAIN):
        op = _modelled_op(passed)
        if is_argument(passed) or op is None or op.name not in VIEW_HANDLERS:
            break
        passed = op.operands[passed.position if op.name == "memref.distinct_objects" else 0]
    return is_argument(passed)


class Carried:
    """One carried value. Make it before the loop is entered."""

    def __init__(
        self,
        state: State,
        argument: Value,
        initial: Value,
        passed: Value,
        alias: Value | None = None,
    ) -> None:
        """`passed` goes to the next trip; `alias` is the argument's name in a later block."""

        def is_argument(value: Value) -> bool:
            return value is argument or value is alias

        self._state, self.argument = state, argument
        self.initial: Meaning = state.meaning(initial)
        self._is_unchanged = is_argument(passed)
        self._width = width_of(argument.type)
        self.increment = increment(state, is_argument, passed) if self._width > 1 else None
        is_memref = isinstance(argument.type, BaseMemRefType)
        self.keeps_allocation = is_memref and is_view_of(passed, is_argument)

    def after(self, trips: Term | None, value: Value) -> Meaning | None:
        """The meaning after some trips, if it follows from their number."""
        if self._is_unchanged:
            return renamed(self.initial, value)
        if self.increment is not None and trips is not None:
            return wrapped(self.initial + self.increment * trips, self._width)
        if self.keeps_allocation:
            buffer = self._state.blanks(value).buffer(self.initial.places)
            buffer.is_suspect = self.initial.is_suspect
            return buffer
        return None

    def enter(self, trip: Trip | None) -> None:
        """Give the argument its meaning inside the loop."""
        state, argument = self._state, self.argument
        meaning = self.after(trip if trip and trip.spacing == 1 else None, argument)
        if meaning is None:
            meaning = state.unknown(argument, HIDDEN)
            if not isinstance(meaning, Buffer):
                self._tie_to_first_trip(meaning, trip)
        state.meanings[argument] = meaning

    def _tie_to_first_trip(self, meaning: Meaning, trip: Trip | None) -> None:
        if self._width == 1:
            is_initial: Condition = either(self.initial, meaning, negation(meaning))
            (atom,) = inequalities(meaning)[0].parts
        else:
            is_initial, atom = equal(meaning, self.initial), meaning
        assert isinstance(atom, Unknown)
        atom.starts_as(all_of(is_initial, True if trip is None else equal(trip, 0)))


def tested_trip(state: State, test: Value, carried: list[Carried]) -> Trip | None:
    """For a loop that goes on while `%i < limit`: how often that test has been passed."""
    op = _modelled_op(test)
    if op is None or op.name != "arith.cmpi":
        return None
    predicate: str = op.predicate  # type: ignore[attr-defined]
    for one in carried:
        step = one.increment
        if one.argument in op.operands and isinstance(step, int) and step and predicate[0] == "s":
            is_left = op.operands[0] is one.argument
            limit = invariant(state, op.operands[is_left])
            if limit is None or ((predicate[1] == "l") == is_left) != (step > 0):
                return None
            span = (limit - one.initial) * (1 if step > 0 else -1) + (predicate[2] == "e")
            # The last value is the one that fails the test.
            span = extreme([span, 0], False) + abs(step)
            if step < 0:
                return Trip(span, -step, state.depth + 1)
            return Trip(span, step, state.depth + 1, one.initial, one.argument)
    return None
