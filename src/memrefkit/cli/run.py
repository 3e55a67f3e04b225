"""`memref run`."""

from __future__ import annotations

import argparse
import gc
import io
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from memrefkit import limits
from memrefkit.cli.process import COULD_NOT_RUN, CannotRun, add_load_option, load_modules
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.diagnostics import Diagnostic, MemrefkitError
from memrefkit.report.formats import FORMATS, write_diagnostics
from memrefkit.report.text_safety import printable
from memrefkit.syntax.files import load_source
from memrefkit.syntax.reader import read

if TYPE_CHECKING:
    from memrefkit.ir.interfaces.symbols import FunctionLike

EXAMPLE = """\
memref run program.mlir
memref run kernels.mlir --entry scale image.npy 0.5 --output scaled.npy"""

_STOPPED = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="an MLIR file, or - for standard input")
    add("arguments", nargs="*", metavar="ARGUMENT", help="a .npy file, a number, true or false")
    add("--entry", default="main", metavar="NAME", help="the function to call; main by default")
    add(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE.npy",
        help="save the next result, rather than print it; after the results come the memref "
        "arguments, as the function left them",
    )
    add("--timeout", type=float, metavar="SECONDS", help="stop a program that runs for longer")
    add(
        "--max-memory",
        type=int,
        default=limits.RUN_BYTES >> 20,
        metavar="MIB",
        help="stop a program that holds more; %(default)s by default",
    )
    add("--vscale", type=int, default=1, metavar="N", help="for scalable vectors; 1 by default")
    add("--leaks", action="store_true", help="report heap memory that is not freed or returned")
    add_load_option(parser)
    add("--format", choices=FORMATS, default="text", help="how to write errors")


def import_runtime() -> None:
    """Not before it is needed, so that `--help` works without NumPy."""
    try:
        import memrefkit.runtime  # noqa: F401
    except ModuleNotFoundError as error:
        raise CannotRun(str(error)) from None


def run(options: argparse.Namespace) -> int:
    import_runtime()
    from memrefkit.runtime import InvalidArgumentError, UnsupportedError
    from memrefkit.runtime.interpreter import find_entry

    load_modules(options.load)
    try:
        reading = read(load_source(options.file))
        if errors := reading.diagnostics or reading.module.verify():
            return _report(errors, options.format, _STOPPED)
        _execute(find_entry(reading.module, options.entry), options)
    except InvalidArgumentError as error:
        raise CannotRun(str(error)) from None
    except MemrefkitError as error:
        status = COULD_NOT_RUN if isinstance(error, UnsupportedError) else _STOPPED
        return _report([error.diagnostic], options.format, status)
    return 0


def _report(diagnostics: Sequence[Diagnostic], format: str, status: int) -> int:
    from memrefkit.checking import add_locs

    add_locs(diagnostics)
    sys.stdout.flush()
    write_diagnostics(diagnostics, format, sys.stderr)
    return status


class _Output(io.StringIO):
    """Standard output, byte for byte; but a program's characters do not get to steer a terminal."""

    def __init__(self) -> None:
        super().__init__()
        self._is_terminal = sys.stdout.isatty()

    def write(self, text: str) -> int:
        if self._is_terminal:
            return sys.stdout.write("\n".join(map(printable, text.split("\n"))))
        return sys.stdout.buffer.write(text.encode(errors="surrogateescape"))


def _execute(function: FunctionLike, options: argparse.Namespace) -> None:
    from memrefkit.runtime.interpreter.budget import Budget
    from memrefkit.runtime.interpreter.faults import Fault, error_at
    from memrefkit.runtime.interpreter.host.npy import load_array, save_array
    from memrefkit.runtime.interpreter.host.printing import result_text
    from memrefkit.runtime.interpreter.host.results import as_array
    from memrefkit.runtime.interpreter.program import Options, Program

    inputs, outputs = function.signature.inputs, function.signature.results
    memrefs = [at for at, type in enumerate(inputs) if isinstance(type, BaseMemRefType)]
    if len(options.output) > len(outputs) + len(memrefs):
        raise CannotRun(
            f"there are {len(options.output)} outputs, but @{function.symbol_name} has only "
            f"{len(outputs) + len(memrefs)} results and memref arguments"
        )
    arguments = [number_in(word) for word in options.arguments]
    for at, (word, type) in enumerate(zip(options.arguments, inputs, strict=False)):
        if arguments[at] is None:
            arguments[at] = load_array(word, type)
    output = _Output()
    gc.freeze()
    gc.enable()  # memory that a program loses is in reference cycles
    budget = None if options.timeout is None else Budget(seconds=options.timeout)
    settings = Options(
        budget,
        finds_leaks=options.leaks,
        max_memory=options.max_memory << 20,
        vscale=options.vscale,
    )
    results = Program(function, output, settings).run(arguments).results
    saved = min(len(options.output), len(results))
    arrays = [*map(as_array, results[:saved], outputs), *(arguments[at] for at in memrefs)]
    for path, array in zip(options.output, arrays, strict=False):
        save_array(path, array)
    try:
        output.writelines(map(result_text, results[saved:], outputs[saved:]))
    except Fault as fault:
        raise error_at(function, fault) from None


def number_in(word: str) -> Any:
    """The number that a word stands for; None if it is a path."""
    if word in ("true", "false"):
        return word == "true"
    for convert in int, lambda text: int(text, 0), float:
        try:
            return convert(word)
        except ValueError:
            continue
    return None
