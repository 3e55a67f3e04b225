"""The `{-# ... #-}` block at the end of a printed module."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from memrefkit.ir.builtin.attributes import name_or_string, quote, unescape
from memrefkit.ir.source import Span
from memrefkit.syntax.places.resources import resources_in
from memrefkit.syntax.tokens import BARE_NAME, CLOSED_STRING, GAP


def format_resources(blocks: Sequence[Span], printed: Iterable[str]) -> str:
    """One block for all of a file's. It lacks the blobs that the `printed` text does not use.

    A block that cannot be read stays as it is.
    """
    kept = ""
    sections: dict[str, dict[str, dict[str, str]]] = {
        "dialect_resources": {},
        "external_resources": {},
    }
    for block in blocks:
        found = resources_in(block)
        kept += f"\n{block.text}\n" if found is None else ""
        for section, owner, key, value in found or ():
            sections.setdefault(section, {}).setdefault(owner, {})[key] = value.text
    dialects = sections["dialect_resources"]
    if blobs := dialects.get("builtin"):
        dialects["builtin"] = {key: blobs[key] for key in _handles(printed) if key in blobs}
    shown = []
    for section, owners in sections.items():
        groups = [
            _braced(owner, [_entry(key, value) for key, value in entries.items()], "    ")
            for owner, entries in owners.items()
            if entries
        ]
        if groups:
            shown.append(_braced(section, groups, "  "))
    return ("\n{-#\n" + ",\n".join(shown) + "\n#-}\n" if shown else "") + kept


def _handles(printed: Iterable[str]) -> Iterator[str]:
    """They are sought in the text, since what is opaque has them too."""
    use = re.compile(rf"dense_resource{GAP}<{GAP}({CLOSED_STRING}|{BARE_NAME})")
    for handle in (handle for text in printed for handle in use.findall(text)):
        yield unescape(handle) if handle[0] == '"' else handle


def _braced(name: str, lines: list[str], indent: str) -> str:
    return f"{indent}{name_or_string(name)}: {{\n" + ",\n".join(lines) + f"\n{indent}}}"


def _entry(key: str, value: str) -> str:
    if re.fullmatch(r'"0x[0-9A-Fa-f]*+"', value):
        value = '"0x' + value[3:].upper()
    elif value.startswith('"'):
        value = quote(unescape(value))
    return f"      {name_or_string(key)}: {value}"
