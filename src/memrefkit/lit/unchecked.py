"""The text of which another tool may say what we cannot."""

from __future__ import annotations

from memrefkit.ir import registry
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.source import Span
from memrefkit.syntax import places
from memrefkit.syntax.reader import Reading


def unchecked_spans(reading: Reading, chunk: Span) -> list[Span]:
    """The ops of other dialects, and the types and attributes of other dialects in the rest."""
    # A statement of our dialects that could not be parsed is an opaque op too.
    ours = registry.dialect_modules
    malformed = {op for op in reading.faulty if "." not in op.name or op.dialect in ours}
    is_empty = next(places.written_ops(reading.module), None) is None
    aliases = [places.loose_node(chunk)] if is_empty else places.alias_definitions(reading.module)
    found = [one.span for one in aliases if _is_foreign(one)]
    for op in reading.module.walk():
        if (statement := places.of(op)) is None:
            continue
        if isinstance(op, OpaqueOp) and op not in malformed:
            found.append(statement.span)
        elif _is_foreign(statement.tree):
            found.append(statement.head)
    return found


def _is_foreign(node: places.Node) -> bool:
    if node.rule in ("type", "named_attribute") and node.text[0] in "!#":
        resolved = node.resolved
        return (
            "." in node.text or "<" in node.text or (resolved is not node and _is_foreign(resolved))
        )
    if node.rule == "attribute_entry" and "." in node.children[0].text:
        return True
    return node.rule != "location" and any(map(_is_foreign, node.children))
