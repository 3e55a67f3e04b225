"""Checking one version of a module after another, less the functions that a pass left alone."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from itertools import accumulate

from memrefkit.checking import Checked, Findings, check_part
from memrefkit.ir.source import Source
from memrefkit.rules.catalog import STATISTICS
from memrefkit.syntax.chunks import Chunk
from memrefkit.syntax.links import Links, Part
from memrefkit.syntax.outline import FunctionText, function_at, outline
from memrefkit.syntax.statements import StatementCache
from memrefkit.syntax.tokens import ALIAS

_split_at_aliases = re.compile(f"({ALIAS})").split
_split_at_definitions = re.compile(rf"\n({ALIAS}) = (.*)(?!\n[ \t])$", re.MULTILINE).split
_Group = Sequence[Part]


class Rechecker:
    """Remembers the groups of linked functions that had no finding in the last version."""

    def __init__(self, rules: Collection[str]) -> None:
        self.rules = rules
        #: For the versions that are checked whole.
        self.statements = StatementCache()
        #: The counts of each, by all the text that it depends on.
        self._clean: dict[Hashable, Counter[str]] = {}
        #: A number for each thing that an alias has stood for. A pass may change its name.
        self._meanings: dict[Hashable, int] = {}

    def check(self, source: Source, chunk: Chunk) -> Findings | None:
        """The findings in a written module. None if the chunk must be checked whole."""
        text = source.text
        functions = outline(text, chunk.start, chunk.end)
        # Statistics have places, and an expectation can be about a line of another function.
        has_expectations = text.find("expected-", chunk.start, chunk.end) >= 0
        if len(functions) < 2 or STATISTICS in self.rules or has_expectations:
            return None
        groups = self._groups_by_text(text, chunk, functions)
        clean = {key: self._clean[key] for key in groups if key in self._clean}
        total = Findings([], Counter())
        for counts in clean.values():
            total.counts.update(counts)
        for with_frame in True, False:
            stale = {
                key: [one for one in group if one is not None]
                for key, group in groups.items()
                if (None in group) is with_frame and key not in clean
            }
            if not stale:
                continue
            checked = self._check(source, chunk, functions, list(stale.values()), with_frame)
            if checked is None:
                return None
            found = checked.findings.diagnostics
            total.diagnostics.extend(found)
            total.counts.update(checked.findings.counts)
            faulty = {function_at(functions, one.offset) for one in found}
            for key, counts in zip(stale, checked.counts_by_group, strict=True):
                # The frame's errors include those of two functions with one name.
                if not (found if with_frame else faulty.intersection(groups[key])):
                    clean[key] = counts
        self._clean = clean
        total.diagnostics.sort(key=lambda one: one.offset)
        return total

    def _check(
        self,
        source: Source,
        chunk: Chunk,
        functions: Sequence[FunctionText],
        groups: Sequence[Sequence[FunctionText]],
        with_frame: bool,
    ) -> Checked | None:
        chosen = {one for group in groups for one in group}
        checked = check_part(source, chunk, self.rules, functions, chosen, with_frame, groups)
        if checked is None or checked.module.origin is None:
            return None
        # After a syntax error, what is read next may depend on what was left out.
        is_read = all(one.rule != "syntax" for one in checked.findings.diagnostics)
        return checked if is_read else None

    def _groups_by_text(
        self, text: str, chunk: Chunk, functions: Sequence[FunctionText]
    ) -> dict[Hashable, _Group]:
        """One of the groups has the frame, which is all that lies outside the functions."""
        edges = [chunk.start, *(edge for one in functions for edge in one[:2]), chunk.end]
        gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        aliases: dict[str, int] = {}
        ops = [self._without_definitions(gap, not at, aliases) for at, gap in enumerate(gaps)]
        frame = self._number(_resolved("".join(filter(str.strip, ops)), aliases))
        # The ops before a function tell which module it is in, and a comment may silence it.
        places = accumulate(len(gap) if gap.strip() else 0 for gap in ops)
        keys: dict[Part, Hashable] = {
            one: (frame, place, gap.isspace(), _resolved(text[one.start : one.end], aliases))
            for one, place, gap in zip(functions, places, ops, strict=False)
        }
        heads = [text[one.start : one.opening] + text[one.closing : one.end] for one in functions]
        keys[None] = *gaps, *heads
        linked = Links(text, chunk.start, chunk.end, functions).groups()
        alone = keys.keys() - {one for group in linked for one in group}
        groups = [sorted(one, key=lambda part: part or ()) for one in linked]
        groups += [[one] for one in keys if one in alone]
        by_text: dict[Hashable, _Group] = {}
        for group in groups:
            key: Hashable = tuple([keys[one] for one in group])
            by_text[(key, group[0]) if key in by_text else key] = group  # if it is defined twice
        return by_text

    def _without_definitions(self, gap: str, is_first: bool, aliases: dict[str, int]) -> str:
        """Adds those to the `aliases`. Only a location may be defined after the first function."""
        parts = _split_at_definitions(gap)
        for name, value in zip(parts[1::3], parts[2::3], strict=True):
            aliases[name] = self._number((is_first, aliases.get(name), _resolved(value, aliases)))
        return "".join(parts[::3])

    def _number(self, meaning: Hashable) -> int:
        return self._meanings.setdefault(meaning, len(self._meanings))


def _resolved(text: str, aliases: dict[str, int]) -> Hashable:
    """Equal for texts that differ only in the names of their aliases."""
    parts = _split_at_aliases(text) if aliases else [text]
    return *parts[::2], *map(aliases.get, parts[1::2], parts[1::2])
