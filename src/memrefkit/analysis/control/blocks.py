"""Regions of several blocks. Each block is walked once, under the tests that lead to it.

In a loop, a value stands for its latest trip, so the edges that lead back add no tests.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memrefkit.analysis.control.block_graph import BlockGraph
from memrefkit.analysis.control.branches import Arrival, receive, run_if, yielded_by
from memrefkit.analysis.control.carried import Carried
from memrefkit.analysis.control.loops import needs_replay, replay
from memrefkit.analysis.control.while_loops import TestedLoop
from memrefkit.analysis.integers.conditions import (
    MOST_INEQUALITIES,
    Condition,
    all_of,
    any_of,
    below,
    conjuncts,
    hidden_condition,
    negation,
)
from memrefkit.analysis.ops.quantities import conditions_of
from memrefkit.analysis.state import State, is_followed
from memrefkit.ir.core import Block, Region, Value
from memrefkit.ir.interfaces.control import BranchLike
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.verification.dominance import successors_of


class _Edge(NamedTuple):
    target: Block
    test: Condition
    values: Sequence[Value]


def run_blocks(state: State, region: Region) -> list[Arrival]:
    graph = BlockGraph(region)
    if not graph.is_reducible:
        scope = state.log.open("unknown")
        for block in graph.order:
            run_if(state, hidden_condition(), block)
        state.log.close(scope)
        return []
    scope = state.log.open()
    exits = _TreeWalk(state, graph).run()
    state.log.close(scope, ran=True)
    return exits


class _TreeWalk:
    """Goes down the dominator tree, so that a test is on the path for all the blocks behind it."""

    def __init__(self, state: State, graph: BlockGraph) -> None:
        self._state, self._graph = state, graph
        self._start = len(state.path.steps)
        #: The ways to each block from the end of its immediate dominator.
        self._arrivals: dict[Block, list[Arrival]] = defaultdict(list)
        #: The length of the path at the end of each block.
        self._ends: dict[Block, int] = {}
        #: What the blocks of each loop assert.
        self._asserted: dict[Block, list[Condition]] = defaultdict(list)
        #: The length of the path where each loop begins.
        self._entered: dict[Block, int] = {}
        self._has_assertions = False
        self._exits: list[Arrival] = []

    def run(self) -> list[Arrival]:
        entry = self._graph.order[0]
        self._arrivals[entry].append((True, ()))
        visits = [self._visit(entry)]  # the tree may be too deep for recursion
        while visits:
            if child := next(visits[-1], None):
                visits.append(self._visit(child))
            else:
                visits.pop()
        if self._has_assertions:  # what follows runs only if one of the exits is reached
            self._state.path.assume(_any_way([way for way, _ in self._exits] or [False]))
        return self._exits

    def _visit(self, block: Block) -> Iterator[Block]:
        """Walk a block. Yields those that it dominates, to be visited before it goes on."""
        state, path = self._state, self._state.path
        ways = self._arrivals.pop(block, None)
        if not ways or path.refutes(test := _any_way([way for way, _ in ways])):
            return
        start, depth = len(path.steps), state.depth
        scope = None if test is True else state.log.open()
        path.assume(test)
        state.depths[block] = depth
        receive(state, block.arguments, ways)
        if block in self._graph.latches:
            yield from self._visit_loop(block)
        else:
            self._follow(block, self._run(block, self._graph.around.get(block)))
            yield from self._graph.children[block]
        path.leave(start)
        state.depth = depth
        if scope is not None:
            state.log.close(scope, ran=test)

    def _run(self, block: Block, loop: Block | None) -> list[_Edge]:
        steps = self._state.path.steps
        start = len(steps)
        self._state.run(block)
        self._note_assertions(loop, start)
        self._ends[block] = len(steps)
        if not successors_of(block):
            goes_back = hidden_condition() if isinstance(block.last, OpaqueOp) else True
            self._exits.append((all_of(self._since(self._start), goes_back), yielded_by(block)))
        return _edges(self._state, block)

    def _note_assertions(self, loop: Block | None, start: int) -> None:
        """They are the steps of the path from `start` on."""
        steps = self._state.path.steps
        self._has_assertions |= len(steps) > start
        if loop is not None and len(steps) > start:
            is_skipped = negation(all_of(*steps[self._entered[loop] : start]))
            self._asserted[loop] += [any_of(is_skipped, one) for one in steps[start:]]

    def _follow(self, block: Block, edges: Sequence[_Edge]) -> None:
        for target, test, values in edges:
            if not self._graph.leads_back(block, target):
                way = all_of(self._since(self._ends[self._graph.dominator[target]]), test)
                if way is not False:
                    self._arrivals[target].append((way, values))

    def _since(self, start: int) -> Condition:
        steps = self._state.path.steps
        return (
            all_of(*steps[start:])
            if len(steps) - start <= MOST_INEQUALITIES
            else hidden_condition()
        )

    def _visit_loop(self, header: Block) -> Iterator[Block]:
        state, graph = self._state, self._graph
        inside = [one for one in graph.children[header] if graph.around.get(one) is header]
        loop, start = self._loop_of(header, inside), len(state.path.steps)
        scope = state.log.open("unknown" if loop.counter is None else "sequential")
        if loop.counter is None:
            # After it, the values and the tests of its last trip still hold.
            loop.enter(header)
            self._entered[header] = start
            self._follow(header, self._run(header, header))
            yield from graph.children[header]
            state.log.close(scope, ran=True)
            return
        # Whoever watches the header must see its last run too, which a `for` leaves out.
        is_for = _only_tests(header) and not (
            loop.counter.never_runs or state.is_watched(header.first)
        )
        way_out = self._begin_trip(loop, header, inside, is_for)
        yield from inside
        scope.trips = loop.trips
        state.log.close(scope)
        if is_for and needs_replay(state, scope):
            loop.leave(self._asserted.pop(header, []))
            state.path.leave(start)
            state.forget(graph.blocks_of(header))
            with replay(state):
                self._begin_trip(loop, header, inside, is_for)
                scope.ran = below(scope.trips[0], loop.trips[0])
                yield from inside
        scope.ran, scope.loop_depth = True, state.depth
        scope.spans = [loop.counter.span] if is_for else []
        loop.leave(self._asserted.pop(header, []))
        self._note_assertions(graph.around.get(header), start)
        state.depths[header], self._ends[header] = state.depth, len(state.path.steps)
        values = [*header.arguments, *[result for op in header for result in op.results]]
        loop.give_last_values(values, values)
        self._follow(header, [way_out._replace(test=True)])
        yield from [one for one in graph.children[header] if one not in inside]

    def _begin_trip(
        self, loop: TestedLoop, header: Block, inside: Sequence[Block], is_for: bool
    ) -> _Edge:
        """Walk the header of a loop that counts. Gives the way out of the loop."""
        loop.enter(header, includes_end=not is_for)
        self._entered[header] = len(self._state.path.steps)
        way_in, way_out = self._run(header, header)
        if way_in.target is not header and way_in.target not in inside:
            way_in, way_out = way_out, way_in
        self._follow(header, [way_in._replace(test=True) if is_for else way_in])
        return way_out

    def _loop_of(self, header: Block, inside: Sequence[Block]) -> TestedLoop:
        """The header's arguments have their first values, which this takes away."""
        state, graph, branch = self._state, self._graph, header.last
        initial = {
            one: state.meanings.pop(one) for one in header.arguments if one in state.meanings
        }
        del state.depths[header]
        latch, *others = [block.last for block in graph.latches[header]]
        if others or not isinstance(latch, BranchLike):
            return TestedLoop(state, [])
        passed = next(values for block, values in latch.edges if block is header)
        edges = branch.edges if isinstance(branch, BranchLike) else []
        aliases = {
            value: argument
            for block, values in edges
            if graph.predecessors[block] == [header]
            for value, argument in zip(values, block.arguments, strict=False)
            if block in inside
        }
        carried = [
            Carried(state, argument, initial[argument], value, aliases.get(argument))
            for argument, value in zip(header.arguments, passed, strict=False)
            if argument in initial and is_followed(argument.type)
        ]
        if isinstance(branch, BranchLike) and len(edges) == 2 and header in graph.exits[header]:
            test, otherwise = branch.guards()
            if isinstance(test, Value) and otherwise is None:
                goes_on_if = edges[0].block in (header, *inside)
                return TestedLoop(state, carried, test, goes_on_if, len(graph.exits[header]) > 1)
        return TestedLoop(state, carried)


def _only_tests(header: Block) -> bool:
    """Then nothing comes of its last run, and its loop is like any `for`."""
    test, *others = header
    return (
        len(others) == 1
        and others[0].operands.count(test.results[0]) == 1
        and (list(test.results[0].users) == others)
    )


def _any_way(ways: list[Condition]) -> Condition:
    """Their disjunction, with what they share taken out, so that a diamond leaves no trace."""
    if len(ways) == 1:
        return ways[0]
    tests = [conjuncts(way) for way in ways]
    shared = [test for test in tests[0] if all(test in others for others in tests[1:])]
    rests = [all_of(*[test for test in way if test not in shared]) for way in tests]
    is_diamond = len(rests) == 2 and rests[0] == negation(rests[1])
    return all_of(*shared, is_diamond or any_of(*rests))


def _edges(state: State, block: Block) -> list[_Edge]:
    branch = block.last
    if not isinstance(branch, BranchLike):
        return [_Edge(target, hidden_condition(), ()) for target in successors_of(block)]
    pairs = zip(branch.edges, conditions_of(state, branch.guards()), strict=True)
    return [_Edge(edge.block, test, edge.values) for edge, test in pairs]
