"""Checking the dumps of a pass log, and following each bug from one dump to the next."""

from __future__ import annotations

import gc
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from copy import copy
from typing import NamedTuple

from memrefkit.checking import check_chunk
from memrefkit.dialects.builtin import ModuleOp
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.source import Source
from memrefkit.rechecking import Rechecker
from memrefkit.report.wording import counted
from memrefkit.syntax.chunks import Chunk, split_for_checking

#: Garbage is freed fastest while the processor still has it in its cache.
_OBJECTS_BEFORE_COLLECTING = 3000
_OUTPUT = "the output"


class _Sighting(NamedTuple):
    """A finding, in the terms that tell whether that of another dump is the same bug."""

    diagnostic: Diagnostic
    function: str
    op_name: str
    #: The message without the names of values, ops and lines, which any pass may change.
    gist: str


class CheckedDump(NamedTuple):
    header: str | None
    #: The symbols that it shows; None for the whole module.
    symbols: Collection[str] | None
    sightings: Sequence[_Sighting]

    @property
    def findings(self) -> list[Diagnostic]:
        return [one.diagnostic for one in self.sightings]

    def with_findings(self, findings: Sequence[Diagnostic]) -> CheckedDump:
        """The same dump at another place, where these are its findings."""
        pairs = zip(self.sightings, findings, strict=True)
        return self._replace(sightings=[one._replace(diagnostic=moved) for one, moved in pairs])


def check_dumps(
    log: Source, rules: Collection[str], can_fix: bool, share: int = 0, shares: int = 1
) -> tuple[list[CheckedDump], Counter[str]]:
    """Check one of several even shares of the dumps, and keep none of their IR."""
    low, high = (len(log.text) * edge // shares for edge in (share, share + 1))
    dumps, total, rechecker = [], Counter[str](), Rechecker(rules)
    # Most passes leave most dumps as they are.
    known: dict[int, tuple[Chunk, CheckedDump, Counter[str]]] = {}
    #: By function, the dump that last showed it since that of the whole module, which is at None.
    latest: dict[str | None, CheckedDump] = {}
    for chunk in split_for_checking(log.text):
        if not low <= chunk.start < high:
            continue
        text = log.text[chunk.start : chunk.end].strip()
        same = known.get(hash(text))
        if not (
            same
            and log.text[same[0].start : same[0].end].strip() == text
            # A finding that goes on is not shown again, so its place does not matter.
            and (not same[1].sightings or _is_latest(same[1], latest))
        ):
            same = known[hash(text)] = chunk, *check_dump(log, chunk, rechecker, can_fix)
        _, dump, counts = same
        if dump.symbols is None:
            latest.clear()
        latest.update({None: dump} if dump.symbols is None else dict.fromkeys(dump.symbols, dump))
        dumps.append(dump._replace(header=chunk.dump))
        total.update(counts)
        if gc.get_count()[0] > _OBJECTS_BEFORE_COLLECTING:  # IR is full of cycles
            gc.collect(0)
    return dumps, total


def _is_latest(dump: CheckedDump, latest: dict[str | None, CheckedDump]) -> bool:
    return all(latest.get(name) is dump for name in dump.symbols or latest)


def check_dump(
    log: Source, chunk: Chunk, rechecker: Rechecker, can_fix: bool
) -> tuple[CheckedDump, Counter[str]]:
    symbols = None
    if (findings := rechecker.check(log, chunk)) is None:
        module, findings, _ = check_chunk(log, chunk, rechecker.rules, rechecker.statements)
        if module.origin is None and chunk.dump is not None:
            symbols = _symbols_in(module)
    found, counts = findings
    # With `2>&1`, a report on standard error can land in the middle of the compiler's output.
    if chunk.dump is None and chunk.start > 1 and any(one.rule == "syntax" for one in found):
        return CheckedDump(None, [], []), Counter()
    sightings, spellings = [], set[str]()
    for one in found:
        if one.rule == "old-spelling" and one.message in spellings:
            continue  # a compiler always spells an op alike
        spellings.add(one.message)
        around = [one.op, *one.op.ancestors()] if one.op else []
        function = next(filter(None, map(_own_symbol, around)), min(symbols or [""]))
        gist = re.sub(r"%[\w$.#-]+|'\w+\.[\w.]+'|\bline \d+", "", one.message)
        sightings.append(_Sighting(one, function, one.op.name if one.op else "", gist))
        one.op = one.cause = None
        one.fix = one.fix if can_fix else None
    return CheckedDump(chunk.dump, symbols, sightings), counts


def _own_symbol(op: Operation) -> str | None:
    return None if isinstance(op, ModuleOp) else op.symbol_name


def _symbols_in(table: Operation) -> set[str]:
    """An op that we do not know may be a table of symbols too."""
    return {name for op in table.walk() if (name := _own_symbol(op))} or {""}


class _Bug:
    def __init__(self, first: _Sighting, header: str | None, previous: str | None) -> None:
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
_Key = Callable[[_Sighting], Hashable | None]


def _place_and_gist(one: _Sighting) -> Hashable:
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
        self, sightings: Sequence[_Sighting], unmatched: dict[_Bug, None]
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

    def _found_again(self, sighting: _Sighting) -> _Bug | None:
        if not (bugs := self._lost.get((sighting.diagnostic.rule, _place_and_gist(sighting)))):
            return None
        bugs[-1].has_gap = True
        return bugs.pop()


def _may_be_same(old: _Sighting, new: _Sighting) -> bool:
    """Not if they come from different places, or if the same op has other numbers."""
    places = [set(_places_in(one.diagnostic.loc or "")) for one in (old, new)]
    if all(places):
        return not places[0].isdisjoint(places[1])
    numbers = [set(re.findall(r"\d+", one.gist)) - {"0", "1"} for one in (old, new)]
    is_alike = old.gist == new.gist or not numbers[0].isdisjoint(numbers[1])
    return is_alike or old.op_name != new.op_name


def _places_in(loc: str) -> Iterator[str]:
    return (found[0] for found in re.finditer(r'"[^"]*"(?::\d+)*', loc))
