"""When a heap buffer comes to its end without being freed, returned or handed on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from memrefkit.analysis.events import Allocate, Entry, Escape, Expose, Pass, Release
from memrefkit.analysis.integers.conditions import (
    Condition,
    all_of,
    any_of,
    at_most,
    conjuncts,
    negation,
)
from memrefkit.analysis.integers.path import steps_to, varies
from memrefkit.analysis.log import Exit, Scope
from memrefkit.analysis.memory.footprints import Steps
from memrefkit.analysis.memory.uses import stays_in_sight
from memrefkit.analysis.state import State
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.symbols import FunctionLike

_MOST_RETURNS = 16
_MOST_DISPOSALS = 64


class Leak(NamedTuple):
    """The buffer is lost at the terminator `end`, if a run takes the `steps`."""

    end: Operation
    steps: Steps
    #: Those of the steps that tell this way from the others.
    tests: Sequence[Condition]


class Leaks:
    """Whatever may dispose of a buffer is taken to do so."""

    def __init__(self, state: State) -> None:
        self._log, self._unit = state.log, state.unit
        self._returns = [one for one in self._log.exits if self._is_return(one.op)]
        self._trip_ends = {
            one.scope: one for one in self._log.exits if one.op.parent_op is one.scope.op
        }

    def _is_return(self, op: Operation) -> bool:
        return op.parent_op is self._unit and isinstance(self._unit, FunctionLike)

    def _disposes(self, entry: Entry) -> bool:
        if isinstance(entry, Pass):
            return entry.scope.is_live and not entry.is_followed
        is_last = isinstance(entry, Release | Expose) or self._is_return(entry.op)
        return is_last and entry.scope.is_live

    @cached_property
    def _untraced(self) -> list[Entry]:
        """The disposals of buffers that the walk has lost track of, and that may be any."""
        return [one for one in self._log.entries if one.buffer.is_untraced and self._disposes(one)]

    def of(self, made: Allocate) -> Iterator[Leak]:
        allocation, kinds = made.allocation, (Release, Expose, Pass, Escape)
        traced = [e for kind in kinds for e in self._log.on(allocation, kind) if self._disposes(e)]
        untraced = [] if stays_in_sight(allocation) else self._untraced
        if len(traced) + len(untraced) > _MOST_DISPOSALS:
            return
        disposals = [(one, one.buffer.lies_in(allocation)) for one in traced]
        disposals += [
            (one, True) for one in untraced if one.number > made.number or allocation.depth
        ]
        loop = next((s for s in made.scope.chain() if s.order not in ("once", "unrolled")), None)
        end = self._trip_ends.get(loop) if loop else None
        if not disposals:
            tests: Condition = True
        elif loop and end and not any(loop.holds(one) for one, _ in disposals):
            tests = _is_one_too_many(made, loop)
        elif loop and not end and (allocation.depth or made.site.parent_op is not self._unit):
            return  # a way on which nothing disposes of it may be that of a failed assertion
        else:
            tests = negation(any_of(*[_when(one, made, there) for one, there in disposals]))
        later = (one for one in self._returns if one.number > made.number)
        for last in islice(later, 0 if tests is False else _MOST_RETURNS):
            steps = _joined(made, [end, last] if end else [last], conjuncts(tests))
            own = steps_to(last.path)[::-1] if len(self._returns) > 1 else []
            yield Leak((end or last).op, steps, [*conjuncts(tests), *own])


def _is_one_too_many(made: Allocate, loop: Scope) -> Condition:
    """What comes after a loop can dispose of only as many buffers as the loop hands out."""
    if made.scope is not loop or loop.order != "sequential" or loop.op is None:
        return False
    carried = sum(isinstance(one.type, BaseMemRefType) for one in loop.op.results)
    return any_of(*[at_most(carried * trip.spacing, trip) for trip in loop.trips])


def _joined(made: Allocate, ends: Sequence[Exit], tests: Sequence[Condition]) -> Steps:
    steps = steps_to(made.path)
    for end in ends:
        steps += steps_to(end.path)
    return list(dict.fromkeys([*steps, *tests]))


def _when(disposal: Entry, made: Allocate, lies_there: Condition) -> Condition:
    """When it may happen, once the allocation has. What may do so in some trip counts as sure."""
    tests = [lies_there]
    for scope in disposal.scope.chain():
        if scope.holds(made):
            break
        tests += [scope.ran] * _is_guarded(scope)
    depth = made.allocation.depth
    return all_of(*[one for test in tests for one in conjuncts(test) if not varies(one, depth + 1)])


def _is_guarded(scope: Scope) -> bool:
    return scope.order == "once" and scope.ran is not False
