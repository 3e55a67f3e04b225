"""Deep copies of ops and regions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from memrefkit.dialects.builtin import ModuleOp
from memrefkit.dialects.common import types_of
from memrefkit.ir.core import Block, Operation, OpT, Region, Value
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.rewriting.arguments import as_op, as_value
from memrefkit.rewriting.opaque_guards import check_fits_text


def clone(op: OpT, mapping: dict[Value, Value] | None = None) -> OpT:
    """A deep copy of an op, in no block.

    The copy uses `mapping[value]` in place of each value that is a key. The mapping gains the
    values that the op defines, so that it serves for copying the next op.
    """
    copy: OpT = _copy([as_op(op)], {} if mapping is None else mapping, {}, {})[op]
    return copy


def clone_blocks(region: Region, mapping: dict[Value, Value] | None = None) -> list[Block]:
    """Likewise for the blocks of a region; the copies are in none."""
    values: dict[Value, Value] = {}
    blocks: dict[Block, Block] = {}
    copies = _empty_copies(region, blocks, values)
    roots = [op for block in region.blocks for op in block]
    _copy(roots, {} if mapping is None else mapping, values, blocks)
    return copies


def _copy(
    roots: list[Operation],
    given: dict[Value, Value],
    values: dict[Value, Value],
    blocks: dict[Block, Block],
) -> dict[Operation, Any]:
    copies: dict[Operation, Any] = {}
    for old in [inner for root in roots for inner in root.walk()]:
        regions = [Region(_empty_copies(region, blocks, values)) for region in old.regions]
        new = copies[old] = type(old)((), types_of(old.results), old.attributes, regions)
        new.locate_at(old)
        _pair(old.results, new.results, values)
        if isinstance(old, OpaqueOp) and isinstance(new, OpaqueOp):
            _copy_text(old, new)
            _pair(old.bindings, new.bindings, values)
        elif isinstance(old, ModuleOp) and isinstance(new, ModuleOp):
            new.metadata = old.metadata
        if old.parent in blocks:
            blocks[old.parent].insert(new)
    # Only now, since a use may be written before its definition.
    operands = {
        old: [values.get(value) or as_value(given.get(value, value)) for value in old.operands]
        for old in copies
    }
    for old in copies:
        check_fits_text(old, operands[old])
    for old, new in copies.items():
        new.set_operands(operands[old])
        new.successors = tuple([blocks.get(block, block) for block in old.successors])
    given.update(values)
    return copies


def _copy_text(old: OpaqueOp, new: OpaqueOp) -> None:
    new.name, new.template, new.properties = old.name, old.template, old.properties
    new.mentioned_symbols, new.defined_symbol = old.mentioned_symbols, old.defined_symbol
    new.bindings = tuple([Value(value.type, new) for value in old.bindings])


def _empty_copies(
    region: Region, blocks: dict[Block, Block], values: dict[Value, Value]
) -> list[Block]:
    for old in region.blocks:
        new = blocks[old] = Block([argument.type for argument in old.arguments], old.name)
        _pair(old.arguments, new.arguments, values)
    return [blocks[old] for old in region.blocks]


def _pair(olds: Sequence[Value], news: Sequence[Value], values: dict[Value, Value]) -> None:
    for old, new in zip(olds, news, strict=True):
        values[old], new.name = new, old.name
