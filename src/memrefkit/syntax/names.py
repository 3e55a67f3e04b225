"""Resolving the names of values and blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from memrefkit.ir.builtin.types import UNKNOWN
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.diagnostics import Diagnostic, Note
from memrefkit.ir.element import Type
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.source import Source, Span
from memrefkit.ir.unresolved import UnresolvedValue

_MENTION = r"//[^\n]*|[%^][\w$.-]+(?:#\d+)?"


class Undeclared(NamedTuple):
    """The cause of an error that MLIR reports only once it has read everything."""

    name: str


class TypeConflict(NamedTuple):
    """The cause of an error: `use` is written with a type that its actual value does not have."""

    use: UnresolvedValue


class ValueNames:
    """The values in scope. The reader's hot loop uses `scope` itself, and calls in on a miss."""

    def __init__(self, source: Source, diagnostics: list[Diagnostic]) -> None:
        self.scope: dict[str, Value] = {}
        #: Uses of names that are not defined yet.
        self.pending: dict[str, list[UnresolvedValue]] = {}
        #: Outer values that an inner one hides, each with the block where that began.
        self.hidden: list[tuple[str, Value]] = []
        self.has_forward_uses = False
        #: The ops of the current function, for `log_operands`.
        self.log: list[Operation] = []
        self.mentions = Mentions(source)
        self._diagnostics = diagnostics

    def find(self, name: str) -> Value | None:
        return self.scope.get(name.removesuffix("#0"))

    def use(self, name: str, type: Type, user: Operation) -> Value:
        """The operand for a name that was written with this type, or with `UNKNOWN`."""
        value = self.find(name)
        if value is None:
            use = UnresolvedValue(type, user, name, None)
            group = self.scope.get(name.partition("#")[0])
            if group is None:
                self.has_forward_uses = True
                self.pending.setdefault(name.removesuffix("#0"), []).append(use)
            else:
                self._report("reference to invalid result number", use)
            return use
        if isinstance(value, UnresolvedValue):  # the name was defined twice
            return UnresolvedValue(type, user, name, None)
        if _settle(value, type):
            return value
        use = UnresolvedValue(type, user, name, value)
        self._report(
            f"use of value '{name.partition('#')[0]}' expects different type than prior uses: "
            f"'{type}' vs '{value.type}'",
            use,
            Note("prior use here", self._definition_span(value)),
            cause=TypeConflict(use),
        )
        return use

    def define(self, name: str, value: Value, *, is_binding: bool = False) -> None:
        previous = self.scope.get(name)
        if previous is not None:
            if not is_binding and not _may_hide(previous, value):
                if "#" not in name:
                    self._report_redefinition(name, previous, value)
                # Later uses may mean either, so neither is held against them.
                if previous.type != value.type:
                    value = UnresolvedValue(UNKNOWN, _owner_op(value), name, None)
            self.hidden.append((name, previous))
        self.scope[name] = value
        if self.pending and not is_binding and not isinstance(value, UnresolvedValue):
            for use in self.pending.pop(name, ()):
                self._resolve(use, value)

    def leave(self, size: int, hidden: int) -> None:
        """Return to the scope that had this many names, and this many hidden ones."""
        while len(self.hidden) > hidden:
            name, value = self.hidden.pop()
            self.scope[name] = value
        forget = self.scope.popitem
        for _ in range(len(self.scope) - size):
            forget()

    def report_undeclared(self) -> None:
        for name, uses in self.pending.items():
            self._report("use of undeclared SSA value name", uses[0], cause=Undeclared(name))

    def _report_redefinition(self, name: str, previous: Value, value: Value) -> None:
        message, earlier = f"redefinition of SSA value '{name}'", "previously defined here"
        if isinstance(value.owner, Block) and value.owner.name is None:
            message = f"region entry argument '{name}' is already in use"
            earlier = "previously referenced here"
        note = Note(earlier, self._definition_span(previous))
        span = self._definition_span(value, skip=int(previous.owner is value.owner))
        self._diagnostics.append(Diagnostic(message, span, op=_owner_op(value), notes=[note]))

    def _resolve(self, use: UnresolvedValue, value: Value) -> None:
        user = _owner_op(use)
        if _settle(value, use.type):
            use.replace_all_uses_with(value)
            user.is_as_written = True
            return
        use.actual = value
        name, _, number = (use.name or "").partition("#")
        note = Note(f"previously used here with type '{use.type}'", self._use_span(use))
        message = f"definition of SSA value '{name}#{number or 0}' has type '{value.type}'"
        span, cause = self._definition_span(value), TypeConflict(use)
        self._diagnostics.append(Diagnostic(message, span, op=user, notes=[note], cause=cause))

    def _report(
        self, message: str, use: UnresolvedValue, *notes: Note, cause: object = None
    ) -> None:
        self._diagnostics.append(
            Diagnostic(message, self._use_span(use), op=_owner_op(use), notes=notes, cause=cause)
        )

    def _use_span(self, use: UnresolvedValue) -> Span | None:
        return self.mentions.use_in(_owner_op(use), use.name)

    def _definition_span(self, value: Value, skip: int = 0) -> Span | None:
        name = (value.name or "").partition("#")[0]
        if isinstance(value.owner, Block) and value.owner.name is not None:
            return self.mentions.find(name, value.owner.offset, skip)
        return self.mentions.find(name, _owner_op(value).offset, skip)


