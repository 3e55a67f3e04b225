"""Diagnostics for people: in the manner of rustc, or one line each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TextIO

from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.source import Span
from memrefkit.report.snippets import columns, snippet
from memrefkit.report.terminal import BLUE, BOLD, CYAN, GREEN, RED, YELLOW, Terminal
from memrefkit.report.text_safety import printable
from memrefkit.report.wording import headline

_WIDTH_IN_A_FILE = 160
_STYLES = {"error": RED, "warning": YELLOW}


def write_concise(diagnostics: Iterable[Diagnostic], stream: TextIO) -> None:
    terminal = Terminal.of(stream)
    for diagnostic in diagnostics:
        stream.write(f"{_first_line(diagnostic, terminal)}\n")


def write_text(diagnostics: Iterable[Diagnostic], stream: TextIO) -> None:
    terminal = Terminal.of(stream)
    for diagnostic in diagnostics:
        stream.write(f"{render(diagnostic, terminal)}\n\n")


def render(diagnostic: Diagnostic, terminal: Terminal | None = None) -> str:
    return "\n".join(_Rendering(diagnostic, terminal or Terminal()).lines())


def _first_line(diagnostic: Diagnostic, terminal: Terminal) -> str:
    kind = terminal.paint(f"{diagnostic.severity}[{diagnostic.rule}]", _STYLES[diagnostic.severity])
    return f"{_place(diagnostic.span, terminal)}{kind}: {printable(headline(diagnostic))}"


def _place(span: Span | None, terminal: Terminal) -> str:
    return f"{terminal.paint(printable(str(span.location)), BOLD)}: " if span else ""


class _Rendering:
    """One diagnostic as lines, under a margin that is wide enough for each line number."""

    def __init__(self, diagnostic: Diagnostic, terminal: Terminal) -> None:
        self._diagnostic = diagnostic
        self._terminal = terminal
        remarks = filter(None, [diagnostic.label, *diagnostic.notes])
        spans = filter(None, [diagnostic.span, *(remark.span for remark in remarks)])
        last_line = max((span.source.locate(span.end).line for span in spans), default=0)
        self._margin = len(str(last_line)) + 2
        self._width = (terminal.columns or _WIDTH_IN_A_FILE) - self._margin - len(" | ")

    def lines(self) -> Iterator[str]:
        diagnostic, paint = self._diagnostic, self._terminal.paint
        yield _first_line(diagnostic, self._terminal)
        label, span = diagnostic.label or ("", None)
        if span := span or diagnostic.span:
            yield from self._quote(span, label, _STYLES[diagnostic.severity], diagnostic.span)
        elif label:
            yield self._remark(label)
        yield from map(self._remark, diagnostic.explanation)
        elsewhere = []
        for note in diagnostic.notes:
            if note.span is None or note.span == diagnostic.span:
                yield self._remark(note.message.strip(), paint("note", CYAN))
            else:
                elsewhere.append((note.message, note.span))
        for advice in diagnostic.help:
            yield self._remark(advice, paint("help", GREEN))
        if diagnostic.fix and not diagnostic.help:
            yield self._remark(diagnostic.fix.title, paint("fix", GREEN))
        for message, span in elsewhere:
            yield f"{_place(span, self._terminal)}{paint('note', CYAN)}: {printable(message)}"
            yield from self._quote(span, "", CYAN, None)

    def _row(self, margin: object, bar: str, text: str) -> str:
        return f"{self._terminal.paint(f'{margin:>{self._margin}} {bar}', BLUE)} {text}".rstrip()

    def _remark(self, text: str, kind: str = "") -> str:
        return self._row("", "=", f"{kind}: {printable(text)}" if kind else printable(text))

    def _quote(self, span: Span, label: str, style: str, anchor: Span | None) -> Iterator[str]:
        if not span.source.text:
            return
        paint, label = self._terminal.paint, printable(label)
        lines = list(snippet(span, self._width, anchor))
        last_marked = [line for line in lines if line and line.length][-1]
        for line in lines:
            if line is None:
                yield self._row("", ":", "")
                continue
            yield self._row(line.number, "|", line.text)
            if not line.length:
                continue
            marks, indent = "^" * line.length, " " * line.column
            if line is not last_marked or not label:
                yield self._row("", "|", indent + paint(marks, style))
            elif not self._terminal.columns or len(indent + marks) + columns(label) < self._width:
                yield self._row("", "|", indent + paint(f"{marks} {label}", style))
            else:  # the terminal would wrap the label
                yield self._row("", "|", indent + paint(marks, style))
                indent = " " * min(line.column, self._width - columns(label))
                yield self._row("", "|", indent + paint(label, style))
