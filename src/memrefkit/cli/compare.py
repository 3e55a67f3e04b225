"""`memref compare`."""

from __future__ import annotations

import argparse
import gc
import sys
from pathlib import Path

from memrefkit.cli.process import COULD_NOT_RUN, CannotRun, add_load_option, load_modules
from memrefkit.cli.run import import_runtime, number_in
from memrefkit.comparing import TIMEOUT, Settings, sources_at
from memrefkit.ir.diagnostics import MemrefkitError
from memrefkit.report.formats import FORMATS, write_diagnostics
from memrefkit.report.terminal import Terminal
from memrefkit.report.text_safety import printable

EXAMPLE = """\
memref compare before.mlir after.mlir
mlir-opt kernel.mlir --my-pipeline --mlir-print-ir-after-all 2>&1 | memref compare kernel.mlir -"""

_BAR_WIDTH = 24


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="+",
        metavar="FILE",
        help="each stage in turn, a pass log or a folder of dumps; - for stdin",
    )
    add(
        "--entry",
        action="append",
        default=[],
        metavar="NAME",
        help="compare this function; each public one by default",
    )
    add("--seed", type=int, default=0, metavar="N", help="for the inputs that are made up")
    add("--rtol", type=float, metavar="X", help="the relative tolerance for floats")
    add("--atol", type=float, metavar="X", help="the absolute tolerance for floats")
    add(
        "--inputs",
        "--input",
        nargs="+",
        action="extend",
        metavar="ARGUMENT",
        help="use these: for each argument a .npy file, a number, true or false",
    )
    add(
        "--save-inputs",
        metavar="FOLDER",
        help="save what `memref run` needs to repeat a difference",
    )
    add(
        "--timeout",
        type=float,
        default=TIMEOUT,
        metavar="SECONDS",
        help=f"the time budget; {TIMEOUT:g} by default",
    )
    add_load_option(parser)
    add("--format", choices=FORMATS, default="text", help="how to print the findings")


def run(options: argparse.Namespace) -> int:
    import_runtime()
    from memrefkit.comparing.comparison import compare_all

    words = options.inputs
    inputs = words and [Path(one) if number_in(one) is None else number_in(one) for one in words]
    settings = Settings(
        entries=options.entry,
        seed=options.seed,
        rtol=options.rtol,
        atol=options.atol,
        inputs=inputs,
        timeout=options.timeout,
        save_inputs=options.save_inputs,
        loaded_modules=options.load,
    )
    has_bar = sys.stderr.isatty()
    try:
        load_modules(options.load)
        sources = [source for path in options.paths for source in sources_at(path)]
        gc.freeze()
        gc.enable()  # IR and the memory of runs are in reference cycles
        outcome = compare_all(sources, settings, _show_progress if has_bar else None)
    except MemrefkitError as error:
        raise CannotRun(str(error)) from None
    finally:
        print("\r\x1b[K" * has_bar, end="", file=sys.stderr)
    write_diagnostics(outcome.findings, options.format, sys.stdout)
    sys.stdout.flush()
    print(*map(printable, outcome.summary().split("\n")), sep="\n", file=sys.stderr)
    return 1 if outcome.findings else 0 if outcome.agrees else COULD_NOT_RUN


def _show_progress(part: float, stage: str) -> None:
    line = f"[{'#' * round(part * _BAR_WIDTH):{_BAR_WIDTH}}] {printable(stage)}"
    width = (Terminal.of(sys.stderr).columns or 80) - 1
    print(f"\r{line[:width]}\x1b[K", end="", file=sys.stderr, flush=True)
