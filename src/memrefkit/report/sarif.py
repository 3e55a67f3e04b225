"""Diagnostics as a SARIF 2.1.0 log."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from textwrap import dedent, shorten
from typing import TextIO
from urllib.parse import quote

from memrefkit.ir.diagnostics import Diagnostic, Fix
from memrefkit.ir.source import Source, Span
from memrefkit.report.formats import Failure
from memrefkit.report.records import JsonObject, ListedFixes
from memrefkit.report.text_safety import printable
from memrefkit.report.wording import paragraph
from memrefkit.rules.catalog import load_rule
from memrefkit.version import __version__

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LONGEST_DESCRIPTION = 1024  # GitHub's limit


def write_sarif(
    diagnostics: Iterable[Diagnostic], stream: TextIO, failures: Sequence[Failure]
) -> None:
    rules: dict[str, int] = {}
    listed = ListedFixes()
    results = [_result(one, rules.setdefault(one.rule, len(rules)), listed) for one in diagnostics]
    driver = {"name": "memrefkit", "version": __version__, "rules": list(map(_rule, rules))}
    invocation = {
        "executionSuccessful": not failures,
        "toolExecutionNotifications": list(map(_notification, failures)),
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "defaultEncoding": "utf-8",
        "results": results,
    }
    stream.write(json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2))
    stream.write("\n")


def _rule(name: str) -> JsonObject:
    rule = load_rule(name)
    text = dedent(rule.text).strip()
    return {
        "id": name,
        "shortDescription": _message(rule.summary[0].upper() + rule.summary[1:]),
        "fullDescription": _message(shorten(text.partition("\n\n")[0], _LONGEST_DESCRIPTION)),
        "help": _message(*text.split("\n"), "", f"For examples, run: memref rule {name}"),
    }


def _notification(failure: Failure) -> JsonObject:
    return {
        "level": "error",
        "message": _message(f"{failure.path}: {failure.reason}"),
        "locations": [{"physicalLocation": {"artifactLocation": _artifact(failure.path)}}],
    }


def _result(diagnostic: Diagnostic, rule_index: int, listed: ListedFixes) -> JsonObject:
    span = diagnostic.span
    result: JsonObject = {
        "ruleId": diagnostic.rule,
        "ruleIndex": rule_index,
        "level": diagnostic.severity,
        "message": _message(*paragraph(diagnostic)),
        "locations": [_location(span)] if span else [],
    }
    related = [
        {"id": number, **_location(note.span), "message": _message(note.message)}
        for number, note in enumerate([diagnostic.label, *diagnostic.notes])
        if note and note.span and note.message
    ]
    if related:
        result["relatedLocations"] = related
    if diagnostic.fix and span and not listed.listed_elsewhere(diagnostic.fix, span):
        result["fixes"] = [_fix(diagnostic.fix, span.source)]
    properties = {"pass": diagnostic.after_pass, "loc": diagnostic.loc}
    if given := {name: text for name, text in properties.items() if text is not None}:
        result["properties"] = given
    return result


def _message(*lines: str) -> JsonObject:
    """In SARIF's messages `{0}` is a placeholder and `[text](target)` a link."""
    text = "\n".join(map(printable, lines))
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _artifact(name: str) -> JsonObject:
    path = Path(name)
    return {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}


def _region(span: Span) -> JsonObject:
    start, end = span.location, span.source.locate(span.end)
    return {
        "startLine": start.line,
        "startColumn": start.column,
        "endLine": end.line,
        "endColumn": end.column,
    }


def _location(span: Span) -> JsonObject:
    artifact = _artifact(span.source.path)
    return {"physicalLocation": {"artifactLocation": artifact, "region": _region(span)}}


def _fix(fix: Fix, source: Source) -> JsonObject:
    replacements = [
        {"deletedRegion": _region(Span(source, start, end)), "insertedContent": {"text": text}}
        for start, end, text in sorted(fix.edits)
    ]
    change = {"artifactLocation": _artifact(source.path), "replacements": replacements}
    return {"description": _message(fix.title), "artifactChanges": [change]}
