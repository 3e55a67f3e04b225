"""`memref check`."""

from __future__ import annotations

import argparse
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from memrefkit.cli.batch import Job, Outcome, check_all
from memrefkit.cli.discovery import find_files
from memrefkit.cli.process import COULD_NOT_RUN, CannotRun, add_load_option, load_modules
from memrefkit.cli.settings import SettingsFinder, checked_rule_names
from memrefkit.cli.workers import available_cores
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.phrasing import counted
from memrefkit.report.formats import FORMATS, Failure, write_diagnostics
from memrefkit.report.text_safety import printable
from memrefkit.rules.catalog import STATISTICS
from memrefkit.syntax.files import STDIN, encode

EXAMPLE = "memref check kernels/\nmemref check --fix tile.mlir"

_SECONDS_BEFORE_PROGRESS = 0.5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a file, a folder of *.mlir, or - for stdin")
    rules = {"type": _names, "action": "extend", "metavar": "RULES"}
    add("--select", **rules, help="run just these rules: names with commas, or `all`")  # type: ignore[arg-type]
    add("--extend-select", **rules, default=[], help="run these rules as well")  # type: ignore[arg-type]
    add("--ignore", **rules, default=[], help="leave out these rules")  # type: ignore[arg-type]
    add("--error-on-warning", action="store_true", help="exit with 1 for a warning too")
    add("--format", choices=FORMATS, default="text", help="how to print the findings")
    add(
        "--statistics",
        action="store_true",
        help="also list the findings by rule, the unchecked ops and the undecided accesses",
    )
    add("--fix", action="store_true", help="repair what can be repaired, in place")
    add("--diff", action="store_true", help="print the repairs as a diff, and write nothing")
    add_load_option(parser)
    add(
        "--force-exclude",
        action="store_true",
        help="apply the `exclude` setting to the paths named here too",
    )
    add("-j", "--jobs", type=int, metavar="N", help="how many processes; one a core by default")


def _names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def run(options: argparse.Namespace) -> int:
    load_modules(options.load)
    failures: list[Failure] = []
    settings = SettingsFinder()
    jobs = _jobs(options, settings, failures)
    diagnostics: list[Diagnostic] = []
    counts: Counter[Any] = Counter()
    outputs = []
    has_errors = False
    outcomes = check_all(jobs, options.jobs or available_cores())
    if sys.stderr.isatty():
        outcomes = _with_progress(outcomes, len(jobs))
    for outcome, job in zip(outcomes, jobs, strict=True):
        found = outcome.findings.diagnostics
        diagnostics += found
        is_strict = options.error_on_warning or settings.for_file(job.path).error_on_warning
        has_errors |= any(is_strict or one.severity == "error" for one in found)
        counts.update(outcome.findings.counts)
        outputs.append(outcome.output)
        if outcome.failure is None:
            counts["files"] += 1
        else:
            failures.append(outcome.failure)

    # A diff or a repaired text has standard output to itself, so that it can be piped.
    is_piping = options.diff or (options.fix and STDIN in options.paths)
    if diagnostics or options.format != "text":  # else there is no need to load the writer
        write_diagnostics(
            diagnostics, options.format, sys.stderr if is_piping else sys.stdout, failures
        )
    if options.statistics:
        from memrefkit.report.statistics import statistics

        is_prose = options.format in ("text", "concise") and not is_piping
        print(
            *statistics(diagnostics, counts), sep="\n", file=sys.stdout if is_prose else sys.stderr
        )
    _write_output("".join(outputs))
    sys.stdout.flush()
    for path, reason in failures:
        print(printable(f"memref: {path}: {reason}"), file=sys.stderr)
    if options.diff and any(output.startswith(("--- /", '--- "/')) for output in outputs):
        print("memref: for files outside this folder, use: patch -p0 -d /", file=sys.stderr)
    print(_summary(counts, diagnostics, options.diff), file=sys.stderr)
    if failures:
        return COULD_NOT_RUN
    return int(has_errors or bool(counts["unconfirmed"]) or (options.diff and any(outputs)))


def _jobs(
    options: argparse.Namespace, settings: SettingsFinder, failures: list[Failure]
) -> list[Job]:
    checked_rule_names(options.select or (), "--select")
    checked_rule_names(options.extend_select, "--extend-select")
    checked_rule_names(options.ignore, "--ignore")
    if options.jobs is not None and options.jobs < 1:
        raise CannotRun("--jobs must be at least 1")
    paths = find_files(
        options.paths,
        settings,
        lambda error: failures.append(Failure(error.filename, error.strerror or str(error))),
        options.force_exclude,
    )
    reported = {STATISTICS} if options.statistics else set()
    return [
        Job(
            path,
            settings.for_file(path).rules(options.select, options.ignore, options.extend_select)
            | reported,
            "diff" if options.diff else "write" if options.fix else None,
        )
        for path in paths
    ]


def _with_progress(outcomes: Iterable[Outcome], total: int) -> Iterator[Outcome]:
    due = time.monotonic() + _SECONDS_BEFORE_PROGRESS
    is_shown = False
    try:
        for done, outcome in enumerate(outcomes, 1):
            if done < total and time.monotonic() >= due:
                print(f"\rchecked {done} of {total} files", end="", file=sys.stderr, flush=True)
                due, is_shown = time.monotonic() + 0.1, True
            yield outcome
    finally:
        if is_shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def _write_output(text: str) -> None:
    if sys.stdout.isatty():
        text = "\n".join(printable(line.removesuffix("\r")) for line in text.split("\n"))
    sys.stdout.flush()
    sys.stdout.buffer.write(encode(text))


def _summary(counts: Counter[str], diagnostics: Sequence[Diagnostic], is_diff: bool) -> str:
    parts = [
        counted(counts["files"], "file"),
        f"{counted(counts['ops verified'], 'op')} verified",
        f"{counts['unchecked']} unchecked",
    ]
    if "accesses proved in bounds" in counts:
        proved = counted(counts["accesses proved in bounds"], "access", "accesses")
        parts.append(f"{proved} proved in bounds")
        parts.append(f"{counts['undecided']} undecided")
    severities = Counter(one.severity for one in diagnostics)
    parts.append(counted(severities["error"], "error"))
    if severities["warning"]:
        parts.append(counted(severities["warning"], "warning"))
    summary = ", ".join(parts)
    if "fixed" in counts:
        outcome = f"{counts['fixed']} {'would be fixed' if is_diff else 'fixed'}"
        if unconfirmed := counts["unconfirmed"]:
            outcome += f", but not confirmed for {counted(unconfirmed, 'use')} by unchecked ops"
        return f"{summary} ({outcome})"
    fixable = sum(one.fix is not None for one in diagnostics)
    return f"{summary} ({fixable} fixable with --fix)" if fixable else summary
