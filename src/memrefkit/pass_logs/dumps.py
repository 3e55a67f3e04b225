"""Checking each dump of a pass log."""

from __future__ import annotations

import gc
import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from memrefkit.checking import check_chunk
from memrefkit.dialects.builtin import ModuleOp
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.source import Source
from memrefkit.rechecking import Rechecker
from memrefkit.syntax.chunks import Chunk, split_for_checking

#: Garbage is freed fastest while the processor still has it in its cache.
_OBJECTS_BEFORE_COLLECTING = 3000


class Sighting(NamedTuple):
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
    sightings: Sequence[Sighting]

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
        sightings.append(Sighting(one, function, one.op.name if one.op else "", gist))
        one.op = one.cause = None
        one.fix = one.fix if can_fix else None
    return CheckedDump(chunk.dump, symbols, sightings), counts


def _own_symbol(op: Operation) -> str | None:
    return None if isinstance(op, ModuleOp) else op.symbol_name


def _symbols_in(table: Operation) -> set[str]:
    """An op that we do not know may be a table of symbols too."""
    return {name for op in table.walk() if (name := _own_symbol(op))} or {""}
