"""The functions that run only as the walks of their callers have seen them."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from memrefkit.analysis.calls.callees import CallRecord
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.symbols import CallLike, FunctionLike
from memrefkit.ir.interfaces.threads import is_kernel
from memrefkit.syntax.symbol_uses import symbols_named_by


def covered_functions(walks: Mapping[Operation, CallRecord]) -> set[Operation]:
    """Those of the walked units of which the other walks have followed every call."""
    calls = {call: callee for one in walks.values() for call, callee in one.own.items()}
    covered: set[Operation] = {one for one in calls.values() if one in walks and is_private(one)}
    if not covered:
        return covered
    named = _named_otherwise([*next(iter(covered)).ancestors()][-1], calls)
    covered = {one for one in covered if one.symbol_name not in named}
    pending, unseen = [one for one in walks if one not in covered], dict(calls)
    while pending or unseen:
        if pending:
            walk = walks[pending.pop()]
            for call in walk.covered:
                unseen.pop(call, None)
            exposed: Collection[Operation] = walk.missed
        else:  # the calls of dead code, or of a cycle that nothing leads to
            exposed, unseen = set(unseen.values()), {}
        pending += covered.intersection(exposed)
        covered.difference_update(exposed)
    return covered


def is_private(function: FunctionLike) -> bool:
    """A kernel in a module of its own has to be public for the launches beside that module."""
    table = function.parent_op
    is_launched = is_kernel(function) and table is not None and table.name != "builtin.module"
    visibility = getattr(function.attributes.get("sym_visibility"), "value", None)
    return is_launched or visibility == "private"


def _named_otherwise(module: Operation, calls: Collection[CallLike]) -> set[str]:
    """The symbols that any other ops than some calls name, in whichever table."""
    names: set[str] = set()
    seen: set[int] = set()
    for op in module.walk():
        target = op.call_target if op in calls and isinstance(op, CallLike) else None
        key = next((key for key, value in op.attributes.items() if value == target), "")
        names.update(symbols_named_by(op, key, seen))
    return names
