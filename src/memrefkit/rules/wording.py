"""The words and the notes that findings share."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.events import Call
from memrefkit.analysis.integers.atoms import Trip
from memrefkit.analysis.integers.conditions import Unknown
from memrefkit.analysis.solving.questions import Witness
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, Note
from memrefkit.ir.interfaces.control import Forwarding
from memrefkit.ir.interfaces.symbols import CallLike, FunctionLike
from memrefkit.ir.interfaces.threads import Launch
from memrefkit.ir.interfaces.values import ViewLike

_MOST_VALUES_SHOWN = 8
_MOST_VIEWS_SHOWN = 3
_MOST_CALLS_SHOWN = 3


def note(message: str, op: Operation | None) -> Note:
    return Note(message, op.span if op else None)


def name_of(buffer: Buffer) -> str:
    return buffer.value.name or ("the tensor" if buffer.is_tensor else "the memref")


def on_line(op: Operation) -> str:
    """With a space before it. Nothing for an op that is in no text."""
    return f" on line {op.location.line}" if op.location else ""


def history(buffer: Buffer) -> list[Note]:
    """Where a buffer comes from, and the last views on the way."""
    notes: list[Note] = []
    current: Buffer | None = buffer
    while current is not None and len(notes) < _MOST_VIEWS_SHOWN:
        made = "is defined here"
        if current.source:
            op = current.value.op
            is_view = isinstance(op, ViewLike | Forwarding) and not op.regions
            made = f"is {'a view of ' if is_view else ''}{name_of(current.source)}"
            made = "is returned by this call" if isinstance(op, CallLike) else made
        notes.append(note(f"{name_of(current)} {made}", current.value.op))
        current = current.source
    return notes


def describe_witness(witness: Witness, fixed: list[str]) -> tuple[str, list[Note]]:
    """`%n = 4 and %i = 96`, and where the loops of those variables are."""
    values: list[str] = []
    loops: list[Note] = []
    for atom in sorted(witness.named, key=lambda atom: atom.rank):
        if isinstance(atom, Unknown) and atom.name:
            number, is_flag = witness.value(atom), atom.low == 0 and atom.high == 1
            values.append(f"{atom.name} = {('false', 'true')[number] if is_flag else number}")
        elif isinstance(atom, Trip) and atom.variable and (name := atom.variable.name):
            value = witness.value(atom.start + atom.step * atom)
            # An earlier trip of the same loop gives way to the one at fault.
            values = [one for one in values if not one.startswith(f"{name} = ")]
            values.append(f"{name} = {value}")
            loop = getattr(atom.variable.owner, "parent_op", None)
            if loop is not None and not isinstance(loop, FunctionLike):
                loops = [one for one in loops if not one.message.startswith(f"{name} ")]
                loops.append(note(f"{name} reaches {value} in this loop", loop))
    *others, last = (values + fixed)[-_MOST_VALUES_SHOWN:] or [""]
    return f"{', '.join(others)} and {last}" if others else last, loops[-_MOST_VALUES_SHOWN:]


def moved_to_call(inner: Diagnostic, calls: Sequence[Call]) -> Diagnostic:
    """A finding in a callee, moved to the first of the calls that lead there."""
    site, names = calls[0].op, [f"@{one.callee.symbol_name}" for one in calls]
    way = [note(f"{name} is called here", one.op) for one, name in zip(calls, names, strict=True)]
    notes = [*way[1 : _MOST_CALLS_SHOWN + 1], note(f"it happens here, in {names[-1]}", inner.op)]
    kind = "launch" if isinstance(site, Launch) else "call"
    moved = Diagnostic(
        f"in this {kind} of {names[0]}, {inner.message}",
        site.span,
        rule=inner.rule,
        severity=inner.severity,
        op=site,
        notes=[one for one in (*notes[::-1], *inner.notes) if one.span],
    )
    moved.help = inner.help
    return moved
