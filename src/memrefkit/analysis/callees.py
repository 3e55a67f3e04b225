"""Whether a call comes back."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.effects import Require, Unreachable
from memrefkit.ir.interfaces.symbols import CallLike, FunctionLike
from memrefkit.ir.symbols import SymbolTables

#: The functions of the C library that do not return.
_NO_RETURN = frozenset(["abort", "exit", "_exit", "_Exit", "quick_exit", "__assert_fail"])


class Callees:
    def __init__(self, symbols: SymbolTables, skipped: Collection[Operation] = ()) -> None:
        """The `skipped` functions are faulty, or their bodies have not been read."""
        self._skipped = skipped
        self._symbols = symbols
        #: Whether a function touches its argument at a position, once `summaries` has found out.
        self.touches: dict[tuple[FunctionLike, int], bool] = {}
        self._may_stop: dict[Operation, bool] = {}

    def of(self, call: Operation) -> FunctionLike | None:
        if not isinstance(call, CallLike) or isinstance(target := call.call_target, Value):
            return None
        found = None if target.nested else self._symbols.lookup(call, target.root)
        return found if isinstance(found, FunctionLike) else None

    def never_returns(self, function: FunctionLike) -> bool:
        is_named = function.symbol_name in _NO_RETURN
        return is_named and function not in self._skipped and function.is_declaration

    def may_stop(self, function: FunctionLike) -> bool:
        """Whether it, or a function that it calls, holds an assertion or never returns."""
        known = self._may_stop
        callers: dict[Operation, list[FunctionLike]] = {}
        pending, stopping = [function], []
        while pending:
            current = pending.pop()
            if current not in known:
                ops = [] if current in self._skipped else current.walk()
                known[current] = self.never_returns(current) or any(map(_asserts, ops))
                for callee in filter(None, map(self.of, ops)):
                    callers.setdefault(callee, []).append(current)
                    pending.append(callee)
            if known[current]:
                stopping.append(current)
        while stopping:
            current = stopping.pop()
            known[current] = True
            stopping += callers.pop(current, ())
        return known[function]


def _asserts(op: Operation) -> bool:
    return not op.is_pure and any(
        isinstance(effect, Require | Unreachable) for effect in op.effects()
    )


def callees_bearing_on(
    faulty: Collection[Operation], are_certain: bool
) -> Iterator[Operation | None]:
    """The functions whose bodies may excuse the findings at some ops."""
    callees = Callees(SymbolTables())
    around = {one for op in faulty for one in op.ancestors() if isinstance(one, FunctionLike)}
    for function in around:
        for call in function.walk(CallLike):
            may_repeat = call.parent is not function.regions[0].blocks[0]
            if may_repeat or call in faulty or not are_certain:
                yield callees.of(call)
