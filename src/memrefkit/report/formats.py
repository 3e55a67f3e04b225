"""Writing diagnostics in each output format. A format's code is imported on its first use."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import NamedTuple, TextIO

from memrefkit.ir.diagnostics import Diagnostic

#: The module of `report` that has the function `write_<format>`.
_HOMES = {
    "text": "text",
    "concise": "text",
    "json": "records",
    "github": "github",
    "sarif": "sarif",
}
FORMATS = tuple(_HOMES)


class Failure(NamedTuple):
    """A file that could not be read, checked or written."""

    path: str
    reason: str


def write_diagnostics(
    diagnostics: Iterable[Diagnostic], format: str, stream: TextIO, failures: Sequence[Failure] = ()
) -> None:
    """Write each diagnostic as it comes. Call it once a run: JSON and SARIF are one document.

    Only SARIF has a place for the `failures`.
    """
    if format not in _HOMES:
        raise ValueError(f"unknown format '{format}'; the formats are {', '.join(FORMATS)}")
    home = import_module(f"memrefkit.report.{_HOMES[format]}")
    write = getattr(home, f"write_{format}")
    if format == "sarif":
        write(diagnostics, stream, failures)
    else:
        write(diagnostics, stream)
