"""Whether a call comes back."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from memrefkit.ir.core import Operation
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.symbols import SymbolTables

#: The functions of the C library that do not return.
_NO_RETURN = frozenset(["abort", "exit", "_exit", "_Exit", "quick_exit", "__assert_fail"])


class Callees:
    def __init__(self, symbols: SymbolTables, skipped: Collection[Operation] = ()) -> None:
        """The `skipped` functions are faulty, or their bodies have not been read."""
        self._skipped = skipped
        self._symbols = symbols
        self._may_stop: dict[Operation, bool] = {}

    def of(self, call: Operation) -> Operation | None:
        name = getattr(call.attributes.get("callee"), "root", None)
        found = self._symbols.lookup(call, name) if name else None
        return None if isinstance(found, OpaqueOp) else found

    def never_returns(self, function: Operation) -> bool:
        is_named = function.symbol_name in _NO_RETURN
        return is_named and function not in self._skipped and is_declaration(function)

    def may_stop(self, function: Operation) -> bool:
        """Whether it, or a function that it calls, holds an assertion or never returns."""
        known = self._may_stop
        callers: dict[Operation, list[Operation]] = {}
        pending, stopping = [function], []
        while pending:
            current = pending.pop()
            if current not in known:
                known[current] = self.never_returns(current) or bool(current.walk("cf.assert"))
                for callee in filter(None, map(self.of, current.walk("func.call"))):
                    callers.setdefault(callee, []).append(current)
                    pending.append(callee)
            if known[current]:
                stopping.append(current)
        while stopping:
            current = stopping.pop()
            known[current] = True
            stopping += callers.pop(current, ())
        return known[function]


def is_declaration(function: Operation) -> bool:
    return not any(region.blocks for region in function.regions)


def callees_bearing_on(
    faulty: Collection[Operation], are_certain: bool
) -> Iterator[Operation | None]:
    """The functions whose bodies may excuse the findings at some ops."""
    callees = Callees(SymbolTables())
    around = {one for op in faulty for one in op.ancestors() if one.name == "func.func"}
    for function in around:
        for call in function.walk("func.call"):
            may_repeat = call.parent is not function.regions[0].blocks[0]
            if may_repeat or call in faulty or not are_certain:
                yield callees.of(call)
