"""Where the type of a value is written."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from memrefkit.fixes.retyping.flow import CARRIED
from memrefkit.fixes.written_types.opaque_sites import UnclearError, guessed_pairs
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.element import Type
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.syntax import places


class Change(NamedTuple):
    """A type that is written as `node` and is to become `new`, for the sake of some values."""

    node: places.Node
    old: Type
    new: Type
    values: Sequence[Value]


class Sites:
    """Finds the written types that must change when values get new `types`."""

    def __init__(self, module: Operation) -> None:
        self._module = module

    def in_op(self, statement: places.Statement, types: Mapping[Value, Type]) -> list[Change]:
        op = statement.op
        is_guess = isinstance(op, OpaqueOp) and op.template is not None
        sharing: dict[places.Node, list[Value]] = {}
        for node, value in guessed_pairs(statement, types) if is_guess else statement.typed_values:
            sharing.setdefault(node, []).append(value)
        changes = []
        for node, values in sharing.items():
            if changed := [value for value in values if value in types]:
                old, new = changed[0].type, types[changed[0]]
                if not isinstance(old, CARRIED):
                    problem = f"'{op.name}' would get an operand or a result of another type"
                    raise UnclearError(problem)
                changes.append(Change(node, old, new, changed))
        if changes:
            self._check_unseen_signatures(statement, {change.old for change in changes})
        return changes

    def _check_unseen_signatures(self, statement: places.Statement, old: set[Type]) -> None:
        """Opaque calls, returns and loops tie a type to one that we do not know how to change."""
        op, parent = statement.op, statement.op.parent_op
        others: list[Operation] = []
        if isinstance(op, OpaqueOp):
            inner = (user for value in op.bindings for user in value.users)
            if op.successors or any(not old.isdisjoint(_declared_types(user)) for user in inner):
                raise UnclearError(f"'{op.name}' hands the value on in a way that is not known")
            for symbol in statement.tree.find_all("SYMBOL") if "@" in statement.span.text else ():
                others += self._definitions.get(symbol.text[1:].strip('"'), ())
        if parent and op.next is None and OpaqueOp in (type(op), type(parent)):
            others.append(parent)
        for other in others:
            if other is not op and not old.isdisjoint(_declared_types(other)):
                raise UnclearError(f"'{op.name}' ties the type to that of a '{other.name}'")

    @cached_property
    def _definitions(self) -> dict[str, list[Operation]]:
        found: dict[str, list[Operation]] = {}
        for op in self._module.walk():
            # An opaque call looks like a definition, but has operands.
            if not op.operands and (name := op.symbol_name) is not None:
                found.setdefault(name, []).append(op)
        return found


def _declared_types(op: Operation) -> Iterator[Type]:
    if statement := places.of(op):
        yield from statement.type_values.values()
    for block in (region.blocks[0] for region in op.regions if region.blocks):
        yield from (argument.type for argument in block.arguments)


def in_label(argument: Value, new: Type) -> list[Change]:
    """The arguments of a block with no label get their types from the op around it."""
    node = places.declaration(argument)[1] if argument.owner.name is not None else None
    return [Change(node, argument.type, new, [argument])] if node else []
