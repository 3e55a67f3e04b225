"""`memref`: finds the subcommand, and imports only that one."""

from __future__ import annotations

import sys
from importlib import import_module
from typing import NoReturn

from memrefkit.cli.process import make_parser, run_command

#: Each has a module of its name here, with `EXAMPLE`, `add_arguments(parser)` and `run(options)`.
COMMANDS = {
    "check": "verify MLIR files, find memory bugs, and repair layouts",
    "infer": "print the result type of a view op",
    "explain": "show and draw the layout of a type or of a line",
    "rule": "describe a rule, or list them all",
    "run": "execute a file, and stop at the first memory error",
    "compare": "run the stages of a pipeline, and name the pass that changed the result",
    "lsp": "serve an editor over standard input and output",
}


def main() -> NoReturn:
    run_command("memref", lambda: run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in COMMANDS:
        description = "A verifier and toolkit for MLIR's memref types."
        parser = make_parser("memref", description, "memref check kernels/")
        commands = parser.add_subparsers(metavar="COMMAND", required=True)
        for name, summary in COMMANDS.items():
            commands.add_parser(name, help=summary)
        parser.parse_args(arguments)
        parser.error("the command must come first")
    name = arguments[0]
    command = import_module(f"memrefkit.cli.{name}")
    parser = make_parser(f"memref {name}", f"memref {name}: {COMMANDS[name]}", command.EXAMPLE)
    command.add_arguments(parser)
    options, left_over = parser.parse_known_args(arguments[1:])
    if left_over:  # paths on both sides of an option, which is slower to parse
        options = parser.parse_intermixed_args(arguments[1:])
    status: int = command.run(options)
    return status
