"""Checking a large chunk while a head, a brace or an alias is half typed.

Such a chunk cannot be taken apart into functions, and checking it whole at each key is slow.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from memrefkit.checking import check_chunk
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.source import Source
from memrefkit.syntax.chunks import Chunk
from memrefkit.syntax.outline import FunctionText, function_at, unneeded


def findings_around(
    source: Source, chunk: Chunk, rules: Collection[str], intact: Sequence[FunctionText]
) -> list[Diagnostic] | None:
    """The findings outside the `intact` functions, or None if no syntax error is among them.

    They point into a copy of the source, which has the same offsets and lines.
    """
    text, done = source.text, 0
    pieces: list[str] = []
    for start, end in unneeded(text, chunk.start, chunk.end, intact, (), True)[0]:
        pieces += text[done:start], ("\n" * text.count("\n", start, end)).ljust(end - start)
        done = end
    blanked = Source("".join([*pieces, text[done:]]), source.path)
    findings = check_chunk(blanked, chunk, rules).findings.diagnostics
    found = [one for one in findings if function_at(intact, one.offset) is None]
    return found if any(one.rule == "syntax" for one in found) else None
