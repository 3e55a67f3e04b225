"""`memref rule`."""

from __future__ import annotations

import argparse

from memrefkit.cli.process import CannotRun
from memrefkit.phrasing import unknown
from memrefkit.rules.catalog import EVERY_RULE_NAME, load_rule
from memrefkit.rules.manual import description, listing

EXAMPLE = "memref rule out-of-bounds"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="the rule; all are listed without")


def run(options: argparse.Namespace) -> int:
    name = options.name
    if name is not None and name not in EVERY_RULE_NAME:
        raise CannotRun(unknown("rule", name, EVERY_RULE_NAME))
    print(listing() if name is None else description(load_rule(name)))
    return 0
