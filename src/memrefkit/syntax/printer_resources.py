"""The `{-# ... #-}` block at the end of a printed module."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from memrefkit.ir.builtin.attributes import name_or_string, quote, unescape
from memrefkit.syntax.tokens import STRING

_WORD = rf"{STRING}|[\w$.]++"
_SECTIONS = "dialect_resources", "external_resources"

#: By section, then by dialect or tool, then by key: the value as it is printed.
_Resources = dict[str, dict[str, dict[str, str]]]


def read_resources(metadata: Sequence[str]) -> _Resources:
    """What a file's blocks hold between them."""
    resources: _Resources = {section: {} for section in _SECTIONS}
    for block in metadata:
        _read(block, resources)
    return resources


def format_resources(metadata: Sequence[str], printed: Iterable[str]) -> str:
    """One block for all of a file's, without the blobs that the `printed` text does not use."""
    resources = read_resources(metadata)
    dialects = resources["dialect_resources"]
    if blobs := dialects.get("builtin"):
        use = re.compile(rf"dense_resource\s*<\s*({_WORD})")
        handles = [_key(handle) for text in printed for handle in use.findall(text)]
        dialects["builtin"] = {handle: blobs[handle] for handle in handles if handle in blobs}
    sections = []
    for section, owners in resources.items():
        groups = [
            _braced(owner, [f"      {key}: {value}" for key, value in entries.items()], "    ")
            for owner, entries in owners.items()
            if entries
        ]
        if groups:
            sections.append(_braced(section, groups, "  "))
    return "\n{-#\n" + ",\n".join(sections) + "\n#-}\n" if sections else ""


def _braced(name: str, lines: list[str], indent: str) -> str:
    return f"{indent}{name}: {{\n" + ",\n".join(lines) + f"\n{indent}}}"


def _read(block: str, resources: _Resources) -> None:
    path: list[str] = []
    for found in re.finditer(rf"//[^\n]*+|{_WORD}|\}}", block):
        word = found[0]
        if word == "}":
            del path[-1:]
        elif len(path) == 3 and not word.startswith("//"):
            section, owner = path[:2]
            resources.setdefault(section, {}).setdefault(owner, {})[path.pop()] = _value(word)
        elif not word.startswith("//"):
            path.append(_key(word))


def _key(word: str) -> str:
    return name_or_string(unescape(word)) if word.startswith('"') else word


def _value(word: str) -> str:
    if re.fullmatch(r'"0x[0-9A-Fa-f]*+"', word):
        return '"0x' + word[3:].upper()
    return quote(unescape(word)) if word.startswith('"') else word
