"""Writing diagnostics in each output format. A format's code is imported on its first use."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from typing import TextIO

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


def write_diagnostics(diagnostics: Iterable[Diagnostic], format: str, stream: TextIO) -> None:
    """Write each diagnostic as it comes. Call it once a run: JSON and SARIF are one document."""
    if format not in _HOMES:
        raise ValueError(f"unknown format '{format}'; the formats are {', '.join(FORMATS)}")
    home = import_module(f"memrefkit.report.{_HOMES[format]}")
    getattr(home, f"write_{format}")(diagnostics, stream)
