"""Diagnostics as the workflow commands that GitHub Actions turns into annotations."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TextIO

from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.report.text_safety import printable
from memrefkit.report.wording import details, headline

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = {**_IN_MESSAGE, **str.maketrans({":": "%3A", ",": "%2C"})}


def write_github(diagnostics: Iterable[Diagnostic], stream: TextIO) -> None:
    for diagnostic in diagnostics:
        properties = ",".join(
            f"{name}={printable(str(value).translate(_IN_PROPERTY))}"
            for name, value in _properties(diagnostic).items()
        )
        message = printable("\n".join(_lines(diagnostic)).translate(_IN_MESSAGE))
        stream.write(f"::{diagnostic.severity} {properties}::{message}\n")


def _properties(diagnostic: Diagnostic) -> dict[str, object]:
    properties: dict[str, object] = {}
    if span := diagnostic.span:
        start, end = span.location, span.source.locate(span.end)
        properties.update(file=start.path.removeprefix("./"), line=start.line, endLine=end.line)
        if start.line == end.line:  # GitHub refuses columns in a range of lines
            properties.update(col=start.column, endColumn=end.column)
    return {**properties, "title": f"memrefkit ({diagnostic.rule})"}


def _lines(diagnostic: Diagnostic) -> list[str]:
    # The job's log shows only the message, so that names the place again.
    place = f"{diagnostic.location}: " if diagnostic.span else ""
    notes = [
        f"{span.location}: note: {message}" if span else f"note: {message}"
        for message, span in diagnostic.notes
    ]
    return [place + headline(diagnostic), *details(diagnostic), *notes]
