"""The blocks of a region as a graph: its dominator tree and its loops."""

from __future__ import annotations

from collections import defaultdict

from memrefkit.ir.core import Block, Region
from memrefkit.ir.verification.dominance import Dominators, successors_of


class BlockGraph:
    """Of the blocks that can be reached. A loop goes by its header."""

    def __init__(self, region: Region) -> None:
        tree = Dominators(region)
        self.order, self.dominator = tree.order, tree.immediate
        self.predecessors: dict[Block, list[Block]] = defaultdict(list)
        #: The blocks that each is the immediate dominator of, each after its predecessors.
        self.children: dict[Block, list[Block]] = defaultdict(list)
        #: For each loop, the blocks that lead back to its header.
        self.latches: dict[Block, list[Block]] = {}
        seen = set()
        for block in self.order:
            seen.add(block)
            if block in self.dominator:
                self.children[self.dominator[block]].append(block)
            for successor in successors_of(block):
                self.predecessors[successor].append(block)
                if successor in seen:
                    self.latches.setdefault(successor, []).append(block)
        #: Whether each loop is entered at its header only. If not, the loops below are missing.
        self.is_reducible = all(
            tree.dominates(header, one) for header, some in self.latches.items() for one in some
        )
        #: The innermost loop around each block; for a header, around its loop.
        self.around: dict[Block, Block] = {}
        #: For each loop, the blocks that lead out of it, once for each such edge.
        self.exits: dict[Block, list[Block]] = defaultdict(list)
        if self.latches and self.is_reducible:
            self._find_loops()
            self._find_exits()

    def leads_back(self, block: Block, target: Block) -> bool:
        return block in self.latches.get(target, ())

    def blocks_of(self, header: Block) -> list[Block]:
        """Those of a loop that is left only at its header."""
        blocks = [one for one in self.children[header] if self.around.get(one) is header]
        for block in blocks:
            blocks += self.children[block]
        return [header, *blocks]

    def _find_loops(self) -> None:
        outermost: dict[Block, Block] = {}  # so far; inner loops come first
        for header in reversed(self.order):
            pending = list(self.latches.get(header, ()))
            while pending:
                block, passed = pending.pop(), []
                while block in outermost:
                    passed.append(block)
                    block = outermost[block]
                outermost.update(dict.fromkeys(passed, header))
                if block is not header:
                    outermost[block] = self.around[block] = header
                    pending += self.predecessors[block]

    def _find_exits(self) -> None:
        for block in self.order:
            for target in successors_of(block):
                kept = target if self.leads_back(block, target) else self.around.get(target)
                loop = block if block in self.latches else self.around.get(block)
                while loop is not None and loop is not kept:
                    self.exits[loop].append(block)
                    loop = self.around.get(loop)
