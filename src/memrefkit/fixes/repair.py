"""Applying fixes, and keeping those that a new check bears out."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from memrefkit.ir.diagnostics import Diagnostic, Edit, Fix, Note
from memrefkit.ir.source import Source, Span
from memrefkit.lit.expectations import is_expected
from memrefkit.syntax import places
from memrefkit.syntax.edits import Shift, apply_edits

Check = Callable[[Source], list[Diagnostic]]

# Each round removes findings, and nearly all go in the first.
_MOST_ROUNDS = 32
_NEVER_NEW = ("syntax", "verify")
#: The rules run only on a function that verifies, so a fix may bring old bugs to light. These may
#: be the fix's own doing, if they are at an op that it has edited.
_FOLLOW_FROM_TYPES = (*_NEVER_NEW, "out-of-bounds", "bad-cast", "shape-mismatch")


class Repair(NamedTuple):
    text: str
    #: How many findings are gone.
    fixed: int
    #: The findings in `text`, and then the `unconfirmed`.
    diagnostics: list[Diagnostic]

    @property
    def unconfirmed(self) -> list[Diagnostic]:
        """A warning at each unchecked op that has got a new type. With one, it is no success."""
        return [one for one in self.diagnostics if isinstance(one.cause, Note)]


class _Candidate(NamedTuple):
    fix: Fix
    findings: list[Diagnostic]


class _Outcome(NamedTuple):
    source: Source
    diagnostics: list[Diagnostic]
    fixed: int
    shift: Shift
    unconfirmed: list[Note]


def repair(source: Source, check: Check) -> Repair:
    """Apply the fixes that `check` attaches, until none is left that makes the text better."""
    diagnostics, fixed = check(source), 0
    unconfirmed: list[Note] = []
    for _ in range(_MOST_ROUNDS):
        outcome = _improve(source, diagnostics, check)
        if outcome is None:
            break
        source, diagnostics, fixed = outcome.source, outcome.diagnostics, fixed + outcome.fixed
        unconfirmed = [_moved(note, outcome) for note in unconfirmed + outcome.unconfirmed]
    warnings = [Diagnostic(*note, severity="warning", cause=note) for note in unconfirmed]
    return Repair(source.text, fixed, diagnostics + warnings)


def _moved(note: Note, outcome: _Outcome) -> Note:
    edges = map(outcome.shift.moved, note.span[1:] if note.span else (0, 0))
    return Note(note.message, Span(outcome.source, *edges))


def _improve(source: Source, diagnostics: list[Diagnostic], check: Check) -> _Outcome | None:
    fixable = [
        one for one in diagnostics if one.fix and not (one.severity == "error" and is_expected(one))
    ]
    trial = _Trial(source, diagnostics, check)
    # Types first: the fix of a spelling may copy one.
    for severity in "error", "warning":
        candidates = _compatible([one for one in fixable if one.severity == severity])
        if outcome := trial.best_of(candidates):
            return outcome
    for one in fixable:
        one.fix = None
        if error := trial.led_to.get(one):
            one.help.append(f"--fix leaves this, as it leads to [{error.rule}] {error.message}")
    return None


def _compatible(diagnostics: list[Diagnostic]) -> list[_Candidate]:
    """Each fix once, less those that clash with another, which wait for the next round."""
    shared: dict[int, _Candidate] = {}
    for one in diagnostics:
        if one.fix and one.fix.edits:
            shared.setdefault(id(one.fix.edits), _Candidate(one.fix, [])).findings.append(one)
    candidates = list(shared.values())
    clashing: set[int] = set()
    last_start = last_end = -1
    for (start, end, _), number in _numbered_edits(candidates):
        if number in clashing:
            continue
        if start < last_end or start == last_start:
            clashing.add(number)
        else:
            last_start, last_end = start, end
    return [one for number, one in enumerate(candidates) if number not in clashing]


def _numbered_edits(candidates: Sequence[_Candidate]) -> list[tuple[Edit, int]]:
    return sorted((edit, number) for number, one in enumerate(candidates) for edit in one.fix.edits)


class _Trial:
    """Tries sets of fixes on one text."""

    def __init__(self, source: Source, diagnostics: list[Diagnostic], check: Check) -> None:
        self._source, self._before, self._check = source, diagnostics, check
        #: The new error that the fix of a finding has brought.
        self.led_to: dict[Diagnostic, Diagnostic] = {}

    def best_of(self, candidates: list[_Candidate]) -> _Outcome | None:
        best = None
        accepted: list[_Candidate] = []
        accused: list[_Candidate] = []
        pending = [candidates]
        while pending:
            if not (batch := pending.pop()):
                continue
            outcome, blamed = self._try([*batch, *accepted])
            innocent = [one for number, one in enumerate(batch) if number not in blamed]
            if outcome is not None:
                best = outcome
                accepted += batch
            elif len(innocent) < len(batch):
                pending.append(innocent)
                accused += (one for number, one in enumerate(batch) if number in blamed)
            elif len(batch) > 1:
                pending += batch[len(batch) // 2 :], batch[: len(batch) // 2]
            else:
                # Its harm shows away from its edits, so others may have had the blame for it.
                pending.insert(0, accused)
                accused = []
        return best

    def _try(self, candidates: list[_Candidate]) -> tuple[_Outcome | None, set[int]]:
        """The outcome if it is better; if not, the fixes that are seen to be at fault."""
        numbered = _numbered_edits(candidates)
        edits = [edit for edit, _ in numbered]
        source = Source(apply_edits(self._source.text, edits), self._source.path)
        after, shift = self._check(source), Shift(edits)
        unmatched = Counter((one.rule, one.offset) for one in self._before)
        remaining = set()
        new_errors = []
        for one in after:
            key = one.rule, shift.original(one.offset)
            remaining.add(key)
            if unmatched[key]:
                unmatched[key] -= 1
            elif one.severity == "error" and one.rule in _FOLLOW_FROM_TYPES:
                new_errors.append(one)
        blamed = {
            number
            for number, candidate in enumerate(candidates)
            if all((one.rule, one.offset) in remaining for one in candidate.findings)
        }
        starts = [edit.start for edit in edits]
        is_worse = False
        caused: dict[int, Diagnostic] = {}
        for error in new_errors:
            first, last = (shift.original(offset) for offset in _extent(error, source))
            touching = numbered[bisect_left(starts, first) : bisect_right(starts, last)]
            for _, number in touching:
                blamed.add(number)
                caused.setdefault(number, error)
            is_worse |= error.rule in _NEVER_NEW
        for number, error in caused.items():
            self.led_to.update(dict.fromkeys(candidates[number].findings, error))
        if blamed or is_worse:
            return None, blamed
        unconfirmed = [note for one in candidates for note in one.fix.unconfirmed]
        return _Outcome(source, after, unmatched.total(), shift, unconfirmed), blamed


def _extent(diagnostic: Diagnostic, source: Source) -> tuple[int, int]:
    """The statement that a finding is about, up to its first region; or else the finding's line."""
    statement = places.of(diagnostic.op) if diagnostic.op else None
    if statement is None:
        line = source.locate(diagnostic.offset).line
        return source.line_starts[line - 1], source.line_starts[line] - 1
    return statement.head.start, statement.head.end
