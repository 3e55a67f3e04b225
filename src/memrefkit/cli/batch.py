"""Checking many files, or the functions of a large one, on several cores."""

from __future__ import annotations

import gc
import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Literal, NamedTuple

from memrefkit.checking import Findings, check_share, check_source, merged
from memrefkit.cli.workers import run_in_order
from memrefkit.ir.diagnostics import Diagnostic, ParseError
from memrefkit.ir.source import Source
from memrefkit.report.formats import Failure
from memrefkit.syntax.chunks import may_be_log
from memrefkit.syntax.files import STDIN, encode, load_source

if TYPE_CHECKING:
    from memrefkit.pass_logs.dumps import CheckedDump

#: With less work than this, a process costs more than it saves.
_LEAST_BYTES, _LEAST_FILES = 150_000, 8
#: A larger file is mostly constants, which each share would have to read.
_MOST_SHARED_BYTES = 100_000_000
_OBJECTS_BEFORE_COLLECTING = 50_000


class Job(NamedTuple):
    path: str
    rules: Collection[str]
    #: Repair the file, and write it back or only show the difference.
    repair: Literal["write", "diff"] | None = None


class Outcome(NamedTuple):
    findings: Findings
    failure: Failure | None = None
    #: For standard output: a diff, or the repaired text of standard input.
    output: str = ""
    #: For a share of a log, in place of its diagnostics.
    dumps: Sequence[CheckedDump] = ()


class _Task(NamedTuple):
    job: Job
    share: int = 0
    shares: int = 1


def check_all(jobs: Sequence[Job], cores: int) -> Iterator[Outcome]:
    """The outcome of each job, in order, and the same for any number of cores."""
    sizes = [_size(job.path) for job in jobs]
    fair_size = max(sum(sizes) // cores, _LEAST_BYTES)
    counts = [
        1 if job.repair or size > _MOST_SHARED_BYTES else max(round(size / fair_size), 1)
        for job, size in zip(jobs, sizes, strict=True)
    ]
    tasks = [
        _Task(job, share, count)
        for job, count in zip(jobs, counts, strict=True)
        for share in range(count)
    ]
    is_worth_it = len(jobs) >= _LEAST_FILES or sum(sizes) >= _LEAST_BYTES
    results = run_in_order(_perform, tasks, cores if is_worth_it else 1)
    for job, count in zip(jobs, counts, strict=True):
        shares = list(islice(results, count))
        outcomes = [share for share in shares if share]
        if None in shares:
            yield _failed(job, "the process that was checking it died")
        elif len(outcomes) < count:  # its outline was wrong
            yield _for_report(_perform(_Task(job)) or _failed(job, "it could not be split"))
        else:
            findings = merged(one.findings for one in outcomes)
            if dumps := [dump for one in outcomes for dump in one.dumps]:
                from memrefkit.pass_logs.history import first_sightings

                findings.diagnostics.extend(first_sightings(dumps))
            yield _for_report(outcomes[0]._replace(findings=findings))


def _for_report(outcome: Outcome) -> Outcome:
    found = outcome.findings.diagnostics
    if any(one.once_for for one in found):
        from memrefkit.report.repeats import once_for_each_name

        found[:] = once_for_each_name(found)
    return outcome


def _size(path: str) -> int:
    try:
        return 0 if path == STDIN else os.path.getsize(path)
    except OSError:  # reading it will say so
        return 0


def _perform(task: _Task) -> Outcome | Literal[False]:
    """False if the file cannot be checked in shares."""
    job, share, shares = task
    # IR is full of cycles, and all of it lives until its file is done: collect only between files.
    if gc.get_count()[0] > _OBJECTS_BEFORE_COLLECTING:
        gc.collect(0)
    try:
        source = load_source(job.path)
        if may_be_log(source.text):
            from memrefkit.pass_logs.dumps import check_dumps
            from memrefkit.syntax.logs import as_log

            # Edits to a text that has lost its timestamps would not fit the file.
            if (log := as_log(source)) and not (job.repair and log is source):
                piped = source.text if (job.path, job.repair) == (STDIN, "write") else ""
                can_fix, source = log is source, log
                dumps, counts = check_dumps(log, job.rules, can_fix, share, shares)
                return Outcome(Findings([], counts), output=piped, dumps=dumps)
        if job.repair:
            return _repair(job, source)
        if shares == 1:
            return Outcome(check_source(source, job.rules))
        findings = check_share(source, job.rules, share, shares)
        return False if findings is None else Outcome(findings)
    except ParseError as error:
        return Outcome(Findings([] if share else [error.diagnostic], Counter()))
    except OSError as error:
        return _failed(job, error.strerror or str(error))
    except MemoryError:
        return _failed(job, "out of memory")
    except Exception as error:  # a fault of ours must not cost the other files
        return _failed(job, f"internal error, please report it: {error!r}"[:300])


def _repair(job: Job, source: Source) -> Outcome:
    from memrefkit.fixes.repair import repair
    from memrefkit.report.diff import name_for_patch, unified_diff
    from memrefkit.writing import write_file

    counts: dict[int, Counter[str]] = {}

    def check(attempt: Source) -> list[Diagnostic]:
        findings = check_source(attempt, job.rules)
        counts[hash(attempt.text)] = findings.counts
        return findings.diagnostics

    text, fixed, remaining = repaired = repair(source, check)
    findings = merged([Findings(remaining, counts[hash(text)])])
    findings.counts.update(fixed=fixed, unconfirmed=len(repaired.unconfirmed))
    if job.repair == "diff":
        name = source.path if job.path == STDIN else name_for_patch(job.path)
        return Outcome(findings, output=unified_diff(name, source.text, text))
    if job.path == STDIN:
        return Outcome(findings, output=text)
    if text != source.text:
        try:
            write_file(job.path, [encode(text)], replacing=encode(source.text))
        except OSError as error:
            failure = Failure(job.path, f"not fixed: {error.strerror}")
            return Outcome(check_source(source, job.rules), failure)
    return Outcome(findings)


def _failed(job: Job, reason: str) -> Outcome:
    return Outcome(Findings([], Counter()), Failure(job.path, reason))
