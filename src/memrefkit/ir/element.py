"""What types and attributes have in common."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from mypy_extensions import mypyc_attr, trait

from memrefkit.frozen import Frozen

Show = Callable[["Element"], str]


@mypyc_attr(allow_interpreted_subclasses=True)
class Element(Frozen):
    """A type or an attribute. `str()` gives MLIR's spelling with no aliases."""

    def format(self, show: Show) -> str:
        """MLIR's spelling, with each nested type or attribute spelt by `show`."""
        raise NotImplementedError

    def __str__(self) -> str:
        return self.format(str)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"


@mypyc_attr(allow_interpreted_subclasses=True)
class Type(Element):
    pass


@mypyc_attr(allow_interpreted_subclasses=True)
class Attribute(Element):
    pass


@trait
class Foreign(Element):
    """A type or attribute of a dialect that we do not model. It is equal to itself.

    `text` is as written, and `aliases` holds the name and value of each alias that it mentions.
    `key` is the text without what cannot matter: spacing, and the names of aliases.
    """

    def __init__(self, text: str, aliases: tuple[tuple[str, Element], ...] = ()) -> None:
        self.text = text
        self.aliases = aliases
        self.key = _comparable(text, dict(aliases))

    def _fields(self) -> tuple[object, ...]:
        return (self.key,)

    @property
    def name(self) -> str:
        """`gpu.address_space` for `#gpu.address_space<workgroup>`, in either spelling."""
        return re.split(r"[^\w$.]", self.key[1:], maxsplit=1)[0]

    def format(self, show: Show) -> str:
        return self.text

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.text, self.aliases)


_LONGEST_INLINED_ALIAS = 400  # debug info nests aliases so deeply that it must not be expanded


def _comparable(text: str, aliases: dict[str, Element]) -> str:
    if not aliases and "." in text.partition("<")[0] and text.isprintable() and " " not in text:
        return text

    def rewrite(match: re.Match[str]) -> str:
        word = match[0]
        if word in aliases:
            value = aliases[word]
            spelt = value.key if isinstance(value, Foreign) else _comparable(str(value), {})
            return spelt if len(spelt) <= _LONGEST_INLINED_ALIAS else word
        return "" if word.startswith("//") else word.strip()

    key = re.sub(r'"(?:[^"\\]|\\.)*+"?|[#!][\w$.-]++|\s++|//.*\n', rewrite, text)
    long_form = re.fullmatch(r"([#!]\w+)<([A-Za-z][\w.]*(?:<.*>)?)>", key.partition(">,")[0])
    return f"{long_form[1]}.{long_form[2]}" if long_form else key
