"""What holds on the way to an op: the loops around it, and the tests that were passed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Final

from memrefkit.analysis.integers.atoms import Trip, atoms_in
from memrefkit.analysis.integers.conditions import (
    ANY_DEPTH,
    Condition,
    Unknown,
    below,
    conjuncts,
    inequalities,
)
from memrefkit.analysis.integers.ranges import Fact, Prover, facts_from
from memrefkit.analysis.integers.terms import Atom, Symbolic, Term, lowest, newest_of, rank_of

MOST_ATOMS: Final = 48
_MOST_GUARDS: Final = 48
_LONGEST_PATH: Final = 1200


class _Guard:
    """One step of the path, as the questions need it."""

    def __init__(
        self, condition: Condition, atoms: dict[Atom, None] | None, varying_depth: int
    ) -> None:
        self.condition = condition
        #: None if there are too many.
        self.atoms = atoms
        #: The deepest loop in whose trips this guard or an earlier one may go either way.
        self.varying_depth = varying_depth
        #: The atoms under which it has facts.
        self.subjects: list[Atom] = []


class Step:
    """A loop or a test on a path, and the one before it."""

    __slots__ = ("before", "test")

    def __init__(self, test: Trip | Condition, before: Step | None) -> None:
        self.test, self.before = test, before


def steps_to(last: Step | None) -> list[Trip | Condition]:
    """The steps of a path as it once was."""
    steps = []
    while last is not None:
        steps.append(last.test)
        last = last.before
    steps.reverse()
    return steps


class Region:
    """Guards that share atoms, with those atoms in the order of their ranks."""

    def __init__(self, guards: list[Condition], atoms: Iterable[Atom]) -> None:
        self.guards, self.atoms = guards, sorted(atoms, key=rank_of)


def varies(known: Term | Condition, depth: int) -> bool:
    """Whether it may differ between the trips of the loop at this depth."""
    atoms = atoms_in([known] if isinstance(known, int) else inequalities(known), MOST_ATOMS)
    return atoms is None or any(isinstance(a, (Trip, Unknown)) and a.depth >= depth for a in atoms)


class Path:
    """The walk pushes onto `steps`. They are indexed only once a question needs them."""

    def __init__(self) -> None:
        self.steps: list[Trip | Condition] = []
        self._links: list[Step] = []
        self._guards: list[_Guard] = []
        self._mentions: dict[Atom, list[int]] = {}
        self._facts: dict[Atom, list[Fact]] = {}
        #: Where on the path, and in how many loops, the walk began to go trip by trip.
        self._unrolled_from: tuple[int, int] | None = None
        #: It may not know the latest steps, which makes it fast.
        self.quick = Prover(self._facts)

    def assume(self, condition: Condition) -> None:
        # A bare trip on the path stands for its loop; as a condition it would always be true.
        self.steps += conjuncts(condition)

    def last_step(self) -> Step | None:
        """The path as it is now, in a form that lasts."""
        links, steps = self._links, self.steps
        while len(links) < len(steps):
            links.append(Step(steps[len(links)], links[-1] if links else None))
        return links[-1] if links else None

    def begins_with(self, length: int, last: Step | None) -> bool:
        """Whether it has gone on from a time when it had this length and `last_step`."""
        self.last_step()
        return not length or (length <= len(self._links) and self._links[length - 1] is last)

    def leave(self, length: int) -> None:
        """Go back to when the path had this many steps."""
        while len(self.steps) > length:
            self.steps.pop()
        while len(self._links) > length:
            self._links.pop()
        while len(self._guards) > length:
            guard = self._guards.pop()
            for atom in guard.atoms or ():
                self._mentions[atom].pop()
            for atom in guard.subjects:
                self._facts[atom].pop()

    def extended(self, steps: Iterable[Trip | Condition]) -> _Extension:
        """For a `with` block, at whose end the steps are left."""
        extension = _Extension(self)
        self.steps += steps
        return extension

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        """Be empty for a while, to be `extended` to the entries of the log."""
        steps = self.steps[:]
        self.leave(0)
        yield
        self.steps += steps

    @contextmanager
    def one_trip_at_a_time(self, depth: int) -> Iterator[None]:
        outer = self._unrolled_from
        self._unrolled_from = outer or (len(self.steps), depth)
        yield
        self._unrolled_from = outer

    @property
    def may_skip_this_trip(self) -> bool:
        """Whether an input may reach the op in other trips of an unrolled loop, but not in this."""
        if self._unrolled_from is None:
            return False
        self._index()
        start, depth = self._unrolled_from
        return any(
            isinstance(atom, Unknown) or (isinstance(atom, Trip) and atom.depth <= depth)
            for guard in self._guards[start:]
            for atom in guard.atoms or ()
        )

    def leaves_open(self, term: Term) -> bool:
        """Whether the term is an unknown that no guard says anything about."""
        self._index()
        return type(term) is Unknown and not term.operands and not self._mentions.get(term)

    def prover(self, fixed: dict[Atom, int] | None = None) -> Prover:
        self._index()
        return Prover(self._facts, fixed) if fixed else self.quick

    def refutes(self, condition: Condition) -> bool:
        return not condition if isinstance(condition, bool) else self.prover().refutes(condition)

    def proves_non_negative(self, term: Term) -> bool:
        if isinstance(term, int):
            return term >= 0
        return term.low >= 0 or self.prover().proves_sum_fits(0, 0, term)

    def proves_within(self, term: Term, least: int, most: int) -> bool:
        return self.proves_non_negative(most - term) and self.proves_non_negative(term - least)

    @property
    def varying_depth(self) -> int:
        self._index()
        return self._guards[-1].varying_depth if self._guards else 0

    def region_of(self, terms: Iterable[Term], taken: set[int]) -> Region | None:
        """The guards that bear on some terms, or None if there is too much of them.

        Their positions are added to `taken`.
        """
        self._index()
        atoms = atoms_in(terms, MOST_ATOMS)
        if atoms is None:
            return None
        pending = list(atoms)
        guards: list[Condition] = []
        while pending:
            for position in self._mentions.get(pending.pop(), ()):
                if position not in taken:
                    taken.add(position)
                    mentioned = self._guards[position].atoms
                    guards.append(self._guards[position].condition)
                    pending += [atom for atom in mentioned or () if atom not in atoms]
                    atoms.update(mentioned or {})
                    if len(atoms) > MOST_ATOMS or len(guards) > _MOST_GUARDS:
                        return None
        return Region(guards, atoms)

    def other_regions(self, taken: set[int]) -> Iterator[Region | None]:
        """The rest of the path in independent parts; None for one that is beyond us."""
        self._index()
        if len(self._guards) > _LONGEST_PATH:
            yield None
            return
        for position, guard in enumerate(self._guards):
            if guard.atoms is None or guard.condition is False:
                yield None
            elif guard.atoms and position not in taken:
                yield self.region_of(guard.atoms, taken)

    def _index(self) -> None:
        for position in range(len(self._guards), len(self.steps)):
            step = self.steps[position]
            condition: Condition
            if isinstance(step, Trip):
                # A loop that surely runs keeps nothing from being reached.
                span = step.span
                condition = (
                    lowest(span) > 0 or self.quick.proves_sum_fits(0, 1, span) or below(0, span)
                )
            else:
                condition = step
            atoms = atoms_in(inequalities(condition), MOST_ATOMS)
            depth = self._guards[-1].varying_depth if self._guards else 0
            if atoms is None:
                depth = ANY_DEPTH
            for atom in atoms or ():
                self._mentions.setdefault(atom, []).append(position)
                if isinstance(atom, Unknown):
                    depth = max(depth, atom.depth)
            self._guards.append(guard := _Guard(condition, atoms, depth))
            for fact in facts_from(condition) if isinstance(condition, Symbolic) else ():
                guard.subjects.append(subject := newest_of(fact.term.parts))
                self._facts.setdefault(subject, []).append(fact)


class _Extension:
    def __init__(self, path: Path) -> None:
        self._path, self._length = path, len(path.steps)

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self._path.leave(self._length)
