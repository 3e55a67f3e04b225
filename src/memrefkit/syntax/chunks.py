"""Splitting a file into the parts that are read apart: the cases of a lit test, or pass dumps."""

from __future__ import annotations

import re
from typing import NamedTuple

from memrefkit.ir.core import Block
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.source import Source
from memrefkit.syntax.outline import outline
from memrefkit.syntax.reader import Reading, read

MARKER = "// -----"


class Chunk(NamedTuple):
    start: int
    end: int
    #: For a pass dump, its header's words, such as `After CSE (cse)`.
    dump: str | None = None


def split_as_mlir_does(text: str, marker: str = MARKER) -> list[Chunk]:
    """Cut at the marker wherever it stands; the rest of its line starts the next chunk."""
    return _between(text, [match.span() for match in re.finditer(re.escape(marker), text)])


def may_be_log(text: str) -> bool:
    return _has(text, "IR Dump ")


def _has(text: str, word: str) -> bool:
    """`word in text`. Its first character is rare in IR, and is found twenty times as fast."""
    start = text.find(word[0])
    return start >= 0 and text.find(word, start, text.rfind(word[0]) + len(word)) >= 0


def split_for_checking(text: str) -> list[Chunk]:
    """Cut as the file's author meant: at dump headers, or at markers if a RUN line would.

    With no RUN line, markers are only comments unless the parts cannot be one module.
    """
    if may_be_log(text):
        from memrefkit.syntax.logs import dumps_in

        if dumps := dumps_in(text):
            return [Chunk(*dump) for dump in dumps]
    if not _has(text, MARKER) or ("RUN:" in text and "split-input-file" not in text):
        return [Chunk(0, len(text))]
    markers = re.finditer(rf"^\ufeff?[ \t]*{MARKER}[ \t\r]*$", text, re.MULTILINE)
    parts = _between(text, [match.span() for match in markers])
    if len(parts) > 1 and "RUN:" not in text and _is_one_module(text):
        return [Chunk(0, len(text))]
    return parts


def _is_one_module(text: str) -> bool:
    """Whether reading the text whole finds no fault that reading its parts apart would not.

    Parts meet only in their top-level names, so the bodies of functions are mostly left unread.
    """
    source = Source(text)
    if "expected-error" in text:  # a test's broken case may run on into the next one
        reading = read(source)
        return not (reading.diagnostics or _redefines(reading))
    bodies = [(one.opening + 1, one.closing - 1) for one in outline(text, 0, len(text))]
    reading = read(source, skipped=bodies)
    if _redefines(reading):
        return False
    # The outline may be wrong, and a body may define the name of a top-level value again.
    if bodies and (reading.is_garbled or any(op.results for op in _top_level(reading))):
        reading = read(source)
    return not (reading.is_garbled or _redefines(reading))


def _top_level(reading: Reading) -> Block:
    return reading.module.regions[0].blocks[0] if reading.module.origin is None else Block()


def _redefines(reading: Reading) -> bool:
    ops = (op for op in _top_level(reading) if not (isinstance(op, OpaqueOp) and op.template))
    symbols = [op.symbol_name for op in ops if op.symbol_name is not None]
    return len(set(symbols)) < len(symbols) or any(
        one.message.startswith(("redefinition of", "region entry argument"))
        for one in reading.diagnostics
    )


def _between(text: str, cuts: list[tuple[int, int]]) -> list[Chunk]:
    starts = [0, *(end for _, end in cuts)]
    ends = [*(start for start, _ in cuts), len(text)]
    return [Chunk(start, end) for start, end in zip(starts, ends, strict=True)]
