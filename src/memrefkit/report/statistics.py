"""What `--statistics` prints. Its items are keys of a check's counts, so that those add up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.report.text_safety import printable


class UncheckedOp(NamedTuple):
    name: str


class UndecidedAccess(NamedTuple):
    path: str
    line: int
    column: int
    name: str
    reason: str


def statistics(diagnostics: Sequence[Diagnostic], counts: Mapping[object, int]) -> Iterator[str]:
    rules = Counter(one.rule for one in diagnostics)
    names = {one.name: n for one, n in counts.items() if isinstance(one, UncheckedOp)}
    places = [
        f"{path}:{line}:{column}: {name}: {reason}"
        for path, line, column, name, reason in sorted(
            one for one in counts if isinstance(one, UndecidedAccess)
        )
    ]
    for title, lines in (
        ("findings by rule", _table(rules)),
        ("unchecked ops", _table(names)),
        ("undecided accesses", places),
    ):
        yield f"{title}:" if lines else f"{title}: none"
        yield from (printable(f"  {line}") for line in lines)


def _table(counts: Mapping[str, int]) -> list[str]:
    width = len(str(max(counts.values(), default=0)))
    rows = sorted(counts.items(), key=lambda row: (-row[1], row[0]))
    return [f"{count:{width}}  {name}" for name, count in rows]
