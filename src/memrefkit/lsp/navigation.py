"""What is written at a place: hover, and go to definition."""

from __future__ import annotations

from memrefkit.ir.builtin.attributes import unescape
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.builtin.types import UNKNOWN
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.element import Type
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.source import Source, Span
from memrefkit.ir.symbols import SymbolTables
from memrefkit.ir.unresolved import UnresolvedValue, defined_value
from memrefkit.lsp.incremental import checked_at
from memrefkit.report.layout_facts import fact_lines
from memrefkit.report.view_chain import chain_lines, view_chain
from memrefkit.report.wording import name_of
from memrefkit.syntax import places


def _name_at(source: Source, offset: int) -> Span | None:
    """The name of a value, a symbol, a block or an alias at the offset, or just before it."""
    line = source.locate(offset).line
    start = source.line_starts[line - 1]
    text = places.loose_node(Span(source, start, start + len(source.line(line))))
    for node in (one for at in (offset, offset - 1) for one in text.path_to(at)[:0:-1]):
        if node.text[0] in "%@^#!" and not node.children:
            return node.span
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
    op = places.op_at(checked_at(source, offset).module, offset)
    if op is None or (statement := places.of(op)) is None:
        return None
    if (word := _name_at(source, offset)) and word.text[0] == "%":
        value = _value_named(op, word)
        return None if value is None or value.type is UNKNOWN else (_about_value(value), word)
    for node, type in statement.type_values.items():
        if node.span.start <= offset < node.span.end and isinstance(type, BaseMemRefType):
            return [str(type), *_about(type, _value_typed(statement, node))], node.span
    return None


def _value_typed(statement: places.Statement, node: places.Node) -> Value | None:
    op = statement.op
    if isinstance(op, OpaqueOp):
        return next((v for v in (*op.results, *op.operands) if v.type == node.value), None)
    return next((value for one, value in statement.typed_values[::-1] if one is node), None)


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
    if (word := _name_at(source, offset)) is None:
        return None
    module, name = checked_at(source, offset).module, word.text
    if name[0] in "#!":
        names = (one.children[0] for one in places.alias_definitions(module))
        return next((node.span for node in names if node.text == name), None)
    if (op := places.op_at(module, offset)) is None:
        return None
    if name[0] == "@":
        return _symbol_definition(op, name)
    if name[0] == "^":
        starts = (block.offset for block in op.successors if block.name == name and block.parent)
        return next((Span(source, start, start + len(name)) for start in starts), None)
    node = places.declaration(value)[0] if (value := _value_named(op, word)) else None
    return node.span if node else None


def _symbol_definition(user: Operation, name: str) -> Span | None:
    try:
        owner = SymbolTables().lookup(user, unescape(name[1:]) if name[1:2] == '"' else name[1:])
    except VerifyError:  # an unknown escape
        return None
    if (statement := places.of(owner) if owner else None) is None:
        return None
    symbols = (node.span for node in statement.tree.find_all("SYMBOL") if node.text == name)
    return next(symbols, statement.name)  # the generic form has no `@name`
