"""What would have to hold of a function's inputs, for a fault never to happen."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from memrefkit.analysis.integers.atoms import Extreme, Quotient, Trip, atoms_in, remainder
from memrefkit.analysis.integers.conditions import (
    Condition,
    Junction,
    Unknown,
    all_of,
    at_most,
    conjuncts,
    non_negative,
)
from memrefkit.analysis.integers.path import MOST_ATOMS, Path
from memrefkit.analysis.integers.ranges import Facts, Prover
from memrefkit.analysis.integers.sizes import LARGEST_SIZE
from memrefkit.analysis.integers.terms import Atom, Parts, Product, Symbolic, Term, linear
from memrefkit.analysis.integers.wrapping import unwrapped
from memrefkit.analysis.solving.questions import Questions

_MOST_CANDIDATES = 6


class Promise(NamedTuple):
    """`term` is not negative; or, with a `divisor`, is a multiple of that."""

    term: Symbolic
    divisor: int = 0

    @property
    def condition(self) -> Condition:
        return at_most(remainder(self.term, self.divisor), 0) if self.divisor else self.term


def promises_against(path: Path, fault: Condition) -> list[Promise] | None:
    """Together they rule it out. None if no such promises are found."""
    if path.refutes(fault):
        return []
    if not isinstance(fault, Junction):
        return None if isinstance(fault, bool) else _against_inequality(path, fault)
    if not fault.is_all:
        each = [promises_against(path, member) for member in fault.members]
        return None if None in each else [one for some in each for one in some or ()]
    for member in reversed(fault.members):  # those before the last mostly say when it matters
        with path.extended(conjuncts(all_of(*[one for one in fault.members if one is not member]))):
            if (found := promises_against(path, member)) is not None:
                return found
    return None


def _against_inequality(path: Path, exact: Symbolic) -> list[Promise] | None:
    fault, questions = non_negative(unwrapped(exact, 64)), Questions(path)
    if not isinstance(fault, Symbolic):
        return None
    if questions.ask(exact, for_any_input=True).is_safe:
        return []
    wanted = -1 - fault
    if isinstance(wanted, Symbolic) and all(map(_is_plain, wanted.parts)):
        return [Promise(wanted)] if _allows_elements(wanted) else None
    for promise in (*islice(_bounds(path, fault), _MOST_CANDIDATES), *_multiples(fault)):
        kept = promise.condition
        if not path.refutes(kept) and questions.ask(fault, (), kept, True).is_safe:
            return [promise]
    return None


def _bounds(path: Path, fault: Symbolic) -> Iterator[Promise]:
    """The simplest first."""
    search = _Search(path.prover().facts)
    search.refutes(fault)
    found = [one for one in search.found if _allows_elements(one)]
    found.sort(key=lambda one: (not all(map(_is_plain, one.parts)), abs(one.constant)))
    return map(Promise, found)


def _multiples(fault: Symbolic) -> Iterator[Promise]:
    """That a loop's tiles divide what it runs over."""
    for trip, width in fault.parts.items():
        if isinstance(trip, Trip) and abs(width) > 1:
            for atom in atoms_in([trip], MOST_ATOMS) or ():
                if isinstance(atom, Unknown) and atom.name:
                    yield Promise(atom, abs(width))


def _allows_elements(term: Symbolic) -> bool:
    """To promise that a loop never runs, or that a size is huge, is no use."""
    if abs(term.constant) >= LARGEST_SIZE // 2:
        return False
    is_bounded_above = all(factor < 0 for factor in term.parts.values())
    return not is_bounded_above or term.constant > 0 or any(one.low < 0 for one in term.parts)


class _Search(Prover):
    """It notes where a proof comes down to the inputs."""

    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self.found: dict[Symbolic, None] = {}

    def _is_non_negative(self, parts: Parts, constant: int, given: tuple[Condition, ...]) -> bool:
        if not self._nesting and all(map(atom_text, parts)):
            if isinstance(term := non_negative(linear({**parts}, constant)), Symbolic):
                self.found[term] = None
            if all(map(_is_plain, parts)):
                return term is True
        return super()._is_non_negative(parts, constant, given)


def _is_plain(atom: Atom) -> bool:
    if isinstance(atom, Product):
        return all(map(_is_plain, atom.factors))
    return isinstance(atom, Unknown) and bool(atom.name)


def atom_text(atom: Atom) -> str | None:
    """None unless it is a short formula of named values."""
    if isinstance(atom, Unknown):
        return atom.name
    if not isinstance(atom, Product | Quotient | Extreme) or not atoms_in([atom], _MOST_CANDIDATES):
        return None
    if not all(atom_text(one) for term in atom.operands for one in _parts(term)):
        return None
    operands = list(map(_sum_text, atom.operands))
    if isinstance(atom, Extreme):
        return f"{'min' if atom.is_least else 'max'}({', '.join(operands)})"
    if isinstance(atom, Quotient):
        return f"(({operands[0]}) floordiv {atom.divisor})"
    return " * ".join(operands)


def _parts(term: Term) -> Parts:
    return {} if isinstance(term, int) else term.parts


def _sum_text(term: Term) -> str:
    constant = term if isinstance(term, int) else term.constant
    parts = sorted(_parts(term).items(), key=lambda part: (part[1] < 0, part[0].rank))
    words = [(n, f"{abs(n)} * " * (abs(n) != 1) + f"{atom_text(atom)}") for atom, n in parts]
    words += [(constant, str(abs(constant)))] * (constant != 0 or not words)
    text = "".join(f" {'-' if factor < 0 else '+'} {word}" for factor, word in words)
    return text[3:] if text[1] == "+" else f"-{text[3:]}"


def promise_texts(promises: Sequence[Promise]) -> list[str]:
    """Such as `dim 0 of %b is at least dim 1 of %a`. Two opposite bounds are one equality."""
    texts, left = [], dict.fromkeys(promises)
    while left:
        term, divisor = promise = next(iter(left))
        del left[promise]
        if divisor:
            texts.append(f"{_sum_text(term)} is a multiple of {divisor}")
            continue
        opposite = -term
        assert isinstance(opposite, Symbolic)
        is_exact = left.pop(Promise(opposite), False) is None
        larger = linear({atom: n for atom, n in term.parts.items() if n > 0}, 0)
        subject, relation, other = larger, "at least ", larger - term
        if isinstance(larger, int):
            subject, relation, other = term.constant - term, "at most ", term.constant
        elif term.constant == -1 and not is_exact and not isinstance(other, int):
            subject, relation, other = other - 1, "below ", larger
        texts.append(f"{_sum_text(subject)} is {relation * (not is_exact)}{_sum_text(other)}")
    return texts
