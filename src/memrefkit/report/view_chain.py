"""The chain of views from a buffer to a value."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.interfaces.control import Forwarding
from memrefkit.ir.interfaces.values import BufferType, ViewLike
from memrefkit.ir.unresolved import UnresolvedValue, defined_value
from memrefkit.ir.verification.verifier import first_error
from memrefkit.report.wording import name_of

_MOST_LINKS_SHOWN = 12


class Link(NamedTuple):
    value: Value
    #: The value's type, or the right one where a wrong one is written.
    type: BufferType
    #: False if its op breaks a rule that no result type would mend.
    is_valid: bool = True


def view_chain(value: Value, longest: int | None = None) -> list[Link]:
    """The buffer first and `value` last, or the last `longest` of these; else empty."""
    values: dict[Value, None] = {}
    step: Value | None = defined_value(value)
    while step is not None and step not in values and isinstance(step.type, BufferType):
        values[step] = None
        step = None if len(values) == longest else _viewed(step)
    chain: list[Link] = []
    for member in reversed(values):
        chain.append(_link(member, chain[-1].type if chain else None))
    return chain


def _viewed(value: Value) -> Value | None:
    op = value.op
    if isinstance(op, ViewLike) and op.operands and not value.position:
        return defined_value(op.operands[0])
    if isinstance(op, Forwarding) and not op.regions and op.is_well_formed:
        for flow in op.flows():  # a result that can only be one operand
            if len(flow.passed) == 1 and value.position < len(flow.passed[0]):
                return defined_value(flow.passed[0][value.position])
    return None


def _link(value: Value, source: BufferType | None) -> Link:
    op, written = value.op, value.type
    assert isinstance(written, BufferType)
    if source is None or not isinstance(op, ViewLike):
        return Link(value, written)
    if not op.is_well_formed:
        return Link(value, written, is_valid=False)
    try:
        if source == op.source_type and first_error(op) is None:
            return Link(value, written)
        return Link(value, op.infer_result_type(source))
    except VerifyError:
        return Link(value, written, is_valid=False)


def chain_lines(chain: Sequence[Link]) -> list[str]:
    """A table with a row for each link: line, name, op and type."""
    left_out = len(chain) - _MOST_LINKS_SHOWN
    shown = [chain[0], *chain[left_out + 1 :]] if left_out > 0 else chain
    rows = [_row(link) for link in shown]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    if left_out > 0:
        lines.insert(1, f"... {left_out} more")
    return lines


def _row(link: Link) -> tuple[str, str, str, str]:
    value = link.value
    owner = value.owner if isinstance(value.owner, Operation) else value.owner.parent_op
    without_op = "undefined" if isinstance(value, UnresolvedValue) else "argument"
    maker = value.op.name if value.op else without_op
    line = f"line {owner.location.line}" if owner and owner.location else ""
    remark = "" if link.type == value.type else f"  (wrongly written as {value.type})"
    remark = remark if link.is_valid else "  (invalid: see `memref check`)"
    return line, name_of(value), maker, f"{link.type}{remark}"
