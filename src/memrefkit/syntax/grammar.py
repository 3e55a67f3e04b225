"""The lark grammar, and the parse trees of shapes.

The trees of common shapes are made when the package is built (`precompile.py`), so an ordinary
file is read without importing lark.
"""

from __future__ import annotations

import marshal
import os
import re
import zlib
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from memrefkit.ir.diagnostics import MemrefkitError
from memrefkit.syntax.spellings import BARE_NAMES

if TYPE_CHECKING:
    from memrefkit.syntax.trees import ShapeParser

#: Nested tuples, as `trees.py` describes them.
Tree = Any

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_INSTALLED = os.path.join(_PACKAGE, "grammar")
_CHECKED_OUT = os.path.join(_PACKAGE, os.pardir, os.pardir, "grammar")
GRAMMAR_FOLDER = _INSTALLED if os.path.isdir(_INSTALLED) else _CHECKED_OUT
COMPILED_FOLDER = os.path.join(_PACKAGE, "syntax", "compiled")
TREES_FILE, TABLES_FILE = "trees.marshal", "tables.lark-cache"


class Grammar:
    """A grammar's text. `folder` is where its LALR tables and common trees are kept."""

    def __init__(self, text: str, name: str, folder: str | None = None) -> None:
        self.text = text
        self._name = name
        self.digest = zlib.crc32(text.encode())
        self._folder = folder
        #: Marshalled trees by rule and shape; each is unpacked only when it is needed.
        self.common: dict[str, bytes] = {}
        self.keywords = self._load_common() or frozenset(re.findall(r'"([A-Za-z_][\w.]*)"', text))
        self.keywords |= frozenset(BARE_NAMES)

    def _load_common(self) -> frozenset[str] | None:
        path = os.path.join(self._folder or "", TREES_FILE)
        if self._folder is None or not os.path.exists(path):
            return None
        with open(path, "rb") as file:
            digest, keywords, common = marshal.loads(file.read())
        if digest != self.digest:  # a checkout whose grammar was edited
            return None
        self.common = common
        return frozenset(keywords)

    @cached_property
    def parser(self) -> ShapeParser:
        from lark import LarkError

        from memrefkit.syntax.trees import ShapeParser

        try:
            return ShapeParser(self.text, self._folder and os.path.join(self._folder, TABLES_FILE))
        except LarkError as error:
            raise MemrefkitError(f"the syntax of {self._name} is no valid rule: {error}") from None

    def tree(self, rule: str, shape: str) -> Tree:
        packed = self.common.get(f"{rule} {shape}")
        return marshal.loads(packed) if packed else self.parser.parse(rule, shape)


def grammar_text(*names: str) -> str:
    """The named files of the grammar, or all of them, as one text."""
    present = sorted(name for name in os.listdir(GRAMMAR_FOLDER) if name.endswith(".lark"))
    parts = []
    for name in names or sorted(present, key=lambda name: name != "core.lark"):
        with open(os.path.join(GRAMMAR_FOLDER, name), encoding="utf-8") as file:
            parts.append(file.read())
    return "\n".join(parts)


@cache
def standard_grammar() -> Grammar:
    return Grammar(grammar_text(), "MLIR", COMPILED_FOLDER)


@cache
def grammar_of_op(name: str, syntax: str) -> Grammar:
    """The grammar for an op that a user registered with its own `syntax`."""
    rule = f'%extend custom_op: users_op\nusers_op: "{name}" {syntax}\n'
    return Grammar(f"{grammar_text('core.lark', 'builtin.lark')}\n{rule}", f"'{name}'")
