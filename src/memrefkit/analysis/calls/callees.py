"""Which function a call runs, whether it can be followed, and whether it comes back."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Final

from memrefkit.ir.builtin.attributes import SymbolRefAttr
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.effects import Require, Unreachable
from memrefkit.ir.interfaces.symbols import CallLike, FunctionLike, SymbolReference
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.symbols import SymbolTables

if TYPE_CHECKING:
    from memrefkit.analysis.calls.allowances import Body
    from memrefkit.analysis.integers.path import Step
    from memrefkit.analysis.integers.terms import Term

#: The functions of the C library that do not return.
_NO_RETURN: Final = frozenset(["abort", "exit", "_exit", "_Exit", "quick_exit", "__assert_fail"])

#: A call takes as long to follow as so many other ops.
_SIZE_OF_CALL: Final = 4
_OUTSIDE_FUNCTIONS: Final = 10_000


def is_unit(op: Operation) -> bool:
    """Whether it is walked on its own, as a function or a module is."""
    return isinstance(op, FunctionLike) or op.is_symbol_table


def unit_of(op: Operation) -> Operation:
    """The function around an op, or else its module; or else the outermost op."""
    while not is_unit(op) and (parent := op.parent_op) is not None:
        op = parent
    return op


class Callees:
    def __init__(
        self, symbols: SymbolTables, roots: Sequence[Operation], skipped: Collection[Operation] = ()
    ) -> None:
        """The `roots` are to be walked. The `skipped` functions are faulty, or are not read."""
        self._symbols, self._roots, self._skipped = symbols, roots, skipped
        self._bodies: dict[Operation, Body] = {}
        self._followable: dict[Operation, FunctionLike | None] = {}
        self._may_stop: dict[Operation, bool] = {}
        self._allowances: dict[Operation, int] | None = None

    def of(self, call: Operation) -> FunctionLike | None:
        target = call.call_target if isinstance(call, CallLike) else None
        if isinstance(target, Value):
            target = target.op.reference if isinstance(target.op, SymbolReference) else None
        found = None if target is None else self._symbols.resolve(call, target)
        return found if isinstance(found, FunctionLike) else None

    def has_body(self, function: FunctionLike | None) -> bool:
        return (
            function is not None and function not in self._skipped and not function.is_declaration
        )

    def followable(self, call: CallLike) -> FunctionLike | None:
        """The callee, if it has a body that takes the arguments. Not every launch is verified."""
        if call not in self._followable:
            callee = self.of(call)
            given = [one.type for one in call.call_arguments]
            fits = callee and self.has_body(callee) and given == [v.type for v in callee.arguments]
            self._followable[call] = callee if fits else None
        return self._followable[call]

    def body(self, unit: Operation) -> Body:
        """Of a function; or of a module, without its functions."""
        from memrefkit.analysis.calls.allowances import Body

        if unit not in self._bodies:
            ops = [op for region in unit.regions for block in region.blocks for op in block]
            for op in ops:
                if op.regions and not is_unit(op):
                    ops += [one for inner in op.regions for block in inner.blocks for one in block]
            calls = [op for op in ops if isinstance(op, CallLike) and op.is_well_formed]
            callees = {call: callee for call in calls if (callee := self.followable(call))}
            self._bodies[unit] = Body(len(ops) + _SIZE_OF_CALL * len(callees), callees)
        return self._bodies[unit]

    @property
    def allowances(self) -> dict[Operation, int]:
        if self._allowances is None:
            self._allowances = self._share_out()
        return self._allowances

    def _share_out(self) -> dict[Operation, int]:
        from memrefkit.analysis.calls.allowances import allowances

        inside = [op for root in self._roots for op in root.walk(FunctionLike)]
        bodies: dict[Operation, Body] = {}
        pending: list[Operation] = [one for one in inside if self.has_body(one)]
        while pending:
            if (function := pending.pop()) not in bodies:
                bodies[function] = self.body(function)
                pending += bodies[function].calls.values()
        return allowances(bodies)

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
                known[current] = self.never_returns(current) or any(map(_may_stop, ops))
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


def _may_stop(op: Operation) -> bool:
    if isinstance(op, OpaqueOp):  # at the end of a function's block, it need not return
        return op.next is None and not op.successors and isinstance(op.parent_op, FunctionLike)
    return not op.is_pure and any(
        isinstance(effect, Require | Unreachable) for effect in op.effects()
    )


class CallRecord:
    """What the walk of one unit has done about calls."""

    def __init__(self, callees: Callees, unit: Operation) -> None:
        self._callees, self._unit = callees, unit
        #: The functions that the walk is in.
        self.active = {unit}
        #: The calls that it has followed, or one like them; and the callees of the others.
        self.covered: set[CallLike] = set()
        self.missed: set[Operation] = set()
        #: How many ops it has followed out of its allowance.
        self.spent = 0
        #: The integers that functions with no body have returned.
        self.answers: list[Term] = []
        #: For calls that were followed, by what they were given: the length and end of the path.
        self.earlier: dict[Hashable, tuple[int, Step | None]] = {}

    @property
    def own(self) -> Mapping[CallLike, FunctionLike]:
        return self._callees.body(self._unit).calls

    @property
    def is_limited(self) -> bool:
        """Whether it has had to share the budget of the functions that calls link."""
        from memrefkit.analysis.calls.allowances import ENDLESS

        return self._callees.allowances.get(self._unit, ENDLESS) < ENDLESS

    @property
    def allowance(self) -> int | None:
        """How many more ops it may follow, or None if it has few to follow."""
        is_function = isinstance(self._unit, FunctionLike)
        whole = self._callees.allowances.get(self._unit) if is_function else _OUTSIDE_FUNCTIONS
        return None if whole is None else whole - self.spent


def with_dependencies(
    unit: Operation, symbols: SymbolTables
) -> tuple[list[Operation], list[Operation]]:
    """The unit and all that it may name, in turn; and the ops in those that do not verify."""
    roots, seen, faulty = [unit], {unit}, []
    for root in roots:
        faulty += [error.op or root for error in root.verify(symbols)]
        for op in root.walk():
            if isinstance(op, CallLike | SymbolReference):
                for name in op.attributes.values():
                    found = isinstance(name, SymbolRefAttr) and symbols.lookup(op, name.root)
                    if found and found.parent and found not in seen:
                        seen.add(found)
                        if unit not in found.ancestors():
                            roots.append(found)
    return roots, faulty
