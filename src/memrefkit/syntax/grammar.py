"""The lark grammars, and the parse trees of skeletons.

The core grammar has types, attributes and the generic form. Each dialect's file extends it to a
grammar of its own, so that no input pays for the dialects that it does not use. The trees of
common skeletons are made when the package is built (`precompile.py`), so an ordinary file is read
without importing lark.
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
    from memrefkit.syntax.cache.trees import SkeletonParser

#: Nested tuples, as `trees.py` describes them.
Tree = Any

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_INSTALLED = os.path.join(_PACKAGE, "grammar")
_CHECKED_OUT = os.path.join(_PACKAGE, os.pardir, os.pardir, "grammar")
GRAMMAR_FOLDER = _INSTALLED if os.path.isdir(_INSTALLED) else _CHECKED_OUT
COMPILED_FOLDER = os.path.join(_PACKAGE, "syntax", "compiled")
CORE = "builtin"
_CORE_RULES = ["results", "label", "location", "type", "attribute", "named_attribute", "metadata"]


@cache
def file_text(name: str) -> str:
    """The text of `grammar/<name>.lark`; empty if there is none."""
    path = os.path.join(GRAMMAR_FOLDER, f"{name}.lark")
    if not os.path.exists(path):
        return ""
    with open(path, encoding="utf-8") as file:
        return file.read()


def core_text() -> str:
    return f"{file_text('core')}\n{file_text(CORE)}"


@cache
def terminals() -> dict[str, str]:
    """The regular expression of each terminal that has one. The scanner's are made of these."""
    lines = [line.partition(": /") for line in core_text().split("\n") if line[:1].isupper()]
    return {name.partition(".")[0]: pattern[:-1] for name, found, pattern in lines if found}


def words_with_body() -> dict[str, bool]:
    """The builtin keywords that a body in `<>` follows, and whether each begins a type."""
    lines = [line.split(" ", 3) for line in file_text(CORE).split("\n")]
    return {w[1].strip('"'): w[0].endswith("_type:") for w in lines if w[2:3] == ['"<"']}


def dialects() -> list[str]:
    """Those that have a file."""
    names = [name[:-5] for name in os.listdir(GRAMMAR_FOLDER) if name.endswith(".lark")]
    return sorted(name for name in names if name != "core")


def lifted_rules(text: str) -> list[str]:
    """The rules whose text is parsed apart from its statement."""
    return re.findall(r"^(\w+_(?:list|body)):", text, re.MULTILINE)


def _keywords_in(text: str) -> frozenset[str]:
    return frozenset(re.findall(r'"([A-Za-z_][\w.]*)"', text))


def _stored(name: str) -> bytes:
    path = os.path.join(COMPILED_FOLDER, name)
    if not os.path.exists(path):
        return b""
    with open(path, "rb") as file:
        return file.read()


def _load(name: str, text: str) -> Any:
    """What `packed` made of a text; None in a checkout where that text has been edited since."""
    data = _stored(name)
    return marshal.loads(data[4:]) if data[:4] == _digest(text) else None


def packed(text: str, value: Any) -> bytes:
    return _digest(text) + marshal.dumps(value)


def _digest(text: str) -> bytes:
    return zlib.crc32(text.encode()).to_bytes(4)


class Index:
    """What the reader must know of all the files before it meets an op."""

    FILE = "index.marshal"

    def __init__(self) -> None:
        texts = {name: file_text(name) for name in dialects()} | {CORE: core_text()}
        self.text = "".join(texts.values())
        self.facts = _load(self.FILE, self.text) or (
            sorted(_keywords_in(self.text)),
            {rule: name for name, text in texts.items() for rule in lifted_rules(text)},
        )
        self.keywords: frozenset[str] = frozenset([*self.facts[0], *BARE_NAMES])
        #: The dialect whose grammar has each rule that is parsed apart.
        self.owners: dict[str, str] = self.facts[1]


index = cache(Index)


class Grammar:
    """The core grammar with `rules` added. Only a dialect's has stored tables and trees."""

    def __init__(self, name: str, rules: str, is_stored: bool = True) -> None:
        self.name = name
        self.text = f"{core_text()}\n{rules}"
        self._rules, self._is_stored = rules, is_stored
        self.keywords = index().keywords if is_stored else index().keywords | _keywords_in(rules)
        #: Marshalled trees by rule and skeleton; each is unpacked only when it is needed.
        self.common: dict[str, bytes] = (is_stored and _load(f"{name}.trees", self.text)) or {}

    @cached_property
    def parser(self) -> SkeletonParser:
        from lark import LarkError

        from memrefkit.syntax.cache.trees import SkeletonParser

        start = ["operation", *lifted_rules(self._rules or self.text)]
        start += [] if self._rules else _CORE_RULES
        tables = _stored(f"{self.name}.tables") if self._is_stored else b""
        try:
            return SkeletonParser(self.text, start, tables)
        except LarkError as error:
            raise MemrefkitError(f"the syntax of '{self.name}' is no valid rule: {error}") from None

    def tree(self, rule: str, skeleton: str) -> Tree:
        stored = self.common.get(f"{rule} {skeleton}")
        return marshal.loads(stored) if stored else self.parser.parse(rule, skeleton)


@cache
def grammar_of_dialect(name: str) -> Grammar:
    return Grammar(name, "" if name == CORE else file_text(name))


def grammar_of_rule(rule: str) -> Grammar:
    return grammar_of_dialect(index().owners.get(rule, CORE))


@cache
def grammar_of_op(name: str, body: str | None) -> Grammar | None:
    """The grammar that has an op's custom form, which is `body` if that is given.

    That is its dialect's, unless the op is a user's or its format has changed since the file was
    written.
    """
    dialect = name.partition(".")[0]
    text = file_text(dialect) if dialect.isidentifier() else ""
    start = text.find(f'"{name}"')
    if start >= 0 and (body is None or text[start : text.find("\n", start)].endswith(f" {body}")):
        return grammar_of_dialect(dialect)
    if body is None:
        return None
    own = text.replace(f'"{name}"', f'"{name}.replaced"') if dialect != CORE else ""
    return Grammar(name, f'{own}\n%extend custom_op: own_op\nown_op: "{name}" {body}\n', False)
