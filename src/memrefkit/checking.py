"""Checking one source: all that `memref check` and the language server find in it."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import compress
from typing import NamedTuple

from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.source import Source
from memrefkit.ir.symbols import SymbolTables
from memrefkit.ir.verifier import verify
from memrefkit.syntax.chunks import Chunk, split_for_checking
from memrefkit.syntax.expected import expectations_in
from memrefkit.syntax.names import TypeConflict
from memrefkit.syntax.outline import FunctionText, functions_in, outline, unneeded
from memrefkit.syntax.reader import Reading, read

ALL_RULES = ("syntax", "verify")
DEFAULT_RULES = ALL_RULES


class Findings(NamedTuple):
    #: In the order of their places.
    diagnostics: list[Diagnostic]
    #: For the summary, by the words that it uses, such as `ops verified`.
    counts: Counter[str]


class Checked(NamedTuple):
    module: Operation
    findings: Findings


def merged(parts: Iterable[Findings]) -> Findings:
    total = Findings([], Counter())
    for part in parts:
        total.diagnostics.extend(part.diagnostics)
        total.counts.update(part.counts)
    total.diagnostics.sort(key=_place)
    return total


def check_source(source: Source, rules: Collection[str]) -> Findings:
    chunks = split_for_checking(source.text)
    return merged(check_chunk(source, chunk, rules).findings for chunk in chunks)


def check_chunk(source: Source, chunk: Chunk, rules: Collection[str]) -> Checked:
    reading = read(source, chunk.start, chunk.end, chunk.dump is not None)
    findings = _examine(source, chunk, rules, reading, [reading.module], ())
    return Checked(reading.module, findings)


def check_part(
    source: Source,
    chunk: Chunk,
    rules: Collection[str],
    functions: Sequence[FunctionText],
    chosen: Collection[FunctionText],
    with_frame: bool,
) -> Checked | None:
    """Check the `chosen` of a chunk's outlined `functions`, reading as little else as can be.

    The frame is all that lies outside the functions. If no part gives None, the findings of the
    frame and of every function together are the chunk's. None means that the outline is wrong or
    the frame cannot be read, and that the chunk must be checked whole.
    """
    skipped, left = unneeded(source.text, chunk.start, chunk.end, functions, chosen, with_frame)
    reading = read(source, chunk.start, chunk.end, chunk.dump is not None, skipped)
    by_body = {
        (body.start, body.end): op for op in functions_in(reading.module) for body in op.regions
    }
    ops = {one: by_body.get((one.opening, one.closing)) for one in left}
    if reading.is_garbled or not all(op and _is_within(op, one) for one, op in ops.items()):
        return None
    starts = [one.start for one in functions]

    def function_around(diagnostic: Diagnostic) -> FunctionText | None:
        index = bisect_right(starts, _place(diagnostic)) - 1
        return (
            functions[index] if index >= 0 and _place(diagnostic) <= functions[index].end else None
        )

    places = [function_around(diagnostic) for diagnostic in reading.diagnostics]
    if None in places:  # what was left out may have caused it, or may depend on it
        return None
    reading.diagnostics[:] = compress(reading.diagnostics, [place in chosen for place in places])
    roots = (
        [reading.module] if with_frame else [op for one, op in ops.items() if op and one in chosen]
    )
    elsewhere = {op for one, op in ops.items() if op and one not in chosen}
    return Checked(reading.module, _examine(source, chunk, rules, reading, roots, elsewhere))


def _is_within(op: Operation, text: FunctionText) -> bool:
    return text.start <= op.offset < text.opening


def check_share(source: Source, rules: Collection[str], share: int, shares: int) -> Findings | None:
    """One of several even shares of the work on a source; None as for `check_part`."""
    low, high = (len(source.text) * number // shares for number in (share, share + 1))
    parts = []
    for chunk in split_for_checking(source.text):
        with_frame = low <= chunk.start < high
        if with_frame and chunk.end <= high:
            parts.append(check_chunk(source, chunk, rules))
        elif chunk.start < high and chunk.end > low:
            functions = outline(source.text, chunk.start, chunk.end)
            chosen = {one for one in functions if low <= one.start < high}
            if chosen or with_frame:
                part = check_part(source, chunk, rules, functions, chosen, with_frame)
                if part is None:
                    return None
                parts.append(part)
    return merged(part.findings for part in parts)


def _examine(
    source: Source,
    chunk: Chunk,
    rules: Collection[str],
    reading: Reading,
    roots: Sequence[Operation],
    elsewhere: Collection[Operation],
) -> Findings:
    # A dump of one function lacks the symbols around it.
    symbols = SymbolTables(is_partial=chunk.dump is not None and reading.module.origin is None)
    verdicts = [verify(root, symbols, elsewhere, reading.uses_are_right) for root in roots]
    counts = Counter[str]()
    counts["ops verified"] = sum(verdict.ops_verified for verdict in verdicts)
    if reading.module.origin is None and reading.module in roots:  # no module was written
        counts["ops verified"] -= 1
    counts["unchecked"] = sum(verdict.ops_unchecked for verdict in verdicts)
    errors = [error for verdict in verdicts for error in verdict.diagnostics]
    found = _independent(reading, errors)
    found = [one for one in found if one.rule == "syntax" or one.rule in rules]
    found = _unannounced(found, source, chunk)
    found.sort(key=_place)
    for diagnostic in found:
        diagnostic.after_pass = chunk.dump
    return Findings(found, counts)


def _place(diagnostic: Diagnostic) -> int:
    return diagnostic.span.start if diagnostic.span else 0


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
