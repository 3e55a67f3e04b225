"""Checking one source: all that `memref check` and the language server find in it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.source import Source
from memrefkit.ir.symbols import SymbolTables
from memrefkit.ir.verifier import verify
from memrefkit.syntax.chunks import Chunk, split_for_checking
from memrefkit.syntax.expected import expectations_in
from memrefkit.syntax.names import TypeConflict
from memrefkit.syntax.reader import Reading, read

#: The rules that need no analysis. `syntax` is always on.
BASIC_RULES = ("syntax", "verify")


class Findings(NamedTuple):
    #: In the order of their places.
    diagnostics: list[Diagnostic]
    #: For the summary, by the words that it uses, such as `ops verified`.
    counts: Counter[str]


class CheckedChunk(NamedTuple):
    chunk: Chunk
    module: Operation
    findings: Findings


def check_source(source: Source, rules: Collection[str]) -> Findings:
    total = Findings([], Counter())
    for checked in check_chunks(source, rules):
        total.diagnostics.extend(checked.findings.diagnostics)
        total.counts.update(checked.findings.counts)
    return total


def check_chunks(source: Source, rules: Collection[str]) -> Iterator[CheckedChunk]:
    for chunk in split_for_checking(source.text):
        yield check_chunk(source, chunk, rules)


def check_chunk(source: Source, chunk: Chunk, rules: Collection[str]) -> CheckedChunk:
    reading = read(source, chunk.start, chunk.end, is_dump=chunk.dump is not None)
    # A dump of one function lacks the symbols around it.
    is_partial = chunk.dump is not None and reading.module.origin is None
    verdict = verify(reading.module, SymbolTables(is_partial))
    counts = Counter({"ops verified": verdict.ops_verified, "unchecked": verdict.ops_unchecked})
    found = _independent(reading, verdict.diagnostics)
    found = [one for one in found if one.rule == "syntax" or one.rule in rules]
    found = _unannounced(found, source, chunk)
    found.sort(key=lambda one: one.span.start if one.span else chunk.start)
    for diagnostic in found:
        diagnostic.after_pass = chunk.dump
    return CheckedChunk(chunk, reading.module, Findings(found, counts))


def _independent(reading: Reading, verified: list[Diagnostic]) -> list[Diagnostic]:
    """The errors that do not follow from another."""
    if reading.is_garbled:
        in_text = [one for one in reading.diagnostics if one.rule == "syntax"]
        return in_text + [one for one in verified if _is_in_own_types(one)]
    faulty = {diagnostic.op for diagnostic in verified}
    return [one for one in reading.diagnostics if _definition_in(one) not in faulty] + verified


def _is_in_own_types(diagnostic: Diagnostic) -> bool:
    op = diagnostic.op
    return op is not None and op.is_as_written and not (op.origin and op.origin.is_verified)


def _definition_in(diagnostic: Diagnostic) -> object:
    """For a use at another type, what defines the value."""
    cause = diagnostic.cause
    return cause.use.actual.owner if isinstance(cause, TypeConflict) and cause.use.actual else False


def _unannounced(found: list[Diagnostic], source: Source, chunk: Chunk) -> list[Diagnostic]:
    """Leave out what a lit test expects. The line decides, since releases differ in wording."""
    if not found:
        return found
    expectations = expectations_in(source, chunk.start, chunk.end)
    announced = {one.line for one in expectations if one.severity == "error"}
    return [one for one in found if announced.isdisjoint(_lines_of(one))] if announced else found


def _lines_of(diagnostic: Diagnostic) -> list[int]:
    spans = [diagnostic.span, diagnostic.op.span if diagnostic.op else None]
    return [span.location.line for span in spans if span]
