"""`memref-opt`: stands in for `mlir-opt` in a RUN line."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, NoReturn

from memrefkit.cli.process import make_parser, run_command
from memrefkit.ir import hooks
from memrefkit.ir.diagnostics import Diagnostic, MemrefkitError
from memrefkit.ir.source import Source, Span
from memrefkit.ir.verification.verifier import verify
from memrefkit.report.text_safety import printable
from memrefkit.syntax.chunks import MARKER, Chunk, split_as_mlir_does, split_for_checking
from memrefkit.syntax.files import STDIN, encode, load_source
from memrefkit.syntax.reader import Reading, read

if TYPE_CHECKING:
    from memrefkit.lit.messages import Message

_FAILED = 1
_LONGEST_QUOTED_LINE = 1000
_HELP = ("-h", "--help")
#: Flags whose value, if they have one, must follow an `=`.
_OPTIONAL_VALUES = {"--split-input-file": MARKER, "--verify-diagnostics": "all"}


def main() -> NoReturn:
    run_command("memref-opt", lambda: run(sys.argv[1:]))


def _make_parser() -> argparse.ArgumentParser:
    parser = make_parser(
        "memref-opt",
        "Read MLIR, verify it, run passes and print it, as mlir-opt does.\n"
        "Flags take one dash or two.",
        "memref-opt test.mlir --split-input-file --verify-diagnostics\n"
        "memref-opt kernel.mlir --load my_passes.py --my-pass --canonicalize-views",
    )
    add = parser.add_argument
    add("input", nargs="?", default=STDIN, metavar="FILE", help="standard input by default")
    add("-o", "--o", dest="output", default="-", metavar="FILE", help="standard output by default")
    add(
        "--split-input-file", metavar="[=MARKER]", help=f"handle each part between `{MARKER}` apart"
    )
    add(
        "--verify-diagnostics",
        choices=["all", "only-expected"],
        metavar="[=only-expected]",
        help="check the diagnostics against the file's `expected-*` comments",
    )
    add(
        "--update-expected",
        action="store_true",
        help="rewrite the file's `expected-error` and `expected-note` comments to what is reported",
    )
    add(
        "--load",
        action="append",
        default=[],
        metavar="MODULE",
        help="first import a Python file or module, which may register passes and ops",
    )
    add("--allow-unregistered-dialect", action="store_true", help="accepted; it is always so")
    add("--mlir-print-op-generic", action="store_true", help="print the generic form")
    add("--mlir-print-local-scope", action="store_true", help="print with no aliases")
    return parser


def _with_two_dashes(argument: str) -> str:
    if argument[:1] == "-" and argument[1:2] != "-" and len(argument) > 2:
        argument = f"-{argument}"
    return f"{argument}={_OPTIONAL_VALUES[argument]}" if argument in _OPTIONAL_VALUES else argument


def _parse_arguments(arguments: list[str]) -> argparse.Namespace:
    """A flag that is not one of ours names a pass."""
    parser = _make_parser()
    rest = [one for one in map(_with_two_dashes, arguments) if one not in _HELP]
    options, flags = parser.parse_known_args(rest)
    options.passes, options.pass_flags = None, flags
    wants_help = len(rest) < len(arguments)
    if not (flags or options.load or wants_help):
        return options
    from memrefkit.cli import opt_passes

    for name in options.load:
        opt_passes.load_module(name)
    if wants_help:
        parser.epilog = f"{opt_passes.describe_passes()}\n\n{parser.epilog}"
        parser.parse_args(["--help"])
    if strays := [flag for flag in flags if not flag.startswith("--")]:
        parser.error(f"unrecognized arguments: {printable(' '.join(strays))}")
    options.passes = opt_passes.manager_for(flags, _own_flags())
    return options


def _own_flags() -> list[str]:
    return re.findall(r"--[\w-]+", _make_parser().format_usage())


def run(arguments: list[str]) -> int:
    try:
        options = _parse_arguments(arguments)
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
    return _write(f"{MARKER}\n".join(outputs), options.output) or status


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
    given = {"--o", *_own_flags(), *(flag.partition("=")[0] for flag in options.pass_flags)}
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
            return [error.diagnostic]
    return errors


def _printed(reading: Reading, options: argparse.Namespace) -> str:
    return hooks.print_op(
        reading.module,
        generic=options.mlir_print_op_generic,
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


def _print_message(severity: str, message: str, span: Span | None, source: Source) -> None:
    lines = f"{span.location if span else f'{source.path}:0:0'}: {severity}: {message}".split("\n")
    if span is not None:
        _, line, column = span.location
        if len(text := source.line(line)) <= _LONGEST_QUOTED_LINE:
            before = printable(text[: column - 1]).expandtabs()
            lines += [text, " " * len(before) + "^"]
    sys.stderr.write("".join(f"{printable(line).expandtabs()}\n" for line in lines))
