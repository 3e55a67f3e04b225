"""Running the bug rules on a text."""

import re

from memrefkit.ir.source import Source
from memrefkit.ir.verification.verifier import verify
from memrefkit.rules.catalog import DEFAULT_RULES
from memrefkit.rules.engine import run_rules
from memrefkit.syntax.reader import read


def analyse(text, rules=DEFAULT_RULES):
    """The findings and the counts for a text that must verify."""
    reading = read(Source(text), 0, len(text))
    errors = reading.diagnostics + verify(reading.module).diagnostics
    assert not errors, f"{errors}\n{text}"
    return run_rules(reading.module, (), rules)


def places(diagnostics):
    return sorted((one.location.line, one.rule) for one in diagnostics)


def marked_places(text):
    """The lines that end in `// <- rule`, each with that rule."""
    marks = (re.search(r"// <- (\S+)", line) for line in text.split("\n"))
    return [(number, mark[1]) for number, mark in enumerate(marks, 1) if mark]
