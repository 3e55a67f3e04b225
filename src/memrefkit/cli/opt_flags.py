"""The command line of `memref-opt`, whose flags are written as those of LLVM's tools."""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator

from memrefkit.cli.process import make_parser
from memrefkit.pass_manager.pipeline_text import TRUTHS
from memrefkit.report.text_safety import printable
from memrefkit.syntax.chunks import MARKER
from memrefkit.syntax.files import STDIN

_HELP = ("-h", "--help")
#: Each may have a value, as in `--verify-each=false`.
_SWITCHES = {
    "--update-expected": "rewrite the file's `expected-error` and `expected-note` comments to what "
    "is reported",
    "--verify-each": "verify after each pass; on by default",
    "--compare-each": "fail at a pass after which a function gives other results",
    "--mlir-print-ir-before-all": "print the IR to standard error before each pass",
    "--mlir-print-ir-after-all": "likewise after each pass",
    "--mlir-print-op-generic": "print the generic form",
    "--mlir-print-local-scope": "print with no aliases",
    "--mlir-print-debuginfo": "print locations",
    "--mlir-disable-threading": "accepted; it is always so",
    "--allow-unregistered-dialect": "accepted; it is always so",
}
#: Flags whose value, if they have one, must follow an `=`.
_OPTIONAL_VALUES = {
    "--split-input-file": MARKER,
    "--verify-diagnostics": "all",
    "--check-each": "true",
    **dict.fromkeys(_SWITCHES, "true"),
}
_WITH_VALUES = ("-o", "--o", "-p", "--p", "--pass-pipeline", "--load", "--output-split-marker")


def _truth(text: str) -> bool:
    if text not in TRUTHS:
        problem = f"'{printable(text)}' is invalid value for boolean argument! Try 0 or 1"
        raise argparse.ArgumentTypeError(problem)
    return TRUTHS[text]


def _make_parser() -> argparse.ArgumentParser:
    parser = make_parser(
        "memref-opt",
        "Read MLIR, verify it, run passes and print it, as mlir-opt does.\n"
        "Flags take one dash or two.",
        "memref-opt test.mlir --split-input-file --verify-diagnostics\n"
        'memref-opt kernel.mlir --load my_passes.py --tile="size=8" --cse --compare-each',
    )
    add = parser.add_argument
    add("input", nargs="?", default=STDIN, metavar="FILE", help="standard input by default")
    add("-o", "--o", dest="output", default="-", metavar="FILE", help="standard output by default")
    add(
        "--split-input-file", metavar="[=MARKER]", help=f"handle each part between `{MARKER}` apart"
    )
    add("--output-split-marker", default=MARKER, metavar="MARKER", help="print it between parts")
    add(
        "--verify-diagnostics",
        choices=["all", "only-expected"],
        metavar="[=only-expected]",
        help="check the diagnostics against the file's `expected-*` comments",
    )
    add(
        "--load",
        action="append",
        default=[],
        metavar="MODULE",
        help="first import a Python file or module, which may register passes and ops",
    )
    add(
        "--pass-pipeline",
        "-p",
        "--p",
        metavar="TEXT",
        help="the passes, as in `builtin.module(func.func(cse, tile{size=8}))`",
    )
    add(
        "--check-each",
        type=lambda text: TRUTHS.get(text, text),
        default=False,
        metavar="[=RULES]",
        help="fail at a pass that brings a bug",
    )
    for flag, summary in _SWITCHES.items():
        add(flag, type=_truth, default=flag == "--verify-each", metavar="[=BOOL]", help=summary)
    return parser


def _for_argparse(arguments: list[str]) -> Iterator[str]:
    following = iter(arguments)
    for argument in following:
        if argument[:1] == "-" and argument[1:2] != "-" and len(argument) > 2:
            argument = f"-{argument}"
        if (flag := argument.removesuffix("=")) in _OPTIONAL_VALUES:
            yield f"{flag}={_OPTIONAL_VALUES[flag]}"
        elif argument in _WITH_VALUES and (value := next(following, None)) is not None:
            yield f"--{argument.lstrip('-')}={value}"  # which may begin with a dash
        else:
            yield argument


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    """A flag that is not one of ours names a pass."""
    parser = _make_parser()
    given = list(_for_argparse(arguments))
    ours = {*_OPTIONAL_VALUES, *_WITH_VALUES, *_HELP, "--version", "--"}
    flags = [one for one in given if one.startswith("--") and one.partition("=")[0] not in ours]
    options, strays = parser.parse_known_args([one for one in given if one not in (*flags, *_HELP)])
    if strays:
        parser.error(f"unrecognized arguments: {printable(' '.join(strays))}")
    options.passes, options.pass_flags = None, flags
    wants_help = any(one in _HELP for one in given)
    if not (flags or options.load or wants_help or options.pass_pipeline is not None):
        return options
    from memrefkit.cli import loading, opt_passes

    for name in options.load:
        loading.load_module(name)
    if wants_help:
        parser.epilog = f"{opt_passes.describe_passes()}\n\n{parser.epilog}"
        parser.parse_args(["--help"])
    options.passes = opt_passes.manager_for(options, own_flags())
    return options


def own_flags() -> list[str]:
    return re.findall(r"--[\w-]+", _make_parser().format_usage())
