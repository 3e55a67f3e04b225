"""What the lanes of a vector hold."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.analysis.conditions import HIDDEN, LANE_DEPTH, Condition, unknown_condition
from memrefkit.analysis.state import State
from memrefkit.analysis.terms import Term
from memrefkit.ir.core import Value


def lane_is_on(state: State, mask: Value, lane: Sequence[Term]) -> Condition:
    """When one lane of a vector of i1 is true. `lane` has a term for each of its dims."""
    return unknown_condition(None, HIDDEN, LANE_DEPTH)
