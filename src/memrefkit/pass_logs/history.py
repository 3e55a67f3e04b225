"""Following each bug from one dump of a pass log to the next."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from copy import copy

from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.pass_logs.dumps import CheckedDump, Sighting
from memrefkit.phrasing import counted

_OUTPUT = "the output"


class _Bug:
    def __init__(self, first: Sighting, header: str | None, previous: str | None) -> None:
        self.first = self.latest = first
        #: The headers of the dump before it, of its own, and of the later ones that have it.
        self.previous, self.header, self.later = previous, header, list[str]()
        #: The first dump after the latest sighting that has the function, but not the bug.
        self.ended_by: str | None = None
        self.has_gap = False

    def reported(self) -> Diagnostic:
        diagnostic = copy(self.first.diagnostic)
        diagnostic.explanation = [*diagnostic.explanation]
        diagnostic.after_pass, diagnostic.later_dumps = self.header, self.later
        if self.previous:
            diagnostic.explanation.append(f"it is not found in the dump before: {self.previous}")
        lasts = f"it lasts for {counted(len(self.later) + 1, 'dump')}"
        lasts += ", with gaps" * self.has_gap
        if self.later:
            lasts += f", up to {self.later[-1]}"
        end = f"it is not found in {self.ended_by}" if self.ended_by else "no later dump mends it"
        diagnostic.explanation.append(f"{lasts}; {end}")
        return diagnostic


#: What must agree for two sightings to be one bug, the surest first. None matches nothing.
_Key = Callable[[Sighting], Hashable | None]


def _place_and_gist(one: Sighting) -> Hashable:
    return one.function, one.diagnostic.loc, one.gist


_IN_ANY_DUMP: Sequence[_Key] = (
    lambda one: (one.function, one.diagnostic.loc, one.diagnostic.message),
    _place_and_gist,
)
#: Inlining and outlining move a bug, and lowering words it anew.
_IN_THE_NEXT_DUMP: Sequence[_Key] = (
    lambda one: one.diagnostic.loc,
    lambda one: (one.function, one.gist),
    lambda one: one.gist,
    lambda one: one.function,
)


def first_sightings(dumps: Iterable[CheckedDump]) -> list[Diagnostic]:
    """Each bug once, at the first dump that has it, and with how long it lasts."""
    history = _History()
    for dump in dumps:
        history.add(dump)
    return sorted((bug.reported() for bug in history.bugs), key=lambda one: one.offset)


class _History:
    def __init__(self) -> None:
        self.bugs: list[_Bug] = []
        #: By function, the bugs of its latest dump.
        self._live: dict[str, list[_Bug]] = defaultdict(list)
        #: Those that were lost from sight, as when a lowering leaves an access undecided.
        self._lost: dict[Hashable, list[_Bug]] = defaultdict(list)
        #: The latest header of each function since that of the module, which is at None.
        self._headers: dict[str | None, str] = {}

    def add(self, dump: CheckedDump) -> None:
        header = dump.header or _OUTPUT
        shown = list(self._live) if dump.symbols is None else sorted(dump.symbols)
        earlier = [bug for name in shown for bug in self._live.pop(name, ())]
        unmatched = dict.fromkeys(earlier)
        found = self._matched(dump.sightings, unmatched)
        # Unrolling and peeling copy an op, and its location with it.
        copies = {
            _place_and_gist(one) for one, bug in zip(dump.sightings, found, strict=True) if bug
        }
        for sighting, bug in zip(dump.sightings, found, strict=True):
            if bug := bug or self._found_again(sighting):
                bug.latest, bug.ended_by = sighting, None
                bug.later.append(header)
            elif sighting.diagnostic.loc and _place_and_gist(sighting) in copies:
                continue
            else:
                previous = self._headers.get(sighting.function, self._headers.get(None))
                self.bugs.append(bug := _Bug(sighting, dump.header, previous))
            self._live[sighting.function].append(bug)
        for bug in unmatched:
            bug.ended_by = header
            self._lost[bug.latest.diagnostic.rule, _place_and_gist(bug.latest)].append(bug)
        if dump.symbols is None:
            self._headers = {None: header}
        else:
            self._headers.update(dict.fromkeys(dump.symbols, header))

    def _matched(
        self, sightings: Sequence[Sighting], unmatched: dict[_Bug, None]
    ) -> list[_Bug | None]:
        """The bug of each sighting, which is taken from the `unmatched`."""
        found: list[_Bug | None] = [None] * len(sightings)
        for key in (*_IN_ANY_DUMP, *_IN_THE_NEXT_DUMP):
            candidates: dict[Hashable, list[_Bug]] = defaultdict(list)
            for bug in reversed(unmatched):
                candidates[bug.latest.diagnostic.rule, key(bug.latest)].append(bug)
            for at, one in enumerate(sightings):
                bugs = candidates.get((one.diagnostic.rule, key(one))) if key(one) else None
                if found[at] is None and bugs and _may_be_same(bugs[-1].latest, one):
                    del unmatched[bugs[-1]]
                    found[at] = bugs.pop()
        return found

    def _found_again(self, sighting: Sighting) -> _Bug | None:
        if not (bugs := self._lost.get((sighting.diagnostic.rule, _place_and_gist(sighting)))):
            return None
        bugs[-1].has_gap = True
        return bugs.pop()


def _may_be_same(old: Sighting, new: Sighting) -> bool:
    """Not if they come from different places, or if the same op has other numbers."""
    places = [set(_places_in(one.diagnostic.loc or "")) for one in (old, new)]
    if all(places):
        return not places[0].isdisjoint(places[1])
    numbers = [set(re.findall(r"\d+", one.gist)) - {"0", "1"} for one in (old, new)]
    is_alike = old.gist == new.gist or not numbers[0].isdisjoint(numbers[1])
    return is_alike or old.op_name != new.op_name


def _places_in(loc: str) -> Iterator[str]:
    return (found[0] for found in re.finditer(r'"[^"]*"(?::\d+)*', loc))
