"""Who calls which function, and so whose signature may change."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from memrefkit.graphs import connected
from memrefkit.ir.builtin.attributes import StringAttr
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.symbols import CallLike, FunctionLike
from memrefkit.ir.symbols import SymbolTables
from memrefkit.syntax.symbol_uses import symbols_named_by


def is_private(function: object) -> bool:
    """Whether it is a function that only its own module can call."""
    if not (isinstance(function, FunctionLike) and function.is_well_formed):
        return False
    return function.attributes.get("sym_visibility") == StringAttr("private")


class Callers:
    def __init__(self, module: Operation) -> None:
        symbols = SymbolTables()
        self._calls: dict[Operation, list[CallLike]] = {}
        #: By name, an op that mentions it in another way.
        self._mentions: dict[str, Operation] = {}
        for op in module.walk():
            names = list(symbols_named_by(op))
            if isinstance(op, CallLike) and op.is_well_formed:
                target = op.call_target
                if not isinstance(target, Value) and (callee := symbols.resolve(op, target)):
                    self._calls.setdefault(callee, []).append(op)
                    names.remove(target.nested[-1] if target.nested else target.root)
            self._mentions.update(dict.fromkeys(names, op))

    def calls_of(self, function: Operation) -> Sequence[CallLike]:
        return self._calls.get(function, ())

    def other_mention(self, function: Operation) -> Operation | None:
        return self._mentions.get(function.symbol_name or "")

    def may_change(self, function: Operation) -> bool:
        """Whether we see the body of a function and all its calls, and there are some."""
        is_ours = function in self._calls and is_private(function) and function.regions[0].blocks
        return bool(is_ours) and not self.other_mention(function)

    def linked_with(self, function: Operation) -> list[Operation]:
        """It and all that a change of type in it could reach through such functions."""
        return self._groups.get(function, [function])

    @cached_property
    def _groups(self) -> dict[Operation, list[Operation]]:
        edges = [
            (callee, isolated_around(call))
            for callee in filter(self.may_change, self._calls)
            for call in self._calls[callee]
        ]
        return {one: group for group in map(list, connected(edges)) for one in group}


def isolated_around(op: Operation) -> Operation:
    """The nearest op around it out of which no value can pass; or else the outermost."""
    around = list(op.ancestors()) or [op]
    return next((one for one in around if one.is_isolated), around[-1])
