"""Values that a loop carries from one trip to the next."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from memrefkit.analysis.arithmetic import wrapped
from memrefkit.analysis.atoms import Trip, extreme, remainder
from memrefkit.analysis.branches import yielded_by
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
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.builtin.types import IndexType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.opaque import OpaqueOp

_LONGEST_CHAIN = 32
_DEEPEST_NEST = 6
_LONGEST_ROTATION = 4
_HANDING_THROUGH = ("scf.for", "affine.for", "scf.if", "affine.if")


def _modelled_op(value: Value) -> Operation | None:
    return None if isinstance(value.op, OpaqueOp) else value.op


def _handed_through(value: Value, depth: int = _DEEPEST_NEST) -> Value:
    """For the result of loops and branches that only hand a value through, that value."""
    for _ in range(_LONGEST_CHAIN):
        op = _modelled_op(value)
        if op is None or op.name not in _HANDING_THROUGH or not depth:
            break
        blocks, from_end = [one.blocks[0] for one in op.regions], value.position - len(op.results)
        if not all(map(yielded_by, blocks)):
            break
        first, *others = [_handed_through(yielded_by(one)[from_end], depth - 1) for one in blocks]
        if others:
            return first if others[0] is first else value
        if first is not blocks[0].arguments[from_end]:
            break
        value = op.operands[from_end]
    return value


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

        self.passed = passed = _handed_through(passed)
        #: What it is in successive trips, if the loop only makes its values change places.
        self.rotation: list[Meaning] = []
        self._state, self.argument = state, argument
        self.initial: Meaning = state.meaning(initial)
        self._is_unchanged = is_argument(passed)
        self._width = width_of(argument.type)
        self.increment = increment(state, is_argument, passed) if self._width > 1 else None
        is_memref = isinstance(argument.type, BaseMemRefType)
        self.keeps_allocation = is_memref and is_view_of(passed, is_argument)
        is_open_index = isinstance(argument.type, IndexType) and self.increment is None
        self.needs_unrolling = is_open_index or (is_memref and not self._is_unchanged)

    def after(self, trips: Term | None, value: Value) -> Meaning | None:
        """The meaning after some trips, if it follows from their number."""
        if self._is_unchanged:
            return renamed(self.initial, value)
        if self.increment is not None and trips is not None:
            return wrapped(self.initial + self.increment * trips, self._width)
        if self.rotation and trips is not None:
            phase, meaning = remainder(trips, len(self.rotation)), self.rotation[0]
            for turn, other in enumerate(self.rotation[1:], 1):
                meaning = self._state.merged(value, equal(phase, turn), other, meaning)
            return meaning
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


def find_rotations(carried: Iterable[Carried]) -> None:
    """Note the values that take turns, as the two buffers of a stencil do."""
    by_argument = {one.argument: one for one in carried}
    for first in by_argument.values():
        cycle = [first]
        while len(cycle) <= _LONGEST_ROTATION and (one := by_argument.get(cycle[-1].passed)):
            if one is first:
                first.rotation = [member.initial for member in cycle]
                first.needs_unrolling = False
                break
            cycle.append(one)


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
