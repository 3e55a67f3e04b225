"""Checking a text, with each finding explained."""

import io

from memrefkit.checking import check_source
from memrefkit.ir.source import Source
from memrefkit.report.explanations import explain
from memrefkit.report.formats import write_diagnostics


def explained(text, path="a.mlir"):
    found = check_source(Source(text, path), ["verify"]).diagnostics
    for diagnostic in found:
        explain(diagnostic)
    return found


def written(diagnostics, format, stream=None):
    stream = stream or io.StringIO()
    write_diagnostics(diagnostics, format, stream)
    return stream.getvalue()
