"""Parsing a skeleton with lark.

The result is made of tuples, so that it can be stored, and it names tokens by their position:

- `(rule, start, stop, children)`: it covers the tokens `start` up to `stop`, quoted words
  included, and an absent optional child is None;
- `(TERMINAL, position)`;
- `("lifted", rule, position)`: the token is a folded `rule`, to be parsed on its own;
- at the root only, `("unfold", positions)`: the skeleton cannot be read while these are folded;
- at the root only, `("unexpected", position, expected)` and `("refused", message)`.
"""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate
from typing import Any

import lark

from memrefkit import limits
from memrefkit.syntax.cache.tables import lalr_parser, stored_tables
from memrefkit.syntax.kinds import BRACES, FOLDED
from memrefkit.syntax.tokens import TOO_MANY_BRACKETS, is_too_deep

#: Unfolding just the list that fails keeps skeletons common, but takes a parse for each.
_MOST_ROUNDS = 3


class _TooDeep(Exception):
    pass


class SkeletonParser:
    def __init__(self, grammar: str, start: list[str], tables: bytes) -> None:
        self._grammar, self._start = grammar, start
        self._lark = lalr_parser(grammar, start, tables)

    def tables(self) -> bytes:
        return stored_tables(self._grammar, self._start, self._lark)

    def parse(self, rule: str, skeleton: str) -> Any:
        words = skeleton.split(" ")
        if is_too_deep(words):
            return "refused", TOO_MANY_BRACKETS
        starts = [0, *accumulate(len(word) + 1 for word in words)]
        try:
            tree = self._lark.parse(skeleton, start=rule)
        except lark.UnexpectedInput as error:
            is_end = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
            offset = len(skeleton) + 1 if is_end else error.pos_in_stream or 0
            position = bisect_right(starts, offset) - 1 if skeleton else 0
            if offset > starts[position] and skeleton and words[position] in FOLDED:
                alike = tuple(at for at, word in enumerate(words) if word == words[position])
                return "unfold", alike if len(alike) > _MOST_ROUNDS else (position,)
            return "unexpected", position, self._expected(error)

        folded = {position for position, word in enumerate(words) if word in FOLDED}

        def convert(node: Any, depth: int) -> Any:
            if node is None:
                return None
            if isinstance(node, lark.Token):
                return str(node.type), bisect_right(starts, node.start_pos or 0) - 1
            if depth > limits.EXPRESSION_DEPTH:
                raise _TooDeep
            start = stop = 0
            if not node.meta.empty:
                start = bisect_right(starts, node.meta.start_pos) - 1
                stop = bisect_right(starts, node.meta.end_pos - 1)
            is_folded = stop == start + 1 and words[start] in (*FOLDED, BRACES)
            if is_folded and node.data.endswith(("_list", "location", "region")):
                folded.discard(start)
                return "lifted", str(node.data), start
            children = tuple(convert(child, depth + 1) for child in node.children)
            return str(node.data), start, stop, children

        try:
            converted = convert(tree, 0)
        except _TooDeep:
            return "refused", limits.exceeded(
                "the nesting of an expression", limits.EXPRESSION_DEPTH
            )
        return ("unfold", tuple(sorted(folded))) if folded else converted

    def _expected(self, error: Any) -> tuple[str, ...]:
        """What could have come instead: literals in quotes, other terminals by name."""
        names = error.interactive_parser.accepts() if error.interactive_parser else error.allowed
        patterns = {terminal.name: terminal.pattern for terminal in self._lark.terminals}
        literals = {name: f"'{p.value}'" for name, p in patterns.items() if p.type == "str"}
        return tuple(sorted(literals.get(name, str(name)) for name in names))
