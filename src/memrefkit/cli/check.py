"""`memref check`."""

from __future__ import annotations

import argparse
import os
import sys
from collections import Counter

from memrefkit.checking import BASIC_RULES, check_source
from memrefkit.ir.diagnostics import ParseError
from memrefkit.syntax.files import load_source

EXAMPLE = "memref check --select verify kernels/"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH")
    parser.add_argument("--select", default=",".join(BASIC_RULES))
    parser.add_argument("--format", choices=["text", "json"], default="text")


def run(options: argparse.Namespace) -> int:
    paths = []
    for path in options.paths:
        walked = [os.path.join(top, n) for top, _, names in os.walk(path) for n in names]
        paths += sorted(n for n in walked if n.endswith(".mlir")) if os.path.isdir(path) else [path]
    found = []
    counts = Counter(files=len(paths))
    for path in paths:
        try:
            findings = check_source(load_source(path), options.select.split(","))
        except ParseError as error:
            found.append(error.diagnostic)
            continue
        found += findings.diagnostics
        counts.update(findings.counts)
    if options.format == "json":
        import json

        records = [
            {
                **one.location._asdict(),
                "severity": one.severity,
                "rule": one.rule,
                "message": one.message,
            }
            for one in found
            if one.location
        ]
        print(json.dumps(records))
    else:
        for one in found:
            print(f"{one.location}: {one.severity}[{one.rule}]: {one.message}")
    print(", ".join(f"{count} {what}" for what, count in counts.items()), file=sys.stderr)
    return int(any(one.severity == "error" for one in found))
