"""Ops that define functions and globals, and ops that use them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.effects import Effect

if TYPE_CHECKING:
    from memrefkit.ir.builtin.attributes import SymbolRefAttr
    from memrefkit.ir.builtin.memref_type import MemRefType
    from memrefkit.ir.builtin.types import FunctionType
    from memrefkit.ir.element import Attribute
    from memrefkit.ir.symbols import SymbolTables


class FunctionLike(Operation):
    """A symbol whose first region is its body, if it has one."""

    is_isolated = True

    @property
    def signature(self) -> FunctionType:
        raise NotImplementedError

    @property
    def is_declaration(self) -> bool:
        return not self.regions[0].blocks

    @property
    def arguments(self) -> Sequence[Value]:
        blocks = self.regions[0].blocks
        return blocks[0].arguments if blocks else ()

    def effects(self) -> Iterable[Effect]:
        return ()


class CallLike(Operation):
    """An op that runs a function, and gives what that returns. Its effects are the callee's."""

    @property
    def call_target(self) -> SymbolRefAttr | Value:
        raise NotImplementedError

    @property
    def call_arguments(self) -> Sequence[Value]:
        """The value for each of the callee's arguments."""
        return self.operands


class GlobalLike(Operation):
    """A symbol for a buffer that lives as long as the program."""

    @property
    def type(self) -> MemRefType:
        raise NotImplementedError

    @property
    def contents(self) -> Attribute | None:
        """The elements that it starts with, if they are given."""
        return None

    @property
    def is_constant(self) -> bool:
        return False

    @property
    def is_declaration(self) -> bool:
        return False

    @property
    def alignment(self) -> int | None:
        """In bytes."""
        return None

    def effects(self) -> Iterable[Effect]:
        return ()


class SymbolReference(Operation):
    """An op whose result is the function, or the buffer of the global, that it names."""

    is_pure = True

    @property
    def reference(self) -> SymbolRefAttr:
        raise NotImplementedError

    def definition(self, symbols: SymbolTables) -> Operation | None:
        """What it names, if that is known."""
        return symbols.lookup(self, self.reference.root)
