"""Splitting a file into the parts that are read apart: the cases of a lit test, or pass dumps."""

from __future__ import annotations

import re
from typing import NamedTuple

MARKER = "// -----"
_DUMP = "// -----// IR Dump "
_DIAGNOSTIC = r"\S+:\d+(?::\d+)?: (?:error|warning|remark|note): "
_REPORT_RULE = "===-{20,}==="


class Chunk(NamedTuple):
    start: int
    end: int
    #: For a pass dump, its header's words, such as `After CSE (cse)`.
    dump: str | None = None


def split_as_mlir_does(text: str, marker: str = MARKER) -> list[Chunk]:
    """Cut at the marker wherever it stands; the rest of its line starts the next chunk."""
    return _between(text, [match.span() for match in re.finditer(re.escape(marker), text)])


def split_for_checking(text: str) -> list[Chunk]:
    """Cut as the file's author meant: at dump headers, or at markers if a RUN line would."""
    if MARKER not in text:
        return [Chunk(0, len(text))]
    if _DUMP in text and (dumps := _dumps(text)):
        return dumps
    if "RUN:" in text and "split-input-file" not in text:
        return [Chunk(0, len(text))]
    markers = re.finditer(rf"^\ufeff?[ \t]*{MARKER}[ \t\r]*$", text, re.MULTILINE)
    return _between(text, [match.span() for match in markers])


def _between(text: str, cuts: list[tuple[int, int]]) -> list[Chunk]:
    starts = [0, *(end for _, end in cuts)]
    ends = [*(start for start, _ in cuts), len(text)]
    return [Chunk(start, end) for start, end in zip(starts, ends, strict=True)]


def _dumps(text: str) -> list[Chunk]:
    headers = list(re.finditer(rf"^\ufeff?{_DUMP}(.*?)(?: //-+ //)?[ \t\r]*$", text, re.MULTILINE))
    names = [None, *(header[1] for header in headers)]
    # Dumps go to stderr, where the compiler's own messages and reports come between them.
    message = re.compile(rf"^(?:{_DIAGNOSTIC}|{_REPORT_RULE})", re.MULTILINE)
    chunks = []
    for (start, end, _), name in zip(
        _between(text, [h.span() for h in headers]), names, strict=True
    ):
        noise = message.search(text, start, end)
        chunks.append(Chunk(start, noise.start() if noise else end, name))
    return chunks if headers else []
