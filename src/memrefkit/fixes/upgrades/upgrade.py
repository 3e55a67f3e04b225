"""What an upgrade is made of."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, Edit, Fix
from memrefkit.ir.source import Span
from memrefkit.syntax.edits import insertion, line_end_at
from memrefkit.syntax.places import Node, Statement
from memrefkit.syntax.scanner import indent_before


class Upgrade(NamedTuple):
    """A spelling to warn of, and its fix."""

    span: Span
    problem: str
    advice: str
    #: Empty where only a person can tell what to write.
    edits: Sequence[Edit]

    def warning(self, op: Operation | None = None) -> Diagnostic:
        found = Diagnostic(self.problem, self.span, rule="old-spelling", severity="warning", op=op)
        found.help.append(self.advice)
        if self.edits:
            found.fix = Fix(self.advice, tuple(sorted(self.edits)))
        return found


def insertion_before(statement: Statement, others: list[str]) -> Edit:
    """Each gets a line of its own if this op has one."""
    source, start, _ = statement.span
    indent = indent_before(source.text, start)
    separator = " " if indent is None else line_end_at(source.text, start) + indent
    return insertion(start, "".join(other + separator for other in others))


def addition_to(brackets: Node, item: str) -> Edit:
    """Put one more item at the end of a list or a dictionary."""
    if items := brackets.children:
        return insertion(items[-1].span.end, f", {item}")
    return insertion(brackets.span.start + 1, item)
