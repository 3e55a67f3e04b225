"""`--cse`, with the results of MLIR's."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence

from memrefkit.ir.core import Block, Operation, Region, Value, types_of
from memrefkit.ir.interfaces.arithmetic import COMMUTATIVE, Arithmetic
from memrefkit.ir.verification.dominance import Dominators
from memrefkit.passes.common.side_effects import Effects, SideEffects
from memrefkit.rewriting.insertion import may_be_isolated


def cse(module: Operation) -> None:
    """Eliminate common subexpressions, and ops that are plainly dead."""
    eliminator = _Eliminator()
    eliminator.regions_of(module)
    for op in eliminator.doomed:
        op.erase()


class _Eliminator:
    def __init__(self) -> None:
        self.doomed: list[Operation] = []
        self._effects = SideEffects()
        #: The ops that dominate the current one, the latest last.
        self._known: dict[Hashable, Operation] = {}

    def regions_of(self, op: Operation) -> None:
        outer = self._known
        if may_be_isolated(op):
            self._known = {}
        for region in op.regions:
            self._region(region)
        self._known = outer

    def _region(self, region: Region) -> None:
        children: dict[Block, list[Block]] = {}
        if region.blocks[1:]:
            for block, parent in Dominators(region).immediate.items():
                children.setdefault(parent, []).append(block)
        size = len(self._known)
        pending = [(block, size) for block in region.blocks[:1]]
        while pending:
            block, dominating = pending.pop()
            self._forget(dominating)
            self._block(block)
            pending += [(child, len(self._known)) for child in children.get(block, ())]
        self._forget(size)

    def _forget(self, size: int) -> None:
        while len(self._known) > size:
            self._known.popitem()

    def _block(self, block: Block) -> None:
        #: What has been read since the last op that may write.
        reads: dict[Hashable, Operation] = {}
        for op in block:
            if op.regions:
                self.regions_of(op)
            if self._effects.is_dead(op):
                self.doomed.append(op)
            elif (effects := self._effects.of(op)) is Effects.ANY:
                reads.clear()
            elif op.results and effects <= Effects.READS and not op.is_terminator:
                table = reads if effects is Effects.READS else self._known
                if (earlier := table.setdefault(_key(op, {}), op)) is not op:
                    for old, new in zip(op.results, earlier.results, strict=True):
                        old.replace_all_uses_with(new)
                    self.doomed.append(op)


def _key(op: Operation, numbers: dict[Value, int]) -> Hashable:
    """Equal for ops that are the same but for the values inside them, which get `numbers`."""
    operands = [numbers.get(value, value) for value in op.operands] if numbers else op.operands
    is_commutative = isinstance(op, Arithmetic) and op.computes in COMMUTATIVE
    return (
        op.name,
        frozenset(operands) if is_commutative else tuple(operands),
        frozenset(op.attributes_with_defaults().items()),
        tuple([tuple(_region_keys(one, numbers)) for one in op.regions]) if op.regions else (),
        types_of(op.results),
    )


def _region_keys(region: Region, numbers: dict[Value, int]) -> Iterator[Hashable]:
    if region.blocks[1:]:  # MLIR does not compare these
        yield region
    for block in region.blocks[:1]:
        yield types_of(block.arguments)
        _number(block.arguments, numbers)
        for op in block:
            yield _key(op, numbers)
            _number(op.results, numbers)


def _number(values: Sequence[Value], numbers: dict[Value, int]) -> None:
    for value in values:
        numbers[value] = len(numbers)
