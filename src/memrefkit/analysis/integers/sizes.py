"""The one thing that is assumed of inputs: sizes and loop bounds are those of a real run.

No memory has more than `LARGEST_SIZE` elements, and no loop lasts for more trips. Without this,
`%n + 1` might wrap in every kernel that takes a size as an argument.
"""

from __future__ import annotations

from typing import Final

from memrefkit.analysis.integers.atoms import atoms_in
from memrefkit.analysis.integers.conditions import Unknown, unknowns_among
from memrefkit.analysis.integers.path import MOST_ATOMS
from memrefkit.analysis.integers.terms import Atom, Computed, Product, Term, linear
from memrefkit.analysis.integers.wrapping import unwrapped

LARGEST_SIZE: Final = 2**48
#: A larger factor belongs to a hash, which is meant to wrap.
_LARGEST_FACTOR: Final = 2**24
#: A few parts of a sum, each this large, still fit 64 bits.
_LARGEST_PART: Final = 2**60


def as_size(term: Term) -> Term:
    """The 64-bit term of a size or a loop's bound, taken to be computed without overflow.

    From here on, the inputs that it is computed from have the range of a size too.
    """
    if isinstance(term, int) or (term.low >= -LARGEST_SIZE and term.high <= LARGEST_SIZE):
        return term
    plain = unwrapped(term, 64)
    unknowns = unknowns_among(atoms_in([plain], MOST_ATOMS))
    if isinstance(plain, int) or not unknowns or not all(one.is_external for one in unknowns):
        return term
    limits: dict[Atom, int] = {}
    pending: list[Term] = [plain]
    while pending:
        if isinstance(part := pending.pop(), int):
            continue
        if abs(part.constant) > LARGEST_SIZE:
            return term
        for atom, factor in part.parts.items():
            if abs(factor) > _LARGEST_FACTOR:
                return term
            limit = min(LARGEST_SIZE, _LARGEST_PART // abs(factor))
            if atom not in limits and (atom.low < -limit or atom.high > limit):
                limits[atom] = limit
                if isinstance(atom, Product) or not isinstance(atom, Computed):
                    pending += atom.operands
    for atom, limit in limits.items():
        atom.low, atom.high = max(atom.low, -limit), min(atom.high, limit)
        if isinstance(atom, Unknown):
            atom.has_range_of_size = True
    return linear(plain.parts, plain.constant)
