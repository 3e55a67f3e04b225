"""How many ops of its callees the walk of each function may go through.

Following every call takes as long as there are paths of calls. So the functions that calls link
share a budget that grows with their size. All but very deep or very branching calls fit in it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memrefkit.graphs import connected
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.symbols import CallLike, FunctionLike


class Body(NamedTuple):
    size: int
    #: Its calls of functions that can be followed.
    calls: Mapping[CallLike, FunctionLike]


class _Budget(NamedTuple):
    least: int
    per_op: int


#: Functions that nothing calls get the most, since all that their callees do is seen from there.
_OF_UNCALLED, _OF_CALLED = _Budget(30_000, 64), _Budget(10_000, 4)
ENDLESS = 2**62


def allowances(bodies: Mapping[Operation, Body]) -> dict[Operation, int]:
    """For the functions that have to spare their work. `bodies` has every callee."""
    needs = _needs(bodies)
    found = {one: ENDLESS for one, need in needs.items() if need > _OF_CALLED.least}
    edges = [(one, callee) for one, body in bodies.items() for callee in body.calls.values()]
    called = {callee for _, callee in edges}
    for group in connected(edges):
        size = sum(bodies[one].size for one in group)
        for budget, are_called in (_OF_UNCALLED, False), (_OF_CALLED, True):
            members = [one for one in group if (one in called) is are_called]
            share = _fair_share(
                [needs[one] for one in members], budget.least + budget.per_op * size
            )
            found |= {one: share for one in members if needs[one] > share}
    return found


def _fair_share(needs: Sequence[int], total: int) -> int:
    """The most that any may get, if those that need less leave the rest to the others."""
    for served, need in enumerate(sorted(needs)):
        if need > (share := total // (len(needs) - served)):
            return share
        total -= need
    return ENDLESS


def _needs(bodies: Mapping[Operation, Body]) -> dict[Operation, int]:
    """The ops that following all calls would take. A cycle through others counts as endless."""
    needs: dict[Operation, int] = {}
    pending = [(one, False) for one in bodies]  # a chain may be too long for recursion
    while pending:
        function, is_ready = pending.pop()
        callees = [one for one in bodies[function].calls.values() if one is not function]
        if is_ready:
            needs[function] = min(sum(bodies[one].size + needs[one] for one in callees), ENDLESS)
        elif function not in needs:
            needs[function] = ENDLESS
            pending += [(function, True), *[(one, False) for one in callees if one not in needs]]
    return needs
