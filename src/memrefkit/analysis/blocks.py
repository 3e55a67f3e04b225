"""Regions of several blocks. Each block is walked once, under the tests that lead to it.

In a loop, a value stands for its latest trip, so the edges that lead back add no tests.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from memrefkit.analysis.atoms import Trip
from memrefkit.analysis.branches import Arrival, receive, run_if, switch_tests, yielded_by
from memrefkit.analysis.carried import Carried, tested_trip
from memrefkit.analysis.conditions import (
    ANY_DEPTH,
    HIDDEN,
    Condition,
    all_of,
    any_of,
    conjuncts,
    negation,
    unknown_condition,
)
from memrefkit.analysis.state import State, is_followed
from memrefkit.ir.core import Block, Region, Value
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.verification.dominance import Dominators, reverse_postorder, successors_of

_LARGEST_LOOP = 256


class _Edge(NamedTuple):
    target: Block
    test: Condition
    values: Sequence[Value]


def run_region(state: State, region: Region) -> list[Arrival]:
    """Walk a region. Gives the ways out of it, with the operands of their terminators."""
    if not region.blocks:
        return []
    entry = region.blocks[0]
    if len(region.blocks) == 1:
        state.run(entry)
        return [(True, yielded_by(entry))]
    depth = state.depth
    exits = _Graph(state, region).run()
    state.depth = depth
    return exits


class _Graph:
    def __init__(self, state: State, region: Region) -> None:
        self._state = state
        self._region = region
        self._order = reverse_postorder(region.blocks[0])
        self._predecessors: dict[Block, list[Block]] = {block: [] for block in self._order}
        #: For each loop's header, the blocks that lead back to it.
        self._latches: dict[Block, list[Block]] = {}
        seen = set()
        for block in self._order:
            seen.add(block)
            for successor in successors_of(block):
                self._predecessors[successor].append(block)
                if successor in seen:
                    self._latches.setdefault(successor, []).append(block)

    def run(self) -> list[Arrival]:
        state, frees = self._state, len(self._state.frees)
        if self._latches and not self._has_only_natural_loops():
            for block in self._order:
                run_if(state, _unknown_test(), block)
                state.forget_frees(frees)
            return []
        arrivals: dict[Block, list[Arrival]] = {self._order[0]: [(True, ())]}
        exits: list[Arrival] = []
        for block in self._order:
            if not (ways := arrivals.pop(block, None)):
                continue
            test = _any_way([way for way, _ in ways])
            state.depths[block] = state.depth
            if block in self._latches:
                self._enter_loop(block, ways)
            else:
                receive(state, block.arguments, ways)
            if (asserted := run_if(state, test, block)) is None:
                continue
            if not successors_of(block):
                exits.append((test, yielded_by(block)))
            for edge in _edges(state, block):
                if (way := all_of(test, asserted, edge.test)) is not False:
                    arrivals.setdefault(edge.target, []).append((way, edge.values))
        if self._latches:
            state.forget_frees(frees)
            return []
        return exits

    def _has_only_natural_loops(self) -> bool:
        tree = Dominators(self._region)
        return all(tree.dominates(h, one) for h, some in self._latches.items() for one in some)

    def _enter_loop(self, header: Block, ways: list[Arrival]) -> None:
        state, latches = self._state, self._latches[header]
        del state.depths[header]
        carried = []
        trip = None
        if len(ways) == len(latches) == 1 and not isinstance(latches[0].last, OpaqueOp):
            latch: Any = latches[0].last
            passed = next(edge.values for edge in latch.edges if edge.block is header)
            triples = zip(header.arguments, ways[0][1], passed, strict=False)
            aliases = self._renamings(header)
            carried = [
                Carried(state, *triple, aliases.get(triple[0]))
                for triple in triples
                if is_followed(triple[0].type)
            ]
            trip = self._counted_trip(header, carried)
        # The depth stays after the loop, which only makes later unknowns count as varying.
        state.depth += 1
        state.depths[header] = state.depth
        for one in carried:
            one.enter(trip)

    def _renamings(self, header: Block) -> dict[Value, Value]:
        """The names under which the first block of a loop's body gets the header's values."""
        for edge in getattr(header.last, "edges", ())[:1]:
            if self._predecessors[edge.block] == [header]:
                return dict(zip(edge.values, edge.block.arguments, strict=False))
        return {}

    def _counted_trip(self, header: Block, carried: list[Carried]) -> Trip | None:
        """The trips of a loop whose only way out is the test in its header."""
        branch = header.last
        if branch is None or branch.name != "cf.cond_br" or isinstance(branch, OpaqueOp):
            return None
        inside, pending = {header}, list(self._latches[header])
        while pending and len(inside) < _LARGEST_LOOP:
            block = pending.pop()
            if block not in inside:
                inside.add(block)
                pending += self._predecessors[block]
        leaving = [(b, to) for b in inside for to in successors_of(b) if to not in inside]
        if pending or leaving != [(header, branch.successors[1])]:
            return None
        return tested_trip(self._state, branch.operands[0], carried)


def _unknown_test() -> Condition:
    return unknown_condition(None, HIDDEN, ANY_DEPTH)


def _any_way(ways: list[Condition]) -> Condition:
    """Their disjunction, with what they share taken out, so that a diamond leaves no trace."""
    tests = [conjuncts(way) for way in ways]
    shared = [test for test in tests[0] if all(test in others for others in tests[1:])]
    rests = [all_of(*[test for test in way if test not in shared]) for way in tests]
    is_diamond = len(rests) == 2 and rests[0] == negation(rests[1])
    return all_of(*shared, is_diamond or any_of(*rests))


def _edges(state: State, block: Block) -> list[_Edge]:
    branch: Any = block.last
    successors = successors_of(block)
    if not successors or isinstance(branch, OpaqueOp) or branch.dialect != "cf":
        return [_Edge(target, _unknown_test(), ()) for target in successors]
    tests: list[Condition] = [True]
    if branch.name == "cf.cond_br":
        test = state.meaning(branch.operands[0])
        tests = [test, negation(test)]
    elif branch.name == "cf.switch":
        cases = [-1 if case and branch.flag.type.width == 1 else case for case in branch.cases]
        tests = switch_tests(state.integer(branch.flag), cases)
    return [_Edge(e.block, test, e.values) for e, test in zip(branch.edges, tests, strict=True)]
