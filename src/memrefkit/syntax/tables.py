"""lark's LALR parser for a grammar, from stored tables if there are any.

lark's own cache is refused by any other version of lark or of Python, and is then made again, in
seconds, and written in place. What `Lark.save` writes is plain data that all our versions read.
"""

from __future__ import annotations

import io
import re
import zlib
from typing import Any

import lark

_START_RULES = ["operation", "results", "label", "location", "type", "attribute", "named_attribute"]


def _options(grammar: str) -> dict[str, Any]:
    lists = re.findall(r"^(\w+_list):", grammar, re.MULTILINE)
    start = _START_RULES + lists
    return {"parser": "lalr", "lexer": "contextual", "start": start, "propagate_positions": True}


def _digest(grammar: str) -> bytes:
    return zlib.crc32(f"{grammar}{_options(grammar)}".encode()).to_bytes(4)


def lalr_parser(grammar: str, tables: bytes = b"") -> lark.Lark:
    """`tables` are used if `stored_tables` made them for this grammar."""
    stream = io.BytesIO(tables)
    if stream.read(4) == _digest(grammar):
        return lark.Lark.load(stream)
    return lark.Lark(grammar, **_options(grammar))


def stored_tables(grammar: str, parser: lark.Lark) -> bytes:
    stream = io.BytesIO()
    # An older lark refuses the options that a newer one has added, even at their defaults.
    parser.save(stream, exclude_options=parser.options.options.keys() - _options(grammar))
    return _digest(grammar) + stream.getvalue()
