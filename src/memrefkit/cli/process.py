"""What both commands do around their work: streams, exit status, a quiet end."""

from __future__ import annotations

import argparse
import gc
import io
import os
import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import NoReturn

from memrefkit import limits
from memrefkit.ir import core
from memrefkit.ir.diagnostics import MemrefkitError
from memrefkit.report.text_safety import printable
from memrefkit.version import __version__

COULD_NOT_RUN = 2
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class CannotRun(Exception):
    """Bad options or settings. The command prints the message and exits with 2."""


def make_parser(program: str, description: str, example: str) -> argparse.ArgumentParser:
    examples = "\n".join(f"  {line}" for line in example.splitlines())
    parser = argparse.ArgumentParser(
        program,
        description=description,
        epilog=f"example:\n{examples}",
        # Without a width, argparse imports shutil to ask the terminal.
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=100),
        allow_abbrev=False,
    )
    form = "plain Python" if core.__file__.endswith(".py") else "compiled"
    parser.add_argument("--version", action="version", version=f"memrefkit {__version__} ({form})")
    return parser


def add_load_option(parser: argparse.ArgumentParser) -> None:
    summary = "a Python file or module that registers ops"
    parser.add_argument("--load", action="append", default=[], metavar="MODULE", help=summary)


def load_modules(names: Iterable[str]) -> None:
    for name in names:
        from memrefkit.cli.loading import load_module

        try:
            load_module(name)
        except MemrefkitError as error:
            raise CannotRun(str(error)) from None


def run_command(program: str, command: Callable[[], int]) -> NoReturn:
    sys.setrecursionlimit(limits.PYTHON_FRAMES)
    gc.disable()  # a command that runs for long turns it on again
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # the caller has closed it
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115 - it lasts to the end
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            status = command()
        except SystemExit as stop:  # of argparse; its text, too, may meet a closed pipe
            if not isinstance(stop.code, int):
                raise
            status = stop.code
        except (CannotRun, MemrefkitError) as error:
            is_placed = isinstance(error, MemrefkitError) and error.diagnostic.span
            print(printable(str(error) if is_placed else f"{program}: {error}"), file=sys.stderr)
            status = COULD_NOT_RUN if isinstance(error, CannotRun) else 1
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        status = _PIPE_CLOSED
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(printable(f"{program}: {place}{error.strerror}"), file=sys.stderr)
        status = COULD_NOT_RUN
    # Freeing a large module object by object would take a good part of the run.
    os._exit(status)
