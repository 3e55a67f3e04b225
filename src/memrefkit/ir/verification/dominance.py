"""Which blocks of a region dominate which."""

from __future__ import annotations

from memrefkit.ir.core import Block, Region


def successors_of(block: Block) -> tuple[Block, ...]:
    return block.last.successors if block.last else ()


class Dominators:
    """The dominator tree of a region, by the iterative method of Cooper, Harvey and Kennedy."""

    def __init__(self, region: Region) -> None:
        #: The blocks that can be reached, in reverse postorder.
        self.order = order = reverse_postorder(region.blocks[0])
        rank = {block: position for position, block in enumerate(order)}
        predecessors: list[list[int]] = [[] for _ in order]
        for position, block in enumerate(order):
            for successor in successors_of(block):
                predecessors[rank[successor]].append(position)
        parents = _immediate_dominators(predecessors)
        self.immediate = {order[n]: order[parents[n]] for n in range(1, len(order))}

        # Number the tree so that each block's descendants follow it without a gap.
        sizes = [1] * len(order)
        for position in range(len(order) - 1, 0, -1):
            sizes[parents[position]] += sizes[position]
        firsts, free = [0] * len(order), [1] * len(order)
        for position in range(1, len(order)):
            firsts[position] = free[parents[position]]
            free[parents[position]] += sizes[position]
            free[position] = firsts[position] + 1
        self._subtrees = {
            block: range(first, first + size)
            for block, first, size in zip(order, firsts, sizes, strict=True)
        }

    def is_reachable(self, block: Block) -> bool:
        return block in self._subtrees

    def dominates(self, block: Block, other: Block) -> bool:
        if not self.is_reachable(other):
            return True
        return self._subtrees[other].start in self._subtrees.get(block, ())


def reverse_postorder(entry: Block) -> list[Block]:
    order, seen = [], {entry}
    stack = [(entry, iter(successors_of(entry)))]
    while stack:
        block, following = stack[-1]
        successor = next((one for one in following if one not in seen), None)
        if successor is None:
            order.append(block)
            stack.pop()
        else:
            seen.add(successor)
            stack.append((successor, iter(successors_of(successor))))
    return order[::-1]


def _immediate_dominators(predecessors: list[list[int]]) -> list[int]:
    parents = [0] + [-1] * (len(predecessors) - 1)
    changed = True
    while changed:
        changed = False
        for position in range(1, len(parents)):
            common, *others = [one for one in reversed(predecessors[position]) if parents[one] >= 0]
            for other in others:
                while common != other:
                    if common > other:
                        common = parents[common]
                    else:
                        other = parents[other]
            changed |= parents[position] != common
            parents[position] = common
    return parents
