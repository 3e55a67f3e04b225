"""Which of a chunk's functions may call which.

Like the outline, it is found without reading them. Any mention of a name counts as a call.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from memrefkit.graphs import connected, reachable
from memrefkit.syntax.outline import FunctionText, function_at, name_of
from memrefkit.syntax.tokens import GENERIC_SYMBOL_NAME

#: A function; or None for the frame, which is all that lies outside them.
Part = FunctionText | None

_MENTION = r'@"?([\w$.]+)'
_LONGEST_HEAD = 200
#: It stands for the names that we cannot trace.
_ANY = ""


class Links:
    def __init__(self, text: str, start: int, end: int, functions: Sequence[FunctionText]) -> None:
        #: From each part to the names that it mentions, and from those to where they are defined.
        self._edges: list[tuple[Part | str, Part | str]] = []
        heads = sum(text.find("@", one.start, one.opening) >= 0 for one in functions)
        if functions and text.count("@", start, end) > heads:
            self._find(text, start, end, functions)

    def _find(self, text: str, start: int, end: int, functions: Sequence[FunctionText]) -> None:
        names = {one: name_of(text, one) or _ANY for one in functions}
        homes: list[tuple[str, Part]] = [(name, one) for one, name in names.items()]
        uses: list[tuple[Part, str]] = []
        defined = set(names.values())
        is_traced = _ANY not in defined
        for match, line in _mentions(text, start, end):
            part, name = function_at(functions, match.start()), match[1]
            if part is None and line.startswith(("#", "!")):
                is_traced &= name not in defined  # any function may use the alias
            elif part is None and "memref.global" not in line and _has_body(text, match, end):
                homes.append((name, None))
            if part is None or name != names[part] or match.start() > part.opening:
                uses.append((part, name))
        if not is_traced:
            uses = [(part, _ANY) for part in (None, *functions)]
            homes = [(name, part) for part, name in uses]
        linked = {name for name, _ in homes} & {name for _, name in uses}
        self._edges += [use for use in uses if use[1] in linked]
        self._edges += [home for home in homes if home[0] in linked]

    def groups(self) -> list[list[Part]]:
        """Those that are linked in either direction."""
        return list(map(_parts, connected(self._edges)))

    def with_callees(self, parts: Iterable[Part]) -> list[Part]:
        return _parts(reachable(parts, self._edges))

    def with_callers(self, parts: Iterable[Part]) -> list[Part]:
        return _parts(reachable(parts, [(second, first) for first, second in self._edges]))


def _parts(nodes: Iterable[Part | str]) -> list[Part]:
    return [one for one in nodes if not isinstance(one, str)]


def _mentions(text: str, start: int, end: int) -> Iterator[tuple[re.Match[str], str]]:
    """Each with what stands before it on its line."""
    for pattern in _MENTION, GENERIC_SYMBOL_NAME:
        for match in re.compile(pattern).finditer(text, start, end):
            before = text[max(match.start() - _LONGEST_HEAD, 0) : match.start()]
            _, newline, line = before.rpartition("\n")
            if not (newline and line.lstrip().startswith("//")):
                yield match, line.lstrip()


def _has_body(text: str, name: re.Match[str], end: int) -> bool:
    found = re.compile(r"(?<!attributes )\{|@").search(text, name.end(), end)
    return not name[0].startswith("@") or (found is not None and found[0] == "{")
