"""Finding the heap memory that a run has neither freed nor handed to its caller."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Note
from memrefkit.runtime.interpreter.faults import Fault, error_at
from memrefkit.runtime.interpreter.values.memory import Allocation
from memrefkit.runtime.interpreter.values.memrefs import MemRef


def check_leaks(alive: Counter[Operation], kept: Iterable[object]) -> None:
    """`alive` counts buffers by the op that made them; the caller can reach the `kept` values."""
    pending = [one.window.allocation for one in kept if isinstance(one, MemRef)]
    reached: set[Allocation] = set()
    while pending:
        if (allocation := pending.pop()) not in reached:
            reached.add(allocation)
            pending += [one.window.allocation for one in allocation.held.values()]
    lost = alive - Counter(one.birth for one in reached if one.kind == "heap" and not one.death)
    if lost:
        (op, count), *others = lost.items()
        notes = [Note(f"this {_makes(number)}", other.span) for other, number in others]
        raise error_at(op, Fault("leak", _makes(count), *notes))


def _makes(count: int) -> str:
    what = "a buffer that is" if count == 1 else f"{count} buffers that are"
    return f"makes {what} neither freed nor returned"
