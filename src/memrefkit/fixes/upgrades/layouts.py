"""The layout `offset: 2, strides: [8, 1]` of 2021."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from memrefkit.fixes.upgrades.upgrade import Upgrade
from memrefkit.ir.source import Span
from memrefkit.syntax import places
from memrefkit.syntax.edits import replacement
from memrefkit.syntax.tokens import PastLimit, tokens_at


def old_layouts(chunk: Span) -> Iterator[Upgrade]:
    """These are sought in all of the text, since aliases and opaque ops have them too."""
    source, start, end = chunk
    known: dict[str, tuple[int, list[Upgrade]]] = {}
    with suppress(PastLimit):
        for token, offset in tokens_at(source.text, start, end, end):
            if "strides" not in token or "memref" not in token:
                continue
            if token not in known:
                text = places.loose_node(Span(source, offset, offset + len(token)))
                known[token] = offset, list(map(_upgrade, text.find_all("old_strided_layout")))
            first, upgrades = known[token]
            for upgrade in upgrades:
                span = Span(source, *[edge + offset - first for edge in upgrade.span[1:]])
                yield upgrade._replace(span=span, edits=[replacement(span, upgrade.edits[0].text)])


def _upgrade(layout: places.Node) -> Upgrade:
    offset, strides = layout.children
    rest = "" if offset.text == "0" else f", offset: {offset.text}"
    head = [token.span for token in layout.tokens if token.span.start <= strides.span.start]
    comments = "".join(a.source.text[a.end : b.start].lstrip() for a, b in pairwise(head))
    problem = "release 22 does not take 'offset: ..., strides: [...]' as a layout"
    advice = f"write strided<[{', '.join(stride.text for stride in strides.children)}]{rest}>"
    edit = replacement(layout.span, f"{comments}strided<{strides.text}{rest}>")
    return Upgrade(layout.span, problem, advice, [edit])
