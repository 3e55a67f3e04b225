"""Defining aliases, within the limits on what they may expand to."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate

from memrefkit import limits
from memrefkit.ir.draft import SyntaxFault
from memrefkit.ir.element import Element, Foreign
from memrefkit.syntax.cache.fragments import Fragments
from memrefkit.syntax.tokens import ALIAS, STRING


class Aliases:
    def __init__(self, fragments: Fragments, file_length: int, may_redefine: bool) -> None:
        self._fragments = fragments
        self._may_redefine = may_redefine
        self._longest = max(limits.ALIAS_EXPANSION, file_length)
        #: The length and the nesting of each alias, once those in it are expanded.
        self._extents: dict[str, tuple[int, int]] = {}

    def define(self, name: str, tokens: Sequence[str], value: Element) -> None:
        noun = "type" if name[0] == "!" else "attribute"
        if name in self._extents and not self._may_redefine:
            raise SyntaxFault(f"redefinition of {noun} alias id '{name[1:]}'", name)
        if "." in name:
            message = f"{noun} names with a '.' are reserved for dialect-defined names"
            raise SyntaxFault(message, name)
        # What we do not model keeps the names of its aliases, and is never expanded.
        length, depth = sum(map(len, tokens)), 0
        if not isinstance(value, Foreign):
            length, depth = self._expanded(" ".join(tokens), name)
        self._extents[name] = length, depth
        self._fragments.define_alias(name, value)

    def _expanded(self, text: str, name: str) -> tuple[int, int]:
        if "#" not in text and "!" not in text:
            return len(text), 0
        marks = re.findall(rf"{STRING}|{ALIAS}|->|[<(\[{{>)\]}}]", text)
        inner = [self._extents[mark] for mark in marks if mark in self._extents]
        added = sum(length for length, _ in inner)
        if added > self._longest:
            what = "the number of characters that an alias expands to"
            raise SyntaxFault(limits.exceeded(what, self._longest), name)
        steps = ((mark in "<([{") - (mark in ">)]}") for mark in marks)
        depth = max(accumulate(steps), default=0) + max((depth for _, depth in inner), default=0)
        if depth > limits.BRACKET_DEPTH:
            raise SyntaxFault(limits.exceeded("the nesting of aliases", limits.BRACKET_DEPTH), name)
        return len(text) + added, depth
