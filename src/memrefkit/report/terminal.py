"""What a stream can show: colour, and how many columns."""

from __future__ import annotations

import os
from typing import NamedTuple, TextIO

BOLD, FAINT = "1", "2"
RED, GREEN, YELLOW, BLUE, CYAN = "1;31", "1;32", "1;33", "1;34", "1;36"

_NARROWEST = 40


class Terminal(NamedTuple):
    has_colour: bool = False
    #: None for a file or a pipe.
    columns: int | None = None

    @classmethod
    def of(cls, stream: TextIO) -> Terminal:
        if not stream.isatty():
            return cls()
        has_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        try:
            columns = os.get_terminal_size(stream.fileno()).columns
        except OSError:
            columns = 0
        return cls(has_colour, max(columns, _NARROWEST) if columns else None)

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.has_colour and text else text
