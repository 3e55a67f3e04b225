"""Changing IR so that uses stay right."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from memrefkit.dialects.builtin import ModuleOp
from memrefkit.dialects.common import types_of
from memrefkit.ir.core import Block, Operation, OpT, Region, Value
from memrefkit.ir.diagnostics import Diagnostic, RewriteError
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.rewriting.arguments import (
    as_integer,
    as_name,
    as_op,
    as_type,
    as_value,
    as_values,
    wrong_argument,
)
from memrefkit.rewriting.builder import Builder


class Rewriter(Builder):
    """A builder that also replaces, changes and erases ops."""

    def __init__(self, place: Operation | Block | None = None) -> None:
        super().__init__(place)
        self._orphans: list[Operation] = []

    def changed(self, op: Operation) -> None:
        """Called for each op that is inserted, changed or erased. The pattern driver listens."""

    def _put(self, op: OpT, block: Block, following: Operation | None) -> OpT:
        super()._put(op, block, following)
        for inner in op.walk() if op.regions else (op,):
            self.changed(inner)
        return op

    def replace(self, op: Operation, replacement: Operation | Value | Sequence[Value]) -> None:
        """Give the uses of an op's results to other values, and erase it.

        A replacement op that is in no block takes the place of the old one.
        """
        if isinstance(replacement, Operation):
            values: Sequence[Value] = replacement.results
        else:
            values = [replacement] if isinstance(replacement, Value) else as_values(replacement)
        if len(values) != len(as_op(op).results):
            raise _refusal(op, f"it has {len(op.results)} results, but got {len(values)} values")
        makers = {value.op for value in values if value.op}
        if op in makers or any(used.owner is op for maker in makers for used in maker.operands):
            raise _refusal(op, "the replacement needs its result; see `replace_uses`")
        for result, value in zip(op.results, values, strict=True):
            if result.type != value.type:
                _keep_off_opaque(result, result.users)
        if isinstance(replacement, Operation) and replacement.parent is None and op.parent:
            self._put(
                replacement if replacement.origin else replacement.locate_at(op), op.parent, op
            )
        for result, value in zip(op.results, values, strict=True):
            self.replace_uses(result, value)
        self.erase(op)

    def replace_uses(self, old: Value, new: Value) -> None:
        """Make each op that uses `old` use `new`, apart from the op that defines `new`."""
        old, new = as_value(old), as_value(new)
        users = [user for user in old.users if user is not new.owner]
        if old.type != new.type:
            _keep_off_opaque(old, users)
        for user in users:
            user.set_operands([new if value is old else value for value in user.operands])
            self.changed(user)
        self.release([old])

    def set_operands(self, op: Operation, operands: Iterable[Value]) -> None:
        previous, values = as_op(op).operands, as_values(operands)
        _check_fits_text(op, values)
        op.set_operands(values)
        self.release(previous)
        self.changed(op)

    def set_operand(self, op: Operation, position: int, value: Value) -> None:
        operands = list(as_op(op).operands)
        if not -len(operands) <= as_integer(position) < len(operands):
            raise RewriteError(f"'{op.name}' has {len(operands)} operands, and none at {position}")
        operands[position] = value
        self.set_operands(op, operands)

    def set_attribute(self, op: Operation, name: str, value: Attribute | None) -> None:
        """Set an attribute, or remove it with None."""
        if not isinstance(value, Attribute | None):
            raise wrong_argument("an attribute, such as an IntegerAttr", value)
        as_op(op).set_attribute(as_name(name), value)
        self.changed(op)

    def set_type(self, value: Value, type: Type | str) -> None:
        if (type := as_type(type)) != as_value(value).type:
            touched = [op for op in (value.op, *value.users) if op is not None]
            _keep_off_opaque(value, touched)
            value.set_type(type)
            for op in touched:
                self.changed(op)

    def erase(self, op: Operation) -> None:
        """Remove an op and all inside it. Nothing outside may still use its results."""
        following = as_op(op).next
        operands = [value for inner in op.walk() for value in inner.operands]
        op.erase()
        if op is self._following:
            self._following = following
        self.release(operands)
        self.changed(op)

    def release(self, values: Iterable[Value]) -> None:
        """Note that these values may be needed no more, for `erase_orphans`."""
        self._orphans += [value.owner for value in values if isinstance(value.owner, Operation)]

    def erase_orphans(self) -> None:
        """Erase the pure ops that this rewriter's changes have left unused."""
        while self._orphans:
            op = self._orphans.pop()
            if op.parent and op.is_pure and not any(result.is_used for result in op.results):
                self.erase(op)

    def clone(self, op: OpT, mapping: dict[Value, Value] | None = None) -> OpT:
        """Insert a deep copy of an op. See `clone`."""
        return self.insert(clone(op, mapping))


def clone(op: OpT, mapping: dict[Value, Value] | None = None) -> OpT:
    """A deep copy of an op, in no block.

    The copy uses `mapping[value]` in place of each value that is a key. The mapping gains the
    values that the op defines, so that it serves for copying the next op.
    """
    given = {} if mapping is None else mapping
    values: dict[Value, Value] = {}
    blocks: dict[Block, Block] = {}
    copies: dict[Operation, Any] = {}
    for old in as_op(op).walk():
        regions = [Region(_empty_copies(region, blocks, values)) for region in old.regions]
        new = copies[old] = type(old)((), types_of(old.results), old.attributes, regions)
        new.locate_at(old)
        _pair(old.results, new.results, values)
        if isinstance(old, OpaqueOp) and isinstance(new, OpaqueOp):
            _copy_text(old, new)
            _pair(old.bindings, new.bindings, values)
        elif isinstance(old, ModuleOp) and isinstance(new, ModuleOp):
            new.metadata = old.metadata
        if old is not op and old.parent is not None:
            blocks[old.parent].insert(new)
    # Only now, since a use may be written before its definition.
    operands = {
        old: [values.get(value) or as_value(given.get(value, value)) for value in old.operands]
        for old in copies
    }
    for old in copies:
        _check_fits_text(old, operands[old])
    for old, new in copies.items():
        new.set_operands(operands[old])
        new.successors = tuple([blocks.get(block, block) for block in old.successors])
    given.update(values)
    copy: OpT = copies[op]
    return copy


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


def _refusal(op: Operation, reason: str) -> RewriteError:
    return RewriteError(Diagnostic(f"cannot replace '{op.name}': {reason}", op.span, op=op))


def _check_fits_text(op: Operation, operands: Sequence[Value]) -> None:
    """An opaque op in a custom form is printed from its text, with only the names filled in."""
    if not isinstance(op, OpaqueOp) or op.template is None:
        return
    if len(operands) != len(op.operands):
        message = f"cannot change the number of operands of '{op.name}', which is opaque"
        raise RewriteError(Diagnostic(message, op.span, op=op))
    for old, new in zip(op.operands, operands, strict=True):
        if old.type != new.type:
            _keep_off_opaque(old, [op])


def _keep_off_opaque(value: Value, ops: Iterable[Operation]) -> None:
    """An opaque op's text may spell the value's type, and we could not mend that."""
    for op in ops:
        if isinstance(op, OpaqueOp):
            message = f"cannot change the type '{value.type}' for '{op.name}', which is opaque"
            raise RewriteError(Diagnostic(message, op.span, op=op))
