"""`analyze`, and the questions that its result answers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from typing import TypeVar

from memrefkit import limits
from memrefkit.analysis.buffers import RANKED_TYPES
from memrefkit.analysis.calls.callees import unit_of
from memrefkit.analysis.memory.uses import private_frees
from memrefkit.analysis.state import width_of
from memrefkit.facts import aliasing, bounds, parallelism, ranges
from memrefkit.facts.aliasing import agreed
from memrefkit.facts.ranges import OPEN, Range
from memrefkit.facts.survey import LiveRange, Surroundings, Survey
from memrefkit.ir.builtin.attributes import FloatAttr
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import MemrefkitError
from memrefkit.ir.interfaces.arithmetic import ConstantLike
from memrefkit.ir.interfaces.effects import Allocate
from memrefkit.layout.dynamic import Size

T = TypeVar("T")


def analyze(op: Operation, *, distinct_arguments: bool = False) -> Facts:
    """The facts about a module or a function, and all inside it.

    With `distinct_arguments`, you promise that each memref argument has an allocation of its own.
    """
    return Facts(_checked(op, Operation), distinct_arguments)


class Facts:
    """Answers about IR as it is now: a function is analysed again if it has changed.

    Nothing is known of a function that does not verify.
    """

    def __init__(self, root: Operation, distinct_arguments: bool) -> None:
        self._root, self._distinct_arguments = root, distinct_arguments
        self._surveys: dict[Operation, Survey] = {}
        #: While the IR is promised to stay as it is, the functions that were seen to be current.
        self._trusted: set[Survey] | None = None

    def range_of(self, value: Value) -> Range:
        """The lowest and the highest of an integer, inclusive; None for an open end."""
        survey = self._survey_of(_checked(value, Value))
        if not width_of(value.type):
            raise MemrefkitError(f"expected an integer or an index, but got {value.type}")
        return ranges.range_of(survey, value) if survey.is_valid else OPEN

    def constant_of(self, value: Value) -> int | float | None:
        """The number that a value has in every run, if that is known."""
        survey = self._survey_of(_checked(value, Value))
        if not survey.is_valid:
            return None
        if isinstance(value.op, ConstantLike) and isinstance(value.op.constant, FloatAttr):
            return float(value.op.constant.value)
        low, high = ranges.range_of(survey, value) if width_of(value.type) else OPEN
        return low if low == high else None

    def largest_shape(self, buffer: Value) -> tuple[Size, ...]:
        """The most that each size of a memref or a tensor may be; `DYNAMIC` for no limit."""
        survey, shape = self._survey_of(_checked(buffer, Value)), _shape_of(buffer)
        return ranges.largest_shape(survey, buffer, shape) if survey.is_valid else shape

    def may_alias(self, a: Value, b: Value) -> bool:
        """False only if two memrefs certainly lie in different allocations."""
        survey = self._survey_of_memrefs(a, b)
        pairs = list(product(survey.sightings(a), survey.sightings(b))) if survey else []
        return not pairs or any(
            aliasing.may_be_same(first.buffer, second.buffer, self._distinct_arguments)
            for first, second in pairs
        )

    def overlap(self, a: Value, b: Value) -> bool | None:
        """Whether two memrefs share an element, in some trip of the loops around them."""
        survey = self._survey_of_memrefs(a, b)
        if survey is None or not (pairs := survey.pairs_of(a, b)):
            return None
        found = (aliasing.overlap(survey, *pair, self._distinct_arguments) for pair in pairs)
        return agreed(found, decisive=True)

    def in_bounds(self, op: Operation) -> bool | None:
        """Whether the accesses and the views of an op, and of all inside it, are in bounds."""
        survey = self._survey_of(_checked(op, Operation))
        if not survey.is_valid:
            return None
        with _within_frames():
            return bounds.in_bounds(survey, op)

    def footprint(self, op: Operation, buffer: Value) -> list[Range] | None:
        """For each dim of a buffer, the lowest and the highest index that an op may touch.

        That is in any trip of the loops around it and inside it. None if it touches no element.
        """
        survey = self._survey_of(_checked(buffer, Value))
        shape = _shape_of(buffer)
        is_known = self._survey_of(_checked(op, Operation)) is survey and survey.is_valid
        if is_known and survey.sightings(buffer):
            return ranges.footprint(survey, op, buffer)
        return [(0, size - 1 if isinstance(size, int) else None) for size in shape]

    def is_parallel(self, loop: Operation) -> bool | None:
        """Whether the iterations of a loop may run in any order, or at once."""
        survey = self._survey_of(_checked(loop, Operation))
        if not survey.is_valid:
            return None
        return parallelism.is_parallel(survey, loop, self._distinct_arguments)

    def live_range(self, buffer: Value) -> LiveRange | None:
        """From the first to the last use of a local allocation, in the block that makes it.

        None if the buffer is not known to lie in one such, or may be used outside that block.
        """
        survey = self._survey_of_memrefs(buffer, buffer)
        return aliasing.live_range(survey, buffer) if survey else None

    def frees(self, buffer: Value) -> list[Operation] | None:
        """The ops that free an allocation, through any view.

        None unless the buffer is its allocation's result, and nothing else may keep or free it.
        """
        is_valid = self._survey_of_memrefs(buffer, buffer) is not None
        effects = buffer.op.effects() if is_valid and buffer.op else ()
        is_new = any(isinstance(one, Allocate) and one.value is buffer for one in effects)
        return private_frees(buffer) if is_new else None

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        """Promise to change nothing in a `with` block, so that no question has to check that.

        Raises `MemrefkitError` at its end if the promise was broken.
        """
        outer, trusted = self._trusted, self._trusted or set()
        self._trusted = trusted
        try:
            yield
        finally:
            self._trusted = outer
        if not all(survey.around.snapshot.is_current for survey in trusted):
            raise MemrefkitError("the IR was changed inside `facts.unchanged()`")

    def _survey_of_memrefs(self, a: Value, b: Value) -> Survey | None:
        """None if they are in different functions, or if theirs does not verify."""
        for value in a, b:
            if not isinstance(_checked(value, Value).type, BaseMemRefType):
                raise MemrefkitError(f"expected a memref, but got {value.type}")
        survey = self._survey_of(a)
        is_shared = unit_of(self._op_of(b)) is survey.unit
        return survey if is_shared and survey.is_valid else None

    def _op_of(self, subject: Operation | Value) -> Operation:
        owner = subject.owner if isinstance(subject, Value) else subject
        op = owner if isinstance(owner, Operation) else owner.parent_op
        if op is None or unit_of(self._root) not in (op, *op.ancestors()):
            raise MemrefkitError(f"{subject!r} is not in the IR that was analysed")
        return op

    def _survey_of(self, subject: Operation | Value) -> Survey:
        unit, trusted = unit_of(self._op_of(subject)), self._trusted
        survey = self._surveys.get(unit)
        if survey is None or not (
            (trusted and survey in trusted) or survey.around.snapshot.is_current
        ):
            with _within_frames():
                survey = self._surveys[unit] = Survey(unit, Surroundings(unit))
        if trusted is not None:
            trusted.add(survey)
        return survey


@contextmanager
def _within_frames() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise MemrefkitError(limits.OUT_OF_FRAMES) from None


def _shape_of(buffer: Value) -> tuple[Size, ...]:
    if not isinstance(buffer.type, RANKED_TYPES):
        raise MemrefkitError(f"expected a ranked memref or tensor, but got {buffer.type}")
    return buffer.type.shape


def _checked(subject: T, kind: type[T]) -> T:
    if not isinstance(subject, kind):
        wanted = "an op" if kind is Operation else "a value"
        raise MemrefkitError(f"expected {wanted}, but got {type(subject).__name__}")
    return subject
