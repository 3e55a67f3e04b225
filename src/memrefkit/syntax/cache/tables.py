import io
import zlib
from typing import Any

import lark


def _options(start: list[str]) -> dict[str, Any]:
    return {"parser": "lalr", "lexer": "contextual", "start": start, "propagate_positions": True}


def _digest(grammar: str, start: list[str]) -> bytes:
    return zlib.crc32(f"{grammar}{_options(start)}".encode()).to_bytes(4)


def lalr_parser(grammar: str, start: list[str], tables: bytes = b"") -> lark.Lark:
    """`tables` are used if `stored_tables` made them for this grammar and these start rules."""
    stream = io.BytesIO(tables)
    if stream.read(4) == _digest(grammar, start):
        return lark.Lark.load(stream)
    return lark.Lark(grammar, **_options(start))


def stored_tables(grammar: str, start: list[str], parser: lark.Lark) -> bytes:
    stream = io.BytesIO()
    # An older lark refuses the options that a newer one has added, even at their defaults.
    parser.save(stream, exclude_options=parser.options.options.keys() - _options(start))
    return _digest(grammar, start) + stream.getvalue()
