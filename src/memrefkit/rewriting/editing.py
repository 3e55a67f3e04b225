"""Replacing, changing and erasing single ops, so that uses stay right."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memrefkit.ir.core import Block, Operation, OpT, Value
from memrefkit.ir.diagnostics import Diagnostic, RewriteError
from memrefkit.ir.element import Attribute, Type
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
from memrefkit.rewriting.cloning import clone
from memrefkit.rewriting.opaque_guards import check_fits_text, keep_off_opaque


class Editor(Builder):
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
                keep_off_opaque(result, result.users)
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
            keep_off_opaque(old, users)
        for user in users:
            user.set_operands([new if value is old else value for value in user.operands])
            self.changed(user)
        self.release([old])

    def set_operands(self, op: Operation, operands: Iterable[Value]) -> None:
        previous, values = as_op(op).operands, as_values(operands)
        check_fits_text(op, values)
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
            keep_off_opaque(value, touched)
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


def _refusal(op: Operation, reason: str) -> RewriteError:
    return RewriteError(Diagnostic(f"cannot replace '{op.name}': {reason}", op.span, op=op))
