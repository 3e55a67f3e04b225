"""`memref-opt`: stands in for `mlir-opt` in a RUN line."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, NoReturn

from memrefkit.cli.opt_flags import own_flags, parse_arguments
from memrefkit.cli.process import run_command
from memrefkit.ir import hooks
from memrefkit.ir.diagnostics import Diagnostic, MemrefkitError, Note
from memrefkit.ir.source import Location, Source, Span, may_have_locations
from memrefkit.ir.verification.verifier import verify
from memrefkit.report.text_safety import printable
from memrefkit.syntax.chunks import MARKER, Chunk, split_as_mlir_does, split_for_checking
from memrefkit.syntax.files import STDIN, encode, load_source
from memrefkit.syntax.reader import Reading, read

if TYPE_CHECKING:
    from memrefkit.comparing.outcome import Outcome
    from memrefkit.lit.messages import Message

_FAILED = 1
_LONGEST_QUOTED_LINE = 1000


def main() -> NoReturn:
    run_command("memref-opt", lambda: run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    try:
        options = parse_arguments(arguments)
    except SystemExit as stop:  # argparse exits with 2 where mlir-opt has 1
        return _FAILED if stop.code else 0
    try:
        source = load_source(options.input)
    except OSError as error:
        return _fail(f"cannot open input file '{options.input}': {error.strerror}")
    if options.update_expected:
        return _update_expected(source, options)
    outputs, errors, messages = [], [], []
    for chunk in _chunks(source, options.split_input_file):
        reading = read(source, chunk.start, chunk.end)
        if options.mlir_print_debuginfo and reading.module.origin is None:
            start = source.locate(chunk.start) if chunk.start else Location(source.path, 0, 0)
            reading.module.set_location(start)
        found = _process(reading, options)
        outputs.append("" if found else _printed(reading, options))
        if options.verify_diagnostics:
            messages += _messages(reading, found)
        else:
            errors += found
    if options.verify_diagnostics:
        from memrefkit.lit.matching import mismatches

        errors = mismatches(source, messages, options.verify_diagnostics == "only-expected")
    for diagnostic in errors:
        _print_diagnostic(diagnostic, source)
    status = _FAILED if errors else 0
    if status and options.output != "-":  # as with mlir-opt, a failed run leaves no output file
        return status
    return _write(f"{options.output_split_marker}\n".join(outputs), options.output) or status


def _chunks(source: Source, marker: str | None) -> Sequence[Chunk]:
    return split_as_mlir_does(source.text, marker) if marker else [Chunk(0, len(source.text))]


def _write(text: str, path: str) -> int:
    data = encode(text)
    if path == "-":
        sys.stdout.buffer.write(data)
        return 0
    from memrefkit.writing import write_file

    try:
        write_file(path, [data])
    except OSError as error:
        return _fail(f"cannot open output file '{path}': {error.strerror}")
    return 0


def _update_expected(source: Source, options: argparse.Namespace) -> int:
    """In place, unless the input is standard input or there is an `-o`."""
    from memrefkit.lit.run_lines import run_flags
    from memrefkit.lit.update import Case, updated_expectations
    from memrefkit.writing import write_file

    def case(chunk: Chunk) -> Case:
        reading = read(source, chunk.start, chunk.end)
        return Case(chunk, reading, _messages(reading, _process(reading, options)))

    flags, marker = run_flags(source.text), options.split_input_file
    if flags and "--split-input-file" in flags:
        marker = marker or flags["--split-input-file"] or MARKER
    # Read as one, a split file would lose the expectations of all parts but the first.
    chunks = _chunks(source, marker) if marker or flags else split_for_checking(source.text)
    given = {"--o", *own_flags(), *(flag.partition("=")[0] for flag in options.pass_flags)}
    others = [flag for flag in flags or () if flag not in given and not flag.startswith("--mlir-")]
    text, warnings = updated_expectations(source, list(map(case, chunks)), not others)
    for warning in warnings:
        _print_diagnostic(warning, source)
    if options.input == STDIN or options.output != "-":
        return _write(text, options.output)
    if text != source.text:
        try:
            write_file(options.input, [encode(text)], replacing=encode(source.text))
        except OSError as error:
            return _fail(f"cannot write '{options.input}': {error.strerror}")
    return 0


def _process(reading: Reading, options: argparse.Namespace) -> list[Diagnostic]:
    """Verify the module and run the passes. Gives the errors that MLIR would report."""
    errors = (
        reading.as_mlir_reports
        or verify(reading.module, uses_are_right=reading.uses_are_right).as_mlir_reports
    )
    if not errors and options.passes is not None:
        try:
            options.passes.run(reading.module, verify_input=False)
        except MemrefkitError as error:
            return [_with_explanation(error.diagnostic)]
        finally:
            _warn_of_gaps(options.passes.comparisons)
    return errors


def _with_explanation(error: Diagnostic) -> Diagnostic:
    """A verifier's error has just MLIR's notes, which a test may expect."""
    if error.rule != "verify":
        error.notes += map(Note, error.explanation)
    return error


def _warn_of_gaps(comparisons: Sequence[tuple[str, Outcome]]) -> None:
    for name, outcome in comparisons:
        if outcome.skipped or not (outcome.inputs or outcome.findings):
            for line in outcome.summary().split("\n"):
                print(printable(f"memref-opt: after pass '{name}': {line}"), file=sys.stderr)


def _printed(reading: Reading, options: argparse.Namespace) -> str:
    """As in MLIR, what an unverified pass has broken comes out in the generic form."""
    is_broken = not options.verify_each and bool(reading.module.verify())
    return hooks.print_op(
        reading.module,
        generic=options.mlir_print_op_generic or is_broken,
        debug_info=options.mlir_print_debuginfo,
        local_scope=options.mlir_print_local_scope,
        is_verified=True,
    )


def _messages(reading: Reading, errors: list[Diagnostic]) -> list[Message]:
    from memrefkit.lit.messages import messages_of

    return list(messages_of(errors, None if reading.diagnostics else reading.module))


def _fail(message: str) -> int:
    print(printable(message), file=sys.stderr)
    return _FAILED


def _print_diagnostic(diagnostic: Diagnostic, source: Source) -> None:
    _print_message(diagnostic.severity, diagnostic.message, diagnostic.span, source)
    for note in diagnostic.notes:
        _print_message("note", note.message, note.span or diagnostic.span, source)
    op = diagnostic.op
    if op and op.span and op.span.source.derived(may_have_locations):
        from memrefkit.syntax.places import location_of

        if written := location_of(op):
            place = op.loc.place or op.location
            print(printable(f"{place}: note: the op comes from {written}"), file=sys.stderr)


def _print_message(severity: str, message: str, span: Span | None, source: Source) -> None:
    lines = f"{span.location if span else f'{source.path}:0:0'}: {severity}: {message}".split("\n")
    if span is not None:
        _, line, column = span.location
        if span.source is source and len(text := source.line(line)) <= _LONGEST_QUOTED_LINE:
            before = printable(text[: column - 1]).expandtabs()
            lines += [text, " " * len(before) + "^"]
    sys.stderr.write("".join(f"{printable(line).expandtabs()}\n" for line in lines))
