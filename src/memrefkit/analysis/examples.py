"""Numbers that some values can have together, to show an op at work."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from memrefkit.analysis.calls.callees import Callees, is_unit
from memrefkit.analysis.integers.atoms import atoms_in
from memrefkit.analysis.integers.conditions import unknowns_among
from memrefkit.analysis.integers.path import MOST_ATOMS, Region
from memrefkit.analysis.integers.terms import Point, Term, evaluate
from memrefkit.analysis.solving.points import last_point
from memrefkit.analysis.solving.questions import Questions
from memrefkit.analysis.state import State
from memrefkit.analysis.walk import spoiled_by, walk_unit
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.ir.symbols import SymbolTables

#: What is tried for the dims of memrefs, and for other inputs.
_DIMS = 4, 16, 64, 1024
_OTHERS = 4, 1, 0


class Example(NamedTuple):
    """It leaves out what may be any number, whatever the others are."""

    numbers: dict[Value, int]
    #: Of the buffer, by dim.
    sizes: dict[int, int]


def examples_at(
    op: Operation, values: Sequence[Value], buffer: Value, faulty: Collection[Operation]
) -> list[Example]:
    """For some inputs, the last trip of the loops around that reaches the op.

    There are none if the op is never reached, or if more than views is wrong in its function.
    """
    unit = next(filter(is_unit, op.ancestors()), None)
    views = {one for one in faulty if isinstance(one, ViewLike)}
    skipped = spoiled_by([one for one in faulty if one not in views]) | views
    found: list[Example] = []

    def look(state: State) -> None:
        if not (found or state.unrolled or state.is_replay):
            sizes = () if buffer.op is op else state.buffer(buffer).sizes or ()
            found.extend(_examples(state, {one: state.integer(one) for one in values}, sizes))

    if unit is not None and unit not in skipped:
        symbols = SymbolTables()
        callees = Callees(symbols, [unit], skipped)
        walk_unit(unit, symbols, callees, skipped, lambda state: state.watch(op, look))
    return found


def _examples(state: State, terms: dict[Value, Term], sizes: Sequence[Term]) -> Iterator[Example]:
    every = [*terms.values(), *sizes]
    uses = Counter(atom for term in every for atom in atoms_in([term], MOST_ATOMS) or ())
    free = {one for one in uses if uses[one] == 1 and one in every and state.path.leaves_open(one)}
    region = state.path.region_of([term for term in every if term not in free], set())
    for point in _points(state, region) if region else ():
        yield Example(
            {value: evaluate(term, point) for value, term in terms.items() if term not in free},
            {dim: evaluate(term, point) for dim, term in enumerate(sizes) if term not in free},
        )


def _points(state: State, region: Region) -> Iterator[Point]:
    unknowns = unknowns_among(region.atoms)
    choices = {
        tuple(one.nearest_to(dim if one.is_size else other) for one in unknowns): None
        for dim, other in product(_DIMS, _OTHERS)
    }
    for numbers in choices:
        if (point := last_point(region, dict(zip(unknowns, numbers, strict=True)))) is not None:
            yield point
    if (point := Questions(state.path).reach(region)) is not None:
        yield point
