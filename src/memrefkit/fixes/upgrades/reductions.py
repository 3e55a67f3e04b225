"""Before release 18 a parallel loop had an `scf.reduce` for each value, and then a yield."""

from __future__ import annotations

from collections.abc import Iterator

from memrefkit.dialects.scf.parallel import ReduceOp
from memrefkit.fixes.source_index import FreshNames
from memrefkit.fixes.upgrades.upgrade import Upgrade
from memrefkit.ir.source import Span
from memrefkit.syntax import places
from memrefkit.syntax.edits import line_end_at, removal, replacement
from memrefkit.syntax.scanner import indent_before

_PROBLEM = "in release 22 the body of 'scf.parallel' ends with one 'scf.reduce' for all values"


def merged_reductions(loop: places.Statement, names: FreshNames) -> Iterator[Upgrade]:
    if not loop.op.regions:
        return
    source, body = loop.span.source, loop.op.regions[0]
    merged = body.blocks[0].last if len(body.blocks) == 1 else None
    old = (
        list(filter(None, map(places.of, merged.replaced))) if isinstance(merged, ReduceOp) else []
    )
    if not old:
        return
    reduces = [one for one in old if one.op.regions]
    end = None if old[-1].op.regions else old[-1].name
    first = reduces[0].span if reduces else old[-1].name
    if loop.is_generic:
        # With reductions it would take printing their regions again.
        renaming = [] if reduces else [replacement(first, '"scf.reduce"')]
        yield Upgrade(first, _PROBLEM, "end it with scf.reduce", renaming)
        return
    head, regions = "scf.reduce", list[str]()
    if reduces:
        parts = (list(one.tree.find_all("VALUE", "type", "region")) for one in reduces)
        values, types, regions = ([node.text for node in some] for some in zip(*parts, strict=True))
        head += f"({', '.join(values)} : {', '.join(types)})"
    statement = head + ",".join(f" {region}" for region in regions)
    if end is None:
        closing = body.end - 1
        indent, outer = indent_before(source.text, first.start), indent_before(source.text, closing)
        if indent is not None and outer is not None:
            closing -= len(outer)
            statement = indent + statement + line_end_at(source.text, closing)
        end = Span(source, closing, closing)
    edits = [*(removal(one.span) for one in reduces), replacement(end, statement)]
    yield Upgrade(first, _PROBLEM, f"end it with {head}", edits)
