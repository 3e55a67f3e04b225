"""MLIR's text for a pipeline, such as `func.func(cse, tile{size=8}), pack-constants`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from memrefkit import limits
from memrefkit.ir.diagnostics import RewriteError

#: The words that LLVM's options take for a boolean.
TRUTHS = {
    **dict.fromkeys(("", "1", "true", "True", "TRUE"), True),
    **dict.fromkeys(("0", "false", "False", "FALSE"), False),
}
_QUOTED = r"""'[^']*+'|"[^"]*+\""""


class Entry(NamedTuple):
    """A pass with the text of its options, or the name of an op with the entries to run on it."""

    name: str
    options: str = ""
    nested: list[Entry] | None = None


def parse_pipeline(text: str) -> list[Entry]:
    levels: list[list[Entry]] = [[]]
    previous = ""
    for word, mark in _words(text, ",()"):
        name, brace, options = word.partition("{")
        is_closed = previous == ")"
        if (is_closed and (word or mark == "(")) or (brace and not options.endswith("}")):
            raise RewriteError("expected ',' after parsing pipeline")
        if mark == "(":
            levels.append([])
            levels[-2].append(Entry(word, nested=levels[-1]))
        elif word or (not is_closed and "," in (previous, mark)):
            levels[-1].append(Entry(name.strip(), options[:-1]))
        if (previous := mark) == ")":
            levels.pop()
        if not levels:
            raise RewriteError(
                "encountered extra closing ')' creating unbalanced parentheses while parsing "
                "pipeline"
            )
        if len(levels) > limits.BRACKET_DEPTH:
            raise RewriteError(limits.exceeded("the nesting of a pipeline", limits.BRACKET_DEPTH))
    if len(levels) > 1:
        raise RewriteError("encountered unbalanced parentheses while parsing pipeline")
    return levels[0]


def parse_options(text: str) -> dict[str, str | None]:
    """`size=8 name="a b" fast`. One with no `=` has None."""
    pairs = (word.partition("=") for word, _ in _words(text, " \t\r\n") if word)
    return {name: _unquoted(value) if equals else None for name, equals, value in pairs}


def parse_list(text: str) -> list[str]:
    return [_unquoted(word) for word, _ in _words(text, ",")] if text.strip() else []


def _unquoted(value: str) -> str:
    """Quotes or braces keep a value together."""
    is_whole = re.fullmatch(rf"{_QUOTED}|\{{[^{{}}]*+\}}", value)
    return value[1:-1] if is_whole else value


def _words(text: str, marks: str) -> Iterator[tuple[str, str]]:
    """The text between the marks that stand outside quotes and braces, each with its mark."""
    depth = start = 0
    for found in re.finditer(rf"{_QUOTED}|\W", text):
        depth = max(depth + (found[0] == "{") - (found[0] == "}"), 0)
        if found[0] in marks and not depth:
            yield text[start : found.start()].strip(), found[0]
            start = found.end()
    if depth:
        raise RewriteError("missing closing '}' while processing pass options")
    yield text[start:].strip(), ""
