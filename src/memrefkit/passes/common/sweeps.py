"""What `mlir-opt` does around the patterns of a pass, so that its output and ours are alike.

It folds, erases what is unused, and gathers constants at the start of their function. Here each of
those is one sweep over the ops.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager

from memrefkit.dialects.arith import ConstantOp
from memrefkit.ir.builtin.types import INDEX
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.interfaces.arithmetic import ConstantLike
from memrefkit.ir.interfaces.transforms import Align
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.ir.verification.verifier import memoized
from memrefkit.passes.common.folding import FOLDS, REPAIRS
from memrefkit.rewriting.insertion import may_be_isolated
from memrefkit.rewriting.order import in_definition_order
from memrefkit.rewriting.patterns import Pattern
from memrefkit.rewriting.rewriter import Rewriter

#: Up to this many views, a chain is worked out anew for each use, as in `mlir-opt`. Longer ones
#: share what they have in common, or the work would be quadratic.
SHORT_CHAIN = 8


class _Rewriter(Rewriter):
    def index(self, number: int | Value) -> Value:
        """Where it is needed, since that decides its place among the gathered constants."""
        if isinstance(number, Value):
            return number
        return self.insert(ConstantOp.build(number, INDEX)).result


@contextmanager
def tidied(module: Operation) -> Iterator[Rewriter]:
    """Tidies before the block and after it."""
    rewriter, ops = _Rewriter(), in_definition_order(module)
    _gather_constants(ops)
    sweep(ops, FOLDS, rewriter)
    with memoized():
        yield rewriter
    sweep(in_definition_order(module), (*REPAIRS, *FOLDS), rewriter)
    rewriter.erase_orphans()
    ops = in_definition_order(module)
    for op in filter(is_dead, reversed(ops)):
        op.erase()
    _gather_constants(ops)


def sweep(ops: Iterable[Operation], patterns: Iterable[Pattern], rewriter: Rewriter) -> None:
    """Try each pattern once on each op."""
    by_class: dict[type[Operation], list[Pattern]] = {}
    with memoized():
        for op in ops:
            if (fitting := by_class.get(type(op))) is None:
                fitting = by_class[type(op)] = [one for one in patterns if one.is_for(op)]
            for one in fitting:
                if op.parent:
                    one.rewrite(op, rewriter.before(op))


def from_below(module: Operation) -> Iterator[Operation]:
    """The ops that are not dead, users first. Before them come the views that cut chains short."""
    ops, lengths = in_definition_order(module), dict[Value, int]()
    for op in ops:
        if isinstance(op, ViewLike):
            lengths[op.results[0]] = lengths.get(op.operands[0], 0) + 1
    cuts = [view.op for view, length in lengths.items() if view.op and length % SHORT_CHAIN == 0]
    for op in (*cuts, *reversed(ops)):
        if op.parent and is_dead(op):
            op.erase()
        elif op.parent:
            yield op


def is_dead(op: Operation) -> bool:
    """Before release 21 an `assume_alignment` had no result to use, so it stays."""
    if not (op.is_pure and op.results) or op.regions or any(one.is_used for one in op.results):
        return False
    return not (isinstance(op, ViewLike) and isinstance(op.transform(), Align))


def _gather_constants(ops: Iterable[Operation]) -> None:
    """Equal ones become one. Each goes first in its function, unless it follows only others."""
    known: dict[Hashable, Operation] = {}
    gathered: set[Operation | None] = {None}
    for op in ops:
        if not (isinstance(op, ConstantLike) and op.parent):
            if op.previous in gathered and op.name == "ub.poison":  # a constant to MLIR
                gathered.add(op)
            continue
        home = _home(op.parent)
        key = home, op.name, op.results[0].type, frozenset(op.attributes.items())
        if (first := known.setdefault(key, op)) is not op:
            op.results[0].replace_all_uses_with(first.results[0])
            op.erase()
            continue
        if op.parent is not home or op.previous not in gathered:
            home.insert(op, home.first)
        gathered.add(op)


def _home(block: Block) -> Block:
    """The first block of the nearest region that may be isolated."""
    while (op := block.parent_op) and op.parent and not may_be_isolated(op):
        block = op.parent
    return block.parent.blocks[0] if block.parent else block
