"""`memref rule`."""

from __future__ import annotations

import argparse
from difflib import get_close_matches

from memrefkit.cli.process import CannotRun
from memrefkit.rules.catalog import BASIC_RULE_NAMES, RULE_NAMES, RUN_RULE_NAMES, load_rule
from memrefkit.rules.manual import description, listing

EXAMPLE = "memref rule out-of-bounds"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="the rule; all are listed without")


def run(options: argparse.Namespace) -> int:
    name, names = options.name, (*RULE_NAMES, *BASIC_RULE_NAMES, *RUN_RULE_NAMES)
    if name is not None and name not in names:
        close = get_close_matches(name, names, n=1)
        hint = f"did you mean '{close[0]}'?" if close else "`memref rule` lists them"
        raise CannotRun(f"unknown rule '{name}'; {hint}")
    print(listing() if name is None else description(load_rule(name)))
    return 0
