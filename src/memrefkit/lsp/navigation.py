"""What is written at a place: hover, and go to definition."""

from __future__ import annotations

import re

from memrefkit.ir.builtin.attributes import unescape
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.builtin.types import UNKNOWN
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.element import Type
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.source import Source, Span
from memrefkit.ir.symbols import SymbolTables
from memrefkit.ir.unresolved import UnresolvedValue
from memrefkit.lsp.incremental import checked_at, chunk_at
from memrefkit.report.layout_facts import fact_lines
from memrefkit.report.places import defined_value, name_of
from memrefkit.report.reasons.spans import written_operand, written_result
from memrefkit.report.view_chain import chain_lines, view_chain
from memrefkit.syntax.places import op_at
from memrefkit.syntax.tokens import COMMENT, STRING

_words = re.compile(rf"{COMMENT}|@?{STRING}|%[\w$.-]+(?:#\d+)?|[@^#!][\w$.-]+").finditer


def _word_at(source: Source, offset: int) -> Span | None:
    """The name, string or comment at the offset, or just before it."""
    for match in _words(source.text, source.text.rfind("\n", 0, offset) + 1):
        if match.start() > offset:
            break
        if offset <= match.end():
            return Span(source, *match.span())
    return None


def _value_named(op: Operation, word: Span) -> Value | None:
    blocks = [b for region in op.regions for b in region.blocks[::-1] if b.offset <= word.start]
    labelled = sorted(blocks, key=lambda block: -block.offset)
    arguments = [value for block in labelled for value in block.arguments]
    bindings = op.bindings if isinstance(op, OpaqueOp) else ()
    is_result = op.span is not None and word.start < op.span.start
    name = word.text.removesuffix("#0")
    for value in op.results if is_result else (*op.operands, *bindings, *arguments):
        if (value.name or "").removesuffix("#0") == name:
            value = defined_value(value)
            return None if isinstance(value, UnresolvedValue) else value
    return None


def hover(source: Source, offset: int) -> tuple[list[str], Span] | None:
    """Lines on the value or the memref type at the offset, and where that is written."""
    word = _word_at(source, offset)
    if word is not None and word.text.startswith("//"):
        return None
    op = op_at(checked_at(source, offset).module, offset)
    if op is None or op.origin is None:
        return None
    if word is not None and word.text[0] == "%":
        value = _value_named(op, word)
        return None if value is None or value.type is UNKNOWN else (_about_value(value), word)
    for written in op.origin.written_types(op):
        type, span = written
        if span.start <= offset < span.end and isinstance(type, BaseMemRefType):
            values = [v for n, v in enumerate(op.results) if written_result(op, n) == written]
            values += [v for v in op.operands if written_operand(op, v) == written]
            return [str(type), *_about(type, values[0] if values else None)], span
    return None


def _about_value(value: Value) -> list[str]:
    chain = view_chain(value)
    type = chain[-1].type if chain else value.type
    return [f"{name_of(value)} : {type}", *_about(type, value)]


def _about(type: Type, value: Value | None) -> list[str]:
    if not isinstance(type, BaseMemRefType):
        return []
    chain = view_chain(value) if value else []
    views = ["", "views, from the buffer on", *chain_lines(chain)] if len(chain) > 1 else []
    return ["", *fact_lines(type), *views]


def definition(source: Source, offset: int) -> Span | None:
    """Where the value, symbol, block or alias at the offset is defined."""
    word = _word_at(source, offset)
    if word is None or word.text[0] in '/"':
        return None
    name = word.text
    if name[0] in "#!":
        chunk = chunk_at(source, offset)
        pattern = re.compile(rf"^[\ufeff \t]*({re.escape(name)})\s*=", re.MULTILINE)
        match = pattern.search(source.text, chunk.start, chunk.end)
        return Span(source, *match.span(1)) if match else None
    if (op := op_at(checked_at(source, offset).module, offset)) is None:
        return None
    owner: Operation | Block | None
    if name[0] == "@":
        owner = SymbolTables().lookup(op, unescape(name[1:]) if name[1] == '"' else name[1:])
        if owner is None or owner.origin is None:
            return None
        if owner.origin.written_name.startswith('"'):  # the generic form has no `@name`
            return owner.span
    elif name[0] == "^":
        owner = next(
            (block for block in op.successors if block.name == name and block.parent), None
        )
    else:
        value, name = _value_named(op, word), name.partition("#")[0]
        owner = value.owner if value else None
        if isinstance(owner, Block) and owner.name is None:
            owner = owner.parent_op
    mentions = _words(source.text, owner.offset) if owner else iter(())
    return next((Span(source, *match.span()) for match in mentions if match[0] == name), None)
