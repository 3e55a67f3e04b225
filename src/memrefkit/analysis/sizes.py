"""The one thing that is assumed of inputs: sizes and loop bounds are those of a real run.

No memory has more than `LARGEST_SIZE` elements, and no loop lasts for more trips. Without this,
`%n + 1` might wrap in every kernel that takes a size as an argument.
"""

from __future__ import annotations

from memrefkit.analysis.atoms import atoms_in
from memrefkit.analysis.conditions import Unknown
from memrefkit.analysis.path import MOST_ATOMS
from memrefkit.analysis.terms import Atom, Computed, Product, Term, linear
from memrefkit.analysis.wrapping import unwrapped

LARGEST_SIZE = 2**48
#: A larger factor belongs to a hash, which is meant to wrap.
_LARGEST_FACTOR = 2**24


def as_size(term: Term) -> Term:
    """The 64-bit term of a size or a loop's bound, taken to be computed without overflow.

    From here on, the inputs that it is computed from have the range of a size too.
    """
    if isinstance(term, int) or (term.low >= -LARGEST_SIZE and term.high <= LARGEST_SIZE):
        return term
    plain = unwrapped(term, 64)
    unknowns = [atom for atom in atoms_in([plain], MOST_ATOMS) or () if isinstance(atom, Unknown)]
    if isinstance(plain, int) or not unknowns or not all(one.is_external for one in unknowns):
        return term
    wide: set[Atom] = set()
    pending: list[Term] = [plain]
    while pending:
        if isinstance(part := pending.pop(), int):
            continue
        if (
            max(map(abs, part.parts.values())) > _LARGEST_FACTOR
            or abs(part.constant) > LARGEST_SIZE
        ):
            return term
        for atom in part.parts.keys() - wide:
            if atom.low < -LARGEST_SIZE or atom.high > LARGEST_SIZE:
                wide.add(atom)
                if isinstance(atom, Product) or not isinstance(atom, Computed):
                    pending += atom.operands
    for atom in wide:
        atom.low, atom.high = max(atom.low, -LARGEST_SIZE), min(atom.high, LARGEST_SIZE)
    return linear(plain.parts, plain.constant)
