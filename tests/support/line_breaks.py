"""The same IR with other line breaks, and findings in a form that does not depend on them."""

import re

from memrefkit.checking import DEFAULT_RULES, check_chunk
from memrefkit.ir.source import Source
from memrefkit.syntax.chunks import Chunk

_STRING = r'"(?:[^"\\\n]|\\.)*"'


def without_comments(text):
    return re.sub(rf"({_STRING})|//.*", lambda match: match[1] or "", text)


def respaced(text, gap):
    """The text with `gap(old)` for each run of spaces and line breaks."""
    return re.sub(rf"({_STRING})|\s+", lambda match: match[1] or gap(match[0]), text)


def layouts(text, random):
    yield "joined", respaced(text, lambda old: " ")
    yield "wrapped", respaced(text, lambda old: "\n")
    yield "mixed", respaced(text, lambda old: random.choice([old, old, " ", "\n", "\n    "]))


def findings(text):
    """Each finding's rule, words and place among the visible characters; and the ops verified."""
    found = check_chunk(Source(text), Chunk(0, len(text)), DEFAULT_RULES).findings
    return found.counts["ops verified"], [
        (
            one.rule,
            re.sub(r"\s+|\bline \d+", "", one.message),
            len("".join(text[: one.span.start].split())),
        )
        for one in found.diagnostics
    ]
