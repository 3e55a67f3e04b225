"""Values that a loop carries from one trip to the next."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Final, cast

from memrefkit.analysis.buffers import LATEST, Buffer, Place
from memrefkit.analysis.control.branches import yielded_by
from memrefkit.analysis.integers.atoms import Trip, remainder
from memrefkit.analysis.integers.conditions import (
    HIDDEN,
    Condition,
    Unknown,
    all_of,
    either,
    equal,
    inequalities,
    negation,
)
from memrefkit.analysis.integers.terms import Term
from memrefkit.analysis.integers.wrapping import multiply, wrapped
from memrefkit.analysis.ops.tensors import before_updates, updated
from memrefkit.analysis.state import Meaning, State, renamed, width_of
from memrefkit.ir.builtin.attributes import IntegerAttr
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.builtin.types import IndexType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.arithmetic import Arithmetic, ConstantLike
from memrefkit.ir.interfaces.control import Forwarding, LoopLike, RegionChoice
from memrefkit.ir.interfaces.effects import Allocate
from memrefkit.ir.interfaces.quantities import SizeOf
from memrefkit.ir.interfaces.values import Computation, ViewLike

_LONGEST_CHAIN: Final = 32
_DEEPEST_NEST: Final = 6
_LONGEST_ROTATION: Final = 4


def _handed_through(value: Value, depth: int = _DEEPEST_NEST) -> Value:
    """For the result of loops and branches that only hand a value through, that value.

    A tensor that they only update counts as the same.
    """
    for _ in range(_LONGEST_CHAIN if depth else 0):
        value = before_updates(value)
        op, position = value.op, value.position
        if isinstance(op, LoopLike) and position < len(op.initial_values):
            lists = [op.yielded_values]
        elif isinstance(op, RegionChoice) and all(len(one.blocks) == 1 for one in op.regions):
            lists = [yielded_by(region.blocks[0]) for region in op.regions]
        else:
            break
        if not all(position < len(passed) for passed in lists):
            break
        first, *others = [_handed_through(passed[position], depth - 1) for passed in lists]
        if isinstance(op, RegionChoice):
            return first if all(one is first for one in others) else value
        if first is not op.iter_args[position]:
            break
        value = op.initial_values[position]
    return value


def invariant(state: State, value: Value) -> Term | None:
    """The term of a value that is the same in all trips of a loop which has not been entered."""
    if isinstance(value.op, ConstantLike):
        number = value.op.constant
        return number.value if isinstance(number, IntegerAttr) else None
    owner = value.owner
    is_outside = (owner.parent if isinstance(owner, Operation) else owner) in state.depths
    return state.integer(value) if is_outside else None


def increment(state: State, is_argument: Callable[[Value], bool], passed: Value) -> Term | None:
    """What each trip adds to a carried integer, if that is always the same."""
    total: Term = 0
    for _ in range(_LONGEST_CHAIN):
        if is_argument(passed):
            return total
        op = passed.op
        if not isinstance(op, Arithmetic) or op.computes not in ("addi", "subi"):
            return None
        passed, other = op.operands
        if (
            op.computes == "addi"
            and not is_argument(passed)
            and (is_argument(other) or invariant(state, other) is None)
        ):
            passed, other = other, passed
        amount = None if is_argument(other) else invariant(state, other)
        if amount is None:
            return None
        total = total + amount if op.computes == "addi" else total - amount
    return None


def is_view_of(passed: Value, is_argument: Callable[[Value], bool]) -> bool:
    for _ in range(_LONGEST_CHAIN):
        op = passed.op
        if is_argument(passed):
            break
        if isinstance(op, ViewLike):
            passed = op.operands[0]
        elif isinstance(op, Forwarding) and not op.regions:
            passed = next(iter(op.flows())).passed[0][passed.position]
        else:
            break
    return is_argument(passed)


def _keeps_size(state: State, passed: Value, argument: Value, dim: int, size: Term) -> bool:
    """Whether the tensor for the next trip has the `size` that a dim of the first one has."""
    for _ in range(_LONGEST_CHAIN):
        passed = _handed_through(passed)
        if passed is argument or (op := passed.op) is None:
            break
        if isinstance(op, Arithmetic):
            passed = op.operands[-1]
            continue
        made = next((one for one in op.effects() if isinstance(one, Allocate)), None)
        if made is None or made.value is not passed or made.sizes is None:
            break
        if isinstance(given := made.sizes[dim], Value):
            if (term := invariant(state, given)) is not None:
                return term == size
            given = given.op.formulas().get(given, 0) if isinstance(given.op, Computation) else 0
        if not isinstance(given, SizeOf):
            break
        which = invariant(state, given.dim) if isinstance(given.dim, Value) else given.dim
        if which != dim:
            break
        passed = given.value
    return passed is argument


def lasting_places(buffer: Buffer) -> list[Place] | None:
    """The allocation of a buffer that leaves a loop, unless that depends on the trip."""
    is_plain = len(buffer.places) == 1 and buffer.places[0].condition is True
    return buffer.places if is_plain else None


class Carried:
    """One carried value. Make it before the loop is entered."""

    def __init__(
        self,
        state: State,
        argument: Value,
        initial: Meaning,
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
        self.initial = initial
        self._is_unchanged = is_argument(passed)
        self._width = width_of(argument.type)
        amount = increment(state, is_argument, passed) if self._width > 1 else None
        self.increment = None if amount is None else wrapped(amount, self._width)
        is_memref = isinstance(argument.type, BaseMemRefType)
        self._keeps_allocation = is_memref and is_view_of(passed, is_argument)
        #: For a tensor that each trip makes anew, the sizes that stay as they are.
        self._kept_sizes: dict[int, Term] = {}
        if isinstance(initial, Buffer) and initial.is_tensor and not self._is_unchanged:
            for dim, size in enumerate(initial.sizes or ()):
                if _keeps_size(state, passed, argument, dim, size):
                    self._kept_sizes[dim] = size
        is_open_index = isinstance(argument.type, IndexType) and self.increment is None
        self.needs_unrolling = is_open_index or (is_memref and not self._is_unchanged)

    @property
    def first_value(self) -> Term:
        return cast("Term", self.initial)

    def after(self, trips: Term | None, value: Value) -> Meaning | None:
        """The meaning after some trips, if it follows from their number."""
        if isinstance(self.initial, Buffer) and self.initial.is_tensor:
            # Inside the loop, it may also have the updates that are yet to be walked.
            version = LATEST if value is self.argument else len(self._state.log.entries)
            if self._is_unchanged:
                return updated(self.initial, value, version)
            new = self._state.fresh(value).buffer()
            sizes = [self._kept_sizes.get(dim, one) for dim, one in enumerate(new.sizes or ())]
            return Buffer(value, new.places, sizes) if self._kept_sizes else None
        if self._is_unchanged:
            return renamed(self.initial, value)
        if self.increment is not None and trips is not None:
            added = multiply(self.increment, trips, self._width)
            return wrapped(self.first_value + added, self._width, self._state.path)
        if self.rotation and trips is not None:
            phase, meaning = remainder(trips, len(self.rotation)), self.rotation[0]
            for turn, other in enumerate(self.rotation[1:], 1):
                meaning = self._state.merged(value, equal(phase, turn), other, meaning)
            return meaning
        if self._keeps_allocation and isinstance(self.initial, Buffer):
            buffer = self._state.fresh(value).buffer(self.initial.places)
            buffer.is_suspect = self.initial.is_suspect
            return buffer
        return None

    def enter(self, passed: Term | None, trips: Sequence[Trip]) -> None:
        """Give the argument its meaning inside the loop, after `passed` trips."""
        state, argument = self._state, self.argument
        meaning = self.after(passed, argument)
        if meaning is not None:
            state.meanings[argument] = meaning
            return
        state.meanings[argument] = state.unknown(argument, HIDDEN)
        if self._width == 1:
            flag = state.condition(argument)
            is_initial = either(cast("Condition", self.initial), flag, negation(flag))
            (atom,) = inequalities(flag)[0].parts
        elif self._width:
            atom = cast("Unknown", state.integer(argument))
            is_initial = equal(atom, self.first_value)
        else:
            return
        cast("Unknown", atom).starts_as(all_of(is_initial, *[equal(trip, 0) for trip in trips]))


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
