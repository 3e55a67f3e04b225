"""The last tile of a loop that takes a dynamic dim in whole tiles."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from memrefkit.analysis.events import Event
from memrefkit.analysis.integers.atoms import Extreme, Trip, atoms_in
from memrefkit.analysis.integers.conditions import (
    INPUT,
    LANE_DEPTH,
    Condition,
    Unknown,
    all_of,
    at_most,
    below,
    differs,
    equal,
    inequalities,
    unknowns_among,
)
from memrefkit.analysis.integers.path import MOST_ATOMS
from memrefkit.analysis.integers.terms import Term
from memrefkit.analysis.integers.wrapping import is_beyond_isl
from memrefkit.analysis.ops.quantities import vector_scale
from memrefkit.analysis.solving.questions import Answer, Witness
from memrefkit.ir.diagnostics import Note
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.rules.context import Context

_LARGE: Final = 2**20
#: The sizes that fit may be up to this much above a multiple of the tile, as for a stencil.
_HALO: Final = 16


class PartialTile(Witness):
    """It has the smallest `size` at which a tile of `width`, the one of `trip`, overruns."""

    def __init__(self, witness: Witness, size: Unknown, trip: Trip, width: int) -> None:
        super().__init__(witness.point, False, witness.named)
        self.size, self.trip, self.width = size, trip, width


def ask_of_last_tile(
    context: Context, fault: Condition, shown: Sequence[Term], assumed: Condition, extent: Term
) -> Answer | None:
    """None unless it depends just on how a loop's tiles divide one size."""
    terms = inequalities(fault)
    # A clamped slice may be taken whole, as by a vector that has lost its mask.
    clamps = [atom for term in terms for atom in term.parts if isinstance(atom, Extreme)]
    sums = [one for atom in clamps for one in atom.operands if not isinstance(one, int)]
    widths = {
        atom: abs(factor)
        for term in (*terms, *sums)
        for atom, factor in term.parts.items()
        if isinstance(atom, Trip) and abs(factor) > 1 and atom.depth < LANE_DEPTH
    }
    trips = [one for one in widths if _runs_to(context, one, extent)]
    if trips and any(is_beyond_isl(atom) for term in terms for atom in term.parts):
        return None
    region = context.path.region_of(terms, set()) if trips else None
    if region is None or any(
        one.origin is not INPUT or one.depth for one in _unknowns(region.atoms)
    ):
        return None
    trip = max(trips, key=lambda one: one.rank)
    (size,), width = _unknowns([trip]), widths[trip]
    if vector_scale() in region.atoms:  # the narrowest machine shows it as well as any
        assumed = all_of(assumed, equal(vector_scale(), 1))

    def ask_if(test: Condition) -> Answer:
        return context.questions.ask(
            fault, [*shown, size], all_of(assumed, test), for_any_input=True
        )

    if (answer := ask_if(True)).is_safe:
        return None if vector_scale() in region.atoms else answer
    # Of the large sizes, some must overrun and others must not.
    witness = ask_if(at_most(_LARGE, size)).witness or ask_if(at_most(4 * width, size)).witness
    if witness is None or witness.is_certain:
        return None
    whole = (witness.value(size) // width + 1) * width
    if not any(ask_if(equal(size, whole + rest)).is_safe for rest in range(min(width, _HALO))):
        return None
    while smaller := ask_if(all_of(below(0, size), below(size, witness.value(size)))).witness:
        witness = smaller
    return Answer(False, PartialTile(witness, size, trip, width))


def _runs_to(context: Context, trip: Trip, extent: Term) -> bool:
    """Whether a loop's bound and an extent come from one size, or from two known to be equal."""
    ours, theirs = _unknowns([trip]), _unknowns([extent])
    return len(ours) == len(theirs) == 1 and context.path.refutes(differs(ours[0], theirs[0]))


def _unknowns(terms: Sequence[Term]) -> list[Unknown]:
    return [one for one in unknowns_among(atoms_in(terms, MOST_ATOMS)) if one is not vector_scale()]


def report_tile(
    context: Context, event: Event, tile: PartialTile, message: str, notes: Sequence[Note]
) -> None:
    if any(isinstance(one, OpaqueOp) and one.operands for one in event.op.ancestors()):
        return  # it may be a test of the size
    message += (
        f": the loop takes tiles of {tile.width}, "
        f"and {tile.value(tile.size)} is the smallest size that overruns"
    )
    help = "clamp or mask the last tile, peel it off, or assert that the tiles fit"
    context.report(
        "partial-tile", event.op, tile, message, *notes, wider_cause=tile.trip, help=help
    )
