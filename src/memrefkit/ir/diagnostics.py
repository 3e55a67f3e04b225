"""Findings, and the exceptions that carry them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from memrefkit.ir.source import Location, Span

Severity = Literal["error", "warning"]


class Note(NamedTuple):
    """A message about a place."""

    message: str
    span: Span | None = None


class Edit(NamedTuple):
    """Replace the characters `start` up to `end` of the source with `text`."""

    start: int
    end: int
    text: str


class Fix(NamedTuple):
    """Edits that together repair one finding."""

    title: str
    edits: tuple[Edit, ...]
    #: The ops that get a new type and are not verified, so that they may refuse it.
    unconfirmed: Sequence[Note] = ()


class Diagnostic:
    """One finding.

    `message` and `notes` are what MLIR would print. The rest is ours: `label` marks the wrong
    field, `explanation` shows the arithmetic, `help` says what to write, and `cause` is the
    verifier's reason as data, for the code that explains and repairs.
    """

    def __init__(
        self,
        message: str,
        span: Span | None = None,
        *,
        rule: str = "verify",
        severity: Severity = "error",
        op: Any = None,
        notes: Iterable[Note] = (),
        cause: object = None,
    ) -> None:
        self.message = message
        self.span = span
        self.rule = rule
        self.severity = severity
        #: An `Operation` or None. Types raise diagnostics too, so this module cannot name ops.
        self.op = op
        self.notes = list(notes)
        self.cause = cause
        #: Further errors that MLIR prints for the same fault, which a lit test must expect.
        self.follow_ups: Sequence[str] = ()
        self.label: Note | None = None
        self.explanation: list[str] = []
        self.help: list[str] = []
        self.fix: Fix | None = None
        self.after_pass: str | None = None
        #: In a log, the headers of the later dumps that have the same fault.
        self.later_dumps: Sequence[str] = ()
        #: The `loc(...)` of its op, with no aliases.
        self.loc: str | None = None
        #: Of a file's findings that have the same text here, a report shows only the first.
        self.once_for: str | None = None

    @property
    def location(self) -> Location | None:
        return self.span.location if self.span else None

    @property
    def offset(self) -> int:
        """Where it starts in its source; 0 if it has no place."""
        return self.span.start if self.span else 0

    def __str__(self) -> str:
        place = f"{self.location}: " if self.span else ""
        return f"{place}{self.severity}: {self.message}"

    def __repr__(self) -> str:
        return f"<Diagnostic {self}>"

    def __getstate__(self) -> dict[str, Any]:
        # The op would drag its whole module along.
        return {**self.__dict__, "op": None, "cause": None}


class MemrefkitError(ValueError):
    """The base of every exception that memrefkit raises for bad input or misuse."""

    def __init__(self, diagnostic: Diagnostic | str) -> None:
        super().__init__(diagnostic)
        self.diagnostic = Diagnostic(diagnostic) if isinstance(diagnostic, str) else diagnostic

    def __str__(self) -> str:
        return str(self.diagnostic) if self.diagnostic.span else self.diagnostic.message


class ParseError(MemrefkitError):
    """Text that cannot be read as IR."""


class VerifyError(MemrefkitError):
    """A type or an op that breaks a rule of MLIR."""


class RewriteError(MemrefkitError):
    """A change that would leave the IR inconsistent."""
