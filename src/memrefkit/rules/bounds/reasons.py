"""Why the bounds of an access are undecided."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.integers.atoms import atoms_in
from memrefkit.analysis.integers.conditions import (
    INPUT,
    Condition,
    Unknown,
    inequalities,
    unknowns_among,
)
from memrefkit.analysis.integers.path import MOST_ATOMS
from memrefkit.analysis.integers.terms import Term
from memrefkit.analysis.solving.promises import promise_texts, promises_against
from memrefkit.rules.context import Context
from memrefkit.rules.reports import Reason
from memrefkit.rules.wording import name_of, on_line

_MOST_NAMES = 3


def reason_against(context: Context, fault: Condition) -> Reason:
    """For a fault that has not been ruled out."""
    promises = promises_against(context.path, fault)
    if promises:
        unknowns = _unknowns([one.term for one in promises])
        return Reason(promise_texts(promises), all(one.origin is INPUT for one in unknowns))
    unknowns = _unknowns(inequalities(fault))
    if not unknowns:
        return Reason(obstacle="its arithmetic is too hard to decide")
    unfollowed = [one for one in unknowns if one.origin is not INPUT]
    names = list({one.name: None for one in unfollowed or unknowns if one.name})[:_MOST_NAMES]
    subject = " and ".join(names) or "a mask or a value"
    if unfollowed:
        return Reason(obstacle=f"it depends on {subject}, which cannot be followed")
    return Reason(obstacle=f"it depends on {subject}, in a way that no simple promise settles")


def _unknowns(terms: Sequence[Term]) -> list[Unknown]:
    return unknowns_among(atoms_in(terms, MOST_ATOMS))


def reason_of_buffer(context: Context, buffer: Buffer) -> Reason:
    """For one that has a finding, or that rests on what is not proved."""
    if buffer.is_suspect or buffer.rests_on is None:
        return Reason(obstacle=f"{name_of(buffer)} comes from an op that has a finding")
    line = on_line(buffer.rests_on)
    unknown = f"it is not known what {name_of(buffer)} is after the {buffer.rests_on.name}{line}"
    return context.reasons_of_views.get(buffer.rests_on) or Reason(obstacle=unknown)