def _settle(value: Value, type: Type) -> bool:
    """Whether a use at `type` suits the value. One of unknown type takes it on."""
    if value.type is UNKNOWN:
        value.type = type
    return type is UNKNOWN or value.type == type


def _owner_op(value: Value) -> Operation:
    owner = value.owner if isinstance(value.owner, Operation) else value.owner.parent_op
    assert owner is not None
    return owner


def _may_hide(outer: Value, inner: Value) -> bool:
    """Whether an opaque op lies between the two: its region may have names of its own."""
    if isinstance(outer.owner, OpaqueOp) and outer in outer.owner.bindings:
        return True
    home = outer.owner if isinstance(outer.owner, Block) else outer.owner.parent
    block = inner.owner if isinstance(inner.owner, Block) else inner.owner.parent
    while block is not None and home is not None and block.parent is not home.parent:
        op = block.parent_op
        if isinstance(op, OpaqueOp) and op.template is not None:
            return True
        block = op.parent if op else None
    return False


class Mentions:
    """Finds names in the text. Searches from one place share a pass over it."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._start = -1
        self._ahead: Iterator[re.Match[str]] = iter(())
        self._passed: dict[str, list[int]] = {}

    def find(self, name: str, start: int, skip: int = 0) -> Span:
        """A mention of a value or a block from `start` on, outside comments."""
        if start != self._start:
            self._start, self._passed = start, {}
            self._ahead = re.compile(_MENTION).finditer(self._source.text, start)
        found = self._passed.setdefault(name, [])
        while len(found) <= skip:
            match = next(self._ahead, None)
            if match is None:
                return Span(self._source, start, start)
            self._passed.setdefault(match[0], []).append(match.start())
        return Span(self._source, found[skip], found[skip] + len(name))

    def use_in(self, op: Operation, name: str | None) -> Span | None:
        span = op.span
        return span and self.find(name or "", span.end)


class BlockNames:
    """The blocks of one region."""

    def __init__(self) -> None:
        self._blocks: dict[str, Block] = {}
        self._first_users: dict[str, Operation] = {}

    def use(self, name: str, user: Operation) -> Block:
        if name not in self._blocks:
            self._blocks[name] = Block(name=name)
            self._first_users[name] = user
        return self._blocks[name]

    def define(self, name: str) -> Block | None:
        """The block of this name; None if it is defined already."""
        if name in self._blocks and self._first_users.pop(name, None) is None:
            return None
        return self._blocks.setdefault(name, Block(name=name))

    def undefined(self, mentions: Mentions) -> list[Diagnostic]:
        return [
            Diagnostic("reference to an undefined block", mentions.use_in(user, name), op=user)
            for name, user in self._first_users.items()
        ]
