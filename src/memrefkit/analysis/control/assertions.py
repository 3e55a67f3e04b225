"""What the assertions in a loop's body mean for the code after the loop."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from memrefkit.analysis.integers.atoms import Trip, atoms_in
from memrefkit.analysis.integers.conditions import (
    ANY_DEPTH,
    Condition,
    Unknown,
    all_of,
    any_of,
    hidden_condition,
    inequalities,
    negation,
)
from memrefkit.analysis.integers.path import MOST_ATOMS, varies
from memrefkit.analysis.integers.substitution import Substitution
from memrefkit.analysis.integers.terms import Atom, Term
from memrefkit.analysis.log import has_trips
from memrefkit.analysis.state import State

_MOST_KEPT: Final = 8


def keep_assertions(
    state: State,
    trips: Sequence[Trip],
    spans: Sequence[Term],
    counts: Sequence[Term | None],
    asserted: Sequence[Condition],
) -> None:
    """What follows runs only if the first and the last trip got through.

    If another trip may still fail, it is not known that a run gets there. A test of loaded data is
    trusted to go either way. The path must have left the loop, and the depth not yet.
    """
    path, depth = state.path, state.depth
    tests = [test for test in asserted if _follows_from_trips(test, depth)]
    ends: list[dict[Atom, Term]] = [dict.fromkeys(trips, 0)] if trips else []
    if trips and None not in counts:
        ends.append({trip: (count or 0) - 1 for trip, count in zip(trips, counts, strict=True)})
    runs = has_trips(spans)
    for end in [Substitution(values.get) for values in ends]:
        for test in tests[:_MOST_KEPT]:
            kept = any_of(negation(runs), end.condition(test))
            if not varies(kept, depth) and not path.refutes(negation(kept)):
                path.assume(kept)
    with path.extended(trips):
        is_known = state.questions.ask(negation(all_of(*tests))).is_safe
    if not is_known:
        path.assume(hidden_condition())


def _follows_from_trips(test: Condition, depth: int) -> bool:
    atoms = atoms_in(inequalities(test), MOST_ATOMS)
    return atoms is not None and not any(
        isinstance(one, Unknown) and depth <= one.depth < ANY_DEPTH for one in atoms
    )
