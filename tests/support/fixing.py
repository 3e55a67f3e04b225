"""Checking and repairing text as `memref check` does."""

import re

from memrefkit.checking import check_source
from memrefkit.fixes.repair import repair
from memrefkit.ir.source import Source

RULES = ("verify", "old-spelling")
_MARK = re.compile(r"«(.*?)\|(.*?)»", re.DOTALL)


def check(source, rules=RULES):
    return check_source(source, rules).diagnostics


def findings(text, rules=RULES):
    return check(Source(text), rules)


def repaired(text, rules=RULES):
    return repair(Source(text), lambda source: check(source, rules))


def old_text(case):
    """A case is one text in which each `«old|new»` marks an edit."""
    return _MARK.sub(r"\1", case)


def new_text(case):
    return _MARK.sub(r"\2", case)
