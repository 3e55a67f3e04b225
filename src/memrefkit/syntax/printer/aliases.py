"""The spelling of types and attributes in one printed module, and the aliases that it needs."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from memrefkit.ir.builtin.attributes import (
    UNIT,
    AffineMapAttr,
    DistinctAttr,
    IntegerSetAttr,
    LocationAttr,
)
from memrefkit.ir.builtin.types import TupleType
from memrefkit.ir.element import Element, Foreign
from memrefkit.syntax.tokens import STRING, closing

_LONGEST_UNALIASED_TUPLE = 16
_LONGEST_INLINED = 400
_SPARSE = "#sparse_tensor.encoding<"
# With a body after it, such a name is a dialect's and no alias.
_STRING_OR_ALIAS = STRING + r"|[#!][\w$.-]++(?!<)"
_is_generated_name = re.compile(r"(?:#map|#set|#loc|#distinct|#sparse|!tuple)\d*").fullmatch


class _Alias(NamedTuple):
    #: The name without its number; MLIR sorts by it.
    stem: str
    value: Element


class AliasState:
    """Spells each type and attribute once.

    Maps, sets and the like get aliases numbered in the order in which they are shown, unless
    `inline`. The aliases that the text of other dialects mentions keep their names where possible.
    """

    def __init__(self, inline: bool) -> None:
        self._inline = inline
        #: The text of each element by its `id`, which is much quicker to look up than its hash.
        self.by_identity: dict[int, str] = {}
        self._alive: list[Element] = []
        self._texts: dict[Element, str] = {}
        self._names: dict[Element, str] = {}
        self._aliases: dict[str, _Alias] = {}
        self._order: list[str] = []
        self._counts: dict[str, int] = {}
        self._has_distinct = False
        #: The aliases of locations that are defined after the module.
        self._deferred: set[str] = set()

    def show(self, element: Element) -> str:
        text = self.by_identity.get(id(element))
        if text is None:
            text = self._texts.get(element)
            if text is None:
                text = self._texts[element] = self._spell(element)
            self.by_identity[id(element)] = text
            self._alive.append(element)
        return text

    def spell_as(self, spellings: Mapping[Element, str]) -> None:
        self._texts.update(spellings)

    def has_alias(self, name: str) -> bool:
        return name in self._aliases

    def define_location(self, name: str, location: Element, is_deferred: bool) -> None:
        self._aliases[name] = _Alias("#loc", location)
        self._order.append(name)
        self._texts[location] = name
        if is_deferred:
            self._deferred.add(name)

    def show_without_new_aliases(self, element: Element) -> str:
        if element in self._names and _stem(element):
            return self._names[element]
        if isinstance(element, Foreign):
            return self._body(element)
        self._has_distinct |= isinstance(element, DistinctAttr)
        return element.format(self.show_without_new_aliases)

    def mention(self, name: str, value: Element) -> str:
        """What to write where the text of another dialect has the alias `name`."""
        if isinstance(value, LocationAttr) and self._inline:
            # Inside another location only an alias or a bare place may stand.
            return self._names.get(value) or self._define("#loc", value)
        if _stem(value):
            return self.show(value)
        # Aliases that nest can stand for exponentially long text.
        if self._inline and not (isinstance(value, Foreign) and len(value.key) > _LONGEST_INLINED):
            return self.show(value)
        stem = f"{name}_" if _is_generated_name(name) else name
        return self._names.get(value) or self._define(stem, value)

    def definitions(self) -> tuple[str, str]:
        """A line for each alias, after those that it mentions: before the module, and after it."""
        bodies: dict[str, str] = {}
        for name in self._order:  # it grows when a body mentions more aliases
            bodies[name] = self._body(self._aliases[name].value)
        depths = _depths(bodies)
        order = sorted(bodies, key=lambda name: (depths[name], self._aliases[name].stem))
        first = [f"{name} = {bodies[name]}\n" for name in order if name not in self._deferred]
        last = [f"{name} = {bodies[name]}\n" for name in order if name in self._deferred]
        return "".join(first), "".join(last)

    def renumber_distinct(self, text: str) -> str:
        """The whole text with its `distinct[n]` counted from 0, in the order that they appear."""
        numbers: dict[int, int] = {}

        def renumber(found: re.Match[str]) -> str:
            if found[1] is None:
                return found[0]
            return f"distinct[{numbers.setdefault(int(found[1]), len(numbers))}]<"

        pattern = STRING + r"|\bdistinct\s*\[\s*(\d{1,20})\s*\]\s*<"
        return re.sub(pattern, renumber, text) if self._has_distinct else text

    def _spell(self, element: Element) -> str:
        stem = None if self._inline else _stem(element)
        if stem is None:
            return self._body(element)
        name = self._define(stem, element)
        if not isinstance(element, (Foreign, AffineMapAttr)):
            self._body(element)  # what it holds is numbered next
        return name

    def _body(self, element: Element) -> str:
        if not isinstance(element, Foreign):
            self._has_distinct |= isinstance(element, DistinctAttr)
            return element.format(self.show)
        text = _tidied(element.text)
        if not element.aliases:
            return text
        values = dict(element.aliases)
        return re.sub(
            _STRING_OR_ALIAS,
            lambda word: self.mention(word[0], values[word[0]]) if word[0] in values else word[0],
            text,
        )

    def _define(self, stem: str, value: Element) -> str:
        name = stem
        while name in self._aliases:
            count = self._counts[stem] = self._counts.get(stem, 0) + 1
            name = f"{stem}{count}" if _is_generated_name(stem) else f"{stem}_{count}"
        self._aliases[name] = _Alias(stem, value)
        self._order.append(name)
        self._names[value] = name
        return name


def _tidied(text: str) -> str:
    """Another dialect's type or attribute, in MLIR's short form if it has one."""
    text = text.replace("\r\n", "\n")
    if "\n" in text and text.startswith(_SPARSE):
        gap = r"(?:\s++|//[^\n]*+)+"
        text = re.sub(f"({STRING})|{gap}", lambda found: found[1] or " ", text)
    if "." not in text.partition("<")[0]:
        long_form = re.fullmatch(r"([#!]\w++)<([A-Za-z][\w.]*+(?:<.*>)?)>", text)
        # `#a<b<c>, d<e>>` has no short form: its first brackets close too early.
        if long_form and _is_one_body(long_form[2]):
            return f"{long_form[1]}.{long_form[2]}"
    return text


def _is_one_body(text: str) -> bool:
    return "<" not in text or closing(text, text.index("<"), len(text)) == len(text)


def _stem(element: Element) -> str | None:
    """The name of the alias that MLIR makes for such an element."""
    if isinstance(element, AffineMapAttr):
        return "#map"
    if isinstance(element, IntegerSetAttr):
        return "#set"
    if isinstance(element, LocationAttr):
        return "#loc"
    if isinstance(element, DistinctAttr) and element.attribute != UNIT:
        return "#distinct"
    if isinstance(element, TupleType) and len(element.types) > _LONGEST_UNALIASED_TUPLE:
        return "!tuple"
    if isinstance(element, Foreign) and element.key.startswith(_SPARSE):
        return "#sparse"
    return None


def _depths(bodies: dict[str, str]) -> dict[str, int]:
    """How deeply each alias's definition nests other aliases. Chains are too long to recurse."""
    depths: dict[str, int] = {}
    mentions: dict[str, list[str]] = {}
    pending = list(bodies)
    while pending:
        name = pending[-1]
        if name in mentions:
            depths[pending.pop()] = 1 + max([depths.get(n, 0) for n in mentions[name]], default=0)
            continue
        body = bodies[name]
        words = re.findall(_STRING_OR_ALIAS, body) if "#" in body or "!" in body else ()
        mentions[name] = [word for word in words if word in bodies]
        pending += [word for word in mentions[name] if word not in mentions]
    return depths
